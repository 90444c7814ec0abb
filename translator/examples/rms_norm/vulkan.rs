//! The Vulkan side: carries out a [`Plan`].
//!
//! It translates for the `minimal` profile, so it has one feature to enable and no subgroup size to
//! ask for. The program ends after one launch, so it leaves its objects to the driver.

#![allow(unsafe_code, reason = "Vulkan is a C interface")]

use std::collections::BTreeMap;
use std::error::Error;

use airlift::Shader;
use airlift::abi::{Feature, Plan, Profile, binding};
use ash::{khr, vk};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const STORAGE: vk::DescriptorType = vk::DescriptorType::STORAGE_BUFFER;
const COMPUTE: vk::ShaderStageFlags = vk::ShaderStageFlags::COMPUTE;

/// On Apple's systems Vulkan runs on MoltenVK, which a program has to ask for as a portability driver.
const ON_MOLTENVK: bool = cfg!(target_vendor = "apple");
/// The size of the stand-in for a buffer that a launch leaves unbound.
const UNBOUND_BUFFER_BYTES: u64 = 16;

pub struct Gpu {
    pub profile: Profile,
    device: ash::Device,
    queue_family: u32,
    memory: vk::PhysicalDeviceMemoryProperties,
}

/// The `minimal` profile, with the limits of a device.
fn profile(device: &vk::PhysicalDeviceProperties) -> Result<Profile> {
    let mut profile = Profile::named("minimal").ok_or("there is no minimal profile")?;
    profile.name = device.device_name_as_c_str()?.to_string_lossy().into_owned();
    profile.limits.threadgroup_memory = device.limits.max_compute_shared_memory_size;
    profile.limits.workgroup_invocations = device.limits.max_compute_work_group_invocations;
    profile.limits.workgroup_size = device.limits.max_compute_work_group_size;
    profile.limits.storage_buffers = device.limits.max_per_stage_descriptor_storage_buffers;
    if ON_MOLTENVK {
        profile.features.remove(&Feature::AliasedViews);
    }
    Ok(profile)
}

