//! Dispatches a kernel.

use airdiff_case::{Grid, Launch};
use objc2::runtime::ProtocolObject;
use objc2_metal::{
    MTLCommandBuffer, MTLCommandEncoder, MTLComputeCommandEncoder, MTLComputePipelineState, MTLDevice, MTLResourceUsage,
};

use super::buffers::Buffers;
use super::device::{AppleGpu, BINDINGS, Object, size};
use super::textures::Bound;
use crate::{Error, Function};

/// Metal takes the length of threadgroup memory only in multiples of 16 bytes.
fn padded(length: u32) -> usize {
    (length as usize).next_multiple_of(16)
}

pub(super) fn dispatch(
    gpu: &AppleGpu,
    function: &Function<'_>,
    launch: &Launch,
    buffers: &Buffers<'_>,
    bound: &Bound,
) -> Result<(), Error> {
    let pipeline = pipeline(gpu, function, launch)?;
    let commands = gpu.commands()?;
    let encoder = commands.computeCommandEncoder().ok_or_else(|| Error::refused("make an encoder", "it gave nil"))?;
    encoder.setComputePipelineState(&pipeline);
    for (index, binding) in launch.bindings() {
        let Some(made) = buffers.get(binding.buffer) else { continue };
        // Any of them may be reached through a pointer.
        encoder.useResource_usage(ProtocolObject::from_ref(made), MTLResourceUsage::Read | MTLResourceUsage::Write);
        if index < BINDINGS {
            // SAFETY: the index is in the table and the offset in the buffer, which the commands retain.
            unsafe { encoder.setBuffer_offset_atIndex(Some(made), binding.offset as usize, index as usize) };
        }
    }
    for (&index, &length) in &launch.threadgroup_memory {
        // SAFETY: `pipeline` checked the indices and the sum of the lengths.
        unsafe { encoder.setThreadgroupMemoryLength_atIndex(padded(length), index as usize) };
    }
    for (&index, made) in &bound.textures {
        // SAFETY: `bind_textures` has checked that the index is in the table.
        unsafe { encoder.setTexture_atIndex(Some(made), index as usize) };
    }
    for (&index, made) in &bound.samplers {
        // SAFETY: likewise.
        unsafe { encoder.setSamplerState_atIndex(Some(made), index as usize) };
    }

    let group = size(launch.threads_per_threadgroup);
    match launch.grid {
        Grid::Threads(count) | Grid::Threadgroups(count) if count.contains(&0) => {}
        Grid::Threads(count) => encoder.dispatchThreads_threadsPerThreadgroup(size(count), group),
        Grid::Threadgroups(count) => encoder.dispatchThreadgroups_threadsPerThreadgroup(size(count), group),
    }
    encoder.endEncoding();
    gpu.complete(&commands)
}

/// The pipeline of a kernel, if it can run the launch.
fn pipeline(
    gpu: &AppleGpu,
    function: &Function<'_>,
    launch: &Launch,
) -> Result<Object<dyn MTLComputePipelineState>, Error> {
    let function = gpu.function(function, launch)?;
    let pipeline = gpu.device.newComputePipelineStateWithFunction_error(&function);
    let pipeline = pipeline.map_err(|error| Error::refused("compile the function", error))?;

    // Metal aborts the process, or runs nothing, on a launch beyond its limits.
    let threads = launch.threads_per_threadgroup.into_iter().fold(1, u32::saturating_mul) as usize;
    let dynamic: usize = launch.threadgroup_memory.values().map(|&length| padded(length)).sum();
    let memory = pipeline.staticThreadgroupMemoryLength() + dynamic;
    if !(1..=pipeline.maxTotalThreadsPerThreadgroup()).contains(&threads)
        || memory > gpu.device.maxThreadgroupMemoryLength()
        || launch.threadgroup_memory.keys().any(|&index| index >= BINDINGS)
    {
        return Err(Error::refused("run this threadgroup", format_args!("{threads} threads and {memory} bytes")));
    }
    Ok(pipeline)
}
