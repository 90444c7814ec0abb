//! Metal's integer and bit functions, at every width.
//!
//! The functions here may leave anything in the bits of a word above the type's. [`apply`] clears those at the end.

use airlift_air::intrinsic::IntOp;

use super::bits::{highest_bit, lowest_bit};
use super::int_type::IntType;
use super::long_division::unsigned_remainder;
use crate::codegen::Codegen;
use crate::lir::{Ty, Val, Vals};

/// Calls a function on scalars. The offset and count of `extract_bits` and `insert_bits` are `U32`.
pub(crate) fn integer(b: &Codegen, op: IntOp, bits: u32, signed: bool, args: &[Val]) -> Val {
    let ty = IntType { bits, signed };
    // An `i1` is computed in a word like any other integer.
    let in_word = |&arg: &Val| if b.ty(arg) == Ty::BOOL { b.select(arg, 1, 0) } else { arg };
    let args: Vals = args.iter().map(in_word).collect();

    let result = if ty.is_long() && needs_high_product(op) {
        // A product of 128 bits is too much code to repeat at each use.
        b.routine("long product", (op, ty), &args, |args| [apply(b, op, ty, args)])[0]
    } else {
        apply(b, op, ty, &args)
    };
    if bits == 1 { b.ne(result, 0) } else { result }
}

fn needs_high_product(op: IntOp) -> bool {
    use IntOp::*;
    match op {
        MulHi | MadHi | MadSat => true,
        Abs | AbsDiff | Min | Max | Min3 | Max3 | Median3 | Clamp | AddSat | SubSat | HalfAdd | RoundedHalfAdd
        | Mul24 | Mad24 | Clz | Ctz | Popcount | ReverseBits | ByteSwap | Rotate | FunnelLeft | FunnelRight
        | ExtractBits | InsertBits => false,
    }
}

fn apply(b: &Codegen, op: IntOp, ty: IntType, args: &[Val]) -> Val {
    use IntOp::*;
    let min = |x, y| ty.min(b, x, y);
    let max = |x, y| ty.max(b, x, y);
    let x = args[0];
    let result = match op {
        Abs => b.select(ty.is_negative(b, x), b.sub(0, x), x),
        AbsDiff => b.sub(max(x, args[1]), min(x, args[1])),
        Min => min(x, args[1]),
        Max => max(x, args[1]),
        Min3 => min(min(x, args[1]), args[2]),
        Max3 => max(max(x, args[1]), args[2]),
        Median3 => {
            let low = min(x, args[1]);
            let high = max(x, args[1]);
            max(low, min(high, args[2]))
        }
        Clamp => min(max(x, args[1]), args[2]),

        AddSat => saturating_add(b, ty, x, args[1]),
        SubSat => saturating_sub(b, ty, x, args[1]),
        // `x + y` is both `2 (x & y) + (x ^ y)` and `2 (x | y) - (x ^ y)`. Halving those cannot overflow, and rounds
        // down for the first and up for the second.
        HalfAdd => b.add(b.and(x, args[1]), half_of_xor(b, ty, x, args[1])),
        RoundedHalfAdd => b.sub(b.or(x, args[1]), half_of_xor(b, ty, x, args[1])),

        MulHi => high_product(b, ty, x, args[1]),
        MadHi => b.add(high_product(b, ty, x, args[1]), args[2]),
        MadSat => saturating_mul_add(b, ty, x, args[1], args[2]),
        // Metal leaves operands of more than 24 bits undefined.
        Mul24 => b.mul(x, args[1]),
        Mad24 => b.add(b.mul(x, args[1]), args[2]),

        // For zero, the scans give -1, and both of these the width of the type.
        Clz => ty.in_word(b, b.sub(ty.bits - 1, highest_bit(b, x))),
        Ctz => ty.in_word(b, b.min_unsigned(lowest_bit(b, x), ty.bits)),
        Popcount if ty.is_long() => {
            let in_low = count_bits(b, b.low(x));
            let in_high = count_bits(b, b.high(x));
            ty.in_word(b, b.add(in_low, in_high))
        }
        Popcount => count_bits(b, x),
        ReverseBits => reverse(b, ty, x, |word| b.bit_reverse(word)),
        ByteSwap if ty.bits == 16 => rotate_short_right(b, x, b.u32(8)),
        ByteSwap => reverse(b, ty, x, |word| swap_bytes(b, word)),
        Rotate => funnel_shift(b, ty, Direction::Left, x, x, args[1]),
        FunnelLeft => funnel_shift(b, ty, Direction::Left, x, args[1], args[2]),
        FunnelRight => funnel_shift(b, ty, Direction::Right, x, args[1], args[2]),
        ExtractBits => extract_bits(b, ty, x, args[1], args[2]),
        InsertBits => insert_bits(b, ty, x, args[1], args[2], args[3]),
    };
    ty.wrap(b, result)
}

