//! Gives a module the image and sampler descriptors that its reflection lists.

use std::collections::BTreeMap;

use airdiff_case::{Channels, Encoding, PixelFormat, Surface, Texture};
use airlift_abi::{Component, ImageBinding, Reflection, SamplerSource, SamplerState, TextureKind};
use ash::vk::{self, DescriptorType as Type, ImageUsageFlags as Usage};

use super::format;
use super::image::{Image, Shape};
use crate::Error;
use crate::descriptors::{Binding, Descriptor};
use crate::job::Surfaces;
use crate::objects::{HostBuffer, Objects};

/// A texture on the device.
#[derive(Clone, Copy)]
enum Stored {
    Image(Image),
    Texels(HostBuffer, vk::Format),
}

/// What a texture holds when it is made.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Contents {
    Uploaded,
    /// It is left unfilled, since no defined launch reads it.
    Undefined,
}

pub(crate) struct Textures<'a> {
    objects: &'a Objects<'a>,
    textures: &'a BTreeMap<u32, Texture>,
    /// Those that the module may write.
    written: BTreeMap<u32, Stored>,
    pub(crate) descriptors: Vec<Binding>,
}

/// Whether any of a texture's descriptors is a storage one, through which the module may write.
fn has_storage(bindings: &[&ImageBinding]) -> bool {
    bindings.iter().any(|binding| binding.storage_level.is_some())
}

/// Whether a descriptor can show a texture. A module may have several for one index, of which a launch uses some.
fn fits(binding: &ImageBinding, texture: &Texture) -> bool {
    texture.kind == binding.kind
        && texture.format.component() == binding.component
        && (!binding.depth || texture.format.channels == Channels::Depth)
        && binding.storage_level.is_none_or(|level| (level as usize) < texture.levels.len())
}

/// A texture of one texel for a descriptor that the launch has none for.
fn stand_in(binding: &ImageBinding) -> Texture {
    let wide = PixelFormat::wide(binding.component);
    let format = match binding.component {
        _ if binding.depth => PixelFormat::DEPTH,
        _ if binding.single_channel => PixelFormat { channels: Channels::R, ..wide },
        Component::Float => PixelFormat { width: 1, encoding: Encoding::Unorm, ..wide },
        _ => wide,
    };
    let mut texture = Texture { kind: binding.kind, format, size: [1; 3], levels: Vec::new() };
    texture.levels.push(vec![0; texture.level_bytes(0)]);
    texture
}

impl<'a> Textures<'a> {
    pub(crate) fn new(
        objects: &'a Objects<'a>,
        reflection: &Reflection,
        textures: &'a BTreeMap<u32, Texture>,
        samplers: &BTreeMap<u32, SamplerState>,
    ) -> Result<Self, Error> {
        let mut this = Self { objects, textures, written: BTreeMap::new(), descriptors: Vec::new() };
        for (&index, texture) in textures {
            let fitting = reflection.images.iter().filter(|binding| binding.index == index && fits(binding, texture));
            let bindings: Vec<&ImageBinding> = fitting.collect();
            if bindings.is_empty() {
                continue;
            }
            // Some devices can read a storage image only if it has one 32-bit channel.
            let is_r32 = texture.format.channels == Channels::R && texture.format.width == 4;
            if !is_r32 && bindings.iter().any(|binding| binding.single_channel) {
                return Err(Error::Lacks(format!("reads of {} storage images", texture.format)));
            }
            if let Some(flaw) = texture.flaw() {
                return Err(Error::BadJob(flaw));
            }
            let stored = this.add(texture, &bindings, Contents::Uploaded)?;
            if has_storage(&bindings) {
                this.written.insert(index, stored);
            }
        }
        // Vulkan wants every descriptor of a module filled, even one that this launch never reaches.
        for binding in &reflection.images {
            if !textures.get(&binding.index).is_some_and(|texture| fits(binding, texture)) {
                this.add(&stand_in(binding), &[binding], Contents::Undefined)?;
            }
        }
        for binding in &reflection.samplers {
            let state = match binding.source {
                SamplerSource::Index(index) => samplers.get(&index).copied().unwrap_or_default(),
                SamplerSource::Constant(state) => state,
            };
            let info = format::sampler(&state, binding)?;
            // SAFETY: the state asks for no feature of the device.
            let sampler = unsafe {
                let made = objects.context.raw.create_sampler(&info, None);
                objects.own("vkCreateSampler", made, ash::Device::destroy_sampler)?
            };
            let info = vk::DescriptorImageInfo::default().sampler(sampler);
            this.descriptors.push(Descriptor::Image(Type::SAMPLER, info).at(binding.binding));
        }
        Ok(this)
    }

