//! What a runner takes and gives.

use std::collections::BTreeMap;

use airdiff_case::{Buffer, Grid, Launch};
use airlift_abi::{self as abi, BufferRange, Limits, Plan, PlanError, Reflection};

use crate::{Description, Error};

/// Something that runs jobs on one device, from any number of threads.
pub trait Runner: Sync {
    /// The device, as probed.
    fn description(&self) -> &Description;

    /// Runs a job to its end.
    fn run(&self, job: &Job<'_>) -> Result<Output, Error>;
}

/// One launch of a translated kernel.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Job<'a> {
    /// The module. It must be valid, or the driver may do anything.
    pub spirv: &'a [u32],
    /// Its interface.
    pub reflection: &'a Reflection,
    /// The launch, from [`plan`].
    pub plan: &'a Plan,
    /// The buffers, by Metal index.
    pub buffers: &'a BTreeMap<u32, Buffer>,
    /// How many more times to run the launch, after its result is read, for [`Output::nanos`].
    pub timed_repeats: u32,
}

impl<'a> Job<'a> {
    /// A job that is not timed.
    pub fn new(
        spirv: &'a [u32],
        reflection: &'a Reflection,
        plan: &'a Plan,
        buffers: &'a BTreeMap<u32, Buffer>,
    ) -> Self {
        Self { spirv, reflection, plan, buffers, timed_repeats: 0 }
    }
}

/// What a job left.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Output {
    /// The bytes of each buffer. An address that the runner wrote, and the kernel left alone, is replaced by
    /// the bytes that were there before.
    pub buffers: BTreeMap<u32, Vec<u8>>,
    /// The time of each repeat by the device's timestamps, in nanoseconds.
    pub nanos: Vec<u64>,
}

/// Plans a launch of a module.
pub fn plan(reflection: &Reflection, launch: &Launch, limits: &Limits) -> Result<Plan, PlanError> {
    let grid = match launch.grid {
        Grid::Threads(threads) => abi::Grid::Threads(threads),
        Grid::Threadgroups(groups) => abi::Grid::Threadgroups(groups),
    };
    let mut planned = abi::Launch::new(grid, launch.threads_per_threadgroup);
    for (&index, buffer) in &launch.buffers {
        let length = (buffer.bytes.len() as u64).saturating_sub(buffer.offset);
        planned.buffers.insert(index, BufferRange { offset: buffer.offset, length });
    }
    planned.threadgroup_memory.clone_from(&launch.threadgroup_memory);
    planned.constants.clone_from(&launch.constants);
    reflection.plan(&planned, limits)
}
