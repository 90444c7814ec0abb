//! The values that an index can have.
//!
//! In `s.counts[i] = n`, LLVM promises only that the store stays inside `s`. It takes a bound on `i` to show that
//! `s.pointer` is not overwritten. Most such indices are masked, or count the trips of a short loop.

use airlift_air::intrinsic::{IntOp, Intrinsic};
use airlift_air::ir::{BinaryOp, BlockId, CastOp, Function, Inst, InstId, IntFlags, Module, Op, Terminator, Value};
use rustc_hash::FxHashMap;

use crate::simplify::address::signed_constant;
use crate::simplify::evaluate;

/// How many operations deep an expression is looked into.
const MAX_DEPTH: u32 = 8;
/// A loop with more trips than this bounds nothing.
const MAX_TRIPS: usize = 128;
/// The most counters of one loop that are followed.
const MAX_COUNTERS: usize = 8;

/// A larger power of two than 2 to this is not looked for in an index, so that a stride times it cannot wrap.
const MAX_TRAILING_ZEROS: u32 = 8;

/// How many strides an index may go.
#[derive(Clone, Copy)]
pub(super) enum Steps {
    /// One of two constants, which is how LLVM chooses between two fields.
    Either([i64; 2]),
    /// A multiple of `multiple`, from 0 to `most`.
    UpTo { multiple: u64, most: u64 },
    /// A multiple of `multiple`, of either sign.
    Any { multiple: u64 },
}

pub(super) struct Ranges<'a> {
    module: &'a Module,
    function: &'a Function,
    /// The bounds that are known, and for each phi of a loop that has been run, its largest value.
    largest: FxHashMap<InstId, u64>,
    /// The block of each phi. It is filled on first use.
    homes: FxHashMap<InstId, BlockId>,
    /// How many instructions it has evaluated.
    pub steps: usize,
}

/// The values of the phis of a loop's header on one trip.
type Counters = Vec<(InstId, u64)>;

impl<'a> Ranges<'a> {
    pub fn new(module: &'a Module, function: &'a Function) -> Self {
        Self { module, function, largest: FxHashMap::default(), homes: FxHashMap::default(), steps: 0 }
    }

    pub fn of_index(&mut self, index: Value) -> Steps {
        if let Value::Inst(id) = index
            && let Inst { op: Op::Select, args, .. } = &self.function.insts[id]
            && let [Some(one), Some(other)] = [args[1], args[2]].map(|arg| signed_constant(self.module, arg))
        {
            return Steps::Either([one, other]);
        }
        let multiple = 1 << self.trailing_zeros(index, MAX_DEPTH).min(MAX_TRAILING_ZEROS);
        let most = self.of_unsigned(index);
        let is_never_negative = most <= self.ones(index) >> 1;
        if is_never_negative { Steps::UpTo { multiple, most } } else { Steps::Any { multiple } }
    }

    /// Whether an index may need more than 32 bits.
    pub fn is_long(&mut self, index: Value) -> bool {
        let narrowest = match index {
            Value::Inst(id) if self.function.insts[id].op == Op::Cast(CastOp::SExt) => self.function.insts[id].args[0],
            _ => index,
        };
        self.of_unsigned(narrowest) > u32::MAX.into()
    }

    /// The largest value of an integer that is read as unsigned.
    pub fn of_unsigned(&mut self, value: Value) -> u64 {
        self.largest(value, MAX_DEPTH)
    }

    /// How many low bits of an integer are surely zero.
    fn trailing_zeros(&self, value: Value, depth: u32) -> u32 {
        let (Value::Inst(id), 1..) = (value, depth) else {
            return self.module.constants.bits(value).map_or(0, u64::trailing_zeros);
        };
        let inst = &self.function.insts[id];
        let of = |position: usize| self.trailing_zeros(inst.args[position], depth - 1);
        match inst.op {
            Op::Cast(CastOp::ZExt | CastOp::SExt | CastOp::Trunc) => of(0),
            Op::Binary(BinaryOp::And | BinaryOp::Mul, _) => of(0).max(of(1)),
            Op::Binary(BinaryOp::Shl, _) => {
                self.module.constants.bits(inst.args[1]).map_or(0, |bits| bits.min(64) as u32)
            }
            _ => 0,
        }
    }

    /// The value with every bit of this one's type set.
    fn ones(&self, value: Value) -> u64 {
        let bits = self.module.types.scalar_bits(self.module.type_of(self.function, value)).unwrap_or(64);
        u64::MAX >> (64 - bits.clamp(1, 64))
    }

    /// A bound on an integer that is read as unsigned.
    fn largest(&mut self, value: Value, depth: u32) -> u64 {
        let ones = self.ones(value);
        let (Value::Inst(id), 1..) = (value, depth) else { return self.module.constants.bits(value).unwrap_or(ones) };
        if let Some(&known) = self.largest.get(&id) {
            return known;
        }
        // A cycle through phis meets this, and ends.
        self.largest.insert(id, ones);
        let largest = self.of_instruction(id, depth - 1).filter(|&largest| largest <= ones).unwrap_or(ones);
        self.largest.insert(id, largest);
        largest
    }

