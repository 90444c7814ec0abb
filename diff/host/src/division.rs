//! Keeps integer division from trapping. Where the host's processor would trap, Metal only leaves the result undefined.

use std::iter::{repeat, repeat_n};

use airlift_air::ir::{
    BinaryOp, BlockId, ConstantKind, FuncId, Inst, IntFlags, IntPredicate, Module, Op, Type, TypeId, Value,
};

/// Divides by one instead, wherever the divisor is zero or the quotient overflows.
pub(crate) fn guard(module: &mut Module, id: FuncId) {
    for block in module.functions[id].blocks.keys() {
        for inst in std::mem::take(&mut module.functions[id].blocks[block].insts) {
            let division = module.functions[id].insts[inst].clone();
            if let Op::Binary(BinaryOp::UDiv | BinaryOp::URem | BinaryOp::SDiv | BinaryOp::SRem, _) = division.op {
                module.functions[id].insts[inst].args[1] = safe_divisor(module, id, block, &division);
            }
            module.functions[id].blocks[block].insts.push(inst);
        }
    }
}

/// Appends to a block what computes the divisor that a division takes instead of its own.
fn safe_divisor(module: &mut Module, id: FuncId, block: BlockId, division: &Inst) -> Value {
    let ty = division.ty;
    let dividend = division.args[0];
    let divisor = division.args[1];
    let (element, length) = module.types.elements(ty);
    let flags = if element == ty { TypeId::I1 } else { module.types.intern(Type::Vector(TypeId::I1, length)) };
    let sign = module.types.scalar_bits(element).unwrap_or(1) - 1;
    let zero = splat(module, ty, []);
    let one = splat(module, ty, [1]);
    let minus_one = splat(module, ty, repeat(u64::MAX));
    let least = splat(module, ty, repeat_n(0, sign as usize / 64).chain([1 << (sign % 64)]));

    let function = &mut module.functions[id];
    let mut on_flags = |op, args: [Value; 2]| function.append(block, Inst::new(op, flags, args));
    let mut traps = on_flags(Op::ICmp(IntPredicate::Eq), [divisor, zero]);
    if let Op::Binary(BinaryOp::SDiv | BinaryOp::SRem, _) = division.op {
        let is_least = on_flags(Op::ICmp(IntPredicate::Eq), [dividend, least]);
        let by_minus_one = on_flags(Op::ICmp(IntPredicate::Eq), [divisor, minus_one]);
        let overflows = on_flags(Op::Binary(BinaryOp::And, IntFlags::NONE), [is_least, by_minus_one]);
        traps = on_flags(Op::Binary(BinaryOp::Or, IntFlags::NONE), [traps, overflows]);
    }
    function.append(block, Inst::new(Op::Select, ty, [traps, one, divisor]))
}

/// The scalar or vector whose every element has these words, the lowest first.
fn splat(module: &mut Module, ty: TypeId, words: impl IntoIterator<Item = u64>) -> Value {
    let (element, length) = module.types.elements(ty);
    let scalar = module.scalar_of_words(element, words);
    if element == ty {
        return Value::Const(scalar);
    }
    let members = vec![scalar; length as usize];
    Value::Const(module.constants.intern(ty, ConstantKind::Aggregate(members.into())))
}
