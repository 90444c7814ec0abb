//! LLVM's class test, its minimum and maximum that propagate NaN, and its reductions of floats.

use super::body::Body;
use crate::ir::BinaryOp::{self, And, FAdd, FMul, Or};
use crate::ir::FloatPredicate::{Oeq, Ogt, Olt, Uno};
use crate::ir::IntPredicate::{Ne, Slt, Uge, Ult};
use crate::ir::{CastOp, TypeId, Value};

pub(super) fn float(b: &mut Body, words: &[&str], args: &[Value]) -> Option<Value> {
    match (words, args) {
        (["is", "fpclass"], &[x, classes]) => is_class(b, x, classes),
        (&[op @ ("minimum" | "maximum")], &[x, y]) => extreme(b, op == "maximum", x, y),
        (["vector", "reduce", op], &[start, vector]) => {
            let op = BinaryOp::from_keyword(op).filter(|op| matches!(op, FAdd | FMul))?;
            Some(b.elements(vector).into_iter().fold(start, |x, y| b.binary(op, x, y)))
        }
        _ => None,
    }
}

/// A NaN wins, and -0 is below +0.
fn extreme(b: &mut Body, maximum: bool, x: Value, y: Value) -> Option<Value> {
    let (x_bits, y_bits) = (b.bits(x)?, b.bits(y)?);
    let tie = b.binary(if maximum { And } else { Or }, x_bits, y_bits);
    let (tie, ties) = (b.cast(CastOp::Bitcast, tie, b.ty(x)), b.compare_floats(Oeq, x, y));
    let (beats, is_nan) = (b.compare_floats(if maximum { Ogt } else { Olt }, x, y), b.compare_floats(Uno, x, x));
    let (wins, other) = (b.binary(Or, beats, is_nan), b.select(ties, tie, y));
    Some(b.select(wins, x, other))
}

/// From the lowest, the bits of `classes` stand for signalling NaN, quiet NaN, and then for infinite,
/// normal, subnormal and zero when negative, and those four in reverse when positive.
fn is_class(b: &mut Body, x: Value, classes: Value) -> Option<Value> {
    let (width, fraction) = match b.module.types.elements(b.ty(x)).0 {
        TypeId::HALF => (16, 10),
        TypeId::BFLOAT => (16, 7),
        TypeId::FLOAT => (32, 23),
        _ => return None,
    };
    let (sign, normal) = (1u64 << (width - 1), 1u64 << fraction);
    let infinite = sign - normal;
    // Where each class starts among the magnitudes, and its bit when negative and when positive.
    let starts =
        [(0, 5, 6), (1, 4, 7), (normal, 3, 8), (infinite, 2, 9), (infinite + 1, 0, 0), (infinite + normal / 2, 1, 1)];
    let bits = b.bits(x)?;
    let (size, negative) = (b.binary_with(And, bits, sign - 1)?, b.compare_with(Slt, bits, 0)?);
    let mut found = b.compare_with(Ult, size, 0)?;
    for (start, when_negative, when_positive) in starts {
        let mut asked = |bit: u32| {
            let masked = b.binary_with(And, classes, 1 << bit)?;
            let (set, mask) = (b.compare_with(Ne, masked, 0)?, b.ty(negative));
            let (all, none) = (b.splat(mask, 1)?, b.zero(mask));
            Some(b.select(set, all, none))
        };
        let (if_negative, if_positive) = (asked(when_negative)?, asked(when_positive)?);
        let (answer, reached) = (b.select(negative, if_negative, if_positive), b.compare_with(Uge, size, start)?);
        found = b.select(reached, answer, found);
    }
    Some(found)
}
