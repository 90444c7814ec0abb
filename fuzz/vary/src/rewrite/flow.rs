//! Adds branches and loops. Lanes that they part rejoin before any other code runs, and no block that was there before
//! enters or leaves a loop that repeats.

use airlift_abi::Stage;
use airlift_air::ir::{AddressSpace, BinaryOp, CastOp, Inst, IntPredicate, Op, Terminator, TypeId, Value};

use super::cursor::{Cursor, Place};
use super::run::Run;

/// The operands of a barrier that orders device and threadgroup memory within a threadgroup.
const BARRIER_OPERANDS: [u64; 2] = [3, 1];

/// Adds a branch that is never taken. If its arm rejoins, it brings another value in place of this one.
pub(super) fn dead_branch(cursor: &mut Cursor<'_, '_, '_>, value: Value) -> Value {
    let rng = cursor.step.rng;
    let never = cursor.never();
    if rng.one_in(6) {
        let wrong = cursor.lookalike(value);
        return cursor.select(never, wrong, value);
    }
    let before = cursor.block;
    let arm = cursor.new_block();
    let after = cursor.new_block();
    cursor.end(Terminator::Branch(never, [arm, after]), arm);
    for _ in 0..rng.range(1..=3) {
        harm(cursor);
    }
    let exit = match rng.index(8) {
        0 | 1 => {
            let result = cursor.function.result;
            Terminator::Return((result != TypeId::VOID).then(|| cursor.zero(result)))
        }
        2 => Terminator::Unreachable,
        3 => Terminator::Jump(arm),
        _ => {
            let wrong = cursor.lookalike(value);
            cursor.end(Terminator::Jump(after), after);
            return cursor.add(Op::Phi(vec![before, arm]), cursor.type_of(value), &[value, wrong]);
        }
    };
    cursor.end(exit, after);
    value
}

/// Adds something that would spoil the result if it ran.
fn harm(cursor: &mut Cursor<'_, '_, '_>) {
    let rng = cursor.step.rng;
    let has_barriers = match cursor.step.entry.stage {
        Stage::Kernel => true,
        Stage::Vertex | Stage::Fragment => false,
    };
    if has_barriers && rng.one_in(8) {
        let name = "air.wg.barrier";
        let barrier = cursor.step.declare(name, &[TypeId::I32; 2], TypeId::VOID);
        // Other versions of AIR declare it with more operands.
        if cursor.step.module.functions[barrier].params.len() == BARRIER_OPERANDS.len() {
            let operands = BARRIER_OPERANDS.map(|operand| cursor.int(TypeId::I32, operand));
            cursor.call(barrier, &operands);
            return;
        }
    }
    let writable = cursor.addresses().into_iter().filter(|&it| cursor.space_of(it) != Some(AddressSpace::CONSTANT));
    let Some(mut target) = rng.choose(writable) else { return };
    if rng.one_in(2) {
        target = cursor.gep(TypeId::I32, target, cursor.input());
    }
    match rng.index(4) {
        0 => cursor.memset(target, 0xa5, rng.range(1..=24).into()),
        1 => {
            let byte = cursor.cast(CastOp::Trunc, cursor.input(), TypeId::I8);
            cursor.store(byte, Place { pointer: target, align: 1 });
        }
        _ => cursor.store(cursor.input(), Place { pointer: target, align: 4 }),
    }
}

/// `do { run } while (never)`.
pub(super) fn once(cursor: &mut Cursor<'_, '_, '_>, length: usize) {
    let body = cursor.new_block();
    let after = cursor.new_block();
    cursor.end(Terminator::Jump(body), body);
    cursor.function.blocks[body].insts.extend(cursor.rest.drain(..length));
    let never = cursor.never();
    cursor.end(Terminator::Branch(never, [body, after]), after);
}

/// `if (input & bit) { run } else { run }`.
pub(super) fn twin(cursor: &mut Cursor<'_, '_, '_>, length: usize) {
    let run = Run::take(cursor, length);
    let bit = cursor.with_constant(BinaryOp::And, cursor.input(), 1 << cursor.step.rng.range(0..6));
    let zero = cursor.zero(TypeId::I32);
    let is_set = cursor.compare(IntPredicate::Ne, bit, zero);
    let arms = [cursor.new_block(), cursor.new_block()];
    let after = cursor.new_block();
    cursor.end(Terminator::Branch(is_set, arms), after);
    let [first, second] = arms.map(|arm| {
        cursor.function.blocks[arm].terminator = Terminator::Jump(after);
        run.copy(&mut cursor.function, arm, &run.inputs)
    });
    for (at, &output) in run.outputs.iter().enumerate() {
        let ty = cursor.function.insts[output].ty;
        cursor.redefine(output, Inst::new(Op::Phi(arms.into()), ty, [first[at], second[at]]));
    }
}
