//! Atomics whose outcome does not depend on the order of the threads.

use airlift_air::intrinsic::AtomicOp;
use airlift_air::ir::{AddressSpace, TypeId, Value};

use super::simd::THREADGROUP_MEMORY;
use crate::Feature;
use crate::body::Agreement;
use crate::builder::{Generator, sign};
use crate::range::Range;

/// The cells that one statement updates.
const CELLS: u32 = 4;
const COMMUTING: [AtomicOp; 7] =
    [AtomicOp::Add, AtomicOp::Sub, AtomicOp::Min, AtomicOp::Max, AtomicOp::And, AtomicOp::Or, AtomicOp::Xor];

/// A buffer whose cells every thread updates, each cell with one operation.
#[derive(Clone, Copy)]
pub(crate) struct SharedCells {
    base: Value,
    ty: TypeId,
    op: AtomicOp,
    signed: bool,
}

impl Generator<'_> {
    /// Calls an atomic on `args`, which start with the pointer.
    fn atomic(&mut self, op: AtomicOp, signed: bool, ty: TypeId, args: &[Value]) -> Value {
        let local = self.ty(args[0]) == self.pointer_type(AddressSpace::THREADGROUP);
        let mut args = args.to_vec();
        args.extend(vec![self.word(0); if op == AtomicOp::CompareExchange { 2 } else { 1 }]);
        args.extend([self.word(if local { 1 } else { 2 }), self.flag(true)]);
        let variant = match op {
            AtomicOp::CompareExchange => ".weak".to_owned(),
            _ if COMMUTING.contains(&op) && !self.is_float(ty) => format!(".{}", sign(signed)),
            _ => String::new(),
        };
        let name = format!(
            "air.atomic.{}.{}{variant}.{}",
            if local { "local" } else { "global" },
            op.keyword(),
            self.suffix(ty)
        );
        self.call(&name, if op == AtomicOp::Store || ty == TypeId::I64 { TypeId::VOID } else { ty }, &args)
    }

    /// Every thread updates one of a few cells of a buffer, and ignores the old value.
    pub(super) fn shared_atomic(&mut self) {
        let cells = if self.interface.has_room() && (self.interface.cells.is_empty() || self.rng.one_in(2)) {
            let (ty, ops): (_, &[AtomicOp]) = self.rng.weighted(&[
                (self.weight(Feature::Atomics, 2), (TypeId::I32, &COMMUTING[..])),
                (self.weight(Feature::FloatAtomics, 2), (TypeId::FLOAT, &COMMUTING[..2])),
                (self.weight(Feature::WideAtomics, 1), (TypeId::I64, &COMMUTING[2..4])),
            ]);
            let (base, _) = self.add_buffer(ty, CELLS, Range::SMALL, true);
            let cells =
                SharedCells { base, ty, op: self.rng.pick(ops), signed: ty == TypeId::I32 && self.rng.one_in(2) };
            self.interface.cells.push(cells);
            Some(cells)
        } else {
            self.rng.choose(self.interface.cells.iter().copied())
        };
        let Some(SharedCells { base, ty, op, signed }) = cells else { return };
        let (index, value) = (self.index(CELLS), self.operand(ty, Range::SMALL).value);
        let cell = self.gep(ty, base, &[index]);
        self.atomic(op, signed, ty, &[cell, value]);
    }

    /// Any atomic or coherent access, on a word that this thread alone owns.
    pub(super) fn own_atomic(&mut self) {
        let shared = |space| matches!(space, AddressSpace::DEVICE | AddressSpace::THREADGROUP);
        let found = self.pointer(|shape| shape.writable && shape.element == TypeId::I32 && shared(shape.space));
        let Some(words) = found.filter(|words| words.align >= 4) else { return };
        let (cell, value, ty) = (self.any_element(words).value, self.int(TypeId::I32), TypeId::I32);
        if words.shape.space == AddressSpace::DEVICE && self.rng.one_in(4) {
            let scope = self.rng.pick(&["device", "system"]);
            self.call(&format!("air.store.{scope}_coherent.volatile.i32.p1i32"), TypeId::VOID, &[value, cell]);
            let fence = [1, 5, 2].map(|operand| self.word(operand));
            self.call("air.atomic.fence", TypeId::VOID, &fence);
            let other = self.any_element(words).value;
            let loaded = self.call(&format!("air.load.{scope}_coherent.volatile.i32.p1i32"), ty, &[other]);
            return self.define(loaded);
        }
        let (op, signed) = (self.rng.pick(AtomicOp::ALL), self.rng.one_in(2));
        let old = match op {
            AtomicOp::Load => self.atomic(op, signed, ty, &[cell]),
            AtomicOp::CompareExchange => {
                let (current, right) =
                    (self.atomic(AtomicOp::Load, signed, ty, &[cell]), self.condition(2, Agreement::None));
                let (guess, expected) = (self.select(right, current, value), self.alloca(ty));
                self.store(guess, expected);
                let old = self.atomic(op, signed, ty, &[cell, expected, value]);
                let updated = self.load(ty, expected);
                self.define(updated);
                old
            }
            _ => self.atomic(op, signed, ty, &[cell, value]),
        };
        if op != AtomicOp::Store {
            self.define(old);
        }
    }

    /// The threadgroup updates one word between barriers, and every thread reads the total.
    pub(super) fn threadgroup_atomic(&mut self) {
        let ty = TypeId::I32;
        let Some(cell) = self.add_threadgroup_array(ty, 1) else { return };
        self.exchanges_left -= 1;
        let first = self.word(self.rng.seeded_word() as u32);
        self.in_prologue(|this| this.atomic(AtomicOp::Store, false, ty, &[cell, first]));
        let value = self.int(ty);
        self.synchronise(Agreement::Threadgroup, THREADGROUP_MEMORY);
        self.atomic(self.rng.pick(&COMMUTING), self.rng.one_in(2), ty, &[cell, value]);
        self.synchronise(Agreement::Threadgroup, THREADGROUP_MEMORY);
        let total = self.atomic(AtomicOp::Load, false, ty, &[cell]);
        self.define(total);
    }
}
