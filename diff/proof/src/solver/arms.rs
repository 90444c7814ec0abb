//! Proves that it makes no difference which arm of a branch runs.
//!
//! A translation moves a vector in one access if its address is aligned, and otherwise piece by piece. A change that
//! only sends an aligned address the slow way is harmless. The proof lists the bytes that each arm loads and stores,
//! and shows that the lists are the same.

use rspirv::dr::Instruction;
use spirv::{Op, Word};

use super::body::{Block, loaded, stored};
use super::circuit::Bit;
use super::numbers::{Number, constant, resized};
use super::values::Values;
use crate::edit::pure_result;
use crate::graph::operands;

/// The bits of an offset in bytes, which is a 32-bit index times a small stride.
const OFFSET_BITS: usize = 40;

/// One byte of a buffer that is loaded or stored.
struct Byte {
    binding: u32,
    offset: Number,
    value: Number,
}

/// All that one arm does, in order.
#[derive(Default)]
struct Effects {
    loads: Vec<Byte>,
    stores: Vec<Byte>,
    /// Each local variable that it stores to, and the value.
    locals: Vec<(Word, Number)>,
}

/// The arms of the branch that ends a block, if each is one block and both go on to the same.
pub(super) fn arms<'a>(values: &Values<'a>, block: usize) -> Option<[&'a Block; 2]> {
    let blocks = &values.body.blocks;
    let branch = blocks[block].instructions.last().filter(|inst| inst.class.opcode == Op::BranchConditional)?;
    let arm = |label| blocks.iter().find(|arm| arm.label == label && arm.predecessors == [block]);
    let mut targets = operands(branch).skip(1);
    let arms = [arm(targets.next()?)?, arm(targets.next()?)?];
    (arms[0].instructions.last() == arms[1].instructions.last()).then_some(arms)
}

/// Succeeds if both arms of the branch that ends a block do the same, whenever `condition` holds there.
pub(super) fn agree(values: &mut Values<'_>, block: usize, condition: Bit) -> Option<()> {
    let [first, second] = arms(values, block)?;
    let first = effects(values, first)?;
    let second = effects(values, second)?;
    let bindings = |bytes: &[Byte]| Vec::from_iter(bytes.iter().map(|byte| byte.binding));
    let variables = |arm: &Effects| Vec::from_iter(arm.locals.iter().map(|&(variable, _)| variable));
    let are_alike = bindings(&first.loads) == bindings(&second.loads)
        && bindings(&first.stores) == bindings(&second.stores)
        && variables(&first) == variables(&second);
    // An arm that both loads and stores may load what it has stored, which the lists do not show.
    if !are_alike || !(first.loads.is_empty() || first.stores.is_empty()) {
        return None;
    }

    let loads = || first.loads.iter().zip(&second.loads);
    let stores = || first.stores.iter().zip(&second.stores);
    let same_places = all_equal(values, loads().chain(stores()).map(|(a, b)| (&a.offset, &b.offset)));
    let goes_elsewhere = values.circuit().and(condition, !same_places);
    values.never_in(block, goes_elsewhere).then_some(())?;

    // Loads from the same places give the same.
    let same_loads = all_equal(values, loads().map(|(a, b)| (&a.value, &b.value)));
    let locals = first.locals.iter().zip(&second.locals).map(|((_, a), (_, b))| (a, b));
    let same_results = all_equal(values, stores().map(|(a, b)| (&a.value, &b.value)).chain(locals));
    let premise = values.circuit().and(condition, same_loads);
    let differs = values.circuit().and(premise, !same_results);
    values.never_in(block, differs).then_some(())
}

fn all_equal<'n>(values: &mut Values<'_>, pairs: impl Iterator<Item = (&'n Number, &'n Number)>) -> Bit {
    let circuit = values.circuit();
    pairs.fold(Bit::TRUE, |all, (a, b)| {
        let is_equal = circuit.equal(a, b);
        circuit.and(all, is_equal)
    })
}

/// `None` if the arm does anything but compute, access buffers plainly, and store to local variables.
fn effects(values: &mut Values<'_>, arm: &Block) -> Option<Effects> {
    let mut effects = Effects::default();
    for inst in &arm.instructions {
        if let (Some(pointer), 1) = (loaded(inst), inst.operands.len()) {
            effects.loads.extend(bytes(values, pointer, inst.result_id?)?);
        } else if let (Some((pointer, value)), 2) = (stored(inst), inst.operands.len()) {
            if values.body.stores.contains_key(&pointer) {
                effects.locals.push((pointer, values.of(value)?));
            } else {
                effects.stores.extend(bytes(values, pointer, value)?);
            }
        } else if !is_inert(inst) {
            return None;
        }
    }
    Some(effects)
}

fn is_inert(inst: &Instruction) -> bool {
    pure_result(inst).is_some() || matches!(inst.class.opcode, Op::AccessChain | Op::Branch)
}

/// The bytes of a value that lies at a pointer to an element of a buffer.
fn bytes(values: &mut Values<'_>, pointer: Word, value: Word) -> Option<Vec<Byte>> {
    let chain = values.graph.definition(pointer).filter(|inst| inst.class.opcode == Op::AccessChain)?;
    let [variable, _member, index] = Vec::from_iter(operands(chain))[..] else { return None };
    let (binding, stride) = values.graph.buffer(variable)?;
    let index = resized(&values.of(index).filter(|index| index.len() == 32)?, OFFSET_BITS, false);
    let start = values.circuit().multiply(&index, &constant(stride.into(), OFFSET_BITS));
    let value = values.of(value)?;
    let mut bytes = Vec::new();
    for (position, byte) in (0..).zip(value.chunks(8)) {
        let offset = values.circuit().add(&start, &constant(position, OFFSET_BITS));
        bytes.push(Byte { binding, offset, value: byte.to_vec() });
    }
    Some(bytes)
}
