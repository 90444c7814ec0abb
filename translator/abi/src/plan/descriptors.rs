//! The descriptors that a launch needs.
//!
//! Metal binds a buffer at nearly any offset, and a Vulkan descriptor must start at an aligned one. So the descriptor
//! starts early, and the module adds the *leftover*: offset 515 becomes a descriptor at 512 and a leftover of 3.

use serde::{Deserialize, Serialize};

use super::error::PlanError;
use super::launch::{BufferRange, Launch};
use crate::handles::{RESIDENT_SAMPLERS, RESIDENT_TEXTURES};
use crate::{BufferArgument, Limits, Reflection, SamplerSource};

/// Descriptors start at a multiple of this, so that offsets keep the low bits of addresses.
pub(super) const DESCRIPTOR_ALIGNMENT: u64 = 256;
/// Offsets are 32 bits wide. A module that an earlier release translated may reserve the last 32 MiB of them for
/// comparing pointers, and such modules must still run.
const MAX_RANGE: u64 = (1 << 32) - (1 << 25);
const WORD_BYTES: u64 = 4;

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

/// The descriptor of each buffer that needs one.
pub(super) fn buffers(
    reflection: &Reflection,
    launch: &Launch,
    limits: &Limits,
) -> Result<Vec<BufferBinding>, PlanError> {
    let mut bindings = Vec::new();
    for buffer in reflection.described_buffers() {
        let range = launch.buffers.get(&buffer.index).map(|&bound| descriptor_range(buffer, bound, limits));
        bindings.push(BufferBinding { binding: buffer.index, range: range.transpose()? });
    }
    Ok(bindings)
}

fn descriptor_range(buffer: &BufferArgument, bound: BufferRange, limits: &Limits) -> Result<BufferRange, PlanError> {
    let index = buffer.index;
    let stride = buffer.offset_multiple.max(1);
    let alignment = DESCRIPTOR_ALIGNMENT.max(limits.buffer_offset_alignment.into());

    // The leftover must be a whole number of structs, so this tries aligned starts from the nearest one backwards. The
    // leftover modulo `stride` repeats within `stride` tries, so more would not help.
    let starts = (0..=bound.offset / alignment).rev().map(|steps| steps * alignment);
    let offset = starts
        .take(stride as usize)
        .find(|start| (bound.offset - start).is_multiple_of(stride.into()))
        .ok_or(PlanError::BufferOffset { index, offset: bound.offset, stride })?;

    // A descriptor cannot be empty, and the module may access the last bytes as part of a word.
    let needed = (bound.offset - offset).saturating_add(bound.length).max(1);
    let length = needed.saturating_add(WORD_BYTES - 1) / WORD_BYTES * WORD_BYTES;
    let limit = MAX_RANGE.min(limits.buffer_range.into());
    if length > limit {
        return Err(PlanError::BufferTooLarge { index, length, limit });
    }
    Ok(BufferRange { offset, length })
}

/// A module that takes handles from argument buffers would read zeros through one that it has no descriptor for.
pub(super) fn check_handles(reflection: &Reflection, launch: &Launch) -> Result<(), PlanError> {
    let described = reflection.images.iter().map(|image| image.index);
    let bound = launch.textures.keys();
    check_last_handle("texture", RESIDENT_TEXTURES, described.max(), bound.max())?;

    let described = reflection.samplers.iter().filter_map(|sampler| match sampler.source {
        SamplerSource::Index(index) => Some(index),
        SamplerSource::Constant(_) => None,
    });
    let bound = launch.samplers.union(&launch.pixel_samplers);
    check_last_handle("sampler", RESIDENT_SAMPLERS, described.max(), bound.max())
}

fn check_last_handle(
    what: &'static str,
    first_handle: u32,
    last_described: Option<u32>,
    last_bound: Option<&u32>,
) -> Result<(), PlanError> {
    let (Some(last), Some(&handle)) = (last_described, last_bound) else { return Ok(()) };
    let takes_handles = last >= first_handle;
    if takes_handles && handle > last { Err(PlanError::Handle { what, handle, last }) } else { Ok(()) }
}
