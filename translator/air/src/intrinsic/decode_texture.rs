//! From the name and the parameters of a texture function to a [`TextureCall`].
//!
//! A name is a verb, a type of texture and some options: `sample_compare_depth_2d_array_grad` is a `sample_` that
//! compares, of a `depth` texture of the shape `2d_array`, with gradients. The name says which operands there are, but
//! for some that later versions of AIR added. Those are told by their types and by how many parameters are left.

use airlift_abi::{Component, TextureKind};

use super::texture::{TextureCall, TextureOp, TextureOperands, is_component};
use crate::types::{Type, TypeId, Types};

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

/// The call `air.HEAD.SIGN`, if its name and every parameter fit a known signature.
pub(super) fn texture_call(types: &Types, head: &str, sign: &[&str], params: &[TypeId]) -> Option<TextureCall> {
    let name = TextureName::parse(head, sign).filter(TextureName::is_known)?;
    let mut params = Params { types, params, next: 0 };
    // The texture comes first.
    params.pointer()?;
    let mut operands = match name.op {
        TextureOp::Sample | TextureOp::Gather => name.filter_operands(&mut params)?,
        TextureOp::Read | TextureOp::Write => name.texel_operands(&mut params)?,
        TextureOp::Size(_) => TextureOperands { level: params.integers(1), ..TextureOperands::default() },
        TextureOp::Layers | TextureOp::Levels | TextureOp::Samples | TextureOp::Fence => TextureOperands::default(),
    };
    if name.op.has_texel() {
        operands.access = params.integers(1);
    }
    if params.left() > 0 {
        return None;
    }
    let TextureName { op, kind, depth, component, .. } = name;
    Some(TextureCall { op, kind, depth, component, operands })
}

/// What the name of a texture function says.
struct TextureName {
    op: TextureOp,
    kind: TextureKind,
    depth: bool,
    component: Option<Component>,
    compares: bool,
    has_gradients: bool,
}

impl TextureName {
    fn parse(head: &str, sign: &[&str]) -> Option<Self> {
        let (rest, op) = VERBS.iter().find_map(|&(verb, op)| Some((head.strip_prefix(verb)?, op)))?;
        let (rest, compares) = rest.strip_prefix("compare_").map_or((rest, false), |rest| (rest, true));
        let (rest, has_gradients) = rest.strip_suffix("_grad").map_or((rest, false), |rest| (rest, true));
        let (noun, shape) = rest.split_once('_')?;
        let depth = match noun {
            "texture" => false,
            "depth" => true,
            _ => return None,
        };
        let shape = if shape == "buffer_1d" { "buffer" } else { shape };
        let &(_, kind) = TextureKind::NAMES.iter().find(|(name, _)| *name == shape)?;
        let component = match sign {
            [] if !op.has_texel() => None,
            [] => Some(Component::Float),
            ["s"] if op.has_texel() => Some(Component::Sint),
            ["u"] if op.has_texel() => Some(Component::Uint),
            _ => return None,
        };
        Some(Self { op, kind, depth, component, compares, has_gradients })
    }

    /// Whether Metal has this function for this type of texture.
    fn is_known(&self) -> bool {
        let kind = self.kind;
        let is_filterable = !kind.is_multisample() && kind != TextureKind::Buffer;
        let has_options = self.compares || self.has_gradients;
        let shape_has_it = match self.op {
            TextureOp::Sample => is_filterable,
            TextureOp::Gather => is_filterable && kind.axes() == 2 && !self.has_gradients,
            TextureOp::Read | TextureOp::Fence => !has_options,
            TextureOp::Write => !has_options && !kind.is_multisample(),
            TextureOp::Size(axis) => !has_options && usize::from(axis) < kind.axes(),
            TextureOp::Layers => !has_options && kind.is_array(),
            TextureOp::Levels => !has_options && is_filterable,
            TextureOp::Samples => !has_options && kind.is_multisample(),
        };
        if self.depth {
            shape_has_it && kind.axes() == 2 && self.component.is_none_or(|it| it == Component::Float)
        } else {
            shape_has_it && !self.compares
        }
    }

    /// The operands of a sample or a gather.
    fn filter_operands(&self, params: &mut Params<'_>) -> Option<TextureOperands> {
        let kind = self.kind;
        // A cube is sampled in a direction.
        let axes = if kind.is_cube() { 3 } else { kind.axes() };
        let mut positions = TextureOperands { sampler: Some(params.pointer()?), ..TextureOperands::default() };
        if self.depth {
            positions.depth_format = Some(params.integers(1)?);
        }
        positions.coordinate = Some(params.floats(axes)?);
        if kind.is_array() {
            positions.layer = Some(params.integers(1)?);
        }
        if self.compares {
            positions.reference = Some(params.floats(1)?);
        }
        if self.has_gradients {
            positions.gradients = Some(params.floats(axes)?);
            params.floats(axes)?;
            positions.min_level = params.floats(1);
        }
        if !kind.is_cube() {
            positions.use_offset = Some(params.flag()?);
            positions.offset = Some(params.integers(axes)?);
        }
        if self.op == TextureOp::Gather && !self.depth {
            positions.channel = Some(params.integers(1)?);
        } else if self.op == TextureOp::Sample && !self.has_gradients {
            positions.explicit = Some(params.flag()?);
            positions.level = Some(params.floats(1)?);
            positions.min_level = params.floats(1);
        }
        Some(positions)
    }

    /// The operands of a read or a write.
    fn texel_operands(&self, params: &mut Params<'_>) -> Option<TextureOperands> {
        let kind = self.kind;
        let mut positions = TextureOperands::default();
        if self.op == TextureOp::Read {
            positions.read_sampler = params.pointer();
        }
        if self.depth {
            positions.depth_format = params.integers(1);
        }
        positions.coordinate = Some(params.integers(kind.axes())?);
        if kind.is_cube() {
            positions.face = Some(params.integers(1)?);
        }
        if kind.is_array() {
            positions.layer = Some(params.integers(1)?);
        }
        let has_level = kind != TextureKind::Buffer;
        // A read that has a sampler ends with its level or sample, if any, and its access. An offset may come first.
        let closing_operands = if has_level { 2 } else { 1 };
        if self.op == TextureOp::Write {
            let count = if self.depth { 1 } else { 4 };
            let component = self.component?;
            positions.texel = Some(params.take(count, |element| is_component(element, component))?);
        } else if positions.read_sampler.is_some() && params.left() > closing_operands {
            positions.offset = Some(params.integers(kind.axes())?);
        }
        if kind.is_multisample() {
            positions.sample = Some(params.integers(1)?);
        } else if has_level && (kind.axes() > 1 || params.left() > 1) {
            // In one dimension the level may be absent, and then the last integer is the access.
            positions.level = Some(params.integers(1)?);
        }
        Some(positions)
    }
}

/// Takes parameters in order. Each method gives the next one's position if it has the wanted type.
struct Params<'a> {
    types: &'a Types,
    params: &'a [TypeId],
    next: u8,
}

impl Params<'_> {
    fn left(&self) -> usize {
        self.params.len() - usize::from(self.next)
    }

    /// Takes a scalar or vector of `count` elements whose type `fits`.
    fn take(&mut self, count: usize, fits: impl FnOnce(TypeId) -> bool) -> Option<u8> {
        let position = self.next;
        let (element, length) = self.types.elements(*self.params.get(usize::from(position))?);
        if length as usize != count || !fits(element) {
            return None;
        }
        self.next += 1;
        Some(position)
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
