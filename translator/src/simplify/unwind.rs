//! Removes recursion whose depth the arguments bound.
//!
//! Math libraries reflect an argument into range: `j1(x)` is `-j1(-x)` if `x < 0`. Each such call
//! gets its own copy of the callee, in which the range of the argument shows further calls to be
//! unreachable. Any other recursion stays, and is refused.

use airlift_air::cfg::{Dominators, Graph};
use airlift_air::intrinsic::{Intrinsic, MathOp};
use airlift_air::ir::{BlockId, FloatPredicate, FuncId, Function, Inst, Module, Op, Terminator, TypeId, Value};
use cranelift_entity::{EntityRef, SecondaryMap};

/// The most copies within one another, and the most dominators of a call whose conditions are used.
const MAX_DEPTH: usize = 64;
const MAX_CONDITIONS: usize = 32;

/// The values that a float may have: those from `low` to `high`, and perhaps NaN.
#[derive(Clone, Copy)]
struct Range {
    low: f32,
    high: f32,
    nan: bool,
}

impl Range {
    const ANY: Self = Self { low: f32::NEG_INFINITY, high: f32::INFINITY, nan: true };

    fn meet(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high), nan: self.nan && other.nan }
    }

    fn is_empty(self) -> bool {
        self.low > self.high && !self.nan
    }

    /// The values for which a comparison with `bound` gives `holds`.
    fn from_comparison(predicate: FloatPredicate, bound: f32, holds: bool) -> Option<Self> {
        use FloatPredicate::*;
        // Whether a device flushes denormals decides what lies next to one.
        (bound == 0.0 || bound.is_normal()).then_some(())?;
        let (below, strict) = match predicate {
            Olt | Ult => (true, true),
            Ole | Ule => (true, false),
            Ogt | Ugt => (false, true),
            Oge | Uge => (false, false),
            _ => return None,
        };
        let nan = matches!(predicate, Ult | Ule | Ugt | Uge) == holds;
        Some(match (below == holds, strict == holds) {
            (true, strict) => Self { high: if strict { bound.next_down() } else { bound }, nan, ..Self::ANY },
            (false, strict) => Self { low: if strict { bound.next_up() } else { bound }, nan, ..Self::ANY },
        })
    }
}

/// Rewrites the calls of `entry`. `None` if some recursion is not shown to end.
pub(super) fn unwind(module: &mut Module, entry: FuncId, budget: usize) -> Option<()> {
    let ranges = vec![Range::ANY; module.functions[entry].params.len()];
    let mut unwinder = Unwinder { endless: endless_calls(module), room: budget, module };
    unwinder.module.functions[entry] = unwinder.copy(entry, &ranges, 0)?;
    Some(())
}

/// For each function, how many of its calls lead to recursion.
fn endless_calls(module: &Module) -> SecondaryMap<FuncId, usize> {
    let (mut calls, mut callers) = (SecondaryMap::<_, usize>::new(), SecondaryMap::<_, Vec<FuncId>>::new());
    for (id, function) in module.functions.iter() {
        for (_, inst) in function.instructions() {
            if let Op::Call(callee) = inst.op {
                calls[id] += 1;
                callers[callee].push(id);
            }
        }
    }
    let mut finite: Vec<_> = module.functions.keys().filter(|&id| calls[id] == 0).collect();
    while let Some(id) = finite.pop() {
        for &caller in &callers[id] {
            calls[caller] -= 1;
            finite.extend((calls[caller] == 0).then_some(caller));
        }
    }
    calls
}

struct Unwinder<'a> {
    module: &'a mut Module,
    endless: SecondaryMap<FuncId, usize>,
    /// How many more instructions may be copied or searched.
    room: usize,
}

impl Unwinder<'_> {
    fn copy(&mut self, id: FuncId, params: &[Range], depth: usize) -> Option<Function> {
        (depth <= MAX_DEPTH).then_some(())?;
        self.room = self.room.checked_sub(self.module.functions[id].size())?;
        let mut function = self.module.functions[id].clone();
        let graph = Graph::of(&function);
        let dominators = Dominators::new(&graph);
        for &block in &graph.order {
            for call in function.blocks[BlockId::new(block)].insts.clone() {
                let Op::Call(callee) = function.insts[call].op else { continue };
                if self.endless[callee] == 0 {
                    continue;
                }
                let facts = Facts::at(self.module, &function, params, (&graph, &dominators), block);
                let args: Vec<Range> = function.insts[call].args.iter().map(|&arg| facts.range(arg, 4)).collect();
                let ty = function.insts[call].ty;
                if !facts.conditions.iter().any(|&(value, _)| facts.range(value, 4).is_empty()) {
                    let mut copy = self.copy(callee, &args, depth + 1)?;
                    copy.name = format!("{}.{}", copy.name, self.module.functions.len());
                    function.insts[call].op = Op::Call(self.module.functions.push(copy));
                } else if ty == TypeId::VOID {
                    self.room = self.room.checked_sub(function.blocks[BlockId::new(block)].insts.len())?;
                    function.blocks[BlockId::new(block)].insts.retain(|&other| other != call);
                } else {
                    function.insts[call] = Inst::new(Op::Freeze, ty, [Value::Const(self.module.undef(ty))]);
                }
            }
        }
        Some(function)
    }
}

/// What is known about floats on entering a block.
struct Facts<'a> {
    module: &'a Module,
    function: &'a Function,
    params: &'a [Range],
    conditions: Vec<(Value, Range)>,
}

impl<'a> Facts<'a> {
    fn at(
        module: &'a Module,
        function: &'a Function,
        params: &'a [Range],
        (graph, dominators): (&Graph, &Dominators),
        block: usize,
    ) -> Self {
        let condition = |block: usize| {
            let &[from] = &graph.predecessors[block][..] else { return None };
            let Terminator::Branch(Value::Inst(test), targets) = function.blocks[BlockId::new(from)].terminator else {
                return None;
            };
            let Inst { op: Op::FCmp(predicate), args, .. } = &function.insts[test] else { return None };
            (targets[0] != targets[1] && module.type_of(function, args[0]) == TypeId::FLOAT).then_some(())?;
            let bound = f32::from_bits(module.constants.bits(args[1])? as u32);
            Some((args[0], Range::from_comparison(*predicate, bound, targets[0].index() == block)?))
        };
        let above = std::iter::successors(Some(block), |&block| (block != 0).then(|| dominators.parent[block]));
        Self { module, function, params, conditions: above.take(MAX_CONDITIONS).filter_map(condition).collect() }
    }

    fn range(&self, value: Value, depth: u32) -> Range {
        let inner = |inst: &Inst| self.range(inst.args[0], depth - 1);
        let is_abs = |callee: FuncId| {
            matches!(self.module.functions[callee].intrinsic, Some(Intrinsic::Math { op: MathOp::Abs, .. }))
        };
        let computed = match value {
            Value::Param(index) => self.params[index as usize],
            Value::Inst(id) if depth > 0 => match &self.function.insts[id] {
                inst @ Inst { op: Op::FNeg, .. } => {
                    Range { low: -inner(inst).high, high: -inner(inst).low, ..inner(inst) }
                }
                inst @ Inst { op: Op::Call(callee), .. } if is_abs(*callee) => {
                    let Range { low, high, nan } = inner(inst);
                    Range { low: low.max(-high).max(0.0), high: high.max(-low), nan }
                }
                _ => Range::ANY,
            },
            _ => Range::ANY,
        };
        self.conditions.iter().filter(|fact| fact.0 == value).fold(computed, |range, fact| range.meet(fact.1))
    }
}
