//! Drops steps whose result is unused, and lets values that live within one block share registers.
//!
//! A register takes a kibibyte for each simdgroup, so sharing is what keeps a large kernel in the cache.

use super::step::{Action, Block, Exit, Reg, Routine};
use crate::value::Cell;

/// Renumbers the registers. Gives the contents of the first ones, which are constant, and the number of all.
pub(super) fn allocate(routines: &mut [Routine], known: &[Option<Cell>]) -> (Vec<Cell>, usize) {
    let mut uses = vec![0u32; known.len()];
    for block in routines.iter_mut().flat_map(|routine| &mut routine.blocks) {
        operands(block).for_each(|reg| uses[reg.index()] += 1);
    }
    for routine in routines.iter_mut() {
        let mut blocks: Vec<_> = routine.blocks.iter_mut().collect();
        blocks.sort_by_key(|block| std::cmp::Reverse(block.turn));
        blocks.into_iter().for_each(|block| prune(block, &mut uses));
    }

    let (mut constants, mut names) = (Vec::new(), vec![None; known.len()]);
    for (index, cell) in known.iter().enumerate().filter(|&(index, _)| uses[index] > 0) {
        names[index] = cell.map(|_| Reg(constants.len() as u32));
        constants.extend(cell);
    }
    let mut namer = Namer { names, count: constants.len() as u32, here: vec![0; known.len()], uses };
    for routine in routines {
        routine.params.iter_mut().chain(&mut routine.results).for_each(|reg| namer.rename(reg));
        let mut shared = Vec::new();
        routine.blocks.iter_mut().for_each(|block| namer.block(block, &mut shared));
    }
    (constants, namer.count as usize)
}

/// The registers that the exit and the edges of a block read.
fn final_operands<'a>(exit: &'a mut Exit, edges: &'a mut [super::step::Edge]) -> impl Iterator<Item = &'a mut Reg> {
    let tested = match exit {
        Exit::Branch(reg) | Exit::Switch(reg, _) => std::slice::from_mut(reg),
        Exit::Return(regs) => regs,
        Exit::Jump | Exit::Unreachable => &mut [],
    };
    tested.iter_mut().chain(edges.iter_mut().flat_map(|edge| &mut edge.copies).map(|(_, source)| source))
}

fn operands(block: &mut Block) -> impl Iterator<Item = &mut Reg> {
    let of_steps = block.steps.iter_mut().flat_map(|step| &mut step.args);
    of_steps.chain(final_operands(&mut block.exit, &mut block.edges))
}

fn prune(block: &mut Block, uses: &mut [u32]) {
    block.steps.reverse();
    block.steps.retain_mut(|step| {
        let is_used = step.results.iter().any(|reg| uses[reg.index()] > 0);
        match step.action {
            Action::Pure(_) | Action::Builtin(..) if !is_used => {
                step.args.iter().for_each(|reg| uses[reg.index()] -= 1);
                return false;
            }
            Action::Atomic(_) if !is_used => step.results.clear(),
            _ => {}
        }
        true
    });
    block.steps.reverse();
}

struct Namer {
    names: Vec<Option<Reg>>,
    count: u32,
    uses: Vec<u32>,
    /// The uses that are still to come in the current block.
    here: Vec<u32>,
}

impl Namer {
    fn fresh(&mut self) -> Reg {
        self.count += 1;
        Reg(self.count - 1)
    }

    fn rename(&mut self, reg: &mut Reg) {
        let name = self.names[reg.index()].unwrap_or_else(|| self.fresh());
        self.names[reg.index()] = Some(name);
        *reg = name;
    }

    /// `shared` are the registers that the blocks of this function take turns with.
    fn block(&mut self, block: &mut Block, shared: &mut Vec<Reg>) {
        operands(block).for_each(|reg| self.here[reg.index()] += 1);
        let mut free = shared.clone();
        let mut borrowed = rustc_hash::FxHashSet::default();
        for step in &mut block.steps {
            for result in step.results.iter().filter(|reg| self.here[reg.index()] == self.uses[reg.index()]) {
                let name = free.pop().unwrap_or_else(|| {
                    shared.push(Reg(self.count));
                    self.count += 1;
                    Reg(self.count - 1)
                });
                self.names[result.index()] = Some(name);
                borrowed.insert(*result);
            }
            step.args.iter().for_each(|reg| self.here[reg.index()] -= 1);
            for reg in step.args.iter_mut().chain(&mut step.results) {
                let is_over = self.here[reg.index()] == 0 && borrowed.remove(reg);
                self.rename(reg);
                free.extend(is_over.then_some(*reg));
            }
        }
        for reg in final_operands(&mut block.exit, &mut block.edges) {
            self.here[reg.index()] -= 1;
            self.rename(reg);
        }
        block.edges.iter_mut().flat_map(|edge| &mut edge.copies).for_each(|(target, _)| self.rename(target));
    }
}
