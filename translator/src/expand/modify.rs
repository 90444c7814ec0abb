//! The value that each operation of `atomicrmw` leaves in memory.

use airlift_air::intrinsic::MathOp;
use airlift_air::ir::BinaryOp::{Add, And, FAdd, FSub, Or, Sub, Xor};
use airlift_air::ir::IntPredicate::{self, Eq, Sgt, Slt, Uge, Ugt, Ult};
use airlift_air::ir::{RmwOp, Value};

use super::body::Body;

pub(super) fn new_value(b: &mut Body, op: RmwOp, old: Value, operand: Value) -> Value {
    let old_if = |b: &mut Body, predicate: IntPredicate| {
        let stays = b.compare(predicate, old, operand);
        b.select(stays, old, operand)
    };
    match op {
        RmwOp::Exchange => operand,
        RmwOp::Add => b.binary(Add, old, operand),
        RmwOp::Sub => b.binary(Sub, old, operand),
        RmwOp::And => b.binary(And, old, operand),
        RmwOp::Or => b.binary(Or, old, operand),
        RmwOp::Xor => b.binary(Xor, old, operand),
        RmwOp::Nand => {
            let both = b.binary(And, old, operand);
            let ones = b.ones(b.type_of(old));
            b.binary(Xor, both, ones)
        }
        RmwOp::SMax => old_if(b, Sgt),
        RmwOp::SMin => old_if(b, Slt),
        RmwOp::UMax => old_if(b, Ugt),
        RmwOp::UMin => old_if(b, Ult),
        RmwOp::FAdd => b.binary(FAdd, old, operand),
        RmwOp::FSub => b.binary(FSub, old, operand),
        RmwOp::FMax => b.math(MathOp::Max, &[old, operand]),
        RmwOp::FMin => b.math(MathOp::Min, &[old, operand]),
        RmwOp::IncrementAndWrap => {
            let wraps = b.compare(Uge, old, operand);
            let next = b.binary_with(Add, old, 1);
            let zero = b.zero(b.type_of(old));
            b.select(wraps, zero, next)
        }
        RmwOp::DecrementAndWrap => {
            let is_zero = b.compare_with(Eq, old, 0);
            let is_above = b.compare(Ugt, old, operand);
            let wraps = b.binary(Or, is_zero, is_above);
            let next = b.binary_with(Sub, old, 1);
            b.select(wraps, operand, next)
        }
        RmwOp::SubIfEnough | RmwOp::SubSat => {
            let is_enough = b.compare(Uge, old, operand);
            let difference = b.binary(Sub, old, operand);
            let otherwise = if op == RmwOp::SubSat { b.zero(b.type_of(old)) } else { old };
            b.select(is_enough, difference, otherwise)
        }
    }
}
