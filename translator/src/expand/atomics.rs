//! Replaces LLVM's atomic instructions by calls of helpers.
//!
//! No other thread can see a thread's own memory, so there a helper is a plain load and a plain store. Elsewhere it
//! calls Metal's intrinsic, or where Metal has none, a compare-exchange in a loop.
//!
//! An instruction that gets no helper stays, and a function that still has it after simplification is refused.

use airlift_air::intrinsic::AtomicOp;
use airlift_air::ir::{
    AddressSpace, AtomicInst, Block, CastOp, ConstantKind, FuncId, Function, IntPredicate, MemoryOrder, Module, Op,
    Param, RmwOp, Terminator, Type, TypeId, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::body::Body;
use super::modify::new_value;

/// AIR's numbers for a memory order, for a scope, and for the flags of device and threadgroup memory.
const RELAXED: u64 = 0;
const DEVICE_SCOPE: u64 = 2;
const SHARED_MEMORY: u64 = 0b11;

const POINTER: Value = Value::Param(0);

/// The instructions that share a helper.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Form {
    inst: AtomicInst,
    order: MemoryOrder,
    operands: Vec<TypeId>,
    result: TypeId,
}

/// Adds at most `most` helpers, and says whether it added any.
pub(super) fn call_helpers(module: &mut Module, most: usize) -> bool {
    let mut sites = Vec::new();
    for (caller, function) in &module.functions {
        for (id, found) in function.instructions() {
            if let Op::Atomic(inst, order) = found.op {
                let operands = found.args.iter().map(|&arg| module.type_of(function, arg)).collect();
                sites.push((caller, id, Form { inst, order, operands, result: found.ty }));
            }
        }
    }
    if sites.is_empty() {
        return false;
    }
    let spaces_mix = has_address_space_cast(module);
    let function_names = module.functions.values().map(|function| function.name.clone());
    let taken: FxHashSet<String> = function_names.chain(module.globals.values().map(|it| it.name.clone())).collect();
    let mut names = (0..).map(|number| format!("expanded.atomic.{number}")).filter(|name| !taken.contains(name));

    let mut helpers: FxHashMap<Form, FuncId> = FxHashMap::default();
    for (caller, id, form) in sites {
        if !helpers.contains_key(&form)
            && helpers.len() < most
            && let Some(name) = names.next()
            && let Some(helper) = define(module, name, &form, spaces_mix)
        {
            helpers.insert(form.clone(), module.functions.push(helper));
        }
        if let Some(&helper) = helpers.get(&form) {
            module.functions[caller].insts[id].op = Op::Call(helper);
        }
    }
    !helpers.is_empty()
}

/// Without one, a pointer into thread memory cannot lead anywhere else.
fn has_address_space_cast(module: &Module) -> bool {
    let is_cast = |op: &Op| *op == Op::Cast(CastOp::AddrSpaceCast);
    module.constants.iter().any(|(_, constant)| matches!(&constant.kind, ConstantKind::Expr(op, _) if is_cast(op)))
        || module.functions.values().flat_map(Function::instructions).any(|(_, inst)| is_cast(&inst.op))
}

fn define(module: &mut Module, name: String, form: &Form, spaces_mix: bool) -> Option<Function> {
    let params = form.operands.iter().copied().map(Param::new).collect();
    let declaration = Function::new(&module.types, name, params, form.result);
    let mut b = Body::new(module, declaration);
    let result = match form.operands[..] {
        [] => fence(&mut b, form.order),
        [pointer, ..] if b.module.types[pointer] == Type::Pointer(AddressSpace::THREAD) && !spaces_mix => {
            in_own_memory(&mut b, form.inst)?
        }
        [_] => in_shared_memory(&mut b, form, form.result)?,
        [.., value] => in_shared_memory(&mut b, form, value)?,
    };
    Some(b.finish(result))
}

fn in_own_memory(b: &mut Body, inst: AtomicInst) -> Option<Value> {
    let operand = Value::Param(1);
    Some(match inst {
        AtomicInst::Load => b.load(b.result_type(), POINTER),
        AtomicInst::Store => {
            b.store(operand, POINTER);
            operand
        }
        AtomicInst::Modify(op) => {
            let old = b.load(b.result_type(), POINTER);
            let new = new_value(b, op, old, operand);
            b.store(new, POINTER);
            old
        }
        AtomicInst::CompareExchange(_) => {
            let old = b.load(b.type_of(operand), POINTER);
            let is_expected = b.compare(IntPredicate::Eq, old, operand);
            let new = b.select(is_expected, Value::Param(2), old);
            b.store(new, POINTER);
            b.pair(old, is_expected)
        }
        AtomicInst::Fence => return None,
    })
}

/// An instruction on a value of type `ty`. `None` if that has more than 64 bits.
fn in_shared_memory(b: &mut Body, form: &Form, ty: TypeId) -> Option<Value> {
    let integer = match b.module.types.layout(ty).store_size {
        bytes @ ..=8 => b.module.types.intern(Type::Int(8 * bytes as u32)),
        _ => return None,
    };
    let operand = Value::Param(1);
    let order = order_number(form.order);
    Some(match form.inst {
        AtomicInst::Load => {
            let bits = call(b, (AtomicOp::Load, ""), integer, &[], &[order]);
            reinterpret(b, bits, ty)
        }
        AtomicInst::Store => {
            let bits = reinterpret(b, operand, integer);
            call(b, (AtomicOp::Store, ""), integer, &[bits], &[order])
        }
        AtomicInst::Modify(op) if let Some(intrinsic) = metal_operation(op, ty) => {
            let carrier = if op.is_float() { ty } else { integer };
            let operand = reinterpret(b, operand, carrier);
            let old = call(b, intrinsic, carrier, &[operand], &[order]);
            reinterpret(b, old, ty)
        }
        AtomicInst::Modify(op) => modify_in_loop(b, op, form.order, integer),
        AtomicInst::CompareExchange(failure) => {
            let variable = b.variable(integer);
            let [expected, new] = [1, 2].map(|position| reinterpret(b, Value::Param(position), integer));
            let old = compare_exchange(b, variable, expected, new, [order, order_number(failure)]);
            let is_expected = b.compare(IntPredicate::Eq, old, expected);
            let old = reinterpret(b, old, ty);
            b.pair(old, is_expected)
        }
        AtomicInst::Fence => return None,
    })
}

