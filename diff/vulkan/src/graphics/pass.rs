//! Render passes and graphics pipelines.

use std::collections::BTreeMap;
use std::ops::Range;

use airdiff_case::VERTEX_BYTES;
use airlift_abi::{Component, TextureKind};
use ash::vk;

use super::Objects;
use super::descriptors::Bound;
use super::image::{Image, LAYOUT};
use crate::Error;
use crate::pipeline::Specialization;

/// The images that a pass draws to. It loads and stores each.
#[derive(Default)]
pub(super) struct Attachments {
    pub size: [u32; 2],
    pub layers: Range<u32>,
    pub multisample: bool,
    pub colours: BTreeMap<u32, Image>,
    /// Those that the fragment module fetches. One may be among the colours too.
    pub inputs: BTreeMap<u32, Image>,
    pub depth_stencil: Option<Image>,
}

pub(super) struct Pass<'a> {
    attachments: &'a Attachments,
    raw: vk::RenderPass,
    framebuffer: vk::Framebuffer,
}

/// A module and its specialization constants.
pub(super) type Stage<'a> = (&'a [u32], &'a [(u32, u32)]);

/// A graphics pipeline's state.
pub(super) struct Raster<'a> {
    pub vertex: Stage<'a>,
    /// Without one, nothing is rasterized.
    pub fragment: Option<Stage<'a>>,
    pub topology: vk::PrimitiveTopology,
    /// The location and class of each attribute. A vertex has [`VERTEX_BYTES`] of each in turn.
    pub attributes: &'a [(u32, Component)],
    /// A negative height makes y point up.
    pub viewport: [f32; 2],
    pub viewports: u32,
    pub sample_mask: u32,
    pub depth_test: vk::CompareOp,
    pub dual_source: bool,
}

impl<'a> Raster<'a> {
    /// Points, which pass every test.
    pub fn new(vertex: Stage<'a>, fragment: Option<Stage<'a>>, attributes: &'a [(u32, Component)]) -> Self {
        Self {
            vertex,
            fragment,
            topology: vk::PrimitiveTopology::POINT_LIST,
            attributes,
            viewport: [1.0; 2],
            viewports: 1,
            sample_mask: u32::MAX,
            depth_test: vk::CompareOp::ALWAYS,
            dual_source: false,
        }
    }
}

impl Attachments {
    fn area(&self) -> vk::Rect2D {
        vk::Extent2D { width: self.size[0], height: self.size[1] }.into()
    }

    fn slots(images: &BTreeMap<u32, Image>) -> Range<u32> {
        0..images.keys().last().map_or(0, |last| last + 1)
    }
}