    fn of_instruction(&mut self, id: InstId, depth: u32) -> Option<u64> {
        let (module, inst) = (self.module, &self.function.insts[id]);
        if let Op::Phi(_) = inst.op {
            let of_counter = self.by_running_loop(id).or_else(|| self.by_counting_up(id, inst));
            return of_counter.or_else(|| inst.args.iter().map(|&arg| self.largest(arg, depth)).max());
        }
        let signed_limit = self.ones(*inst.args.first()?) >> 1;
        let constant = || module.constants.bits(inst.args[1]);
        let mut of = |position: usize| self.largest(inst.args[position], depth);
        match inst.op {
            Op::Cast(CastOp::ZExt | CastOp::Trunc) => Some(of(0)),
            Op::Cast(CastOp::SExt) => Some(of(0)).filter(|&largest| largest <= signed_limit),
            Op::Select => Some(of(1).max(of(2))),
            Op::Binary(BinaryOp::And, _) => Some(of(0).min(of(1))),
            Op::Binary(BinaryOp::Add | BinaryOp::Or | BinaryOp::Xor, _) => of(0).checked_add(of(1)),
            Op::Binary(BinaryOp::Mul, _) => of(0).checked_mul(of(1)),
            Op::Binary(BinaryOp::Shl, _) => of(0).checked_mul(1u64.checked_shl(constant()?.try_into().ok()?)?),
            Op::Binary(BinaryOp::LShr, _) => of(0).checked_shr(constant()?.try_into().ok()?),
            Op::Binary(BinaryOp::UDiv, _) => of(0).checked_div(constant()?),
            Op::Binary(BinaryOp::URem, _) => constant()?.checked_sub(1),
            Op::Call(callee) => match module.functions[callee].intrinsic? {
                Intrinsic::Int { op: IntOp::Min, signed: false } => Some(of(0).min(of(1))),
                _ => None,
            },
            _ => None,
        }
    }

    /// A counter that starts at a constant and rises without signed overflow is never negative.
    fn by_counting_up(&self, id: InstId, phi: &Inst) -> Option<u64> {
        let limit = self.ones(Value::Inst(id)) >> 1;
        let is_small = |value: Value| self.module.constants.bits(value).is_some_and(|bits| bits <= limit);
        let is_step = |value: Value| {
            let Value::Inst(next) = value else { return false };
            let Inst { op: Op::Binary(BinaryOp::Add, flags), args, .. } = &self.function.insts[next] else {
                return false;
            };
            flags.contains(IntFlags::NSW) && args[0] == Value::Inst(id) && is_small(args[1])
        };
        let counts = phi.args.iter().any(|&arg| is_step(arg));
        (counts && phi.args.iter().all(|&arg| is_small(arg) || is_step(arg))).then_some(limit)
    }

    /// Runs the counters of a loop that starts from constants, until the branch at its end leaves it.
    ///
    /// Whatever is computed from the header's phis and reaches that branch was computed on the same trip, since the
    /// header dominates it and it dominates the branch. Other ways out of the loop can only end it sooner.
    fn by_running_loop(&mut self, id: InstId) -> Option<u64> {
        let (module, function) = (self.module, self.function);
        let Inst { op: Op::Phi(blocks), args, .. } = &function.insts[id] else { return None };
        let entry = args.iter().position(|&arg| module.constants.bits(arg).is_some()).filter(|_| args.len() == 2)?;
        let (header, before, latch) = (self.home(id)?, blocks[entry], blocks[1 - entry]);
        let Terminator::Branch(condition, targets) = function.blocks[latch].terminator else { return None };
        let incoming = |phi: InstId, from: BlockId| {
            let Inst { op: Op::Phi(blocks), args, .. } = &function.insts[phi] else { return None };
            Some(args[blocks.iter().position(|&block| block == from)?])
        };
        let first = |&phi: &InstId| Some((phi, module.constants.bits(incoming(phi, before)?)?));
        let phis =
            function.blocks[header].insts.iter().take_while(|&&phi| matches!(function.insts[phi].op, Op::Phi(_)));
        let others = phis.filter(|&&phi| phi != id);
        let mut counters: Counters = [&id].into_iter().chain(others).filter_map(first).take(MAX_COUNTERS).collect();
        let mut largest = 0;
        for _ in 0..MAX_TRIPS {
            largest = largest.max(counters.first().filter(|counter| counter.0 == id)?.1);
            let taken = self.evaluate(condition, &counters, MAX_DEPTH)?;
            if targets[usize::from(taken == 0)] != header {
                return Some(largest);
            }
            let next =
                |&(phi, _): &(InstId, u64)| Some((phi, self.evaluate(incoming(phi, latch)?, &counters, MAX_DEPTH)?));
            counters = counters.iter().filter_map(next).collect();
        }
        None
    }

    fn home(&mut self, phi: InstId) -> Option<BlockId> {
        if self.homes.is_empty() {
            for (block, contents) in &self.function.blocks {
                let phis = contents.insts.iter().take_while(|&&id| matches!(self.function.insts[id].op, Op::Phi(_)));
                self.homes.extend(phis.map(|&id| (id, block)));
            }
        }
        self.homes.get(&phi).copied()
    }

    /// The value of an expression in constants and counters.
    fn evaluate(&mut self, value: Value, counters: &Counters, depth: u32) -> Option<u64> {
        let Value::Inst(id) = value else { return self.module.constants.bits(value) };
        if let Some(counter) = counters.iter().find(|counter| counter.0 == id) {
            return Some(counter.1);
        }
        self.steps += 1;
        let (inst, depth) = (&self.function.insts[id], depth.checked_sub(1)?);
        (inst.args.len() <= 2 && !matches!(inst.op, Op::Phi(_))).then_some(())?;
        let mut operands = [0; 2];
        for (operand, &arg) in operands.iter_mut().zip(&inst.args) {
            *operand = self.evaluate(arg, counters, depth)?;
        }
        let known = |arg: Value| Some(operands[inst.args.iter().position(|&other| other == arg)?]);
        Some(evaluate::integer(self.module, self.function, inst, known)? & self.ones(value))
    }
}
