//! Finds an existing value that an instruction equals. Float arithmetic is left to the device.

use airlift_air::intrinsic::{IntOp, Intrinsic};
use airlift_air::ir::{
    BinaryOp, CastOp, ConstId, ConstantKind, Function, Inst, InstId, IntPredicate, Module, Op, Type, TypeId, Value,
};

use super::address::{Displacement, constant_address, sign_extend};
use super::image;

/// How many instructions a search through a chain of them may visit.
const MAX_STEPS: usize = 80;

pub(super) fn equivalent(module: &mut Module, function: &Function, id: InstId) -> Option<Value> {
    let inst = &function.insts[id];
    if let Some(bits) = integer(module, function, inst, |value| module.constants.bits(value)) {
        return Some(Value::Const(module.scalar(inst.ty, bits)));
    }
    let bits = |index: usize| module.constants.bits(inst.args[index]);
    match &inst.op {
        Op::Phi(_) => phi(module, id, inst),
        Op::Binary(op, _) => identity(module, *op, inst),
        Op::Select if inst.args[1] == inst.args[2] => Some(inst.args[1]),
        Op::Select => bits(0).map(|taken| inst.args[if taken != 0 { 1 } else { 2 }]),
        Op::Freeze => bits(0).map(|_| inst.args[0]),
        Op::Cast(op) => cast(module, function, *op, inst),
        Op::Gep { source, .. } => {
            (Displacement::of(module, *source, &inst.args[1..]).constant()? == 0).then_some(inst.args[0])
        }
        Op::ExtractElement => member(module, function, inst.args[0], &[bits(1)?.try_into().ok()?]),
        Op::ExtractValue(path) => member(module, function, inst.args[0], path),
        Op::Load { volatile: false, .. } => load(module, function, inst).map(Value::Const),
        Op::Call(callee) if module.functions[*callee].intrinsic == Some(Intrinsic::IsConstantDefined) => {
            let Value::Const(address) = inst.args[0] else { return None };
            let init = module.globals[constant_address(module, address)?.0].init?;
            (!module.constants.is_undefined(Value::Const(init))).then(|| Value::Const(module.scalar(inst.ty, 1)))
        }
        _ => None,
    }
}

/// The result of an operation on scalar integers whose bits `known` gives. It is not yet cut to its width.
pub(crate) fn integer(
    module: &Module,
    function: &Function,
    inst: &Inst,
    known: impl Fn(Value) -> Option<u64>,
) -> Option<u64> {
    let Type::Int(_) = module.types[inst.ty] else { return None };
    let first = *inst.args.first()?;
    let x = known(first)?;
    let Type::Int(width) = module.types[module.type_of(function, first)] else { return None };
    let (y, signed) = (|| known(*inst.args.get(1)?), |bits| sign_extend(bits, width));
    let amount = || y().filter(|&amount| amount < width.into());
    let less = |y: u64, is_signed: bool| if is_signed { signed(x) < signed(y) } else { x < y };
    Some(match inst.op {
        Op::Binary(op, _) => match op {
            BinaryOp::Add => x.wrapping_add(y()?),
            BinaryOp::Sub => x.wrapping_sub(y()?),
            BinaryOp::Mul => x.wrapping_mul(y()?),
            BinaryOp::UDiv => x.checked_div(y()?)?,
            BinaryOp::URem => x.checked_rem(y()?)?,
            BinaryOp::SDiv => signed(x).checked_div(signed(y()?))? as u64,
            BinaryOp::SRem => signed(x).checked_rem(signed(y()?))? as u64,
            BinaryOp::Shl => x << amount()?,
            BinaryOp::LShr => x >> amount()?,
            BinaryOp::AShr => (signed(x) >> amount()?) as u64,
            BinaryOp::And => x & y()?,
            BinaryOp::Or => x | y()?,
            BinaryOp::Xor => x ^ y()?,
            _ => return None,
        },
        Op::ICmp(predicate) => {
            use IntPredicate::*;
            let (equal, below) = (x == y()?, less(y()?, matches!(predicate, Sgt | Sge | Slt | Sle)));
            u64::from(match predicate {
                Eq => equal,
                Ne => !equal,
                Ult | Slt => below,
                Ule | Sle => below || equal,
                Ugt | Sgt => !below && !equal,
                Uge | Sge => !below,
            })
        }
        Op::Cast(CastOp::Trunc | CastOp::ZExt) => x,
        Op::Cast(CastOp::SExt) => signed(x) as u64,
        Op::Call(callee) => match module.functions[callee].intrinsic? {
            Intrinsic::NormalizePredicate => (x != 0).into(),
            Intrinsic::Int { op: op @ (IntOp::Min | IntOp::Max), signed } => {
                if less(y()?, signed) == (op == IntOp::Min) { x } else { y()? }
            }
            _ => return None,
        },
        _ => return None,
    })
}

/// An undefined input may be taken to equal the others, if they are available everywhere.
fn phi(module: &mut Module, id: InstId, inst: &Inst) -> Option<Value> {
    let others = || inst.args.iter().copied().filter(|&arg| arg != Value::Inst(id));
    let Some(first) = others().find(|&arg| !module.constants.is_undefined(arg)) else {
        return Some(Value::Const(module.undef(inst.ty)));
    };
    let agrees = |arg: Value| arg == first || (module.constants.is_undefined(arg) && !matches!(first, Value::Inst(_)));
    others().all(agrees).then_some(first)
}

