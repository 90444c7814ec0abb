//! What every way of structuring shares: phis become variables that edges assign.
//!
//! A phi reads its variable where it stood, so phis that swap need no care.

use rustc_hash::FxHashMap;

use crate::lir::{Block, Exit, Function, Op, Prim, Stmt, Ty, Val, Var, append};

pub(super) struct Edges<'a> {
    pub function: &'a mut Function,
    pub blocks: Vec<Block>,
    /// The variable and value of each assignment on an edge.
    copies: FxHashMap<(usize, usize), Vec<(Var, Val)>>,
}

impl<'a> Edges<'a> {
    pub fn new(function: &'a mut Function) -> Self {
        let blocks = std::mem::take(&mut function.blocks);
        let mut copies = FxHashMap::<_, Vec<_>>::default();
        for (to, block) in blocks.iter().enumerate() {
            for &id in &block.nodes {
                if function.nodes[id].op == Op::Phi {
                    let var = function.vars.push(function.nodes[id].ty);
                    function.nodes[id].op = Op::Get(var);
                    let args = std::mem::take(&mut function.nodes[id].args);
                    for (&from, value) in block.predecessors.iter().zip(args) {
                        if function.nodes[value].op != Op::Undef {
                            copies.entry((from, to)).or_default().push((var, value));
                        }
                    }
                }
            }
            if let Exit::Return(values) = &block.exit {
                for &value in values.iter().skip(function.results.len()) {
                    function.results.push(function.vars.push(function.nodes[value].ty));
                }
            }
        }
        Self { function, blocks, copies }
    }

    /// The nodes of a block, and the results if it returns.
    pub fn code(&mut self, block: usize, out: &mut Vec<Stmt>) {
        self.blocks[block].nodes.iter().for_each(|&node| append(out, node));
        if let Exit::Return(values) = &self.blocks[block].exit {
            for (&value, var) in values.iter().zip(self.function.results.clone()) {
                append(out, self.function.add(Op::Set(var), Ty::Void, &[value]));
            }
        }
    }

    /// The assignments to the phis of `to`.
    pub fn cross(&mut self, from: usize, to: usize, out: &mut Vec<Stmt>) {
        for &(var, value) in self.copies.get(&(from, to)).into_iter().flatten() {
            append(out, self.function.add(Op::Set(var), Ty::Void, &[value]));
        }
    }

    pub fn set(&mut self, var: Var, value: usize, out: &mut Vec<Stmt>) {
        let value = self.function.add(Op::Const(value as u64), self.function.vars[var], &[]);
        append(out, self.function.add(Op::Set(var), Ty::Void, &[value]));
    }

    pub fn get(&mut self, var: Var, out: &mut Vec<Stmt>) -> Val {
        let value = self.function.add(Op::Get(var), self.function.vars[var], &[]);
        append(out, value);
        value
    }

    /// Whether the label in `var` is below `bound`.
    pub fn is_below(&mut self, var: Var, bound: usize, out: &mut Vec<Stmt>) -> Val {
        let args = [self.get(var, out), self.function.add(Op::Const(bound as u64), Ty::U32, &[])];
        let below = self.function.add(Op::Prim(Prim::Ult), Ty::Bool, &args);
        append(out, below);
        below
    }
}
