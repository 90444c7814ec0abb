//! Scopes, variables, and the labels that merge them.
//!
//! Statements assign variables freely. Each label starts with a phi for every variable, and each edge adds an operand to
//! those. So any graph is in SSA form without a dominator tree. For `if (c) x = 1;` with the variables `x` and `y`:
//!
//! ```text
//! entry:  br %c, then, join
//! then:   %x1 = phi [%x0, entry]               %y1 = phi [%y0, entry]
//! join:   %x2 = phi [%x0, entry], [1, then]    %y2 = phi [%y0, entry], [%y1, then]
//! ```
//!
//! When the function is finished, the phis that merge nothing are dropped: here, all but `%x2`.

use std::mem;

use airlift_air::edit;
use airlift_air::ir::{Block, BlockId, FuncId, Inst, Op, Terminator, TypeId, Value};

use crate::state::{Body, Generator, Label, Uniformity, Variable, VariableKind};

impl Generator<'_> {
    /// Whether the function being written is the kernel. Only there can code reach arguments and built-ins.
    pub fn in_kernel(&self) -> bool {
        self.body.inherited.is_none()
    }

    /// Writes straight-line code at the start of the function, where nothing else is in scope.
    pub fn in_prologue<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let wrote_prologue = mem::replace(&mut self.body.writes_prologue, true);
        let values = mem::take(&mut self.body.values);
        let variables = mem::take(&mut self.body.variables);
        let result = write(self);
        self.body.values = values;
        self.body.variables = variables;
        self.body.writes_prologue = wrote_prologue;
        result
    }

    /// Writes code whose values go out of scope after it. Those that nothing used reach the output.
    pub fn scope<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer_values = self.body.values.len();
        let outer_pointers = self.body.pointers.len();
        let outer_tables = self.body.tables.len();
        let context = self.body.context;
        self.body.context.depth += 1;
        let result = write(self);
        for operand in self.body.values.split_off(outer_values) {
            if !operand.used {
                self.observe(operand);
            }
        }
        self.body.pointers.truncate(outer_pointers);
        self.body.tables.truncate(outer_tables);
        self.body.context = context;
        result
    }

    /// Adds a variable, and returns its position.
    pub fn declare(&mut self, value: Value, kind: VariableKind) -> usize {
        self.body.variables.push(Variable { value, kind });
        self.body.variables.len() - 1
    }

    /// A new block that merges the variables declared so far.
    pub fn label(&mut self) -> Label {
        let mut phis = Vec::new();
        for variable in &self.body.variables {
            let phi = Inst::new(Op::Phi(Vec::new()), self.ty(variable.value), []);
            phis.push(self.body.function.insts.push(phi));
        }
        let block = self.body.function.blocks.push(Block::default());
        self.body.function.blocks[block].insts.clone_from(&phis);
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
        self.instructions += 1;
        let body = &mut self.body;
        body.function.blocks[body.block].terminator = terminator;
        for label in labels {
            // The variables that were declared after the label have no phi there, and end with this edge.
            for (&phi, variable) in label.phis.iter().zip(&body.variables) {
                let phi = &mut body.function.insts[phi];
                if let Op::Phi(predecessors) = &mut phi.op {
                    predecessors.push(body.block);
                    phi.args.push(variable.value);
                }
            }
        }
    }

    pub fn jump(&mut self, label: &Label) {
        self.terminate(Terminator::Jump(label.block), &[label]);
    }

    pub fn branch(&mut self, condition: Value, yes: &Label, no: &Label) {
        self.terminate(Terminator::Branch(condition, [yes.block, no.block]), &[yes, no]);
    }

    /// Writes code that runs only where `condition` holds, which is as uniform as `uniformity` says.
    pub fn if_then(&mut self, condition: Value, uniformity: Uniformity, write: impl FnOnce(&mut Self)) {
        let then = self.label();
        let join = self.label();
        self.branch(condition, &then, &join);
        self.arm(&then, &join, uniformity, write);
        self.enter(&join);
    }

    /// Writes an arm for each of two items. The first runs where `condition` holds.
    pub fn if_else<T>(
        &mut self,
        condition: Value,
        uniformity: Uniformity,
        items: [T; 2],
        write: impl Fn(&mut Self, T),
    ) {
        let arms = [self.label(), self.label()];
        let join = self.label();
        self.branch(condition, &arms[0], &arms[1]);
        for (arm, item) in arms.iter().zip(items) {
            self.arm(arm, &join, uniformity, |this| write(this, item));
        }
        self.enter(&join);
    }

    /// Writes the code from `start` to `end`, for threads whose branch there was as uniform as `uniformity` says.
    pub fn arm(&mut self, start: &Label, end: &Label, uniformity: Uniformity, write: impl FnOnce(&mut Self)) {
        self.enter(start);
        self.scope(|this| {
            this.body.context.uniformity = this.body.context.uniformity.min(uniformity);
            write(this);
        });
        self.jump(end);
    }

    /// Adds the finished function to the module, and goes on with `next`.
    pub fn finish_function(&mut self, next: Body) -> FuncId {
        let Body { mut function, mut prologue, .. } = mem::replace(&mut self.body, next);
        // A compiler puts the allocas first.
        prologue.sort_by_key(|&id| !matches!(function.insts[id].op, Op::Alloca { .. }));
        function.blocks[BlockId::ENTRY].insts.splice(0..0, prologue);
        // Blocks are neither merged nor reordered, and hints stay, so that the translator's passes meet all of those.
        edit::remove_trivial_phis(&mut function);
        edit::remove_dead_code(&mut function, |inst| inst.ty == TypeId::VOID || edit::has_effect(&self.module, inst));
        self.module.functions.push(function)
    }
}
