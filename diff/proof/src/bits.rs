//! The bits of a number that are the same in every run, and what an instruction makes of them.

use spirv::Op;

/// The bits that may be set, and those that must be. None is set beyond the number's width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bits {
    pub may: u64,
    pub must: u64,
}

/// Every bit up to the highest that is set.
pub(crate) fn downwards(bits: u64) -> u64 {
    u64::MAX.checked_shr(bits.leading_zeros()).unwrap_or(0)
}

/// Every bit from the lowest that is set.
pub(crate) fn upwards(bits: u64) -> u64 {
    bits | bits.wrapping_neg()
}

impl Bits {
    pub const ANY: Self = Self { may: u64::MAX, must: 0 };

    pub fn exactly(value: u64) -> Self {
        Self { may: value, must: value }
    }

    pub fn at_most(limit: u64) -> Self {
        Self { may: downwards(limit), must: 0 }
    }

    pub fn value(self) -> Option<u64> {
        (self.may == self.must).then_some(self.may)
    }

    /// What holds for a number that is one or the other.
    pub fn join(self, other: Self) -> Self {
        Self { may: self.may | other.may, must: self.must & other.must }
    }

    /// The bits that may be set or clear.
    pub fn unknown(self) -> u64 {
        self.may & !self.must
    }

    /// Makes some bits unknown.
    pub fn forget(self, bits: u64) -> Self {
        Self { may: self.may | bits, must: self.must & !bits }
    }

    /// Clears the bits outside a mask.
    pub fn within(self, mask: u64) -> Self {
        Self { may: self.may & mask, must: self.must & mask }
    }

    /// The result of `op`, in a type with the bits of `mask`. For a comparison or a float it is unknown.
    pub fn after(op: Op, operands: &[Self], mask: u64) -> Self {
        let at_most = |limit: Option<u64>| limit.filter(|&limit| limit <= mask).map_or(Self::ANY, Self::at_most);
        let result = match (op, operands) {
            (Op::Bitcast | Op::UConvert, &[x]) => x,
            (Op::BitwiseAnd, &[x, y]) => Self { may: x.may & y.may, must: x.must & y.must },
            (Op::BitwiseOr, &[x, y]) => Self { may: x.may | y.may, must: x.must | y.must },
            (Op::BitwiseXor, &[x, y]) => Self::exactly(x.must ^ y.must).forget(x.unknown() | y.unknown()),
            // A pair of words counts as one 64-bit number, with the first as its low half.
            (Op::CompositeConstruct, &[x, y]) => Self { may: x.may | y.may << 32, must: x.must | y.must << 32 },
            (Op::Select, &[_, x, y]) => x.join(y),
            // Without a bit in common, nothing carries.
            (Op::IAdd, &[x, y]) if x.may & y.may == 0 => Self::after(Op::BitwiseOr, operands, mask),
            // The sum is known below the lowest unknown bit, and above the largest sum unless that overflows.
            (Op::IAdd, &[x, y]) => {
                let low = Self::exactly(x.must.wrapping_add(y.must)).forget(upwards(x.unknown() | y.unknown()));
                low.within(at_most(x.may.checked_add(y.may)).may)
            }
            (Op::ISub, &[x, y]) => {
                Self::exactly(x.must.wrapping_sub(y.must)).forget(upwards(x.unknown() | y.unknown()))
            }
            // A product has the trailing zeros of both factors.
            (Op::IMul, &[x, y]) => {
                let low = u64::MAX.checked_shl(x.may.trailing_zeros() + y.may.trailing_zeros()).unwrap_or(0);
                at_most(x.may.checked_mul(y.may)).within(low)
            }
            // The translator never divides by zero.
            (Op::UDiv, &[x, _]) => Self::at_most(x.may),
            (Op::UMod, &[x, y]) => Self::at_most(x.may.min(y.may.saturating_sub(1))),
            (Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic, &[x, count]) => {
                match shift(op, count, mask) {
                    Some(shift) => Self { may: shift(x.may), must: shift(x.must) },
                    None => Self::ANY,
                }
            }
            _ => Self::ANY,
        };
        result.within(mask)
    }
}

/// The sign bit of a type with the bits of `mask`.
pub(crate) fn sign(mask: u64) -> u64 {
    mask ^ (mask >> 1)
}

/// What a shift does to a set of bits, if its count is known and defined.
pub(crate) fn shift(op: Op, count: Bits, mask: u64) -> Option<impl Fn(u64) -> u64> {
    let count = count.value().filter(|&count| count < mask.count_ones().into())?;
    Some(move |bits: u64| match op {
        Op::ShiftLeftLogical => (bits << count) & mask,
        Op::ShiftRightArithmetic if bits & sign(mask) != 0 => (bits >> count) | (mask & !(mask >> count)),
        _ => bits >> count,
    })
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    /// A byte of random width, and a true claim about most of its bits.
    fn operand(generator: &mut Xoshiro256PlusPlus) -> (u8, Bits) {
        let [value, a, b, c]: [u8; 4] = generator.random();
        let mask = u8::MAX >> generator.random_range(0..8);
        let forgotten = a & b & c;
        (value & mask, Bits::exactly(value.into()).forget(forgotten.into()).within(mask.into()))
    }

    #[test]
    fn every_result_has_the_bits_that_are_claimed() {
        type Operation = fn(u8, u8) -> Option<u8>;
        let operations: [(Op, Operation); 11] = [
            (Op::BitwiseAnd, |x, y| Some(x & y)),
            (Op::BitwiseOr, |x, y| Some(x | y)),
            (Op::BitwiseXor, |x, y| Some(x ^ y)),
            (Op::IAdd, |x, y| Some(x.wrapping_add(y))),
            (Op::ISub, |x, y| Some(x.wrapping_sub(y))),
            (Op::IMul, |x, y| Some(x.wrapping_mul(y))),
            (Op::UDiv, u8::checked_div),
            (Op::UMod, u8::checked_rem),
            (Op::ShiftLeftLogical, |x, y| x.checked_shl(y.into())),
            (Op::ShiftRightLogical, |x, y| x.checked_shr(y.into())),
            (Op::ShiftRightArithmetic, |x, y| x.cast_signed().checked_shr(y.into()).map(i8::cast_unsigned)),
        ];
        let mut generator = Xoshiro256PlusPlus::seed_from_u64(0);
        for _ in 0..20_000 {
            let (x, x_bits) = operand(&mut generator);
            let (y, y_bits) = operand(&mut generator);
            for (op, operation) in operations {
                let Some(result) = operation(x, y) else { continue };
                let claimed = Bits::after(op, &[x_bits, y_bits], 0xff);
                assert_eq!(claimed.join(Bits::exactly(result.into())), claimed, "{op:?} of {x:?} and {y:?}");
            }
        }
    }
}
