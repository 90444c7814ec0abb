//! Replaces each `atomicrmw` that LLVM 14 lacks, most by a loop around `cmpxchg` in a function of its own.

use rustc_hash::FxHashMap;

use super::editor::Editor;
use super::error::PrintError;
use crate::ir::IntPredicate::{Eq, Uge, Ugt};
use crate::ir::{
    AtomicInst, BinaryOp, Block, CastOp, FuncId, Function, Inst, MemoryOrder, Op, Param, RmwOp, Terminator, Type,
    TypeId, Value,
};

/// Computes what to store, from the value in memory and the instruction's operand.
type Update = fn(&mut Editor<'_>, Value, Value) -> Result<Value, PrintError>;

/// The loops that have been made, by their operation and the types of their pointer and their value.
#[derive(Default)]
pub(super) struct Loops(FxHashMap<(RmwOp, MemoryOrder, [TypeId; 2]), FuncId>);

impl Loops {
    /// The result of the instructions that replace `old`; `None` if LLVM 14 has it.
    pub fn replace(
        &mut self,
        e: &mut Editor<'_>,
        old: &Inst,
        op: RmwOp,
        order: MemoryOrder,
    ) -> Result<Option<Value>, PrintError> {
        let (pointer, value) = (old.args[0], old.args[1]);
        if let Type::Pointer(_) = e.module.types[old.ty] {
            let address = e.cast(CastOp::PtrToInt, value, TypeId::I64);
            let previous = e.push(Inst::new(old.op.clone(), TypeId::I64, [pointer, address]));
            return Ok(Some(e.cast(CastOp::IntToPtr, previous, old.ty)));
        }
        let is_vector = matches!(e.module.types[old.ty], Type::Vector(..));
        let Some(update) = missing_update(op, is_vector) else { return Ok(None) };
        let types = [e.type_of(pointer), old.ty];
        let helper = match self.0.get(&(op, order, types)) {
            Some(&helper) => helper,
            None => {
                let mut name = format!("atomicrmw.{}.{}", op.keyword(), self.0.len());
                while e.symbols.is_taken(&name) {
                    name.push('_');
                }
                let mut function = Function::new(&e.module.types, name, types.map(Param::new).into(), old.ty);
                let body = Editor { module: e.module, symbols: e.symbols, function: &mut function, block: Vec::new() };
                write_loop(body, update, order)?;
                let helper = e.symbols.add(e.module, function);
                self.0.insert((op, order, types), helper);
                helper
            }
        };
        Ok(Some(e.push(Inst::new(Op::Call(helper), old.ty, [pointer, value]))))
    }
}

/// What an operation stores, as LLVM's reference defines it, if LLVM 14 lacks the operation.
fn missing_update(op: RmwOp, is_vector: bool) -> Option<Update> {
    use RmwOp::*;
    Some(match op {
        FAdd if is_vector => |e, old, value| Ok(e.binary(BinaryOp::FAdd, old, value)),
        FSub if is_vector => |e, old, value| Ok(e.binary(BinaryOp::FSub, old, value)),
        Exchange if is_vector => |_, _, value| Ok(value),
        Exchange | Add | Sub | And | Nand | Or | Xor | SMax | SMin | UMax | UMin | FAdd | FSub => return None,
        FMax => |e, old, value| e.call_overloaded("llvm.maxnum", &[old, value]),
        FMin => |e, old, value| e.call_overloaded("llvm.minnum", &[old, value]),
        SubSat => |e, old, value| e.call_overloaded("llvm.usub.sat", &[old, value]),
        SubIfEnough => |e, old, value| {
            let is_enough = e.compare(Uge, old, value);
            let difference = e.binary(BinaryOp::Sub, old, value);
            Ok(e.select(is_enough, difference, old))
        },
        IncrementAndWrap => |e, old, limit| {
            let wraps = e.compare(Uge, old, limit);
            let zero = e.number(e.type_of(old), 0);
            let next = e.binary_with(BinaryOp::Add, old, 1);
            Ok(e.select(wraps, zero, next))
        },
        DecrementAndWrap => |e, old, limit| {
            let is_zero = e.compare_with(Eq, old, 0);
            let is_above = e.compare(Ugt, old, limit);
            let wraps = e.binary(BinaryOp::Or, is_zero, is_above);
            let next = e.binary_with(BinaryOp::Sub, old, 1);
            Ok(e.select(wraps, limit, next))
        },
    })
}

/// Writes the body of a function that takes the pointer and the operand, and gives the old value.
fn write_loop(mut e: Editor<'_>, update: Update, order: MemoryOrder) -> Result<(), PrintError> {
    let (pointer, operand) = (Value::Param(0), Value::Param(1));
    let ty = e.function.result;
    // `cmpxchg` takes only integers.
    let bits = 8 * e.module.types.layout(ty).store_size as u32;
    let word = e.module.types.intern(Type::Int(bits));
    let pair = e.module.types.intern(Type::Struct { fields: [word, TypeId::I1].into(), packed: false });
    let [entry, retry, done] = std::array::from_fn(|_| e.function.blocks.push(Block::default()));

    let first = e.push(Inst::new(Op::Atomic(AtomicInst::Load, MemoryOrder::Monotonic), word, [pointer]));
    e.function.blocks[entry] = Block { insts: std::mem::take(&mut e.block), terminator: Terminator::Jump(retry) };

    let phi = e.function.insts.next_key();
    let expected = e.push(Inst::new(Op::Phi(vec![entry, retry]), word, [first]));
    let old = e.cast(CastOp::Bitcast, expected, ty);
    let new = update(&mut e, old, operand)?;
    let new = e.cast(CastOp::Bitcast, new, word);
    let exchange = Op::Atomic(AtomicInst::CompareExchange(MemoryOrder::Monotonic), order);
    let outcome = e.push(Inst::new(exchange, pair, [pointer, expected, new]));
    let seen = e.extract(outcome, 0, word);
    let is_stored = e.extract(outcome, 1, TypeId::I1);
    e.function.insts[phi].args.push(seen);
    e.function.blocks[retry] = Block { insts: e.block, terminator: Terminator::Branch(is_stored, [done, retry]) };

    e.function.blocks[done].terminator = Terminator::Return(Some(old));
    Ok(())
}
