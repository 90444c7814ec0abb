//! Calls on textures.
//!
//! A handle is a plain number: what an argument buffer holds, or [`ARGUMENT`] plus a Metal index. A
//! `constexpr` sampler is the address of its global. A texture's bytes are a region like a buffer's.

use airdiff_case::{Channels, Surface, Texture};
use airlift_abi::binding::{RESIDENT_SAMPLERS, RESIDENT_TEXTURES};
use airlift_abi::{Component, SamplerState, Stage};
use airlift_air::intrinsic::TextureOp;

use super::Machine;
use super::flow::Simdgroup;
use super::quad::difference;
use super::registers::{Mask, Registers, lanes};
use crate::graphics::filter::Lookup;
use crate::graphics::texel::{self, Channel};
use crate::graphics::{Texel, combine, level};
use crate::program::{Reg, Step, TextureStep};
use crate::stop::{Cause, FaultKind, Halt};
use crate::value::span::Span;
use crate::value::{Cell, Format, Scalar, address, sign_extend};

/// The handle of the texture or sampler at Metal index 0.
pub(super) const ARGUMENT: u64 = 1 << 12;
/// The fuel for one lane's sample.
const SAMPLE_WORK: u64 = 256;

/// A value, or why it is not known.
type Known<T> = Result<T, Cause>;

/// The operands of a call in one lane.
#[derive(Clone, Copy)]
struct Operands<'a> {
    step: &'a TextureStep,
    args: &'a [Reg],
    registers: &'a Registers,
    lane: usize,
}

impl Operands<'_> {
    fn regs(&self, position: Option<u8>) -> (&[Reg], Scalar) {
        let (first, count, scalar) = position.map_or((0, 0, Scalar::Pointer), |it| self.step.operands[usize::from(it)]);
        (&self.args[first..first + count], scalar)
    }

    fn cells(&self, position: Option<u8>) -> impl Iterator<Item = Cell> {
        self.regs(position).0.iter().map(|&reg| self.registers.get(reg, self.lane))
    }

    /// Exact integers, with zeros for those that the call lacks.
    fn integers(&self, position: Option<u8>, signed: bool) -> Known<[i64; 3]> {
        let (mut numbers, width) = ([0; 3], self.regs(position).1.bits());
        for (number, cell) in numbers.iter_mut().zip(self.cells(position)) {
            *number =
                cell.cause().map_or(Ok(if signed { sign_extend(cell.bits, width) } else { cell.bits as i64 }), Err)?;
        }
        Ok(numbers)
    }

    fn integer(&self, position: Option<u8>) -> Known<i64> {
        Ok(self.integers(position, false)?[0])
    }

    fn floats(&self, position: Option<u8>) -> Known<Vec<Span>> {
        self.cells(position).map(|cell| Span::operand(cell, Format::F32)).collect()
    }

    fn offset(&self) -> Known<[i64; 3]> {
        let at = self.step.call.operands;
        if at.use_offset.is_some() && self.integer(at.use_offset)? == 0 {
            Ok([0; 3])
        } else {
            self.integers(at.offset, true)
        }
    }

    /// The position in the texture's bytes of the texel that is read or written, if it exists.
    fn place(&self, texture: &Texture) -> Known<Option<usize>> {
        let (at, mut place) = (self.step.call.operands, self.integers(self.step.call.operands.coordinate, false)?);
        place.iter_mut().zip(self.offset()?).for_each(|(axis, offset)| *axis = i64::from((*axis + offset) as u32));
        let (face, layer, sample) = (self.integer(at.face)?, self.integer(at.layer)?, self.integer(at.sample)?);
        place[2] += if at.face.is_some() { 6 * layer + face } else { layer };
        let level = self.integer(at.level)?;
        let exists = level < texture.levels.len() as i64
            && face < 6
            && sample < texture.samples().into()
            && place.iter().zip(texture.extent(level as u32)).all(|(&axis, size)| axis < size.into());
        Ok(exists.then(|| position(texture, level as u32, place.map(|axis| axis as u32), sample as u32)))
    }
}

fn position(texture: &Texture, level: u32, [x, y, slice]: [u32; 3], sample: u32) -> usize {
    let [width, height, _] = texture.extent(level).map(|size| size as usize);
    let texel = (slice as usize * height + y as usize) * width + x as usize;
    let before: usize = texture.levels[..level as usize].iter().map(Vec::len).sum();
    before + (texel * texture.samples() as usize + sample as usize) * texture.format.bytes()
}

