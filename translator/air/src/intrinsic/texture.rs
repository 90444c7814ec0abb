//! Texture functions.
//!
//! One name has several signatures, by shape and by AIR version. Decoding walks the parameters once
//! and notes where each operand is, so that no user of a call needs to know the versions.

use airlift_abi::{Component, TextureKind};

use crate::ir::{Param, Type, TypeId, Types};

/// A call whose first operand is a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextureCall {
    /// What it does.
    pub op: TextureOp,
    /// The shape of the texture.
    pub kind: TextureKind,
    /// Whether it is a depth texture, whose texels have one component.
    pub depth: bool,
    /// The class of the texels. The name of a query or a fence does not say.
    pub component: Option<Component>,
    /// Where its other operands are.
    pub operands: TextureOperands,
}

/// What a [`TextureCall`] does. A texel comes alone, or as the first member of a struct with a residency byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextureOp {
    /// Filters texels.
    Sample,
    /// One component of the four texels that a linear filter would take from level 0.
    Gather,
    /// One texel or sample.
    Read,
    /// Stores one texel.
    Write,
    /// The size of a level on this axis.
    Size(u8),
    /// The number of layers.
    Layers,
    /// The number of levels.
    Levels,
    /// The number of samples.
    Samples,
    /// Makes the thread's writes visible to its reads.
    Fence,
}

/// The position of each operand that a call has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TextureOperands {
    /// The sampler of a sample or gather.
    pub sampler: Option<u8>,
    /// Floats for a sample or gather, three of them for a cube; or else integers.
    pub coordinate: Option<u8>,
    /// The face of a cube that is read or written.
    pub face: Option<u8>,
    /// The layer of an array.
    pub layer: Option<u8>,
    /// The float that depths are compared with.
    pub reference: Option<u8>,
    /// An `i1`: whether `offset` counts. Without one it does.
    pub use_offset: Option<u8>,
    /// Texels to add to the coordinate.
    pub offset: Option<u8>,
    /// An `i1`: whether `level` is a level rather than a bias.
    pub explicit: Option<u8>,
    /// A float level or bias for a sample; or else an integer level.
    pub level: Option<u8>,
    /// The least level of detail.
    pub min_level: Option<u8>,
    /// The derivative of the coordinate in x. That in y follows it.
    pub gradients: Option<u8>,
    /// The sample that is read.
    pub sample: Option<u8>,
    /// The component that is gathered.
    pub channel: Option<u8>,
    /// The texel that is written.
    pub texel: Option<u8>,
    /// The sampler of a read, which stands for none.
    pub(crate) read_sampler: Option<u8>,
    /// The format of a depth texture's texels.
    pub(crate) depth_format: Option<u8>,
    /// The access of the texture, from AIR 2.0 on.
    pub(crate) access: Option<u8>,
}

const VERBS: &[(&str, TextureOp)] = &[
    ("sample_", TextureOp::Sample),
    ("gather_", TextureOp::Gather),
    ("read_", TextureOp::Read),
    ("write_", TextureOp::Write),
    ("get_width_", TextureOp::Size(0)),
    ("get_height_", TextureOp::Size(1)),
    ("get_depth_", TextureOp::Size(2)),
    ("get_array_size_", TextureOp::Layers),
    ("get_num_mip_levels_", TextureOp::Levels),
    ("get_num_samples_", TextureOp::Samples),
    ("fence_", TextureOp::Fence),
];

impl TextureCall {
    /// The call `air.HEAD.SIGN`, if its name and every parameter fit a known signature.
    pub(super) fn decode(types: &Types, head: &str, sign: &[&str], params: &[Param]) -> Option<Self> {
        let (rest, op) = VERBS.iter().find_map(|&(verb, op)| Some((head.strip_prefix(verb)?, op)))?;
        let (rest, compare) = rest.strip_prefix("compare_").map_or((rest, false), |rest| (rest, true));
        let (rest, gradients) = rest.strip_suffix("_grad").map_or((rest, false), |rest| (rest, true));
        let (noun, shape) = rest.split_once('_')?;
        let shape = if shape == "buffer_1d" { "buffer" } else { shape };
        let kind = TextureKind::NAMES.iter().find(|(name, _)| *name == shape)?.1;
        let depth = noun == "depth";
        let has_texel = matches!(op, TextureOp::Sample | TextureOp::Gather | TextureOp::Read | TextureOp::Write);
        let component = match (sign, has_texel) {
            ([], false) => None,
            ([], true) => Some(Component::Float),
            (["s"], true) => Some(Component::Sint),
            (["u"], true) => Some(Component::Uint),
            _ => return None,
        };
        let filtered = !kind.is_multisample() && kind != TextureKind::Buffer;
        let exists = match op {
            TextureOp::Sample => filtered,
            TextureOp::Gather => filtered && kind.axes() == 2 && !gradients,
            _ if compare || gradients => false,
            TextureOp::Write => !kind.is_multisample(),
            TextureOp::Size(axis) => usize::from(axis) < kind.axes(),
            TextureOp::Layers => kind.is_array(),
            TextureOp::Levels => filtered,
            TextureOp::Samples => kind.is_multisample(),
            TextureOp::Read | TextureOp::Fence => true,
        };
        let depth_fits = kind.axes() == 2 && component.is_none_or(|it| it == Component::Float);
        if !exists || !(if depth { depth_fits } else { noun == "texture" && !compare }) {
            return None;
        }
        let mut call = Self { op, kind, depth, component, operands: TextureOperands::default() };
        let mut walk = Walk { types, params, next: 0 };
        walk.pointer()?;
        match op {
            TextureOp::Sample | TextureOp::Gather => call.filtered(&mut walk, compare, gradients)?,
            TextureOp::Read | TextureOp::Write => call.direct(&mut walk)?,
            TextureOp::Size(_) => call.operands.level = walk.integers(1),
            _ => {}
        }
        if has_texel {
            call.operands.access = walk.integers(1);
        }
        (walk.left() == 0).then_some(call)
    }

