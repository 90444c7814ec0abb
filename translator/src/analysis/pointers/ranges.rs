//! The values that an index can have.
//!
//! In `s.counts[i] = n`, LLVM promises only that the store stays inside `s`. It takes a bound on `i` to show that
//! `s.pointer` is not overwritten. Most such indices are masked, or [count the trips](super::counters) of a short loop.
//!
//! # Invariant
//!
//! Each value that an integer takes in a run, read as unsigned, is at most its upper bound, or else is poison.
//!
//! All ones is such a bound for any integer. It is the answer for an operation that is not modelled or that may wrap,
//! for an expression that is too deep, and for one that depends on itself. So no fixed point is needed.

use airlift_air::intrinsic::{IntOp, Intrinsic};
use airlift_air::ir::{BinaryOp, CastOp, Function, Inst, InstId, Module, Op, Value};
use rustc_hash::FxHashMap;

use super::counters::{LoopCounters, all_ones};
use crate::query::address::signed_constant;

/// How many operations deep an expression is looked into.
const MAX_DEPTH: u32 = 8;
/// No more zeros than this are looked for at the low end of an index, so that a stride times its factor cannot wrap.
const MAX_TRAILING_ZEROS: u32 = 8;

const UNSIGNED_MIN: Intrinsic = Intrinsic::Int { op: IntOp::Min, signed: false };

/// The values of an index of a `getelementptr`, which is read as signed.
#[derive(Clone, Copy)]
pub(super) enum IndexRange {
    /// One of two constants, which is how LLVM chooses between two fields.
    Either([i64; 2]),
    /// A multiple of `factor`, from 0 to `most`.
    UpTo { factor: u64, most: u64 },
    /// A multiple of `factor`, of either sign.
    Any { factor: u64 },
}

pub(super) struct Ranges<'a> {
    module: &'a Module,
    function: &'a Function,
    /// The upper bounds that have been worked out.
    bounds: FxHashMap<InstId, u64>,
    counters: LoopCounters<'a>,
}

impl<'a> Ranges<'a> {
    pub fn new(module: &'a Module, function: &'a Function) -> Self {
        Self { module, function, bounds: FxHashMap::default(), counters: LoopCounters::new(module, function) }
    }

    /// How many instructions it has evaluated to run loops.
    pub fn work(&self) -> usize {
        self.counters.work
    }

    pub fn of_index(&mut self, index: Value) -> IndexRange {
        if let Value::Inst(id) = index
            && let Inst { op: Op::Select, args, .. } = &self.function.insts[id]
            && let [Some(one), Some(other)] = [args[1], args[2]].map(|arg| signed_constant(self.module, arg))
        {
            return IndexRange::Either([one, other]);
        }
        let factor = 1 << self.trailing_zeros(index, MAX_DEPTH).min(MAX_TRAILING_ZEROS);
        let most = self.upper_bound(index);
        let is_never_negative = most <= self.all_ones(index) >> 1;
        if is_never_negative { IndexRange::UpTo { factor, most } } else { IndexRange::Any { factor } }
    }

    /// Whether an index may need more than 32 bits.
    pub fn may_exceed_32_bits(&mut self, index: Value) -> bool {
        // A sign extension sets high bits, but the number stays as small as it was.
        let narrowest = match index {
            Value::Inst(id) if self.function.insts[id].op == Op::Cast(CastOp::SExt) => self.function.insts[id].args[0],
            _ => index,
        };
        self.upper_bound(narrowest) > u32::MAX.into()
    }

    /// A bound on an integer that is read as unsigned.
    pub fn upper_bound(&mut self, value: Value) -> u64 {
        self.bound_within(value, MAX_DEPTH)
    }

    /// How many low bits of an integer are surely zero.
    fn trailing_zeros(&self, value: Value, depth: u32) -> u32 {
        let inst = match value {
            Value::Inst(id) if depth > 0 => &self.function.insts[id],
            _ => return self.module.constants.bits(value).map_or(0, u64::trailing_zeros),
        };
        let zeros = |position: usize| self.trailing_zeros(inst.args[position], depth - 1);
        match inst.op {
            Op::Cast(CastOp::ZExt | CastOp::SExt | CastOp::Trunc) => zeros(0),
            Op::Binary(BinaryOp::And | BinaryOp::Mul, _) => zeros(0).max(zeros(1)),
            Op::Binary(BinaryOp::Shl, _) => {
                self.module.constants.bits(inst.args[1]).map_or(0, |amount| amount.min(64) as u32)
            }
            _ => 0,
        }
    }

    fn all_ones(&self, value: Value) -> u64 {
        all_ones(self.module, self.function, value)
    }

    /// [`Self::upper_bound`], from at most `depth` levels of operations.
    fn bound_within(&mut self, value: Value, depth: u32) -> u64 {
        let ones = self.all_ones(value);
        let id = match value {
            Value::Inst(id) if depth > 0 => id,
            _ => return self.module.constants.bits(value).unwrap_or(ones),
        };
        if let Some(&known) = self.bounds.get(&id) {
            return known;
        }
        // A cycle through phis finds this entry, and ends there.
        self.bounds.insert(id, ones);
        let bound = self.bound_before_wrapping(id, depth - 1).map_or(ones, |bound| bound.min(ones));
        self.bounds.insert(id, bound);
        bound
    }

    /// A bound on the result of an instruction, before that is cut to its width.
    fn bound_before_wrapping(&mut self, id: InstId, depth: u32) -> Option<u64> {
        let module = self.module;
        let inst = &self.function.insts[id];
        if let Op::Phi(_) = inst.op {
            let as_counter = self.counters.upper_bound(id);
            return as_counter.or_else(|| inst.args.iter().map(|&arg| self.bound_within(arg, depth)).max());
        }
        let greatest_signed = self.all_ones(*inst.args.first()?) >> 1;
        let constant = || module.constants.bits(inst.args[1]);
        let shift_amount = || u32::try_from(constant()?).ok();
        let mut bound = |position: usize| self.bound_within(inst.args[position], depth);
        match inst.op {
            Op::Cast(CastOp::ZExt | CastOp::Trunc) => Some(bound(0)),
            Op::Cast(CastOp::SExt) => Some(bound(0)).filter(|&operand| operand <= greatest_signed),
            Op::Select => Some(bound(1).max(bound(2))),
            Op::Binary(BinaryOp::And, _) => Some(bound(0).min(bound(1))),
            // Neither `x | y` nor `x ^ y` is above `x + y`.
            Op::Binary(BinaryOp::Add | BinaryOp::Or | BinaryOp::Xor, _) => bound(0).checked_add(bound(1)),
            Op::Binary(BinaryOp::Mul, _) => bound(0).checked_mul(bound(1)),
            Op::Binary(BinaryOp::Shl, _) => bound(0).checked_mul(1u64.checked_shl(shift_amount()?)?),
            Op::Binary(BinaryOp::LShr, _) => bound(0).checked_shr(shift_amount()?),
            Op::Binary(BinaryOp::UDiv, _) => bound(0).checked_div(constant()?),
            Op::Binary(BinaryOp::URem, _) => constant()?.checked_sub(1),
            Op::Call(callee) if module.functions[callee].intrinsic == Some(UNSIGNED_MIN) => {
                Some(bound(0).min(bound(1)))
            }
            _ => None,
        }
    }
}
