//! Image and sampler descriptors, and the instructions that use them.

use std::collections::BTreeSet;

use airlift_abi::{Component, Feature, ImageBinding, SamplerBinding, SamplerSource, TextureKind, binding};
use rspirv::dr::Operand;
use rspirv::spirv::{Capability, Decoration, Dim, ImageFormat, ImageOperands, Op, StorageClass, Word};

use super::Emitter;
use super::function::Body;
use super::module::{Type, ids};
use crate::lir::{self, Filtering, Functions, GraphicsOp, Image, Mode, Sampler, Ty};

/// The descriptors of a module, in the order of their first use.
#[derive(Default)]
pub(super) struct Descriptors {
    /// Each with its variable and its type.
    images: Vec<(Image, ImageBinding, Word, Word)>,
    samplers: Vec<(SamplerBinding, Word)>,
    extra: u32,
    /// The textures that are read as storage.
    read_back: BTreeSet<u8>,
    /// The views that are written.
    written: BTreeSet<Image>,
    /// Whether any texture is written.
    pub writes: bool,
}

impl Descriptors {
    pub fn new(functions: &Functions) -> Self {
        let mut this = Self::default();
        for node in functions.values().flat_map(|function| function.nodes.values()) {
            match node.op {
                lir::Op::Graphics(GraphicsOp::Fetch(image)) => {
                    this.read_back.extend(image.storage_level.map(|_| image.index))
                }
                lir::Op::Graphics(GraphicsOp::Store(image)) => {
                    this.written.insert(image);
                    this.writes = true;
                }
                _ => {}
            }
        }
        this
    }

    /// The fixed binding of a Metal index if it is still free, or else the next extra one.
    fn binding(&mut self, fixed: Option<u32>) -> u32 {
        let taken = self.images.iter().map(|it| it.1.binding).chain(self.samplers.iter().map(|it| it.0.binding));
        fixed.filter(|&fixed| !taken.into_iter().any(|binding| binding == fixed)).unwrap_or_else(|| {
            self.extra += 1;
            binding::FIRST_EXTRA + self.extra - 1
        })
    }

    pub fn finish(self) -> (Vec<ImageBinding>, Vec<SamplerBinding>) {
        let mut images: Vec<_> = self.images.into_iter().map(|it| it.1).collect();
        let mut samplers: Vec<_> = self.samplers.into_iter().map(|it| it.0).collect();
        images.sort_by_key(|image| image.binding);
        samplers.sort_by_key(|sampler| sampler.binding);
        (images, samplers)
    }
}

pub(super) fn scalar(component: Component) -> Type {
    match component {
        Component::Float => Type::Float(32),
        Component::Sint => Type::Signed,
        Component::Uint => Type::Int(32),
    }
}