impl Objects<'_> {
    pub(super) fn pass<'a>(&self, attachments: &'a Attachments) -> Result<Pass<'a>, Error> {
        if !self.device.capabilities.draws {
            return Err(Error::Lacks("a queue that draws".to_owned()));
        }
        let mut images: Vec<Image> = Vec::new();
        let mut reference = |image: Option<&Image>| {
            let position = image.map(|image| {
                images.iter().position(|other| other.raw == image.raw).unwrap_or_else(|| {
                    images.push(*image);
                    images.len() - 1
                })
            });
            vk::AttachmentReference { attachment: position.map_or(vk::ATTACHMENT_UNUSED, |n| n as u32), layout: LAYOUT }
        };
        let [colours, inputs] = [&attachments.colours, &attachments.inputs]
            .map(|map| Attachments::slots(map).map(|index| reference(map.get(&index))).collect::<Vec<_>>());
        let depth_stencil = reference(attachments.depth_stencil.as_ref());
        let subpass = vk::SubpassDescription::default().color_attachments(&colours).input_attachments(&inputs);
        let subpass = [subpass.depth_stencil_attachment(&depth_stencil)];
        // The default operations are to load and to store.
        let description = vk::AttachmentDescription::default().initial_layout(LAYOUT).final_layout(LAYOUT);
        let described: Vec<_> =
            images.iter().map(|it| description.format(it.shape.format).samples(it.shape.samples())).collect();
        let view = |&image| self.view(image, TextureKind::D2Array, 0..1, attachments.layers.clone());
        let views = images.iter().map(view).collect::<Result<Vec<_>, _>>()?;
        let (device, [width, height]) = (&self.device.raw, attachments.size);
        // SAFETY: each structure outlives its call, and the views fit the attachments.
        unsafe {
            let info = vk::RenderPassCreateInfo::default().attachments(&described).subpasses(&subpass);
            let made = device.create_render_pass(&info, None);
            let raw = self.own("vkCreateRenderPass", made, ash::Device::destroy_render_pass)?;
            let info = vk::FramebufferCreateInfo::default().render_pass(raw).attachments(&views);
            let info = info.width(width).height(height).layers(attachments.layers.len() as u32);
            let made = device.create_framebuffer(&info, None);
            let framebuffer = self.own("vkCreateFramebuffer", made, ash::Device::destroy_framebuffer)?;
            Ok(Pass { attachments, raw, framebuffer })
        }
    }

    pub(super) fn pipeline(&self, pass: &Pass<'_>, bound: &Bound, state: &Raster<'_>) -> Result<vk::Pipeline, Error> {
        let fragment = state.fragment.map(|stage| (vk::ShaderStageFlags::FRAGMENT, stage));
        let modules = [(vk::ShaderStageFlags::VERTEX, state.vertex)].into_iter().chain(fragment);
        let modules =
            modules.map(|(flag, (spirv, values))| Ok((flag, self.shader(spirv)?, Specialization::new(values))));
        let modules = modules.collect::<Result<Vec<_>, Error>>()?;
        let constants: Vec<_> = modules.iter().map(|(.., constants)| constants.info()).collect();
        let stage = vk::PipelineShaderStageCreateInfo::default().name(c"main");
        let stages = modules.iter().zip(&constants);
        let stages: Vec<_> =
            stages.map(|(it, info)| stage.stage(it.0).module(it.1).specialization_info(info)).collect();

        let attribute = |(n, &(location, component)): (u32, _)| {
            let format = super::format::format(airdiff_case::PixelFormat::wide(component));
            vk::VertexInputAttributeDescription { location, binding: 0, format, offset: n * VERTEX_BYTES as u32 }
        };
        let attributes: Vec<_> = (0..).zip(state.attributes).map(attribute).collect();
        let buffers = [vk::VertexInputBindingDescription::default().stride((attributes.len() * VERTEX_BYTES) as u32)];
        let input = vk::PipelineVertexInputStateCreateInfo::default().vertex_attribute_descriptions(&attributes);
        let input = input.vertex_binding_descriptions(&buffers[..attributes.len().min(1)]);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(state.topology);

        let viewport = vk::Viewport::default()
            .width(state.viewport[0])
            .height(state.viewport[1])
            .y((-state.viewport[1]).max(0.0))
            .max_depth(1.0);
        let (viewports, scissors): (Vec<_>, Vec<_>) =
            (0..state.viewports).map(|_| (viewport, pass.attachments.area())).unzip();
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default()
            .rasterizer_discard_enable(state.fragment.is_none())
            .front_face(vk::FrontFace::CLOCKWISE)
            .line_width(1.0);
        let mask = [state.sample_mask];
        let samples =
            vk::SampleCountFlags::from_raw(if pass.attachments.multisample { airdiff_case::SAMPLES } else { 1 });
        let multisample = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(samples);
        let multisample = multisample.sample_mask(&mask);
        let depth_stencil = depth_stencil(pass.attachments.depth_stencil, state.depth_test);
        let blends = vec![blend(state.dual_source); Attachments::slots(&pass.attachments.colours).len()];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);

        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&multisample)
            .depth_stencil_state(&depth_stencil)
            .color_blend_state(&blend)
            .layout(bound.layout)
            .render_pass(pass.raw);
        // SAFETY: the modules, the layout and the pass are alive, and each structure outlives the call.
        unsafe {
            let made = self.device.raw.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None);
            let made = made.map(|pipelines| pipelines[0]).map_err(|(_, result)| result);
            self.own("vkCreateGraphicsPipelines", made, ash::Device::destroy_pipeline)
        }
    }

    /// Runs a pass in which `draw` records its draws, with a pipeline, its sets and a vertex buffer bound.
    pub(super) fn render(
        &self,
        pass: &Pass<'_>,
        (pipeline, bound, vertices): (vk::Pipeline, &Bound, vk::Buffer),
        draw: impl FnOnce(&ash::Device, vk::CommandBuffer),
    ) -> Result<(), Error> {
        let info = vk::RenderPassBeginInfo::default().render_pass(pass.raw).framebuffer(pass.framebuffer);
        let (info, point) = (info.render_area(pass.attachments.area()), vk::PipelineBindPoint::GRAPHICS);
        // SAFETY: the command buffer is recording, and the pipeline was made for this pass and these sets.
        self.submit(|raw, commands| unsafe {
            raw.cmd_begin_render_pass(commands, &info, vk::SubpassContents::INLINE);
            raw.cmd_bind_pipeline(commands, point, pipeline);
            if !bound.sets.is_empty() {
                raw.cmd_bind_descriptor_sets(commands, point, bound.layout, 0, &bound.sets, &[]);
            }
            raw.cmd_bind_vertex_buffers(commands, 0, &[vertices], &[0]);
            draw(raw, commands);
            raw.cmd_end_render_pass(commands);
        })
    }
}

fn depth_stencil(image: Option<Image>, test: vk::CompareOp) -> vk::PipelineDepthStencilStateCreateInfo<'static> {
    let has = |aspect| image.is_some_and(|image| image.shape.aspects.contains(aspect));
    let replace = vk::StencilOpState::default().pass_op(vk::StencilOp::REPLACE).compare_op(vk::CompareOp::ALWAYS);
    let replace = replace.write_mask(0xff).reference(1);
    vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(has(vk::ImageAspectFlags::DEPTH))
        .depth_write_enable(has(vk::ImageAspectFlags::DEPTH))
        .depth_compare_op(test)
        .stencil_test_enable(has(vk::ImageAspectFlags::STENCIL))
        .front(replace)
        .back(replace)
}

fn blend(dual_source: bool) -> vk::PipelineColorBlendAttachmentState {
    let plain = vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA);
    if !dual_source {
        return plain;
    }
    plain
        .blend_enable(true)
        .src_color_blend_factor(vk::BlendFactor::ONE)
        .src_alpha_blend_factor(vk::BlendFactor::ONE)
        .dst_color_blend_factor(vk::BlendFactor::SRC1_COLOR)
        .dst_alpha_blend_factor(vk::BlendFactor::SRC1_ALPHA)
}
