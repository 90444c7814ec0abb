//! LLVM's overflow tests, three-way comparisons, saturating shifts and reductions of integers.

use super::body::Body;
use crate::ir::BinaryOp::{self, AShr, Add, And, LShr, Mul, Or, Shl, Sub, UDiv, Xor};
use crate::ir::IntPredicate::{Eq, Ne, Sgt, Slt, Ugt, Ult};
use crate::ir::{CastOp, Op, Value};

pub(super) fn integer(b: &mut Body, words: &[&str], args: &[Value]) -> Option<Value> {
    match (words, args) {
        (&[op, "with", "overflow"], &[x, y]) => with_overflow(b, op, x, y),
        (&[op @ ("scmp" | "ucmp")], &[x, y]) => {
            let [above, below] = if op == "scmp" { [Sgt, Slt] } else { [Ugt, Ult] }.map(|predicate| {
                let holds = b.compare(predicate, x, y);
                b.cast(CastOp::ZExt, holds, b.result())
            });
            Some(b.binary(Sub, above, below))
        }
        (&[op @ ("sshl" | "ushl"), "sat"], &[x, amount]) => shift_saturating(b, op == "sshl", x, amount),
        (["vector", "reduce", op] | ["experimental", "vector", "reduce", op], &[vector]) => reduce(b, op, vector),
        _ => None,
    }
}

fn with_overflow(b: &mut Body, name: &str, x: Value, y: Value) -> Option<Value> {
    let op = BinaryOp::from_keyword(name.get(1..)?)?;
    let result = b.binary(op, x, y);
    let overflows = match name {
        "uadd" => b.compare(Ult, result, x),
        "usub" => b.compare(Ult, x, y),
        "sadd" | "ssub" => {
            let signs = [result, if op == Add { result } else { x }];
            let (first, second) = (b.binary(Xor, x, signs[0]), b.binary(Xor, y, signs[1]));
            let both = b.binary(And, first, second);
            b.compare_with(Slt, both, 0)?
        }
        "umul" => {
            let most = b.splat(b.ty(x), u64::MAX)?;
            product_exceeds(b, x, y, most)?
        }
        "smul" => {
            let signs = b.binary(Xor, x, y);
            let (most, x, y) = (signed_limit(b, signs)?, magnitude(b, x)?, magnitude(b, y)?);
            product_exceeds(b, x, y, most)?
        }
        _ => return None,
    };
    let empty = b.zero(b.result());
    let half = b.append(Op::InsertValue([0].into()), b.result(), [empty, result]);
    Some(b.append(Op::InsertValue([1].into()), b.result(), [half, overflows]))
}

/// Whether the whole product of two unsigned numbers is above `most`.
fn product_exceeds(b: &mut Body, x: Value, y: Value, most: Value) -> Option<Value> {
    let (is_zero, one) = (b.compare_with(Eq, x, 0)?, b.splat(b.ty(x), 1)?);
    let (divisor, factor) = (b.select(is_zero, one, x), b.select(is_zero, x, y));
    let room = b.binary(UDiv, most, divisor);
    Some(b.compare(Ugt, factor, room))
}

/// All ones where `x` is negative.
fn sign_mask(b: &mut Body, x: Value) -> Option<Value> {
    b.binary_with(AShr, x, u64::from(b.width(b.ty(x))? - 1))
}

fn magnitude(b: &mut Body, x: Value) -> Option<Value> {
    let sign = sign_mask(b, x)?;
    let flipped = b.binary(Xor, x, sign);
    Some(b.binary(Sub, flipped, sign))
}

/// The least signed number where `x` is negative, and the greatest elsewhere.
fn signed_limit(b: &mut Body, x: Value) -> Option<Value> {
    let sign = sign_mask(b, x)?;
    b.binary_with(Xor, sign, (1 << (b.width(b.ty(x))? - 1)) - 1)
}

fn shift_saturating(b: &mut Body, signed: bool, x: Value, amount: Value) -> Option<Value> {
    let shifted = b.binary(Shl, x, amount);
    let back = b.binary(if signed { AShr } else { LShr }, shifted, amount);
    let limit = if signed { signed_limit(b, x) } else { b.splat(b.ty(x), u64::MAX) }?;
    let loses_bits = b.compare(Ne, back, x);
    Some(b.select(loses_bits, limit, shifted))
}

fn reduce(b: &mut Body, name: &str, vector: Value) -> Option<Value> {
    let predicate = [("smin", Slt), ("smax", Sgt), ("umin", Ult), ("umax", Ugt)].into_iter().find(|it| it.0 == name);
    if let Some((_, predicate)) = predicate {
        return b.elements(vector).into_iter().reduce(|x, y| {
            let first = b.compare(predicate, x, y);
            b.select(first, x, y)
        });
    }
    let op = BinaryOp::from_keyword(name).filter(|op| matches!(op, Add | Mul | And | Or | Xor))?;
    b.elements(vector).into_iter().reduce(|x, y| b.binary(op, x, y))
}
