//! Proves with a SAT solver that a change has no effect outside the values of its own function.
//!
//! Known bits cannot tell that a value matters only under some condition. In this conversion, the comparison may as
//! well hold for a NaN, since the last line then ignores it:
//!
//! ```text
//! %small  = OpFOrdLessThan %x %least
//! %finite = OpSelect %small %denormal %normal
//! %result = OpSelect %is_nan %nan %finite
//! ```
//!
//! The proof goes through the function from the change on, and makes a second circuit for each value that may differ.
//! It drops that as soon as the solver finds the two equal whenever their block runs, as it does for `%result`. It fails
//! if a value that may differ reaches a branch, memory, a call, or a variable that a loop carries. So by induction both
//! modules take the same path, and start each iteration in the same state.
//!
//! | Module | Job |
//! |---|---|
//! | `circuit`, `numbers`, `operations` | Gates, arithmetic, and SPIR-V's operations |
//! | `body`, `launch`, `values` | The original function as a circuit |
//! | `arms` | The one exception: a branch whose arms do the same |
//! | `limits` | How far the counters of loops go |

mod arms;
mod body;
mod circuit;
mod launch;
mod limits;
mod numbers;
mod operations;
mod values;

use rspirv::dr::{Instruction, Module, Operand};
use rustc_hash::FxHashMap;
use spirv::{Op, Word};

use self::body::{Body, stored};
use self::circuit::Bit;
use self::numbers::Number;
use self::values::Values;
use crate::edit::{Edit, pure_result};
use crate::graph::{Graph, operands};
use crate::premises::Premises;

/// A change whose differences reach more values than this is hardly harmless.
const MAX_DIFFERING: usize = 200;
/// The most counters whose limits are sought for one change, the nearest first.
const MAX_COUNTERS: usize = 4;

/// The functions of a module that the solver can work on.
pub(crate) struct Solver {
    bodies: Vec<Body>,
}

impl Solver {
    pub fn new(module: &Module) -> Self {
        Self { bodies: module.functions.iter().filter_map(Body::new).collect() }
    }

    pub fn is_harmless(&self, graph: &Graph, premises: &Premises, inst: &Instruction, edit: Edit) -> bool {
        if let (Op::BranchConditional, Edit::Swap(1, 2)) = (inst.class.opcode, edit) {
            return self.arms_always_agree(graph, premises, inst).is_some();
        }
        let Some(site) = pure_result(inst) else { return false };
        let Some(body) = self.bodies.iter().find(|body| body.block_of.contains_key(&site)) else { return false };
        let attempt = |limits| {
            let mut proof =
                Proof { values: Values::new(graph, premises, body, limits), differing: FxHashMap::default() };
            (proof.follow(site, edit).is_some(), proof.values.carried)
        };
        let no_limits = FxHashMap::default();
        let (is_proved, carried) = attempt(&no_limits);
        if is_proved {
            return true;
        }
        let with_limit = |variable| Some((variable, limits::limit(graph, premises, body, variable)?));
        let limits: FxHashMap<_, _> = carried.into_iter().take(MAX_COUNTERS).filter_map(with_limit).collect();
        !limits.is_empty() && attempt(&limits).0
    }

    /// Succeeds if a branch may as well go the other way. A branch is known by its targets, since each arm has no
    /// other predecessor.
    fn arms_always_agree(&self, graph: &Graph, premises: &Premises, branch: &Instruction) -> Option<()> {
        let position_in = |body: &Body| body.blocks.iter().position(|block| block.instructions.last() == Some(branch));
        let (body, block) = self.bodies.iter().find_map(|body| Some((body, position_in(body)?)))?;
        arms::agree(&mut Values::new(graph, premises, body, &FxHashMap::default()), block, Bit::TRUE)
    }
}

/// One attempt at a proof. Its methods give `None` when it fails.
struct Proof<'a> {
    values: Values<'a>,
    /// The mutant's circuit for each value that may differ from the original's.
    differing: FxHashMap<Word, Number>,
}

