//! Makes graphics pipelines, and draws with them.

use airdiff_case::{PixelFormat, SAMPLES, VERTEX_BYTES};
use ash::vk;

use super::attributes::Attribute;
use super::format;
use super::image::Image;
use super::pass::Pass;
use crate::descriptors::Bound;
use crate::objects::{HostBuffer, Objects};
use crate::specialization::Specialization;
use crate::{Error, Job};

/// A module, and the id and value of each of its specialization constants.
#[derive(Clone, Copy)]
pub(super) struct Shader<'a> {
    pub spirv: &'a [u32],
    pub constants: &'a [(u32, u32)],
}

impl<'a> Shader<'a> {
    pub fn plain(spirv: &'a [u32]) -> Self {
        Self { spirv, constants: &[] }
    }

    /// The module under test. The plan of a draw has at most one pipeline.
    pub fn of(job: &Job<'a>) -> Self {
        Self { spirv: job.spirv, constants: job.plan.pipelines.first().map(Vec::as_slice).unwrap_or_default() }
    }
}

/// The part of a graphics pipeline's state that draws differ in.
pub(super) struct PipelineState<'a> {
    pub vertex: Shader<'a>,
    /// Without one, nothing is rasterized.
    pub fragment: Option<Shader<'a>>,
    pub topology: vk::PrimitiveTopology,
    pub attributes: &'a [Attribute],
    /// The width and height. A negative height makes y point up.
    pub viewport: [f32; 2],
    pub viewports: u32,
    pub sample_mask: u32,
    pub depth_test: vk::CompareOp,
    pub dual_source: bool,
}

impl<'a> PipelineState<'a> {
    /// Points, which pass every test.
    pub fn new(vertex: Shader<'a>, fragment: Option<Shader<'a>>, attributes: &'a [Attribute]) -> Self {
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

/// A pipeline, with the pass and the descriptor sets that it was made for.
pub(super) struct Pipeline<'a> {
    raw: vk::Pipeline,
    pass: &'a Pass<'a>,
    bound: &'a Bound,
}

impl Objects<'_> {
    pub(super) fn pipeline<'a>(
        &self,
        pass: &'a Pass<'a>,
        bound: &'a Bound,
        state: &PipelineState<'_>,
    ) -> Result<Pipeline<'a>, Error> {
        let mut shaders = vec![(vk::ShaderStageFlags::VERTEX, state.vertex)];
        shaders.extend(state.fragment.map(|shader| (vk::ShaderStageFlags::FRAGMENT, shader)));
        // Each stage points to its info, which points to its constants, so all three lists stay alive.
        let constants: Vec<_> = shaders.iter().map(|(_, shader)| Specialization::new(shader.constants)).collect();
        let infos: Vec<_> = constants.iter().map(Specialization::info).collect();
        let mut stages = Vec::new();
        for (&(stage, shader), info) in shaders.iter().zip(&infos) {
            stages.push(self.shader_stage(stage, shader.spirv)?.specialization_info(info));
        }

        let attributes = describe_attributes(state.attributes);
        let buffers = [vk::VertexInputBindingDescription::default().stride((attributes.len() * VERTEX_BYTES) as u32)];
        let mut input = vk::PipelineVertexInputStateCreateInfo::default();
        if !attributes.is_empty() {
            input = input.vertex_attribute_descriptions(&attributes).vertex_binding_descriptions(&buffers);
        }
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(state.topology);

        // A viewport of negative height starts at the bottom.
        let [width, height] = state.viewport;
        let viewport = vk::Viewport::default().width(width).height(height).y((-height).max(0.0)).max_depth(1.0);
        let viewports = vec![viewport; state.viewports as usize];
        let scissors = vec![pass.attachments.area(); state.viewports as usize];
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default()
            .rasterizer_discard_enable(state.fragment.is_none())
            .front_face(vk::FrontFace::CLOCKWISE)
            .line_width(1.0);

        let mask = [state.sample_mask];
        let samples = vk::SampleCountFlags::from_raw(if pass.attachments.multisample { SAMPLES } else { 1 });
        let multisample =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(samples).sample_mask(&mask);
        let depth_stencil = depth_stencil(pass.attachments.depth_stencil, state.depth_test);
        let blends = vec![blend(state); pass.colour_count];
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
        let raw = unsafe {
            let made = self.context.raw.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None);
            let made = made.map(|pipelines| pipelines[0]).map_err(|(_, result)| result);
            self.own("vkCreateGraphicsPipelines", made, ash::Device::destroy_pipeline)?
        };
        Ok(Pipeline { raw, pass, bound })
    }

    /// Runs a pipeline's pass, in which `draw` records its draws with the pipeline, its sets and a vertex buffer bound.
    pub(super) fn render(
        &self,
        pipeline: &Pipeline<'_>,
        vertices: HostBuffer,
        draw: impl FnOnce(&ash::Device, vk::CommandBuffer),
    ) -> Result<(), Error> {
        let Pipeline { pass, bound, .. } = pipeline;
        let point = vk::PipelineBindPoint::GRAPHICS;
        let info = vk::RenderPassBeginInfo::default()
            .render_pass(pass.raw)
            .framebuffer(pass.framebuffer)
            .render_area(pass.attachments.area());
        // SAFETY: the command buffer is recording, and the pipeline was made for this pass and these sets.
        self.submit(|raw, commands| unsafe {
            raw.cmd_begin_render_pass(commands, &info, vk::SubpassContents::INLINE);
            raw.cmd_bind_pipeline(commands, point, pipeline.raw);
            if !bound.sets.is_empty() {
                raw.cmd_bind_descriptor_sets(commands, point, bound.layout, 0, &bound.sets, &[]);
            }
            raw.cmd_bind_vertex_buffers(commands, 0, &[vertices.raw], &[0]);
            draw(raw, commands);
            raw.cmd_end_render_pass(commands);
        })
    }
}

