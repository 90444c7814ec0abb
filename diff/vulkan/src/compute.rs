//! The compute pipelines of a job.

use airlift_abi::{Feature, Subgroups};
use ash::vk;

use crate::commands::barrier;
use crate::context::Context;
use crate::descriptors::{Binding, Bound};
use crate::objects::{Detached, Objects};
use crate::specialization::Specialization;
use crate::{Error, Job};

/// A job empties the cache if earlier ones have left more pipelines than this.
const MAX_CACHED: usize = 16;

/// All that a pipeline is made from, apart from its specialization constants.
#[derive(Default, PartialEq)]
struct Source {
    spirv: Vec<u32>,
    descriptors: Vec<(u32, vk::DescriptorType)>,
    subgroups: Option<Subgroups>,
}

/// The pipelines of the latest module. A function's launches follow each other, and compiling takes the time.
#[derive(Default)]
pub(crate) struct PipelineCache {
    source: Source,
    pipelines: Vec<Compiled>,
}

struct Compiled {
    constants: Vec<(u32, u32)>,
    pipeline: vk::Pipeline,
    /// The pipeline, and the layout that must live as long.
    objects: Detached,
}

impl PipelineCache {
    /// # Safety
    /// The pipelines must be this device's, and not in use.
    pub(crate) unsafe fn clear(&mut self, device: &ash::Device) {
        for compiled in self.pipelines.drain(..) {
            // SAFETY: the caller vouches for that.
            unsafe { compiled.objects.destroy(device) }
        }
    }

    /// The pipeline of the cache's module with these constants, which is compiled if need be.
    fn get(
        &mut self,
        objects: &Objects<'_>,
        descriptors: &[Binding],
        constants: &[(u32, u32)],
    ) -> Result<vk::Pipeline, Error> {
        if let Some(known) = self.pipelines.iter().find(|known| known.constants == constants) {
            return Ok(known.pipeline);
        }
        // The pipeline outlives this job, so it gets an owner and a layout of its own.
        let owner = objects.sibling();
        let layout = owner.bind(&[(vk::ShaderStageFlags::COMPUTE, descriptors)])?.layout;
        let pipeline = compile(&owner, &self.source, layout, constants)?;
        self.pipelines.push(Compiled { constants: constants.to_vec(), pipeline, objects: owner.detach() });
        Ok(pipeline)
    }
}

fn compile(
    objects: &Objects<'_>,
    source: &Source,
    layout: vk::PipelineLayout,
    constants: &[(u32, u32)],
) -> Result<vk::Pipeline, Error> {
    let constants = Specialization::new(constants);
    let specialization = constants.info();
    let mut stage =
        objects.shader_stage(vk::ShaderStageFlags::COMPUTE, &source.spirv)?.specialization_info(&specialization);
    let mut required = vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo::default();
    if let Some(subgroups) = source.subgroups
        && subgroups.pinned
    {
        let profile = &objects.context.capabilities.profile;
        let sizes = profile.limits.min_subgroup_size..=profile.limits.max_subgroup_size;
        if !profile.has(Feature::SubgroupSizeControl) || !sizes.contains(&subgroups.size) {
            return Err(Error::MissingFeature(Feature::SubgroupSizeControl));
        }
        stage = stage.flags(vk::PipelineShaderStageCreateFlags::REQUIRE_FULL_SUBGROUPS);
        // Requiring the only size there is would just add `maxComputeWorkgroupSubgroups` as a limit.
        if sizes.start() != sizes.end() {
            required.required_subgroup_size = subgroups.size;
            stage = stage.push_next(&mut required);
        }
    }
    objects.compute_pipeline(stage, layout)
}

/// What it takes to record the dispatches of a job.
pub(crate) struct Pipelines<'a> {
    context: &'a Context,
    job: &'a Job<'a>,
    bound: Bound,
    /// One for each of the plan's.
    pipelines: Vec<vk::Pipeline>,
}

impl<'a> Pipelines<'a> {
    pub(crate) fn new(
        objects: &'a Objects<'a>,
        cache: &mut PipelineCache,
        job: &'a Job<'a>,
        descriptors: &[Binding],
    ) -> Result<Self, Error> {
        if job.spirv.is_empty()
            || job.plan.dispatches.iter().any(|dispatch| dispatch.pipeline >= job.plan.pipelines.len())
        {
            return Err(Error::BadJob("it lacks a module or a pipeline".to_owned()));
        }
        // A driver may do anything with a descriptor that the layout lacks.
        let is_bound = |&&(set, binding): &&(u32, u32)| set == 0 && descriptors.iter().any(|it| it.number == binding);
        if let Some(&(set, binding)) = job.used_descriptors.iter().find(|used| !is_bound(used)) {
            return Err(Error::Undescribed { set, binding });
        }
        let bound = objects.bind(&[(vk::ShaderStageFlags::COMPUTE, descriptors)])?;
        let source = Source {
            spirv: job.spirv.into(),
            descriptors: descriptors.iter().map(|binding| (binding.number, binding.descriptor.ty())).collect(),
            subgroups: job.reflection.subgroups,
        };
        if cache.source != source || cache.pipelines.len() > MAX_CACHED {
            // SAFETY: this job has the queue, and each earlier one has waited for its work.
            unsafe { cache.clear(&objects.context.raw) };
            cache.source = source;
        }
        let mut pipelines = Vec::new();
        for constants in &job.plan.pipelines {
            pipelines.push(cache.get(objects, descriptors, constants)?);
        }
        Ok(Self { context: objects.context, job, bound, pipelines })
    }

    /// Records the dispatches of the plan.
    ///
    /// # Safety
    /// `commands` must be recording.
    pub(crate) unsafe fn record(&self, commands: vk::CommandBuffer) {
        let raw = &self.context.raw;
        let point = vk::PipelineBindPoint::COMPUTE;
        // SAFETY: the set and the push constants fit the layout, which is defined as every pipeline's is.
        unsafe {
            raw.cmd_bind_descriptor_sets(commands, point, self.bound.layout, 0, &self.bound.sets, &[]);
            for (position, dispatch) in self.job.plan.dispatches.iter().enumerate() {
                // Metal orders no threadgroups, so dispatches wait for each other only if they reuse the scratch buffer.
                if position > 0 && self.job.plan.scratch_bytes > 0 {
                    barrier(raw, commands);
                }
                raw.cmd_bind_pipeline(commands, point, self.pipelines[dispatch.pipeline]);
                if self.job.reflection.push_constants {
                    let bytes = dispatch.push_constants.map(u32::to_ne_bytes);
                    raw.cmd_push_constants(
                        commands,
                        self.bound.layout,
                        vk::ShaderStageFlags::COMPUTE,
                        0,
                        bytes.as_flattened(),
                    );
                }
                let [x, y, z] = dispatch.groups;
                raw.cmd_dispatch(commands, x, y, z);
            }
        }
    }
}
