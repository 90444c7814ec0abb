//! Metal's table of precise functions, each with its reference in double precision.
//!
//! A double has 29 more digits than a float, so the reference's own error is below a millionth of an ulp.

use std::f64::consts::PI;

use airlift_air::FloatFormat;

use super::format::{digits, two_to};

/// The exact result for up to three operands, as near as a double comes.
type Reference = fn([f64; 3], FloatFormat) -> f64;

/// The error that Metal admits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bound {
    /// The nearest value, and the even one of two.
    Rounded,
    Ulp(f64),
}

/// What a function takes, which decides how its operands are drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operands {
    /// One, mostly of interest in this range.
    One(f64, f64),
    Two,
    /// A base and an exponent.
    Power,
    /// A float and an integer.
    Scaled,
    Three,
}

/// How AIR spells a function.
#[derive(Clone, Copy)]
pub enum Operation {
    /// A call of `air.NAME`.
    Call,
    /// The binary instruction with this opcode.
    Instruction(&'static str),
    /// An `fdiv` of 1.
    Reciprocal,
}

pub struct Function {
    pub name: &'static str,
    pub operation: Operation,
    pub operands: Operands,
    float_bound: Bound,
    pub reference: Reference,
}

impl Function {
    /// For halves, Metal admits one ulp in every function that is not correctly rounded.
    pub fn bound(&self, format: FloatFormat) -> Bound {
        match (format, self.float_bound) {
            (FloatFormat::Half, Bound::Ulp(_)) => Bound::Ulp(1.0),
            (_, bound) => bound,
        }
    }

