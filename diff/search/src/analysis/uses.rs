//! The part that each input plays, and the branches that it decides.

use airlift_air::entry::{Builtin, Role};
use airlift_air::intrinsic::Intrinsic;
use airlift_air::ir::{BinaryOp, BlockId, FuncId, Function, Inst, IntPredicate, Op, Terminator, Value};

use super::Set;
use super::fact::{Fact, Root};
use super::flow::Flow;

/// How far behind a condition to look for constants, and how many to keep.
const HINT_DEPTH: u32 = 4;
const MAX_HINTS: usize = 24;
/// A larger constant is a mask or a limit, and no size for a small launch.
const LARGEST_HINT: u64 = 1 << 13;

/// What the code does with one input.
#[derive(Clone, Debug, Default)]
pub(crate) struct Use {
    /// Whether any instruction takes it.
    pub used: bool,
    pub divisor: bool,
    pub shift: bool,
    /// It is a term or a factor of an address, or of one that is stored to.
    pub moves_access: bool,
    pub moves_store: bool,
    /// It is multiplied by a variable on its way into an address, or subtracted.
    pub stride: bool,
    pub subtracted: bool,
    /// It has any bearing on an address, or on a branch.
    pub addresses: bool,
    pub decides: bool,
    /// It is compared with something that depends on the thread.
    pub bounds: bool,
    /// A loop runs that many times.
    pub counts: bool,
    /// It must be a multiple of this to keep accesses aligned; 0 if nothing is known.
    pub unit: i64,
    /// The cases of the switches on it.
    pub cases: Vec<i64>,
    /// The constants around its comparisons.
    pub hints: Vec<i64>,
}

/// A conditional branch or a switch.
pub(crate) struct Branch {
    pub function: FuncId,
    pub block: BlockId,
    pub inputs: Set,
    pub hints: Vec<i64>,
}

#[derive(Default)]
pub(crate) struct Uses {
    /// By the id of the input.
    pub of: Vec<Use>,
    pub branches: Vec<Branch>,
    /// By the position of the binding, the most that an access promises.
    pub alignments: Vec<usize>,
    /// Likewise, whether anything but a plain store reaches it.
    pub is_read: Vec<bool>,
    /// Whether the size of a threadgroup matters.
    pub grouped: bool,
    /// Whether threads share memory, so that the size may have to be one value exactly.
    pub shares_memory: bool,
}

impl Uses {
    pub(super) fn new(flow: &Flow<'_>) -> Self {
        let mut uses = Self { of: vec![Use::default(); flow.inputs.all().len()], ..Self::default() };
        uses.alignments = vec![1; flow.bindings.len()];
        uses.is_read = vec![false; flow.bindings.len()];
        let whole_grid = |builtin| matches!(builtin, Builtin::ThreadPositionInGrid | Builtin::ThreadsPerGrid);
        uses.grouped = flow.entry.inputs.iter().any(|input| matches!(input.role, Role::Builtin(b) if !whole_grid(b)));
        for (id, function) in flow.functions() {
            function.instructions().for_each(|(_, inst)| uses.instruction(flow, id, inst));
            for (block, contents) in &function.blocks {
                let (Terminator::Branch(value, _) | Terminator::Switch { value, .. }) = contents.terminator else {
                    continue;
                };
                let (fact, mut hints) = (flow.whole(id, value), Vec::new());
                uses.mark(fact.all, |it| (it.used, it.decides) = (true, true));
                if let Terminator::Switch { cases, .. } = &contents.terminator {
                    hints.extend(cases.iter().map(|case| case.0 as i64).take(2 * MAX_HINTS));
                    uses.mark(fact.same, |it| add_hints(&mut it.cases, &hints));
                } else {
                    gather_hints(flow, function, value, HINT_DEPTH, &mut hints);
                }
                uses.branches.push(Branch { function: id, block, inputs: fact.all, hints });
            }
        }
        uses
    }

    fn mark(&mut self, set: Set, mark: impl Fn(&mut Use)) {
        set.iter().for_each(|id| mark(&mut self.of[id]));
    }

    fn instruction(&mut self, flow: &Flow<'_>, id: FuncId, inst: &Inst) {
        use BinaryOp::*;
        let arg = |at: usize| inst.args.get(at).map(|&value| flow.whole(id, value)).unwrap_or_default();
        match &inst.op {
            // These pass some elements of a vector on, and do nothing with the rest.
            Op::ExtractElement | Op::ShuffleVector(_) | Op::Cast(_) => return,
            Op::Call(callee) if flow.module.functions[*callee].is_defined() => return,
            Op::Binary(UDiv | SDiv | URem | SRem, _) => self.mark(arg(1).direct | arg(1).same, |it| it.divisor = true),
            Op::Binary(Shl | LShr | AShr, _) => self.mark(arg(1).same, |it| it.shift = true),
            Op::ICmp(predicate) => self.comparison(flow, id, inst, *predicate),
            Op::Load { align, .. } => self.access(flow, &arg(0), *align, false),
            Op::Store { align, .. } => self.access(flow, &arg(1), *align, true),
            Op::Call(callee) => {
                let intrinsic = flow.module.functions[*callee].intrinsic;
                self.grouped |= intrinsic.is_some_and(Intrinsic::is_convergent);
                self.shares_memory |= intrinsic == Some(Intrinsic::ThreadgroupBarrier);
                let writes = intrinsic.is_some_and(Intrinsic::has_effect);
                for (at, pointer) in (0..inst.args.len()).map(arg).enumerate() {
                    let is_source = at == 1 && matches!(intrinsic, Some(Intrinsic::Memcpy | Intrinsic::Memmove));
                    if !pointer.targets.is_empty() {
                        self.access(flow, &pointer, 1, writes && !is_source);
                    }
                }
            }
            _ => {}
        }
        if matches!(inst.op, Op::Load { .. } | Op::Call(_)) {
            for target in (0..inst.args.len()).flat_map(|at| arg(at).targets) {
                if let Root::Buffer(binding) = target.root {
                    self.is_read[binding] = true;
                }
            }
        }
        (0..inst.args.len()).for_each(|at| self.mark(arg(at).all, |it| it.used = true));
    }

