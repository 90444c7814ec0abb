//! From one Metal launch to Vulkan descriptors, pipelines and dispatches.
//!
//! The threadgroups at the edge of a `dispatchThreads` grid are really smaller, so each edge gets a
//! dispatch of its own with its own threadgroup size. 100 threads in threadgroups of 32 are three
//! groups of 32 at origin 0, and one group of 4 at origin 3. Counts above the device's limit are
//! cut up in the same way.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::binding::{BUFFER_COUNT, RESIDENT_SAMPLERS, RESIDENT_TEXTURES, SpecConstant};
use crate::{Access, BufferArgument, Limits, Reflection, SamplerSource, TextureTraits};

/// The most dispatches in one plan.
const MAX_DISPATCHES: usize = 1 << 16;
/// The most scratch memory that a plan asks for, unless one threadgroup needs more.
const MAX_SCRATCH_BYTES: u64 = 64 << 20;
/// Descriptors start at a multiple of this, so that offsets keep the low bits of addresses.
const DESCRIPTOR_ALIGNMENT: u64 = 256;
/// Offsets are 32 bits wide, and stored modules may keep the top of that range for comparisons.
const MAX_RANGE: u64 = (1 << 32) - (1 << 25);

/// The extent of a launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grid {
    /// As in `dispatchThreads`: it need not be a multiple of the threadgroup size.
    Threads([u32; 3]),
    /// As in `dispatchThreadgroups`.
    Threadgroups([u32; 3]),
}

/// The part of a `VkBuffer` that Metal's `setBuffer` would expose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BufferRange {
    /// Where it starts.
    pub offset: u64,
    /// Its length in bytes.
    pub length: u64,
}

/// One launch, in Metal's terms.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Launch {
    /// The grid.
    pub grid: Grid,
    /// The size of a threadgroup.
    pub threads_per_threadgroup: [u32; 3],
    /// The bound buffers, by Metal index.
    pub buffers: BTreeMap<u32, BufferRange>,
    /// The bound textures, by Metal index or handle.
    pub textures: BTreeMap<u32, TextureTraits>,
    /// The Metal indices or handles of the bound samplers. Naming them lets the plan refuse a handle without a descriptor.
    pub samplers: BTreeSet<u32>,
    /// The Metal indices or handles of the samplers that take pixel coordinates.
    pub pixel_samplers: BTreeSet<u32>,
    /// The length of each threadgroup memory argument, by Metal index.
    pub threadgroup_memory: BTreeMap<u32, u32>,
    /// The bytes of each function constant that the translation left open, by Metal index.
    pub constants: BTreeMap<u32, Vec<u8>>,
}

impl Launch {
    /// A draw with nothing bound. Its plan has the buffers and the one pipeline of a vertex or fragment module.
    pub fn draw() -> Self {
        Self::new(Grid::Threadgroups([1; 3]), [1; 3])
    }

    /// A launch with nothing bound.
    pub fn new(grid: Grid, threads_per_threadgroup: [u32; 3]) -> Self {
        Self {
            grid,
            threads_per_threadgroup,
            buffers: BTreeMap::new(),
            textures: BTreeMap::new(),
            samplers: BTreeSet::new(),
            pixel_samplers: BTreeSet::new(),
            threadgroup_memory: BTreeMap::new(),
            constants: BTreeMap::new(),
        }
    }
}

/// A storage buffer descriptor to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BufferBinding {
    /// The binding, which is the Metal index.
    pub binding: u32,
    /// The descriptor's offset and range. Its end is rounded up to 4 bytes, and the `VkBuffer` must
    /// reach that far. `None` if the launch leaves it unbound: bind any buffer of 16 bytes or more.
    pub range: Option<BufferRange>,
}

/// One `vkCmdDispatch`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Dispatch {
    /// Which of [`Plan::pipelines`] to bind.
    pub pipeline: usize,
    /// The push constants, at offset 0, if [`Reflection::push_constants`] is set.
    pub push_constants: [u32; 12],
    /// The workgroup counts.
    pub groups: [u32; 3],
}

/// What to record for one launch.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Plan {
    /// The buffer descriptors.
    pub buffers: Vec<BufferBinding>,
    /// The size of the scratch buffer; 0 if there is none. Dispatches share it, so a plan with one
    /// needs a compute-to-compute memory barrier between them.
    pub scratch_bytes: u64,
    /// Each pipeline's specialization constants, as `constantID` and 32-bit value.
    pub pipelines: Vec<Vec<(u32, u32)>>,
    /// The dispatches, which may run in any order.
    pub dispatches: Vec<Dispatch>,
}

