//! Atomics whose outcome does not depend on the order of the threads.

use airlift_air::AirVersion;
use airlift_air::intrinsic::AtomicOp;
use airlift_air::ir::{AddressSpace, TypeId, Value};

use super::barriers::{DEVICE_MEMORY, DEVICE_SCOPE, SEQ_CST, THREADGROUP_MEMORY, THREADGROUP_SCOPE};
use crate::features::Feature;
use crate::range::Range;
use crate::state::{Access, Generator, Pointer, Region, SharedCells, Sign, Uniformity};

/// The cells that one statement updates.
const CELLS: u32 = 4;
/// The operations that leave the same value in whatever order the threads do them.
const COMMUTING: [AtomicOp; 7] =
    [AtomicOp::Add, AtomicOp::Sub, AtomicOp::Min, AtomicOp::Max, AtomicOp::And, AtomicOp::Or, AtomicOp::Xor];
/// The values of Metal's `memory_order`, beside [`SEQ_CST`].
pub(super) const RELAXED: u32 = 0;
const ACQUIRE: u32 = 2;
const RELEASE: u32 = 3;
const ACQ_REL: u32 = 4;

impl Generator<'_> {
    /// Calls an atomic on `args`, which start with the pointer. If the features allow, it may have a memory order.
    fn atomic(&mut self, op: AtomicOp, sign: Sign, ty: TypeId, args: &[Value]) -> Value {
        if !self.has(Feature::OrderedAtomics) || !self.may_exchange() || self.rng.one_in(3) {
            return self.atomic_in_order(op, sign, ty, args, RELAXED);
        }
        self.exchanges_left -= 1;
        let order = self.rng.pick(match op {
            AtomicOp::Load => &[ACQUIRE, SEQ_CST],
            AtomicOp::Store => &[RELEASE, SEQ_CST],
            _ => &[ACQUIRE, RELEASE, ACQ_REL, SEQ_CST],
        });
        self.atomic_in_order(op, sign, ty, args, order)
    }

    pub(super) fn atomic_in_order(
        &mut self,
        op: AtomicOp,
        sign: Sign,
        ty: TypeId,
        args: &[Value],
        order: u32,
    ) -> Value {
        let is_local = self.ty(args[0]) == self.pointer_type(AddressSpace::THREADGROUP);
        let (memory, scope) = if is_local { ("local", THREADGROUP_SCOPE) } else { ("global", DEVICE_SCOPE) };
        let mut args = args.to_vec();
        args.push(self.word(order));
        // A compare-and-swap has a second order, for when it fails.
        if op == AtomicOp::CompareExchange {
            args.push(self.word(RELAXED));
        }
        args.push(self.word(scope));
        // From AIR 2.9, flags say which memory the order applies to.
        if self.version >= AirVersion::V2_9 {
            args.push(self.word(if is_local { THREADGROUP_MEMORY } else { DEVICE_MEMORY }));
        }
        args.push(self.flag(true));

        use AtomicOp::*;
        let variant = match op {
            Load | Store | Exchange => String::new(),
            CompareExchange => ".weak".to_owned(),
            Add | Sub | Min | Max | And | Or | Xor if self.is_float(ty) => String::new(),
            Add | Sub | Min | Max | And | Or | Xor => format!(".{}", sign.letter()),
        };
        let name = format!("air.atomic.{memory}.{}{variant}.{}", op.keyword(), self.suffix(ty));
        // Metal's 64-bit atomics do not give the old value.
        let result = if op == Store || ty == TypeId::I64 { TypeId::VOID } else { ty };
        self.call(&name, result, &args)
    }

    /// Every thread updates one of a few cells of a buffer, and ignores the old value.
    pub(super) fn shared_atomic(&mut self) {
        let cells = if self.interface.has_room_for_buffers() && (self.interface.cells.is_empty() || self.rng.one_in(2))
        {
            Some(self.add_shared_cells())
        } else {
            self.rng.choose(self.interface.cells.iter().copied())
        };
        let Some(SharedCells { base, ty, op, sign }) = cells else { return };
        let index = self.index(CELLS);
        // Sums of small floats are exact, and so the same in any order.
        let value = self.operand(ty, Range::SMALL).value;
        let cell = self.gep(ty, base, &[index]);
        self.atomic(op, sign, ty, &[cell, value]);
    }

    fn add_shared_cells(&mut self) -> SharedCells {
        let ty = self.rng.weighted(&[
            (self.weight(Feature::Atomics, 2), TypeId::I32),
            (self.weight(Feature::FloatAtomics, 2), TypeId::FLOAT),
            (self.weight(Feature::WideAtomics, 1), TypeId::I64),
        ]);
        let base = self.add_buffer(ty, CELLS, Range::SMALL, Access::ReadWrite).base;
        let op = match ty {
            TypeId::FLOAT => self.rng.pick(&[AtomicOp::Add, AtomicOp::Sub]),
            TypeId::I64 => self.rng.pick(&[AtomicOp::Min, AtomicOp::Max]),
            _ => self.rng.pick(&COMMUTING),
        };
        let sign = if ty == TypeId::I32 { Sign::random(&self.rng) } else { Sign::Unsigned };
        let cells = SharedCells { base, ty, op, sign };
        self.interface.cells.push(cells);
        cells
    }

    /// Any atomic or coherent access, on a word that this thread alone owns.
    pub(super) fn own_atomic(&mut self) {
        let ty = TypeId::I32;
        let suits = |region: Region| {
            let is_shared = matches!(region.space, AddressSpace::DEVICE | AddressSpace::THREADGROUP);
            is_shared && region.is_writable() && region.element == ty
        };
        let Some(words) = self.pointer(suits).filter(|words| words.align >= 4) else { return };
        let cell = self.any_element(words).value;
        let value = self.int(ty);
        if words.region.space == AddressSpace::DEVICE && self.has_coherence() && self.rng.one_in(4) {
            return self.coherent_accesses(words, cell, value);
        }
        let op = self.rng.pick(AtomicOp::ALL);
        let sign = Sign::random(&self.rng);
        use AtomicOp::*;
        let old = match op {
            Load => self.atomic(op, sign, ty, &[cell]),
            CompareExchange => self.compare_exchange(cell, value),
            Store | Exchange | Add | Sub | Min | Max | And | Or | Xor => self.atomic(op, sign, ty, &[cell, value]),
        };
        if op != Store {
            self.define(old);
        }
    }

    /// A compare-and-swap that succeeds for about half of the threads.
    fn compare_exchange(&mut self, cell: Value, value: Value) -> Value {
        let ty = TypeId::I32;
        let current = self.atomic(AtomicOp::Load, Sign::Unsigned, ty, &[cell]);
        let succeeds = self.condition(2, Uniformity::Divergent);
        let guess = self.select(succeeds, current, value);
        let expected = self.alloca(ty);
        self.store(guess, expected);
        let old = self.atomic(AtomicOp::CompareExchange, Sign::Unsigned, ty, &[cell, expected, value]);
        let updated = self.load(ty, expected);
        self.define(updated);
        old
    }

    /// A coherent store of `value` to `cell`, a fence, and a coherent load of any of `words`.
    fn coherent_accesses(&mut self, words: Pointer, cell: Value, value: Value) {
        let scope = self.rng.pick(&["device", "system"]);
        self.coherent_store(scope, value, cell);
        self.device_fence();
        let other = self.any_element(words).value;
        let loaded = self.coherent_load(scope, other);
        self.define(loaded);
    }

    pub(super) fn coherent_store(&mut self, scope: &str, word: Value, address: Value) {
        self.call(&format!("air.store.{scope}_coherent.volatile.i32.p1i32"), TypeId::VOID, &[word, address]);
    }

    pub(super) fn coherent_load(&mut self, scope: &str, address: Value) -> Value {
        self.call(&format!("air.load.{scope}_coherent.volatile.i32.p1i32"), TypeId::I32, &[address])
    }

    pub(super) fn device_fence(&mut self) {
        let operands = [DEVICE_MEMORY, SEQ_CST, DEVICE_SCOPE].map(|operand| self.word(operand));
        self.call("air.atomic.fence", TypeId::VOID, &operands);
    }

    /// The threadgroup updates one word between barriers, and every thread reads the total.
    pub(super) fn threadgroup_atomic(&mut self) {
        let ty = TypeId::I32;
        let starts_as_zero = self.has(Feature::ZeroedThreadgroup);
        let Some(cell) = self.add_threadgroup_array(ty, 1, starts_as_zero) else { return };
        self.exchanges_left -= 1;
        if !starts_as_zero {
            // Every thread stores the same first value, so their order does not matter.
            let first = self.word(self.rng.seeded_word() as u32);
            self.in_prologue(|this| this.atomic_in_order(AtomicOp::Store, Sign::Unsigned, ty, &[cell, first], RELAXED));
        }
        let value = self.int(ty);
        self.synchronise(Uniformity::Threadgroup, THREADGROUP_MEMORY);
        self.atomic(self.rng.pick(&COMMUTING), Sign::random(&self.rng), ty, &[cell, value]);
        self.synchronise(Uniformity::Threadgroup, THREADGROUP_MEMORY);
        let total = self.atomic(AtomicOp::Load, Sign::Unsigned, ty, &[cell]);
        self.define(total);
    }
}
