//! LLVM's overflow tests, three-way comparisons, saturating shifts and reductions of integers.

use airlift_air::intrinsic::{OverflowOp, VectorReduction};
use airlift_air::ir::BinaryOp::{AShr, Add, And, LShr, Mul, Or, Shl, Sub, UDiv, Xor};
use airlift_air::ir::IntPredicate::{self, Eq, Ne, Sgt, Slt, Ugt, Ult};
use airlift_air::ir::{CastOp, Value};

use super::body::Body;

/// The pair of the wrapped result and whether it overflowed.
pub(super) fn with_overflow(b: &mut Body, op: OverflowOp, signed: bool, x: Value, y: Value) -> Value {
    let wrapped = match op {
        OverflowOp::Add => b.binary(Add, x, y),
        OverflowOp::Sub => b.binary(Sub, x, y),
        OverflowOp::Mul => b.binary(Mul, x, y),
    };
    let overflows = match op {
        // The sum has the sign of neither term.
        OverflowOp::Add if signed => signs_differ(b, [x, wrapped], [y, wrapped]),
        OverflowOp::Add => b.compare(Ult, wrapped, x),
        // The operands have different signs, and the difference does not have that of x.
        OverflowOp::Sub if signed => signs_differ(b, [x, wrapped], [y, x]),
        OverflowOp::Sub => b.compare(Ult, x, y),
        OverflowOp::Mul if signed => {
            // The magnitude of the product may reach that of the signed limit with the same sign. Read as unsigned,
            // either limit is its own magnitude.
            let product_sign = b.binary(Xor, x, y);
            let most = signed_limit(b, product_sign);
            let x = magnitude(b, x);
            let y = magnitude(b, y);
            product_exceeds(b, x, y, most)
        }
        OverflowOp::Mul => {
            let most = b.ones(b.type_of(x));
            product_exceeds(b, x, y, most)
        }
    };
    b.pair(wrapped, overflows)
}

/// Whether the signs differ within both pairs.
fn signs_differ(b: &mut Body, first: [Value; 2], second: [Value; 2]) -> Value {
    let first = b.binary(Xor, first[0], first[1]);
    let second = b.binary(Xor, second[0], second[1]);
    let both = b.binary(And, first, second);
    b.compare_with(Slt, both, 0)
}

/// Whether the whole product of two unsigned numbers is above `most`. That is `y > most / x`, which needs no wider
/// type.
fn product_exceeds(b: &mut Body, x: Value, y: Value, most: Value) -> Value {
    // Where x is zero this asks `0 > most / 1` instead.
    let is_zero = b.compare_with(Eq, x, 0);
    let one = b.splat(b.type_of(x), 1);
    let divisor = b.select(is_zero, one, x);
    let factor = b.select(is_zero, x, y);
    let room = b.binary(UDiv, most, divisor);
    b.compare(Ugt, factor, room)
}

/// All ones where `x` is negative.
fn sign_mask(b: &mut Body, x: Value) -> Value {
    b.binary_with(AShr, x, u64::from(b.width(x) - 1))
}

fn magnitude(b: &mut Body, x: Value) -> Value {
    let sign = sign_mask(b, x);
    let flipped = b.binary(Xor, x, sign);
    b.binary(Sub, flipped, sign)
}

/// The least signed number where `x` is negative, and the greatest elsewhere.
fn signed_limit(b: &mut Body, x: Value) -> Value {
    let sign = sign_mask(b, x);
    let value_bits = b.width(x) - 1;
    let full_words = std::iter::repeat_n(u64::MAX, value_bits as usize / 64);
    let greatest = b.splat_words(b.type_of(x), full_words.chain([(1 << (value_bits % 64)) - 1]));
    b.binary(Xor, sign, greatest)
}

/// `(x > y) - (x < y)`.
pub(super) fn three_way_compare(b: &mut Body, signed: bool, x: Value, y: Value) -> Value {
    let predicates = if signed { [Sgt, Slt] } else { [Ugt, Ult] };
    let [above, below] = predicates.map(|predicate| {
        let holds = b.compare(predicate, x, y);
        b.cast(CastOp::ZExt, holds, b.result_type())
    });
    b.binary(Sub, above, below)
}

/// A shift saturates if shifting back does not undo it.
pub(super) fn saturating_shift(b: &mut Body, signed: bool, x: Value, amount: Value) -> Value {
    let shifted = b.binary(Shl, x, amount);
    let back = b.binary(if signed { AShr } else { LShr }, shifted, amount);
    let limit = if signed { signed_limit(b, x) } else { b.ones(b.type_of(x)) };
    let loses_bits = b.compare(Ne, back, x);
    b.select(loses_bits, limit, shifted)
}

/// `None` for a vector without elements.
pub(super) fn reduce(b: &mut Body, op: VectorReduction, vector: Value) -> Option<Value> {
    b.elements(vector).into_iter().reduce(|x, y| match op {
        VectorReduction::Add => b.binary(Add, x, y),
        VectorReduction::Mul => b.binary(Mul, x, y),
        VectorReduction::And => b.binary(And, x, y),
        VectorReduction::Or => b.binary(Or, x, y),
        VectorReduction::Xor => b.binary(Xor, x, y),
        VectorReduction::SMin => first_if(b, Slt, x, y),
        VectorReduction::SMax => first_if(b, Sgt, x, y),
        VectorReduction::UMin => first_if(b, Ult, x, y),
        VectorReduction::UMax => first_if(b, Ugt, x, y),
    })
}

/// `x` if the comparison holds, or else `y`.
fn first_if(b: &mut Body, predicate: IntPredicate, x: Value, y: Value) -> Value {
    let holds = b.compare(predicate, x, y);
    b.select(holds, x, y)
}
