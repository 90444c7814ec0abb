//! The operands to try: edge cases first, then draws from where each function is hard to get right.

use std::f64::consts::{FRAC_PI_2, LN_2, LN_10, SQRT_2};
use std::ops::RangeInclusive;

use airlift_air::FloatFormat;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::format::{decode, digits, encode, least_normal, two_to};
use super::functions::{Function, Operands};

/// How many other operands each half meets, in a function of several.
const PARTNERS: usize = 16;
/// How many floats are tried on each side of a landmark.
const NEIGHBOURS: u32 = 3;
const EVERY_HALF: RangeInclusive<u32> = 0..=u16::MAX as u32;
/// The exponents that `ldexp` scales each edge case by: around the precision and the ends of a float's range.
const EDGE_EXPONENTS: [i32; 14] = [0, 1, -1, 24, -25, 127, 128, -126, -149, -150, 277, -277, i32::MAX, i32::MIN];

/// The bits of up to three operands.
pub type Tuple = [u32; 3];

/// The operands for one function: every half, or `floats` tuples of floats.
pub fn operands(function: &Function, format: FloatFormat, floats: usize, seed: u64) -> Vec<Tuple> {
    let is_half = format == FloatFormat::Half;
    let mut source = OperandSource { format, generator: Xoshiro256PlusPlus::seed_from_u64(seed), edges: edges(format) };
    let mut tuples = match function.operands {
        Operands::One(..) if is_half => return EVERY_HALF.map(|x| [x, 0, 0]).collect(),
        Operands::One(..) => source.edges.iter().copied().chain(landmarks()).map(|x| [x, 0, 0]).collect(),
        operands => combinations(&source.edges, operands),
    };
    if is_half {
        for _ in 0..PARTNERS {
            tuples.extend(EVERY_HALF.map(|x| source.with_partners(function.operands, x)));
        }
        return tuples;
    }
    while tuples.len() < floats {
        let x = source.first(function.operands);
        tuples.push(source.with_partners(function.operands, x));
    }
    tuples.truncate(floats);
    tuples
}

fn with_both_signs(format: FloatFormat, magnitudes: Vec<u32>) -> Vec<u32> {
    magnitudes.into_iter().flat_map(|bits| [bits, bits | format.sign_bit()]).collect()
}

/// Zeros, denormals, the ends of the range, infinities, NaN, and small whole and half numbers.
fn edges(format: FloatFormat) -> Vec<u32> {
    let mut magnitudes = Vec::new();
    // Each of these comes with the value just below it. The two large powers are where fractions, and then odd
    // numbers, end.
    for boundary in [least_normal(format), 1.0, two_to(digits(format) - 1), two_to(digits(format)), f64::INFINITY] {
        let bits = encode(format, boundary);
        magnitudes.extend([bits - 1, bits]);
    }
    magnitudes.extend([0.0, 0.25, 0.5, 1.5, 2.0, 2.5, 3.0, 10.0, f64::NAN].map(|x| encode(format, x)));
    // Two tiny denormals, and the value just above 1.
    magnitudes.extend([1, 3, encode(format, 1.0) + 1]);
    with_both_signs(format, magnitudes)
}

/// The floats around the places where an implementation changes its method, or a result its exponent.
fn landmarks() -> Vec<u32> {
    let format = FloatFormat::Float;
    let mut centres = Vec::new();
    let least_denormal = format.min_exponent() + 1 - digits(format);
    for exponent in least_denormal..=format.max_exponent() {
        centres.extend([1.0, 1.25, SQRT_2, 1.5].map(|x| x * two_to(exponent)));
    }
    // Range reduction takes out multiples of these.
    for (step, count) in [(0.5, 320), (FRAC_PI_2, 4000), (LN_2 / 2.0, 320), (LN_2 / LN_10 / 2.0, 320)] {
        centres.extend((1..count).map(|n| f64::from(n) * step));
    }
    // The float that is nearest to a multiple of pi / 2.
    centres.push(16_367_173.0 * two_to(72));

    let around = |centre: f64| {
        let bits = encode(format, centre);
        bits.saturating_sub(NEIGHBOURS)..=bits + NEIGHBOURS
    };
    with_both_signs(format, centres.into_iter().flat_map(around).collect())
}