    pub fn arity(&self) -> usize {
        match self.operands {
            Operands::One(..) => 1,
            Operands::Three => 3,
            Operands::Two | Operands::Power | Operands::Scaled => 2,
        }
    }
}

const fn call(name: &'static str, operands: Operands, float_bound: Bound, reference: Reference) -> Function {
    Function { name, operation: Operation::Call, operands, float_bound, reference }
}

const fn operator(name: &'static str, operation: Operation, operands: Operands, reference: Reference) -> Function {
    Function { name, operation, operands, float_bound: Bound::Rounded, reference }
}

pub const FUNCTIONS: &[Function] = {
    use Bound::{Rounded, Ulp};
    use Operands::*;
    use Operation::{Instruction, Reciprocal};
    &[
        operator("add", Instruction("fadd"), Two, |[x, y, _], _| x + y),
        operator("subtract", Instruction("fsub"), Two, |[x, y, _], _| x - y),
        operator("multiply", Instruction("fmul"), Two, |[x, y, _], _| x * y),
        operator("divide", Instruction("fdiv"), Two, |[x, y, _], _| x / y),
        operator("reciprocal", Reciprocal, One(-4.0, 4.0), |[x, ..], _| 1.0 / x),
        call("fma", Three, Rounded, fma),
        // Beyond 400 every float overflows or vanishes all the same, and `two_to` needs a normal double.
        call("ldexp", Scaled, Rounded, |[x, n, _], _| x * two_to(n.clamp(-400.0, 400.0) as i32)),
        call("fract", One(-4.0, 4.0), Rounded, fract),
        call("floor", One(-64.0, 64.0), Rounded, |[x, ..], _| x.floor()),
        call("ceil", One(-64.0, 64.0), Rounded, |[x, ..], _| x.ceil()),
        call("trunc", One(-64.0, 64.0), Rounded, |[x, ..], _| x.trunc()),
        call("rint", One(-64.0, 64.0), Rounded, |[x, ..], _| x.round_ties_even()),
        call("round", One(-64.0, 64.0), Rounded, |[x, ..], _| x.round()),
        call("sqrt", One(0.0, 4.0), Rounded, |[x, ..], _| x.sqrt()),
        call("rsqrt", One(0.0, 4.0), Rounded, |[x, ..], _| 1.0 / x.sqrt()),
        call("fmod", Two, Rounded, |[x, y, _], _| x % y),
        call("exp", One(-105.0, 90.0), Ulp(4.0), |[x, ..], _| x.exp()),
        call("exp2", One(-151.0, 129.0), Ulp(4.0), |[x, ..], _| x.exp2()),
        call("exp10", One(-46.0, 39.0), Ulp(4.0), |[x, ..], _| 10_f64.powf(x)),
        call("log", One(0.0, 3.0), Ulp(4.0), |[x, ..], _| x.ln()),
        call("log2", One(0.0, 3.0), Ulp(4.0), |[x, ..], _| x.log2()),
        call("log10", One(0.0, 3.0), Ulp(4.0), |[x, ..], _| x.log10()),
        call("pow", Power, Ulp(16.0), |[x, y, _], _| x.powf(y)),
        call("powr", Power, Ulp(16.0), |[x, y, _], _| (y * x.ln()).exp()),
        call("sin", One(-5000.0, 5000.0), Ulp(4.0), |[x, ..], _| x.sin()),
        call("cos", One(-5000.0, 5000.0), Ulp(4.0), |[x, ..], _| x.cos()),
        call("tan", One(-5000.0, 5000.0), Ulp(6.0), |[x, ..], _| x.tan()),
        call("sinpi", One(-4.0, 4.0), Ulp(4.0), |[x, ..], _| sin_pi(x)),
        call("cospi", One(-4.0, 4.0), Ulp(4.0), |[x, ..], _| cos_pi(x)),
        call("tanpi", One(-4.0, 4.0), Ulp(6.0), |[x, ..], _| sin_pi(x) / cos_pi(x)),
        call("asin", One(-1.0, 1.0), Ulp(4.0), |[x, ..], _| x.asin()),
        call("acos", One(-1.0, 1.0), Ulp(4.0), |[x, ..], _| x.acos()),
        call("atan", One(-4.0, 4.0), Ulp(5.0), |[x, ..], _| x.atan()),
        call("atan2", Two, Ulp(6.0), |[y, x, _], _| y.atan2(x)),
        call("sinh", One(-90.0, 90.0), Ulp(4.0), |[x, ..], _| x.sinh()),
        call("cosh", One(-90.0, 90.0), Ulp(4.0), |[x, ..], _| x.cosh()),
        call("tanh", One(-10.0, 10.0), Ulp(5.0), |[x, ..], _| x.tanh()),
        call("asinh", One(-4.0, 4.0), Ulp(4.0), |[x, ..], _| x.asinh()),
        call("acosh", One(1.0, 4.0), Ulp(4.0), |[x, ..], _| x.acosh()),
        // The library's formula loses digits near -1, and keeps them near 1.
        call("atanh", One(-1.0, 1.0), Ulp(5.0), |[x, ..], _| x.abs().atanh().copysign(x)),
    ]
};

/// The sum rounded to odd, so that rounding it once more gives what rounding the exact sum would.
fn fma([x, y, z]: [f64; 3], _: FloatFormat) -> f64 {
    // The product of two floats is exact in a double, and Knuth's two-sum finds what the addition loses.
    let product = x * y;
    let sum = product + z;
    let absorbed = sum - product;
    let lost = (product - (sum - absorbed)) + (z - absorbed);
    let is_even = sum.to_bits() & 1 == 0;
    if is_even && lost > 0.0 {
        sum.next_up()
    } else if is_even && lost < 0.0 {
        sum.next_down()
    } else {
        sum
    }
}

/// Metal's `fract` stays below 1, even for a tiny negative number.
fn fract([x, ..]: [f64; 3], format: FloatFormat) -> f64 {
    let fraction = x - x.floor();
    let below_one = 1.0 - two_to(-digits(format));
    // Unlike `min`, this keeps a NaN.
    if fraction > below_one { below_one } else { fraction }
}

/// The reduction to a quarter turn is exact. A whole number gives a zero of its own sign, as in IEEE 754.
fn sin_pi(x: f64) -> f64 {
    let turn = x.abs() % 2.0;
    let fraction = turn % 1.0;
    let magnitude = (PI * fraction.min(1.0 - fraction)).sin();
    let of_positive = if turn > 1.0 { -magnitude } else { magnitude };
    of_positive * x.signum()
}

fn cos_pi(x: f64) -> f64 {
    let turn = x.abs() % 2.0;
    (PI * (0.5 - turn.min(2.0 - turn))).sin()
}