impl Proof<'_> {
    fn follow(&mut self, site: Word, edit: Edit) -> Option<()> {
        let body = self.values.body;
        for (position, block) in body.blocks.iter().enumerate().skip(*body.block_of.get(&site)?) {
            for inst in &block.instructions {
                if inst.result_id == Some(site) {
                    let mutant = self.edited(inst, edit)?;
                    self.note(position, inst, mutant, true)?;
                } else {
                    self.pass(position, inst)?;
                }
            }
        }
        Some(())
    }

    /// The result of the changed instruction.
    fn edited(&mut self, inst: &Instruction, edit: Edit) -> Option<Number> {
        let width = self.values.graph.shape(inst.result_id?)?.bits();
        let mut changed = inst.clone();
        match edit {
            Edit::Opcode(op) => changed = Instruction::new(op, inst.result_type, inst.result_id, changed.operands),
            Edit::Swap(first, second) => changed.operands.swap(first, second),
            Edit::Component(component) => *changed.operands.last_mut()? = Operand::LiteralBit32(component),
            Edit::FlipOperand => {}
            Edit::Other => return Some(self.values.circuit().inputs(width)),
        }
        let mut values: Vec<Number> = operands(&changed).map(|id| self.values.of(id)).collect::<Option<_>>()?;
        if let Edit::FlipOperand = edit {
            let lowest = values.last_mut()?.first_mut()?;
            *lowest = !*lowest;
        }
        Some(self.values.apply(&changed, &values).unwrap_or_else(|| self.values.circuit().inputs(width)))
    }

    /// Carries the differences through an instruction that is not changed itself.
    fn pass(&mut self, block: usize, inst: &Instruction) -> Option<()> {
        let body = self.values.body;
        if let Some(sources) = inst.result_id.and_then(|id| body.sources.get(&id)) {
            if !sources.iter().any(|store| self.differing.contains_key(&store.value)) {
                return Some(());
            }
            let differing = &self.differing;
            let merged =
                self.values.merge(sources, |values, id| differing.get(&id).cloned().or_else(|| values.of(id)))?;
            return self.note(block, inst, merged, true);
        }
        let inputs: Vec<Word> = operands(inst).filter(|id| self.differing.contains_key(id)).collect();
        if inputs.is_empty() || stored(inst).is_some_and(|(variable, _)| body.merging.contains(&variable)) {
            return Some(());
        }

        let mut any_differs = Bit::FALSE;
        for id in inputs {
            let original = self.values.of(id)?;
            let circuit = self.values.circuit();
            let is_equal = circuit.equal(&original, &self.differing[&id]);
            any_differs = circuit.or(any_differs, !is_equal);
        }
        match inst.result_id {
            Some(id) if is_function_of_operands(inst) && self.values.graph.shape(id).is_some() => {
                let mutant = self.recompute(inst, id, any_differs)?;
                self.note(block, inst, mutant, may_hide_differences(inst.class.opcode))
            }
            _ if self.values.never_in(block, any_differs) => Some(()),
            _ if inst.class.opcode == Op::BranchConditional => self.take_other_arm(block, any_differs),
            _ => None,
        }
    }

    /// Succeeds if the mutant ends up as the original does, though it takes the other arm when `strays` is set.
    fn take_other_arm(&mut self, block: usize, strays: Bit) -> Option<()> {
        let arms = arms::arms(&self.values, block)?;
        let mut used = arms.iter().flat_map(|arm| &arm.instructions).flat_map(operands);
        if used.any(|id| self.differing.contains_key(&id)) {
            return None;
        }
        arms::agree(&mut self.values, block, strays)
    }

    /// The mutant's result of an instruction whose operands may differ.
    fn recompute(&mut self, inst: &Instruction, id: Word, any_differs: Bit) -> Option<Number> {
        let original = self.values.of(id)?;
        let mutant_of = |id| self.differing.get(&id).cloned().or_else(|| self.values.of(id));
        let values: Option<Vec<Number>> = operands(inst).map(mutant_of).collect();
        let spelled = values.and_then(|values| self.values.apply(inst, &values));
        let circuit = self.values.circuit();
        let otherwise =
            spelled.filter(|it| it.len() == original.len()).unwrap_or_else(|| circuit.inputs(original.len()));
        // Equal operands give an equal result, whether or not the operation is spelled out.
        Some(circuit.select(any_differs, &otherwise, &original))
    }

    /// Records the mutant's result of an instruction, unless it is the original's. `asks` is whether that is worth a
    /// question to the solver.
    fn note(&mut self, block: usize, inst: &Instruction, mutant: Number, asks: bool) -> Option<()> {
        let id = inst.result_id?;
        let original = self.values.of(id).filter(|original| original.len() == mutant.len())?;
        let is_equal = self.values.circuit().equal(&original, &mutant);
        if is_equal != Bit::TRUE && !(asks && self.values.never_in(block, !is_equal)) {
            self.differing.insert(id, mutant);
        }
        (self.differing.len() <= MAX_DIFFERING && !self.values.circuit().is_exhausted()).then_some(())
    }
}

/// Whether an instruction has no effect, provided that none of its operands is a pointer that differs. Of the extended
/// instructions, those with a pointer operand store through it.
fn is_function_of_operands(inst: &Instruction) -> bool {
    use spirv::GlslStd450Op::{Frexp, Modf};
    let stores = [Frexp, Modf].map(|function| Operand::LiteralExtInstInteger(function as u32));
    let is_math = inst.class.opcode == Op::ExtInst && !inst.operands.iter().any(|operand| stores.contains(operand));
    is_math || pure_result(inst).is_some()
}

/// Whether different operands often give an equal result.
fn may_hide_differences(op: Op) -> bool {
    use Op::*;
    let discards_bits = matches!(op, BitwiseAnd | BitwiseOr | ShiftRightLogical | ShiftRightArithmetic | UConvert);
    let decides = matches!(op, Select | LogicalAnd | LogicalOr | IEqual | ULessThan | SLessThan | UGreaterThanEqual);
    discards_bits || decides || matches!(op, UDiv | UMod)
}