/// The Metal index or resident number that a handle names.
fn index_of(handle: Cell, first_resident: u32) -> Known<u32> {
    match (handle.cause(), handle.bits) {
        (Some(cause), _) => Err(cause),
        (_, bits) if (ARGUMENT..ARGUMENT + u64::from(first_resident)).contains(&bits) => Ok((bits - ARGUMENT) as u32),
        (_, bits) if (first_resident.into()..2 * u64::from(first_resident)).contains(&bits) => Ok(bits as u32),
        _ => Err(Cause::NullLoad),
    }
}

impl<'a> Machine<'a> {
    pub(super) fn texture(
        &mut self,
        group: &mut Simdgroup,
        how: &TextureStep,
        step: &Step,
        mask: Mask,
    ) -> Result<(), Halt> {
        let (call, mut results) = (how.call, Vec::new());
        for lane in lanes(mask) {
            self.act_as(group, lane);
            let operands = Operands { step: how, args: &step.args, registers: &group.registers, lane };
            let bound = self.bound_texture(operands);
            let texel = match (call.op, bound) {
                (TextureOp::Fence, _) => continue,
                (TextureOp::Write, _) if self.helpers >> lane & 1 == 1 => continue,
                (TextureOp::Write, bound) => {
                    self.write_texel(operands, bound.map_err(|cause| Halt::deciding(cause, FaultKind::Address))?)?;
                    continue;
                }
                (_, Err(cause)) => Err(cause),
                (TextureOp::Read, Ok(bound)) => self.read_texel(operands, bound)?,
                (TextureOp::Sample | TextureOp::Gather, Ok(bound)) => {
                    self.spend(SAMPLE_WORK)?;
                    self.filter(operands, bound, mask)
                }
                (_, Ok((texture, _))) => query(operands, texture).map(|number| [Span::point(number.into()); 4]),
            };
            results.push((lane, texel));
        }
        for (lane, texel) in results {
            for (n, (&reg, &scalar)) in step.results.iter().zip(&how.results).enumerate() {
                let cell = if n < call.texel_components() {
                    texel::result(texel.map(|it| it[n]), scalar, call.component == Some(Component::Sint))
                } else {
                    // The residency byte. Apple's GPUs clear its lowest bit for a texture that is not sparse.
                    Cell::blurred(0, if texel.is_ok() { 0xfe } else { 0xff }, Cause::Undef)
                };
                group.registers.set(reg, lane, cell);
            }
        }
        Ok(())
    }

    /// The texture of a call and its region. One of another type is as undefined as none.
    fn bound_texture(&self, operands: Operands<'_>) -> Known<(&'a Texture, usize)> {
        let (call, launch) = (operands.step.call, self.launch);
        let index = index_of(operands.registers.get(operands.args[0], operands.lane), RESIDENT_TEXTURES)?;
        let texture = launch.textures.get(&index).filter(|texture| {
            texture.kind == call.kind
                && call.component.is_none_or(|component| component == texture.format.component())
                && (!call.depth || texture.format.channels == Channels::Depth)
        });
        texture.zip(self.surface(Surface::Texture(index))).ok_or(Cause::NullLoad)
    }

    fn sampler(&self, handle: Cell) -> Known<SamplerState> {
        let constant = self.program.graphics.samplers.get(&address::object(handle.bits)).filter(|_| handle.is_exact());
        constant
            .map_or_else(|| self.launch.samplers.get(&index_of(handle, RESIDENT_SAMPLERS)?).ok_or(Cause::NullLoad), Ok)
            .copied()
    }

    /// The texel at a position of a region.
    pub(super) fn texel_at(&self, format: airdiff_case::PixelFormat, region: usize, at: usize) -> Known<Texel> {
        let (mut texel, width) = (texel::blank(), usize::from(format.width));
        for (n, &colour) in format.order().iter().enumerate() {
            let cell = self.memory.regions[region].bytes.read(at + n * width, width).mend();
            texel[colour] = Channel::of(format, colour).decode(cell)?;
        }
        Ok(texel)
    }

    fn read_texel(
        &mut self,
        operands: Operands<'_>,
        (texture, region): (&Texture, usize),
    ) -> Result<Known<Texel>, Halt> {
        let format = texture.format;
        Ok(match operands.place(texture) {
            Ok(Some(at)) => {
                for channel in (at..at + format.bytes()).step_by(format.width.into()) {
                    self.memory.regions[region].read(&self.memory.clock, channel, format.width.into())?;
                }
                self.texel_at(format, region, at)
            }
            Ok(None) => Ok([0.0, 0.0, 0.0, f64::from(format.order().len() < 4)].map(Span::point)),
            Err(cause) => Err(cause),
        })
    }

