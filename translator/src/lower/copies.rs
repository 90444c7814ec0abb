//! Copies and fills of any length, and a simdgroup's asynchronous copies.

use airlift_air::ir::{Inst, IntPredicate, Value};

use super::memory::Spot;
use super::pointer::Pointer;
use super::values::Class;
use super::{Context, Lowerer};
use crate::analysis::pointers::compares_operands;
use crate::error::{Error, Result};
use crate::lir::{Ty, Val, Vals};

/// The most pieces that are moved without a loop. They are all loaded before any is stored.
const MAX_UNROLLED: u64 = 64;

impl Pointer {
    /// `promised`, or more where the translator places every object that the pointer can be in.
    fn alignment(&self, cx: Context, promised: u32) -> u32 {
        let each = self
            .candidates
            .places
            .iter()
            .map(|&(id, offsets)| if cx.objects.is_buffer(id) { 1 } else { offsets.place.alignment() });
        each.min().unwrap_or(1).max(promised)
    }
}

/// What a block of memory is filled from.
#[derive(Clone, Copy)]
enum Source<'a> {
    Memory(&'a Pointer, u32),
    Byte(Val),
}

/// Writes `length` bytes. With `backwards` set, a loop starts at the end.
fn transfer(cx: Context, to: &Pointer, align: u32, source: Source, length: Val, backwards: Val, volatile: bool) {
    let (b, align) = (cx.b, to.alignment(cx, align));
    let source_align = match source {
        Source::Memory(from, align) => from.alignment(cx, align),
        Source::Byte(_) => 4,
    };
    let unit = 1 << (b.possible_bits(length) as u32 | align | source_align | 4).trailing_zeros();
    let class = Class::Int(8 * unit);
    let repeated = |byte| b.mask(b.mul(byte, 0x0101_0101), 8 * unit);
    let count = b.udiv(length, unit);
    if let Some(count) = b.as_constant(count).filter(|&count| count <= MAX_UNROLLED) {
        let positions = (0..count as u32).map(|index| index * unit);
        let values = match source {
            Source::Byte(byte) => Some(positions.clone().map(|_| repeated(byte)).collect()),
            Source::Memory(from, _) => from.dispatch(cx, source_align, volatile, &|spot| {
                positions.clone().map(|at| spot.read(cx, class, at)).collect()
            }),
        };
        to.dispatch(cx, align, volatile, &|spot| {
            positions.clone().zip(values.iter().flatten()).for_each(|(at, &value)| spot.write(cx, class, at, value));
            Vals::new()
        });
        return;
    }
    b.for_each(count, |step| {
        let index = b.widen(b.select(backwards, b.sub(b.sub(count, 1), step), step), false);
        let value = match source {
            Source::Byte(byte) => repeated(byte),
            Source::Memory(from, _) => {
                let read = |spot: Spot| Vals::from_slice(&[spot.read(cx, class, 0)]);
                let value = from.indexed(b, index, unit.into()).dispatch(cx, unit, volatile, &read);
                value.map_or_else(|| b.undef(class.ty()), |value| value[0])
            }
        };
        to.indexed(b, index, unit.into()).dispatch(cx, unit, volatile, &|spot| {
            spot.write(cx, class, 0, value);
            Vals::new()
        });
    });
}

