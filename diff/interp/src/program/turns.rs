//! The order in which the lanes of a simdgroup take the blocks of a function.
//!
//! Each block has a *turn*, and of the lanes that wait, those with the earliest turn run. Turns follow
//! the edges, and the blocks of a loop have consecutive ones. Lanes that go back to a header wait
//! for a turn after the loop's last block, and so the next iteration starts when this one is over:
//!
//! ```text
//! entry: br head                       0
//! head:  br p, out, body               1
//! body:  br q, head, end               2
//!        (next iteration)              3
//! out:   br end                        4    once, with the lanes of every iteration
//! end:                                 5
//! ```
//!
//! A loop is a strongly connected set of blocks, and its headers are those that are entered from
//! outside. What is still strongly connected without the edges to its headers is an inner loop.

use std::ops::Range;

use airlift_air::ir::{Block, Function};
use cranelift_entity::EntityRef;

use crate::stop::{Unsupported, within};

const MAX_DEPTH: u64 = 64;

/// The turns of one function. Blocks go by their indices.
pub(super) struct Turns {
    /// The blocks that can be reached, each after those that dominate it.
    pub order: Vec<usize>,
    turns: Vec<u32>,
    /// For a header, the turns of the blocks of its loop.
    loops: Vec<Option<Range<u32>>>,
}

impl Turns {
    pub fn new(function: &Function) -> Result<Self, Unsupported> {
        let targets = |block: &Block| block.terminator.successors().iter().map(|target| target.index()).collect();
        let successors: Vec<Vec<usize>> = function.blocks.values().map(targets).collect();
        let count = successors.len();
        let mut search = Search {
            successors,
            predecessors: vec![Vec::new(); count],
            open: vec![true; count],
            next_turn: 0,
            result: Self { order: Vec::new(), turns: vec![0; count], loops: vec![None; count] },
        };
        let order = search.reverse_postorder(&[0]);
        search.open.fill(false);
        for &block in &order {
            for &target in &search.successors[block] {
                search.predecessors[target].push(block);
            }
        }
        search.place(&order, &[0], 0)?;
        Ok(Self { order, ..search.result })
    }

    pub fn turn(&self, block: usize) -> u32 {
        self.turns[block]
    }

    pub fn is_header(&self, block: usize) -> bool {
        self.loops[block].is_some()
    }

    /// The turn that lanes wait for once they have taken an edge.
    pub fn turn_after(&self, from: usize, to: usize) -> u32 {
        match &self.loops[to] {
            Some(turns) if turns.contains(&self.turns[from]) => turns.end,
            _ => self.turns[to],
        }
    }
}

/// Finds the loops with Kosaraju's algorithm, from the outermost inwards.
struct Search {
    successors: Vec<Vec<usize>>,
    predecessors: Vec<Vec<usize>>,
    /// The blocks that the current walk may still enter. None is open between walks.
    open: Vec<bool>,
    next_turn: u32,
    result: Turns,
}

impl Search {
    fn set_open(&mut self, blocks: &[usize], open: bool) {
        for &block in blocks {
            self.open[block] = open;
        }
    }

    /// Closes a block, and says whether it was open.
    fn enter(&mut self, block: usize) -> bool {
        std::mem::take(&mut self.open[block])
    }

    /// Walks the open blocks from `roots`, which no edge enters.
    fn reverse_postorder(&mut self, roots: &[usize]) -> Vec<usize> {
        self.set_open(roots, false);
        let mut order = Vec::new();
        // Each block on the stack has the number of its successors that are still to be tried.
        let mut stack: Vec<_> = roots.iter().map(|&root| (root, self.successors[root].len())).collect();
        while let Some((block, left)) = stack.pop() {
            let Some(left) = left.checked_sub(1) else {
                order.push(block);
                continue;
            };
            stack.push((block, left));
            let target = self.successors[block][left];
            if self.enter(target) {
                stack.push((target, self.successors[target].len()));
            }
        }
        order.reverse();
        order
    }

    /// The strongly connected sets, without the edges to `headers`, each after those that lead to it.
    fn components(&mut self, blocks: &[usize], headers: &[usize]) -> Vec<Vec<usize>> {
        self.set_open(blocks, true);
        let order = self.reverse_postorder(headers);
        self.set_open(blocks, true);
        self.set_open(headers, false);
        let mut components: Vec<_> = headers.iter().map(|&header| vec![header]).collect();
        // Walking backwards from each block in that order reaches just its component.
        for root in order {
            if !self.enter(root) {
                continue;
            }
            let mut component = vec![root];
            let mut next = 0;
            while let Some(&block) = component.get(next) {
                for &source in &self.predecessors[block] {
                    if self.open[source] {
                        self.open[source] = false;
                        component.push(source);
                    }
                }
                next += 1;
            }
            components.push(component);
        }
        components
    }

    /// Gives turns to the blocks of a loop, or of the whole function.
    fn place(&mut self, blocks: &[usize], headers: &[usize], depth: u64) -> Result<(), Unsupported> {
        within(depth, MAX_DEPTH, "levels of loops")?;
        for (position, component) in self.components(blocks, headers).into_iter().enumerate() {
            let first = component[0];
            let start = self.next_turn;
            let is_header = position < headers.len();
            let has_cycle = component.len() > 1 || self.successors[first].contains(&first);
            if is_header || !has_cycle {
                self.result.turns[first] = start;
            } else {
                self.set_open(&component, true);
                let is_entered = |&block: &usize| self.predecessors[block].iter().any(|&from| !self.open[from]);
                let inner: Vec<usize> = component.iter().copied().filter(is_entered).collect();
                self.place(&component, &inner, depth + 1)?;
                for header in inner {
                    self.result.loops[header] = Some(start..self.next_turn);
                }
            }
            // For a loop, this is the turn in which lanes wait for the next iteration.
            self.next_turn += 1;
        }
        Ok(())
    }
}
