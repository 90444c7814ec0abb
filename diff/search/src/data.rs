//! The data in buffers. An element depends on its position alone, so a buffer can grow in any steps.

use airlift_air::FloatFormat;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use crate::random::Choose;
use crate::scalar::Scalar;

/// The most bytes in a buffer.
pub(crate) const BUFFER_LIMIT: usize = 1 << 20;
/// How many degrees of rarity the exceptions of [`Distribution::Sparse`] and [`Distribution::Gaps`] have.
pub(crate) const RARITIES: u32 = 6;

/// A distribution of values. Each variant says what it gives for floats, and then for integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Distribution {
    /// Quarters up to 2, whose sums and products are exact; integers of four bits.
    Coarse,
    /// Floats up to 2 with every digit in use; integers as large as a product of two allows.
    Fine,
    /// Floats in (0, 1); 0 and 1.
    Unit,
    /// Floats in [1, 8); 1 to 7.
    Positive,
    /// Magnitudes over many octaves.
    Wide,
    /// Factors whose long products keep every digit: floats near 1 or -1, and odd integers of four bits.
    Factors,
    /// Mostly zeros, with a few `Coarse` values among them, so that `any` of several can go either way.
    Sparse,
    /// `Factors`, with a few zeros among them, which does the same for `all`.
    Gaps,
    /// 0 to 9.
    Whole,
    /// 0 to 2.
    Index,
    /// Each element's position, so that scattered stores stay apart.
    Ascending,
    /// The positions in another order.
    Shuffled,
    /// Numbers that rise by 1 to 5, as the starts of the rows of a sparse matrix do.
    Offsets,
    /// A third each of edge values, numbers next to a boundary of rounding, and `Wide` or any bits.
    Edges,
    /// `Coarse`, with so few edge values that most long sums have none.
    RareEdges,
}

impl Distribution {
    pub const ALL: [Self; 15] = [
        Self::Coarse,
        Self::Fine,
        Self::Unit,
        Self::Positive,
        Self::Wide,
        Self::Factors,
        Self::Sparse,
        Self::Gaps,
        Self::Whole,
        Self::Index,
        Self::Ascending,
        Self::Shuffled,
        Self::Offsets,
        Self::Edges,
        Self::RareEdges,
    ];
}

/// The contents of a buffer of any length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Data {
    pub scalar: Scalar,
    pub distribution: Distribution,
    pub seed: u32,
}

impl Data {
    /// Appends whole elements until there are at least `length` bytes after `start`.
    pub fn extend(self, bytes: &mut Vec<u8>, start: usize, length: usize) {
        let size = self.scalar.size();
        for index in (bytes.len() - start) / size..length.div_ceil(size) {
            bytes.extend_from_slice(&self.element(index as u64).to_le_bytes()[..size]);
        }
    }

    /// The bits of one element. Each has a generator of its own, so that it depends on no other.
    fn element(self, index: u64) -> u64 {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64((u64::from(self.seed) << 32) | index);
        let is_exception = self.exception_period().is_some_and(|period| rng.random_ratio(1, period));
        match self.distribution {
            Distribution::Sparse if !is_exception => return 0,
            Distribution::Gaps if is_exception => return 0,
            _ => {}
        }
        if self.scalar == Scalar::Bool {
            return boolean(self.distribution, rng).into();
        }
        if self.scalar == Scalar::Mixed && matches!(self.distribution, Distribution::Index | Distribution::Whole) {
            // With three zeros after it, the number is as small whether it is read as 16, 32 or 64 bits.
            return if index.is_multiple_of(4) { integer(Scalar::U16, self.distribution, index, rng) } else { 0 };
        }
        let is_edge = is_exception && matches!(self.distribution, Distribution::Edges | Distribution::RareEdges);
        let is_boundary = self.distribution == Distribution::Edges && rng.random();
        match self.scalar.float_format() {
            Some(format) if is_edge => float_edge(format, rng).into(),
            Some(format) if is_boundary => float_boundary(format, rng).into(),
            Some(_) if self.distribution == Distribution::Edges && rng.random() => rng.random(),
            Some(format) => format.encode(float(self.distribution, index, rng)).into(),
            None if is_edge => integer_edge(self.scalar, rng),
            None if is_boundary => integer_boundary(self.scalar, rng),
            None => integer(self.scalar, self.distribution, index, rng),
        }
    }

    /// One element in this many is an exception to the distribution's rule, if it has exceptions.
    fn exception_period(self) -> Option<u32> {
        match self.distribution {
            Distribution::Edges => Some(3),
            Distribution::RareEdges => Some(199),
            // The seed says how rare, since it is not known how many elements the kernel combines.
            Distribution::Sparse | Distribution::Gaps => Some(3 << (self.seed % RARITIES)),
            _ => None,
        }
    }
}

/// Some distributions are nearly all true or nearly all false, so that `all` and `any` of many can go either way.
fn boolean(distribution: Distribution, rng: &mut Xoshiro256PlusPlus) -> bool {
    match distribution {
        Distribution::Positive | Distribution::Sparse | Distribution::Gaps => true,
        Distribution::Wide | Distribution::RareEdges => rng.random_ratio(63, 64),
        Distribution::Index => rng.random_ratio(1, 64),
        _ => rng.random(),
    }
}

