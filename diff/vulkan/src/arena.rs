//! The memory of a job: one buffer on the device that holds all of Metal's, and its twin on the host.
//!
//! ```text
//! | dummy | address table | buffer 0 | guard | buffer 1 | guard | ... | scratch |
//! ```
//!
//! Guards hold a pattern that shows a write past the end of a buffer. Every device goes through the twin,
//! so the path that a discrete GPU needs is the one that lavapipe tests.

use std::collections::BTreeMap;
use std::slice;

use airlift_abi::{Feature, binding};
use ash::vk;

use crate::error::{Called, Error};
use crate::{Device, Job};

/// Buffers start at a multiple of this, which is also the most that Vulkan may ask of a descriptor's offset.
const ALIGNMENT: u64 = 256;
const DUMMY: u64 = 0;
const ADDRESS_TABLE: u64 = ALIGNMENT;
const FIRST_BUFFER: u64 = 2 * ALIGNMENT;
const PATTERN: u8 = 0xa5;

/// A `VkBuffer` with memory of its own.
struct Allocation<'a> {
    device: &'a Device,
    buffer: vk::Buffer,
    memory: vk::DeviceMemory,
}

impl<'a> Allocation<'a> {
    /// Allocates from a memory type with the first of `wishes` that the device can grant.
    fn new(
        device: &'a Device,
        size: u64,
        usage: vk::BufferUsageFlags,
        wishes: &[vk::MemoryPropertyFlags],
    ) -> Result<Self, Error> {
        let usage = usage | vk::BufferUsageFlags::TRANSFER_SRC | vk::BufferUsageFlags::TRANSFER_DST;
        let mut flags = vk::MemoryAllocateFlagsInfo::default();
        if usage.contains(vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS) {
            flags.flags = vk::MemoryAllocateFlags::DEVICE_ADDRESS;
        }
        let raw = &device.raw;
        // SAFETY: the size is not zero, the memory suits the buffer, and `Drop` frees whatever was made.
        unsafe {
            let info = vk::BufferCreateInfo::default().size(size).usage(usage);
            let buffer = raw.create_buffer(&info, None).map_err(|_| Error::OutOfMemory(size))?;
            let mut allocation = Self { device, buffer, memory: vk::DeviceMemory::null() };
            let needs = raw.get_buffer_memory_requirements(buffer);
            let index = device.memory_type(needs, wishes).ok_or(Error::OutOfMemory(size))?;
            let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
            let memory = raw.allocate_memory(&info.push_next(&mut flags), None);
            allocation.memory = memory.map_err(|_| Error::OutOfMemory(size))?;
            raw.bind_buffer_memory(buffer, allocation.memory, 0).called("vkBindBufferMemory")?;
            Ok(allocation)
        }
    }
}

impl Drop for Allocation<'_> {
    fn drop(&mut self) {
        // SAFETY: the job has waited for the queue, and a null handle may be freed.
        unsafe {
            self.device.raw.destroy_buffer(self.buffer, None);
            self.device.raw.free_memory(self.memory, None);
        }
    }
}

pub(crate) struct Arena<'a> {
    job: &'a Job<'a>,
    on_device: Allocation<'a>,
    on_host: Allocation<'a>,
    /// The bytes that the twin has: all but the scratch buffer.
    staged: u64,
    /// Where each Metal buffer starts.
    starts: BTreeMap<u32, u64>,
    /// The arena's device address, if the job needs addresses.
    address: Option<u64>,
}

