//! The forms of `air.unpack` whose fields are small floats.

use airlift_air::intrinsic::SmallFloats;
use airlift_air::ir::BinaryOp::{Add, And, FMul, LShr, Shl};
use airlift_air::ir::{CastOp, TypeId, Value};

use super::body::Body;

/// How many bits a half has without its sign.
const HALF_MAGNITUDE_BITS: u64 = 15;
const FLOAT_BIAS: u64 = 127;
const FLOAT_FRACTION_BITS: u64 = 23;
/// A channel of RGB9E5 is its significand times 2^(exponent - 24): a bias of 15, and nine bits after the point.
const RGB9E5_BIAS: u64 = 15 + 9;

pub(super) fn unpack(b: &mut Body, format: SmallFloats, word: Value) -> Value {
    let element = b.element(b.result_type());
    let channels = match format {
        SmallFloats::Rg11b10 => rg11b10(b, word, element),
        SmallFloats::Rgb9e5 => rgb9e5(b, word, element),
    };
    b.vector(b.result_type(), &channels)
}

/// Each field is the upper bits of a half without its sign.
fn rg11b10(b: &mut Body, word: Value, element: TypeId) -> [Value; 3] {
    [(0, 11), (11, 11), (22, 10)].map(|(start, width)| {
        let bits = field(b, word, start, width);
        let bits = b.binary_with(Shl, bits, HALF_MAGNITUDE_BITS - width);
        let bits = b.cast(CastOp::Trunc, bits, TypeId::I16);
        let half = b.cast(CastOp::Bitcast, bits, TypeId::HALF);
        b.cast(CastOp::FpExt, half, element)
    })
}

/// The shared power of two is built from its bits, and each product with it is exact.
fn rgb9e5(b: &mut Body, word: Value, element: TypeId) -> [Value; 3] {
    let exponent = field(b, word, 27, 5);
    let biased = b.binary_with(Add, exponent, FLOAT_BIAS - RGB9E5_BIAS);
    let scale = b.binary_with(Shl, biased, FLOAT_FRACTION_BITS);
    let scale = b.cast(CastOp::Bitcast, scale, TypeId::FLOAT);
    [0, 9, 18].map(|start| {
        let significand = field(b, word, start, 9);
        let significand = b.cast(CastOp::UiToFp, significand, TypeId::FLOAT);
        let value = b.binary(FMul, significand, scale);
        b.cast(CastOp::FpTrunc, value, element)
    })
}

/// The `width` bits of a word from bit `start` on.
fn field(b: &mut Body, word: Value, start: u64, width: u64) -> Value {
    let shifted = b.binary_with(LShr, word, start);
    b.binary_with(And, shifted, (1 << width) - 1)
}