/// Every combination of edge cases.
fn combinations(edges: &[u32], operands: Operands) -> Vec<Tuple> {
    let seconds = if operands == Operands::Scaled { &EDGE_EXPONENTS.map(i32::cast_unsigned)[..] } else { edges };
    let thirds = if operands == Operands::Three { edges } else { &[0] };
    let mut tuples = Vec::new();
    for &x in edges {
        for &y in seconds {
            tuples.extend(thirds.iter().map(|&z| [x, y, z]));
        }
    }
    tuples
}

/// Draws random operands. Each method that chooses among several kinds of value does so by `below`.
struct OperandSource {
    format: FloatFormat,
    generator: Xoshiro256PlusPlus,
    edges: Vec<u32>,
}

impl OperandSource {
    fn below(&mut self, count: u32) -> u32 {
        self.generator.random_range(0..count)
    }

    fn uniform(&mut self, low: f64, high: f64) -> f64 {
        self.generator.random_range(low..high)
    }

    /// A number of either sign, with a magnitude within this many octaves of 1.
    fn log_uniform(&mut self, octaves: f64) -> f64 {
        let magnitude = self.uniform(-octaves, octaves).exp2();
        if self.generator.random() { magnitude } else { -magnitude }
    }

    fn any_bits(&mut self) -> u32 {
        self.generator.random::<u32>() >> (u32::BITS - self.format.bits())
    }

    fn edge(&mut self) -> u32 {
        self.edges[self.generator.random_range(0..self.edges.len())]
    }

    /// The first operand.
    fn first(&mut self, operands: Operands) -> u32 {
        let value = match (self.below(4), operands) {
            (0, _) => return self.any_bits(),
            (1, Operands::One(..)) => self.log_uniform(8.0),
            (_, Operands::One(low, high)) => self.uniform(low, high),
            // A base near 1 has a small logarithm, whose error a large exponent magnifies.
            (1, Operands::Power) => 1.0 + self.log_uniform(12.0) * two_to(-12),
            (2, Operands::Power) => self.uniform(0.5, 2.0),
            // Few digits make for exact results and ties.
            (1, _) => (self.log_uniform(12.0) * 8.0).round() / 8.0,
            _ => self.log_uniform(30.0),
        };
        encode(self.format, value)
    }

    /// `x` with the other operands that the function takes.
    fn with_partners(&mut self, operands: Operands, x: u32) -> Tuple {
        let first = decode(self.format, x);
        let y = self.second(operands, first);
        let z = if operands == Operands::Three { self.addend(first * decode(self.format, y)) } else { 0 };
        [x, y, z]
    }

    /// The second operand, which may depend on the value of the first.
    fn second(&mut self, operands: Operands, first: f64) -> u32 {
        let format = self.format;
        // Exponents of this size reach past both overflow and the least denormal.
        let range = f64::from(format.max_exponent() + 1 + digits(format));
        match (self.below(8), operands) {
            (_, Operands::One(..)) => 0,
            (_, Operands::Scaled) => (self.uniform(-2.0 * range, 2.0 * range) as i32).cast_unsigned(),
            (0, _) => self.edge(),
            (1 | 2, _) => self.any_bits(),
            (3, _) => encode(format, self.uniform(-40.0, 40.0).round()),
            // The error of a power grows with the result's exponent, so this covers the range of those.
            (_, Operands::Power) => encode(format, self.uniform(-range, range) / first.abs().log2()),
            // Operands of like size cancel.
            (4 | 5, _) => encode(format, first * self.log_uniform(2.0)),
            _ => encode(format, self.log_uniform(f64::from(digits(format)))),
        }
    }

    /// The third operand of `fma`.
    fn addend(&mut self, product: f64) -> u32 {
        let format = self.format;
        match self.below(4) {
            0 => self.any_bits(),
            // This cancels all but the product's last bits, which only a fused operation keeps.
            1 => encode(format, -product) ^ self.below(4),
            _ => encode(format, product * self.log_uniform(2.0 * f64::from(digits(format)))),
        }
    }
}
