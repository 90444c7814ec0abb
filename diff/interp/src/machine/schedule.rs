//! The choices that give the threads of one run their order.
//!
//! Threads are switched only at barriers and after atomic operations. Between those, the order makes no difference to
//! a launch without races.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::registers::{Mask, lanes};

/// How many lanes keep step in the schedules that let lanes drift, in turn.
const STRAND_WIDTHS: [u32; 4] = [1, 8, 1, 4];
/// Single lanes take eight times the fuel, so a costly launch keeps at least this many together.
pub(super) const COSTLY_STRAND_WIDTH: u32 = 4;

#[derive(Debug)]
enum Order {
    Ascending,
    Descending,
    Random(Xoshiro256PlusPlus),
}

#[derive(Debug)]
pub(super) struct Schedule {
    order: Order,
    /// Whether several threadgroups run at once, and simdgroups take turns before they must.
    pub interleaves: bool,
    /// How many lanes keep step, if those of a simdgroup [drift apart](super::drift).
    pub strand_width: Option<u32>,
}

impl Schedule {
    /// The schedule with this number, which is the same on every run.
    ///
    /// The first two are the extremes, and the rest are random. Two in three of those interleave, and in every second
    /// schedule the lanes drift, so that any few in a row cover each combination.
    pub fn new(number: u32, least_strand_width: u32) -> Self {
        let order = match number {
            0 => Order::Ascending,
            1 => Order::Descending,
            _ => Order::Random(Xoshiro256PlusPlus::seed_from_u64(number.into())),
        };
        let interleaves = matches!(order, Order::Random(_)) && !number.is_multiple_of(3);
        let drifts = number % 2 == 1;
        let strand_width = STRAND_WIDTHS[number as usize / 2 % STRAND_WIDTHS.len()].max(least_strand_width);
        Self { order, interleaves, strand_width: drifts.then_some(strand_width) }
    }

    /// One of `count` things, of which there is at least one.
    pub fn pick(&mut self, count: usize) -> usize {
        match &mut self.order {
            Order::Ascending => 0,
            Order::Descending => count - 1,
            Order::Random(rng) => rng.random_range(0..count),
        }
    }

    /// The lane of `mask`, which is not empty, whose atomic operation comes next.
    pub fn next_lane(&mut self, mask: Mask) -> usize {
        lanes(mask).nth(self.pick(mask.count_ones() as usize)).unwrap_or(0)
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        match &mut self.order {
            Order::Ascending => {}
            Order::Descending => items.reverse(),
            Order::Random(rng) => items.shuffle(rng),
        }
    }
}