fn half_of_xor(b: &Codegen, ty: IntType, x: Val, y: Val) -> Val {
    ty.shift_right(b, ty.extend(b, b.xor(x, y)), b.u32(1))
}

fn saturating_add(b: &Codegen, ty: IntType, x: Val, y: Val) -> Val {
    let sum = ty.wrap(b, b.add(x, y));
    let overflows = if ty.signed {
        // The sign of the sum differs from those of both operands.
        ty.is_negative(b, b.and(b.xor(sum, x), b.xor(sum, y)))
    } else {
        b.ult(sum, x)
    };
    b.select(overflows, ty.limit_towards(b, x), sum)
}

fn saturating_sub(b: &Codegen, ty: IntType, x: Val, y: Val) -> Val {
    if !ty.signed {
        return b.sub(x, ty.min(b, x, y));
    }
    let difference = b.sub(x, y);
    // The sign of `x` differs from those of both `y` and the difference.
    let overflows = ty.is_negative(b, b.and(b.xor(x, y), b.xor(x, difference)));
    b.select(overflows, ty.limit_towards(b, x), difference)
}

/// Computes `x * y + z` in twice the width, and saturates unless that fits the type.
fn saturating_mul_add(b: &Codegen, ty: IntType, x: Val, y: Val, z: Val) -> Val {
    let one_if = |condition| ty.in_word(b, b.select(condition, 1, 0));
    let low = ty.wrap(b, b.add(b.mul(x, y), z));

    let high = high_product(b, ty, x, y);
    let carry = one_if(b.ult(low, z));
    let high = b.add(high, carry);
    // The upper half of a negative `z` is -1.
    let high = b.sub(high, one_if(ty.is_negative(b, z)));

    // It fits if the upper half only extends the lower: -1 beside a negative one, and else 0.
    let excess = b.add(high, one_if(ty.is_negative(b, low)));
    let fits = b.eq(ty.wrap(b, excess), 0);
    b.select(fits, low, ty.limit_towards(b, high))
}

/// The upper half of the product in twice the width.
fn high_product(b: &Codegen, ty: IntType, x: Val, y: Val) -> Val {
    let x = ty.extend(b, x);
    let y = ty.extend(b, y);
    match ty.bits {
        ..=16 => b.shr(b.mul(x, y), ty.bits),
        17..=32 => {
            let product = b.mul(b.widen(x, ty.signed), b.widen(y, ty.signed));
            b.low(b.shr(product, ty.bits))
        }
        33.. => {
            // With one factor at the top of its word, the answer is the upper 64 bits of 128.
            let x = b.shl(x, 64 - ty.bits);
            let unsigned = unsigned_high_product_64(b, x, y);
            if !ty.signed {
                return unsigned;
            }
            // Read as unsigned, a negative factor is 2^64 too large. That adds the other factor to the upper half.
            let if_negative = |factor, other| b.and(b.sar(factor, 63), other);
            b.sub(unsigned, b.add(if_negative(x, y), if_negative(y, x)))
        }
    }
}

/// The upper 64 bits of the product of two `U64`, by long multiplication with digits of 32 bits.
fn unsigned_high_product_64(b: &Codegen, x: Val, y: Val) -> Val {
    let digits = |value| [b.low(value), b.high(value)].map(|digit| b.widen_unsigned(digit));
    let [x_low, x_high] = digits(x);
    let [y_low, y_high] = digits(y);

    // A product of two digits leaves room in 64 bits to add another digit.
    let high_by_low = b.mul(x_high, y_low);
    let lowest_carry = b.shr(b.mul(x_low, y_low), 32);
    let [middle, first_carry] = digits(b.add(high_by_low, lowest_carry));
    let upper = b.add(b.mul(x_high, y_high), first_carry);
    let second_carry = b.shr(b.add(b.mul(x_low, y_high), middle), 32);
    b.add(upper, second_carry)
}

