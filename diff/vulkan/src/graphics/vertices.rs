//! Runs a vertex module by itself, and reads back its outputs.

use airdiff_case::{Surface, VERTEX_BYTES, Vertices};
use airlift_abi::binding::SpecConstant;
use airlift_abi::{Feature, Port, StageVariable, SystemValue};
use ash::vk;

use super::attributes::{Attribute, vertex_bytes};
use super::capture;
use super::pass::Attachments;
use super::pipeline::{PipelineState, Shader};
use crate::arena::PATTERN;
use crate::descriptors::{Binding, Descriptor};
use crate::job::Surfaces;
use crate::objects::Objects;
use crate::{Error, Job};

const COMPONENT_BYTES: usize = size_of::<u32>();

/// Draws the vertices as points that are not rasterized, and gives a surface for each output.
pub(crate) fn draw_vertices(
    objects: &Objects<'_>,
    job: &Job<'_>,
    draw: &Vertices,
    mut descriptors: Vec<Binding>,
) -> Result<Surfaces, Error> {
    objects.context.require(Feature::VertexPipelineStoresAndAtomics)?;
    let outputs = &job.reflection.outputs;
    let components: usize = outputs.iter().map(|output| output.components as usize).sum();
    let record_bytes = COMPONENT_BYTES * components.max(1);
    let record_count = (draw.count * draw.instances) as usize;
    let records = objects.buffer(&vec![PATTERN; record_bytes * record_count], vk::BufferUsageFlags::STORAGE_BUFFER)?;
    descriptors.push(Descriptor::Buffer(records.whole()).at(capture::BINDING));
    let bound = objects.bind(&[(vk::ShaderStageFlags::VERTEX, &descriptors)])?;

    // The draw has data only for the vertices from its base on.
    let attributes = Attribute::all_of(job.reflection);
    let mut bytes = vec![0; draw.base_vertex as usize * attributes.len() * VERTEX_BYTES];
    bytes.extend(vertex_bytes(draw, &attributes));
    let vertices = objects.buffer(&bytes, vk::BufferUsageFlags::VERTEX_BUFFER)?;

    // A host gets Metal's clip space either by this constant or by a viewport of negative height. `scene` tests the
    // viewport, so the constant is tested here, and `split_records` undoes it.
    let constants = [Shader::of(job).constants, &[(SpecConstant::NegateY.id(), 1)]].concat();
    let attachments = Attachments { size: [1, 1], layers: 0..1, ..Attachments::default() };
    let pass = objects.pass(&attachments)?;
    let spirv = capture::capturing(job.spirv, outputs, draw)?;
    let state = PipelineState::new(Shader { spirv: &spirv, constants: &constants }, None, &attributes);
    let pipeline = objects.pipeline(&pass, &bound, &state)?;
    // SAFETY: the pass is running, and the buffer reaches the last vertex.
    objects.render(&pipeline, vertices, |raw, commands| unsafe {
        raw.cmd_draw(commands, draw.count, draw.instances, draw.base_vertex, draw.base_instance);
    })?;

    Ok(split_records(&objects.read(records)?, record_bytes, outputs))
}

/// Gathers each output from all the records.
fn split_records(records: &[u8], record_bytes: usize, outputs: &[StageVariable]) -> Surfaces {
    let mut surfaces = Surfaces::new();
    let mut start = 0;
    for output in outputs {
        let end = start + COMPONENT_BYTES * output.components as usize;
        let mut bytes: Vec<u8> = records.chunks(record_bytes).flat_map(|record| &record[start..end]).copied().collect();
        if output.port == Port::System(SystemValue::Position) {
            negate_y(&mut bytes);
        }
        surfaces.insert(Surface::Output(output.position).number(), bytes);
        start = end;
    }
    surfaces
}

/// Takes positions back into Metal's clip space.
fn negate_y(positions: &mut [u8]) {
    let (components, _) = positions.as_chunks_mut();
    let (positions, _) = components.as_chunks_mut();
    for [_, y, _, _] in positions {
        *y = (-f32::from_le_bytes(*y)).to_le_bytes();
    }
}
