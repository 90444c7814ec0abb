//! Metal's integer and bit functions, at every width.

use airlift_air::intrinsic::IntOp;

use super::float::highest_bit;
use crate::codegen::Codegen;
use crate::lir::{Prim, Ty, Val, Vals};

/// An integer type, held zero-extended in a `U32` or a `U64`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Width {
    pub bits: u32,
    pub signed: bool,
}

/// Calls a function on scalars. The offset and count of `extract_bits` and `insert_bits` are `U32`.
pub(crate) fn integer(b: &Codegen, op: IntOp, bits: u32, signed: bool, args: &[Val]) -> Val {
    let as_word = |&arg: &Val| if b.ty(arg) == Ty::BOOL { b.select(arg, 1, 0) } else { arg };
    let (width, args) = (Width { bits, signed }, args.iter().map(as_word).collect::<Vals>());
    let result = if matches!(op, IntOp::MulHi | IntOp::MadHi | IntOp::MadSat) && bits > 32 {
        b.routine("long product", (op, width), &args, |args| [width.apply(b, op, args)])[0]
    } else {
        width.apply(b, op, &args)
    };
    if bits == 1 { b.ne(result, 0) } else { result }
}

impl Width {
    /// The size of the word that holds it.
    fn room(self) -> u32 {
        if self.bits > 32 { 64 } else { 32 }
    }

    fn constant(self, b: &Codegen, value: u64) -> Val {
        b.constant(if self.bits > 32 { Ty::U64 } else { Ty::U32 }, value)
    }

    fn ones(self) -> u64 {
        u64::MAX >> (64 - self.bits)
    }

    pub fn largest(self, b: &Codegen) -> Val {
        self.constant(b, self.ones() >> u32::from(self.signed))
    }

    pub fn smallest(self, b: &Codegen) -> Val {
        self.constant(b, u64::from(self.signed) << (self.bits - 1))
    }

    /// The same number in the whole word.
    pub fn extend(self, b: &Codegen, x: Val) -> Val {
        if self.signed { b.sign_extend(x, self.bits) } else { x }
    }

    fn wrap(self, b: &Codegen, x: Val) -> Val {
        b.mask(x, self.bits)
    }

    /// A `U32` in this type's word.
    fn word(self, b: &Codegen, x: Val) -> Val {
        if self.bits > 32 { b.widen(x, false) } else { x }
    }

    fn less(self, b: &Codegen, x: Val, y: Val) -> Val {
        b.less(self.extend(b, x), self.extend(b, y), self.signed)
    }

    fn is_negative(self, b: &Codegen, x: Val) -> Val {
        b.ne(b.and(x, self.smallest(b)), 0)
    }

    /// The end of the range on the side that `x` has the sign of.
    fn limit(self, b: &Codegen, x: Val) -> Val {
        b.select(self.is_negative(b, x), self.smallest(b), self.largest(b))
    }

    fn shift_right(self, b: &Codegen, x: Val, amount: Val) -> Val {
        if self.signed { b.sar(x, amount) } else { b.shr(x, amount) }
    }

    fn apply(self, b: &Codegen, op: IntOp, args: &[Val]) -> Val {
        use IntOp::*;
        let x = args[0];
        let min = |x, y| b.select(self.less(b, x, y), x, y);
        let max = |x, y| b.select(self.less(b, x, y), y, x);
        let half_difference = || self.shift_right(b, self.extend(b, b.xor(x, args[1])), b.u32(1));
        let result = match op {
            Abs => b.select(self.is_negative(b, x), b.sub(0, x), x),
            AbsDiff => b.sub(max(x, args[1]), min(x, args[1])),
            Min => min(x, args[1]),
            Max => max(x, args[1]),
            Min3 => min(min(x, args[1]), args[2]),
            Max3 => max(max(x, args[1]), args[2]),
            Median3 => max(min(x, args[1]), min(max(x, args[1]), args[2])),
            Clamp => min(max(x, args[1]), args[2]),
            AddSat => {
                let sum = self.wrap(b, b.add(x, args[1]));
                let overflows = match self.signed {
                    true => self.is_negative(b, b.and(b.xor(sum, x), b.xor(sum, args[1]))),
                    false => b.ult(sum, x),
                };
                b.select(overflows, self.limit(b, x), sum)
            }
            SubSat if self.signed => {
                let difference = b.sub(x, args[1]);
                let overflows = self.is_negative(b, b.and(b.xor(x, args[1]), b.xor(x, difference)));
                b.select(overflows, self.limit(b, x), difference)
            }
            SubSat => b.sub(x, min(x, args[1])),
            HalfAdd => b.add(b.and(x, args[1]), half_difference()),
            RoundedHalfAdd => b.sub(b.or(x, args[1]), half_difference()),
            MulHi => self.high_product(b, x, args[1]),
            MadHi => b.add(self.high_product(b, x, args[1]), args[2]),
            MadSat => self.mad_sat(b, x, args[1], args[2]),
            // Metal leaves operands of more than 24 bits undefined.
            Mul24 => b.mul(x, args[1]),
            Mad24 => b.add(b.mul(x, args[1]), args[2]),
            Clz => self.word(b, b.sub(self.bits - 1, highest_bit(b, x))),
            Ctz => self.word(b, b.min(lowest_bit(b, x), self.bits, false)),
            Popcount if self.bits > 32 => self.word(b, b.add(b.bit_count(b.low(x)), b.bit_count(b.high(x)))),
            Popcount => b.bit_count(x),
            ReverseBits => self.mirror(b, x, |word| b.bit_reverse(word)),
            ByteSwap => self.mirror(b, x, |word| {
                let pairs = b.or(b.shl(word, 16), b.shr(word, 16));
                b.or(b.shl(b.and(pairs, 0x00ff_00ff), 8), b.and(b.shr(pairs, 8), 0x00ff_00ff))
            }),
            Rotate => self.funnel(b, true, x, x, args[1]),
            FunnelLeft | FunnelRight => self.funnel(b, op == FunnelLeft, x, args[1], args[2]),
            ExtractBits => {
                let (offset, count) = (args[1], args[2]);
                let at_top = b.shl(x, self.shift_amount(b, b.sub(0, b.add(offset, count))));
                b.select(b.eq(count, 0), 0, self.shift_right(b, at_top, self.shift_amount(b, b.sub(0, count))))
            }
            InsertBits => {
                let (offset, count) = (self.shift_amount(b, args[2]), args[3]);
                let field = b.shl(b.shr(self.constant(b, u64::MAX), self.shift_amount(b, b.sub(0, count))), offset);
                b.select(b.eq(count, 0), x, b.xor(x, b.and(b.xor(x, b.shl(args[1], offset)), field)))
            }
        };
        self.wrap(b, result)
    }

