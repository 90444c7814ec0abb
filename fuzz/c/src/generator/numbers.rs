//! Arithmetic that is defined for all operands.
//!
//! In a pattern, `T` is an unsigned type of `N` bits, and `S` the signed one. `$0` and `$1` have type `T`. A factor
//! `1u` keeps C from promoting a narrow operand to `int`.

use super::features::Feature;
use super::state::Generator;
use crate::language::{Expr, Place, Shape, Type};

const ANY_WIDTH: [&str; 16] = [
    "1u * $0 + $1",
    "1u * $0 - $1",
    "1u * $0 * $1",
    "$0 ^ $1",
    "$0 & ~$1",
    "$0 | $1",
    "1u * $0 << (u32)$1 % N",
    "$0 >> (u32)$1 % N",
    "(S)$0 >> (u32)$1 % N",
    "$0 ^ $1 >> (N / 2)",
    "$0 < $1",
    "(S)$0 >= (S)$1",
    "({ T a = $0, b = $1; a < b ? a : b; })",
    "({ S a = $0, b = $1; a > b ? a : b; })",
    "({ T a = $0, b = $1; a > b ? a - b : 0; })",
    "({ T a = $0, b = $1, r; __builtin_add_overflow(a, b, &r) ? ~r : r; })",
];
/// These make long code, so they are rare.
const DIVISIONS: [&str; 4] =
    ["$0 / ($1 | 1)", "$0 % ($1 | 1)", "(S)$0 / (S)(($1 | 2) & ~1)", "(S)$0 % (S)(($1 | 2) & ~1)"];
const UP_TO_A_WORD: [&str; 9] = [
    "__builtin_popcountll($0)",
    "__builtin_clzll((u64)$0 | 1) + __builtin_ctzll((u64)$1 | 1ul << 63)",
    "__builtin_bswap64($0) >> (64 - N)",
    "__builtin_bitreverse64($0) >> (64 - N)",
    "({ T a = $0; u32 n = (u32)$1 % N; 1u * a << n | a >> (N - n) % N; })",
    "({ T a = $0, b = $1, r; __builtin_mul_overflow(a, b, &r) ? ~r : r; })",
    "({ S a = $0, b = $1, r; __builtin_sub_overflow(a, b, &r) ? ~r : r; })",
    "__builtin_elementwise_add_sat((s32)$0, (s32)$1)",
    "({ u32 r; switch ((u32)$0 % 7) { case 0: r = 17; break; case 1: r = 3; break; case 2: r = 90; break; \
     case 4: r = 41; break; case 5: r = 8; break; default: r = 65; } r; })",
];
/// LLVM replaces these loops with formulas, in integers that are a few bits wider than the counter.
const SUMS: [&str; 2] = [
    "({ u64 n = (u64)$0 & 15, s = $1; for (u64 i = 0; i < n; i++) s += i; s; })",
    "({ u64 n = (u64)$0 & 15, s = $1; for (u64 i = 0; i < n; i++) s += i * i; s; })",
];
/// Each is exact, so Metal allows one result.
const FLOATS: [&str; 5] = [
    "(s32)((float)(s8)$0 * (float)(s8)$1)",
    "__builtin_lroundf((float)(s16)$0 * 0.25f)",
    "({ float x = (s16)$0; int e; float m = __builtin_frexpf(x, &e); (s32)(m * 65536.0f) * 64 + e; })",
    "(s32)__builtin_ldexpf((float)(u8)$0, (u32)$1 & 7)",
    "(s32)__builtin_floorf((float)(s16)$0 * 0.125f)",
];
const HINTS: [&str; 3] = [
    "__builtin_annotation($0, \"value\")",
    "({ __attribute__((annotate(\"variable\"))) T a = $0; a; })",
    "({ T a = $0; struct { __attribute__((annotate(\"member\"))) T m; } s = {a}; s.m; })",
];
const ODD_WIDTHS: [u32; 10] = [7, 24, 33, 48, 63, 65, 72, 96, 120, 127];

impl Generator<'_> {
    /// An integer expression of this type, which is at most `depth` operations deep.
    pub fn number(&self, ty: &Type, depth: u32) -> Expr {
        if depth == 0 || self.random.one_in(3) {
            let place = self.place(|place| is_readable(&place.ty) && self.holds_numbers(place));
            let read = place.filter(|_| !self.random.one_in(6)).map(|place| self.read_number(&place));
            return read.unwrap_or_else(|| self.known(self.random.word() as u32)).cast(ty);
        }
        let is_wide = self.has(Feature::WideIntegers) && self.random.one_in(2);
        let bits = if is_wide { 128 } else { 8 * self.integer_type().size };
        let is_odd = is_wide && self.random.one_in(2);
        let patterns: [(u32, &[&str]); 6] = [
            (16, &ANY_WIDTH),
            (1, &DIVISIONS),
            (if is_wide { 0 } else { 6 }, &UP_TO_A_WORD),
            (self.weight(Feature::WideIntegers, 1), &SUMS),
            (self.weight(Feature::Floats, 8), &FLOATS),
            (self.weight(Feature::Hints, 4), &HINTS),
        ];
        let family = *self.random.weighted(&patterns);
        let pattern = *self.random.pick(family);

        let width = if is_odd { *self.random.pick(&ODD_WIDTHS) } else { bits };
        let [unsigned, signed] = if is_odd {
            [format!("unsigned _BitInt({width})"), format!("_BitInt({width})")]
        } else {
            [format!("u{width}"), format!("s{width}")]
        };
        let operand = || {
            let value = self.number(&Type::unsigned(bits), depth - 1);
            // A number from memory seldom has high bits. This spreads its low ones.
            if is_wide { Expr::compute(&value.ty.clone(), "$0 * (~(u128)0 / 0x1234567)", vec![value]) } else { value }
        };
        let text = pattern.replace("$0", "((T)$0)").replace("$1", "((T)$1)");
        let text = text.replace('T', &unsigned).replace('S', &signed).replace('N', &width.to_string());
        let result = Expr::compute(&Type::unsigned(bits), text, vec![operand(), operand()]);
        if ty.size < result.ty.size { folded(result).cast(ty) } else { result.cast(ty) }
    }

    /// An integer from a place that holds numbers.
    pub fn read_number(&self, place: &Place) -> Expr {
        match &place.ty.shape {
            Shape::Vector(element, count) => {
                Expr::compute(element, "$0[$1]", vec![place.load(), self.known(self.random.range(0..*count))])
            }
            Shape::BitFields { fields, .. } => {
                let field = self.random.range(0..fields.len() as u32);
                Expr::compute(&Type::word(), format!("$0.m{field}"), vec![place.load()])
            }
            _ => place.load(),
        }
    }
}

/// Whether [`Generator::read_number`] takes it. A float is only ever moved, since its bits might be those of a NaN.
pub(super) fn is_readable(ty: &Type) -> bool {
    matches!(ty.shape, Shape::Int { .. } | Shape::Vector(..) | Shape::BitFields { .. })
}

/// At most 32 bits that depend on all those of an integer.
pub(super) fn folded(value: Expr) -> Expr {
    let text = match value.ty.size {
        16 => "({ u128 f = $0; (u32)f + 3 * (u32)(f >> 32) + 5 * (u32)(f >> 64) + 7 * (u32)(f >> 96); })",
        8 => "({ u64 f = $0; (u32)f + 3 * (u32)(f >> 32); })",
        _ => return value.cast(&Type::unsigned(32)),
    };
    Expr::compute(&Type::unsigned(32), text, vec![value])
}
