//! The forms of `air.unpack` whose fields are small floats, each of which a half holds exactly.

use super::body::Body;
use crate::ir::BinaryOp::{Add, And, FMul, LShr, Shl};
use crate::ir::{CastOp, TypeId, Value};

pub(super) fn unpack(b: &mut Body, format: &[&str], args: &[Value]) -> Option<Value> {
    let &[word] = args else { return None };
    let element = b.module.types.elements(b.result()).0;
    let mut elements = Vec::new();
    match format {
        // These are the upper bits of a half without its sign.
        ["unorm", "rg11b10f"] => {
            for (start, width) in [(0, 11), (11, 11), (22, 10)] {
                let bits = field(b, word, start, width)?;
                let bits = b.binary_with(Shl, bits, 15 - width)?;
                let bits = b.cast(CastOp::Trunc, bits, TypeId::I16);
                let half = b.cast(CastOp::Bitcast, bits, TypeId::HALF);
                elements.push(b.cast(CastOp::FpExt, half, element));
            }
        }
        // Three integers of nine bits, each times 2^(e - 24).
        ["unorm", "rgb9e5"] => {
            let exponent = field(b, word, 27, 5)?;
            let biased = b.binary_with(Add, exponent, 127 - 24)?;
            let scale = b.binary_with(Shl, biased, 23)?;
            let scale = b.cast(CastOp::Bitcast, scale, TypeId::FLOAT);
            for start in [0, 9, 18] {
                let digits = field(b, word, start, 9)?;
                let digits = b.cast(CastOp::UiToFp, digits, TypeId::FLOAT);
                let value = b.binary(FMul, digits, scale);
                elements.push(b.cast(CastOp::FpTrunc, value, element));
            }
        }
        _ => return None,
    }
    b.vector(&elements)
}

fn field(b: &mut Body, word: Value, start: u64, width: u64) -> Option<Value> {
    let shifted = b.binary_with(LShr, word, start)?;
    b.binary_with(And, shifted, (1 << width) - 1)
}