    fn write_texel(&mut self, operands: Operands<'_>, (texture, region): (&Texture, usize)) -> Result<(), Halt> {
        let place = operands.place(texture).map_err(|cause| Halt::deciding(cause, FaultKind::Address))?;
        let (Some(at), position) = (place, operands.step.call.operands.texel) else { return Ok(()) };
        let (cells, scalar): (Vec<_>, _) = (operands.cells(position).collect(), operands.regs(position).1);
        let (format, width) = (texture.format, usize::from(texture.format.width));
        for (n, &colour) in format.order().iter().enumerate() {
            let cell = cells.get(colour).copied().unwrap_or(Cell::vague(Cause::Undef, scalar.bits()));
            let cell = Channel::of(format, colour).encode(cell, scalar);
            self.memory.regions[region].write(&self.memory.clock, at + n * width, width, cell)?;
        }
        Ok(())
    }

    fn filter(&self, operands: Operands<'_>, (texture, region): (&Texture, usize), mask: Mask) -> Known<Texel> {
        let (call, at) = (operands.step.call, operands.step.call.operands);
        let (layer, offset) = (operands.integer(at.layer)?, operands.offset()?);
        if (call.kind.is_array() && layer >= texture.size[2].into()) || offset.iter().any(|it| !(-8..8).contains(it)) {
            return Err(Cause::Operand);
        }
        let lookup = Lookup {
            texture,
            fetch: &|level, place| self.texel_at(texture.format, region, position(texture, level, place, 0)),
            sampler: self.sampler(operands.cells(at.sampler).next().unwrap_or_default())?,
            coordinate: &operands.floats(at.coordinate)?,
            offset,
            layer: layer as u32,
            reference: operands.floats(at.reference)?.pop(),
        };
        if lookup.reference.is_some_and(|reference| reference.nan) {
            return Err(Cause::Unbounded);
        }
        if call.op == TextureOp::Gather {
            return usize::try_from(operands.integer(at.channel)?)
                .ok()
                .filter(|&n| n < 4)
                .map_or(Err(Cause::Operand), |n| lookup.gather(n));
        }
        let (given, explicit) =
            (operands.floats(at.level)?.pop().unwrap_or(Span::point(0.0)), operands.integer(at.explicit)? != 0);
        let level = match at.gradients {
            _ if explicit => given,
            _ if lookup.sampler.anisotropy > 1 => return Err(Cause::Unbounded),
            Some(first) => lookup.level_of(&[operands.floats(Some(first))?, operands.floats(Some(first + 1))?]),
            None if self.program.graphics.stage == Stage::Fragment => {
                let implied = implied_gradients(operands, mask).map_or(level::UNKNOWN, |it| lookup.level_of(&it));
                combine(implied, given, |level, bias| level + bias)
            }
            // Outside a fragment function the level is 0, and it is not known whether a bias counts.
            None => given.hull(Span::point(0.0)),
        };
        let least = operands.floats(at.min_level)?.pop().map_or(Span::point(0.0), level::quantised);
        lookup.sample(combine(level::quantised(level), least, f64::max))
    }
}

/// The differences of the coordinate across the quad, along either of its rows and either of its columns.
fn implied_gradients(operands: Operands<'_>, mask: Mask) -> Known<[Vec<Span>; 2]> {
    let [x, y] = [1, 2].map(|step| {
        let along = |&reg| {
            let [own, other] =
                [0, 3].map(|flip| difference(operands.registers, reg, operands.lane ^ flip, step, mask, Format::F32));
            Ok(own?.hull(other?))
        };
        operands.regs(operands.step.call.operands.coordinate).0.iter().map(along).collect::<Known<_>>()
    });
    Ok([x?, y?])
}

fn query(operands: Operands<'_>, texture: &Texture) -> Known<u32> {
    let level = operands.integer(operands.step.call.operands.level)?;
    Ok(match operands.step.call.op {
        TextureOp::Size(_) if level >= texture.levels.len() as i64 => return Err(Cause::Operand),
        TextureOp::Size(axis) => texture.extent(level as u32)[usize::from(axis)],
        TextureOp::Layers => texture.size[2],
        TextureOp::Levels => texture.levels.len() as u32,
        _ => texture.samples(),
    })
}