/// Why a launch cannot run with this module on this device.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant and fields")]
pub enum PlanError {
    #[error("a threadgroup of {size:?} is empty or has more than {limit} threads")]
    ThreadgroupSize { size: [u32; 3], limit: u32 },
    #[error("the module is translated for one dispatch of whole threadgroups of {0:?}")]
    FixedThreadgroupSize([u32; 3]),
    #[error("the launch needs {needed} bytes of threadgroup memory, and the device has {limit}")]
    ThreadgroupMemory { needed: u64, limit: u32 },
    #[error("the grid has more than 2^32 threads on an axis, or needs more than {MAX_DISPATCHES} dispatches")]
    GridTooLarge,
    #[error("buffer {index} spans {length} bytes and a descriptor at most {limit}; translate with memory=bda")]
    BufferTooLarge { index: u32, length: u64, limit: u64 },
    #[error(
        "buffer {index} is declared as structs of {stride} bytes, which offset {offset} cuts; translate with memory=raw"
    )]
    BufferOffset { index: u32, offset: u64, stride: u32 },
    #[error("function constant {index} takes {size} bytes, not {given}")]
    ConstantSize { index: u32, size: u32, given: usize },
    #[error("function constant {0} was folded into the module with another value")]
    ConstantFolded(u32),
    #[error("the module has no descriptor for the {what} with handle {handle}; its handles end at {last}")]
    Handle { what: &'static str, handle: u32, last: u32 },
}

/// A run of equally sized threadgroups on one axis.
#[derive(Clone, Copy)]
struct Span {
    origin: u32,
    count: u32,
    size: u32,
}

impl Reflection {
    /// Plans a launch of this module on a device with these limits.
    pub fn plan(&self, launch: &Launch, limits: &Limits) -> Result<Plan, PlanError> {
        let size = launch.threads_per_threadgroup;
        let invocations = self.check_threadgroup(launch, limits)?;
        self.check_handles(launch)?;
        let mut constants = self.launch_constants(launch)?;
        let mut buffers = Vec::new();
        for buffer in self.described_buffers() {
            let bound = launch.buffers.get(&buffer.index);
            let range = bound.map(|range| descriptor_range(buffer, *range, limits)).transpose()?;
            if let (Some(bound), Some(range)) = (bound, range) {
                constants.push((SpecConstant::BufferLeftover(buffer.index), (bound.offset - range.offset) as u32));
            }
            buffers.push(BufferBinding { binding: buffer.index, range });
        }
        // A module may test the alignment of a buffer that it never accesses.
        for buffer in self.buffers.iter().filter(|buffer| buffer.access == Access::Unused) {
            let leftover = launch.buffers.get(&buffer.index).map(|bound| (bound.offset % DESCRIPTOR_ALIGNMENT) as u32);
            constants.extend(leftover.map(|leftover| (SpecConstant::BufferLeftover(buffer.index), leftover)));
        }

        let threads = match launch.grid {
            Grid::Threads(threads) => threads,
            Grid::Threadgroups(groups) => {
                let [x, y, z] = [0, 1, 2].map(|axis| groups[axis].checked_mul(size[axis]));
                x.zip(y).zip(z).map(|((x, y), z)| [x, y, z]).ok_or(PlanError::GridTooLarge)?
            }
        };
        let groups = [0, 1, 2].map(|axis| threads[axis].div_ceil(size[axis]));
        let scratch_per_group = u64::from(self.exchange_in_scratch) * self.exchange_bytes(invocations);
        let room = MAX_SCRATCH_BYTES.min(limits.buffer_range.into()).checked_div(scratch_per_group);
        let boxes = cut(threads, size, limits.workgroup_count, room.unwrap_or(u64::MAX))?;
        let partial = boxes.len() > 1 || boxes.iter().any(|spans| spans.map(|span| span.size) != size);
        if self.fixed_threadgroup_size && (partial || size != self.threadgroup_size) {
            return Err(PlanError::FixedThreadgroupSize(self.threadgroup_size));
        }
        constants.push((SpecConstant::PartialGrid, partial.into()));

        let mut plan =
            Plan { buffers, scratch_bytes: scratch_per_group, pipelines: Vec::new(), dispatches: Vec::new() };
        for spans in boxes {
            let values = self.pipeline_constants(&constants, spans.map(|span| span.size), limits);
            let pipeline = plan.pipelines.iter().position(|other| *other == values).unwrap_or_else(|| {
                plan.pipelines.push(values);
                plan.pipelines.len() - 1
            });
            let vectors = [spans.map(|span| span.origin), size, threads, groups];
            let groups = spans.map(|span| span.count);
            let scratch = groups.iter().fold(scratch_per_group, |bytes, &count| bytes * u64::from(count));
            plan.scratch_bytes = plan.scratch_bytes.max(scratch);
            let push_constants = std::array::from_fn(|word| vectors[word / 3][word % 3]);
            plan.dispatches.push(Dispatch { pipeline, push_constants, groups });
        }
        Ok(plan)
    }