impl Gpu {
    /// The first device.
    pub fn open() -> Result<Self> {
        // SAFETY: the loader is never unloaded, each handle comes from the one before it, and each structure
        // outlives the call that it is passed to.
        unsafe {
            let entry = Box::leak(Box::new(ash::Entry::load()?));
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_2);
            let mut info = vk::InstanceCreateInfo::default().application_info(&application);
            let extensions = [khr::portability_enumeration::NAME.as_ptr()];
            if ON_MOLTENVK {
                info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
                info = info.enabled_extension_names(&extensions);
            }
            let instance = entry.create_instance(&info, None)?;
            let physical = *instance.enumerate_physical_devices()?.first().ok_or("there is no Vulkan device")?;
            let families = instance.get_physical_device_queue_family_properties(physical);
            let queue_family = families.iter().position(|family| family.queue_flags.contains(vk::QueueFlags::COMPUTE));
            let queue_family = queue_family.ok_or("the device has no compute queue")? as u32;

            let queues =
                [vk::DeviceQueueCreateInfo::default().queue_family_index(queue_family).queue_priorities(&[1.0])];
            let features = vk::PhysicalDeviceFeatures::default().shader_int64(true);
            let mut info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_features(&features);
            let extensions = [khr::portability_subset::NAME.as_ptr()];
            if ON_MOLTENVK {
                info = info.enabled_extension_names(&extensions);
            }
            let device = instance.create_device(physical, &info, None)?;

            let profile = profile(&instance.get_physical_device_properties(physical))?;
            let memory = instance.get_physical_device_memory_properties(physical);
            Ok(Self { profile, device, queue_family, memory })
        }
    }

    /// Runs a launch whose buffers start at offset 0, and reads them back.
    pub fn run(&self, shader: &Shader, plan: &Plan, buffers: &mut BTreeMap<u32, Vec<u8>>) -> Result<()> {
        let mut descriptors = Vec::new();
        let mut mapped = BTreeMap::new();
        for descriptor in &plan.buffers {
            // A buffer that the launch leaves unbound still needs a descriptor.
            let (offset, range) = match descriptor.range {
                Some(range) => (range.offset, range.length),
                None => (0, UNBOUND_BUFFER_BYTES),
            };
            let (buffer, contents) = self.buffer(offset + range)?;
            if let Some(bytes) = buffers.get(&descriptor.binding) {
                contents[..bytes.len()].copy_from_slice(bytes);
                mapped.insert(descriptor.binding, contents.as_ptr());
            }
            descriptors.push((descriptor.binding, vk::DescriptorBufferInfo { buffer, offset, range }));
        }
        if plan.scratch_bytes > 0 {
            let (buffer, _) = self.buffer(plan.scratch_bytes)?;
            descriptors.push((binding::SCRATCH, vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }));
        }
        let (layout, set) = self.bind(&descriptors)?;
        let mut pipelines = Vec::new();
        for constants in &plan.pipelines {
            pipelines.push(self.pipeline(&shader.spirv, layout, constants)?);
        }
        self.dispatch(plan, &pipelines, layout, set)?;
        for (index, bytes) in buffers {
            if let Some(&contents) = mapped.get(index) {
                // SAFETY: the mapping has at least this many bytes, and the device has finished with them.
                unsafe { contents.copy_to_nonoverlapping(bytes.as_mut_ptr(), bytes.len()) };
            }
        }
        Ok(())
    }

    /// A storage buffer, and its zeroed memory.
    fn buffer(&self, size: u64) -> Result<(vk::Buffer, &'static mut [u8])> {
        let visible = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        // SAFETY: the memory has the size and type that the buffer requires, and stays mapped for good.
        unsafe {
            let info = vk::BufferCreateInfo::default().size(size).usage(vk::BufferUsageFlags::STORAGE_BUFFER);
            let buffer = self.device.create_buffer(&info, None)?;
            let needs = self.device.get_buffer_memory_requirements(buffer);
            let fits = |&index: &u32| {
                needs.memory_type_bits >> index & 1 == 1
                    && self.memory.memory_types[index as usize].property_flags.contains(visible)
            };
            let index = (0..self.memory.memory_type_count).find(fits).ok_or("there is no host-visible memory")?;
            let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
            let memory = self.device.allocate_memory(&info, None)?;
            self.device.bind_buffer_memory(buffer, memory, 0)?;
            let contents = self.device.map_memory(memory, 0, size, vk::MemoryMapFlags::empty())?.cast::<u8>();
            contents.write_bytes(0, size as usize);
            Ok((buffer, std::slice::from_raw_parts_mut(contents, size as usize)))
        }
    }

    /// A descriptor set with these buffers at their bindings, and a pipeline layout for it and the push constants.
    fn bind(&self, descriptors: &[(u32, vk::DescriptorBufferInfo)]) -> Result<(vk::PipelineLayout, vk::DescriptorSet)> {
        let one = vk::DescriptorSetLayoutBinding::default().descriptor_type(STORAGE).descriptor_count(1);
        let bindings: Vec<_> = descriptors.iter().map(|&(index, _)| one.stage_flags(COMPUTE).binding(index)).collect();
        let sizes = [vk::DescriptorPoolSize { ty: STORAGE, descriptor_count: bindings.len().max(1) as u32 }];
        let ranges = [vk::PushConstantRange { stage_flags: COMPUTE, offset: 0, size: binding::PUSH_CONSTANT_BYTES }];
        // SAFETY: each structure outlives its call, and the pool has room for the one set.
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let layouts = [self.device.create_descriptor_set_layout(&info, None)?];
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = self.device.create_descriptor_pool(&info, None)?;
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
            let set = self.device.allocate_descriptor_sets(&info)?[0];
            for (index, info) in descriptors {
                let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(*index).descriptor_type(STORAGE);
                self.device.update_descriptor_sets(&[write.buffer_info(&[*info])], &[]);
            }
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts).push_constant_ranges(&ranges);
            Ok((self.device.create_pipeline_layout(&info, None)?, set))
        }
    }

    /// A pipeline for these pairs of a specialization constant's id and value.
    fn pipeline(&self, spirv: &[u32], layout: vk::PipelineLayout, constants: &[(u32, u32)]) -> Result<vk::Pipeline> {
        let mut entries = Vec::new();
        let mut data = Vec::new();
        for &(constant_id, value) in constants {
            let offset = data.len() as u32;
            entries.push(vk::SpecializationMapEntry { constant_id, offset, size: size_of::<u32>() });
            data.extend(value.to_ne_bytes());
        }
        let specialization = vk::SpecializationInfo::default().map_entries(&entries).data(&data);
        // SAFETY: airlift has validated the module, and the layout has every descriptor of the plan.
        unsafe {
            let module = self.device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(spirv), None)?;
            let stage = vk::PipelineShaderStageCreateInfo::default().stage(COMPUTE).module(module).name(c"main");
            let info = vk::ComputePipelineCreateInfo::default().stage(stage.specialization_info(&specialization));
            let pipelines =
                self.device.create_compute_pipelines(vk::PipelineCache::null(), &[info.layout(layout)], None);
            Ok(pipelines.map_err(|(_, error)| error)?[0])
        }
    }

    /// Records the plan's dispatches, submits them and waits for them.
    fn dispatch(
        &self,
        plan: &Plan,
        pipelines: &[vk::Pipeline],
        layout: vk::PipelineLayout,
        set: vk::DescriptorSet,
    ) -> Result<()> {
        use vk::{AccessFlags as Access, PipelineStageFlags as Stage};
        let device = &self.device;
        let point = vk::PipelineBindPoint::COMPUTE;
        let written = vk::MemoryBarrier::default().src_access_mask(Access::SHADER_WRITE);
        let written = [written.dst_access_mask(Access::SHADER_READ | Access::SHADER_WRITE | Access::HOST_READ)];
        // SAFETY: the commands use only objects of this device, and the wait comes before anything reads them.
        unsafe {
            let info = vk::CommandPoolCreateInfo::default().queue_family_index(self.queue_family);
            let info = vk::CommandBufferAllocateInfo::default().command_pool(device.create_command_pool(&info, None)?);
            let commands = device.allocate_command_buffers(&info.command_buffer_count(1))?[0];
            device.begin_command_buffer(commands, &vk::CommandBufferBeginInfo::default())?;
            device.cmd_bind_descriptor_sets(commands, point, layout, 0, &[set], &[]);
            for dispatch in &plan.dispatches {
                let constants: Vec<u8> = dispatch.push_constants.iter().flat_map(|word| word.to_ne_bytes()).collect();
                let [x, y, z] = dispatch.groups;
                device.cmd_bind_pipeline(commands, point, pipelines[dispatch.pipeline]);
                device.cmd_push_constants(commands, layout, COMPUTE, 0, &constants);
                device.cmd_dispatch(commands, x, y, z);
                // The next dispatch may reuse the scratch buffer, and the host reads after the last.
                let before = Stage::COMPUTE_SHADER;
                let after = Stage::COMPUTE_SHADER | Stage::HOST;
                device.cmd_pipeline_barrier(commands, before, after, vk::DependencyFlags::empty(), &written, &[], &[]);
            }
            device.end_command_buffer(commands)?;
            let queue = device.get_device_queue(self.queue_family, 0);
            device.queue_submit(queue, &[vk::SubmitInfo::default().command_buffers(&[commands])], vk::Fence::null())?;
            Ok(device.queue_wait_idle(queue)?)
        }
    }
}
