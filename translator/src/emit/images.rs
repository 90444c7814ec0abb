//! Declares images and samplers.

use airlift_abi::{Component, Feature, ImageBinding, SamplerBinding, SamplerSource, TextureKind};
use spirv::{Capability, Decoration, Dim, ImageFormat, StorageClass, Word};

use super::descriptors::{DeclaredImage, DeclaredSampler};
use super::emitter::Emitter;
use super::module::{ImageType, Type};
use crate::lir::{Image, Sampler};
use crate::resources::ResourceKind;

impl Emitter<'_> {
    /// The variable of a descriptor that is no buffer.
    pub(super) fn descriptor(&mut self, ty: Word, binding: u32) -> Word {
        let variable = self.module.variable(StorageClass::UniformConstant, ty, None);
        self.module.bind(variable, binding);
        variable
    }

    pub(super) fn image(&mut self, image: Image) -> DeclaredImage {
        if let Some(&declared) = self.descriptors.images.iter().find(|it| it.image == image) {
            return declared;
        }
        let mut described = ImageBinding::default();
        described.binding = self.descriptors.take_binding(Some(ResourceKind::Texture.binding(image.index.into())));
        described.index = image.index.into();
        described.kind = image.kind;
        described.view = image.view;
        described.depth = image.depth;
        described.component = image.component;
        described.storage_level = image.storage_level.map(u32::from);
        // Without that feature a read must name a format, and every device can read and write those of one channel.
        described.single_channel = self.descriptors.is_read_back(image)
            && !self.target.profile.has(Feature::ShaderStorageImageReadWithoutFormat);

        let ty = self.image_type(&described);
        let variable = self.descriptor(ty, described.binding);
        let declared = DeclaredImage { image, described, variable, ty };
        if image.storage_level.is_some() {
            self.declare_storage_access(declared);
        }
        self.descriptors.images.push(declared);
        declared
    }

    /// Whether an access to a storage image must come after the writes before it, those of other threads included.
    pub(super) fn is_coherent(&self, image: Image) -> bool {
        self.descriptors.is_read_back(image)
            || (self.descriptors.is_written(image) && self.target.layout.orders_texture_writes)
    }

    fn declare_storage_access(&mut self, DeclaredImage { image, described, variable, .. }: DeclaredImage) {
        let is_read = self.descriptors.is_read_back(image);
        let is_written = self.descriptors.is_written(image);
        let is_coherent = self.is_coherent(image);
        let module = &mut self.module;
        if !is_read {
            module.decorate(variable, Decoration::NonReadable, &[]);
        }
        if is_coherent && self.target.memory_model.has_coherent_decoration() {
            module.decorate(variable, Decoration::Coherent, &[]);
        }
        // Without this, a vertex or fragment function that only reads would need the device's feature for stores.
        if !is_written {
            module.decorate(variable, Decoration::NonWritable, &[]);
        }
        if is_written && !described.single_channel {
            module.require(Capability::StorageImageWriteWithoutFormat, Feature::ShaderStorageImageWriteWithoutFormat);
        }
        if is_read && !described.single_channel {
            module.require(Capability::StorageImageReadWithoutFormat, Feature::ShaderStorageImageReadWithoutFormat);
        }
    }

    fn image_type(&mut self, image: &ImageBinding) -> Word {
        use TextureKind::*;
        let module = &mut self.module;
        let storage = image.storage_level.is_some();
        let dim = match image.view {
            Buffer => Dim::DimBuffer,
            D1 | D1Array => Dim::Dim1D,
            D2 | D2Array | D2Multisample | D2MultisampleArray => Dim::Dim2D,
            D3 => Dim::Dim3D,
            Cube | CubeArray => Dim::DimCube,
        };
        match image.view {
            Buffer => module.capability(if storage { Capability::ImageBuffer } else { Capability::SampledBuffer }),
            D1 | D1Array => module.capability(if storage { Capability::Image1D } else { Capability::Sampled1D }),
            CubeArray => module.require(Capability::SampledCubeArray, Feature::ImageCubeArray),
            D2 | D2Array | D2Multisample | D2MultisampleArray | D3 | Cube => {}
        }
        let format = match image.component {
            _ if !image.single_channel => ImageFormat::Unknown,
            Component::Float => ImageFormat::R32f,
            Component::Sint => ImageFormat::R32i,
            Component::Uint => ImageFormat::R32ui,
        };
        let component = module.ty(Type::declared(image.component));
        module.ty(Type::Image(ImageType {
            component,
            dim,
            depth: image.depth,
            arrayed: image.view.is_array(),
            multisampled: image.view.is_multisample(),
            storage,
            format,
        }))
    }

    /// The variable of a sampler. Vulkan needs other samplers than Metal's one for integer textures and for comparisons.
    pub(super) fn sampler(&mut self, sampler: Sampler, integer: bool, compare: bool) -> Word {
        let (source, fixed_binding) = match sampler {
            Sampler::Index(index) => {
                (SamplerSource::Index(index.into()), Some(ResourceKind::Sampler.binding(index.into())))
            }
            Sampler::Constant(position) => (SamplerSource::Constant(self.target.samplers[usize::from(position)]), None),
        };
        let is_same = |it: SamplerBinding| it.source == source && it.integer == integer && it.compare == compare;
        if let Some(declared) = self.descriptors.samplers.iter().find(|it| is_same(it.described)) {
            return declared.variable;
        }
        let mut described = SamplerBinding::default();
        described.binding = self.descriptors.take_binding(fixed_binding);
        described.source = source;
        described.integer = integer;
        described.compare = compare;

        let ty = self.module.ty(Type::Sampler);
        let variable = self.descriptor(ty, described.binding);
        self.descriptors.samplers.push(DeclaredSampler { described, variable });
        variable
    }
}