impl Emitter<'_> {
    pub(super) fn descriptor(&mut self, ty: Word, binding: u32) -> Word {
        let variable = self.m.variable(StorageClass::UniformConstant, ty, None);
        self.m.decorate(variable, Decoration::DescriptorSet, &[0]);
        self.m.decorate(variable, Decoration::Binding, &[binding]);
        variable
    }

    /// The variable of an image, and its type.
    fn image(&mut self, image: Image) -> (Word, Word) {
        if let Some(&(_, _, variable, ty)) = self.descriptors.images.iter().find(|it| it.0 == image) {
            return (variable, ty);
        }
        let (storage, read) = (image.storage_level.is_some(), self.descriptors.read_back.contains(&image.index));
        let mut described = ImageBinding::default();
        described.binding = self.descriptors.binding(Some(binding::texture(image.index.into())));
        (described.index, described.kind, described.view) = (image.index.into(), image.kind, image.view);
        (described.depth, described.component) = (image.depth, image.component);
        described.storage_level = image.storage_level.map(u32::from);
        described.single_channel =
            storage && read && !self.target.profile.has(Feature::ShaderStorageImageReadWithoutFormat);
        let ty = self.image_type(&described);
        let variable = self.descriptor(ty, described.binding);
        if storage {
            self.m.decorate(variable, if read { Decoration::Coherent } else { Decoration::NonReadable }, &[]);
        }
        // Without this, a vertex or fragment function that only reads would need the device's feature for stores.
        let written = self.descriptors.written.contains(&image);
        if storage && !written {
            self.m.decorate(variable, Decoration::NonWritable, &[]);
        }
        if storage && !described.single_channel {
            if written {
                self.m
                    .require(Capability::StorageImageWriteWithoutFormat, Feature::ShaderStorageImageWriteWithoutFormat);
            }
            if read {
                self.m.require(Capability::StorageImageReadWithoutFormat, Feature::ShaderStorageImageReadWithoutFormat);
            }
        }
        self.descriptors.images.push((image, described, variable, ty));
        (variable, ty)
    }

    fn image_type(&mut self, image: &ImageBinding) -> Word {
        let (m, view, storage) = (&mut self.m, image.view, image.storage_level.is_some());
        let (dim, capabilities) = match view {
            TextureKind::Buffer => (Dim::DimBuffer, Some([Capability::SampledBuffer, Capability::ImageBuffer])),
            TextureKind::D1 | TextureKind::D1Array => (Dim::Dim1D, Some([Capability::Sampled1D, Capability::Image1D])),
            TextureKind::D3 => (Dim::Dim3D, None),
            TextureKind::Cube | TextureKind::CubeArray => (Dim::DimCube, None),
            _ => (Dim::Dim2D, None),
        };
        capabilities.into_iter().for_each(|both| m.capability(both[usize::from(storage)]));
        if view == TextureKind::CubeArray {
            m.require(Capability::SampledCubeArray, Feature::ImageCubeArray);
        }
        let format = match image.component {
            _ if !image.single_channel => ImageFormat::Unknown,
            Component::Float => ImageFormat::R32f,
            Component::Sint => ImageFormat::R32i,
            Component::Uint => ImageFormat::R32ui,
        };
        let flags = [image.depth, view.is_array(), view.is_multisample()].map(u32::from);
        let sampled = m.ty(scalar(image.component));
        m.ty(Type::Image(sampled, [dim as u32, flags[0], flags[1], flags[2], 1 + u32::from(storage), format as u32]))
    }

    fn sampler(&mut self, sampler: Sampler, integer: bool, compare: bool) -> Word {
        let (source, fixed) = match sampler {
            Sampler::Index(index) => (SamplerSource::Index(index.into()), Some(binding::sampler(index.into()))),
            Sampler::Constant(n) => (SamplerSource::Constant(self.target.samplers[usize::from(n)]), None),
        };
        let same =
            |it: &&(SamplerBinding, Word)| (it.0.source, it.0.integer, it.0.compare) == (source, integer, compare);
        if let Some(&(_, variable)) = self.descriptors.samplers.iter().find(same) {
            return variable;
        }
        let mut described = SamplerBinding::default();
        (described.source, described.integer, described.compare) = (source, integer, compare);
        described.binding = self.descriptors.binding(fixed);
        let ty = self.m.ty(Type::Sampler);
        let variable = self.descriptor(ty, described.binding);
        self.descriptors.samplers.push((described, variable));
        variable
    }
}

impl Body<'_, '_> {
    /// One value of these components.
    pub(super) fn compose(&mut self, scalar: Type, components: &[Word]) -> Word {
        let ty = self.e.m.vector(scalar, components.len() as u32);
        if let [only] = components { *only } else { self.op(Op::CompositeConstruct, ty, components) }
    }

    /// The low IR has no signed type, so signed components are cast on the way in and out.
    pub(super) fn recast(&mut self, value: Word, component: Component, count: u32, to: Type) -> Word {
        if component != Component::Sint {
            return value;
        }
        let ty = self.e.m.vector(to, count);
        self.op(Op::Bitcast, ty, &[value])
    }

    fn load_image(&mut self, image: Image) -> (Word, Word) {
        let (variable, ty) = self.e.image(image);
        (self.op(Op::Load, ty, &[variable]), ty)
    }

    /// An instruction that gives four components, with the image operands in `mask`.
    pub(super) fn texel(
        &mut self,
        op: Op,
        component: Component,
        operands: &[Word],
        mask: ImageOperands,
        rest: &[Word],
    ) -> Word {
        let ty = self.e.m.vector(scalar(component), 4);
        let texel = self.with(op, ty, with_mask(operands, mask, rest));
        self.recast(texel, component, 4, Type::Int(32))
    }

    pub(super) fn fetch(&mut self, image: Image, args: &[Word]) -> Word {
        let (place, rest) = args.split_at(image.axes() + usize::from(image.view.is_array()));
        let operands = [self.load_image(image).0, self.compose(Type::Int(32), place)];
        let mask = match rest {
            [] => ImageOperands::NONE,
            _ if image.view.is_multisample() => ImageOperands::SAMPLE,
            _ => ImageOperands::LOD,
        };
        let op = if image.storage_level.is_some() { Op::ImageRead } else { Op::ImageFetch };
        self.texel(op, image.component, &operands, mask, rest)
    }

