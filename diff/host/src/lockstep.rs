//! Numbers the blocks of a function for the scheduler in `runtime/fibers.c`.
//!
//! Every edge goes up, except those back to the head of a loop. A loop is a strongly connected set of
//! blocks, and its heads are those with an edge from outside. It takes one range of numbers, and one
//! more for the lanes that wait to go round again.

use airlift_air::ir::{BlockId, Function};
use cranelift_entity::{EntitySet, SecondaryMap};

/// Where a lane waits before a block.
#[derive(Clone, Copy, Default)]
pub(crate) struct Position {
    pub number: u32,
    /// Where it waits first, if it comes by a back edge.
    pub loop_end: u32,
}

struct Numbering<'a> {
    function: &'a Function,
    predecessors: SecondaryMap<BlockId, Vec<BlockId>>,
    positions: SecondaryMap<BlockId, Position>,
    last: u32,
}

pub(crate) fn positions(function: &Function) -> SecondaryMap<BlockId, Position> {
    let mut predecessors: SecondaryMap<BlockId, Vec<BlockId>> = SecondaryMap::new();
    for (id, block) in function.blocks.iter() {
        block.terminator.successors().into_iter().for_each(|target| predecessors[target].push(id));
    }
    let mut numbering = Numbering { function, predecessors, positions: SecondaryMap::new(), last: 0 };
    numbering.number(&function.blocks.keys().collect::<Vec<_>>(), &[BlockId::ENTRY]);
    numbering.positions
}

impl Numbering<'_> {
    /// Numbers a region, whose edges to `heads` do not count, by Kosaraju's two walks.
    fn number(&mut self, region: &[BlockId], heads: &[BlockId]) {
        let mut unseen = EntitySet::new();
        unseen.extend(region.iter().copied());
        let (mut finished, mut left) = (Vec::new(), EntitySet::new());
        let mut stack: Vec<_> = heads.iter().map(|&head| (head, false)).collect();
        while let Some((block, is_done)) = stack.pop() {
            if is_done {
                finished.push(block);
            } else if unseen.remove(block) {
                left.insert(block);
                stack.push((block, true));
                let targets = self.function.blocks[block].terminator.successors().into_iter();
                stack.extend(targets.filter(|target| !heads.contains(target)).map(|target| (target, false)));
            }
        }
        for first in finished.into_iter().rev() {
            if !left.remove(first) {
                continue;
            }
            let (mut component, mut next) = (vec![first], 0);
            while let Some(&block) = component.get(next).filter(|block| !heads.contains(block)) {
                component.extend(self.predecessors[block].iter().filter(|&&source| left.remove(source)));
                next += 1;
            }
            if component.len() == 1 && (heads.contains(&first) || !self.predecessors[first].contains(&first)) {
                self.last += 1;
                self.positions[first].number = self.last;
                continue;
            }
            let is_entered = |&block: &BlockId| self.predecessors[block].iter().any(|it| !component.contains(it));
            let inner: Vec<_> = component.iter().copied().filter(is_entered).collect();
            self.number(&component, &inner);
            self.last += 1;
            inner.into_iter().for_each(|head| self.positions[head].loop_end = self.last);
        }
    }
}
