//! Nests any graph without duplicating a block.
//!
//! The body of the function, and of each loop, is a *region*: an acyclic graph of *items*, each a
//! block or a whole inner loop. An item with one way in is nested in the arm that leads to it. Any
//! other follows its immediate dominator, and control reaches it by falling out of the arms. If
//! paths that are bound elsewhere fall out there too, a flag guards it:
//!
//! ```text
//! a: br p, s, b          s_flag = false
//! b: br q, s, end        if p { s_flag = true } else { if q { s_flag = true } }
//! s: br end              if s_flag { s }
//! end:                   end
//! ```
//!
//! So each block runs once in an iteration, with every lane that reaches it, and the blocks after a
//! loop run when all lanes have left: the interpreter's rule. A label says which header of an
//! irreducible loop is next, and which exit a loop took.

use airlift_air::cfg::{self, Dominators, Graph, LoopForest};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::edges::Edges;
use crate::error::{Error, Result};
use crate::lir::{Effect, Exit, Functions, Stmt, Ty, Val, Var};

/// How deeply statements may nest, which bounds the recursion of every later step.
const MAX_DEPTH: usize = 256;
/// Where a path is bound that has nothing more to do in its region.
const END: usize = usize::MAX;

/// The items that the paths which fall out of a sequence are bound for.
type Pending = SmallVec<[usize; 4]>;

struct LoopPlan {
    /// Sorted, like `exits`.
    headers: Vec<usize>,
    exits: Vec<usize>,
    header_label: Var,
    exit_label: Var,
    synchronises: bool,
    /// Set if the loop is left by falling out of its body. Predication needs that form.
    repeat: Option<Var>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Item {
    /// The choice among the region's first blocks.
    Start,
    Block(usize),
    Loop(usize),
}

struct Region {
    id: Option<usize>,
    items: Vec<Item>,
    numbers: FxHashMap<Item, usize>,
    /// The flag of each item that has several ways in.
    flags: Vec<Option<Var>>,
    dominated: Vec<cfg::Edges>,
}

struct Nester<'a, 'f> {
    edges: &'a mut Edges<'f>,
    graph: &'a Graph,
    forest: &'a LoopForest,
    loops: Vec<LoopPlan>,
    guard_every_join: bool,
    obstacle: Option<&'static str>,
    depth: usize,
}

/// The tree, and what kept the graph from nesting as it was. With `force`, every join and every
/// loop goes through a flag.
pub(super) fn nest(
    edges: &mut Edges,
    graph: &Graph,
    functions: &Functions,
    force: bool,
) -> Result<(Vec<Stmt>, Option<&'static str>)> {
    let forest = LoopForest::new(graph)?;
    let waits = |&node: &Val| edges.function.nodes[node].op.effect(functions) == Effect::Synchronises;
    let waiting: Vec<bool> = edges.blocks.iter().map(|block| block.nodes.iter().any(waits)).collect();
    let plan = |(id, found): (usize, &cfg::Loop)| {
        let [headers, exits] =
            [found.headers.to_vec(), forest.exits(graph, id).map(|(_, to)| to).collect()].map(|mut blocks| {
                blocks.sort_unstable();
                blocks.dedup();
                blocks
            });
        let synchronises = found.blocks.iter().any(|&block| waiting[block]);
        let vars = &mut edges.function.vars;
        let repeat = (force || synchronises).then(|| vars.push(Ty::Bool));
        LoopPlan {
            headers,
            exits,
            header_label: vars.push(Ty::U32),
            exit_label: vars.push(Ty::U32),
            synchronises,
            repeat,
        }
    };
    let loops = forest.loops.iter().enumerate().map(plan).collect();
    let mut nester = Nester { edges, graph, forest: &forest, loops, guard_every_join: force, obstacle: None, depth: 0 };
    let mut body = Vec::new();
    nester.region(None, &mut body)?;
    Ok((body, nester.obstacle))
}

impl Nester<'_, '_> {
    /// The item of a region that holds a block; `None` if the block is outside.
    fn item_of(&self, region: Option<usize>, block: usize) -> Option<Item> {
        if self.forest.innermost[block] == region {
            return Some(Item::Block(block));
        }
        self.forest.around(block).find(|&id| self.forest.loops[id].parent == region).map(Item::Loop)
    }