/// The intrinsic that does the same, and the part of its name that gives the sign.
fn metal_operation(op: RmwOp, ty: TypeId) -> Option<(AtomicOp, &'static str)> {
    Some(match op {
        _ if op.is_float() && ty != TypeId::FLOAT => return None,
        RmwOp::Exchange => (AtomicOp::Exchange, ""),
        RmwOp::Add | RmwOp::FAdd => (AtomicOp::Add, ""),
        RmwOp::Sub | RmwOp::FSub => (AtomicOp::Sub, ""),
        RmwOp::And => (AtomicOp::And, ""),
        RmwOp::Or => (AtomicOp::Or, ""),
        RmwOp::Xor => (AtomicOp::Xor, ""),
        RmwOp::SMax => (AtomicOp::Max, ".s"),
        RmwOp::SMin => (AtomicOp::Min, ".s"),
        RmwOp::UMax => (AtomicOp::Max, ".u"),
        RmwOp::UMin => (AtomicOp::Min, ".u"),
        RmwOp::FMax => (AtomicOp::Max, ""),
        RmwOp::FMin => (AtomicOp::Min, ""),
        RmwOp::Nand | RmwOp::IncrementAndWrap | RmwOp::DecrementAndWrap | RmwOp::SubIfEnough | RmwOp::SubSat => {
            return None;
        }
    })
}

/// Computes the new value from the old, and tries again whenever another thread has changed that meanwhile.
///
/// The attempts are relaxed. Fences before and after the loop give the order.
fn modify_in_loop(b: &mut Body, op: RmwOp, order: MemoryOrder, integer: TypeId) -> Value {
    let is_ordered = order_number(order) != RELAXED;
    let variable = b.variable(integer);
    if is_ordered {
        fence(b, order);
    }
    let first = call(b, (AtomicOp::Load, ""), integer, &[], &[RELAXED]);
    let start = b.block;
    let [attempt, end] = [(); 2].map(|()| b.function.blocks.push(Block::default()));
    b.function.blocks[start].terminator = Terminator::Jump(attempt);

    b.block = attempt;
    let expected = b.append(Op::Phi(vec![start, attempt]), integer, [first]);
    let old = reinterpret(b, expected, b.result_type());
    let new = new_value(b, op, old, Value::Param(1));
    let new = reinterpret(b, new, integer);
    let found = compare_exchange(b, variable, expected, new, [RELAXED; 2]);
    if let Value::Inst(phi) = expected {
        b.function.insts[phi].args.push(found);
    }
    let is_done = b.compare(IntPredicate::Eq, found, expected);
    b.function.blocks[attempt].terminator = Terminator::Branch(is_done, [end, attempt]);

    b.block = end;
    if is_ordered {
        fence(b, order);
    }
    old
}

/// Gives the old value. Metal's intrinsic takes the expected one in a variable, and as translated it is never weak.
fn compare_exchange(b: &mut Body, variable: Value, expected: Value, new: Value, orders: [u64; 2]) -> Value {
    b.store(expected, variable);
    call(b, (AtomicOp::CompareExchange, ".weak"), b.type_of(new), &[variable, new], &orders)
}

/// Calls the intrinsic for a value of type `ty`.
fn call(b: &mut Body, (op, qualifier): (AtomicOp, &str), ty: TypeId, operands: &[Value], orders: &[u64]) -> Value {
    let pointer = b.type_of(POINTER);
    let memory = if b.module.types[pointer] == Type::Pointer(AddressSpace::THREADGROUP) { "local" } else { "global" };
    let name = format!("air.atomic.{memory}.{}{qualifier}.{}.{}", op.keyword(), b.spelling(ty), b.spelling(pointer));
    let mut args = vec![POINTER];
    args.extend(operands);
    args.extend(orders.iter().chain([&DEVICE_SCOPE]).map(|&number| b.splat(TypeId::I32, number)));
    // It is volatile.
    args.push(b.splat(TypeId::I1, 1));
    b.call(&name, if op == AtomicOp::Store { TypeId::VOID } else { ty }, &args)
}

fn fence(b: &mut Body, order: MemoryOrder) -> Value {
    let args = [SHARED_MEMORY, order_number(order), DEVICE_SCOPE].map(|number| b.splat(TypeId::I32, number));
    b.call("air.atomic.fence", TypeId::VOID, &args)
}

/// The same bits in another type.
fn reinterpret(b: &mut Body, value: Value, to: TypeId) -> Value {
    let op = match (&b.module.types[b.type_of(value)], &b.module.types[to]) {
        (Type::Pointer(_), _) => CastOp::PtrToInt,
        (_, Type::Pointer(_)) => CastOp::IntToPtr,
        _ => CastOp::Bitcast,
    };
    b.cast(op, value, to)
}

fn order_number(order: MemoryOrder) -> u64 {
    match order {
        MemoryOrder::Unordered | MemoryOrder::Monotonic => RELAXED,
        MemoryOrder::Acquire => 2,
        MemoryOrder::Release => 3,
        MemoryOrder::AcquireRelease => 4,
        MemoryOrder::Sequential => 5,
    }
}