    /// Makes a texture and these descriptors of it.
    fn add(&mut self, texture: &Texture, bindings: &[&ImageBinding], contents: Contents) -> Result<Stored, Error> {
        let stored = if texture.kind == TextureKind::Buffer {
            self.make_texel_buffer(texture, bindings)?
        } else {
            Stored::Image(self.make_image(texture, bindings, contents)?)
        };
        for binding in bindings {
            let descriptor = match stored {
                Stored::Texels(buffer, format) => self.texel_descriptor(buffer, format, binding)?,
                Stored::Image(image) => self.image_descriptor(image, binding)?,
            };
            self.descriptors.push(descriptor.at(binding.binding));
        }
        Ok(stored)
    }

    fn make_texel_buffer(&self, texture: &Texture, bindings: &[&ImageBinding]) -> Result<Stored, Error> {
        let mut needs = vk::FormatFeatureFlags::UNIFORM_TEXEL_BUFFER;
        let mut usage = vk::BufferUsageFlags::UNIFORM_TEXEL_BUFFER;
        if has_storage(bindings) {
            needs |= vk::FormatFeatureFlags::STORAGE_TEXEL_BUFFER;
            usage |= vk::BufferUsageFlags::STORAGE_TEXEL_BUFFER;
        }
        let format = format::format(texture.format);
        let context = self.objects.context;
        // SAFETY: the handle came from this instance.
        let properties =
            unsafe { context.instance.raw.get_physical_device_format_properties(context.capabilities.handle, format) };
        if !properties.buffer_features.contains(needs) {
            return Err(Error::Lacks(format!("texel buffers of {} for {needs:?}", texture.format)));
        }
        Ok(Stored::Texels(self.objects.buffer(&texture.levels[0], usage)?, format))
    }

    fn make_image(&self, texture: &Texture, bindings: &[&ImageBinding], contents: Contents) -> Result<Image, Error> {
        let usage = if has_storage(bindings) { Usage::SAMPLED | Usage::STORAGE } else { Usage::SAMPLED };
        if contents == Contents::Undefined {
            return self.objects.image(Shape::of(texture), usage);
        }
        if texture.kind.is_multisample() {
            return self.objects.multisample_image(texture, usage);
        }
        let image = self.objects.image(Shape::of(texture), usage)?;
        for (level, bytes) in (0..).zip(&texture.levels) {
            self.objects.upload(image, &image.level(level), bytes)?;
        }
        Ok(image)
    }

    fn texel_descriptor(
        &self,
        buffer: HostBuffer,
        format: vk::Format,
        binding: &ImageBinding,
    ) -> Result<Descriptor, Error> {
        let info = vk::BufferViewCreateInfo::default().buffer(buffer.raw).format(format).range(vk::WHOLE_SIZE);
        // SAFETY: the buffer has the usage, and the device the format.
        let view = unsafe {
            let made = self.objects.context.raw.create_buffer_view(&info, None);
            self.objects.own("vkCreateBufferView", made, ash::Device::destroy_buffer_view)?
        };
        let ty = if binding.storage_level.is_some() { Type::STORAGE_TEXEL_BUFFER } else { Type::UNIFORM_TEXEL_BUFFER };
        Ok(Descriptor::Texels(ty, view))
    }

    fn image_descriptor(&self, image: Image, binding: &ImageBinding) -> Result<Descriptor, Error> {
        let (ty, levels) = match binding.storage_level {
            Some(level) => {
                // A stand-in has only one level.
                let level = level.min(image.shape.levels - 1);
                (Type::STORAGE_IMAGE, level..level + 1)
            }
            None => (Type::SAMPLED_IMAGE, 0..image.shape.levels),
        };
        let view = self.objects.view(image, binding.view, levels, 0..image.shape.layers)?;
        Ok(Descriptor::image(ty, view))
    }

    /// The bytes of each texture afterwards.
    pub(crate) fn load(&self) -> Result<Surfaces, Error> {
        let mut surfaces = Surfaces::new();
        for (&index, texture) in self.textures {
            let bytes = match self.written.get(&index) {
                None => texture.levels.concat(),
                Some(&Stored::Texels(buffer, _)) => self.objects.read(buffer)?,
                Some(&Stored::Image(image)) => {
                    let mut bytes = Vec::new();
                    for (level, before) in (0..).zip(&texture.levels) {
                        bytes.extend(self.objects.download(image, &image.level(level), before.len())?);
                    }
                    bytes
                }
            };
            surfaces.insert(Surface::Texture(index).number(), bytes);
        }
        Ok(surfaces)
    }
}
