//! The operands to try: edge cases first, then draws from where each function is hard to get right.

use std::f64::consts::{FRAC_PI_2, LN_2, LN_10, SQRT_2};

use super::format::{Format, two_to};
use super::functions::{Function, Operands};

/// How many other operands each half meets, in a function of several.
const PARTNERS: usize = 16;

/// The bits of up to three operands.
pub type Tuple = [u32; 3];

pub fn operands(function: &Function, format: Format, floats: usize, seed: u64) -> Vec<Tuple> {
    let mut draws = Draws { format, state: seed, edges: edges(format) };
    let mut tuples = match function.operands {
        Operands::One(..) if format == Format::Half => return (0..=0xffff).map(|x| [x, 0, 0]).collect(),
        Operands::One(..) => draws.edges.iter().copied().chain(landmarks()).map(|x| [x, 0, 0]).collect(),
        operands => draws.crossed(operands),
    };
    if format == Format::Half {
        for x in (0..PARTNERS).flat_map(|_| 0..=0xffff) {
            tuples.push(draws.partners(function.operands, x));
        }
        return tuples;
    }
    while tuples.len() < floats {
        let x = draws.first(function.operands);
        tuples.push(draws.partners(function.operands, x));
    }
    tuples.truncate(floats);
    tuples
}

/// Zeros, denormals, the ends of the range, infinities, NaN, and small whole and half numbers.
fn edges(format: Format) -> Vec<u32> {
    let exact = [format.least_normal(), 1.0, two_to(format.digits() - 1), two_to(format.digits()), f64::INFINITY];
    let around = exact.into_iter().flat_map(|x| [format.encode(x) - 1, format.encode(x)]);
    let plain = [0.0, 0.25, 0.5, 1.5, 2.0, 2.5, 3.0, 10.0, f64::NAN].map(|x| format.encode(x));
    let sizes = around.chain(plain).chain([1, 3, format.encode(1.0) + 1]);
    sizes.flat_map(|size| [size, size | 1 << (format.bits() - 1)]).collect()
}

/// The floats around the places where an implementation changes its method, or a result its exponent.
fn landmarks() -> impl Iterator<Item = u32> {
    let octaves = (-149..128).flat_map(|exponent| [1.0, 1.25, SQRT_2, 1.5].map(|x| x * two_to(exponent)));
    let multiples = [0.5, FRAC_PI_2, LN_2 / 2.0, LN_2 / LN_10 / 2.0].into_iter().flat_map(|step| {
        let count = if step == FRAC_PI_2 { 4000 } else { 320 };
        (1..count).map(move |n| f64::from(n) * step)
    });
    // The float that is nearest to a multiple of pi / 2.
    let hardest = 16_367_173.0 * two_to(72);
    let centres = octaves.chain(multiples).chain([hardest]).map(|x| (x as f32).to_bits());
    centres.flat_map(|centre| centre.saturating_sub(3)..=centre + 3).flat_map(|size| [size, size | 1 << 31])
}

struct Draws {
    format: Format,
    state: u64,
    edges: Vec<u32>,
}

impl Draws {
    /// The next word of SplitMix64.
    fn word(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mix = |x: u64, shift: u32, factor: u64| (x ^ (x >> shift)).wrapping_mul(factor);
        mix(mix(mix(self.state, 30, 0xbf58_476d_1ce4_e5b9), 27, 0x94d0_49bb_1331_11eb), 31, 1)
    }

    fn uniform(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * (self.word() >> 11) as f64 * two_to(-53)
    }

    /// A number of either sign, with a magnitude within this many octaves of 1.
    fn spread(&mut self, octaves: f64) -> f64 {
        self.uniform(-octaves, octaves).exp2().copysign(self.uniform(-1.0, 1.0))
    }

    fn any_bits(&mut self) -> u32 {
        (self.word() >> (64 - self.format.bits())) as u32
    }

    fn edge(&mut self) -> u32 {
        let at = self.word() as usize % self.edges.len();
        self.edges[at]
    }

    /// Every combination of edge cases.
    fn crossed(&self, operands: Operands) -> Vec<Tuple> {
        let exponents = [0, 1, -1, 24, -25, 127, 128, -126, -149, -150, 277, -277, i32::MAX, i32::MIN];
        let seconds = if operands == Operands::Scaled { &exponents.map(i32::cast_unsigned)[..] } else { &self.edges };
        let thirds = if operands == Operands::Three { &self.edges[..] } else { &[0] };
        let pairs = self.edges.iter().flat_map(|&x| seconds.iter().map(move |&y| (x, y)));
        pairs.flat_map(|(x, y)| thirds.iter().map(move |&z| [x, y, z])).collect()
    }

    fn first(&mut self, operands: Operands) -> u32 {
        let value = match (self.word() % 4, operands) {
            (0, _) => return self.any_bits(),
            (1, Operands::One(..)) => self.spread(8.0),
            (_, Operands::One(low, high)) => self.uniform(low, high),
            (1, Operands::Power) => 1.0 + self.spread(12.0) * two_to(-12),
            (2, Operands::Power) => self.uniform(0.5, 2.0),
            // Few digits make for exact results and ties.
            (1, _) => (self.spread(12.0) * 8.0).round() / 8.0,
            _ => self.spread(30.0),
        };
        self.format.encode(value)
    }

    /// `x` with the other operands that the function takes.
    fn partners(&mut self, operands: Operands, x: u32) -> Tuple {
        let (format, value) = (self.format, self.format.decode(x));
        let range = f64::from(format.overflow() + format.digits());
        let y = match (self.word() % 8, operands) {
            (_, Operands::One(..)) => 0,
            (_, Operands::Scaled) => (self.uniform(-2.0 * range, 2.0 * range) as i32).cast_unsigned(),
            (0, _) => self.edge(),
            (1 | 2, _) => self.any_bits(),
            (3, _) => format.encode(self.uniform(-40.0, 40.0).round()),
            // The error of a power grows with the result's exponent, so this covers the range of those.
            (_, Operands::Power) => format.encode(self.uniform(-range, range) / value.abs().log2()),
            (4 | 5, _) => format.encode(value * self.spread(2.0)),
            _ => format.encode(self.spread(f64::from(format.digits()))),
        };
        if operands != Operands::Three {
            return [x, y, 0];
        }
        let product = value * format.decode(y);
        let z = match self.word() % 4 {
            0 => self.any_bits(),
            1 => format.encode(-product) ^ (self.word() % 4) as u32,
            _ => format.encode(product * self.spread(2.0 * f64::from(format.digits()))),
        };
        [x, y, z]
    }
}
