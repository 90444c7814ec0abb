//! What the constants in the code say about an input: the values worth trying for it, which are called hints, and
//! whether it is the limit of a counted loop.

use airlift_air::ir::{BinaryOp, Function, Inst, Module, Op, Value};

/// How many hints an input or a comparison has at most.
pub(super) const MAX_HINTS: usize = 24;
/// A larger constant is a mask or a limit, and no size for a small launch.
const LARGEST_HINT: u64 = 1 << 13;
/// How many operands of one instruction are followed. Only a phi has more.
const MAX_OPERANDS: usize = 3;
/// How many casts in a row are seen through.
const MAX_CASTS: usize = 4;

/// The value of a constant integer, read as signed.
pub(super) fn signed_constant(module: &Module, function: &Function, value: Value) -> Option<i64> {
    sign_extended(module, function, value, module.constants.bits(value)?)
}

/// `bits` as a signed number of the type of `value`.
pub(super) fn sign_extended(module: &Module, function: &Function, value: Value, bits: u64) -> Option<i64> {
    let width = module.types.scalar_bits(module.type_of(function, value))?;
    let unused = 64 - width.clamp(1, 64);
    Some((bits << unused) as i64 >> unused)
}

/// Adds the hints that are new, while there is room.
pub(super) fn add_hints(hints: &mut Vec<i64>, more: &[i64]) {
    for hint in more {
        if hints.len() < MAX_HINTS && !hints.contains(hint) {
            hints.push(*hint);
        }
    }
}

/// Adds the constants that `value` is computed with, up to `depth` instructions back: limits, the steps of loops, and
/// the sizes of tiles.
pub(super) fn gather_hints(module: &Module, function: &Function, value: Value, depth: u32, hints: &mut Vec<i64>) {
    let magnitude = |value| signed_constant(module, function, value).map(i64::unsigned_abs);
    let Some(inst) = definition(function, value) else { return add_size(hints, magnitude(value)) };
    let operands = match inst.op {
        // A shift by a constant multiplies or divides by a power of two.
        Op::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr, _) => {
            add_size(hints, magnitude(inst.args[1]).and_then(|count| 1_u64.checked_shl(count as u32)));
            &inst.args[..1]
        }
        Op::Binary(..) | Op::ICmp(_) | Op::Cast(_) | Op::Select | Op::Phi(_) | Op::Freeze => &inst.args[..],
        _ => &[],
    };
    if depth > 0 {
        for &operand in operands.iter().take(MAX_OPERANDS) {
            gather_hints(module, function, operand, depth - 1, hints);
        }
    }
}

fn add_size(hints: &mut Vec<i64>, size: Option<u64>) {
    if let Some(size @ ..=LARGEST_HINT) = size {
        add_hints(hints, &[size as i64]);
    }
}

/// Whether `value` is the counter of a loop that steps by one, before or after the step.
pub(super) fn counts_by_one(module: &Module, function: &Function, value: Value) -> bool {
    // The `x` of `x + 1` or `x + -1`.
    let before_step = |value| {
        let inst = definition(function, value)?;
        let Op::Binary(BinaryOp::Add, _) = inst.op else { return None };
        let step = signed_constant(module, function, inst.args[1])?;
        (step.unsigned_abs() == 1).then_some(inst.args[0])
    };
    let counter = before_step(value).unwrap_or(value);
    match definition(function, counter) {
        Some(Inst { op: Op::Phi(_), args, .. }) => args.iter().any(|&next| before_step(next) == Some(counter)),
        _ => false,
    }
}

/// The divisor of `value`, if that is a quotient, but for casts.
pub(super) fn divisor_of(function: &Function, mut value: Value) -> Option<Value> {
    // Code that cannot be reached may cast a value to itself.
    for _ in 0..MAX_CASTS {
        let inst = definition(function, value)?;
        match inst.op {
            Op::Binary(BinaryOp::UDiv | BinaryOp::SDiv, _) => return Some(inst.args[1]),
            Op::Cast(_) | Op::Freeze => value = inst.args[0],
            _ => break,
        }
    }
    None
}

fn definition(function: &Function, value: Value) -> Option<&Inst> {
    match value {
        Value::Inst(id) => Some(&function.insts[id]),
        Value::Const(_) | Value::Param(_) => None,
    }
}
