//! The pipelines and descriptors of a job.

use airlift_abi::{Feature, binding};
use ash::vk;

use crate::error::{Called, Error};
use crate::{Device, Job};

/// Handles are null until they are made, so a failure midway frees what exists.
pub(crate) struct Pipelines<'a> {
    device: &'a Device,
    job: &'a Job<'a>,
    module: vk::ShaderModule,
    set_layout: vk::DescriptorSetLayout,
    pool: vk::DescriptorPool,
    set: vk::DescriptorSet,
    layout: vk::PipelineLayout,
    pipelines: Vec<vk::Pipeline>,
}

impl<'a> Pipelines<'a> {
    pub(crate) fn new(
        device: &'a Device,
        job: &'a Job<'a>,
        descriptors: &[(u32, vk::DescriptorBufferInfo)],
    ) -> Result<Self, Error> {
        if job.spirv.is_empty() || job.plan.dispatches.iter().any(|it| it.pipeline >= job.plan.pipelines.len()) {
            return Err(Error::BadJob("it lacks a module or a pipeline".to_owned()));
        }
        let mut this = Self {
            device,
            job,
            module: vk::ShaderModule::null(),
            set_layout: vk::DescriptorSetLayout::null(),
            pool: vk::DescriptorPool::null(),
            set: vk::DescriptorSet::null(),
            layout: vk::PipelineLayout::null(),
            pipelines: Vec::new(),
        };
        this.bind(descriptors)?;
        let info = vk::ShaderModuleCreateInfo::default().code(job.spirv);
        // SAFETY: a job's module is valid SPIR-V.
        this.module = unsafe { device.raw.create_shader_module(&info, None) }.called("vkCreateShaderModule")?;
        for constants in &job.plan.pipelines {
            // The driver must not see what the layer has rejected.
            device.instance.check_validation()?;
            this.pipelines.push(this.compile(constants)?);
        }
        device.instance.check_validation()?;
        Ok(this)
    }

    fn bind(&mut self, descriptors: &[(u32, vk::DescriptorBufferInfo)]) -> Result<(), Error> {
        let (raw, ty, stage) = (&self.device.raw, vk::DescriptorType::STORAGE_BUFFER, vk::ShaderStageFlags::COMPUTE);
        let binding =
            vk::DescriptorSetLayoutBinding::default().descriptor_type(ty).descriptor_count(1).stage_flags(stage);
        let bindings: Vec<_> = descriptors.iter().map(|&(index, _)| binding.binding(index)).collect();
        let sizes = [vk::DescriptorPoolSize { ty, descriptor_count: bindings.len().max(1) as u32 }];
        let ranges = [vk::PushConstantRange { stage_flags: stage, offset: 0, size: binding::PUSH_CONSTANT_BYTES }];
        // SAFETY: each structure outlives its call, and the pool has room for the one set.
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            self.set_layout = raw.create_descriptor_set_layout(&info, None).called("vkCreateDescriptorSetLayout")?;
            let layouts = [self.set_layout];
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts).push_constant_ranges(&ranges);
            self.layout = raw.create_pipeline_layout(&info, None).called("vkCreatePipelineLayout")?;
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            self.pool = raw.create_descriptor_pool(&info, None).called("vkCreateDescriptorPool")?;
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(self.pool).set_layouts(&layouts);
            self.set = raw.allocate_descriptor_sets(&info).called("vkAllocateDescriptorSets")?[0];
            let write = vk::WriteDescriptorSet::default().dst_set(self.set).descriptor_type(ty);
            let writes =
                descriptors.iter().map(|(n, info)| write.dst_binding(*n).buffer_info(std::slice::from_ref(info)));
            raw.update_descriptor_sets(&writes.collect::<Vec<_>>(), &[]);
        }
        Ok(())
    }

    fn compile(&self, constants: &[(u32, u32)]) -> Result<vk::Pipeline, Error> {
        let entry =
            |(n, &(constant_id, _)): (u32, _)| vk::SpecializationMapEntry { constant_id, offset: 4 * n, size: 4 };
        let entries: Vec<_> = (0..).zip(constants).map(entry).collect();
        let data: Vec<u8> = constants.iter().flat_map(|(_, value)| value.to_ne_bytes()).collect();
        let specialization = vk::SpecializationInfo::default().map_entries(&entries).data(&data);
        let mut stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(vk::ShaderStageFlags::COMPUTE)
            .module(self.module)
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
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(self.layout);
        // SAFETY: the module and the layout are alive, and each structure outlives the call.
        let made = unsafe { self.device.raw.create_compute_pipelines(vk::PipelineCache::null(), &[info], None) };
        Ok(made.map_err(|(_, result)| result).called("vkCreateComputePipelines")?[0])
    }

    /// Records the dispatches of the plan.
    ///
    /// # Safety
    /// `commands` must be recording.
    pub(crate) unsafe fn record(&self, commands: vk::CommandBuffer) {
        let (raw, point) = (&self.device.raw, vk::PipelineBindPoint::COMPUTE);
        // SAFETY: the set and the push constants fit the layout, which every pipeline has.
        unsafe {
            raw.cmd_bind_descriptor_sets(commands, point, self.layout, 0, &[self.set], &[]);
            for (position, dispatch) in self.job.plan.dispatches.iter().enumerate() {
                if position > 0 && self.job.plan.scratch_bytes > 0 {
                    crate::execute::barrier(raw, commands);
                }
                raw.cmd_bind_pipeline(commands, point, self.pipelines[dispatch.pipeline]);
                if self.job.reflection.push_constants {
                    let bytes = dispatch.push_constants.map(u32::to_ne_bytes);
                    raw.cmd_push_constants(
                        commands,
                        self.layout,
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

impl Drop for Pipelines<'_> {
    fn drop(&mut self) {
        let raw = &self.device.raw;
        // SAFETY: the job has waited for the queue, and a null handle may be destroyed.
        unsafe {
            self.pipelines.iter().for_each(|&pipeline| raw.destroy_pipeline(pipeline, None));
            raw.destroy_shader_module(self.module, None);
            raw.destroy_descriptor_pool(self.pool, None);
            raw.destroy_pipeline_layout(self.layout, None);
            raw.destroy_descriptor_set_layout(self.set_layout, None);
        }
    }
}