    fn is_header(&self, region: Option<usize>, block: usize) -> bool {
        region.is_some_and(|id| self.loops[id].headers.binary_search(&block).is_ok())
    }

    fn first_blocks(&self, region: Option<usize>) -> &[usize] {
        region.map_or(&[0], |id| &self.loops[id].headers)
    }

    fn region(&mut self, id: Option<usize>, out: &mut Vec<Stmt>) -> Result<()> {
        let (mut items, mut numbers) = (vec![Item::Start], FxHashMap::default());
        let (mut successors, mut ways_in) = (Vec::new(), vec![0]);
        while let Some(&item) = items.get(successors.len()) {
            let targets = match item {
                Item::Start => self.first_blocks(id),
                Item::Block(block) => &self.graph.successors[block],
                Item::Loop(inner) => &self.loops[inner].exits,
            };
            let forward = targets.iter().filter(|&&to| item == Item::Start || !self.is_header(id, to));
            let number = |target: Item| {
                let number = *numbers.entry(target).or_insert_with(|| {
                    items.push(target);
                    ways_in.push(0);
                    items.len() - 1
                });
                ways_in[number] += 1;
                number
            };
            successors.push(forward.filter_map(|&to| self.item_of(id, to)).map(number).collect());
        }
        let dominated = Dominators::new(&Graph::new(successors)).children;
        let flags = ways_in.iter().map(|&ways| (ways > 1).then(|| self.edges.function.vars.push(Ty::Bool))).collect();
        self.sequence(&Region { id, items, numbers, flags, dominated }, smallvec![0], out).map(drop)
    }

    /// Emits the item that `pending` names, if it has one way in, and everything that it dominates.
    fn arm(&mut self, region: &Region, pending: Pending, out: &mut Vec<Stmt>) -> Result<Pending> {
        match pending[..] {
            [item] if item != END && region.flags[item].is_none() => self.sequence(region, pending, out),
            _ => Ok(pending),
        }
    }

