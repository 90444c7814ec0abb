//! Records, submits and times a job.

use ash::vk;

use crate::arena::Arena;
use crate::error::{Called, Error};
use crate::graphics::{self, Descriptor, Objects, Textures};
use crate::pipeline::Pipelines;
use crate::{Device, Job, Output};

/// Runs a job on a queue that the caller has to itself.
pub(crate) fn execute(device: &Device, queue: vk::Queue, job: &Job<'_>) -> Result<Output, Error> {
    let raw = &device.raw;
    let arena = Arena::new(device, job)?;
    let objects = Objects::new(device, queue);
    let textures = Textures::new(&objects, job.reflection, job.textures, job.samplers)?;
    let buffers = arena.descriptors()?.into_iter().map(|(binding, info)| (binding, Descriptor::Buffer(info)));
    let tables = objects.tables(job.reflection)?;
    let descriptors: Vec<_> = buffers.chain(tables).chain(textures.descriptors.iter().copied()).collect();
    let pipelines = job.draw.is_none().then(|| Pipelines::new(&objects, job, &descriptors)).transpose()?;
    let mut commands = Commands::new(device, queue)?;
    arena.store()?;
    // SAFETY: `submit` passes a command buffer that is recording.
    commands.submit(|commands| unsafe {
        arena.record_upload(commands);
        barrier(raw, commands);
        pipelines.iter().for_each(|pipelines| pipelines.record(commands));
    })?;
    let drawn = job.draw.map(|draw| graphics::draw(&objects, job, draw, descriptors)).transpose()?;
    // SAFETY: likewise.
    commands.submit(|commands| unsafe {
        barrier(raw, commands);
        arena.record_download(commands);
        barrier(raw, commands);
    })?;
    let buffers = arena.load()?.into_iter().chain(textures.load()?).chain(drawn.into_iter().flatten()).collect();
    let timed = pipelines.filter(|_| job.timed_repeats > 0);
    let nanos = timed.map(|pipelines| commands.time(&pipelines, job.timed_repeats)).transpose()?.unwrap_or_default();
    Ok(Output { buffers, nanos })
}

/// Makes everything before it visible to everything after it, the host included.
///
/// # Safety
/// `commands` must be recording.
pub(crate) unsafe fn barrier(raw: &ash::Device, commands: vk::CommandBuffer) {
    use vk::{AccessFlags as Access, PipelineStageFlags as Stage};
    let (stages, writes) = (Stage::ALL_COMMANDS, Access::MEMORY_WRITE);
    let reads = Access::MEMORY_READ | Access::HOST_READ;
    let memory = [vk::MemoryBarrier::default().src_access_mask(writes).dst_access_mask(reads | writes)];
    let flags = vk::DependencyFlags::empty();
    // SAFETY: the caller vouches for the command buffer.
    unsafe { raw.cmd_pipeline_barrier(commands, stages, stages | Stage::HOST, flags, &memory, &[], &[]) }
}

pub(crate) struct Commands<'a> {
    device: &'a Device,
    queue: vk::Queue,
    pool: vk::CommandPool,
    queries: vk::QueryPool,
}

impl<'a> Commands<'a> {
    pub(crate) fn new(device: &'a Device, queue: vk::Queue) -> Result<Self, Error> {
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(device.capabilities.queue_family);
        // SAFETY: the device has that queue family.
        let pool = unsafe { device.raw.create_command_pool(&info, None) }.called("vkCreateCommandPool")?;
        Ok(Self { device, queue, pool, queries: vk::QueryPool::null() })
    }

    /// Records a command buffer, submits it and waits for it.
    pub(crate) fn submit(&self, record: impl FnOnce(vk::CommandBuffer)) -> Result<(), Error> {
        let raw = &self.device.raw;
        // SAFETY: the pool and the queue are this job's alone, and the wait keeps every object alive for long enough.
        unsafe {
            let info = vk::CommandBufferAllocateInfo::default().command_pool(self.pool).command_buffer_count(1);
            let buffers = raw.allocate_command_buffers(&info).called("vkAllocateCommandBuffers")?;
            let info = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
            raw.begin_command_buffer(buffers[0], &info).called("vkBeginCommandBuffer")?;
            record(buffers[0]);
            raw.end_command_buffer(buffers[0]).called("vkEndCommandBuffer")?;
            self.device.instance.check_validation()?;
            let submits = [vk::SubmitInfo::default().command_buffers(&buffers)];
            raw.queue_submit(self.queue, &submits, vk::Fence::null()).called("vkQueueSubmit")?;
            raw.queue_wait_idle(self.queue).called("vkQueueWaitIdle")
        }
    }

    /// Runs the dispatches `repeats` times back to back, each time between two timestamps.
    fn time(&mut self, pipelines: &Pipelines<'_>, repeats: u32) -> Result<Vec<u64>, Error> {
        let (raw, (period, bits)) = (&self.device.raw, self.device.capabilities.timestamps);
        let count = repeats.checked_mul(2).filter(|_| bits > 0 && repeats <= 1 << 16);
        let count = count.ok_or_else(|| Error::BadJob(format!("the queue cannot time {repeats} repeats")))?;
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
                    pipelines.record(commands);
                    raw.cmd_write_timestamp(commands, vk::PipelineStageFlags::BOTTOM_OF_PIPE, self.queries, first + 1);
                }
            })?;
            let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
            raw.get_query_pool_results(self.queries, 0, &mut ticks, flags).called("vkGetQueryPoolResults")?;
        }
        let elapsed = |pair: &[u64]| pair[1].wrapping_sub(pair[0]) & u64::MAX >> (64 - bits.min(64));
        Ok(ticks.chunks_exact(2).map(|pair| (elapsed(pair) as f64 * f64::from(period)) as u64).collect())
    }
}

impl Drop for Commands<'_> {
    fn drop(&mut self) {
        // SAFETY: `submit` has waited for the queue, and a null handle may be destroyed.
        unsafe {
            self.device.raw.destroy_query_pool(self.queries, None);
            self.device.raw.destroy_command_pool(self.pool, None);
        }
    }
}