impl<'a> Arena<'a> {
    pub(crate) fn new(device: &'a Device, job: &'a Job<'a>) -> Result<Self, Error> {
        use vk::MemoryPropertyFlags as Flags;
        let mut starts = BTreeMap::new();
        let mut staged = FIRST_BUFFER;
        for (&index, buffer) in job.buffers {
            starts.insert(index, staged);
            // The guard, and as much again for the skew below.
            staged += (buffer.bytes.len() as u64).next_multiple_of(ALIGNMENT) + 2 * ALIGNMENT;
        }
        let addressed = job.reflection.address_table;
        let mut usage = vk::BufferUsageFlags::STORAGE_BUFFER;
        if addressed {
            if !device.capabilities.profile.has(Feature::BufferDeviceAddress) {
                return Err(Error::MissingFeature(Feature::BufferDeviceAddress));
            }
            usage |= vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS;
        }
        let size = staged.saturating_add(job.plan.scratch_bytes.next_multiple_of(4));
        let on_device = Allocation::new(device, size, usage, &[Flags::DEVICE_LOCAL, Flags::empty()])?;
        let visible = Flags::HOST_VISIBLE | Flags::HOST_COHERENT;
        let wishes = [visible | Flags::HOST_CACHED, visible];
        let on_host = Allocation::new(device, staged, vk::BufferUsageFlags::empty(), &wishes)?;

        let info = vk::BufferDeviceAddressInfo::default().buffer(on_device.buffer);
        // SAFETY: the feature is enabled, and the buffer is bound and has the usage.
        let address = addressed.then(|| unsafe { device.raw.get_buffer_device_address(&info) });
        // A kernel can see the low bits of an address, so they must be those that a case promises.
        let skew = address.unwrap_or(0).wrapping_neg() % ALIGNMENT;
        starts.values_mut().for_each(|start| *start += skew);
        Ok(Self { job, on_device, on_host, staged, starts, address })
    }

    /// The descriptors that the job needs, by binding.
    pub(crate) fn descriptors(&self) -> Result<Vec<(u32, vk::DescriptorBufferInfo)>, Error> {
        let info = |offset, range| vk::DescriptorBufferInfo { buffer: self.on_device.buffer, offset, range };
        let mut descriptors = Vec::new();
        for wanted in &self.job.plan.buffers {
            let index = wanted.binding;
            let descriptor = match wanted.range {
                Some(range) => {
                    let end = range.offset.saturating_add(range.length);
                    let owner = self.job.aliases.get(&index).map_or(index, |alias| alias.buffer);
                    let buffer = self.job.buffers.get(&owner).filter(|it| end <= it.bytes.len() as u64 + 4);
                    let start = buffer.and(self.starts.get(&owner));
                    let start = start.ok_or_else(|| Error::BadJob(format!("buffer {index} is not as planned")))?;
                    info(start + range.offset, range.length)
                }
                None => info(DUMMY, ALIGNMENT),
            };
            descriptors.push((index, descriptor));
        }
        if self.address.is_some() {
            descriptors.push((binding::ADDRESS_TABLE, info(ADDRESS_TABLE, ALIGNMENT)));
        }
        if self.job.plan.scratch_bytes > 0 {
            descriptors.push((binding::SCRATCH, info(self.staged, self.job.plan.scratch_bytes)));
        }
        Ok(descriptors)
    }

    /// Fills the twin with the buffers, the addresses and the guards.
    pub(crate) fn store(&self) -> Result<(), Error> {
        self.with_host(|host| {
            host.fill(PATTERN);
            host[ADDRESS_TABLE as usize..FIRST_BUFFER as usize].fill(0);
            for ((&index, buffer), &start) in self.job.buffers.iter().zip(self.starts.values()) {
                let bytes = &mut host[start as usize..][..buffer.bytes.len()];
                bytes.copy_from_slice(&buffer.bytes);
                for (at, address) in self.pointers(index)? {
                    bytes[at..at + 8].copy_from_slice(&address);
                }
                let Some(address) = self.address else { continue };
                let aliases = self.job.aliases.iter().filter(|(_, alias)| alias.buffer == index);
                let bindings = aliases.map(|(&index, alias)| (index, alias.offset)).chain([(index, buffer.offset)]);
                for (index, offset) in bindings.filter(|&(index, _)| index < binding::BUFFER_COUNT) {
                    let address = (address + start).wrapping_add(offset);
                    host[ADDRESS_TABLE as usize + 8 * index as usize..][..8].copy_from_slice(&address.to_le_bytes());
                }
            }
            Ok(())
        })
    }

