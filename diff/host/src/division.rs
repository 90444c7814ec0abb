//! Keeps integer division from trapping. Metal leaves its result undefined where the host's processor would.

use airlift_air::ir::{BinaryOp, ConstantKind, FuncId, Inst, IntFlags, IntPredicate, Module, Op, Type, TypeId, Value};

/// Divides by one instead, wherever the divisor is zero or the quotient overflows.
pub(crate) fn guard(module: &mut Module, id: FuncId) {
    for block in module.functions[id].blocks.keys() {
        let mut list = Vec::new();
        for inst in std::mem::take(&mut module.functions[id].blocks[block].insts) {
            let Inst { op, ty, args, .. } = module.functions[id].insts[inst].clone();
            if let Op::Binary(op @ (BinaryOp::UDiv | BinaryOp::URem | BinaryOp::SDiv | BinaryOp::SRem), _) = op {
                let (element, length) = module.types.elements(ty);
                let sign = 1 << (module.types.scalar_bits(element).unwrap_or(1).clamp(1, 64) - 1);
                let [zero, one, minus_one, least] = [0, 1, u64::MAX, sign].map(|bits| splat(module, ty, bits));
                let flag =
                    if element == ty { TypeId::I1 } else { module.types.intern(Type::Vector(TypeId::I1, length)) };
                let mut add = |op, ty, args: &[Value]| {
                    list.push(module.functions[id].insts.push(Inst::new(op, ty, args.iter().copied())));
                    Value::Inst(list[list.len() - 1])
                };
                let mut traps = add(Op::ICmp(IntPredicate::Eq), flag, &[args[1], zero]);
                if matches!(op, BinaryOp::SDiv | BinaryOp::SRem) {
                    let ends = [[args[0], least], [args[1], minus_one]];
                    let ends = ends.map(|pair| add(Op::ICmp(IntPredicate::Eq), flag, &pair));
                    let overflows = add(Op::Binary(BinaryOp::And, IntFlags::default()), flag, &ends);
                    traps = add(Op::Binary(BinaryOp::Or, IntFlags::default()), flag, &[traps, overflows]);
                }
                let divisor = add(Op::Select, ty, &[traps, one, args[1]]);
                module.functions[id].insts[inst].args[1] = divisor;
            }
            list.push(inst);
        }
        module.functions[id].blocks[block].insts = list;
    }
}

/// The scalar or vector whose every element has these bits.
fn splat(module: &mut Module, ty: TypeId, bits: u64) -> Value {
    let (element, length) = module.types.elements(ty);
    let scalar = module.scalar(element, bits);
    let members = || ConstantKind::Aggregate(vec![scalar; length as usize].into());
    Value::Const(if element == ty { scalar } else { module.constants.intern(ty, members()) })
}
