//! The threadgroups of a launch, and the built-in values of their threads.

use airdiff_case::Launch;
use airlift_air::entry::Builtin;

use super::registers::QUAD_LANES;
use crate::stop::BadLaunch;

const MAX_THREADS: u32 = 1024;

/// A launch's extent and the threadgroup that runs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Geometry {
    pub simd_width: u32,
    pub threadgroups: [u32; 3],
    threads: [u64; 3],
    /// The size of a threadgroup, as the launch gives it.
    full_size: [u32; 3],
    /// The position of this threadgroup.
    position: [u32; 3],
    /// The size of this threadgroup, which at the edge of a ragged grid is smaller.
    size: [u32; 3],
}

impl Geometry {
    pub fn new(launch: &Launch, simd_width: u32, max_threads: Option<u32>) -> Result<Self, BadLaunch> {
        let size = launch.threads_per_threadgroup;
        let limit = max_threads.unwrap_or(MAX_THREADS).min(MAX_THREADS);
        if !(1..=limit).contains(&size.into_iter().fold(1, u32::saturating_mul)) {
            return Err(BadLaunch::ThreadgroupSize { size, limit });
        }
        if ![4, 8, 16, 32].contains(&simd_width) {
            return Err(BadLaunch::SimdWidth(simd_width));
        }
        let threads = launch.threads();
        let threadgroups = [0, 1, 2].map(|axis| threads[axis].div_ceil(u64::from(size[axis])) as u32);
        Ok(Self { simd_width, threadgroups, threads, full_size: size, position: [0; 3], size })
    }

    /// The position of each threadgroup.
    pub fn positions(&self) -> impl Iterator<Item = [u32; 3]> + use<> {
        // Without this, an empty grid could still take billions of rounds of the outer loops.
        let [width, height, depth] = if self.threadgroups.contains(&0) { [0; 3] } else { self.threadgroups };
        (0..depth).flat_map(move |z| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y, z])))
    }

    /// Makes the threadgroup at this position the one that runs.
    pub fn enter(&mut self, position: [u32; 3]) {
        self.position = position;
        self.size =
            [0, 1, 2].map(|axis| (self.threads[axis] - self.origin(axis)).min(self.full_size[axis].into()) as u32);
    }

    fn origin(&self, axis: usize) -> u64 {
        u64::from(self.position[axis]) * u64::from(self.full_size[axis])
    }

    /// The threads of this threadgroup.
    pub fn count(&self) -> u32 {
        self.size.iter().product()
    }

    /// The index of the first thread of each of this threadgroup's simdgroups.
    pub fn simdgroup_starts(&self) -> impl Iterator<Item = u32> + use<> {
        (0..self.count()).step_by(self.simd_width as usize)
    }

    /// One component of a built-in for the thread with this index in its threadgroup.
    #[inline]
    pub fn builtin(&self, builtin: Builtin, component: usize, thread: u32) -> u32 {
        let axis = component.min(2);
        let local = || thread / self.size[..axis].iter().product::<u32>() % self.size[axis];
        let full_count = || self.full_size.iter().product::<u32>();
        match builtin {
            Builtin::ThreadPositionInGrid => (self.origin(axis) + u64::from(local())) as u32,
            Builtin::ThreadPositionInThreadgroup => local(),
            Builtin::ThreadIndexInThreadgroup => thread,
            Builtin::ThreadgroupPositionInGrid => self.position[axis],
            Builtin::ThreadsPerGrid => self.threads[axis] as u32,
            Builtin::ThreadgroupsPerGrid => self.threadgroups[axis],
            Builtin::ThreadsPerThreadgroup => self.size[axis],
            Builtin::DispatchThreadsPerThreadgroup => self.full_size[axis],
            Builtin::ThreadIndexInSimdgroup => thread % self.simd_width,
            Builtin::SimdgroupIndexInThreadgroup => thread / self.simd_width,
            Builtin::SimdgroupsPerThreadgroup => self.count().div_ceil(self.simd_width),
            Builtin::DispatchSimdgroupsPerThreadgroup => full_count().div_ceil(self.simd_width),
            Builtin::ThreadsPerSimdgroup | Builtin::ThreadExecutionWidth => self.simd_width,
            Builtin::ThreadIndexInQuadgroup => thread % QUAD_LANES,
            Builtin::QuadgroupIndexInThreadgroup => thread / QUAD_LANES,
            Builtin::QuadgroupsPerThreadgroup => self.count().div_ceil(QUAD_LANES),
            Builtin::DispatchQuadgroupsPerThreadgroup => full_count().div_ceil(QUAD_LANES),
        }
    }
}
