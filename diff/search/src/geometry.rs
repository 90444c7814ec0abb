//! The grid and the size of a threadgroup, and the ways to change them.

use airdiff_case::Grid;
use rand::seq::IteratorRandom;
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

use crate::analysis::{Input, Kernel};
use crate::random::Choose;

/// The threads of a simdgroup.
pub(crate) const SIMDGROUP: u32 = 32;
/// Metal's most threads in a threadgroup.
const MAX_THREADS: u32 = 1024;
/// A kernel that declares at most this many threads tends to need exactly so many. A larger number is often only a limit.
const EXACT_THREADS: u32 = 256;
/// The most threadgroups while the search runs, and in a launch that it widens at its end.
const MAX_GROUPS: u32 = 16;
const MAX_WIDE_GROUPS: u32 = 64;
/// The width of a threadgroup that is higher than wide. In the usual flat ones, a translation could take one axis for
/// another and get away with it.
const NARROW: u32 = 4;
/// Such a threadgroup for threads that do not work together, with another size on each axis.
const TALL: [u32; 3] = [3, 5, 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Geometry {
    /// The threads of a threadgroup.
    pub size: [u32; 3],
    /// The threadgroups of the grid.
    pub count: [u32; 3],
    /// The threads that the last threadgroup along each axis lacks.
    pub ragged: [u32; 3],
}

impl Geometry {
    const ONE_THREAD: Self = Self { size: [1; 3], count: [1; 3], ragged: [0; 3] };

    pub fn grid(self) -> Grid {
        if self.ragged == [0; 3] {
            return Grid::Threadgroups(self.count);
        }
        Grid::Threads([0, 1, 2].map(|axis| self.extent(axis).saturating_sub(self.ragged[axis])))
    }

    /// The threads of the grid along an axis, if no threadgroup is cut short.
    pub fn extent(self, axis: usize) -> u32 {
        self.size[axis].saturating_mul(self.count[axis])
    }

    /// The threads of a threadgroup.
    pub fn threads(self) -> u32 {
        self.size.iter().product()
    }

    fn groups(self) -> u32 {
        self.count.iter().product()
    }
}

/// Makes and changes the geometries that suit one kernel.
pub(crate) struct Geometries {
    /// Whether the size of a threadgroup matters to the code.
    cooperates: bool,
    shares_memory: bool,
    /// The axes along which the code tells threads apart.
    thread_axes: [bool; 3],
    /// Whether it knows a thread only by its index, so that the shape of a threadgroup makes no difference.
    ignores_shape: bool,
    /// The axes along which it tells threadgroups apart.
    group_axes: [bool; 3],
    /// What `max_total_threads_per_threadgroup` says, which a tiled kernel tends to need exactly.
    declared: Option<u32>,
    /// The most threads in a threadgroup.
    limit: u32,
}

impl Geometries {
    pub fn new(kernel: &Kernel<'_>, limit: u32) -> Self {
        let used_inputs = kernel.inputs_where(|uses| uses.used);
        let is_used = |input| used_inputs.iter().any(|id| kernel.inputs()[id] == input);
        let mut thread_axes = [0, 1, 2].map(|axis| is_used(Input::Thread(axis)));
        let ignores_shape = thread_axes == [false; 3] && !(0..3).any(|axis| is_used(Input::GroupSize(axis)));
        thread_axes[0] |= is_used(Input::Lane);
        let declared = kernel.entry.max_threads.filter(|&declared| declared > 0);
        Self {
            cooperates: kernel.uses.cooperates,
            shares_memory: kernel.uses.shares_memory,
            thread_axes,
            ignores_shape,
            group_axes: [0, 1, 2].map(|axis| is_used(Input::Group(axis))),
            declared,
            limit: declared.unwrap_or(limit).min(limit).clamp(1, MAX_THREADS),
        }
    }

    pub fn fresh(&self, rng: &mut impl Rng) -> Geometry {
        if self.cooperates { self.whole_simdgroups(rng) } else { self.few_dozen_threads(rng) }
    }

    fn whole_simdgroups(&self, rng: &mut impl Rng) -> Geometry {
        let threads = match self.declared {
            Some(declared) if rng.percent(if declared <= EXACT_THREADS { 85 } else { 40 }) => declared,
            _ if self.shares_memory => rng.pick([32, 64, 64, 128, 128, 128, 256]),
            _ => rng.pick([32, 64, 64]),
        };
        let mut geometry = Geometry::ONE_THREAD;
        self.resize(&mut geometry, threads, rng);
        // One threadgroup of a tiled kernel costs much already.
        if !self.shares_memory || rng.percent(25) {
            let axis = rng.random_range(0..3);
            self.change_count(&mut geometry, axis, rng);
        }
        geometry
    }

    /// Several threads and threadgroups along each axis that the code uses.
    fn few_dozen_threads(&self, rng: &mut impl Rng) -> Geometry {
        let is_line = !self.thread_axes[1] && !self.thread_axes[2];
        let width = rng.pick(if is_line { [40, 64, 72] } else { [3, 5, 6] });
        let sizes = [width, rng.pick([2, 3]), 2];
        let mut geometry = Geometry::ONE_THREAD;
        for axis in (0..3).filter(|&axis| self.thread_axes[axis]) {
            geometry.size[axis] = sizes[axis];
            geometry.count[axis] = if is_line { 3 } else { 2 };
        }
        if geometry.threads() > self.limit {
            geometry.size = [1; 3];
        }
        geometry
    }

    /// Gives a threadgroup about this many threads, over the axes that the code uses.
    pub fn resize(&self, geometry: &mut Geometry, threads: u32, rng: &mut impl Rng) {
        let threads = threads.clamp(1, self.limit);
        // Threads that the code cannot tell apart would all store to the same place.
        let are_alike = self.thread_axes == [false; 3] && !self.shares_memory;
        let mut size = [if are_alike { 1 } else { threads }, 1, 1];
        if self.thread_axes[1] && rng.percent(80) {
            size[0] = rng.pick([SIMDGROUP, SIMDGROUP, SIMDGROUP, 16, 8]).min(threads);
            size[1] = threads / size[0];
        }
        if self.ignores_shape && size[0].is_multiple_of(SIMDGROUP) && rng.percent(80) {
            size = [NARROW, threads / NARROW, 1];
        }
        if self.thread_axes[2] && size[1].is_multiple_of(2) && rng.percent(30) {
            size[1] /= 2;
            size[2] = 2;
        }
        geometry.size = size;
    }

    /// Gives a threadgroup another size.
    pub fn change_size(&self, geometry: &mut Geometry, rng: &mut impl Rng) {
        let old = geometry.threads();
        let threads = if self.cooperates {
            let power_of_two = SIMDGROUP << rng.random_range(0..6);
            rng.pick([(old / 2).max(SIMDGROUP), old * 2, power_of_two])
        } else {
            rng.pick([old / 2, old * 2, 8]).min(64)
        };
        self.resize(geometry, threads, rng);
    }

    /// Changes the number of threadgroups along an axis, if the code uses it.
    pub fn change_count(&self, geometry: &mut Geometry, axis: usize, rng: &mut impl Rng) {
        let old = geometry.count[axis];
        let mut changed = *geometry;
        changed.count[axis] = rng.pick(if old == 1 { [2, 2, 3] } else { [1, 1, old + 1] });
        if self.group_axes[axis] && changed.groups() <= MAX_GROUPS {
            *geometry = changed;
        }
    }

    /// The geometries with up to `factor` times as many threadgroups, one for each axis that the code uses.
    pub fn widenings(&self, geometry: Geometry, factor: u32) -> Vec<Geometry> {
        let factor = factor.min(MAX_WIDE_GROUPS / geometry.groups());
        if factor <= 1 {
            return Vec::new();
        }
        let widen = |axis: usize| {
            let mut wide = geometry;
            wide.count[axis] *= factor;
            wide
        };
        (0..3).filter(|&axis| self.group_axes[axis]).map(widen).collect()
    }

    /// Cuts the last threadgroup short, and puts a whole one before it. Each axis that is cut doubles the pipelines,
    /// so a kernel with barriers, which is slow to compile, is cut only along the first.
    pub fn make_ragged(&self, geometry: &mut Geometry) {
        let axes = if self.shares_memory { 1 } else { 3 };
        for axis in (0..axes).filter(|&axis| self.thread_axes[axis] || self.group_axes[axis]) {
            geometry.ragged[axis] = geometry.size[axis] / 2;
            if self.group_axes[axis] {
                geometry.count[axis] = geometry.count[axis].max(2);
            }
        }
    }

    /// Covers the same grid with threadgroups that are higher than wide, unless threads work together. With
    /// `adds_layers` they also extend along the axes that the code ignores, where threads repeat one another's work.
    pub fn make_tall(&self, geometry: &mut Geometry, adds_layers: bool) {
        if self.cooperates || TALL.iter().product::<u32>() > self.limit {
            return;
        }
        for (axis, size) in TALL.into_iter().enumerate() {
            if self.thread_axes[axis] {
                geometry.count[axis] = geometry.extent(axis).div_ceil(size).min(MAX_GROUPS);
            }
            if self.thread_axes[axis] || adds_layers {
                geometry.size[axis] = size;
            }
        }
    }

    /// Makes the grid smaller, if it can: by fewer threadgroups, or else by smaller ones.
    pub fn shrink(&self, geometry: &mut Geometry, rng: &mut impl Rng) {
        if let Some(axis) = (0..3).filter(|&axis| geometry.count[axis] > 1).choose(rng) {
            geometry.count[axis] = 1;
            return;
        }
        // A tiled kernel that loses threads leaves its tiles half filled.
        let least = match self.declared {
            Some(declared) if self.shares_memory && declared <= EXACT_THREADS => declared,
            _ if self.cooperates => SIMDGROUP,
            _ => 1,
        };
        if geometry.threads() > least
            && let Some(axis) = (0..3).filter(|&axis| geometry.size[axis] > 1).choose(rng)
        {
            geometry.size[axis] /= 2;
        }
    }
}
