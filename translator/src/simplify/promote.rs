//! Turns private memory into SSA values, as LLVM's `mem2reg` does, with a variable for each of the [`Cells`].
//!
//! It is the construction of Cytron and others. Phis go on the iterated dominance frontier of the stores. Then a walk
//! down the dominator tree keeps the current value of each cell: a store sets it, and a load is replaced by it.
//!
//! ```text
//!     entry: store 1, %p                  entry:
//!            br %c, then, join                   br %c, then, join
//!     then:  store 2, %p                  then:
//!     join:  %x = load %p                 join:  %x = phi [1, entry], [2, then]
//! ```
//!
//! The allocas and their address arithmetic stay, and the next folding finds them dead.

use airlift_air::cfg::{Dominators, Edges, Graph};
use airlift_air::edit::Replacements;
use airlift_air::ir::{BlockId, Function, Inst, InstId, Module, Op, Value};
use cranelift_entity::EntityRef;

use super::candidates::Candidates;
use super::cell_editor::CellEditor;
use super::cells::Cells;

/// Returns whether it promoted anything. It promotes nothing if the phis would take the function past `budget`.
pub(super) fn promote(module: &mut Module, function: &mut Function, candidates: &Candidates, budget: usize) -> bool {
    let cells = Cells::find(module, function, candidates);
    if cells.cells.is_empty() {
        return false;
    }
    let graph = Graph::of(function);
    let dominators = Dominators::new(&graph);
    let usages = find_usages(module, function, &cells);
    let Some(phis) = place_phis(function, &cells, usages, &dominators.frontiers(&graph), budget) else { return false };

    let mut current = CurrentValues::new(&cells);
    let mut replacements = Replacements::default();
    for index in dominators.preorder() {
        let block = BlockId::new(index);
        current.enter(index, dominators.parent[index]);
        for phi in &phis[index] {
            current.set(phi.cell, Value::Inst(phi.inst));
        }
        let new_phis = phis[index].iter().map(|phi| phi.inst).collect();
        let old_insts = std::mem::replace(&mut function.blocks[block].insts, new_phis);
        let mut editor = CellEditor { module, function, block };
        for id in old_insts {
            let Some(access) = cells.accesses[id] else {
                editor.function.blocks[block].insts.push(id);
                continue;
            };
            let inst = &editor.function.insts[id];
            let before = current.get(access.cell());
            if matches!(inst.op, Op::Store { .. }) {
                let after = editor.write(before, access.offset(), inst.args[0]);
                current.set(access.cell(), after);
            } else {
                replacements.insert(id, editor.read(before, access.offset(), inst.ty));
            }
        }
        // The phis of the successors get the values at the end of this block.
        for phi in graph.successors[index].iter().flat_map(|&successor| &phis[successor]) {
            if let Inst { op: Op::Phi(blocks), args, .. } = &mut function.insts[phi.inst] {
                blocks.push(block);
                args.push(current.get(phi.cell));
            }
        }
    }
    replacements.apply_everywhere(function);
    true
}

/// How the blocks use a cell.
#[derive(Clone, Default)]
struct Usage {
    /// The blocks that store to it.
    stores: Vec<usize>,
    /// Whether any block needs the value that the cell has on entering it. If none does, the cell needs no phi.
    is_live_in: bool,
}

fn find_usages(module: &Module, function: &Function, cells: &Cells) -> Vec<Usage> {
    let mut usages = vec![Usage::default(); cells.cells.len()];
    for (block, contents) in &function.blocks {
        for &id in &contents.insts {
            let Some(access) = cells.accesses[id] else { continue };
            let usage = &mut usages[access.cell()];
            // After a block's first store, its accesses see that block's own value.
            if usage.stores.last() == Some(&block.index()) {
                continue;
            }
            let inst = &function.insts[id];
            if matches!(inst.op, Op::Store { .. }) {
                usage.stores.push(block.index());
                // A store of another type may cover only a part, and keep the rest.
                usage.is_live_in |= module.type_of(function, inst.args[0]) != cells.cells[access.cell()].ty;
            } else {
                usage.is_live_in = true;
            }
        }
    }
    usages
}

/// A new phi, which has no inputs and is in no block yet.
#[derive(Clone, Copy)]
struct Phi {
    cell: usize,
    inst: InstId,
}

/// The new phis of each block; `None` if they exceed the budget.
fn place_phis(
    function: &mut Function,
    cells: &Cells,
    usages: Vec<Usage>,
    frontiers: &[Edges],
    budget: usize,
) -> Option<Vec<Vec<Phi>>> {
    let mut phis: Vec<Vec<Phi>> = vec![Vec::new(); frontiers.len()];
    for (cell, usage) in usages.into_iter().enumerate().filter(|(_, usage)| usage.is_live_in) {
        let mut definitions = usage.stores;
        while let Some(block) = definitions.pop() {
            for &join in &frontiers[block] {
                // The cells are done one after another, so a block's phi for this one would be its last.
                if phis[join].last().is_some_and(|phi| phi.cell == cell) {
                    continue;
                }
                let inst = function.insts.push(Inst::new(Op::Phi(Vec::new()), cells.cells[cell].ty, []));
                phis[join].push(Phi { cell, inst });
                definitions.push(join);
            }
        }
        if function.insts.len() > budget {
            return None;
        }
    }
    Some(phis)
}

/// The value of each cell during a preorder walk of the dominator tree.
struct CurrentValues {
    values: Vec<Value>,
    /// Each cell that the open blocks have set, with the value that it had before.
    undo_log: Vec<(usize, Value)>,
    /// The path from the entry down to the current block.
    scopes: Vec<Scope>,
}

struct Scope {
    block: usize,
    /// Where this block's part of the undo log starts.
    first_change: usize,
}

impl CurrentValues {
    fn new(cells: &Cells) -> Self {
        let values = cells.cells.iter().map(|cell| cell.initial).collect();
        Self { values, undo_log: Vec::new(), scopes: Vec::new() }
    }

    /// Goes back to the values at the end of `dominator`, and opens its child `block`.
    fn enter(&mut self, block: usize, dominator: usize) {
        while let Some(scope) = self.scopes.pop_if(|scope| scope.block != dominator) {
            for (cell, earlier) in self.undo_log.drain(scope.first_change..).rev() {
                self.values[cell] = earlier;
            }
        }
        self.scopes.push(Scope { block, first_change: self.undo_log.len() });
    }

    fn get(&self, cell: usize) -> Value {
        self.values[cell]
    }

    fn set(&mut self, cell: usize, value: Value) {
        self.undo_log.push((cell, self.values[cell]));
        self.values[cell] = value;
    }
}
