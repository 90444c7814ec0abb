//! The function being written: its scopes, its variables and the labels that merge them.
//!
//! Statements assign variables freely. Each label starts with a phi for every variable, each edge
//! adds an operand to those, and [`edit::remove_trivial_phis`] drops the phis that merge nothing. So any graph is
//! in SSA form without a dominator tree.

use std::mem;

use airlift_air::edit;
use airlift_air::ir::{Block, BlockId, FuncId, Function, Inst, InstId, Op, Terminator, TypeId, Value};

use crate::builder::Generator;
use crate::range::Range;
use crate::regions::Pointer;
use crate::values::Datum;

/// The widest set of threads that is known to take the same path, or to hold the same value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Agreement {
    None,
    Simdgroup,
    Threadgroup,
}

/// What the enclosing statements allow.
#[derive(Clone, Copy)]
pub(crate) struct Context {
    pub agreement: Agreement,
    /// Whether it is settled which lanes run together. It is not in a divergent irreducible loop.
    pub converges: bool,
    /// How often a thread can get here.
    pub trips: u32,
    pub depth: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    /// A number that stays within a range.
    Data(Range),
    /// An element of one of two arrays of the same shape.
    Pointer([Pointer; 2]),
    /// The `i32` that counts a loop's iterations.
    Counter(Agreement),
    /// State that only the statement which declared it touches.
    Private,
}

#[derive(Clone, Copy)]
pub(crate) struct Variable {
    pub value: Value,
    pub kind: Kind,
}

#[derive(Clone)]
pub(crate) struct Label {
    pub block: BlockId,
    phis: Vec<InstId>,
}

/// A label that nested statements may leave for, if enough threads agree to.
#[derive(Clone)]
pub(crate) struct Target {
    pub label: Label,
    pub agreement: Agreement,
}

/// The parameters that every helper starts with.
#[derive(Clone, Copy)]
pub(crate) struct Inherited {
    /// A word that differs between threads.
    pub varying: Value,
    /// A word that the threadgroup agrees on.
    pub uniform: Value,
}

pub(crate) struct Body {
    pub function: Function,
    /// `None` in the kernel.
    pub inherited: Option<Inherited>,
    pub context: Context,
    /// The values in scope.
    pub pool: Vec<Datum>,
    /// The derived pointers in scope.
    pub pointers: Vec<Pointer>,
    /// The pointers that are valid in the whole function.
    pub roots: Vec<Pointer>,
    /// The first is the hash.
    pub variables: Vec<Variable>,
    pub targets: Vec<Target>,
    /// Where the kernel's early returns may go.
    pub exit: Option<Label>,
    pub block: BlockId,
    /// What runs before the entry block's own instructions.
    prologue: Vec<InstId>,
    pub writes_prologue: bool,
}

impl Body {
    pub fn new(mut function: Function, inherited: Option<Inherited>) -> Self {
        Self {
            block: function.blocks.push(Block::default()),
            function,
            inherited,
            context: Context { agreement: Agreement::Threadgroup, converges: true, trips: 1, depth: 0 },
            pool: Vec::new(),
            pointers: Vec::new(),
            roots: Vec::new(),
            variables: Vec::new(),
            targets: Vec::new(),
            exit: None,
            prologue: Vec::new(),
            writes_prologue: false,
        }
    }

    pub fn append(&mut self, inst: Inst) -> Value {
        if !self.writes_prologue {
            return self.function.append(self.block, inst);
        }
        let id = self.function.insts.push(inst);
        self.prologue.push(id);
        Value::Inst(id)
    }
}

