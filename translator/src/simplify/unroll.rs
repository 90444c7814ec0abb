//! Unrolls the short loops whose trips must stand side by side for a later step: those that walk
//! through a buffer, whose accesses are then merged, and those with matrix products, which then share
//! shuffles. A small function also unrolls those over private arrays. Drivers are left the rest, since a
//! large module is slow to make and to validate.
//!
//! Only an innermost loop with one back edge and one exit qualifies. Every lane makes the same
//! trips, so unrolling does not change which lanes meet.

use airlift_air::cfg::{Dominators, Graph, LoopForest};
use airlift_air::intrinsic::{Intrinsic, MatrixOp};
use airlift_air::ir::{AddressSpace, Block, BlockId, Function, InstId, Module, Op, Terminator, Type, Value};
use cranelift_entity::{EntityRef, SecondaryMap};

use super::Settings;
use super::calls::is_exchange;
use super::tidy::{self, Replacements};
use super::trips::Shape;
use crate::error::Result;

const MAX_TRIPS: usize = 32;
/// The most instructions that a loop may unroll to.
const MAX_WITH_PRODUCTS: usize = 900;
const MAX_WITH_ACCESSES: usize = 640;
/// No loop is unrolled once the function is this large.
const MAX_FUNCTION: usize = 16_000;
/// Up to this size a function may also unroll the loops that index private arrays.
const MAX_SMALL_FUNCTION: usize = 1000;
/// The widest access that merging makes.
const MERGED_BYTES: u64 = 16;

pub(super) fn unroll(module: &mut Module, function: &mut Function, settings: Settings) -> Result<bool> {
    let graph = Graph::of(function);
    let forest = LoopForest::new(&graph)?;
    if forest.loops.is_empty() {
        return Ok(false);
    }
    let dominators = Dominators::new(&graph);
    let mut room = MAX_FUNCTION.min(settings.budget).saturating_sub(function.size());
    let mut chosen: Vec<(Shape, usize)> = Vec::new();
    // Deep loops run most often, so they have the first claim on the room.
    for id in (0..forest.loops.len()).rev().filter(|&id| forest.loops[id].is_innermost) {
        let Some(shape) = shape(&graph, &forest, &dominators, id) else { continue };
        let size: usize = shape.blocks.iter().map(|&block| function.blocks[block].insts.len() + 1).sum();
        let spare = (room + MAX_SMALL_FUNCTION).saturating_sub(MAX_FUNCTION);
        let most = (allowance(module, function, &shape, settings, spare).min(room) / size).min(MAX_TRIPS);
        let touches = |other: &Shape| other.after == shape.blocks[0] || shape.after == other.blocks[0];
        if most > 0
            && let Some(trips) = shape.trips(module, function, most)
            && !chosen.iter().any(|(other, _)| touches(other))
        {
            room -= size * (trips - 1);
            chosen.push((shape, trips));
        }
    }
    // The original blocks make the last trip, so uses after the loop need no change.
    let mut replacements = Replacements::default();
    chosen.iter().for_each(|(shape, trips)| peel(function, shape, *trips, &mut replacements));
    if !chosen.is_empty() {
        let graph = tidy::prune_phis(function);
        tidy::compact(module, function, &graph, replacements);
    }
    Ok(!chosen.is_empty())
}

fn shape(graph: &Graph, forest: &LoopForest, dominators: &Dominators, id: usize) -> Option<Shape> {
    let found = &forest.loops[id];
    let (&[header], mut exits) = (&found.headers[..], forest.exits(graph, id)) else { return None };
    let (Some((exiting, after)), None) = (exits.next(), exits.next()) else { return None };
    let (&[a, b], &[then, otherwise]) = (&graph.predecessors[header][..], &graph.successors[exiting][..]) else {
        return None;
    };
    let (before, latch) = if forest.contains(id, a) { (b, a) } else { (a, b) };
    let stay = if then == after { otherwise } else { then };
    let [before, latch_id, exiting_id, stay, after] = [before, latch, exiting, stay, after].map(BlockId::new);
    let blocks = found.blocks.iter().copied().map(BlockId::new).collect();
    (dominators.dominates(exiting, latch) && found.blocks[0] == header).then_some(Shape {
        blocks,
        before,
        latch: latch_id,
        exiting: exiting_id,
        stay,
        after,
    })
}

