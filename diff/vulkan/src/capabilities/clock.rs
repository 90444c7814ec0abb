//! Turns timestamps into durations.

/// The timestamps of a queue.
#[derive(Clone, Copy)]
pub(crate) struct Clock {
    pub(super) nanos_per_tick: f32,
    /// The width at which the count wraps. It is 0 if the queue has no timestamps.
    pub(crate) valid_bits: u32,
}

impl Clock {
    pub(crate) fn nanos_between(self, start: u64, end: u64) -> u64 {
        // The count may have wrapped between the two.
        let mask = u64::MAX.unbounded_shr(u64::BITS.saturating_sub(self.valid_bits));
        let ticks = end.wrapping_sub(start) & mask;
        (ticks as f64 * f64::from(self.nanos_per_tick)) as u64
    }
}
