//! Runs the threadgroups of a launch side by side, in the order of one [`Schedule`](super::schedule::Schedule).

use super::simdgroup::Simdgroup;
use super::state::Machine;
use super::threadgroup::AtBarrier;
use crate::memory::{Bytes, Kind, Need, Shadow};
use crate::stop::{Cause, Stop, within};

/// The most threadgroups in a grid that is shuffled.
const MAX_THREADGROUPS: u64 = 1 << 20;
/// Threadgroups are started until this many threads run, within the limits below.
const RESIDENT_THREADS: u32 = 512;
const LEAST_RESIDENTS: u32 = 2;
const MOST_RESIDENTS: u32 = 8;

/// A threadgroup that has started.
struct Resident {
    number: u64,
    position: [u32; 3],
    /// Its version of each region of threadgroup memory, while another threadgroup runs.
    memory: Vec<SavedRegion>,
    ready: Vec<Simdgroup>,
    waiting: Vec<AtBarrier>,
}

struct SavedRegion {
    bytes: Bytes,
    shadow: Option<Shadow>,
}

impl Machine<'_> {
    pub(super) fn run_interleaved(&mut self, pointers: &[u64]) -> Result<(), Stop> {
        let Some(schedule) = &mut self.schedule else { return Ok(()) };
        let count = self.geometry.threadgroups.into_iter().map(u64::from).fold(1, u64::saturating_mul);
        within(count, MAX_THREADGROUPS, "threadgroups whose order matters")?;
        let mut positions: Vec<_> = self.geometry.positions().collect();
        schedule.shuffle(&mut positions);
        let fitting = (RESIDENT_THREADS / self.geometry.count()).clamp(LEAST_RESIDENTS, MOST_RESIDENTS);
        let room = if schedule.interleaves { fitting as usize } else { 1 };
        let strand_width = schedule.strand_width;

        let mut pending = (0..).zip(positions);
        let mut residents = Vec::new();
        loop {
            for (number, position) in pending.by_ref().take(room - residents.len()) {
                residents.push(self.start_resident(number, position, strand_width, pointers)?);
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

    fn start_resident(
        &mut self,
        number: u64,
        position: [u32; 3],
        strand_width: Option<u32>,
        pointers: &[u64],
    ) -> Result<Resident, Stop> {
        self.geometry.enter(position);
        self.pay_for_threadgroup()?;
        let shared = self.memory.regions.iter().filter(|region| region.kind == Kind::Threadgroup);
        let fresh = |at_start: Option<Bytes>| SavedRegion {
            bytes: at_start.unwrap_or_default(),
            shadow: Some(Shadow::new(Need::Execution)),
        };
        let memory = shared.map(|region| fresh(region.at_start.clone())).collect();
        let mut ready = Vec::new();
        for first_thread in self.geometry.simdgroup_starts() {
            let mut group = self.start_simdgroup(first_thread, pointers)?;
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
        if let Some(causality) = &mut self.memory.clock.causality {
            causality.threadgroup = resident.number;
        }
        self.swap_memory(resident);
        let mut group = resident.ready.remove(self.pick(resident.ready.len()));
        // A split simdgroup yields between its strands, so those of the whole threadgroup mix.
        let takes_turns = self.interleaves() || group.is_split;
        while let Some(yielded) = self.advance(group, &mut resident.waiting)? {
            if takes_turns {
                resident.ready.push(yielded);
                break;
            }
            group = yielded;
        }
        if resident.ready.is_empty() {
            resident.ready = self.open_barrier(&mut resident.waiting)?;
        }
        self.swap_memory(resident);
        Ok(())
    }

    /// Exchanges the contents of threadgroup memory with those that a threadgroup has saved.
    fn swap_memory(&mut self, resident: &mut Resident) {
        let shared = self.memory.regions.iter_mut().filter(|region| region.kind == Kind::Threadgroup);
        for (region, saved) in shared.zip(&mut resident.memory) {
            // Without an initialiser it starts empty, and another threadgroup may have made the region grow.
            let length = saved.bytes.bits().len();
            if length < region.end {
                saved.bytes.grow(region.end);
                saved.bytes.forget(length..region.end, Cause::Uninitialised);
            }
            std::mem::swap(&mut region.bytes, &mut saved.bytes);
            std::mem::swap(&mut region.shadow, &mut saved.shadow);
        }
    }
}