/// Reverses the bits or the bytes of the whole type, given how to do that for 32 bits.
fn reverse(b: &Codegen, ty: IntType, x: Val, reverse_32: impl Fn(Val) -> Val) -> Val {
    let reversed = if ty.is_long() {
        let new_low = reverse_32(b.high(x));
        let new_high = reverse_32(b.low(x));
        b.pack(new_low, new_high)
    } else {
        reverse_32(x)
    };
    // A type that is narrower than its word has ended up at the top.
    b.shr(reversed, ty.word().bits() - ty.bits)
}

/// The number of set bits in a `U32`.
fn count_bits(b: &Codegen, x: Val) -> Val {
    // In a function with a 64-bit division, NVIDIA's compiler counts a zero-extended byte or short as if it were
    // sign-extended. At the top of its word, it is not taken for one.
    let is_narrow = b.possible_bits(x) <= u16::MAX.into();
    b.bit_count(if is_narrow { b.shl(x, 16) } else { x })
}

/// Rotates 16 bits by up to 16, and leaves other bits above them.
///
/// With two shifts, NVIDIA's compiler would see a byte swap in a rotation by 8. It gets that wrong in a function with a
/// 64-bit division.
fn rotate_short_right(b: &Codegen, x: Val, amount: Val) -> Val {
    let twice = b.mul(x, 0x1_0001);
    b.shr(twice, amount)
}

/// Swaps the halves of a `U32`, and then the two bytes of each half.
fn swap_bytes(b: &Codegen, x: Val) -> Val {
    const EVEN_BYTES: u32 = 0x00ff_00ff;
    let rotated = b.or(b.shl(x, 16), b.shr(x, 16));
    let moved_up = b.shl(b.and(rotated, EVEN_BYTES), 8);
    let moved_down = b.and(b.shr(rotated, 8), EVEN_BYTES);
    b.or(moved_up, moved_down)
}

enum Direction {
    Left,
    Right,
}

/// Shifts `high:low` by `amount` modulo the width, and keeps the half that it moves towards.
fn funnel_shift(b: &Codegen, ty: IntType, direction: Direction, high: Val, low: Val, amount: Val) -> Val {
    let amount = unsigned_remainder(b, amount, b.constant(b.ty(amount), ty.bits.into()));
    let amount = if ty.is_long() { b.low(amount) } else { amount };
    if ty.bits == 16 && high == low {
        return match direction {
            Direction::Left => rotate_short_right(b, low, b.sub(16, amount)),
            Direction::Right => rotate_short_right(b, low, amount),
        };
    }
    // The other half moves by `bits - amount`. It does so by 1 and then by the rest, since the whole width is too far
    // for one shift.
    let rest = b.sub(ty.bits - 1, amount);
    match direction {
        Direction::Left => b.or(b.shl(high, amount), b.shr(b.shr(low, 1), rest)),
        Direction::Right => b.or(b.shl(b.shl(high, 1), rest), b.shr(low, amount)),
    }
}

/// Moves the field to the top of the word and back down, which extends its sign if the type has one.
fn extract_bits(b: &Codegen, ty: IntType, x: Val, offset: Val, count: Val) -> Val {
    let at_top = b.shl(x, bits_above(b, ty, b.add(offset, count)));
    let is_empty = b.eq(count, 0);
    let field = ty.shift_right(b, at_top, bits_above(b, ty, count));
    b.select(is_empty, 0, field)
}

/// `base`, with `count` bits from `offset` on replaced by the lowest of `insert`.
fn insert_bits(b: &Codegen, ty: IntType, base: Val, insert: Val, offset: Val, count: Val) -> Val {
    let offset = shift_amount(b, ty, offset);
    let all_ones = b.constant(ty.word(), u64::MAX);
    let mask = b.shl(b.shr(all_ones, bits_above(b, ty, count)), offset);
    let is_empty = b.eq(count, 0);
    let changes = b.and(b.xor(base, b.shl(insert, offset)), mask);
    b.select(is_empty, base, b.xor(base, changes))
}

/// How many bits the word has above its lowest `count`. It is wrong for a count of 0, which callers treat apart.
fn bits_above(b: &Codegen, ty: IntType, count: Val) -> Val {
    shift_amount(b, ty, b.sub(0, count))
}

/// An amount modulo the size of the word, by which a shift is always defined.
fn shift_amount(b: &Codegen, ty: IntType, amount: Val) -> Val {
    b.and(amount, ty.word().bits() - 1)
}
