//! Runs the threadgroups of a launch side by side, in the order of one [`Schedule`].

use super::Machine;
use super::flow::Simdgroup;
use super::registers::{Mask, lanes};
use crate::memory::{Bytes, Kind, Need, Shadow};
use crate::stop::{Cause, Stop, within};
use crate::value::address::hash;

/// The most threadgroups in a grid that is shuffled.
const MAX_THREADGROUPS: u64 = 1 << 20;
/// Threadgroups are started until this many threads run, but at least two and at most eight of them.
const RESIDENT_THREADS: u32 = 512;
/// How many lanes keep step in the schedules that let lanes drift, in turn.
const STRAND_WIDTHS: [u32; 4] = [1, 8, 1, 4];
/// Single lanes take eight times the fuel, so a costly launch keeps at least this many together.
const COSTLY_STRAND_WIDTH: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Order {
    Ascending,
    Descending,
    Random,
}

/// The choices of one run. Threads are switched only at barriers and after atomic operations: between those, the
/// order makes no difference to a launch without races.
#[derive(Debug)]
pub(super) struct Schedule {
    order: Order,
    /// Whether several threadgroups run at once, and simdgroups take turns before they must.
    interleaves: bool,
    /// How many lanes keep step, if those of a simdgroup [drift apart](super::drift).
    strand_width: Option<u32>,
    state: u64,
}

impl Schedule {
    /// The first two are the extremes.
    pub fn new(number: u32, is_costly: bool) -> Self {
        let order = match number {
            0 => Order::Ascending,
            1 => Order::Descending,
            _ => Order::Random,
        };
        let interleaves = order == Order::Random && !number.is_multiple_of(3);
        let width = STRAND_WIDTHS[number as usize / 2 % STRAND_WIDTHS.len()];
        let width = if is_costly { width.max(COSTLY_STRAND_WIDTH) } else { width };
        Self { order, interleaves, strand_width: (number % 2 == 1).then_some(width), state: hash(number.into()) }
    }

    /// One of `count` things, of which there is at least one.
    fn pick(&mut self, count: usize) -> usize {
        match self.order {
            Order::Ascending => 0,
            Order::Descending => count - 1,
            Order::Random => {
                self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
                (hash(self.state) % count as u64) as usize
            }
        }
    }

    /// The lane of `mask`, which is not empty, whose atomic operation comes next.
    pub fn next_lane(&mut self, mask: Mask) -> usize {
        lanes(mask).nth(self.pick(mask.count_ones() as usize)).unwrap_or(0)
    }

    fn shuffle<T>(&mut self, items: &mut [T]) {
        match self.order {
            Order::Ascending => {}
            Order::Descending => items.reverse(),
            Order::Random => (1..items.len()).rev().for_each(|last| items.swap(last, self.pick(last + 1))),
        }
    }
}

/// A threadgroup that has started.
struct Resident {
    number: u64,
    position: [u32; 3],
    /// Its version of each region of threadgroup memory, while another threadgroup runs.
    memory: Vec<(Bytes, Option<Shadow>)>,
    ready: Vec<Simdgroup>,
    waiting: Vec<(Simdgroup, u64)>,
}

impl Machine<'_> {
    pub(super) fn run_interleaved(&mut self, pointers: &[u64]) -> Result<(), Stop> {
        let Some(schedule) = &mut self.schedule else { return Ok(()) };
        let count = self.geometry.threadgroups.into_iter().map(u64::from).fold(1, u64::saturating_mul);
        within(count, MAX_THREADGROUPS, "threadgroups whose order matters")?;
        let mut positions: Vec<_> = self.geometry.positions().collect();
        schedule.shuffle(&mut positions);
        let threads = self.geometry.count();
        let room = if schedule.interleaves { (RESIDENT_THREADS / threads).clamp(2, 8) as usize } else { 1 };
        let strand_width = schedule.strand_width;

        let (mut pending, mut residents) = ((0..).zip(positions), Vec::new());
        loop {
            for (number, position) in pending.by_ref().take(room - residents.len()) {
                residents.push(self.admit(number, position, strand_width, pointers)?);
            }
            if residents.is_empty() {
                return Ok(());
            }
            let at = self.pick(residents.len());
            self.take_turn(&mut residents[at])?;
            if residents[at].ready.is_empty() {
                residents.remove(at);
            }
        }
    }

    pub(super) fn interleaves(&self) -> bool {
        self.schedule.as_ref().is_some_and(|schedule| schedule.interleaves)
    }

    pub(super) fn pick(&mut self, count: usize) -> usize {
        self.schedule.as_mut().map_or(0, |schedule| schedule.pick(count))
    }

    fn admit(
        &mut self,
        number: u64,
        position: [u32; 3],
        strand_width: Option<u32>,
        pointers: &[u64],
    ) -> Result<Resident, Stop> {
        self.geometry.enter(position);
        let shared = self.memory.regions.iter().filter(|region| region.kind == Kind::Threadgroup);
        let bytes: usize = shared.clone().map(|region| region.end).sum();
        let memory = shared.map(|_| (Bytes::default(), Some(Shadow::new(Need::Execution)))).collect();
        self.spend((bytes / 64 + self.memory.regions.len()) as u64)?;
        let width = self.geometry.simd_width;
        let mut ready = Vec::new();
        for first in (0..self.geometry.count()).step_by(width as usize) {
            let mut group = self.start_simdgroup(first, width, pointers)?;
            if let Some(strand_width) = strand_width {
                group.split(strand_width);
            }
            ready.push(group);
        }
        Ok(Resident { number, position, memory, ready, waiting: Vec::new() })
    }

    /// Runs one simdgroup of a threadgroup for a while. None is ready afterwards only if all have finished.
    fn take_turn(&mut self, resident: &mut Resident) -> Result<(), Stop> {
        self.geometry.enter(resident.position);
        self.memory.clock.causality.iter_mut().for_each(|order| order.threadgroup = resident.number);
        self.swap_memory(resident);
        let mut group = Some(resident.ready.remove(self.pick(resident.ready.len())));
        while let Some(running) = group.take() {
            // A split simdgroup yields between its strands, so those of the whole threadgroup mix.
            let takes_turns = self.interleaves() || running.is_split;
            group = self.advance(running, &mut resident.waiting)?;
            if takes_turns {
                resident.ready.extend(group.take());
            }
        }
        if resident.ready.is_empty() {
            resident.ready = self.open_barrier(&mut resident.waiting)?;
        }
        self.swap_memory(resident);
        Ok(())
    }

    fn swap_memory(&mut self, resident: &mut Resident) {
        let shared = self.memory.regions.iter_mut().filter(|region| region.kind == Kind::Threadgroup);
        for (region, (bytes, shadow)) in shared.zip(&mut resident.memory) {
            // It starts empty, and another threadgroup may have made the region grow.
            let length = bytes.bits().len();
            if length < region.end {
                bytes.grow(region.end);
                bytes.forget(length..region.end, Cause::Uninitialised);
            }
            std::mem::swap(&mut region.bytes, bytes);
            std::mem::swap(&mut region.shadow, shadow);
        }
    }
}