    pub(super) fn store_texel(&mut self, image: Image, args: &[Word]) {
        let (place, texel) = args.split_at(image.axes() + usize::from(image.view.is_array()));
        let unsigned = if image.component == Component::Float { Type::Float(32) } else { Type::Int(32) };
        let (place, texel) = (self.compose(Type::Int(32), place), self.compose(unsigned, texel));
        let operands = [self.load_image(image).0, place, self.recast(texel, image.component, 4, Type::Signed)];
        self.act(Op::ImageWrite, ids(&operands));
    }

    /// The size, if `op` is `ImageQuerySize`, or else one number.
    pub(super) fn query(&mut self, op: Op, image: Image) -> Word {
        self.e.m.capability(Capability::ImageQuery);
        let count = if op == Op::ImageQuerySize { image.view.axes() + usize::from(image.view.is_array()) } else { 1 };
        let (ty, loaded) = (self.e.m.vector(Type::Int(32), count as u32), self.load_image(image).0);
        if op == Op::ImageQuerySize && image.has_levels() {
            let first = self.e.m.u32(0);
            return self.op(Op::ImageQuerySizeLod, ty, &[loaded, first]);
        }
        self.op(op, ty, &[loaded])
    }

    pub(super) fn filter(&mut self, image: Image, sampler: Sampler, how: Filtering, args: &[Word]) -> Word {
        let (loaded, ty) = self.load_image(image);
        let sampler = self.e.sampler(sampler, image.component != Component::Float, how.compare);
        let [sampler_type, both, float] =
            [Type::Sampler, Type::SampledImage(ty), Type::Float(32)].map(|ty| self.e.m.ty(ty));
        let sampler = self.op(Op::Load, sampler_type, &[sampler]);
        let layered = image.view.is_array() && how.mode != Mode::ImpliedLevel;
        let (place, rest) = args.split_at(image.axes() + usize::from(layered));
        let (reference, rest) = rest.split_at(usize::from(how.compare && how.mode != Mode::ImpliedLevel));
        let mut operands =
            vec![self.op(Op::SampledImage, both, &[loaded, sampler]), self.compose(Type::Float(32), place)];
        operands.extend(reference);
        let (ops, mut mask, mut rest) = match how.mode {
            Mode::Biased => {
                ([Op::ImageSampleImplicitLod, Op::ImageSampleDrefImplicitLod], ImageOperands::BIAS, rest.to_vec())
            }
            Mode::Level => {
                ([Op::ImageSampleExplicitLod, Op::ImageSampleDrefExplicitLod], ImageOperands::LOD, rest.to_vec())
            }
            Mode::Gradients => {
                let gradients = rest.chunks(image.axes()).map(|it| self.compose(Type::Float(32), it)).collect();
                ([Op::ImageSampleExplicitLod, Op::ImageSampleDrefExplicitLod], ImageOperands::GRAD, gradients)
            }
            Mode::Gather(channel) => {
                operands.extend((!how.compare).then(|| self.e.m.u32(channel.into())));
                ([Op::ImageGather, Op::ImageDrefGather], ImageOperands::NONE, Vec::new())
            }
            Mode::ImpliedLevel => {
                self.e.m.capability(Capability::ImageQuery);
                let pair = self.e.m.vector(Type::Float(32), 2);
                let levels = self.op(Op::ImageQueryLod, pair, &operands);
                return self.extract(float, levels, 1);
            }
        };
        if how.mode == Mode::Biased && rest == [self.e.m.constant(Ty::F32, 0)] {
            (mask, rest) = (ImageOperands::NONE, Vec::new());
        }
        if how.offset != [0; 3] {
            mask |= ImageOperands::CONST_OFFSET;
            rest.push(self.signed_constant(&how.offset[..image.axes()]));
        }
        match ops[usize::from(how.compare)] {
            op @ (Op::ImageSampleDrefImplicitLod | Op::ImageSampleDrefExplicitLod) => {
                self.with(op, float, with_mask(&operands, mask, &rest))
            }
            op => self.texel(op, image.component, &operands, mask, &rest),
        }
    }

    fn signed_constant(&mut self, values: &[i8]) -> Word {
        let m = &mut self.e.m;
        let (int, ty) = (m.ty(Type::Signed), m.vector(Type::Signed, values.len() as u32));
        let parts: Vec<_> =
            values.iter().map(|&it| m.global(Op::Constant, Some(int), vec![(it as u32).into()])).collect();
        if let [only] = parts[..] { only } else { m.global(Op::ConstantComposite, Some(ty), ids(&parts)) }
    }
}

fn with_mask(operands: &[Word], mask: ImageOperands, rest: &[Word]) -> Vec<Operand> {
    let mask = (mask != ImageOperands::NONE).then_some(Operand::ImageOperands(mask));
    ids(operands).into_iter().chain(mask).chain(ids(rest)).collect()
}
