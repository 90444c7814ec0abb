//! Finds the places where a rewrite applies.

use airlift_air::edit::{has_effect, phi_count};
use airlift_air::intrinsic::{Intrinsic, TextureCall, TextureOp};
use airlift_air::ir::{
    AddressSpace, BlockId, ConstantKind, Function, Inst, InstId, Module, Op, Type, TypeId, Types, Value,
};

use super::step::{Site, Step};
use crate::reach;

/// The largest value that goes through memory.
pub(super) const MAX_VALUE_BYTES: u64 = 16;
/// The most instructions in a run.
const MAX_RUN: usize = 24;

/// What an operand has to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Anything.
    Any,
    /// Anything small that memory can hold, a texture or a sampler too.
    Storable,
    /// An address, a number, or a vector of numbers.
    Divisible,
    /// An address, or an integer of 16, 32 or 64 bits.
    Word,
    /// A pointer to data, and no texture, sampler or event.
    Address,
}

/// Whether an instruction may be part of a run.
pub(super) type Test = fn(&Module, &Function, &Inst) -> bool;

/// An operand of this kind: the place before its instruction, and its position in that.
pub(super) fn operand(step: &Step<'_, '_>, kind: Kind) -> Option<(Site, usize)> {
    let module = &*step.module;
    let mut addresses = Vec::new();
    let mut others = Vec::new();
    for (site, function, inst) in all(step) {
        for (position, &value) in inst.args.iter().enumerate() {
            if !may_vary(module, function, inst, position) {
                continue;
            }
            let ty = module.type_of(function, value);
            if is_address(module, function, inst, position) {
                addresses.push((site, position));
            } else if fits(&module.types, ty, kind) {
                others.push((site, position));
            }
        }
    }
    // Few operands are addresses, but a translator has far more to get wrong about them.
    let takes_address = others.is_empty() || (!addresses.is_empty() && step.rng.one_in(2));
    step.rng.choose(if takes_address { addresses } else { others }.into_iter())
}

/// Consecutive instructions that pass a test: the place before them, and their number.
pub(super) fn run(step: &Step<'_, '_>, suits: Test) -> Option<(Site, usize)> {
    let module = &*step.module;
    let starts = all(step).filter(|&(_, function, inst)| suits(module, function, inst));
    let (site, function, _) = step.rng.choose(starts)?;
    let following = function.blocks[site.block].insts[site.position..].iter().take(MAX_RUN);
    let longest = following.take_while(|&&id| suits(module, function, &function.insts[id])).count();
    Some((site, 1 + step.rng.index(longest)))
}

/// Each instruction before which code can be added. A step leaves its own code alone, since a second use of a union in
/// the middle of the first would overwrite it.
fn all<'s>(step: &'s Step<'_, '_>) -> impl Iterator<Item = (Site, &'s Function, &'s Inst)> {
    step.functions.iter().flat_map(move |&id| {
        let function = &step.module.functions[id];
        function.blocks.iter().flat_map(move |(block, contents)| {
            let first = first_free_position(function, block, step.inputs[&id]);
            let site = move |position| Site { function: id, block, position };
            let insts =
                contents.insts.iter().enumerate().skip(first).filter(move |&(_, &inst)| !step.has_added(id, inst));
            insts.map(move |(position, &inst)| (site(position), function, &function.insts[inst]))
        })
    })
}

/// The input has to come first, and the allocas stay in the entry block, which no loop can come to enclose.
fn first_free_position(function: &Function, block: BlockId, input: Value) -> usize {
    if block != BlockId::ENTRY {
        return phi_count(function, block);
    }
    let stays = |&id: &InstId| Value::Inst(id) == input || matches!(function.insts[id].op, Op::Alloca { .. });
    function.blocks[block].insts.iter().rposition(stays).map_or(0, |last| last + 1)
}

fn intrinsic(module: &Module, inst: &Inst) -> Option<Intrinsic> {
    module.functions[reach::callee(inst)?].intrinsic
}

/// The position of the sampler that newer AIR passes to a read of a texture. It must be seen to be no real one.
fn read_sampler(module: &Module, function: &Function, inst: &Inst) -> Option<usize> {
    let Some(Intrinsic::Texture(TextureCall { op: TextureOp::Read, .. })) = intrinsic(module, inst) else {
        return None;
    };
    let is_pointer = |value| matches!(module.types[module.type_of(function, value)], Type::Pointer(_));
    (1..inst.args.len()).find(|&position| is_pointer(inst.args[position]))
}

