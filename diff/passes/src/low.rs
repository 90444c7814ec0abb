//! Gives a launch to the evaluator of the low IR, as a host would give it to a device.

use std::collections::BTreeMap;

use airdiff_case::{BufferPointer, Launch};
use airlift::inspect::{DeviceMemory, Evaluation, Halt, LowProgram};
use airlift_abi::{BufferRange, Limits, Reflection};

/// A case promises that each buffer starts at a multiple of this.
const ALIGNMENT: usize = 256;
const ADDRESS_BYTES: usize = 8;

/// What an evaluation leaves.
pub(crate) struct Evaluated {
    pub evaluation: Evaluation,
    /// The bytes of each buffer, by Metal index.
    pub buffers: BTreeMap<u32, Vec<u8>>,
}

/// `None` if the launch does not fit the program.
pub(crate) fn evaluate(
    program: &LowProgram,
    reflection: &Reflection,
    launch: &Launch,
    limits: &Limits,
    unwritten: u8,
    fuel: u64,
) -> Option<Result<Evaluated, Halt>> {
    // A faulty pass may have dropped a constant that this program still needs.
    let mut reflection = reflection.clone();
    reflection.specialization_constants.extend(program.specialization_constants());
    let plan = airdiff_vulkan::plan(&reflection, launch, limits).ok()?;

    let mut arena = Arena::new(launch)?;
    arena.memory.unwritten = unwritten;
    let result = program.evaluate(&reflection, &plan, &mut arena.memory, fuel);
    Some(result.map(|evaluation| Evaluated { evaluation, buffers: arena.buffers(launch) }))
}

/// The buffers of a launch, one after another.
struct Arena {
    memory: DeviceMemory,
    starts: BTreeMap<u32, usize>,
}

impl Arena {
    /// `None` if a binding or a pointer leads nowhere.
    fn new(launch: &Launch) -> Option<Self> {
        let mut arena = Self { memory: DeviceMemory::default(), starts: BTreeMap::new() };
        let bytes = &mut arena.memory.bytes;
        for (&index, buffer) in &launch.buffers {
            arena.starts.insert(index, bytes.len());
            bytes.extend(&buffer.bytes);
            // With a gap, the end of one buffer is never the start of another.
            bytes.resize((bytes.len() + 1).next_multiple_of(ALIGNMENT), 0);
        }
        for (index, binding) in launch.bindings() {
            let offset = *arena.starts.get(&binding.buffer)? as u64 + binding.offset;
            let length = (launch.buffers[&binding.buffer].bytes.len() as u64).saturating_sub(binding.offset);
            arena.memory.bindings.insert(index, BufferRange { offset, length });
        }
        for (index, buffer) in &launch.buffers {
            for pointer in &buffer.pointers {
                let address = arena.address(pointer)?;
                let own_bytes = &mut arena.memory.bytes[arena.starts[index]..][..buffer.bytes.len()];
                *own_bytes.get_mut(pointer.at as usize..)?.first_chunk_mut()? = address;
            }
        }
        Some(arena)
    }

    fn address(&self, pointer: &BufferPointer) -> Option<[u8; ADDRESS_BYTES]> {
        let start = DeviceMemory::ADDRESS + *self.starts.get(&pointer.buffer)? as u64;
        Some(start.wrapping_add(pointer.offset).to_le_bytes())
    }

    /// An address that was written for the launch, and is still there, is replaced by the bytes that the case has.
    fn buffers(&self, launch: &Launch) -> BTreeMap<u32, Vec<u8>> {
        let mut buffers = BTreeMap::new();
        for (&index, buffer) in &launch.buffers {
            let mut bytes = self.memory.bytes[self.starts[&index]..][..buffer.bytes.len()].to_vec();
            for pointer in &buffer.pointers {
                let place = pointer.at as usize..pointer.at as usize + ADDRESS_BYTES;
                if self.address(pointer).is_some_and(|address| bytes[place.clone()] == address) {
                    bytes[place.clone()].copy_from_slice(&buffer.bytes[place]);
                }
            }
            buffers.insert(index, bytes);
        }
        buffers
    }
}
