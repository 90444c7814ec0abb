//! Numbers the blocks of a function for the scheduler in `runtime/fibers.c`.
//!
//! Every edge goes up, except those back to a header of a loop. A loop is a strongly connected set of blocks, and its
//! headers are those with an edge from outside. It takes one range of numbers, and one more for the lanes that wait to
//! go round again:
//!
//! ```text
//! entry: br head             1
//! head:  br p, body, exit    2    its loop ends at 4
//! body:  br head             3
//! exit:                      5
//! ```
//!
//! The interpreter orders blocks in the same way with code of its own, so that the two check each other.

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
    /// The last number that was given out.
    last: u32,
}

pub(crate) fn positions(function: &Function) -> SecondaryMap<BlockId, Position> {
    let mut predecessors: SecondaryMap<BlockId, Vec<BlockId>> = SecondaryMap::new();
    for (id, block) in function.blocks.iter() {
        for target in block.terminator.successors() {
            predecessors[target].push(id);
        }
    }
    let mut numbering = Numbering { function, predecessors, positions: SecondaryMap::new(), last: 0 };
    numbering.number(&function.blocks.keys().collect::<Vec<_>>(), &[BlockId::ENTRY]);
    numbering.positions
}

/// An entry on the stack of a depth-first walk.
enum Visit {
    Enter(BlockId),
    Leave(BlockId),
}

impl Numbering<'_> {
    /// Numbers a region, whose edges to `headers` do not count.
    fn number(&mut self, region: &[BlockId], headers: &[BlockId]) {
        for component in self.components(region, headers) {
            let first = component[0];
            let has_cycle =
                component.len() > 1 || (!headers.contains(&first) && self.predecessors[first].contains(&first));
            if !has_cycle {
                self.last += 1;
                self.positions[first].number = self.last;
                continue;
            }
            let is_entered = |&block: &BlockId| self.predecessors[block].iter().any(|from| !component.contains(from));
            let inner_headers: Vec<_> = component.iter().copied().filter(is_entered).collect();
            self.number(&component, &inner_headers);
            self.last += 1;
            for header in inner_headers {
                self.positions[header].loop_end = self.last;
            }
        }
    }

    /// The strongly connected sets of a region, each after those that lead to it. This is Kosaraju's algorithm: in
    /// reverse postorder, walking backwards from a block reaches just its own set.
    fn components(&self, region: &[BlockId], headers: &[BlockId]) -> Vec<Vec<BlockId>> {
        let postorder = self.postorder(region, headers);
        let mut unplaced = EntitySet::new();
        unplaced.extend(postorder.iter().copied());
        let mut components = Vec::new();
        for first in postorder.into_iter().rev() {
            if !unplaced.remove(first) {
                continue;
            }
            let mut component = vec![first];
            let mut next = 0;
            while next < component.len() && !headers.contains(&component[next]) {
                for &source in &self.predecessors[component[next]] {
                    if unplaced.remove(source) {
                        component.push(source);
                    }
                }
                next += 1;
            }
            components.push(component);
        }
        components
    }

    fn postorder(&self, region: &[BlockId], headers: &[BlockId]) -> Vec<BlockId> {
        let mut unseen = EntitySet::new();
        unseen.extend(region.iter().copied());
        let mut order = Vec::new();
        let mut stack: Vec<_> = headers.iter().copied().map(Visit::Enter).collect();
        while let Some(visit) = stack.pop() {
            match visit {
                Visit::Enter(block) if unseen.remove(block) => {
                    stack.push(Visit::Leave(block));
                    let targets = self.function.blocks[block].terminator.successors().into_iter();
                    stack.extend(targets.filter(|target| !headers.contains(target)).map(Visit::Enter));
                }
                Visit::Enter(_) => {}
                Visit::Leave(block) => order.push(block),
            }
        }
        order
    }
}