impl Lowerer<'_> {
    pub(super) fn copy_memory(&mut self, inst: &Inst) -> Result<()> {
        let (b, to, from) = (self.b, self.pointer(inst.args[0])?, self.pointer(inst.args[1])?);
        let [to_align, from_align] = inst.pointer_align.map(|shift| 1 << shift.min(4));
        let mut backwards = b.bool(false);
        if compares_operands(self.cx.module, inst) {
            backwards = self.compare_pointers(IntPredicate::Ugt, &inst.args)?;
        }
        let length = self.word(inst.args[2], false)?;
        transfer(
            self.cx,
            &to,
            to_align,
            Source::Memory(&from, from_align),
            length,
            backwards,
            self.cx.module.is_volatile_copy(inst),
        );
        Ok(())
    }

    pub(super) fn fill_memory(&mut self, inst: &Inst) -> Result<()> {
        let (to, byte) = (self.pointer(inst.args[0])?, Source::Byte(self.word(inst.args[1], false)?));
        let length = self.word(inst.args[2], false)?;
        transfer(
            self.cx,
            &to,
            1 << inst.pointer_align[0].min(4),
            byte,
            length,
            self.b.bool(false),
            self.cx.module.is_volatile_copy(inst),
        );
        Ok(())
    }

    /// The size and alignment of an element of an asynchronous copy.
    fn element(&mut self, args: &[Value]) -> Result<(Val, u32)> {
        let (size, align) = (self.word(args[0], false)?, self.word(args[1], false)?);
        let align = self.b.as_constant(align).map_or(1, |align| align as u32);
        Ok((size, 1 << (align | self.b.possible_bits(size) as u32 | 16).trailing_zeros()))
    }

    pub(super) fn pair(&mut self, value: Value) -> Result<[Val; 2]> {
        let class = self.class(self.type_of(value))?;
        match self.value(value)?[..] {
            [x, y] => Ok([x, y].map(|scalar| self.as_word(class, scalar, true))),
            _ => Err(Error::invalid("a tile's size or origin is not a vector of two")),
        }
    }

    /// Shares the indices below `count` among the active lanes.
    fn share_out(&self, count: Val, body: impl Fn(Val)) {
        let (b, lanes) = (self.b, self.cx.lanes);
        let active = lanes.ballot(b.bool(true));
        let (rank, step) = (b.bit_count(b.and(active, b.sub(b.shl(1, lanes.lane()), 1))), b.bit_count(active));
        b.when(b.ult(rank, count), || {
            b.repeat([rank], |[index]| {
                body(index);
                let next = b.add(index, step);
                ([next], b.ult(next, count))
            });
        });
    }

    pub(super) fn async_copy_1d(&mut self, args: &[Value]) -> Result<()> {
        let (cx, b, (size, align)) = (self.cx, self.b, self.element(args)?);
        let (to, from, count) = (self.pointer(args[2])?, self.pointer(args[3])?, self.word(args[4], false)?);
        self.share_out(count, |index| {
            let [to, from] = [&to, &from].map(|pointer| element_at(cx, pointer, index, size, align));
            transfer(cx, &to, align, Source::Memory(&from, align), size, b.bool(false), false);
        });
        Ok(())
    }

    pub(super) fn async_copy_2d(&mut self, args: &[Value]) -> Result<()> {
        let (cx, b, (size, align)) = (self.cx, self.b, self.element(args)?);
        let mut tile = |args: &[Value]| -> Result<_> {
            Ok((self.pointer(args[0])?, [self.word(args[2], false)?, self.word(args[1], false)?], self.pair(args[3])?))
        };
        let ((to, to_strides, to_size), (from, from_strides, from_size)) = (tile(&args[2..])?, tile(&args[6..])?);
        let (origin, repeats_edge) = (self.pair(args[10])?, b.ne(self.word(args[11], false)?, 0));
        let at = |pointer: &Pointer, strides: [Val; 2], [x, y]: [Val; 2]| {
            element_at(cx, pointer, b.add(b.mul(x, strides[0]), b.mul(y, strides[1])), size, align)
        };
        self.share_out(b.mul(to_size[0], to_size[1]), |index| {
            let cell = [b.urem(index, to_size[0]), b.udiv(index, to_size[0])];
            let wanted = [0, 1].map(|axis| b.add(cell[axis], origin[axis]));
            let nearest = [0, 1].map(|axis| b.max(b.min(wanted[axis], b.sub(from_size[axis], 1), true), 0, true));
            let has =
                |axis: usize| b.select(repeats_edge, b.ne(from_size[axis], 0), b.ult(wanted[axis], from_size[axis]));
            let (to, from) = (at(&to, to_strides, cell), at(&from, from_strides, nearest));
            b.branch(b.and(has(0), has(1)), |inside| {
                let source = if inside { Source::Memory(&from, align) } else { Source::Byte(b.constant(Ty::U32, 0)) };
                transfer(cx, &to, align, source, size, b.bool(false), false);
                []
            });
        });
        Ok(())
    }
}

fn element_at(cx: Context, pointer: &Pointer, index: Val, size: Val, align: u32) -> Pointer {
    match cx.b.as_constant(size) {
        Some(size) => pointer.indexed(cx.b, index, size),
        None => pointer.indexed(cx.b, cx.b.mul(index, cx.b.udiv(size, align)), align.into()),
    }
}
