//! Metal's and LLVM's integer functions, on operands for which each is defined.

use airlift_air::intrinsic::IntOp::{self, *};
use airlift_air::ir::{BinaryOp, TypeId, Value};

use crate::state::{Generator, Sign, Uniformity};

/// How a function is called.
struct Spelling {
    /// How many operands of its own type it starts with.
    operands: usize,
    /// Its name in AIR and in LLVM, without the type, where it has one.
    air: Option<String>,
    llvm: Option<String>,
}

impl Spelling {
    fn of(op: IntOp, sign: Sign) -> Self {
        let keyword = op.keyword();
        let letter = sign.letter();
        let operands = match op {
            Abs | Clz | Ctz | Popcount | ReverseBits | ByteSwap | ExtractBits => 1,
            AbsDiff | Min | Max | AddSat | SubSat | HalfAdd | RoundedHalfAdd | MulHi | Mul24 | Rotate | InsertBits => 2,
            Min3 | Max3 | Median3 | Clamp | MadHi | MadSat | Mad24 | FunnelLeft | FunnelRight => 3,
        };
        let signed = Some(format!("air.{keyword}.{letter}"));
        let signless = Some(format!("air.{keyword}"));
        let (air, llvm) = match op {
            Abs => (signed, Some("llvm.abs".to_owned())),
            Min | Max => (signed, Some(format!("llvm.{letter}{keyword}"))),
            AddSat => (signed, Some(format!("llvm.{letter}add.sat"))),
            SubSat => (signed, Some(format!("llvm.{letter}sub.sat"))),
            AbsDiff | Min3 | Max3 | Median3 | Clamp | HalfAdd | RoundedHalfAdd => (signed, None),
            MulHi | MadHi | MadSat | Mul24 | Mad24 | ExtractBits | InsertBits => (signed, None),
            Clz => (signless, Some("llvm.ctlz".to_owned())),
            Ctz => (signless, Some("llvm.cttz".to_owned())),
            Popcount => (signless, Some("llvm.ctpop".to_owned())),
            ReverseBits => (signless, Some("llvm.bitreverse".to_owned())),
            Rotate => (signless, None),
            ByteSwap | FunnelLeft | FunnelRight => (None, Some(format!("llvm.{keyword}"))),
        };
        Self { operands, air, llvm }
    }
}

impl Generator<'_> {
    pub(super) fn int_function(&mut self) {
        let op = self.rng.pick(IntOp::ALL);
        let sign = Sign::random(&self.rng);
        // The 24-bit products take only words, and a single byte has nothing to swap.
        let element = match (op, self.random_int()) {
            (Mul24 | Mad24, _) | (ByteSwap, TypeId::I8) => TypeId::I32,
            (_, element) => element,
        };
        let ty = self.maybe_vector(element);
        let Spelling { operands, air, llvm } = Spelling::of(op, sign);
        let mut args = vec![self.int(ty)];
        args.extend((1..operands).map(|_| self.int_or_constant(ty)));

        let prefers_llvm = air.is_none() || self.rng.one_in(3);
        let is_llvm = prefers_llvm && llvm.is_some();
        let Some(stem) = (if is_llvm { llvm } else { air }) else { return };
        // These take a flag that would make the result undefined for zero, or for the least integer.
        if op == Clz || op == Ctz || (op == Abs && is_llvm) {
            args.push(self.flag(false));
        }
        self.make_defined(op, sign, &mut args);
        let result = self.call_overload(&stem, &args);
        self.define(result);
    }

    /// Changes or adds the operands of the few functions that are not defined for all.
    fn make_defined(&mut self, op: IntOp, sign: Sign, args: &mut Vec<Value>) {
        match op {
            // The upper limit must not be below the lower.
            Clamp => args[2] = self.call_overload(&format!("air.max.{}", sign.letter()), &args[1..]),
            // The factors must fit in 24 bits.
            Mul24 | Mad24 => {
                let shift = if sign == Sign::Signed { BinaryOp::AShr } else { BinaryOp::LShr };
                for factor in &mut args[..2] {
                    *factor = self.binary_with(shift, *factor, 8u32);
                }
            }
            // The field must lie inside the type.
            ExtractBits | InsertBits => {
                let bits = self.bits(self.ty(args[0]));
                let count = self.rng.range(0..=bits);
                let offset = self.bounded(bits - count.max(1) + 1, Uniformity::Divergent);
                args.extend([offset, self.word(count)]);
            }
            Abs | AbsDiff | Min | Max | Min3 | Max3 | Median3 | AddSat | SubSat | HalfAdd | RoundedHalfAdd => {}
            MulHi | MadHi | MadSat | Clz | Ctz | Popcount | ReverseBits | ByteSwap => {}
            Rotate | FunnelLeft | FunnelRight => {}
        }
    }
}