    /// Reads the buffers from the twin, and checks the guards.
    pub(crate) fn load(&self) -> Result<BTreeMap<u32, Vec<u8>>, Error> {
        self.with_host(|host| {
            let mut buffers = BTreeMap::new();
            let ends = self.starts.values().skip(1).chain([&self.staged]);
            for (((&index, buffer), &start), &end) in self.job.buffers.iter().zip(self.starts.values()).zip(ends) {
                let (bytes, guard) = host[start as usize..end as usize].split_at(buffer.bytes.len());
                if let Some(distance) = guard.iter().position(|&byte| byte != PATTERN) {
                    return Err(Error::Overrun { buffer: index, distance: distance as u64 });
                }
                let mut bytes = bytes.to_vec();
                for (at, address) in self.pointers(index)? {
                    if bytes[at..at + 8] == address {
                        bytes[at..at + 8].copy_from_slice(&buffer.bytes[at..at + 8]);
                    }
                }
                buffers.insert(index, bytes);
            }
            Ok(buffers)
        })
    }

    /// Records the copy to the device.
    ///
    /// # Safety
    /// `commands` must be recording.
    pub(crate) unsafe fn record_upload(&self, commands: vk::CommandBuffer) {
        let (raw, region) = (&self.on_device.device.raw, vk::BufferCopy::default().size(self.staged));
        // SAFETY: both buffers have the staged bytes, and the scratch buffer follows them.
        unsafe {
            raw.cmd_copy_buffer(commands, self.on_host.buffer, self.on_device.buffer, &[region]);
            if self.job.plan.scratch_bytes > 0 {
                let pattern = u32::from_ne_bytes([PATTERN; 4]);
                raw.cmd_fill_buffer(commands, self.on_device.buffer, self.staged, vk::WHOLE_SIZE, pattern);
            }
        }
    }

    /// Records the copy back to the host.
    ///
    /// # Safety
    /// `commands` must be recording.
    pub(crate) unsafe fn record_download(&self, commands: vk::CommandBuffer) {
        let (raw, region) = (&self.on_device.device.raw, vk::BufferCopy::default().size(self.staged));
        // SAFETY: both buffers have the staged bytes.
        unsafe { raw.cmd_copy_buffer(commands, self.on_device.buffer, self.on_host.buffer, &[region]) }
    }

    /// The place and value of each address in a buffer. A module without the address table follows none.
    fn pointers(&self, index: u32) -> Result<Vec<(usize, [u8; 8])>, Error> {
        let (Some(address), Some(buffer)) = (self.address, self.job.buffers.get(&index)) else { return Ok(Vec::new()) };
        let resolved = buffer.pointers.iter().map(|pointer| {
            let fits = pointer.at.saturating_add(8) <= buffer.bytes.len() as u64;
            let start = self.starts.get(&pointer.buffer).filter(|_| fits)?;
            Some((pointer.at as usize, (address + start).wrapping_add(pointer.offset).to_le_bytes()))
        });
        let dangling = || Error::BadJob(format!("a pointer in buffer {index} lies outside it or leads to no buffer"));
        resolved.collect::<Option<_>>().ok_or_else(dangling)
    }

    fn with_host<T>(&self, visit: impl FnOnce(&mut [u8]) -> Result<T, Error>) -> Result<T, Error> {
        let (raw, memory) = (&self.on_host.device.raw, self.on_host.memory);
        // SAFETY: the memory is host-visible, coherent and that long. The device is idle, and the slice does
        // not outlive the mapping.
        unsafe {
            let start = raw.map_memory(memory, 0, self.staged, vk::MemoryMapFlags::empty()).called("vkMapMemory")?;
            let result = visit(slice::from_raw_parts_mut(start.cast(), self.staged as usize));
            raw.unmap_memory(memory);
            result
        }
    }
}
