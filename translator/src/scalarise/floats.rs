//! Conversions between one wide integer and a float. Operands and results are pieces.

use airlift_air::FloatFormat;
use airlift_air::ir::BinaryOp::{AShr, Add, And, LShr, Or, Shl, Sub};
use airlift_air::ir::IntPredicate::{Slt, Ult};
use airlift_air::ir::{CastOp, TypeId, Value};

use super::words::Words;

/// The fields of a float.
#[derive(Clone, Copy)]
struct Encoding {
    width: u32,
    fraction_bits: u64,
}

impl Encoding {
    fn of(ty: TypeId) -> Self {
        let of_format = |format: FloatFormat| (format.bits(), format.precision());
        let (width, precision) = match ty {
            TypeId::HALF => of_format(FloatFormat::Half),
            TypeId::BFLOAT => of_format(FloatFormat::BFloat),
            TypeId::FLOAT => of_format(FloatFormat::Float),
            _ => (64, f64::MANTISSA_DIGITS),
        };
        Self { width, fraction_bits: (precision - 1).into() }
    }

    fn sign_position(self) -> u64 {
        (self.width - 1).into()
    }

    /// The exponent of an infinity, which has all bits set.
    fn last_exponent(self) -> u64 {
        (1 << (self.sign_position() - self.fraction_bits)) - 1
    }
}

impl Words<'_> {
    /// Converts the highest 64 bits of the magnitude, which is the one rounding, and then adds to the exponent.
    pub fn integer_to_float(&mut self, x: &[Value], signed: bool, to: TypeId) -> Value {
        let encoding = Encoding::of(to);
        let x = self.extend(x, x.len(), signed);
        let zero = self.word(0);
        let sign = if signed { self.sign_mask(&x) } else { zero };
        let magnitude = self.negate_if(sign, &x);

        // How many bits lie below the highest 64.
        let upper_zeros = self.leading_zeros(&magnitude[1..]);
        let upper_bits = self.word(64 * (x.len() as u64 - 1));
        let excess = self.op(Sub, upper_bits, upper_zeros);
        let highest = self.shift_right(&magnitude, excess, false)[0];
        // Those only matter in that they break a tie, so they become one sticky bit.
        let lowest_set = self.trailing_zeros(&magnitude);
        let is_inexact = self.test(Ult, lowest_set, excess);
        let sticky = self.widen(is_inexact);
        let highest = self.op(Or, highest, sticky);

        let float = self.body.cast(CastOp::UiToFp, highest, to);
        let bits = self.body.bits(float);
        let bits = self.widen(bits);
        let scale = self.op_with(Shl, excess, encoding.fraction_bits);
        let bits = self.op(Add, bits, scale);
        let infinity = self.word(encoding.last_exponent() << encoding.fraction_bits);
        let is_finite = self.test(Ult, bits, infinity);
        let bits = self.choose(is_finite, bits, infinity);
        let sign = self.op_with(Shl, sign, encoding.sign_position());
        let bits = self.op(Or, bits, sign);
        let bits = self.resize(bits, encoding.width, false);
        self.body.cast(CastOp::Bitcast, bits, to)
    }

    /// Shifts the significand by the exponent. A float that the integer cannot hold gives poison, so any result does.
    pub fn float_to_integer(&mut self, float: Value, width: u32) -> Vec<Value> {
        let encoding = Encoding::of(self.body.type_of(float));
        let bits = self.body.bits(float);
        let bits = self.resize(bits, 64, true);
        let fraction = self.op_with(And, bits, (1 << encoding.fraction_bits) - 1);
        let significand = self.op_with(Or, fraction, 1 << encoding.fraction_bits);
        let biased = self.op_with(LShr, bits, encoding.fraction_bits);
        let biased = self.op_with(And, biased, encoding.last_exponent());
        let exponent = self.op_with(Sub, biased, encoding.last_exponent() / 2);
        let is_below_one = self.test_with(Slt, exponent, 0);
        let zero = self.word(0);
        let significand = self.choose(is_below_one, zero, significand);

        // One more limb has room for the bits after the point.
        let fixed_point = self.extend(&[significand], width.div_ceil(64) as usize + 1, false);
        let fixed_point = self.shift_left(&fixed_point, exponent);
        let fraction_bits = self.word(encoding.fraction_bits);
        let magnitude = self.shift_right(&fixed_point, fraction_bits, false);
        let sign = self.op_with(AShr, bits, 63);
        let integer = self.negate_if(sign, &magnitude);
        self.cut(&integer, width)
    }
}