fn float(distribution: Distribution, index: u64, rng: &mut Xoshiro256PlusPlus) -> f32 {
    // An odd numerator puts the last digit to use, and keeps the fraction above zero.
    let numerator = rng.random_range(0..1_u32 << 24) | 1;
    let fraction = numerator as f32 / (1 << 24) as f32;
    let sign = if rng.random() { 1.0 } else { -1.0 };
    match distribution {
        Distribution::Coarse | Distribution::RareEdges | Distribution::Sparse => {
            sign * rng.random_range(1..=8) as f32 / 4.0
        }
        Distribution::Fine => sign * 2.0 * fraction,
        Distribution::Unit => fraction,
        Distribution::Positive => 1.0 + 7.0 * fraction,
        // From 2^-7 to 2^6.
        Distribution::Wide | Distribution::Edges => {
            sign * (1.0 + fraction) * (1 << rng.random_range(0..13)) as f32 / 128.0
        }
        Distribution::Factors | Distribution::Gaps => sign * (0.75 + fraction / 2.0),
        Distribution::Whole => rng.random_range(0..10) as f32,
        Distribution::Index => rng.random_range(0..3) as f32,
        Distribution::Ascending | Distribution::Shuffled | Distribution::Offsets => {
            integer(Scalar::U32, distribution, index, rng) as f32
        }
    }
}

fn integer(scalar: Scalar, distribution: Distribution, index: u64, rng: &mut Xoshiro256PlusPlus) -> u64 {
    let width = 8 * scalar.size() as u32;
    let word: u64 = rng.random();
    // Any number of so many bits, extended as the type's sign says.
    let of_bits = |bits: u32| {
        if scalar.is_signed() { (word as i64 >> (64 - bits)) as u64 } else { word >> (64 - bits) }
    };
    match distribution {
        Distribution::Coarse | Distribution::RareEdges | Distribution::Sparse => of_bits(4),
        // Signed overflow is undefined, and narrow types are promoted first.
        Distribution::Fine if scalar.is_signed() && width >= 32 => of_bits(width / 2 - 2),
        Distribution::Fine => of_bits(width),
        Distribution::Unit => rng.random_range(0..=1),
        Distribution::Positive => rng.random_range(1..=7),
        Distribution::Wide | Distribution::Edges => of_bits(rng.random_range(1..=width)),
        Distribution::Factors | Distribution::Gaps => of_bits(4) | 1,
        Distribution::Whole => rng.random_range(0..10),
        Distribution::Index => rng.random_range(0..3),
        Distribution::Ascending => index,
        // An odd factor permutes each run of eight.
        Distribution::Shuffled => index & !7 | (5 * index + 3) & 7,
        Distribution::Offsets => 3 * index + rng.random_range(0..3),
    }
}

/// The bits of a float at which rounding or classification changes, with either sign.
fn float_edge(format: FloatFormat, rng: &mut Xoshiro256PlusPlus) -> u32 {
    let least_denormal = 1;
    let least_normal = 1 << (format.precision() - 1);
    let [one, infinity] = [1.0, f32::INFINITY].map(|value| format.encode(value));
    // The rows only group the values. One that is listed twice is twice as likely.
    let magnitudes = [
        [0, 0, 0, least_denormal],
        [least_normal, infinity - 1, infinity, infinity],
        [one - 1, one, one, one + 1],
        [0.5, 2.0, 2.5, f32::NAN].map(|value| format.encode(value)),
    ];
    let magnitudes = magnitudes.as_flattened();
    let sign = if rng.random() { format.sign_bit() } else { 0 };
    sign | magnitudes[rng.random_range(..magnitudes.len())]
}

/// A number of `digits` binary digits whose last is set, so that it lies halfway between two that have one digit fewer.
/// It is often the greatest, which rounds up to a power of two.
fn halfway(digits: u32, rng: &mut Xoshiro256PlusPlus) -> u64 {
    let bits = if rng.random_ratio(1, 4) { u64::MAX } else { rng.random::<u64>() | 1 << 63 };
    bits >> (64 - digits) | 1
}

/// How many digits a tie has when it is rounded to `bfloat`, `half` or `float`; or else any number up to `most`.
fn tie_digits(most: u32, rng: &mut Xoshiro256PlusPlus) -> u32 {
    let any = rng.random_range(1..=most);
    rng.pick([1, 9, 12, 25, any, any]).min(most)
}

/// The bits of a float at or next to a tie, or to the end of the range of some narrower type.
fn float_boundary(format: FloatFormat, rng: &mut Xoshiro256PlusPlus) -> u32 {
    // Halves become denormal, zero or infinite at these powers of two, integers overflow, and floats lose their fraction.
    let edge = rng.pick([-25, -24, -15, -14, -1, 0, 6, 7, 8, 14, 15, 16, 22, 23, 24, 30, 31, 32, 62, 63, 64]);
    let exponent = if rng.random() { edge } else { rng.random_range(-26..16) };
    let digits = tie_digits(format.precision(), rng);
    let magnitude = format.encode(halfway(digits, rng) as f32 * 2_f32.powi(exponent + 1 - digits as i32));
    let sign = if rng.random() { format.sign_bit() } else { 0 };
    sign | magnitude.saturating_add_signed(rng.pick([0, 0, 1, -1]))
}

/// An integer at or next to a power of two, or to a tie of its conversion to a float.
fn integer_boundary(scalar: Scalar, rng: &mut Xoshiro256PlusPlus) -> u64 {
    let length = rng.random_range(1..=8 * scalar.size() as u32);
    let digits = tie_digits(length, rng);
    let magnitude = (halfway(digits, rng) << (length - digits)).wrapping_add_signed(rng.pick([0, 0, 1, -1]));
    if scalar.is_signed() && rng.random() { magnitude.wrapping_neg() } else { magnitude }
}

/// An integer at or next to an end of the signed or the unsigned range.
fn integer_edge(scalar: Scalar, rng: &mut Xoshiro256PlusPlus) -> u64 {
    let sign_bit = 1_u64 << (8 * scalar.size() - 1);
    let edges = [0, 1, 2, u64::MAX, u64::MAX - 1, sign_bit, sign_bit - 1, sign_bit + 1];
    edges[rng.random_range(..edges.len())]
}
