//! Compares each analysis with its definition, on random graphs that have irreducible loops and unreachable blocks.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::{Dominators, Edges, Graph, LoopForest};

fn random_graphs() -> impl Iterator<Item = Graph> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    (0..2000).map(move |_| {
        let blocks = random.random_range(2..14);
        let mut successors = vec![Edges::new(); blocks];
        for targets in &mut successors {
            for _ in 0..random.random_range(1..4) {
                // The entry has no predecessor.
                targets.push(random.random_range(1..blocks));
            }
        }
        Graph::new(successors)
    })
}

/// Whether a path of at least one edge leads from `from` to `to`, with every block after `from` allowed.
fn has_path(graph: &Graph, from: usize, to: usize, is_allowed: impl Fn(usize) -> bool) -> bool {
    let mut reached = vec![false; graph.len()];
    let mut work = vec![from];
    while let Some(block) = work.pop() {
        for &target in &graph.successors[block] {
            if is_allowed(target) && !reached[target] {
                reached[target] = true;
                work.push(target);
            }
        }
    }
    reached[to]
}

#[test]
fn a_block_dominates_those_that_no_path_reaches_without_it() {
    for graph in random_graphs() {
        let dominators = Dominators::new(&graph);
        for below in 1..graph.len() {
            assert_eq!(dominators.is_reachable(below), has_path(&graph, 0, below, |_| true));
        }
        for &below in &graph.order[1..] {
            for above in 0..graph.len() {
                let expected = above == 0 || !has_path(&graph, 0, below, |block| block != above);
                assert_eq!(dominators.dominates(above, below), expected, "{:?}", graph.successors);
            }
        }
    }
}

#[test]
fn a_frontier_holds_the_joins_just_outside_a_subtree() {
    for graph in random_graphs() {
        let dominators = Dominators::new(&graph);
        let frontiers = dominators.frontiers(&graph);
        for &block in &graph.order {
            for &join in &graph.order {
                let reaches = graph.predecessors[join].iter().any(|&from| dominators.dominates(block, from));
                let is_inside = block != join && dominators.dominates(block, join);
                assert_eq!(frontiers[block].contains(&join), reaches && !is_inside, "{:?}", graph.successors);
            }
        }
    }
}

#[test]
fn a_block_is_in_a_loop_for_as_long_as_it_is_on_a_cycle() {
    for graph in random_graphs() {
        let forest = LoopForest::new(&graph).unwrap();
        for &block in &graph.order {
            // Each loop takes the edges to its headers away from the loops inside it.
            let mut headers = Vec::new();
            let around: Vec<usize> = forest.around(block).collect();
            for &id in around.iter().rev() {
                let connects = |from, to| has_path(&graph, from, to, |other| !headers.contains(&other));
                let mut component = graph.order.clone();
                component.retain(|&other| connects(block, other) && connects(other, block));
                assert_eq!(forest.loops[id].blocks, component, "{:?}", graph.successors);
                headers.extend(forest.loops[id].headers.iter().copied());
            }
            assert!(!has_path(&graph, block, block, |other| !headers.contains(&other)), "{:?}", graph.successors);
        }
    }
}

/// A chain in which every block can also leave to one last block takes the iterative algorithm quadratic time.
#[test]
fn a_long_chain_with_a_common_exit() {
    let exit = 300_000;
    let mut successors: Vec<Edges> = (0..exit).map(|block| Edges::from_buf([block + 1, exit])).collect();
    successors.push(Edges::new());
    let dominators = Dominators::new(&Graph::new(successors));
    assert_eq!(dominators.parent[exit], 0);
    assert!((1..exit).all(|block| dominators.parent[block] == block - 1 && dominators.dominates(1, block)));
}
