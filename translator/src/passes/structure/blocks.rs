//! What both ways of structuring share: the blocks of a function as statements, with variables in the place of phis.
//!
//! Each edge assigns the variables of its target's phis, and each phi becomes a read of its variable where it stood.
//! An edge assigns only values, never one variable to another, so phis that swap need no care.

use rustc_hash::FxHashMap;

use crate::lir::{Block, BlockId, Exit, Function, Op, Prim, Stmt, Ty, Val, Var, append};

/// The methods append statements to `out`.
pub(super) struct Blocks<'a> {
    pub function: &'a mut Function,
    pub list: Vec<Block>,
    /// The variables that a returning block leaves the results in.
    pub results: Vec<Var>,
    /// The assignments on each edge, by the blocks that it joins.
    assignments: FxHashMap<(BlockId, BlockId), Vec<(Var, Val)>>,
}

impl<'a> Blocks<'a> {
    pub fn new(function: &'a mut Function, list: Vec<Block>) -> Self {
        let results = function.results.iter().map(|&ty| function.vars.push(ty)).collect();
        let mut assignments = FxHashMap::<_, Vec<_>>::default();
        for (to, block) in list.iter().enumerate() {
            for &id in &block.nodes {
                let node = &mut function.nodes[id];
                if node.op != Op::Phi {
                    continue;
                }
                let var = function.vars.push(node.ty);
                node.op = Op::Get(var);
                for (&from, value) in block.predecessors.iter().zip(std::mem::take(&mut node.args)) {
                    // Whatever the variable holds already will do for an undefined value.
                    if function.nodes[value].op != Op::Undef {
                        assignments.entry((from, to)).or_default().push((var, value));
                    }
                }
            }
        }
        Self { function, list, results, assignments }
    }

    /// The nodes of a block. If it returns, its results are assigned too.
    pub fn append_block(&mut self, block: BlockId, out: &mut Vec<Stmt>) {
        for &node in &self.list[block].nodes {
            append(out, node);
        }
        if let Exit::Return(values) = &self.list[block].exit {
            for (&var, &value) in self.results.iter().zip(values) {
                assign(self.function, var, value, out);
            }
        }
    }

    /// The assignments to the phis of `to`.
    pub fn cross_edge(&mut self, from: BlockId, to: BlockId, out: &mut Vec<Stmt>) {
        for &(var, value) in self.assignments.get(&(from, to)).into_iter().flatten() {
            assign(self.function, var, value, out);
        }
    }

    /// A variable that says whether control is bound somewhere.
    pub fn new_flag(&mut self) -> Var {
        self.function.vars.push(Ty::BOOL)
    }

    /// A variable that holds the number of a block.
    pub fn new_label(&mut self) -> Var {
        self.function.vars.push(Ty::U32)
    }

    pub fn set_flag(&mut self, flag: Var, value: bool, out: &mut Vec<Stmt>) {
        let value = self.function.add(Op::Const(value.into()), Ty::BOOL, &[]);
        assign(self.function, flag, value, out);
    }

    pub fn set_label(&mut self, label: Var, block: BlockId, out: &mut Vec<Stmt>) {
        let number = self.number(block);
        assign(self.function, label, number, out);
    }

    pub fn get(&mut self, var: Var, out: &mut Vec<Stmt>) -> Val {
        let value = self.function.add(Op::Get(var), self.function.vars[var], &[]);
        append(out, value);
        value
    }

    /// Whether the block that `label` names has a lower number than `bound`.
    pub fn is_below(&mut self, label: Var, bound: BlockId, out: &mut Vec<Stmt>) -> Val {
        let args = [self.get(label, out), self.number(bound)];
        let is_below = self.function.add(Op::Prim(Prim::Ult), Ty::BOOL, &args);
        append(out, is_below);
        is_below
    }

    fn number(&mut self, block: BlockId) -> Val {
        self.function.add(Op::Const(block as u64), Ty::U32, &[])
    }
}

fn assign(function: &mut Function, var: Var, value: Val, out: &mut Vec<Stmt>) {
    append(out, function.add(Op::Set(var), Ty::VOID, &[value]));
}