    /// Vulkan's workgroup size for a Metal threadgroup of this size.
    pub fn workgroup_size(&self, size: [u32; 3], limits: &Limits) -> [u32; 3] {
        let threads = size.into_iter().fold(1, u32::saturating_mul);
        match self.subgroups {
            Some(subgroups) => [threads.checked_next_multiple_of(subgroups.size).unwrap_or(u32::MAX), 1, 1],
            None if (0..3).any(|axis| size[axis] > limits.workgroup_size[axis]) => [threads, 1, 1],
            None => size,
        }
    }

    /// The exchange area has room for a whole number of simdgroups.
    fn exchange_bytes(&self, invocations: u32) -> u64 {
        u64::from(self.exchange_bytes_per_thread) * u64::from(invocations).next_multiple_of(32)
    }

    fn check_threadgroup(&self, launch: &Launch, limits: &Limits) -> Result<u32, PlanError> {
        let size = launch.threads_per_threadgroup;
        let workgroup = self.workgroup_size(size, limits);
        let [threads, invocations] = [size, workgroup].map(|size| size.into_iter().fold(1, u32::saturating_mul));
        let device_limit = limits.workgroup_invocations;
        if threads == 0
            || threads > self.max_threads
            || invocations > device_limit
            || workgroup[0] > limits.workgroup_size[0]
        {
            return Err(PlanError::ThreadgroupSize { size, limit: self.max_threads.min(device_limit) });
        }
        let arguments =
            self.threadgroup_arguments.iter().map(|argument| 16 * u64::from(length_units(launch, argument.index)));
        let exchange = u64::from(!self.exchange_in_scratch) * self.exchange_bytes(invocations);
        let needed = u64::from(self.threadgroup_memory) + exchange + arguments.sum::<u64>();
        if needed > u64::from(limits.threadgroup_memory) {
            return Err(PlanError::ThreadgroupMemory { needed, limit: limits.threadgroup_memory });
        }
        Ok(invocations)
    }

    /// A module that takes handles from argument buffers would read zeros through one that it has no descriptor for.
    fn check_handles(&self, launch: &Launch) -> Result<(), PlanError> {
        let check = |what, first, served: Option<u32>, named: Option<&u32>| match (served, named) {
            (Some(last), Some(&handle)) if last >= first && handle > last => {
                Err(PlanError::Handle { what, handle, last })
            }
            _ => Ok(()),
        };
        let samplers = self.samplers.iter().filter_map(|sampler| match sampler.source {
            SamplerSource::Index(index) => Some(index),
            SamplerSource::Constant(_) => None,
        });
        let textures = self.images.iter().map(|image| image.index);
        check("texture", RESIDENT_TEXTURES, textures.max(), launch.textures.keys().next_back())?;
        check("sampler", RESIDENT_SAMPLERS, samplers.max(), launch.samplers.union(&launch.pixel_samplers).max())
    }

