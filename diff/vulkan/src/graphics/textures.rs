//! Gives a module the image and sampler descriptors that its reflection lists.

use std::collections::BTreeMap;

use airdiff_case::{Channels, Encoding, PixelFormat, Surface, Texture};
use airlift_abi::{Component, ImageBinding, Reflection, SamplerSource, SamplerState, TextureKind};
use ash::vk::{self, DescriptorType as Type, ImageUsageFlags as Usage};

use super::image::{Image, Shape};
use super::objects::HostBuffer;
use super::{Descriptor, Objects, format};
use crate::Error;

/// A texture on the device.
#[derive(Clone, Copy)]
enum Stored {
    Image(Image),
    Texels(HostBuffer, vk::Format),
}

pub(crate) struct Textures<'a> {
    objects: &'a Objects<'a>,
    textures: &'a BTreeMap<u32, Texture>,
    /// Those that the module may write.
    written: BTreeMap<u32, Stored>,
    pub(crate) descriptors: Vec<(u32, Descriptor)>,
}

fn fits(binding: &ImageBinding, texture: &Texture) -> bool {
    (texture.kind, texture.format.component()) == (binding.kind, binding.component)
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
            let suited = reflection.images.iter().filter(|it| it.index == index && fits(it, texture));
            let bindings: Vec<_> = suited.collect();
            if bindings.iter().any(|it| it.single_channel)
                && (texture.format.channels, texture.format.width) != (Channels::R, 4)
            {
                return Err(Error::Lacks(format!("reads of {} storage images", texture.format)));
            }
            if !bindings.is_empty() {
                let stored = this.add(texture, &bindings, true)?;
                this.written.extend(bindings.iter().any(|it| it.storage_level.is_some()).then_some((index, stored)));
            }
        }
        for binding in
            reflection.images.iter().filter(|it| !textures.get(&it.index).is_some_and(|bound| fits(it, bound)))
        {
            this.add(&stand_in(binding), &[binding], false)?;
        }
        for binding in &reflection.samplers {
            let state = match binding.source {
                SamplerSource::Index(index) => samplers.get(&index).copied().unwrap_or_default(),
                SamplerSource::Constant(state) => state,
            };
            // SAFETY: the state asks for no feature of the device.
            let sampler = unsafe {
                let made = objects.device.raw.create_sampler(&format::sampler(&state, binding), None);
                objects.own("vkCreateSampler", made, ash::Device::destroy_sampler)?
            };
            let info = vk::DescriptorImageInfo::default().sampler(sampler);
            this.descriptors.push((binding.binding, Descriptor::Image(Type::SAMPLER, info)));
        }
        Ok(this)
    }

    /// Makes a texture and these descriptors of it.
    fn add(&mut self, texture: &Texture, bindings: &[&ImageBinding], fill: bool) -> Result<Stored, Error> {
        if let Some(flaw) = texture.flaw().filter(|_| fill) {
            return Err(Error::BadJob(flaw));
        }
        let stored = self.store(texture, bindings, fill)?;
        for binding in bindings {
            let descriptor = match (stored, binding.storage_level) {
                (Stored::Texels(buffer, format), storage) => {
                    let info = vk::BufferViewCreateInfo::default().buffer(buffer.raw).format(format);
                    // SAFETY: the buffer has the usage, and the device the format.
                    let view = unsafe {
                        let made = self.objects.device.raw.create_buffer_view(&info.range(vk::WHOLE_SIZE), None);
                        self.objects.own("vkCreateBufferView", made, ash::Device::destroy_buffer_view)?
                    };
                    Descriptor::Texels(storage.map_or(Type::UNIFORM_TEXEL_BUFFER, |_| Type::STORAGE_TEXEL_BUFFER), view)
                }
                (Stored::Image(image), storage) => {
                    let level = storage.map(|level| level.min(image.shape.levels - 1));
                    let levels = level.map_or(0..image.shape.levels, |level| level..level + 1);
                    let view = self.objects.view(image, binding.view, levels, 0..image.shape.layers)?;
                    Descriptor::image(storage.map_or(Type::SAMPLED_IMAGE, |_| Type::STORAGE_IMAGE), view)
                }
            };
            self.descriptors.push((binding.binding, descriptor));
        }
        Ok(stored)
    }

    fn store(&self, texture: &Texture, bindings: &[&ImageBinding], fill: bool) -> Result<Stored, Error> {
        use vk::{BufferUsageFlags as BufferUsage, FormatFeatureFlags as Can};
        let (objects, shape) = (self.objects, Shape::of(texture));
        let storage = bindings.iter().any(|binding| binding.storage_level.is_some());
        if texture.kind == TextureKind::Buffer {
            let (mut needs, mut usage) = (Can::UNIFORM_TEXEL_BUFFER, BufferUsage::UNIFORM_TEXEL_BUFFER);
            if storage {
                (needs, usage) = (needs | Can::STORAGE_TEXEL_BUFFER, usage | BufferUsage::STORAGE_TEXEL_BUFFER);
            }
            let (instance, physical) = (&objects.device.instance.raw, objects.device.capabilities.handle);
            // SAFETY: the handle came from this instance.
            let properties = unsafe { instance.get_physical_device_format_properties(physical, shape.format) };
            if !properties.buffer_features.contains(needs) {
                return Err(Error::Lacks(format!("texel buffers of {} for {needs:?}", texture.format)));
            }
            return Ok(Stored::Texels(objects.buffer(&texture.levels[0], usage)?, shape.format));
        }
        let usage = if storage { Usage::SAMPLED | Usage::STORAGE } else { Usage::SAMPLED };
        if texture.kind.is_multisample() && fill {
            return objects.multisampled(texture, usage).map(Stored::Image);
        }
        let image = objects.image(shape, usage)?;
        for (level, bytes) in (0..).zip(&texture.levels).filter(|_| fill) {
            objects.upload(image, &image.level(level), bytes)?;
        }
        Ok(Stored::Image(image))
    }

    /// The bytes of each texture afterwards, by the number of its surface.
    pub(crate) fn load(&self) -> Result<BTreeMap<u32, Vec<u8>>, Error> {
        let load = |(&index, texture): (&u32, &Texture)| {
            let bytes = match self.written.get(&index) {
                None => texture.levels.concat(),
                Some(&Stored::Texels(buffer, _)) => self.objects.read(buffer)?,
                Some(&Stored::Image(image)) => {
                    let level =
                        |(level, old): (u32, &Vec<u8>)| self.objects.download(image, &image.level(level), old.len());
                    (0..).zip(&texture.levels).map(level).collect::<Result<Vec<_>, _>>()?.concat()
                }
            };
            Ok((Surface::Texture(index).number(), bytes))
        };
        self.textures.iter().map(load).collect()
    }
}
