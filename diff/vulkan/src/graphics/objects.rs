//! Owns the Vulkan objects of a job, and destroys them in the reverse of their making.

use std::cell::RefCell;
use std::{ptr, slice};

use ash::prelude::VkResult;
use ash::vk;

use crate::Device;
use crate::error::{Called, Error};
use crate::execute::barrier;

type Destructor = Box<dyn FnOnce(&ash::Device) + Send>;
type Destroy<T> = unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks<'_>>);

pub(crate) struct Objects<'a> {
    pub(crate) device: &'a Device,
    /// The caller has it to itself.
    queue: vk::Queue,
    destructors: RefCell<Vec<Destructor>>,
}

/// Objects that have outlived their job.
pub(crate) struct Remains(Vec<Destructor>);

impl Remains {
    /// # Safety
    /// They must be this device's, and not in use.
    pub(crate) unsafe fn destroy(self, device: &ash::Device) {
        self.0.into_iter().rev().for_each(|destroy| destroy(device));
    }
}

/// A buffer in memory that the host can reach.
#[derive(Clone, Copy)]
pub(super) struct HostBuffer {
    pub raw: vk::Buffer,
    memory: vk::DeviceMemory,
    length: usize,
}

impl HostBuffer {
    pub fn whole(self) -> vk::DescriptorBufferInfo {
        vk::DescriptorBufferInfo { buffer: self.raw, offset: 0, range: vk::WHOLE_SIZE }
    }
}

impl<'a> Objects<'a> {
    pub(crate) fn new(device: &'a Device, queue: vk::Queue) -> Self {
        Self { device, queue, destructors: RefCell::default() }
    }

    /// Another owner of objects of the same job.
    pub(crate) fn sibling(&self) -> Self {
        Self::new(self.device, self.queue)
    }

    /// Leaves the objects alive.
    pub(crate) fn keep(self) -> Remains {
        Remains(self.destructors.take())
    }

    /// Takes over what the Vulkan function `call` made.
    ///
    /// # Safety
    /// `destroy` must be the function that destroys it, and nothing else may.
    pub(crate) unsafe fn own<T: Copy + Send + 'static>(
        &self,
        call: &str,
        made: VkResult<T>,
        destroy: Destroy<T>,
    ) -> Result<T, Error> {
        let handle = made.called(call)?;
        // SAFETY: `submit` waits for the queue, so nothing is in use when this is dropped.
        self.destructors.borrow_mut().push(Box::new(move |raw| unsafe { destroy(raw, handle, None) }));
        self.device.instance.check_validation()?;
        Ok(handle)
    }

    /// Allocates from a memory type with the first of `wishes` that the device can grant.
    pub(super) fn memory(
        &self,
        needs: vk::MemoryRequirements,
        wishes: &[vk::MemoryPropertyFlags],
    ) -> Result<vk::DeviceMemory, Error> {
        let index = self.device.memory_type(needs, wishes).ok_or(Error::OutOfMemory(needs.size))?;
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        // SAFETY: the device has that memory type.
        unsafe { self.own("vkAllocateMemory", self.device.raw.allocate_memory(&info, None), ash::Device::free_memory) }
    }

    /// A buffer that holds these bytes.
    pub(super) fn buffer(&self, bytes: &[u8], usage: vk::BufferUsageFlags) -> Result<HostBuffer, Error> {
        use vk::MemoryPropertyFlags as Flags;
        let (raw, visible) = (&self.device.raw, Flags::HOST_VISIBLE | Flags::HOST_COHERENT);
        let usage = usage | vk::BufferUsageFlags::TRANSFER_SRC | vk::BufferUsageFlags::TRANSFER_DST;
        let info = vk::BufferCreateInfo::default().size(bytes.len().max(1) as u64).usage(usage);
        // SAFETY: the size is not zero, and the memory suits the buffer.
        let buffer = unsafe {
            let buffer = self.own("vkCreateBuffer", raw.create_buffer(&info, None), ash::Device::destroy_buffer)?;
            let wishes = [visible | Flags::HOST_CACHED, visible];
            let memory = self.memory(raw.get_buffer_memory_requirements(buffer), &wishes)?;
            raw.bind_buffer_memory(buffer, memory, 0).called("vkBindBufferMemory")?;
            HostBuffer { raw: buffer, memory, length: bytes.len() }
        };
        self.write(buffer, bytes)?;
        Ok(buffer)
    }

    /// Overwrites the start of a buffer with as many of these bytes as it holds.
    pub(super) fn write(&self, buffer: HostBuffer, bytes: &[u8]) -> Result<(), Error> {
        // SAFETY: the mapping is `buffer.length` bytes long, and apart from `bytes`.
        self.mapped(buffer, |to| unsafe {
            ptr::copy_nonoverlapping(bytes.as_ptr(), to, bytes.len().min(buffer.length))
        })
    }

    pub(super) fn read(&self, buffer: HostBuffer) -> Result<Vec<u8>, Error> {
        // SAFETY: the mapping is that long, and `buffer` has filled it.
        self.mapped(buffer, |from| unsafe { slice::from_raw_parts(from, buffer.length) }.to_vec())
    }

    fn mapped<T>(&self, buffer: HostBuffer, visit: impl FnOnce(*mut u8) -> T) -> Result<T, Error> {
        let raw = &self.device.raw;
        // SAFETY: the memory is host-visible and coherent, and the queue is idle.
        unsafe {
            let start = raw.map_memory(buffer.memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty());
            let result = visit(start.called("vkMapMemory")?.cast());
            raw.unmap_memory(buffer.memory);
            Ok(result)
        }
    }

    /// Records commands between two full barriers, submits them and waits for them.
    pub(super) fn submit(&self, record: impl FnOnce(&ash::Device, vk::CommandBuffer)) -> Result<(), Error> {
        let raw = &self.device.raw;
        crate::execute::Commands::new(self.device, self.queue)?.submit(|commands| {
            // SAFETY: the command buffer is recording.
            unsafe { barrier(raw, commands) };
            record(raw, commands);
            // SAFETY: it still is.
            unsafe { barrier(raw, commands) };
        })
    }

    pub(crate) fn shader(&self, spirv: &[u32]) -> Result<vk::ShaderModule, Error> {
        let (raw, info) = (&self.device.raw, vk::ShaderModuleCreateInfo::default().code(spirv));
        // SAFETY: a job's module is valid SPIR-V, and so are the runner's own.
        unsafe {
            self.own("vkCreateShaderModule", raw.create_shader_module(&info, None), ash::Device::destroy_shader_module)
        }
    }
}

impl Drop for Objects<'_> {
    fn drop(&mut self) {
        // SAFETY: `submit` has waited for the queue.
        unsafe { Remains(self.destructors.take()).destroy(&self.device.raw) }
    }
}
