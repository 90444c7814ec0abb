//! The range of a float, as the comparisons on the way to a block show it.
//!
//! The invariant: whenever a thread enters the block, each value lies in its [`Range`]. Whatever is not modelled has
//! the range of all floats. So an empty range proves that no thread enters.

use airlift_air::cfg::{Dominators, Graph};
use airlift_air::intrinsic::{Intrinsic, MathOp};
use airlift_air::ir::{BlockId, FloatPredicate, FuncId, Function, Inst, Module, Op, Terminator, TypeId, Value};
use cranelift_entity::EntityRef;

/// How many dominators of a block are searched for conditions.
const MAX_DOMINATORS: usize = 32;
/// Through how many negations and absolute values a range is followed.
const MAX_OPERATIONS: u32 = 4;

/// The values that a float may have: those from `low` to `high`, and perhaps NaN.
#[derive(Clone, Copy)]
pub(super) struct Range {
    low: f32,
    high: f32,
    may_be_nan: bool,
}

impl Range {
    pub const ANY: Self = Self { low: f32::NEG_INFINITY, high: f32::INFINITY, may_be_nan: true };

    fn intersect(self, other: Self) -> Self {
        Self {
            low: self.low.max(other.low),
            high: self.high.min(other.high),
            may_be_nan: self.may_be_nan && other.may_be_nan,
        }
    }

    fn is_empty(self) -> bool {
        self.low > self.high && !self.may_be_nan
    }

    fn negated(self) -> Self {
        Self { low: -self.high, high: -self.low, ..self }
    }

    /// The least magnitude is that of the end nearer to zero, or zero if the range spans it.
    fn abs(self) -> Self {
        Self { low: self.low.max(-self.high).max(0.0), high: self.high.max(-self.low), ..self }
    }

    /// The values `x` for which `x predicate bound` is true, if they form a range.
    fn satisfying(predicate: FloatPredicate, bound: f32) -> Option<Self> {
        use FloatPredicate::*;
        // Whether a device flushes denormals decides what lies next to one.
        if bound != 0.0 && !bound.is_normal() {
            return None;
        }
        // An unordered predicate is also true of NaN.
        let any = Self { may_be_nan: matches!(predicate, Ult | Ule | Ugt | Uge), ..Self::ANY };
        match predicate {
            Olt | Ult => Some(Self { high: bound.next_down(), ..any }),
            Ole | Ule => Some(Self { high: bound, ..any }),
            Ogt | Ugt => Some(Self { low: bound.next_up(), ..any }),
            Oge | Uge => Some(Self { low: bound, ..any }),
            False | Oeq | One | Ord | Uno | Ueq | Une | True => None,
        }
    }
}

/// The predicate that is true where this one is false. An ordered one is false on NaN, so its inverse is unordered.
fn inverse(predicate: FloatPredicate) -> FloatPredicate {
    use FloatPredicate::*;
    match predicate {
        False => True,
        Oeq => Une,
        Ogt => Ule,
        Oge => Ult,
        Olt => Uge,
        Ole => Ugt,
        One => Ueq,
        Ord => Uno,
        Uno => Ord,
        Ueq => One,
        Ugt => Ole,
        Uge => Olt,
        Ult => Oge,
        Ule => Ogt,
        Une => Oeq,
        True => False,
    }
}

/// What a branch that has been taken says about a value.
struct Condition {
    value: Value,
    range: Range,
}

impl Condition {
    /// What holds in a block whose only way in is one side of a comparison with a constant.
    fn on_entering(module: &Module, function: &Function, graph: &Graph, block: usize) -> Option<Self> {
        let [from] = graph.predecessors[block][..] else { return None };
        let terminator = &function.blocks[BlockId::new(from)].terminator;
        let &Terminator::Branch(Value::Inst(test), [then, otherwise]) = terminator else { return None };
        let Inst { op: Op::FCmp(predicate), args, .. } = &function.insts[test] else { return None };
        if then == otherwise || module.type_of(function, args[0]) != TypeId::FLOAT {
            return None;
        }
        let bound = f32::from_bits(module.constants.bits(args[1])? as u32);
        let predicate = if then.index() == block { *predicate } else { inverse(*predicate) };
        Some(Self { value: args[0], range: Range::satisfying(predicate, bound)? })
    }
}

/// What is known about floats on entering a block.
pub(super) struct Facts<'a> {
    module: &'a Module,
    function: &'a Function,
    params: &'a [Range],
    conditions: Vec<Condition>,
}

impl<'a> Facts<'a> {
    /// `params` has the range of each parameter.
    pub fn at(
        module: &'a Module,
        function: &'a Function,
        params: &'a [Range],
        graph: &Graph,
        dominators: &Dominators,
        mut block: usize,
    ) -> Self {
        let mut conditions = Vec::new();
        for _ in 0..MAX_DOMINATORS {
            if block == BlockId::ENTRY.index() {
                break;
            }
            conditions.extend(Condition::on_entering(module, function, graph, block));
            block = dominators.parent[block];
        }
        Self { module, function, params, conditions }
    }

    /// Whether the conditions contradict what else is known, so that no thread gets here.
    pub fn is_unreachable(&self) -> bool {
        self.conditions.iter().any(|condition| self.range(condition.value).is_empty())
    }

    pub fn range(&self, value: Value) -> Range {
        self.range_within(value, MAX_OPERATIONS)
    }

    fn range_within(&self, value: Value, operations: u32) -> Range {
        let mut range = match value {
            Value::Param(index) => self.params[index as usize],
            Value::Inst(id) if operations > 0 => {
                let inst = &self.function.insts[id];
                let operand = || self.range_within(inst.args[0], operations - 1);
                match inst.op {
                    Op::FNeg => operand().negated(),
                    Op::Call(callee) if self.is_abs(callee) => operand().abs(),
                    _ => Range::ANY,
                }
            }
            Value::Inst(_) | Value::Const(_) => Range::ANY,
        };
        for condition in self.conditions.iter().filter(|condition| condition.value == value) {
            range = range.intersect(condition.range);
        }
        range
    }

    fn is_abs(&self, callee: FuncId) -> bool {
        matches!(self.module.functions[callee].intrinsic, Some(Intrinsic::Math { op: MathOp::Abs, .. }))
    }
}