    /// An amount modulo the size of the word.
    fn shift_amount(self, b: &Codegen, amount: Val) -> Val {
        b.and(amount, self.room() - 1)
    }

    /// Applies a reversal of 32 bits to the whole width.
    fn mirror(self, b: &Codegen, x: Val, reverse: impl Fn(Val) -> Val) -> Val {
        let mirrored = if self.bits > 32 { b.pack(reverse(b.high(x)), reverse(b.low(x))) } else { reverse(x) };
        b.shr(mirrored, self.room() - self.bits)
    }

    /// Shifts `high:low`, and keeps the half that it moves towards.
    fn funnel(self, b: &Codegen, left: bool, high: Val, low: Val, amount: Val) -> Val {
        let amount = b.urem(amount, self.bits);
        let amount = if self.bits > 32 { b.low(amount) } else { amount };
        // The other half moves in two steps, since the whole width is too far for one.
        let rest = b.sub(self.bits - 1, amount);
        if left {
            b.or(b.shl(high, amount), b.shr(b.shr(low, 1), rest))
        } else {
            b.or(b.shl(b.shl(high, 1), rest), b.shr(low, amount))
        }
    }

    /// The upper half of the double-width product, with anything above it.
    fn high_product(self, b: &Codegen, x: Val, y: Val) -> Val {
        let (x, y) = (self.extend(b, x), self.extend(b, y));
        match self.bits {
            ..=16 => b.shr(b.mul(x, y), self.bits),
            17..=32 => b.low(b.shr(b.mul(b.widen(x, self.signed), b.widen(y, self.signed)), self.bits)),
            _ => {
                // With one factor at the top of its word, the answer is the top word of 128 bits.
                let x = b.shl(x, 64 - self.bits);
                let unsigned = high_product_of_words(b, x, y);
                let correction = |negative, other| b.and(b.sar(negative, 63), other);
                if self.signed { b.sub(unsigned, b.add(correction(x, y), correction(y, x))) } else { unsigned }
            }
        }
    }

    fn mad_sat(self, b: &Codegen, x: Val, y: Val, z: Val) -> Val {
        let flag = |condition| self.word(b, b.select(condition, 1, 0));
        let low = self.wrap(b, b.add(b.mul(x, y), z));
        let high = b.sub(b.add(self.high_product(b, x, y), flag(b.ult(low, z))), flag(self.is_negative(b, z)));
        let fits = b.eq(self.wrap(b, b.add(high, flag(self.is_negative(b, low)))), 0);
        b.select(fits, low, self.limit(b, high))
    }
}

/// The upper 64 bits of the product of two unsigned `U64`.
fn high_product_of_words(b: &Codegen, x: Val, y: Val) -> Val {
    let halves = |value| [b.low(value), b.high(value)].map(|half| b.widen(half, false));
    let ([x_low, x_high], [y_low, y_high]) = (halves(x), halves(y));
    let [middle, carry] = halves(b.add(b.mul(x_high, y_low), b.shr(b.mul(x_low, y_low), 32)));
    b.add(b.add(b.mul(x_high, y_high), carry), b.shr(b.add(b.mul(x_low, y_high), middle), 32))
}

/// The position of the lowest set bit of an integer, or -1 if there is none.
fn lowest_bit(b: &Codegen, x: Val) -> Val {
    if b.ty(x) == Ty::U64 {
        b.min(lowest_bit(b, b.low(x)), b.or(lowest_bit(b, b.high(x)), 32), false)
    } else {
        b.apply(Prim::FindLsb, &[x])
    }
}