/// Whether an operand may be computed at run time. Many must be constants, or come straight from some call.
fn may_vary(module: &Module, function: &Function, inst: &Inst, position: usize) -> bool {
    let value = inst.args[position];
    let ty = module.type_of(function, value);
    let is_pointer = matches!(module.types[ty], Type::Pointer(_));
    let suits_user = match intrinsic(module, inst) {
        Some(Intrinsic::Hint | Intrinsic::IsUniform) => false,
        // Among its integers are offsets and modes, which Metal's compiler wants to know.
        Some(Intrinsic::Texture(_)) => {
            let is_read_sampler = read_sampler(module, function, inst) == Some(position);
            (is_pointer && !is_read_sampler) || module.types.is_float(module.types.elements(ty).0)
        }
        _ => true,
    };
    let suits_value = match value {
        Value::Const(id) => match module.constants[id].kind {
            // A global in a section is a function constant.
            ConstantKind::Global(id) => is_accessed(module, inst, position) && module.globals[id].section.is_none(),
            _ => false,
        },
        Value::Inst(id) => !is_pointer || intrinsic(module, &function.insts[id]).is_none(),
        Value::Param(_) => true,
    };
    suits_user && suits_value
}

/// Whether an instruction reads, writes or indexes memory through this operand.
fn is_accessed(module: &Module, inst: &Inst, position: usize) -> bool {
    match (&inst.op, intrinsic(module, inst)) {
        (Op::Load { .. } | Op::Gep { .. }, _) | (_, Some(Intrinsic::Atomic { .. } | Intrinsic::Memset)) => {
            position == 0
        }
        (Op::Store { .. }, _) => position == 1,
        (_, Some(Intrinsic::Memcpy | Intrinsic::Memmove)) => position < 2,
        _ => false,
    }
}

/// Textures and samplers are pointers too, so only its use or its source shows that an operand is an address.
fn is_address(module: &Module, function: &Function, inst: &Inst, position: usize) -> bool {
    let value = inst.args[position];
    let is_pointer = matches!(module.types[module.type_of(function, value)], Type::Pointer(_));
    is_pointer && (is_accessed(module, inst, position) || is_made_as_address(function, value))
}

pub(super) fn is_made_as_address(function: &Function, value: Value) -> bool {
    matches!(value, Value::Inst(id) if matches!(function.insts[id].op, Op::Gep { .. } | Op::Alloca { .. }))
}

/// Whether a value that is no address is of this kind.
fn fits(types: &Types, ty: TypeId, kind: Kind) -> bool {
    match kind {
        Kind::Any => true,
        Kind::Storable => is_storable(types, ty),
        Kind::Divisible => is_storable(types, ty) && types.is_number(types.elements(ty).0),
        Kind::Word => matches!(ty, TypeId::I16 | TypeId::I32 | TypeId::I64),
        Kind::Address => false,
    }
}

/// Whether it is a small scalar or vector whose elements fill their bytes.
pub(super) fn is_storable(types: &Types, ty: TypeId) -> bool {
    let (element, _) = types.elements(ty);
    matches!(types.scalar_bits(element), Some(8 | 16 | 32 | 64)) && types.layout(ty).size <= MAX_VALUE_BYTES
}

/// Whether an instruction may stand in a loop.
pub(super) fn can_repeat(_: &Module, _: &Function, inst: &Inst) -> bool {
    !matches!(inst.op, Op::Alloca { .. } | Op::DynamicAlloca { .. })
}

/// Whether it may stand in another function than its operands and its users.
pub(super) fn can_move(module: &Module, function: &Function, inst: &Inst) -> bool {
    let is_tied = match intrinsic(module, inst) {
        Some(Intrinsic::ReadSampler | Intrinsic::IsUniform | Intrinsic::Hint) => true,
        _ => read_sampler(module, function, inst).is_some(),
    };
    can_repeat(module, function, inst) && !is_tied
}

/// Whether it does not matter which lanes run it together, or in which order.
pub(super) fn can_diverge(module: &Module, function: &Function, inst: &Inst) -> bool {
    match inst.op {
        Op::Store { .. } => module.types[module.type_of(function, inst.args[1])] == Type::Pointer(AddressSpace::THREAD),
        Op::Atomic(..) => false,
        Op::Call(_) => {
            let is_independent = intrinsic(module, inst).is_some_and(|it| !it.is_convergent() && !it.has_effect());
            is_independent && can_move(module, function, inst)
        }
        _ => !has_effect(module, inst) && can_repeat(module, function, inst),
    }
}
