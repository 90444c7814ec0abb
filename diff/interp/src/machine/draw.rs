//! Runs a vertex or fragment function, 32 vertices or eight quads at a time.

use airdiff_case::{Draw, Surface, VERTEX_BYTES, Vertices};
use airlift_abi::{Component, SystemValue};
use airlift_air::entry::StageRole;

use super::flow::{Pause, Simdgroup};
use super::registers::{LANES, Mask, lanes};
use super::{Machine, surfaces};
use crate::graphics::float_cell;
use crate::program::{Input, Port};
use crate::stop::{Cause, Stop};
use crate::value::span::Span;
use crate::value::{Cell, Format, Scalar, int, ones};

/// A component of a vertex in the bytes of an attribute or a varying.
pub(super) fn word(bytes: Option<&Vec<u8>>, vertex: usize, component: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes?.get(vertex * VERTEX_BYTES + 4 * component..)?.first_chunk()?))
}

/// A 32-bit component as a scalar of a parameter. Without one, the scalar is undefined.
pub(super) fn narrowed(word: Option<u32>, scalar: Scalar) -> Cell {
    match (word, scalar) {
        (None, _) => Cell::vague(Cause::NullLoad, scalar.bits()),
        (Some(word), Scalar::Float(format)) => float_cell(Span::point(f32::from_bits(word).into()), format),
        (Some(word), Scalar::Int(1)) => Cell::exact((word != 0).into()),
        (Some(word), _) => Cell::exact(u64::from(word) & ones(scalar.bits())),
    }
}

/// A scalar of a result as a 32-bit component.
fn widened(cell: Cell, port: &Port) -> Cell {
    match port.scalar {
        Scalar::Float(format) => {
            Span::operand(cell, format).map_or_else(|cause| Cell::vague(cause, 32), |it| float_cell(it, Format::F32))
        }
        scalar => int::resize(cell, scalar.bits(), 32, port.component == Component::Sint),
    }
}

/// The scalars of each output of one run.
pub(super) type Outputs = Vec<Vec<Cell>>;

impl Machine<'_> {
    pub(super) fn run_draw(&mut self, draw: &Draw, pointers: &[u64]) -> Result<(), Stop> {
        match draw {
            Draw::Vertices(vertices) => self.run_vertices(vertices, pointers),
            Draw::Fragments(fragments) => self.run_fragments(fragments, pointers),
        }
    }

    /// Whether no function constant turns a port off.
    pub(super) fn exists(&self, port: &Port) -> bool {
        self.is_open(port.gate)
    }

    pub(super) fn is_open(&self, gate: Option<usize>) -> bool {
        gate.is_none_or(|object| {
            let bytes = &self.memory.regions[object].bytes;
            let gate = bytes.read(0, bytes.bits().len().min(8));
            gate.is_exact() && gate.bits != 0
        })
    }

    /// Runs `count` lanes, whose stage inputs `input` gives by lane, port and component.
    pub(super) fn run_lanes(
        &mut self,
        count: usize,
        pointers: &[u64],
        input: impl Fn(&Self, usize, &Port, usize) -> Cell,
    ) -> Result<Vec<Outputs>, Stop> {
        let (program, mask) = (self.program, ones(count as u32) as Mask);
        let (routine, mut group): (_, Simdgroup) = (&program.routines[program.entry], self.simdgroup()?);
        self.memory.start_threadgroup();
        group.start(program.entry, 0, mask);
        self.pass_inputs(&mut group, pointers, mask);
        for (&reg, source) in routine.params.iter().zip(&program.inputs) {
            let Input::Stage { position, component } = *source else { continue };
            let Some(port) = &program.graphics.inputs[position] else { continue };
            for lane in lanes(mask) {
                let cell =
                    if self.exists(port) { input(self, lane, port, component) } else { narrowed(None, port.scalar) };
                group.registers.set(reg, lane, cell);
            }
        }
        while self.resume(&mut group)? != Pause::Finished {}
        self.usage.loop_iterations = self.usage.loop_iterations.max(group.loop_iterations);
        let outputs = |lane| {
            let mut cells = routine.results.iter().map(|&reg| group.registers.get(reg, lane));
            program.graphics.outputs.iter().map(|port| cells.by_ref().take(port.components).collect()).collect()
        };
        let outputs = lanes(mask).map(outputs).collect();
        self.idle.push(group);
        Ok(outputs)
    }

    fn run_vertices(&mut self, draw: &Vertices, pointers: &[u64]) -> Result<(), Stop> {
        let (ports, total) = (&self.program.graphics.outputs, (draw.count * draw.instances) as usize);
        let mut regions = Vec::new();
        for (position, port) in ports.iter().enumerate() {
            if self.exists(port) {
                // Any bytes will do for what an output holds at first; these are unlikely as a result.
                let initial = vec![0xa5; 4 * port.components * total];
                regions.push((position, self.memory.regions.len()));
                self.memory.regions.push(surfaces::region(Surface::Output(position as u32), initial));
            }
        }
        for first in (0..total).step_by(LANES) {
            let input = |this: &Self, lane, port: &Port, component| {
                this.vertex_input(draw, (first + lane) as u32, port, component)
            };
            for (vertex, outputs) in (first..).zip(self.run_lanes(LANES.min(total - first), pointers, input)?) {
                for &(position, region) in &regions {
                    for (n, &cell) in (vertex * ports[position].components..).zip(&outputs[position]) {
                        self.memory.regions[region].overwrite(4 * n, 4, widened(cell, &ports[position]));
                    }
                }
            }
        }
        Ok(())
    }

    fn vertex_input(&self, draw: &Vertices, run: u32, port: &Port, component: usize) -> Cell {
        let (vertex, instance) = (run % draw.count, run / draw.count);
        let value = match port.role {
            StageRole::System(SystemValue::VertexId, _) => Some(draw.base_vertex + vertex),
            StageRole::System(SystemValue::InstanceId, _) => Some(draw.base_instance + instance),
            StageRole::System(SystemValue::BaseVertex, _) => Some(draw.base_vertex),
            StageRole::System(SystemValue::BaseInstance, _) => Some(draw.base_instance),
            _ => {
                word(port.slot.and_then(|slot| draw.attributes.get(&self.index_of(slot)?)), vertex as usize, component)
            }
        };
        narrowed(value, port.scalar)
    }
}
