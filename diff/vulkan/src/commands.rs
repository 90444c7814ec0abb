//! Records and submits command buffers.

use ash::vk;

use crate::context::Context;
use crate::error::{Called, Error};

/// The most repeats that one submission times.
const MAX_REPEATS: u32 = 1 << 16;

/// Makes everything before it visible to everything after it, the host included.
///
/// # Safety
/// `commands` must be recording.
pub(crate) unsafe fn barrier(raw: &ash::Device, commands: vk::CommandBuffer) {
    use vk::{AccessFlags as Access, PipelineStageFlags as Stage};
    let memory = vk::MemoryBarrier::default()
        .src_access_mask(Access::MEMORY_WRITE)
        .dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE | Access::HOST_READ);
    let before = Stage::ALL_COMMANDS;
    let after = Stage::ALL_COMMANDS | Stage::HOST;
    // SAFETY: the caller vouches for the command buffer.
    unsafe { raw.cmd_pipeline_barrier(commands, before, after, vk::DependencyFlags::empty(), &[memory], &[], &[]) }
}

/// A command pool for a queue that the caller has to itself.
pub(crate) struct Commands<'a> {
    context: &'a Context,
    queue: vk::Queue,
    pool: vk::CommandPool,
    /// Null unless something is timed.
    queries: vk::QueryPool,
}

impl<'a> Commands<'a> {
    pub fn new(context: &'a Context, queue: vk::Queue) -> Result<Self, Error> {
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(context.capabilities.queue_family);
        // SAFETY: the device has that queue family.
        let pool = unsafe { context.raw.create_command_pool(&info, None) }.called("vkCreateCommandPool")?;
        Ok(Self { context, queue, pool, queries: vk::QueryPool::null() })
    }

    /// Records a command buffer, submits it and waits for it.
    pub fn submit(&self, record: impl FnOnce(vk::CommandBuffer)) -> Result<(), Error> {
        let raw = &self.context.raw;
        // SAFETY: the pool and the queue are this job's alone, and the wait keeps every object alive for long enough.
        unsafe {
            let info = vk::CommandBufferAllocateInfo::default().command_pool(self.pool).command_buffer_count(1);
            let buffers = raw.allocate_command_buffers(&info).called("vkAllocateCommandBuffers")?;
            let info = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
            raw.begin_command_buffer(buffers[0], &info).called("vkBeginCommandBuffer")?;
            record(buffers[0]);
            raw.end_command_buffer(buffers[0]).called("vkEndCommandBuffer")?;

            // Commands that the layer objects to could crash the driver, so they are not submitted.
            self.context.instance.check_validation()?;
            let submits = [vk::SubmitInfo::default().command_buffers(&buffers)];
            raw.queue_submit(self.queue, &submits, vk::Fence::null()).called("vkQueueSubmit")?;
            raw.queue_wait_idle(self.queue).called("vkQueueWaitIdle")
        }
    }

    /// Runs some commands `repeats` times back to back, and gives the nanoseconds of each time.
    pub fn time(mut self, repeats: u32, record: impl Fn(vk::CommandBuffer)) -> Result<Vec<u64>, Error> {
        let raw = &self.context.raw;
        let clock = self.context.capabilities.clock;
        if clock.valid_bits == 0 || repeats > MAX_REPEATS {
            return Err(Error::BadJob(format!("the queue cannot time {repeats} repeats")));
        }
        // Each repeat has a timestamp before it and one after it.
        let count = 2 * repeats;
        let mut ticks = vec![0_u64; count as usize];
        // SAFETY: the queue has timestamps, and each query is reset, written once, and read after the wait.
        unsafe {
            let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(count);
            self.queries = raw.create_query_pool(&info, None).called("vkCreateQueryPool")?;
            self.submit(|commands| {
                raw.cmd_reset_query_pool(commands, self.queries, 0, count);
                for first in (0..count).step_by(2) {
                    barrier(raw, commands);
                    raw.cmd_write_timestamp(commands, vk::PipelineStageFlags::BOTTOM_OF_PIPE, self.queries, first);
                    record(commands);
                    raw.cmd_write_timestamp(commands, vk::PipelineStageFlags::BOTTOM_OF_PIPE, self.queries, first + 1);
                }
            })?;
            let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
            raw.get_query_pool_results(self.queries, 0, &mut ticks, flags).called("vkGetQueryPoolResults")?;
        }
        let (pairs, _) = ticks.as_chunks();
        Ok(pairs.iter().map(|&[start, end]| clock.nanos_between(start, end)).collect())
    }
}

impl Drop for Commands<'_> {
    fn drop(&mut self) {
        // SAFETY: `submit` has waited for the queue, and a null handle may be destroyed.
        unsafe {
            self.context.raw.destroy_query_pool(self.queries, None);
            self.context.raw.destroy_command_pool(self.pool, None);
        }
    }
}
