//! The compute pipelines of a job.

use std::sync::PoisonError;

use airlift_abi::{Feature, Stage, Subgroups};
use ash::vk;

use crate::error::Error;
use crate::graphics::{Bound, Descriptor, Objects, Remains};
use crate::{Device, Job};

/// Specialization constants in the form that Vulkan takes.
pub(crate) struct Specialization {
    entries: Vec<vk::SpecializationMapEntry>,
    data: Vec<u8>,
}

impl Specialization {
    pub(crate) fn new(constants: &[(u32, u32)]) -> Self {
        let entry =
            |(n, &(constant_id, _)): (u32, _)| vk::SpecializationMapEntry { constant_id, offset: 4 * n, size: 4 };
        let data = constants.iter().flat_map(|(_, value)| value.to_ne_bytes()).collect();
        Self { entries: (0..).zip(constants).map(entry).collect(), data }
    }

    pub(crate) fn info(&self) -> vk::SpecializationInfo<'_> {
        vk::SpecializationInfo::default().map_entries(&self.entries).data(&self.data)
    }
}

/// A job starts afresh if earlier ones have left more pipelines than this.
const MAX_RECENT: usize = 16;

/// All that a pipeline is made from, apart from its specialization constants.
#[derive(Default, PartialEq)]
struct Source {
    spirv: Vec<u32>,
    descriptors: Vec<(u32, vk::DescriptorType)>,
    subgroups: Option<Subgroups>,
}

/// The pipelines of the latest module. A function's launches follow each other, and compiling takes the time.
#[derive(Default)]
pub(crate) struct Recent {
    source: Source,
    pipelines: Vec<Compiled>,
}

struct Compiled {
    constants: Vec<(u32, u32)>,
    pipeline: vk::Pipeline,
    /// The pipeline, and the layout that must live as long.
    objects: Remains,
}

impl Recent {
    /// # Safety
    /// The pipelines must be this device's, and not in use.
    pub(crate) unsafe fn clear(&mut self, device: &ash::Device) {
        // SAFETY: the caller vouches for that.
        self.pipelines.drain(..).for_each(|compiled| unsafe { compiled.objects.destroy(device) });
    }
}

pub(crate) struct Pipelines<'a> {
    device: &'a Device,
    job: &'a Job<'a>,
    bound: Bound,
    pipelines: Vec<vk::Pipeline>,
}

impl<'a> Pipelines<'a> {
    pub(crate) fn new(
        objects: &'a Objects<'a>,
        job: &'a Job<'a>,
        descriptors: &[(u32, Descriptor)],
    ) -> Result<Self, Error> {
        if job.spirv.is_empty() || job.plan.dispatches.iter().any(|it| it.pipeline >= job.plan.pipelines.len()) {
            return Err(Error::BadJob("it lacks a module or a pipeline".to_owned()));
        }
        if job.reflection.stage != Stage::Kernel {
            return Err(Error::BadJob("a vertex or fragment function needs a draw".to_owned()));
        }
        let (device, sets) = (objects.device, [(vk::ShaderStageFlags::COMPUTE, descriptors)]);
        let mut this = Self { device, job, bound: objects.bind(&sets)?, pipelines: Vec::new() };
        let descriptors = descriptors.iter().map(|(binding, descriptor)| (*binding, descriptor.ty())).collect();
        let source = Source { spirv: job.spirv.into(), descriptors, subgroups: job.reflection.subgroups };
        let mut recent = device.recent.lock().unwrap_or_else(PoisonError::into_inner);
        if recent.source != source || recent.pipelines.len() > MAX_RECENT {
            // SAFETY: this job has the queue, and each earlier one has waited for its work.
            unsafe { recent.clear(&device.raw) };
            recent.source = source;
        }
        for constants in &job.plan.pipelines {
            if let Some(known) = recent.pipelines.iter().find(|known| known.constants == *constants) {
                this.pipelines.push(known.pipeline);
                continue;
            }
            let own = objects.sibling();
            let pipeline = this.compile(&own, own.bind(&sets)?.layout, constants)?;
            recent.pipelines.push(Compiled { constants: constants.clone(), pipeline, objects: own.keep() });
            this.pipelines.push(pipeline);
        }
        Ok(this)
    }

    fn compile(
        &self,
        objects: &Objects<'_>,
        layout: vk::PipelineLayout,
        constants: &[(u32, u32)],
    ) -> Result<vk::Pipeline, Error> {
        let constants = Specialization::new(constants);
        let specialization = constants.info();
        let mut stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(vk::ShaderStageFlags::COMPUTE)
            .module(objects.shader(self.job.spirv)?)
            .name(c"main")
            .specialization_info(&specialization);
        let mut required = vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo::default();
        if let Some(subgroups) = self.job.reflection.subgroups.filter(|subgroups| subgroups.pinned) {
            let profile = &self.device.capabilities.profile;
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
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
        // SAFETY: the module and the layout are alive, and each structure outlives the call.
        unsafe {
            let made = self.device.raw.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
            let made = made.map(|pipelines| pipelines[0]).map_err(|(_, result)| result);
            objects.own("vkCreateComputePipelines", made, ash::Device::destroy_pipeline)
        }
    }

    /// Records the dispatches of the plan.
    ///
    /// # Safety
    /// `commands` must be recording.
    pub(crate) unsafe fn record(&self, commands: vk::CommandBuffer) {
        let (raw, point) = (&self.device.raw, vk::PipelineBindPoint::COMPUTE);
        // SAFETY: the set and the push constants fit the layout, which is defined as every pipeline's is.
        unsafe {
            raw.cmd_bind_descriptor_sets(commands, point, self.bound.layout, 0, &self.bound.sets, &[]);
            for (position, dispatch) in self.job.plan.dispatches.iter().enumerate() {
                if position > 0 && self.job.plan.scratch_bytes > 0 {
                    crate::execute::barrier(raw, commands);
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
