//! Unrolls the short loops whose trips must stand side by side for a later step: those that walk
//! through a buffer, whose accesses are then merged, and those with matrix products, which then share
//! shuffles. A small function also unrolls those over private arrays, which can then be promoted. Drivers
//! are left the rest, since a large module is slow to make and to validate.
//!
//! Only an innermost [`SimpleLoop`] with a constant trip count qualifies. Every lane makes the same
//! trips, so unrolling does not change which lanes meet.
//!
//! Each trip but the last becomes a copy of the body, with the exit taken out. The original blocks make the last trip,
//! with the back edge taken out, so the uses after the loop need no change:
//!
//! ```text
//!     loop: %i = phi [0, before], [%next, loop]       %next.1 = add 0, 1
//!           %next = add %i, 1                         %next.2 = add %next.1, 1
//!           br (%next < 3), loop, after               %next = add %next.2, 1
//! ```

use std::cell::LazyCell;

use airlift_air::cfg::{Dominators, Graph, LoopForest};
use airlift_air::edit::{self, Replacements};
use airlift_air::intrinsic::{Intrinsic, MatrixOp};
use airlift_air::ir::{AddressSpace, Block, BlockId, Function, InstId, Module, Op, Terminator, Type, Value};
use cranelift_entity::{EntityRef, SecondaryMap};

use super::calls::is_exchange;
use super::settings::Settings;
use super::trips::SimpleLoop;
use crate::error::Result;

const MAX_TRIPS: usize = 32;
/// The most instructions that a loop with matrix products may unroll to.
const MAX_WITH_PRODUCTS: usize = 900;
/// The most instructions that a loop through a buffer may unroll to.
const MAX_WITH_ACCESSES: usize = 640;
/// No loop is unrolled once the function is this large.
const MAX_FUNCTION: usize = 16_000;
/// Up to this size a function may also unroll the loops that index private arrays.
const MAX_SMALL_FUNCTION: usize = 1000;
/// The widest access that merging makes.
const MERGED_BYTES: u64 = 16;

/// A loop that is to be unrolled.
struct Choice {
    simple_loop: SimpleLoop,
    trips: usize,
}

/// Returns whether it unrolled anything. An outer loop may qualify on the next run.
pub(super) fn unroll(module: &mut Module, function: &mut Function, settings: Settings) -> Result<bool> {
    let choices = choose_loops(module, function, settings)?;
    if choices.is_empty() {
        return Ok(false);
    }
    let mut replacements = Replacements::default();
    for Choice { simple_loop, trips } in &choices {
        unroll_loop(function, simple_loop, *trips, &mut replacements);
    }
    let graph = edit::prune_phis(function);
    edit::compact(function, &graph, replacements, |inst| edit::has_effect(module, inst));
    Ok(true)
}

fn choose_loops(module: &Module, function: &Function, settings: Settings) -> Result<Vec<Choice>> {
    let mut choices: Vec<Choice> = Vec::new();
    let graph = Graph::of(function);
    let forest = LoopForest::new(&graph)?;
    if forest.loops.is_empty() {
        return Ok(choices);
    }
    // Most loops exit at their latch, and need no dominators.
    let dominators = LazyCell::new(|| Dominators::new(&graph));
    let dominates = |above, below| dominators.dominates(above, below);
    let mut room = MAX_FUNCTION.min(settings.budget).saturating_sub(function.size());
    // Deep loops run most often, so they have the first claim on the room.
    for id in (0..forest.loops.len()).rev().filter(|&id| forest.loops[id].is_innermost) {
        let Some(simple_loop) = SimpleLoop::find(&graph, &forest, id, dominates) else { continue };
        let size = simple_loop.size(function);
        // What is left of the room if the limit is `MAX_SMALL_FUNCTION` instead.
        let room_while_small = room.saturating_sub(MAX_FUNCTION - MAX_SMALL_FUNCTION);
        let most_instructions = size_limit(module, function, &simple_loop, settings, room_while_small).min(room);
        let most_trips = (most_instructions / size).min(MAX_TRIPS);
        // Where one loop exits straight into the header of another, both would rewrite that edge.
        let adjoins = |other: &Choice| {
            other.simple_loop.after == simple_loop.header() || simple_loop.after == other.simple_loop.header()
        };
        if most_trips > 0
            && let Some(trips) = simple_loop.trip_count(module, function, most_trips)
            && !choices.iter().any(adjoins)
        {
            room -= size * (trips - 1);
            choices.push(Choice { simple_loop, trips });
        }
    }
    Ok(choices)
}

