//! Seeded choices that are the same on every machine and in every version.

/// Scatters a seed and a position over 64 bits, as SplitMix64 does.
pub(crate) fn mix(seed: u64, position: u64) -> u64 {
    let scatter = |mut bits: u64| {
        bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ bits >> 31
    };
    scatter(scatter(seed).wrapping_add(position.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15)))
}

/// Draws `wanted` of the positions below `count`, in rising order. A larger sample contains every smaller one.
pub fn sample(count: usize, wanted: usize, seed: u64) -> Vec<usize> {
    let mut positions: Vec<usize> = (0..count).collect();
    positions.sort_by_cached_key(|&position| mix(seed, position as u64));
    positions.truncate(wanted);
    positions.sort_unstable();
    positions
}

/// Every position below `count` once, in an order whose every beginning is spread evenly over them.
pub(crate) fn spread(count: u64) -> impl Iterator<Item = u64> {
    let coprime = |&stride: &u64| {
        let (mut a, mut b) = (stride, count);
        while b != 0 {
            (a, b) = (b, a % b);
        }
        a == 1
    };
    let golden_section = (count as f64 * 0.618) as u64;
    let stride = (golden_section..count).find(coprime).unwrap_or(1);
    (0..count).map(move |step| (u128::from(step) * u128::from(stride) % u128::from(count)) as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn samples_nest_and_depend_on_the_seed() {
        let (small, large) = (sample(1000, 10, 1), sample(1000, 100, 1));
        assert_eq!((small.len(), large.len()), (10, 100));
        assert!(small.iter().all(|position| large.contains(position)));
        assert_ne!(small, sample(1000, 10, 2));
        assert_eq!(sample(3, 10, 1), [0, 1, 2]);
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
