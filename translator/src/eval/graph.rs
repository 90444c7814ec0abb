//! Runs a function that is a graph of blocks.
//!
//! A graph does not say where threads rejoin, so this follows the rule that structuring has to keep: within one iteration
//! of a loop a block runs once, after all that can lead to it, and with every thread that has come to it. The blocks
//! after a loop run when all threads have left.

use airlift_air::cfg::{Edges, Graph, LoopForest};
use cranelift_entity::SecondaryMap;

use super::machine::{Column, Frame, Machine, Thread};
use super::outcome::Halt;
use crate::lir::{Block, BlockId, Exit, Op, Val};

/// Where the threads of one call are.
struct Walk<'a> {
    blocks: &'a [Block],
    forest: LoopForest,
    /// For the function, and then for each loop: its own blocks and one header of each inner loop, in an order in which
    /// every edge of an iteration leads forwards.
    orders: Vec<Vec<BlockId>>,
    /// The threads that have come to each block. At a header, they wait for the next iteration.
    waiting: Vec<Vec<Thread>>,
    /// What each phi gives when it next runs.
    incoming: SecondaryMap<Val, Column>,
}

impl<'a> Walk<'a> {
    fn new(blocks: &'a [Block]) -> Result<Self, Halt> {
        let graph = Block::graph(blocks);
        let forest = LoopForest::new(&graph).map_err(|_| Halt::TooDeep)?;
        let owners = [None].into_iter().chain((0..forest.loops.len()).map(Some));
        let orders = owners.map(|owner| order_within(&graph, &forest, owner)).collect();
        Ok(Self { blocks, forest, orders, waiting: vec![Vec::new(); blocks.len()], incoming: SecondaryMap::new() })
    }
}

/// The inner loop of `owner` that holds a block, if the block is not its own.
fn inner_loop(forest: &LoopForest, owner: Option<usize>, block: BlockId) -> Option<usize> {
    forest.around(block).find(|&id| forest.loops[id].parent == owner)
}

/// Sorts the body of a loop or of the function, with each inner loop shrunk to its first header.
fn order_within(graph: &Graph, forest: &LoopForest, owner: Option<usize>) -> Vec<BlockId> {
    let shrunk = |block| inner_loop(forest, owner, block).map_or(block, |inner| forest.loops[inner].headers[0]);
    let (blocks, headers) = match owner {
        Some(id) => (&forest.loops[id].blocks, &forest.loops[id].headers[..]),
        None => (&graph.order, &[][..]),
    };
    // The function's entry is in no loop, so it can stand before the headers as the root of a loop's body. It is taken
    // out again at the end.
    let mut successors = vec![Edges::new(); graph.len()];
    successors[0] = headers.into();
    for &from in blocks {
        let is_inside = |to: BlockId| owner.is_none_or(|id| forest.contains(id, to));
        let forward = graph.successors[from].iter().copied().filter(|&to| is_inside(to) && !headers.contains(&to));
        successors[shrunk(from)].extend(forward.map(shrunk));
    }
    let mut order = Graph::new(successors).order;
    if owner.is_some() {
        order.remove(0);
    }
    order
}

impl Machine<'_> {
    pub(super) fn run_graph(&mut self, frame: &mut Frame, blocks: &[Block], threads: Vec<Thread>) -> Result<(), Halt> {
        let mut walk = Walk::new(blocks)?;
        self.run_iteration(frame, &mut walk, None, vec![(0, threads)])
    }

    /// Runs the body of a loop, or of the function, once. `starts` has the threads at each of its first blocks.
    fn run_iteration(
        &mut self,
        frame: &mut Frame,
        walk: &mut Walk,
        owner: Option<usize>,
        mut starts: Vec<(BlockId, Vec<Thread>)>,
    ) -> Result<(), Halt> {
        for block in walk.orders[owner.map_or(0, |id| id + 1)].clone() {
            if let Some(inner) = inner_loop(&walk.forest, owner, block) {
                self.run_graph_loop(frame, walk, inner)?;
                continue;
            }
            let mut threads = match starts.iter_mut().find(|(start, _)| *start == block) {
                Some((_, threads)) => std::mem::take(threads),
                None => std::mem::take(&mut walk.waiting[block]),
            };
            if !threads.is_empty() {
                threads.sort_unstable();
                self.run_block(frame, walk, block, &threads)?;
            }
        }
        Ok(())
    }

    fn run_graph_loop(&mut self, frame: &mut Frame, walk: &mut Walk, id: usize) -> Result<(), Halt> {
        loop {
            let headers = walk.forest.loops[id].headers.iter();
            let starts: Vec<_> = headers.map(|&header| (header, std::mem::take(&mut walk.waiting[header]))).collect();
            if starts.iter().all(|(_, threads)| threads.is_empty()) {
                return Ok(());
            }
            self.run_iteration(frame, walk, Some(id), starts)?;
        }
    }

    fn run_block(&mut self, frame: &mut Frame, walk: &mut Walk, id: BlockId, threads: &[Thread]) -> Result<(), Halt> {
        self.spend()?;
        let block = &walk.blocks[id];
        for &node in &block.nodes {
            if frame.function.nodes[node].op != Op::Phi {
                self.run_node(frame, node, threads)?;
                continue;
            }
            for &thread in threads {
                frame.set_result(node, 0, thread, walk.incoming[node].get(thread));
            }
        }
        match &block.exit {
            Exit::Jump(target) => self.cross_edge(frame, walk, id, *target, threads),
            Exit::Branch(condition, [then, otherwise]) => {
                let (taking, others) = self.split(frame, *condition, threads);
                self.cross_edge(frame, walk, id, *then, &taking);
                self.cross_edge(frame, walk, id, *otherwise, &others);
            }
            Exit::Return(values) => {
                for (position, &value) in values.iter().enumerate() {
                    for &thread in threads {
                        let bits = self.operand(frame, value, thread);
                        frame.results[position].set(thread, bits);
                    }
                }
            }
        }
        Ok(())
    }

    fn cross_edge(&self, frame: &Frame, walk: &mut Walk, from: BlockId, to: BlockId, threads: &[Thread]) {
        let nodes = &frame.function.nodes;
        let target = &walk.blocks[to];
        let edge = target.predecessors.iter().position(|&predecessor| predecessor == from).unwrap_or(0);
        for &phi in target.nodes.iter().filter(|&&node| nodes[node].op == Op::Phi) {
            let value = nodes[phi].args[edge];
            // The last value stands for an undefined one, as after structuring, so that both phases give the same bits.
            if nodes[value].op == Op::Undef {
                continue;
            }
            for &thread in threads {
                walk.incoming[phi].set(thread, self.operand(frame, value, thread));
            }
        }
        walk.waiting[to].extend(threads);
    }
}
