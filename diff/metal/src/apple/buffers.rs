//! The buffers of a launch, in memory that the host shares with the GPU.

use std::collections::BTreeMap;
use std::ops::Range;
use std::slice;

use airdiff_case::Launch;
use objc2::runtime::ProtocolObject;
use objc2_metal::MTLBuffer;

use super::device::{AppleGpu, Object, Surfaces};
use crate::Error;

const ADDRESS_BYTES: usize = size_of::<u64>();

/// A GPU address that the runner wrote into a buffer.
struct StoredAddress {
    buffer: u32,
    place: Range<usize>,
    bytes: [u8; ADDRESS_BYTES],
}

pub(super) struct Buffers<'a> {
    launch: &'a Launch,
    /// Metal's buffer for each of the launch's.
    made: BTreeMap<u32, Object<dyn MTLBuffer>>,
    addresses: Vec<StoredAddress>,
}

impl<'a> Buffers<'a> {
    pub fn new(gpu: &AppleGpu, launch: &'a Launch) -> Result<Self, Error> {
        // All are allocated before any is filled, since one may hold the address of another.
        let mut made = BTreeMap::new();
        for (&index, buffer) in &launch.buffers {
            // Metal wants each offset inside its buffer, also one that lies past the bytes.
            let bindings = launch.bindings().filter(|(_, binding)| binding.buffer == index);
            let length = bindings.map(|(_, binding)| binding.offset as usize).fold(buffer.bytes.len(), usize::max);
            made.insert(index, gpu.allocate(length)?);
        }

        let mut addresses = Vec::new();
        for (&index, buffer) in &launch.buffers {
            // SAFETY: the buffer is shared and at least that long, and the GPU has not seen it yet.
            let bytes =
                unsafe { slice::from_raw_parts_mut(made[&index].contents().as_ptr().cast(), buffer.bytes.len()) };
            bytes.copy_from_slice(&buffer.bytes);
            for pointer in &buffer.pointers {
                let place = pointer.at as usize..(pointer.at as usize).saturating_add(ADDRESS_BYTES);
                let (Some(slot), Some(target)) = (bytes.get_mut(place.clone()), made.get(&pointer.buffer)) else {
                    return Err(Error::refused("write a pointer", format_args!("buffer {index}, byte {}", pointer.at)));
                };
                let address = target.gpuAddress().wrapping_add(pointer.offset).to_le_bytes();
                slot.copy_from_slice(&address);
                addresses.push(StoredAddress { buffer: index, place, bytes: address });
            }
        }
        Ok(Self { launch, made, addresses })
    }

    pub fn get(&self, buffer: u32) -> Option<&ProtocolObject<dyn MTLBuffer>> {
        self.made.get(&buffer).map(|made| &**made)
    }

    /// The bytes of each buffer. Call it once the launch has completed.
    pub fn load(&self) -> Surfaces {
        let mut surfaces = Surfaces::new();
        for (&index, before) in &self.launch.buffers {
            let start = self.made[&index].contents().as_ptr().cast();
            // SAFETY: the buffer is shared and at least that long, and the GPU has finished with it.
            let mut bytes = unsafe { slice::from_raw_parts(start, before.bytes.len()) }.to_vec();
            // Addresses differ from run to run, so one that the function left alone gets the launch's bytes back.
            for address in self.addresses.iter().filter(|address| address.buffer == index) {
                if bytes[address.place.clone()] == address.bytes {
                    bytes[address.place.clone()].copy_from_slice(&before.bytes[address.place.clone()]);
                }
            }
            surfaces.insert(index, bytes);
        }
        surfaces
    }
}