/// The most instructions that this loop may unroll to, by what unrolling it would gain.
fn size_limit(
    module: &Module,
    function: &Function,
    simple_loop: &SimpleLoop,
    settings: Settings,
    room_while_small: usize,
) -> usize {
    let insts = || simple_loop.instructions(function).map(|id| &function.insts[id]);
    let calls = |is_wanted: fn(Intrinsic) -> bool| {
        insts().any(|inst| matches!(inst.op, Op::Call(id) if module.functions[id].intrinsic.is_some_and(is_wanted)))
    };
    let indexes_private_memory = || {
        let is_private = |ty| module.types[ty] == Type::Pointer(AddressSpace::THREAD);
        insts().any(|inst| matches!(inst.op, Op::Gep { .. }) && is_private(inst.ty))
    };
    // Accesses merge, and products share their shuffles, only within one block.
    let is_one_block = simple_loop.blocks.len() == 1;

    if !settings.unroll_exchanges && calls(is_exchange) {
        0
    } else if is_one_block && settings.unroll_exchanges && calls(is_product) {
        MAX_WITH_PRODUCTS
    } else if is_one_block && simple_loop.has_stride_below(module, function, MERGED_BYTES) {
        MAX_WITH_ACCESSES
    } else if room_while_small > 0 && indexes_private_memory() {
        room_while_small
    } else {
        0
    }
}

fn is_product(intrinsic: Intrinsic) -> bool {
    matches!(intrinsic, Intrinsic::Matrix(MatrixOp::Multiply | MatrixOp::MultiplyAccumulate))
}

/// A phi of the header.
struct Carried {
    phi: InstId,
    /// Its value on the trip that is being written.
    current: Value,
    /// Its input on the back edge, in terms of the original body.
    next: Value,
}

/// For each instruction of the loop, its value in the latest copy.
#[derive(Default)]
struct Copies(SecondaryMap<InstId, Option<Value>>);

impl Copies {
    fn get(&self, value: Value) -> Value {
        match value {
            Value::Inst(id) => self.0[id].unwrap_or(value),
            Value::Const(_) | Value::Param(_) => value,
        }
    }

    fn set(&mut self, original: InstId, copy: Value) {
        self.0[original] = Some(copy);
    }
}

fn unroll_loop(function: &mut Function, simple_loop: &SimpleLoop, trips: usize, replacements: &mut Replacements) {
    let header = simple_loop.header();
    let phi_count = edit::phi_count(function, header);
    let mut carried = Vec::with_capacity(phi_count);
    for phi in function.blocks[header].insts.drain(..phi_count) {
        // The verifier has checked that a phi has a value for each predecessor.
        let input = |from| edit::incoming(&function.insts[phi], from);
        if let (Some(current), Some(next)) = (input(simple_loop.before), input(simple_loop.latch)) {
            carried.push(Carried { phi, current, next });
        }
    }

    let mut copies = Copies::default();
    let mut previous = simple_loop.before;
    for _ in 1..trips {
        for value in &carried {
            copies.set(value.phi, value.current);
        }
        previous = peel_trip(function, simple_loop, previous, &mut copies);
        for value in &mut carried {
            value.current = copies.get(value.next);
        }
    }

    for value in carried {
        replacements.insert(value.phi, value.current);
    }
    function.blocks[simple_loop.exiting].terminator = Terminator::Jump(simple_loop.after);
}

/// Puts a copy of the body on the edge from `previous` to the header, and returns the copy's latch.
fn peel_trip(function: &mut Function, simple_loop: &SimpleLoop, previous: BlockId, copies: &mut Copies) -> BlockId {
    let header = simple_loop.header();
    // The copies are appended in order, so their numbers are known beforehand.
    let first_block = function.blocks.len();
    let copy_of = |block: BlockId| match simple_loop.blocks.iter().position(|&original| original == block) {
        Some(position) => BlockId::new(first_block + position),
        None => block,
    };
    for (original, number) in simple_loop.instructions(function).zip(function.insts.len()..) {
        copies.set(original, Value::Inst(InstId::new(number)));
    }

    let entering = &mut function.blocks[previous].terminator;
    entering.map_successors(|target| if target == header { copy_of(header) } else { target });
    for &block in &simple_loop.blocks {
        let Block { insts, mut terminator } = function.blocks[block].clone();
        if block == simple_loop.exiting {
            terminator = Terminator::Jump(simple_loop.stay);
        }
        if let Some(operand) = terminator.operand_mut() {
            *operand = copies.get(*operand);
        }
        // The back edge leads to the original header, until the next trip is put on it.
        terminator.map_successors(|target| if target == header { header } else { copy_of(target) });
        let copy = function.blocks.push(Block { insts: Vec::with_capacity(insts.len()), terminator });
        for id in insts {
            let mut inst = function.insts[id].clone();
            for arg in &mut inst.args {
                *arg = copies.get(*arg);
            }
            if let Op::Phi(predecessors) = &mut inst.op {
                for predecessor in predecessors {
                    *predecessor = copy_of(*predecessor);
                }
            }
            function.append(copy, inst);
        }
    }
    copy_of(simple_loop.latch)
}