impl Generator<'_> {
    pub fn in_kernel(&self) -> bool {
        self.body.inherited.is_none()
    }

    /// Writes straight-line code at the start of the function, where nothing else is in scope.
    pub fn in_prologue<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let was = mem::replace(&mut self.body.writes_prologue, true);
        let hidden = (mem::take(&mut self.body.pool), mem::take(&mut self.body.variables));
        let result = write(self);
        (self.body.pool, self.body.variables) = hidden;
        self.body.writes_prologue = was;
        result
    }

    /// Writes code whose values go out of scope after it. Those that nothing used reach the output.
    pub fn scope<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let (values, pointers, context) = (self.body.pool.len(), self.body.pointers.len(), self.body.context);
        self.body.context.depth += 1;
        let result = write(self);
        for datum in self.body.pool.split_off(values) {
            if !datum.used {
                self.observe(datum);
            }
        }
        self.body.pointers.truncate(pointers);
        self.body.context = context;
        result
    }

    /// Adds a variable, and returns its position.
    pub fn declare(&mut self, value: Value, kind: Kind) -> usize {
        self.body.variables.push(Variable { value, kind });
        self.body.variables.len() - 1
    }

    /// A new block that merges the variables declared so far.
    pub fn label(&mut self) -> Label {
        let block = self.body.function.blocks.push(Block::default());
        let types: Vec<_> = self.body.variables.iter().map(|variable| self.ty(variable.value)).collect();
        let function = &mut self.body.function;
        let phis: Vec<_> =
            types.into_iter().map(|ty| function.insts.push(Inst::new(Op::Phi(vec![]), ty, []))).collect();
        function.blocks[block].insts.clone_from(&phis);
        Label { block, phis }
    }

    /// Goes on writing at a label.
    pub fn enter(&mut self, label: &Label) {
        self.body.block = label.block;
        for (variable, &phi) in self.body.variables.iter_mut().zip(&label.phis) {
            variable.value = Value::Inst(phi);
        }
    }

    /// Ends the block with a terminator that has an edge to each of `labels`.
    pub fn terminate(&mut self, terminator: Terminator, labels: &[&Label]) {
        self.spent += 1;
        let body = &mut self.body;
        body.function.blocks[body.block].terminator = terminator;
        for (&phi, variable) in labels.iter().flat_map(|label| label.phis.iter().zip(&body.variables)) {
            let phi = &mut body.function.insts[phi];
            if let Op::Phi(predecessors) = &mut phi.op {
                predecessors.push(body.block);
                phi.args.push(variable.value);
            }
        }
    }

    pub fn jump(&mut self, label: &Label) {
        self.terminate(Terminator::Jump(label.block), &[label]);
    }

    pub fn branch(&mut self, condition: Value, yes: &Label, no: &Label) {
        self.terminate(Terminator::Branch(condition, [yes.block, no.block]), &[yes, no]);
    }

    /// Writes code that runs only where `condition` holds.
    pub fn when(&mut self, condition: Value, agreement: Agreement, write: impl FnOnce(&mut Self)) {
        let (then, join) = (self.label(), self.label());
        self.branch(condition, &then, &join);
        self.arm(&then, &join, agreement, write);
        self.enter(&join);
    }

    /// Writes the code from `start` to `end`, for threads that got there with this much agreement.
    pub fn arm(&mut self, start: &Label, end: &Label, agreement: Agreement, write: impl FnOnce(&mut Self)) {
        self.enter(start);
        self.scope(|this| {
            this.body.context.agreement = this.body.context.agreement.min(agreement);
            write(this);
        });
        self.jump(end);
    }

    /// Adds the finished function to the module, and goes on with `next`.
    pub fn finish_function(&mut self, next: Body) -> FuncId {
        let Body { mut function, mut prologue, .. } = mem::replace(&mut self.body, next);
        prologue.sort_by_key(|&id| !matches!(function.insts[id].op, Op::Alloca { .. }));
        function.blocks[BlockId::ENTRY].insts.splice(0..0, prologue);
        // Blocks are neither merged nor reordered, and hints stay, so that the translator's passes meet all of those.
        edit::remove_trivial_phis(&mut function);
        edit::remove_dead_code(&mut function, |inst| inst.ty == TypeId::VOID || edit::has_effect(&self.module, inst));
        self.module.functions.push(function)
    }
}
