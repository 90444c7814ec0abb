//! The pure operations on scalars. Where Vulkan leaves a result undefined, this gives some value and does not stop.

use half::f16;

use crate::lir::{Prim, Ty};

/// `ty` is the type of the first operand. Operands that the operation lacks are ignored, as are extra bits of the result.
pub(crate) fn apply(prim: Prim, ty: Ty, [a, b, c]: [u64; 3]) -> u64 {
    let signed = |bits: u64| if ty == Ty::U64 { bits as i64 } else { (bits as i32).into() };
    let amount = b % u64::from(ty.bits());
    let [x, y, z] = [a, b, c].map(|bits| f32::from_bits(bits as u32));
    let float = |value: f32| u64::from(value.to_bits());
    // An estimate may be as exact as it likes.
    let estimate = |function: fn(f64) -> f64| float(function(x.into()) as f32);
    match prim {
        Prim::Add => a.wrapping_add(b),
        Prim::Sub => a.wrapping_sub(b),
        Prim::Mul => a.wrapping_mul(b),
        Prim::UDiv => a.checked_div(b).unwrap_or(0),
        Prim::SDiv => signed(a).checked_div(signed(b)).unwrap_or(0) as u64,
        Prim::URem => a.checked_rem(b).unwrap_or(0),
        Prim::UMin => a.min(b),
        Prim::Shl => a << amount,
        Prim::Shr => a >> amount,
        Prim::Sar => (signed(a) >> amount) as u64,
        Prim::And => a & b,
        Prim::Or => a | b,
        Prim::Xor => a ^ b,
        Prim::Not => !a,
        Prim::Eq => (a == b).into(),
        Prim::Ult => (a < b).into(),
        Prim::Slt => (signed(a) < signed(b)).into(),
        Prim::Select if a != 0 => b,
        Prim::Select => c,

        Prim::BitCount => a.count_ones().into(),
        Prim::BitReverse => (a as u32).reverse_bits().into(),
        Prim::FindLsb | Prim::FindMsb if a == 0 => u64::MAX,
        Prim::FindLsb => a.trailing_zeros().into(),
        Prim::FindMsb => a.ilog2().into(),

        Prim::Pack => a | b << 32,
        Prim::Low | Prim::FloatToBits | Prim::BitsToFloat => a,
        Prim::High => a >> 32,

        Prim::FAdd => float(x + y),
        Prim::FSub => float(x - y),
        Prim::FMul => float(x * y),
        Prim::FDiv => float(x / y),
        Prim::MulAdd => float(x.mul_add(y, z)),
        Prim::FNeg => float(-x),
        Prim::FAbs => float(x.abs()),
        Prim::FMax => float(x.max(y)),
        Prim::FClamp => float(x.max(y).min(z)),
        Prim::FEq => (x == y).into(),
        Prim::FLt => (x < y).into(),
        Prim::FLe => (x <= y).into(),
        Prim::IsNan => x.is_nan().into(),

        Prim::Floor => float(x.floor()),
        Prim::Ceil => float(x.ceil()),
        Prim::Trunc => float(x.trunc()),
        Prim::RoundEven => float(x.round_ties_even()),
        Prim::Fract => float(x - x.floor()),

        Prim::Exp => estimate(f64::exp),
        Prim::Exp2 => estimate(f64::exp2),
        Prim::Log => estimate(f64::ln),
        Prim::Log2 => estimate(f64::log2),
        Prim::InverseSqrt => estimate(|x| x.sqrt().recip()),

        Prim::UToF => float(a as u32 as f32),
        Prim::SToF => float(a as i32 as f32),
        Prim::FToU => (x as u32).into(),
        Prim::FToS => x as i32 as u64,
        Prim::HalfToFloat => float(f16::from_bits(a as u16).to_f32()),
        Prim::FloatToHalf => f16::from_f32(x).to_bits().into(),
    }
}

/// The smaller and the larger of two integers of type `ty`.
pub(super) fn in_order(ty: Ty, signed: bool, a: u64, b: u64) -> [u64; 2] {
    let is_less = apply(if signed { Prim::Slt } else { Prim::Ult }, ty, [a, b, 0]) != 0;
    if is_less { [a, b] } else { [b, a] }
}
