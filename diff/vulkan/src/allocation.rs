//! The two large buffers of an arena, which free themselves.

use std::slice;

use ash::vk;

use crate::context::{Context, Residence};
use crate::error::{Called, Error};

/// A `VkBuffer` with memory of its own.
pub(crate) struct Allocation<'a> {
    context: &'a Context,
    pub buffer: vk::Buffer,
    memory: vk::DeviceMemory,
    size: u64,
}

impl<'a> Allocation<'a> {
    /// A buffer of `size` bytes, which is not zero. It can be copied to and from, besides its `usage`.
    pub fn new(
        context: &'a Context,
        size: u64,
        usage: vk::BufferUsageFlags,
        residence: Residence,
    ) -> Result<Self, Error> {
        let usage = usage | vk::BufferUsageFlags::TRANSFER_SRC | vk::BufferUsageFlags::TRANSFER_DST;
        let mut flags = vk::MemoryAllocateFlagsInfo::default();
        if usage.contains(vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS) {
            flags.flags = vk::MemoryAllocateFlags::DEVICE_ADDRESS;
        }
        let raw = &context.raw;
        // SAFETY: the size is not zero, the memory suits the buffer, and `Drop` frees whatever was made.
        unsafe {
            let info = vk::BufferCreateInfo::default().size(size).usage(usage);
            let buffer = raw.create_buffer(&info, None).map_err(|_| Error::OutOfMemory(size))?;
            let mut allocation = Self { context, buffer, memory: vk::DeviceMemory::null(), size };
            let needs = raw.get_buffer_memory_requirements(buffer);
            let index = context.memory_type(needs, residence).ok_or(Error::OutOfMemory(size))?;
            let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
            let memory = raw.allocate_memory(&info.push_next(&mut flags), None);
            allocation.memory = memory.map_err(|_| Error::OutOfMemory(size))?;
            raw.bind_buffer_memory(buffer, allocation.memory, 0).called("vkBindBufferMemory")?;
            Ok(allocation)
        }
    }

    /// Lends the bytes of a buffer that was made for [`Residence::Host`].
    pub fn with_bytes<T>(&self, visit: impl FnOnce(&mut [u8]) -> Result<T, Error>) -> Result<T, Error> {
        let raw = &self.context.raw;
        // SAFETY: the memory is host-visible, coherent and that long. The device is idle, and the slice does
        // not outlive the mapping.
        unsafe {
            let start = raw.map_memory(self.memory, 0, self.size, vk::MemoryMapFlags::empty()).called("vkMapMemory")?;
            let result = visit(slice::from_raw_parts_mut(start.cast(), self.size as usize));
            raw.unmap_memory(self.memory);
            result
        }
    }
}

impl Drop for Allocation<'_> {
    fn drop(&mut self) {
        // SAFETY: the job has waited for the queue, and a null handle may be freed.
        unsafe {
            self.context.raw.destroy_buffer(self.buffer, None);
            self.context.raw.free_memory(self.memory, None);
        }
    }
}