fn identity(module: &Module, op: BinaryOp, inst: &Inst) -> Option<Value> {
    use BinaryOp::*;
    let ones = u64::MAX >> (64 - module.types.scalar_bits(inst.ty)?.clamp(1, 64));
    let with = |value: Value, constant: Value| match (op, module.constants.bits(constant)?) {
        (Add | Sub | Or | Xor | Shl | LShr | AShr, 0) | (Mul | UDiv, 1) => Some(value),
        (And | Mul, 0) => Some(constant),
        (And, bits) if bits == ones => Some(value),
        (Or, bits) if bits == ones => Some(constant),
        _ => None,
    };
    with(inst.args[0], inst.args[1])
        .or_else(|| with(inst.args[1], inst.args[0]).filter(|_| matches!(op, Add | Mul | And | Or | Xor)))
}

fn cast(module: &mut Module, function: &Function, op: CastOp, inst: &Inst) -> Option<Value> {
    let value = inst.args[0];
    match (op, value) {
        (CastOp::Bitcast, _) if module.type_of(function, value) == inst.ty => Some(value),
        (CastOp::Bitcast | CastOp::IntToPtr | CastOp::PtrToInt, _) if module.constants.is_undefined(value) => {
            Some(Value::Const(module.undef(inst.ty)))
        }
        (CastOp::IntToPtr, _) if module.constants.bits(value) == Some(0) => Some(Value::Const(module.zero(inst.ty))),
        (CastOp::Bitcast, Value::Const(id)) => {
            let mut bytes = vec![0; module.types.layout(inst.ty).store_size as usize];
            image::read(module, id, 0, &mut bytes, &|_, _| None)?;
            image::constant(module, inst.ty, &bytes).map(Value::Const)
        }
        (_, Value::Inst(inner)) => {
            let inner = &function.insts[inner];
            let cancels = match (op, &inner.op) {
                (CastOp::Bitcast, Op::Cast(CastOp::Bitcast))
                | (CastOp::Trunc, Op::Cast(CastOp::ZExt | CastOp::SExt)) => true,
                (CastOp::IntToPtr, Op::Cast(CastOp::PtrToInt)) => inner.ty == TypeId::I64,
                _ => false,
            };
            inner.args.first().copied().filter(|&original| cancels && module.type_of(function, original) == inst.ty)
        }
        _ => None,
    }
}

/// The member at `path` of a vector or aggregate, if it was put there in plain sight.
fn member(module: &mut Module, function: &Function, mut value: Value, mut path: &[u32]) -> Option<Value> {
    for _ in 0..MAX_STEPS {
        let Some((&index, rest)) = path.split_first() else { return Some(value) };
        match value {
            Value::Const(id) => {
                let ty = module.types.member(module.constants[id].ty, index.into())?.0;
                let part = match &module.constants[id].kind {
                    ConstantKind::Aggregate(parts) => parts[index as usize],
                    ConstantKind::Zero => module.zero(ty),
                    ConstantKind::Undef | ConstantKind::Poison => module.undef(ty),
                    _ => return None,
                };
                let is_expression = matches!(module.constants[part].kind, ConstantKind::Expr(..));
                (value, path) = ((!is_expression).then_some(Value::Const(part))?, rest);
            }
            Value::Inst(id) => match (&function.insts[id].op, &function.insts[id].args) {
                (Op::InsertElement, args) if module.constants.bits(args[2])? == u64::from(index) => {
                    return Some(args[1]);
                }
                (Op::InsertElement, args) => value = args[0],
                (Op::InsertValue(put), args) if path.starts_with(put) => (value, path) = (args[1], &path[put.len()..]),
                (Op::InsertValue(put), args) if !put.starts_with(path) => value = args[0],
                _ => return None,
            },
            Value::Param(_) => return None,
        }
    }
    None
}

/// A load from a fixed place in a constant global.
fn load(module: &mut Module, function: &Function, inst: &Inst) -> Option<ConstId> {
    let (base, offset) = match inst.args[0] {
        Value::Inst(id) => match (&function.insts[id].op, &function.insts[id].args) {
            (Op::Gep { source, .. }, args) if matches!(args[0], Value::Const(_)) => {
                (args[0], Displacement::of(module, *source, &args[1..]).constant()?)
            }
            _ => return None,
        },
        base => (base, 0),
    };
    let Value::Const(base) = base else { return None };
    let (global, start) = constant_address(module, base)?;
    let (global, size) = (&module.globals[global], module.types.layout(inst.ty).store_size);
    let init = global.init.filter(|&init| global.constant && !module.constants.is_undefined(Value::Const(init)))?;
    let start = u64::try_from(start.wrapping_add(offset)).ok()?;
    if size > 64 || start.checked_add(size)? > module.types.layout(global.ty).size {
        return None;
    }
    let mut bytes = vec![0; size as usize];
    image::read(module, init, start, &mut bytes, &|_, _| None)?;
    image::constant(module, inst.ty, &bytes)
}
