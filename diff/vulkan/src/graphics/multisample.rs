//! Moves samples in and out of multisample images, which no copy command can reach.

use airdiff_case::{Channels, SAMPLES, Texture};
use airlift_abi::{Component, TextureKind};
use ash::vk::{self, ImageUsageFlags as Usage};
use rspirv::spirv::{BuiltIn, ExecutionModel};

use super::image::{Image, Shape};
use super::pass::{Attachments, Raster};
use super::shaders::{Sink, fetch_samples, relay};
use super::{Descriptor, Objects};
use crate::Error;

impl Objects<'_> {
    /// An image with a texture's samples, each drawn as a point under a sample mask. Channels are 32 bits wide.
    pub(super) fn multisampled(&self, texture: &Texture, usage: Usage) -> Result<Image, Error> {
        let depth = texture.format.channels == Channels::Depth;
        let attached = if depth { Usage::DEPTH_STENCIL_ATTACHMENT } else { Usage::COLOR_ATTACHMENT };
        let image = self.image(Shape::of(texture), usage | attached)?;
        let vertex = [
            (Sink::BuiltIn(BuiltIn::Position), Component::Float, 4),
            (Sink::BuiltIn(BuiltIn::PointSize), Component::Float, 1),
            (Sink::Location(0), Component::Uint, 4),
        ];
        let colour = [(Sink::Location(0), texture.format.component(), 4)];
        let vertex = relay(ExecutionModel::Vertex, &vertex)?;
        let fragment = relay(ExecutionModel::Fragment, if depth { &[] } else { &colour })?;
        let (attributes, bound) = ([0, 1, 2].map(|location| (location, Component::Uint)), self.bind(&[])?);
        let ([width, height, _], bytes) = (texture.size, texture.format.bytes());
        let side = width.max(height).next_power_of_two() as f32;

        for (layer, samples) in (0..).zip(texture.levels[0].chunks((width * height * SAMPLES) as usize * bytes)) {
            let mut attachments = Attachments {
                size: [width, height],
                layers: layer..layer + 1,
                multisample: true,
                ..Default::default()
            };
            if depth {
                attachments.depth_stencil = Some(image);
            } else {
                attachments.colours.insert(0, image);
            }
            let pass = self.pass(&attachments)?;
            for sample in 0..SAMPLES {
                let mut points = Vec::new();
                for (n, texel) in (0..).zip(samples.chunks(bytes).skip(sample as usize).step_by(SAMPLES as usize)) {
                    let [x, y] = [n % width, n / width].map(|at| (2 * at + 1) as f32 / side - 1.0);
                    let z = if depth { f32::from_le_bytes([texel[0], texel[1], texel[2], texel[3]]) } else { 0.0 };
                    points.extend([x, y, z, 1.0, 1.0, 0.0, 0.0, 0.0].into_iter().flat_map(f32::to_le_bytes));
                    points.extend(texel.iter().chain(&[0; 16]).take(16));
                }
                let state = Raster::new((&vertex, &[]), Some((&fragment, &[])), &attributes);
                let state = Raster { viewport: [side; 2], sample_mask: 1 << sample, ..state };
                let points = self.buffer(&points, vk::BufferUsageFlags::VERTEX_BUFFER)?.raw;
                let inputs = (self.pipeline(&pass, &bound, &state)?, &bound, points);
                // SAFETY: the pass is running, and the buffer has a point for each texel.
                self.render(&pass, inputs, |raw, commands| unsafe { raw.cmd_draw(commands, width * height, 1, 0, 0) })?;
            }
        }
        Ok(image)
    }

    /// The samples of one layer of an image with four 32-bit channels.
    pub(super) fn samples(&self, image: Image, layer: u32, component: Component) -> Result<Vec<u8>, Error> {
        let [width, height, _] = image.shape.extent;
        let length = 16 * (width * height * SAMPLES) as usize;
        let buffer = self.buffer(&vec![0; length], vk::BufferUsageFlags::STORAGE_BUFFER)?;
        let view = self.view(image, TextureKind::D2Multisample, 0..1, layer..layer + 1)?;
        let descriptors =
            [(0, Descriptor::image(vk::DescriptorType::SAMPLED_IMAGE, view)), (1, Descriptor::Buffer(buffer.whole()))];
        let bound = self.bind(&[(vk::ShaderStageFlags::COMPUTE, &descriptors)])?;
        let stage = vk::PipelineShaderStageCreateInfo::default().stage(vk::ShaderStageFlags::COMPUTE).name(c"main");
        let stage = stage.module(self.shader(&fetch_samples(component, width)?)?);
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(bound.layout);
        // SAFETY: the module fits the layout, the command buffer is recording, and the buffer holds every sample.
        unsafe {
            let made = self.device.raw.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
            let made = made.map(|pipelines| pipelines[0]).map_err(|(_, result)| result);
            let pipeline = self.own("vkCreateComputePipelines", made, ash::Device::destroy_pipeline)?;
            self.submit(|raw, commands| {
                raw.cmd_bind_pipeline(commands, vk::PipelineBindPoint::COMPUTE, pipeline);
                raw.cmd_bind_descriptor_sets(
                    commands,
                    vk::PipelineBindPoint::COMPUTE,
                    bound.layout,
                    0,
                    &bound.sets,
                    &[],
                );
                raw.cmd_dispatch(commands, SAMPLES, width, height);
            })?;
        }
        self.read(buffer)
    }
}
