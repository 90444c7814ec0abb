//! Finds the block at which the ways of a branch meet: its immediate post-dominator.
//!
//! Few branches are ever in doubt, so this builds no tree. It takes one path from the branch to a return, on which each
//! post-dominator must lie. The first block of that path which no other way leads past is the immediate one.

use crate::machine::state::Machine;
use crate::program::{Block, Exit};

impl Machine<'_> {
    /// The first block that every path from `block` to a return passes through, if there is one.
    pub(super) fn meeting(&mut self, routine: usize, block: usize) -> Option<usize> {
        let blocks = &self.program.routines[routine].blocks;
        *self.meetings.entry((routine, block)).or_insert_with(|| post_dominator(blocks, block))
    }
}

fn post_dominator(blocks: &[Block], start: usize) -> Option<usize> {
    let path = path_to_return(blocks, start)?;
    let mut positions = vec![None; blocks.len()];
    for (position, &block) in path.iter().enumerate() {
        positions[block] = Some(position);
    }

    let mut seen = vec![false; blocks.len()];
    // The last block of the path that can be reached from those before `position`, without touching the path between.
    let mut farthest = 0;
    for (position, &block) in path.iter().enumerate() {
        if position > 0 && position == farthest {
            return Some(block);
        }
        let mut stack = vec![block];
        while let Some(block) = stack.pop() {
            if let Exit::Return(_) = blocks[block].exit {
                return None;
            }
            for edge in &blocks[block].edges {
                if let Some(reached) = positions[edge.target] {
                    farthest = farthest.max(reached);
                } else if !seen[edge.target] {
                    seen[edge.target] = true;
                    stack.push(edge.target);
                }
            }
        }
    }
    None
}

/// The blocks of a shortest path from `start` to a return, with both ends.
fn path_to_return(blocks: &[Block], start: usize) -> Option<Vec<usize>> {
    let mut parents = vec![None; blocks.len()];
    let mut queue = vec![start];
    let mut next = 0;
    while let Some(&block) = queue.get(next) {
        if let Exit::Return(_) = blocks[block].exit {
            let mut path: Vec<usize> = std::iter::successors(Some(block), |&block| parents[block]).collect();
            path.reverse();
            return Some(path);
        }
        for edge in &blocks[block].edges {
            if edge.target != start && parents[edge.target].is_none() {
                parents[edge.target] = Some(block);
                queue.push(edge.target);
            }
        }
        next += 1;
    }
    None
}
