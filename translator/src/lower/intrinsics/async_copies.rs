//! A simdgroup's asynchronous copies.
//!
//! Vulkan has none, so the active lanes share out the elements and copy them at once. An event then stands for nothing,
//! and is null. Waiting for one is a barrier, after which each lane sees what the others have copied.

use airlift_air::ir::{Inst, Value};

use crate::codegen::Codegen;
use crate::error::Result;
use crate::lir::{Val, Vals};
use crate::lower::context::Context;
use crate::lower::lowerer::Lowerer;
use crate::lower::memory::{MAX_ALIGNMENT, Pointer, Source, Transfer};

/// The size and the alignment of what is copied, in bytes.
#[derive(Clone, Copy)]
struct Element {
    size: Val,
    /// It divides the size.
    align: u32,
}

/// A rectangle of elements in memory. Each pair has x first.
struct Tile {
    start: Pointer,
    /// In elements.
    strides: [Val; 2],
    size: [Val; 2],
}

impl Lowerer<'_> {
    pub(super) fn async_copy_1d(&mut self, inst: &Inst) -> Result<Vals> {
        let cx = self.cx;
        let args = &inst.args[..];
        let element = self.element(args[0], args[1])?;
        let to = self.pointer(args[2])?;
        let from = self.pointer(args[3])?;
        let count = self.word(args[4])?;
        share_among_lanes(cx, count, |index| {
            let to = element.at(cx.b, &to, index);
            let from = element.at(cx.b, &from, index);
            element.copy(cx, &to, Source::Memory { from: &from, align: element.align });
        });
        self.zeros(inst.ty)
    }

    /// Fills the whole destination. Outside the source, it takes zeros or repeats the source's edge.
    pub(super) fn async_copy_2d(&mut self, inst: &Inst) -> Result<Vals> {
        let cx = self.cx;
        let b = self.b;
        let args = &inst.args[..];
        let element = self.element(args[0], args[1])?;
        let destination = self.tile(&args[2..6])?;
        let source = self.tile(&args[6..10])?;
        let origin = self.pair(args[10])?;
        let clamps_to_edge = b.ne(self.word(args[11])?, 0);

        let [width, height] = destination.size;
        share_among_lanes(cx, b.mul(width, height), |index| {
            let cell = [b.urem(index, width), b.udiv(index, width)];
            let wanted = [0, 1].map(|axis| b.add(cell[axis], origin[axis]));
            let nearest = [0, 1].map(|axis| clamp_below(b, wanted[axis], source.size[axis]));
            let to = destination.at(b, element, cell);
            let from = source.at(b, element, nearest);
            // An empty source has no edge to repeat. Taken as unsigned, a negative coordinate is beyond any size.
            let [has_x, has_y] = [0, 1].map(|axis| {
                let size = source.size[axis];
                b.select(clamps_to_edge, b.ne(size, 0), b.ult(wanted[axis], size))
            });
            b.branch(b.and(has_x, has_y), |has_source| {
                if has_source {
                    element.copy(cx, &to, Source::Memory { from: &from, align: element.align });
                } else {
                    element.copy(cx, &to, Source::Byte(b.u32(0)));
                }
                []
            });
        });
        self.zeros(inst.ty)
    }

    pub(super) fn wait_events(&self) -> Result<Vals> {
        self.cx.lanes.barrier();
        Ok(Vals::new())
    }

    fn element(&mut self, size: Value, align: Value) -> Result<Element> {
        let size = self.word(size)?;
        let align = self.word(align)?;
        let promised = self.b.as_constant(align).map_or(1, |align| align as u32);
        // The lowest bit that is set in any of these numbers is the greatest power of two that divides them all.
        let multiples = promised | self.b.possible_bits(size) as u32 | MAX_ALIGNMENT;
        Ok(Element { size, align: 1 << multiples.trailing_zeros() })
    }

    /// The operands are the start, the elements in a row, the stride within a row, and the size.
    fn tile(&mut self, args: &[Value]) -> Result<Tile> {
        let start = self.pointer(args[0])?;
        let strides = [self.word(args[2])?, self.word(args[1])?];
        Ok(Tile { start, strides, size: self.pair(args[3])? })
    }
}

impl Element {
    /// The element at `index` of an array.
    fn at(self, b: &Codegen, array: &Pointer, index: Val) -> Pointer {
        match b.as_constant(self.size) {
            Some(size) => array.indexed(b, index, size),
            // A stride must be a constant, and one of `align` keeps the alignment known.
            None => array.indexed(b, b.mul(index, b.udiv(self.size, self.align)), self.align.into()),
        }
    }

    fn copy(self, cx: Context, to: &Pointer, source: Source) {
        Transfer { to, align: self.align, source, length: self.size, backwards: None, volatile: false }.run(cx);
    }
}

impl Tile {
    fn at(&self, b: &Codegen, element: Element, [x, y]: [Val; 2]) -> Pointer {
        let index = b.add(b.mul(x, self.strides[0]), b.mul(y, self.strides[1]));
        element.at(b, &self.start, index)
    }
}

/// The nearest to a signed `coordinate` from 0 to `size - 1`.
fn clamp_below(b: &Codegen, coordinate: Val, size: Val) -> Val {
    b.max_signed(b.min_signed(coordinate, b.sub(size, 1)), 0)
}

/// Runs `body` for each index below `count`. Of three active lanes, the second takes 1, 4, 7 and so on.
fn share_among_lanes(cx: Context, count: Val, body: impl Fn(Val)) {
    let b = cx.b;
    let active = cx.lanes.ballot(b.bool(true));
    let first = b.bit_count(cx.lanes.before_own(active));
    let step = b.bit_count(active);
    b.when(b.ult(first, count), || {
        b.repeat([first], |[index]| {
            body(index);
            let next = b.add(index, step);
            ([next], b.ult(next, count))
        });
    });
}