    /// The specialization constants that every pipeline of a launch shares, leftovers aside.
    fn launch_constants(&self, launch: &Launch) -> Result<Vec<(SpecConstant, u32)>, PlanError> {
        let mut values = Vec::new();
        for index in (0..BUFFER_COUNT).filter(|index| !launch.buffers.contains_key(index)) {
            values.push((SpecConstant::BufferUnbound(index), 1));
        }
        for texture in self.textures.iter().filter(|texture| !launch.textures.contains_key(&texture.index)) {
            values.push((SpecConstant::TextureUnbound(texture.index), 1));
        }
        for (&index, traits) in launch.textures.range(..2 * RESIDENT_TEXTURES) {
            values.push((SpecConstant::TextureOpaque(index), (!traits.alpha).into()));
            values.push((SpecConstant::TextureLastLevel(index), traits.levels.saturating_sub(1)));
        }
        for &index in launch.pixel_samplers.range(..2 * RESIDENT_SAMPLERS) {
            values.push((SpecConstant::SamplerPixels(index), 1));
        }
        for argument in &self.threadgroup_arguments {
            values.push((SpecConstant::ThreadgroupLength(argument.index), length_units(launch, argument.index)));
        }
        for constant in &self.function_constants {
            let (index, size) = (constant.index, constant.size);
            let Some(bytes) = launch.constants.get(&index) else { continue };
            // A vector of three may come with the padding that makes it four.
            if bytes.len() != size as usize && bytes.len() != (size as usize).next_power_of_two() {
                return Err(PlanError::ConstantSize { index, size, given: bytes.len() });
            }
            if constant.value.as_ref().is_some_and(|folded| !bytes.starts_with(folded)) {
                return Err(PlanError::ConstantFolded(index));
            }
            values.push((SpecConstant::ConstantDefined(index), 1));
            for (word, chunk) in (0..8).zip(bytes.chunks(4)) {
                let value = chunk.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte));
                values.push((SpecConstant::ConstantWord { index, word }, value));
            }
        }
        Ok(values)
    }

    fn pipeline_constants(&self, shared: &[(SpecConstant, u32)], size: [u32; 3], limits: &Limits) -> Vec<(u32, u32)> {
        let workgroup = (0..).map(SpecConstant::WorkgroupSize).zip(self.workgroup_size(size, limits));
        let threadgroup = (0..).map(SpecConstant::ThreadgroupSize).zip(size);
        let all = workgroup.chain(threadgroup).chain(shared.iter().copied());
        all.map(|(constant, value)| (constant.id(), value))
            .filter(|(id, _)| self.specialization_constants.contains(id))
            .collect()
    }
}

/// An array cannot be empty, so an argument takes at least one unit.
fn length_units(launch: &Launch, index: u32) -> u32 {
    launch.threadgroup_memory.get(&index).map_or(1, |length| length.div_ceil(16).max(1))
}

fn descriptor_range(buffer: &BufferArgument, bound: BufferRange, limits: &Limits) -> Result<BufferRange, PlanError> {
    let (index, stride) = (buffer.index, buffer.offset_multiple.max(1));
    let step = DESCRIPTOR_ALIGNMENT.max(limits.buffer_offset_alignment.into());
    let starts = (0..=bound.offset / step).rev().map(|n| n * step);
    let offset = starts
        .take(stride as usize)
        .find(|start| (bound.offset - start).is_multiple_of(stride.into()))
        .ok_or(PlanError::BufferOffset { index, offset: bound.offset, stride })?;
    let length = (bound.offset - offset).saturating_add(bound.length).max(1).saturating_add(3) & !3;
    let limit = MAX_RANGE.min(limits.buffer_range.into());
    if length > limit {
        return Err(PlanError::BufferTooLarge { index, length, limit });
    }
    Ok(BufferRange { offset, length })
}

/// Cuts a grid into boxes of equal threadgroups, each with at most `room` of them.
fn cut(threads: [u32; 3], size: [u32; 3], max_count: [u32; 3], mut room: u64) -> Result<Vec<[Span; 3]>, PlanError> {
    let mut axes: [Vec<Span>; 3] = Default::default();
    for axis in 0..3 {
        let (whole, edge) = (threads[axis] / size[axis], threads[axis] % size[axis]);
        let step = u64::from(max_count[axis].min(whole)).min(room).max(1) as u32;
        room /= u64::from(step);
        let origins = (0..whole).step_by(step as usize).take(MAX_DISPATCHES + 1);
        axes[axis].extend(origins.map(|origin| Span { origin, count: step.min(whole - origin), size: size[axis] }));
        if edge > 0 {
            axes[axis].push(Span { origin: whole, count: 1, size: edge });
        }
    }
    if axes.iter().fold(1, |count: usize, spans| count.saturating_mul(spans.len())) > MAX_DISPATCHES {
        return Err(PlanError::GridTooLarge);
    }
    let [xs, ys, zs] = &axes;
    Ok(zs.iter().flat_map(|&z| ys.iter().flat_map(move |&y| xs.iter().map(move |&x| [x, y, z]))).collect())
}
