//! A module and its launch on their way through reduction.

use std::hash::{DefaultHasher, Hash, Hasher};

use airdiff_case::{Case, Launch};
use airdiff_interp::{Outcome, Program};
use airlift_air::entry::Entry;
use airlift_air::intrinsic::Intrinsic;
use airlift_air::ir::{Function, Inst, Module, Op, Type, TypeId, Value};
use airlift_air::{edit, verify};

use super::strip::strip;
use crate::{Failure, Subject};

#[derive(Clone)]
pub(super) struct Candidate {
    /// Its entry point is out of date between an edit and [`Candidate::finish`].
    pub subject: Subject,
    pub case: Case,
}

/// What the clean-up after an edit does with unused instructions and trivial phis.
#[derive(Clone, Copy)]
pub(super) enum DeadCode {
    Remove,
    /// One of them may be what fails, so each goes only by an edit of its own.
    Keep,
}

/// What reduction lowers, most important first.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Weight {
    pub instructions: u64,
    edges: usize,
    /// Globals, functions, parameters, metadata and bindings.
    declarations: usize,
    /// Instructions weigh more as operands than parameters, and those more than constants.
    operands: usize,
    threads: u64,
    bytes: u64,
}

impl Candidate {
    /// Cleans up after an edit. `None` if the module is no longer well-formed.
    ///
    /// The translator tidies with the same code. A fault there cannot falsify the result, which has to verify and
    /// to pass the test.
    pub fn finish(mut self, dead_code: DeadCode) -> Option<Self> {
        let module = &mut self.subject.module;
        for id in module.functions.keys() {
            if module.functions[id].is_defined() {
                module.functions[id] = tidied(module, module.functions[id].clone(), dead_code);
            }
        }
        let module = strip(module);
        verify::module(&module).ok()?;
        let entry = Entry::decode(&module, Some(&self.subject.name)).ok()?;
        Some(Self { subject: Subject::new(module, entry), case: self.case })
    }

    /// `None` if the launch is undefined, runs out of fuel, or is beyond the interpreter.
    pub fn interpret(&self, settings: &airdiff_interp::Settings) -> Option<Outcome> {
        let Subject { module, entry, .. } = &self.subject;
        let run = || Program::new(module, entry).ok()?.run(&self.case.launch, settings).ok();
        Failure::catch("the interpreter", run).ok()?
    }

    pub fn weight(&self) -> Weight {
        let mut weight = Weight { instructions: self.subject.instructions(), ..Weight::default() };
        weight.add_module(&self.subject.module);
        weight.add_launch(&self.case.launch);
        weight
    }

    /// Whether some buffer has more zeros than in `other`. That is the one gain that the weight does not show.
    pub fn has_more_zeros_than(&self, other: &Self) -> bool {
        let ours = &self.case.launch.buffers;
        let theirs = &other.case.launch.buffers;
        let zeros = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte == 0).count();
        // Most buffers are equal, and comparing them is much quicker than counting.
        let has_more_zeros = |ours: &[u8], theirs: &[u8]| ours != theirs && zeros(ours) > zeros(theirs);
        ours.keys().eq(theirs.keys())
            && ours.values().zip(theirs.values()).any(|(ours, theirs)| has_more_zeros(&ours.bytes, &theirs.bytes))
    }

    /// Tells candidates apart well enough not to try one twice.
    pub fn fingerprint(&self) -> u64 {
        let launch = &self.case.launch;
        let mut hasher = DefaultHasher::new();
        self.subject.module.to_string().hash(&mut hasher);
        (threads(launch), launch.threads_per_threadgroup).hash(&mut hasher);
        (&launch.constants, &launch.threadgroup_memory, &launch.aliases).hash(&mut hasher);
        // Buffers may be large, so their first word stands for their contents.
        for (index, buffer) in &launch.buffers {
            (index, buffer.bytes.len(), buffer.bytes.first_chunk::<4>(), buffer.offset).hash(&mut hasher);
        }
        hasher.finish()
    }
}

impl Weight {
    fn add_module(&mut self, module: &Module) {
        self.declarations += module.globals.len();
        self.declarations += module.metadata.nodes.values().map(|node| 1 + node.len()).sum::<usize>();
        for function in module.functions.values() {
            self.declarations += 1 + function.params.len();
            self.edges += function.blocks.values().map(|block| block.terminator.successors().len()).sum::<usize>();
            for operand in function.instructions().flat_map(|(_, inst)| &inst.args) {
                self.operands += match operand {
                    Value::Inst(_) => 2,
                    Value::Param(_) => 1,
                    Value::Const(_) => 0,
                };
            }
        }
    }

    fn add_launch(&mut self, launch: &Launch) {
        self.declarations += launch.buffers.len() + launch.constants.len() + launch.threadgroup_memory.len();
        // An alias weighs more than the copy that can take its place.
        self.declarations += 2 * launch.aliases.len();
        self.threads += threads(launch).into_iter().chain(launch.threads_per_threadgroup).map(u64::from).sum::<u64>();
        self.bytes += launch.buffers.values().map(|buffer| buffer.bytes.len() as u64).sum::<u64>();
        self.bytes += launch.threadgroup_memory.values().copied().map(u64::from).sum::<u64>();
    }
}

fn tidied(module: &Module, mut function: Function, dead_code: DeadCode) -> Function {
    match dead_code {
        DeadCode::Remove => edit::tidy(&mut function, |inst| may_have_effect(module, inst)),
        DeadCode::Keep => {
            let graph = edit::prune_phis(&mut function);
            edit::compact(&mut function, &graph, edit::Replacements::default(), |_| true);
        }
    }
    function
}

/// Whether an instruction may do more than give a value.
///
/// It goes by an intrinsic's signature, since the effects in the table of intrinsics may be the very fault.
pub(super) fn may_have_effect(module: &Module, inst: &Inst) -> bool {
    let Op::Call(callee) = inst.op else { return matches!(inst.op, Op::Store { .. } | Op::Atomic(..)) };
    let callee = &module.functions[callee];
    let takes_pointer = || callee.params.iter().any(|param| matches!(module.types[param.ty], Type::Pointer(_)));
    match callee.intrinsic {
        None => true,
        Some(Intrinsic::Hint | Intrinsic::IsConstantDefined) => false,
        Some(_) => inst.ty == TypeId::VOID || takes_pointer(),
    }
}

/// The threads of a launch along each axis, as [`Grid::Threads`](airdiff_case::Grid::Threads) counts them.
pub(super) fn threads(launch: &Launch) -> [u32; 3] {
    launch.threads().map(|count| u32::try_from(count).unwrap_or(u32::MAX))
}