fn describe_attributes(attributes: &[Attribute]) -> Vec<vk::VertexInputAttributeDescription> {
    let describe = |(position, attribute): (usize, &Attribute)| vk::VertexInputAttributeDescription {
        location: attribute.location,
        binding: 0,
        format: format::format(PixelFormat::wide(attribute.component)),
        offset: (position * VERTEX_BYTES) as u32,
    };
    attributes.iter().enumerate().map(describe).collect()
}

/// Each fragment that passes writes its depth, and sets the stencil to 1 unless it exports another value.
fn depth_stencil(image: Option<Image>, test: vk::CompareOp) -> vk::PipelineDepthStencilStateCreateInfo<'static> {
    let has = |aspect| image.is_some_and(|image| image.shape.aspects.contains(aspect));
    let replace = vk::StencilOpState::default()
        .pass_op(vk::StencilOp::REPLACE)
        .compare_op(vk::CompareOp::ALWAYS)
        .write_mask(0xff)
        .reference(1);
    vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(has(vk::ImageAspectFlags::DEPTH))
        .depth_write_enable(has(vk::ImageAspectFlags::DEPTH))
        .depth_compare_op(test)
        .stencil_test_enable(has(vk::ImageAspectFlags::STENCIL))
        .front(replace)
        .back(replace)
}

/// A second source shows only through blending, so with one the target becomes `first + second * target`.
fn blend(state: &PipelineState<'_>) -> vk::PipelineColorBlendAttachmentState {
    let plain = vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA);
    if !state.dual_source {
        return plain;
    }
    plain
        .blend_enable(true)
        .src_color_blend_factor(vk::BlendFactor::ONE)
        .src_alpha_blend_factor(vk::BlendFactor::ONE)
        .dst_color_blend_factor(vk::BlendFactor::SRC1_COLOR)
        .dst_alpha_blend_factor(vk::BlendFactor::SRC1_ALPHA)
}