    fn filtered(&mut self, walk: &mut Walk<'_>, compare: bool, gradients: bool) -> Option<()> {
        let (kind, it) = (self.kind, &mut self.operands);
        let axes = if kind.is_cube() { 3 } else { kind.axes() };
        it.sampler = Some(walk.pointer()?);
        if self.depth {
            it.depth_format = Some(walk.integers(1)?);
        }
        it.coordinate = Some(walk.floats(axes)?);
        if kind.is_array() {
            it.layer = Some(walk.integers(1)?);
        }
        if compare {
            it.reference = Some(walk.floats(1)?);
        }
        if gradients {
            it.gradients = Some(walk.floats(axes)?);
            walk.floats(axes)?;
            it.min_level = walk.floats(1);
        }
        if !kind.is_cube() {
            (it.use_offset, it.offset) = (Some(walk.flag()?), Some(walk.integers(axes)?));
        }
        if self.op == TextureOp::Gather && !self.depth {
            it.channel = Some(walk.integers(1)?);
        } else if self.op == TextureOp::Sample && !gradients {
            (it.explicit, it.level) = (Some(walk.flag()?), Some(walk.floats(1)?));
            it.min_level = walk.floats(1);
        }
        Some(())
    }

    fn direct(&mut self, walk: &mut Walk<'_>) -> Option<()> {
        let (kind, it) = (self.kind, &mut self.operands);
        if self.op == TextureOp::Read {
            it.read_sampler = walk.pointer();
        }
        if self.depth {
            it.depth_format = walk.integers(1);
        }
        it.coordinate = Some(walk.integers(kind.axes())?);
        if kind.is_cube() {
            it.face = Some(walk.integers(1)?);
        }
        if kind.is_array() {
            it.layer = Some(walk.integers(1)?);
        }
        let has_level = kind != TextureKind::Buffer;
        if self.op == TextureOp::Write {
            let (count, component) = (if self.depth { 1 } else { 4 }, self.component?);
            it.texel = Some(walk.take(count, |element| is_component(element, component))?);
        } else if it.read_sampler.is_some() && walk.left() > 1 + usize::from(has_level) {
            it.offset = Some(walk.integers(kind.axes())?);
        }
        if kind.is_multisample() {
            it.sample = Some(walk.integers(1)?);
        } else if has_level && (kind.axes() > 1 || walk.left() > 1) {
            it.level = Some(walk.integers(1)?);
        }
        Some(())
    }

    /// How many components the texel that it gives has.
    pub fn texel_components(self) -> usize {
        if self.depth && self.op != TextureOp::Gather { 1 } else { 4 }
    }

    /// The scalar type of the texel or number that it gives; `None` if `result` is no type for this call.
    pub fn result_element(self, types: &Types, result: TypeId) -> Option<TypeId> {
        let (element, fits) = match (self.op, &types[result]) {
            (TextureOp::Write | TextureOp::Fence, _) => (result, result == TypeId::VOID),
            (TextureOp::Sample | TextureOp::Gather | TextureOp::Read, ty) => {
                let texel = match ty {
                    Type::Struct { fields, .. } if fields.get(1..) == Some(&[TypeId::I8]) => fields[0],
                    _ => result,
                };
                let (element, count) = types.elements(texel);
                (element, count as usize == self.texel_components() && is_component(element, self.component?))
            }
            _ => (result, is_component(result, Component::Uint)),
        };
        fits.then_some(element)
    }
}

fn is_component(element: TypeId, component: Component) -> bool {
    match component {
        Component::Float => matches!(element, TypeId::FLOAT | TypeId::HALF),
        Component::Sint | Component::Uint => matches!(element, TypeId::I32 | TypeId::I16),
    }
}

/// Takes parameters in order. Each method gives the next one's position if it has the wanted type.
struct Walk<'a> {
    types: &'a Types,
    params: &'a [Param],
    next: u8,
}

impl Walk<'_> {
    fn left(&self) -> usize {
        self.params.len() - usize::from(self.next)
    }

    fn take(&mut self, count: usize, fits: impl FnOnce(TypeId) -> bool) -> Option<u8> {
        let (element, length) = self.types.elements(self.params.get(usize::from(self.next))?.ty);
        (length as usize == count && fits(element)).then(|| {
            self.next += 1;
            self.next - 1
        })
    }

    fn pointer(&mut self) -> Option<u8> {
        let types = self.types;
        self.take(1, |ty| matches!(types[ty], Type::Pointer(_)))
    }

    fn flag(&mut self) -> Option<u8> {
        self.take(1, |ty| ty == TypeId::I1)
    }

    fn floats(&mut self, count: usize) -> Option<u8> {
        self.take(count, |ty| ty == TypeId::FLOAT)
    }

    fn integers(&mut self, count: usize) -> Option<u8> {
        self.take(count, |ty| is_component(ty, Component::Uint))
    }
}
