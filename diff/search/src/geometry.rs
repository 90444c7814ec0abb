//! The grid and the size of a threadgroup.

use airdiff_case::Grid;
use serde::{Deserialize, Serialize};

use crate::analysis::{Input, Kernel};
use crate::dice::Dice;

const SIMDGROUP: u32 = 32;
const MAX_GROUPS: u32 = 16;
const MAX_WIDE_GROUPS: u32 = 64;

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
    pub fn grid(self) -> Grid {
        if self.ragged == [0; 3] {
            return Grid::Threadgroups(self.count);
        }
        Grid::Threads([0, 1, 2].map(|axis| self.extent(axis).saturating_sub(self.ragged[axis])))
    }

    pub fn extent(self, axis: usize) -> u32 {
        self.size[axis].saturating_mul(self.count[axis])
    }

    pub fn threads(self) -> u32 {
        self.size.iter().product()
    }
}

/// The geometries that suit one kernel.
pub(crate) struct Shapes {
    grouped: bool,
    shares_memory: bool,
    /// The axes along which the code tells threads apart, and threadgroups.
    thread_axes: [bool; 3],
    group_axes: [bool; 3],
    /// What `max_total_threads_per_threadgroup` says, which a tiled kernel tends to need exactly.
    declared: Option<u32>,
    limit: u32,
}

impl Shapes {
    pub fn new(kernel: &Kernel<'_>, limit: u32) -> Self {
        let used = |input| kernel.inputs().iter().zip(&kernel.uses.of).any(|(&it, uses)| it == input && uses.used);
        let declared = kernel.entry.max_threads.filter(|&declared| declared > 0);
        Self {
            grouped: kernel.uses.grouped,
            shares_memory: kernel.uses.shares_memory,
            thread_axes: [0, 1, 2].map(|axis| used(Input::Thread(axis)) || axis == 0 && used(Input::Lane)),
            group_axes: [0, 1, 2].map(|axis| used(Input::Group(axis))),
            declared,
            limit: declared.unwrap_or(limit).min(limit).clamp(1, 1024),
        }
    }

    pub fn draw(&self, dice: &Dice) -> Geometry {
        let mut geometry = Geometry { size: [1; 3], count: [1; 3], ragged: [0; 3] };
        if self.grouped {
            let threads = match self.declared {
                Some(declared) if dice.chance(if declared <= 256 { 85 } else { 40 }) => declared,
                _ if self.shares_memory => dice.pick([32, 64, 64, 128, 128, 128, 256]),
                _ => dice.pick([32, 64, 64]),
            };
            self.resize(&mut geometry, threads, dice);
            if !self.shares_memory || dice.chance(25) {
                self.regroup(&mut geometry, dice.below(3), dice);
            }
            return geometry;
        }
        let is_line = !self.thread_axes[1] && !self.thread_axes[2];
        let sizes = [if is_line { dice.pick([40, 64, 72]) } else { dice.pick([3, 5, 6]) }, dice.pick([2, 3]), 2];
        for axis in (0..3).filter(|&axis| self.thread_axes[axis]) {
            (geometry.size[axis], geometry.count[axis]) = (sizes[axis], if is_line { 3 } else { 2 });
        }
        if geometry.threads() > self.limit {
            geometry.size = [1; 3];
        }
        geometry
    }

    /// Gives a threadgroup about this many threads, over the axes that the code uses.
    pub fn resize(&self, geometry: &mut Geometry, threads: u32, dice: &Dice) {
        let threads = threads.clamp(1, self.limit);
        let mut size = [if self.thread_axes == [false; 3] && !self.shares_memory { 1 } else { threads }, 1, 1];
        if self.thread_axes[1] && dice.chance(80) {
            size[0] = dice.pick([SIMDGROUP, SIMDGROUP, SIMDGROUP, 16, 8]).min(threads);
            size[1] = threads / size[0];
        }
        if self.thread_axes[2] && size[1].is_multiple_of(2) && dice.chance(30) {
            (size[1], size[2]) = (size[1] / 2, 2);
        }
        geometry.size = size;
    }

    /// Gives a threadgroup another size.
    pub fn reshape(&self, geometry: &mut Geometry, dice: &Dice) {
        let threads = geometry.threads();
        let threads = match self.grouped {
            true => dice.pick([(threads / 2).max(SIMDGROUP), threads * 2, SIMDGROUP << dice.below(6)]),
            false => dice.pick([threads / 2, threads * 2, 8]).min(64),
        };
        self.resize(geometry, threads, dice);
    }

    /// Changes the number of threadgroups along an axis.
    pub fn regroup(&self, geometry: &mut Geometry, axis: usize, dice: &Dice) {
        let mut count = geometry.count;
        count[axis] = if count[axis] == 1 { dice.pick([2, 2, 3]) } else { dice.pick([1, 1, count[axis] + 1]) };
        if self.group_axes[axis] && count.iter().product::<u32>() <= MAX_GROUPS {
            geometry.count = count;
        }
    }

    /// The geometries with up to `factor` times as many threadgroups, one for each axis that the code uses.
    pub fn widenings(&self, geometry: Geometry, factor: u32) -> impl Iterator<Item = Geometry> {
        let factor = factor.min(MAX_WIDE_GROUPS / geometry.count.iter().product::<u32>());
        (0..3).filter(move |&axis| self.group_axes[axis] && factor > 1).map(move |axis| {
            let mut wide = geometry;
            wide.count[axis] *= factor;
            wide
        })
    }

    /// Cuts the last threadgroup short along each axis, unless threads work together.
    pub fn cut(&self, geometry: &mut Geometry) {
        if !self.grouped {
            geometry.ragged = geometry.size.map(|size| size / 2);
        }
    }

    /// Gives a threadgroup a second layer, along the first axis that the code ignores. It repeats the first's work.
    pub fn thicken(&self, geometry: &mut Geometry) {
        if let Some(axis) = (1..3).find(|&axis| !self.thread_axes[axis])
            && !self.grouped
            && 2 * geometry.threads() <= self.limit
        {
            geometry.size[axis] *= 2;
        }
    }

    /// Makes the grid smaller, if it can.
    pub fn shrink(&self, geometry: &mut Geometry, dice: &Dice) -> bool {
        if let Some(axis) = dice.choose((0..3).filter(|&axis| geometry.count[axis] > 1)) {
            geometry.count[axis] = 1;
            return true;
        }
        // A tiled kernel that loses threads leaves its tiles half filled.
        let least = match self.declared {
            Some(declared) if self.shares_memory && declared <= 256 => declared,
            _ if self.grouped => SIMDGROUP,
            _ => 1,
        };
        let axis = dice.choose((0..3).filter(|&axis| geometry.size[axis] > 1 && geometry.threads() > least));
        axis.map(|axis| geometry.size[axis] /= 2).is_some()
    }
}
