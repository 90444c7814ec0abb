//! LLVM's class test, its minimum and maximum that propagate NaN, its reductions of floats, and its `frexp`.

use airlift_air::FloatFormat;
use airlift_air::intrinsic::MathOp;
use airlift_air::ir::BinaryOp::{self, AShr, And, LShr, Xor};
use airlift_air::ir::FloatPredicate::Uno;
use airlift_air::ir::IntPredicate::{Ne, Sgt, Slt, Uge, Ult};
use airlift_air::ir::{CastOp, TypeId, Value};

use super::body::Body;

/// Combines `start` with each element, from the first on. The order matters, since each step rounds.
pub(super) fn reduce_in_order(b: &mut Body, op: BinaryOp, start: Value, vector: Value) -> Value {
    let mut total = start;
    for element in b.elements(vector) {
        total = b.binary(op, total, element);
    }
    total
}

/// Metal's `frexp` stores the exponent through a pointer, as an `i32`.
pub(super) fn frexp(b: &mut Body, x: Value) -> Option<Value> {
    let words = b.integers(x, 32);
    let variable = b.variable(words);
    let fraction = b.math(MathOp::Frexp, &[x, variable]);
    let exponent = b.load(words, variable);
    let (wanted, _) = b.module.types.member(b.result_type(), 1)?;
    let is_wider = b.module.types.scalar_bits(b.element(wanted))? > 32;
    let exponent = b.cast(if is_wider { CastOp::SExt } else { CastOp::Trunc }, exponent, wanted);
    Some(b.pair(fraction, exponent))
}

#[derive(Clone, Copy)]
pub(super) enum Extreme {
    Minimum,
    Maximum,
}

/// A NaN wins, and -0 is below +0.
///
/// Numbers are compared as integers. To a comparison of floats the two zeros are equal, and so are all subnormal
/// numbers on a device that flushes them.
pub(super) fn extreme(b: &mut Body, extreme: Extreme, x: Value, y: Value) -> Value {
    let beats = match extreme {
        Extreme::Minimum => Slt,
        Extreme::Maximum => Sgt,
    };
    let x_rank = rank(b, x);
    let y_rank = rank(b, y);
    let x_beats_y = b.compare(beats, x_rank, y_rank);
    let of_numbers = b.select(x_beats_y, x, y);

    let y_is_nan = b.compare_floats(Uno, y, y);
    let unless_x_is_nan = b.select(y_is_nan, y, of_numbers);
    let x_is_nan = b.compare_floats(Uno, x, x);
    b.select(x_is_nan, x, unless_x_is_nan)
}

/// A signed integer that rises with a float: its bits, with all but the sign flipped if it is negative.
fn rank(b: &mut Body, x: Value) -> Value {
    let bits = b.bits(x);
    let sign_mask = b.binary_with(AShr, bits, u64::from(b.width(x) - 1));
    let flips = b.binary_with(LShr, sign_mask, 1);
    b.binary(Xor, bits, flips)
}

/// A class of floats, whatever their sign.
struct Class {
    /// The least magnitude in it, as bits.
    start: u64,
    /// The bits of `llvm.is.fpclass`'s mask that ask for it.
    negative_bit: u32,
    positive_bit: u32,
}

/// The classes by rising magnitude: zero, subnormal, normal, infinite, signalling NaN and quiet NaN.
fn classes(format: FloatFormat) -> [Class; 6] {
    let least_normal = 1u64 << (format.precision() - 1);
    let infinity = u64::from(format.sign_bit()) - least_normal;
    let quiet_bit = least_normal / 2;
    [
        Class { start: 0, negative_bit: 5, positive_bit: 6 },
        Class { start: 1, negative_bit: 4, positive_bit: 7 },
        Class { start: least_normal, negative_bit: 3, positive_bit: 8 },
        Class { start: infinity, negative_bit: 2, positive_bit: 9 },
        Class { start: infinity + 1, negative_bit: 0, positive_bit: 0 },
        Class { start: infinity + quiet_bit, negative_bit: 1, positive_bit: 1 },
    ]
}

/// The class of a float is the last one whose start its magnitude reaches. `None` for a double.
pub(super) fn is_class(b: &mut Body, x: Value, mask: Value) -> Option<Value> {
    let format = match b.element(b.type_of(x)) {
        TypeId::HALF => FloatFormat::Half,
        TypeId::BFLOAT => FloatFormat::BFloat,
        TypeId::FLOAT => FloatFormat::Float,
        _ => return None,
    };
    let bits = b.bits(x);
    let magnitude = b.binary_with(And, bits, u64::from(format.sign_bit() - 1));
    let is_negative = b.compare_with(Slt, bits, 0);
    // This is false for each element.
    let mut result = b.compare_with(Ult, magnitude, 0);
    for class in classes(format) {
        let if_negative = is_asked_for(b, mask, class.negative_bit);
        let if_positive = is_asked_for(b, mask, class.positive_bit);
        let answer = b.select(is_negative, if_negative, if_positive);
        let is_reached = b.compare_with(Uge, magnitude, class.start);
        result = b.select(is_reached, answer, result);
    }
    Some(result)
}

/// One bit of the scalar `mask`, in each element of the function's result type.
fn is_asked_for(b: &mut Body, mask: Value, bit: u32) -> Value {
    let masked = b.binary_with(And, mask, 1 << bit);
    let is_set = b.compare_with(Ne, masked, 0);
    let all = b.splat(b.result_type(), 1);
    let none = b.zero(b.result_type());
    b.select(is_set, all, none)
}