    fn sequence(&mut self, region: &Region, mut pending: Pending, out: &mut Vec<Stmt>) -> Result<Pending> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(Error::limit(format_args!("control flow nests more than {MAX_DEPTH} deep")));
        }
        let (first, mut next) = (pending[0], pending.to_vec());
        while let Some(item) = next.pop() {
            let certain = pending[..] == [item] && (item == first || !self.guard_every_join);
            match region.flags[item].filter(|_| !certain) {
                Some(flag) => {
                    self.obstacle.get_or_insert("arms share a block");
                    let (reached, mut guarded) = (self.edges.get(flag, out), Vec::new());
                    pending.retain(|other| *other != item);
                    merge(&mut pending, self.sequence(region, smallvec![item], &mut guarded)?);
                    out.push(Stmt::If(reached, [guarded, Vec::new()]));
                }
                None => {
                    for &join in region.dominated[item].iter().rev() {
                        if let Some(flag) = region.flags[join] {
                            self.edges.set(flag, 0, out);
                            next.push(join);
                        }
                    }
                    pending = self.item(region, region.items[item], out)?;
                    next.extend(pending.iter().filter(|&&only| only != END && region.flags[only].is_none()));
                }
            }
        }
        self.depth -= 1;
        Ok(pending)
    }

    fn item(&mut self, region: &Region, item: Item, out: &mut Vec<Stmt>) -> Result<Pending> {
        match item {
            Item::Start => {
                let (label, blocks) =
                    (region.id.map(|id| self.loops[id].header_label), self.first_blocks(region.id).to_vec());
                if blocks.len() > 1 {
                    self.obstacle = Some("a loop is irreducible");
                }
                self.dispatch(region, label, &blocks, true, out)
            }
            Item::Loop(id) => {
                let (mut body, LoopPlan { repeat, synchronises, exit_label, .. }) = (Vec::new(), &self.loops[id]);
                let (repeat, synchronises, label, exits) =
                    (*repeat, *synchronises, *exit_label, self.loops[id].exits.clone());
                repeat.into_iter().for_each(|repeat| self.edges.set(repeat, 0, &mut body));
                self.region(Some(id), &mut body)?;
                out.push(Stmt::Loop { body, repeat, synchronises });
                if exits.len() > 1 {
                    self.obstacle.get_or_insert("a loop has several exit targets");
                }
                self.dispatch(region, Some(label), &exits, false, out)
            }
            Item::Block(block) => {
                self.edges.code(block, out);
                match self.edges.blocks[block].exit {
                    Exit::Return(_) => Ok(smallvec![END]),
                    Exit::Jump(to) => Ok(self.edge(region, block, to, out)),
                    Exit::Branch(condition, targets) => self.choose(region, condition, out, |this, side, arm| {
                        Ok(this.edge(region, block, targets[side], arm))
                    }),
                }
            }
        }
    }

    fn choose(
        &mut self,
        region: &Region,
        condition: Val,
        out: &mut Vec<Stmt>,
        mut start: impl FnMut(&mut Self, usize, &mut Vec<Stmt>) -> Result<Pending>,
    ) -> Result<Pending> {
        let mut arms = [Vec::new(), Vec::new()];
        let (then, otherwise) = (start(self, 0, &mut arms[0])?, start(self, 1, &mut arms[1])?);
        // After an arm that breaks, the other needs no nesting.
        if then.is_empty() != otherwise.is_empty() {
            let rest = std::mem::take(&mut arms[usize::from(then.is_empty())]);
            out.push(Stmt::If(condition, arms));
            out.extend(rest);
            return Ok(if then.is_empty() { otherwise } else { then });
        }
        let mut pending = self.arm(region, then, &mut arms[0])?;
        merge(&mut pending, self.arm(region, otherwise, &mut arms[1])?);
        out.push(Stmt::If(condition, arms));
        Ok(pending)
    }

    /// Goes to the one of `blocks` that the label names.
    fn dispatch(
        &mut self,
        region: &Region,
        label: Option<Var>,
        blocks: &[usize],
        starting: bool,
        out: &mut Vec<Stmt>,
    ) -> Result<Pending> {
        match (blocks, label) {
            (&[block], _) => Ok(self.go(region, block, starting, out)),
            ([], _) | (_, None) => Ok(smallvec![END]),
            (_, Some(var)) => {
                let halves: [&[usize]; 2] = blocks.split_at(blocks.len() / 2).into();
                let below = self.edges.is_below(var, halves[1][0], out);
                self.choose(region, below, out, |this, side, arm| {
                    this.dispatch(region, label, halves[side], starting, arm)
                })
            }
        }
    }

    fn edge(&mut self, region: &Region, from: usize, to: usize, out: &mut Vec<Stmt>) -> Pending {
        self.edges.cross(from, to, out);
        for left in self.forest.around(from).take_while(|&id| !self.forest.contains(id, to)) {
            self.edges.set(self.loops[left].exit_label, to, out);
        }
        if let Some(id) = self.forest.innermost[to].filter(|&id| self.is_header(Some(id), to)) {
            self.edges.set(self.loops[id].header_label, to, out);
        }
        self.go(region, to, false, out)
    }

    fn go(&mut self, region: &Region, to: usize, starting: bool, out: &mut Vec<Stmt>) -> Pending {
        let repeat = region.id.and_then(|id| self.loops[id].repeat);
        if !starting && self.is_header(region.id, to) {
            repeat.into_iter().for_each(|repeat| self.edges.set(repeat, 1, out));
            return smallvec![END];
        }
        match self.item_of(region.id, to).map(|item| region.numbers[&item]) {
            Some(item) => {
                region.flags[item].into_iter().for_each(|flag| self.edges.set(flag, 1, out));
                smallvec![item]
            }
            None if repeat.is_some() => smallvec![END],
            None => {
                out.push(Stmt::Break);
                Pending::new()
            }
        }
    }
}

fn merge(pending: &mut Pending, more: Pending) {
    pending.extend(more);
    pending.sort_unstable();
    pending.dedup();
}