/// How many instructions unrolling this loop is worth. A small function has `spare` room.
fn allowance(module: &Module, function: &Function, shape: &Shape, settings: Settings, spare: usize) -> usize {
    let mut intrinsics = shape.instructions(function).filter_map(|id| match function.insts[id].op {
        Op::Call(callee) => module.functions[callee].intrinsic,
        _ => None,
    });
    let is_product =
        |intrinsic| matches!(intrinsic, Intrinsic::Matrix(MatrixOp::Multiply | MatrixOp::MultiplyAccumulate));
    let indexes_array = |id: InstId| {
        matches!(function.insts[id].op, Op::Gep { .. })
            && module.types[function.insts[id].ty] == Type::Pointer(AddressSpace::THREAD)
    };
    match (settings.unroll_exchanges, shape.blocks.len()) {
        (false, _) if intrinsics.any(is_exchange) => 0,
        (true, 1) if intrinsics.any(is_product) => MAX_WITH_PRODUCTS,
        (_, 1) if shape.creeps(module, function, MERGED_BYTES) => MAX_WITH_ACCESSES,
        _ if spare > 0 && shape.instructions(function).any(indexes_array) => spare,
        _ => 0,
    }
}

/// Puts a copy of the body before the loop for each trip but the last, and breaks the back edge.
fn peel(function: &mut Function, shape: &Shape, trips: usize, replacements: &mut Replacements) {
    let header = shape.blocks[0];
    let phi_count = tidy::phi_count(function, header);
    let phis: Vec<InstId> = function.blocks[header].insts.drain(..phi_count).collect();
    let inputs = |function: &Function, from| {
        phis.iter().filter_map(|&id| tidy::incoming(&function.insts[id], from)).collect::<Vec<_>>()
    };
    let (mut state, next) = (inputs(function, shape.before), inputs(function, shape.latch));
    let body: Vec<InstId> = shape.instructions(function).collect();
    let (mut from, mut copies) = (shape.before, SecondaryMap::<InstId, Option<Value>>::new());
    for _ in 1..trips {
        let first = function.blocks.len();
        let new_block = |block: BlockId| {
            shape.blocks.iter().position(|&old| old == block).map_or(block, |at| BlockId::new(first + at))
        };
        function.blocks[from]
            .terminator
            .map_successors(|target| if target == header { new_block(header) } else { target });
        phis.iter().zip(&state).for_each(|(&phi, &value)| copies[phi] = Some(value));
        (function.insts.len()..).zip(&body).for_each(|(new, &old)| copies[old] = Some(Value::Inst(InstId::new(new))));
        let copy = |value: Value| if let Value::Inst(id) = value { copies[id].unwrap_or(value) } else { value };
        for &block in &shape.blocks {
            let Block { insts, mut terminator } = function.blocks[block].clone();
            if block == shape.exiting {
                terminator = Terminator::Jump(shape.stay);
            }
            terminator.operand_mut().into_iter().for_each(|value| *value = copy(*value));
            terminator.map_successors(|target| if target == header { header } else { new_block(target) });
            let new = function.blocks.push(Block { insts: Vec::with_capacity(insts.len()), terminator });
            for id in insts {
                let mut inst = function.insts[id].clone();
                inst.args.iter_mut().for_each(|arg| *arg = copy(*arg));
                if let Op::Phi(blocks) = &mut inst.op {
                    blocks.iter_mut().for_each(|block| *block = new_block(*block));
                }
                function.append(new, inst);
            }
        }
        (state, from) = (next.iter().map(|&value| copy(value)).collect(), new_block(shape.latch));
    }
    phis.iter().zip(state).for_each(|(&phi, value)| replacements.insert(phi, value));
    function.blocks[shape.exiting].terminator = Terminator::Jump(shape.after);
}