    fn comparison(&mut self, flow: &Flow<'_>, id: FuncId, inst: &Inst, predicate: IntPredicate) {
        let mut hints = Vec::new();
        for &value in &inst.args {
            gather_hints(flow, &flow.module.functions[id], value, HINT_DEPTH - 1, &mut hints);
        }
        let sides = [0, 1].map(|at| flow.whole(id, inst.args[at]));
        let varies = !((sides[0].all | sides[1].all) & flow.inputs.varying).is_empty();
        let ordered = !matches!(predicate, IntPredicate::Eq | IntPredicate::Ne);
        if inst.args.iter().any(|&value| counts_by_one(flow, &flow.module.functions[id], value)) {
            self.mark(sides[0].same | sides[1].same, |it| it.counts = true);
        }
        for (side, other) in [(&sides[0], &sides[1]), (&sides[1], &sides[0])] {
            // In `limit - position > 0` the limit is a term; in `position * stride < limit` the stride bounds nothing.
            let limits = Set::of(side.linear.iter().filter(|&input| !side.factors.contains(input)));
            let against_thread = !(other.all & flow.inputs.varying).is_empty();
            self.mark(if against_thread { side.linear } else { limits }, |it| it.bounds |= varies && ordered);
            self.mark(side.direct, |it| add_hints(&mut it.hints, &hints));
        }
    }

    fn access(&mut self, flow: &Flow<'_>, pointer: &Fact, align: u32, writes: bool) {
        self.mark(pointer.all, |it| it.addresses = true);
        for target in &pointer.targets {
            let Root::Buffer(binding) = target.root else { continue };
            self.alignments[binding] = self.alignments[binding].max(align as usize);
            // What indexes the parameters is a count of dimensions, and no stride.
            if flow.bindings[binding].constant && (pointer.all & flow.inputs.varying).is_empty() {
                continue;
            }
            let unit = u64::from(align).checked_div(target.step).unwrap_or(1).min(64) as i64;
            self.mark(pointer.linear, |it| {
                it.moves_access = true;
                it.moves_store |= writes;
                it.unit = it.unit.max(unit);
            });
            self.mark(pointer.factors, |it| it.stride = true);
            self.mark(pointer.negated, |it| it.subtracted = true);
        }
    }
}

/// Whether `value` is the counter of a loop that steps by one, before or after the step.
fn counts_by_one(flow: &Flow<'_>, function: &Function, value: Value) -> bool {
    let definition = |value| if let Value::Inst(id) = value { Some(&function.insts[id]) } else { None };
    let before_step = |value| {
        let add = definition(value).filter(|inst| matches!(inst.op, Op::Binary(BinaryOp::Add, _)))?;
        (magnitude(flow, function, add.args[1]) == Some(1)).then_some(add.args[0])
    };
    let counter = before_step(value).unwrap_or(value);
    let phi = definition(counter).filter(|inst| matches!(inst.op, Op::Phi(_)));
    phi.is_some_and(|phi| phi.args.iter().any(|&next| before_step(next) == Some(counter)))
}

/// The absolute value of a constant integer.
fn magnitude(flow: &Flow<'_>, function: &Function, value: Value) -> Option<u64> {
    let spare = 64 - flow.module.types.scalar_bits(flow.module.type_of(function, value))?.clamp(1, 64);
    Some(((flow.module.constants.bits(value)? << spare) as i64 >> spare).unsigned_abs())
}

fn add_hints(hints: &mut Vec<i64>, more: &[i64]) {
    for hint in more {
        if hints.len() < MAX_HINTS && !hints.contains(hint) {
            hints.push(*hint);
        }
    }
}

/// The constants that `value` is computed with: limits, the steps of loops, and the sizes of tiles.
fn gather_hints(flow: &Flow<'_>, function: &Function, value: Value, depth: u32, hints: &mut Vec<i64>) {
    let literal = |value| magnitude(flow, function, value);
    let mut note =
        |size: Option<u64>| add_hints(hints, size.filter(|&n| n <= LARGEST_HINT).map(|n| n as i64).as_slice());
    let Value::Inst(id) = value else { return note(literal(value)) };
    let inst = &function.insts[id];
    let operands = match inst.op {
        Op::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr, _) => {
            note(literal(inst.args[1]).and_then(|count| 1_u64.checked_shl(count as u32)));
            &inst.args[..1]
        }
        Op::Binary(..) | Op::ICmp(_) | Op::Cast(_) | Op::Select | Op::Phi(_) | Op::Freeze => &inst.args[..],
        _ => &[],
    };
    for &operand in operands.iter().take(if depth > 0 { 3 } else { 0 }) {
        gather_hints(flow, function, operand, depth - 1, hints);
    }
}
