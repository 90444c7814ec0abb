//! Seeded choices that are the same on every machine, so that the shards of a sweep agree on its items.
//!
//! They take the generator's raw words. Its algorithm fixes those, whereas `rand` may change how it shuffles or draws
//! from a range.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

/// Names the generator in a run's manifest. With another one, the same seed would select other items.
pub(crate) const GENERATOR: &str = "xoshiro256++";

/// The seed of one of many things that are drawn from `seed`. It is found without drawing those before it.
pub(crate) fn nth_seed(seed: u64, position: u64) -> u64 {
    // Scrambling first keeps the sequence of seed 1 from being that of seed 0, shifted by one.
    let first = Xoshiro256PlusPlus::seed_from_u64(seed).next_u64();
    Xoshiro256PlusPlus::seed_from_u64(first.wrapping_add(position)).next_u64()
}

/// Draws `wanted` of the positions below `count`, in rising order. A larger sample contains every smaller one, since
/// each position gets a random key and the lowest keys win.
pub fn sample(count: usize, wanted: usize, seed: u64) -> Vec<usize> {
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(seed);
    let keys: Vec<u64> = (0..count).map(|_| generator.next_u64()).collect();
    let mut positions: Vec<usize> = (0..count).collect();
    positions.sort_by_key(|&position| keys[position]);
    positions.truncate(wanted);
    positions.sort_unstable();
    positions
}

/// Every position below `count` once, in an order whose every prefix is spread evenly over them.
///
/// Steps of the golden section always land in one of the largest gaps, and a step that is coprime to `count` reaches
/// every position. For a count of 10 the step is 7, and the order is 0, 7, 4, 1, 8, 5, 2, 9, 6, 3.
pub(crate) fn spread(count: u64) -> impl Iterator<Item = u64> {
    const GOLDEN_SECTION: f64 = 0.618;
    let ideal = (count as f64 * GOLDEN_SECTION) as u64;
    let stride = (ideal..count).find(|&stride| gcd(stride, count) == 1).unwrap_or(1);
    (0..count).map(move |step| (u128::from(step) * u128::from(stride) % u128::from(count)) as u64)
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn samples_nest_and_depend_on_the_seed() {
        let small = sample(1000, 10, 1);
        let large = sample(1000, 100, 1);
        assert_eq!(small.len(), 10);
        assert_eq!(large.len(), 100);
        assert!(small.iter().all(|position| large.contains(position)));
        assert_ne!(small, sample(1000, 10, 2));
        assert_eq!(sample(3, 10, 1), [0, 1, 2]);
    }

    /// The values come from a separate model of SplitMix64 and xoshiro256++. If they change, so must [`GENERATOR`].
    #[test]
    fn a_seed_makes_the_same_choices_everywhere() {
        assert_eq!(sample(1000, 5, 1), [165, 345, 834, 930, 994]);
        assert_eq!(nth_seed(1, 2), 0x183c_1679_229e_8276);
    }

    #[test]
    fn spreading_visits_each_position_once() {
        for count in 0..200 {
            let mut visited: Vec<u64> = spread(count).collect();
            visited.sort_unstable();
            assert!(visited.into_iter().eq(0..count));
        }
    }
}
