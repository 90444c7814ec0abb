//! The inputs of fragments, and what their outputs do to the attachments.

use airdiff_case::{Encoding, Fragments, Surface, Target};
use airlift_abi::{Interpolation, SystemValue};
use airlift_air::entry::StageRole;

use super::Machine;
use super::draw::{Outputs, narrowed, word};
use super::registers::LANES;
use crate::graphics::raster::{Fragment, Primitive};
use crate::graphics::texel::{self, Channel};
use crate::graphics::{combine, float_cell, is_finite, magnitude, widened};
use crate::program::Port;
use crate::stop::{BadLaunch, Cause, Place, Stop};
use crate::value::span::Span;
use crate::value::{Cell, Format, Scalar, int};

/// The error of blending, relative to the magnitudes of its terms.
const BLEND_ERROR: f64 = 1.0 / (1 << 22) as f64;

/// The position among an attachment's samples of a fragment's first.
fn first_sample(draw: &Fragments, fragment: Fragment) -> usize {
    ((fragment.pixel[1] * draw.size[0] + fragment.pixel[0]) * draw.samples()) as usize
}

impl Machine<'_> {
    pub(super) fn run_fragments(&mut self, draw: &Fragments, pointers: &[u64]) -> Result<(), Stop> {
        let primitive = Primitive::new(draw);
        let per_sample = self.program.graphics.inputs.iter().flatten().any(|it| it.is_per_sample() && self.exists(it));
        for batch in primitive.quads(per_sample).chunks(LANES) {
            self.helpers = batch.iter().rev().fold(0, |mask, fragment| mask << 1 | u32::from(fragment.samples() == 0));
            let input =
                |this: &Self, lane: usize, port: &Port, n| this.fragment_input(&primitive, batch[lane], port, n);
            for (lane, outputs) in self.run_lanes(batch.len(), pointers, input)?.iter().enumerate() {
                self.merge(&primitive, batch[lane], outputs, self.helpers >> lane & 1 == 0)?;
            }
        }
        Ok(())
    }

    fn fragment_input(&self, primitive: &Primitive<'_>, fragment: Fragment, port: &Port, component: usize) -> Cell {
        let (draw, scalar) = (primitive.draw, port.scalar);
        let real = |span: Option<Span>| texel::result(span.ok_or(Cause::NullLoad), scalar, false);
        let value = match &port.role {
            StageRole::Varying { link, interpolation } => {
                let at = |corner| word(draw.varyings.get(link), corner, component);
                let value = |corner| f64::from(f32::from_bits(at(corner).unwrap_or(0)));
                if *interpolation == Interpolation::Flat || !matches!(scalar, Scalar::Float(_)) || at(0).is_none() {
                    return narrowed(at(0), scalar);
                }
                let finite = (0..draw.corners.len()).all(|corner| value(corner).is_finite());
                return real(finite.then(|| primitive.interpolate(fragment, *interpolation, value)));
            }
            StageRole::System(value, _) => *value,
            _ => {
                let found = self.target(draw, port).filter(|_| fragment.samples() != 0 && !draw.multisample);
                let texel = found.ok_or(Cause::NullLoad).and_then(|(target, region)| {
                    self.texel_at(target.format, region, first_sample(draw, fragment) * target.format.bytes())
                });
                let signed = port.component == airlift_abi::Component::Sint;
                return texel::result(texel.map(|texel| texel[component]), scalar, signed);
            }
        };
        let number = match value {
            SystemValue::Position => return real(Some(primitive.position(fragment, component))),
            SystemValue::PointCoord => return real(primitive.point_coordinate(fragment, component)),
            SystemValue::FrontFacing => Some(primitive.faces_front().into()),
            SystemValue::RenderTargetArrayIndex => Some(draw.layer),
            SystemValue::ViewportArrayIndex => Some(draw.viewport),
            SystemValue::PrimitiveId => Some(draw.primitive),
            SystemValue::SampleId => fragment.sample,
            // When a function runs for each sample, it is not known whether the mask has the others.
            _ => (fragment.samples() != 0 && fragment.samples() == fragment.coverage).then_some(fragment.coverage),
        };
        narrowed(number, scalar)
    }

    /// The colour attachment of a port and its region, if there is one of the port's class.
    fn target<'d>(&self, draw: &'d Fragments, port: &Port) -> Option<(&'d Target, usize)> {
        let index = self.index_of(port.slot?)?;
        let target = draw.targets.get(&index).filter(|target| target.format.component() == port.component);
        target.zip(self.surface(Surface::Target(index)))
    }

    /// The scalars of the output that exists and has this role.
    fn output<'o>(&self, outputs: &'o Outputs, wanted: impl Fn(&StageRole) -> bool) -> Option<(&'o [Cell], Scalar)> {
        let mut all = self.program.graphics.outputs.iter().zip(outputs);
        all.find(|(port, _)| wanted(&port.role) && self.exists(port)).map(|(port, cells)| (&cells[..], port.scalar))
    }

    fn merge(
        &mut self,
        primitive: &Primitive<'_>,
        fragment: Fragment,
        outputs: &Outputs,
        lives: bool,
    ) -> Result<(), Stop> {
        let (program, draw) = (self.program, primitive.draw);
        let [mask, depth, stencil] =
            [SystemValue::SampleMask, SystemValue::Depth, SystemValue::Stencil].map(|wanted| {
                let found =
                    self.output(outputs, |role| matches!(role, StageRole::System(value, _) if *value == wanted));
                found.map(|(cells, _)| cells[0])
            });
        if let Some(cause) = mask.filter(|_| lives).and_then(|mask| mask.cause()) {
            let place = Place { function: program.routines[program.entry].name.clone(), block: 0, instruction: 0 };
            return Err(Stop::Unknowable { cause, place });
        }
        let depth = depth.map_or(Ok(primitive.position(fragment, 2)), |cell| Span::operand(cell, Format::F32));
        let depth = depth.and_then(|it| if it.nan { Err(Cause::Unbounded) } else { Ok(it) });
        let depth = depth.map(|it| combine(it, it, |depth, _| depth.clamp(0.0, 1.0)).either_zero());
        let depth = texel::result(depth, Scalar::Float(Format::F32), false);
        let stencil = int::resize(stencil.unwrap_or(Cell::exact(1)), 32, 8, false);
        let second = self.output(outputs, |role| matches!(role, StageRole::Colour { source: 1, .. }));
        // One that is turned off leaves its attachment undefined, unless another has the same index.
        let mut colours: Vec<_> = program.graphics.outputs.iter().zip(outputs).collect();
        colours.retain(|(port, _)| matches!(port.role, StageRole::Colour { source: 0, .. }));
        colours.sort_by_key(|(port, _)| self.exists(port));

        let kept = fragment.samples() & if lives { mask.map_or(u32::MAX, |mask| mask.bits as u32) } else { 0 };
        let tested = if program.graphics.early_tests { fragment.samples() } else { kept };
        for sample in (0..draw.samples() as usize).filter(|n| tested >> n & 1 == 1) {
            let at = first_sample(draw, fragment) + sample;
            for (surface, size, cell) in [(Surface::Depth, 4, depth), (Surface::Stencil, 1, stencil)] {
                if let Some(region) = self.surface(surface) {
                    self.memory.regions[region].overwrite(at * size, size, cell);
                }
            }
            for &(port, cells) in colours.iter().filter(|_| kept >> sample & 1 == 1) {
                let cells = if self.exists(port) { &cells[..] } else { &[] };
                self.write_colour(draw, port, at, cells, second)?;
            }
        }
        Ok(())
    }

    fn write_colour(
        &mut self,
        draw: &Fragments,
        port: &Port,
        sample: usize,
        cells: &[Cell],
        second: Option<(&[Cell], Scalar)>,
    ) -> Result<(), BadLaunch> {
        let Some((Target { format, .. }, region)) = self.target(draw, port) else {
            let index = port.slot.and_then(|slot| self.index_of(slot)).filter(|index| draw.targets.contains_key(index));
            let clash = index.filter(|_| !cells.is_empty());
            return clash
                .map_or(Ok(()), |n| Err(BadLaunch::Graphics(format!("target {n} has a format of another class"))));
        };
        let (start, width) = (sample * format.bytes(), usize::from(format.width));
        let old = self.texel_at(*format, region, start);
        for (n, &colour) in format.order().iter().enumerate() {
            let operand = |cells: &[Cell], scalar| match (cells.get(colour), scalar) {
                (Some(&cell), Scalar::Float(format)) => Span::operand(cell, format),
                _ => Err(Cause::Undef),
            };
            let (cell, scalar) = match second {
                None => (cells.get(colour).copied().unwrap_or(narrowed(None, port.scalar)), port.scalar),
                Some(_) if (format.encoding, format.width) != (Encoding::Float, 4) || draw.targets.len() > 1 => {
                    return Err(BadLaunch::Graphics("two sources need one target of 32-bit floats".to_owned()));
                }
                Some((factors, scalar)) => {
                    let terms = [operand(cells, port.scalar), operand(factors, scalar), old.map(|old| old[colour])];
                    (blend(terms).unwrap_or_else(|cause| Cell::vague(cause, 32)), Scalar::Float(Format::F32))
                }
            };
            self.memory.regions[region].overwrite(
                start + n * width,
                width,
                Channel::of(*format, colour).encode(cell, scalar),
            );
        }
        Ok(())
    }
}

/// The first source, plus the second times what the target held.
fn blend([source, factor, old]: [Result<Span, Cause>; 3]) -> Result<Cell, Cause> {
    let (source, product) = (source?, combine(factor?, old?, |x, y| x * y));
    let sum = widened(combine(source, product, |x, y| x + y), (magnitude(source) + magnitude(product)) * BLEND_ERROR);
    if [sum, source, factor?, old?].into_iter().all(is_finite) {
        Ok(float_cell(sum, Format::F32))
    } else {
        Err(Cause::Unbounded)
    }
}
