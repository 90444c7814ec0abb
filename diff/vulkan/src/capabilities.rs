//! What a physical device reports, as a profile, and a logical device that has all of it enabled.

use std::ffi::{CStr, c_char};

use airlift_abi::{Feature, Limits, Profile, Workaround};
use ash::{ext, khr, vk};

use crate::error::{Called, Error};
use crate::{DeviceKind, Listing};

/// The claims of a physical device, before any probe.
pub(crate) struct Capabilities {
    pub(crate) handle: vk::PhysicalDevice,
    pub(crate) listing: Listing,
    pub(crate) profile: Profile,
    pub(crate) queue_family: u32,
    /// Whether the queue can draw.
    pub(crate) draws: bool,
    pub(crate) clock: Clock,
    /// The extensions to enable, of those that the features need.
    extensions: Vec<&'static CStr>,
}

/// The timestamps of a queue.
#[derive(Clone, Copy)]
pub(crate) struct Clock {
    nanos_per_tick: f32,
    /// The width at which the count wraps. It is 0 if the queue has no timestamps.
    pub(crate) valid_bits: u32,
}

impl Clock {
    pub(crate) fn nanos_between(self, start: u64, end: u64) -> u64 {
        let mask = u64::MAX.unbounded_shr(u64::BITS.saturating_sub(self.valid_bits));
        let ticks = end.wrapping_sub(start) & mask;
        (ticks as f64 * f64::from(self.nanos_per_tick)) as u64
    }
}

/// The feature structures that matter here. One whose extension is absent stays out of the chain, and false.
#[derive(Default)]
struct Features {
    core: vk::PhysicalDeviceFeatures,
    v11: vk::PhysicalDeviceVulkan11Features<'static>,
    v12: vk::PhysicalDeviceVulkan12Features<'static>,
    size_control: vk::PhysicalDeviceSubgroupSizeControlFeatures<'static>,
    atomic_float: vk::PhysicalDeviceShaderAtomicFloatFeaturesEXT<'static>,
    reconvergence: vk::PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR<'static>,
    demote: vk::PhysicalDeviceShaderDemoteToHelperInvocationFeatures<'static>,
}

impl Features {
    fn chain(&mut self, extensions: &[&CStr]) -> vk::PhysicalDeviceFeatures2<'_> {
        let chain = vk::PhysicalDeviceFeatures2::default().features(self.core);
        let mut chain = chain.push_next(&mut self.v11).push_next(&mut self.v12);
        if extensions.contains(&ext::subgroup_size_control::NAME) {
            chain = chain.push_next(&mut self.size_control);
        }
        if extensions.contains(&ext::shader_atomic_float::NAME) {
            chain = chain.push_next(&mut self.atomic_float);
        }
        if extensions.contains(&khr::shader_maximal_reconvergence::NAME) {
            chain = chain.push_next(&mut self.reconvergence);
        }
        if extensions.contains(&ext::shader_demote_to_helper_invocation::NAME) {
            chain = chain.push_next(&mut self.demote);
        }
        chain
    }

    /// Each Vulkan feature, with the profile's feature that needs it.
    fn flags(&mut self) -> [(Feature, &mut vk::Bool32); 28] {
        [
            (Feature::ShaderInt8, &mut self.v12.shader_int8),
            (Feature::ShaderInt16, &mut self.core.shader_int16),
            (Feature::ShaderInt64, &mut self.core.shader_int64),
            (Feature::ShaderFloat16, &mut self.v12.shader_float16),
            (Feature::StorageBuffer8BitAccess, &mut self.v12.storage_buffer8_bit_access),
            (Feature::StorageBuffer16BitAccess, &mut self.v11.storage_buffer16_bit_access),
            (Feature::BufferDeviceAddress, &mut self.v12.buffer_device_address),
            (Feature::ShaderBufferInt64Atomics, &mut self.v12.shader_buffer_int64_atomics),
            (Feature::ShaderBufferFloat32AtomicAdd, &mut self.atomic_float.shader_buffer_float32_atomic_add),
            (Feature::SubgroupOperations, &mut self.v12.shader_subgroup_extended_types),
            (Feature::SubgroupSizeControl, &mut self.size_control.subgroup_size_control),
            (Feature::SubgroupSizeControl, &mut self.size_control.compute_full_subgroups),
            (Feature::ShaderMaximalReconvergence, &mut self.reconvergence.shader_maximal_reconvergence),
            (Feature::VulkanMemoryModel, &mut self.v12.vulkan_memory_model),
            (Feature::ImageCubeArray, &mut self.core.image_cube_array),
            (Feature::ShaderStorageImageReadWithoutFormat, &mut self.core.shader_storage_image_read_without_format),
            (Feature::ShaderStorageImageWriteWithoutFormat, &mut self.core.shader_storage_image_write_without_format),
            (Feature::VertexPipelineStoresAndAtomics, &mut self.core.vertex_pipeline_stores_and_atomics),
            (Feature::FragmentStoresAndAtomics, &mut self.core.fragment_stores_and_atomics),
            (Feature::ShaderDrawParameters, &mut self.v11.shader_draw_parameters),
            (Feature::ShaderClipDistance, &mut self.core.shader_clip_distance),
            (Feature::ShaderOutputLayer, &mut self.v12.shader_output_layer),
            (Feature::ShaderOutputViewportIndex, &mut self.v12.shader_output_viewport_index),
            (Feature::MultiViewport, &mut self.core.multi_viewport),
            (Feature::GeometryShader, &mut self.core.geometry_shader),
            (Feature::SampleRateShading, &mut self.core.sample_rate_shading),
            (Feature::DualSrcBlend, &mut self.core.dual_src_blend),
            (Feature::ShaderDemoteToHelperInvocation, &mut self.demote.shader_demote_to_helper_invocation),
        ]
    }
}

impl Capabilities {
    /// Every device that has Vulkan 1.2 and a compute queue.
    pub(crate) fn all(instance: &ash::Instance) -> Result<Vec<Self>, Error> {
        // SAFETY: the instance is alive.
        let handles = unsafe { instance.enumerate_physical_devices() }.unwrap_or_default();
        let mut all = Vec::new();
        for handle in handles {
            all.extend(Self::query(instance, handle, all.len()));
        }
        if all.is_empty() { Err(Error::NoDriver) } else { Ok(all) }
    }

    fn query(instance: &ash::Instance, handle: vk::PhysicalDevice, index: usize) -> Option<Self> {
        // SAFETY: the handle came from this instance.
        let core = unsafe { instance.get_physical_device_properties(handle) };
        // SAFETY: likewise.
        let families = unsafe { instance.get_physical_device_queue_family_properties(handle) };
        // SAFETY: likewise.
        let available = unsafe { instance.enumerate_device_extension_properties(handle) }.ok()?;

        let family = |flags| families.iter().position(|family| family.queue_flags.contains(flags));
        let drawing = family(vk::QueueFlags::COMPUTE | vk::QueueFlags::GRAPHICS);
        let queue_family = drawing.or_else(|| family(vk::QueueFlags::COMPUTE))?;
        if core.api_version < vk::API_VERSION_1_2 {
            return None;
        }
        let mut extensions = vec![
            khr::portability_subset::NAME,
            ext::subgroup_size_control::NAME,
            ext::shader_atomic_float::NAME,
            khr::shader_maximal_reconvergence::NAME,
            ext::shader_demote_to_helper_invocation::NAME,
            ext::shader_stencil_export::NAME,
        ];
        extensions.retain(|&name| available.iter().any(|it| it.extension_name_as_c_str() == Ok(name)));

        let mut features = Features::default();
        let mut v11 = vk::PhysicalDeviceVulkan11Properties::default();
        let mut v12 = vk::PhysicalDeviceVulkan12Properties::default();
        let mut sizes = vk::PhysicalDeviceSubgroupSizeControlProperties::default();
        let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut v11).push_next(&mut v12);
        if extensions.contains(&ext::subgroup_size_control::NAME) {
            properties = properties.push_next(&mut sizes);
        }
        let mut chain = features.chain(&extensions);
        // SAFETY: the device has Vulkan 1.2, and the extension of each structure in the chains.
        unsafe {
            instance.get_physical_device_properties2(handle, &mut properties);
            instance.get_physical_device_features2(handle, &mut chain);
        }
        features.core = chain.features;

        let text = |text: Result<&CStr, _>| text.unwrap_or_default().to_string_lossy().into_owned();
        let kind = match core.device_type {
            vk::PhysicalDeviceType::DISCRETE_GPU => DeviceKind::DiscreteGpu,
            vk::PhysicalDeviceType::CPU => DeviceKind::Cpu,
            _ => DeviceKind::OtherGpu,
        };
        let driver = format!("{} {}", text(v12.driver_name_as_c_str()), text(v12.driver_info_as_c_str()));
        let listing = Listing { index, name: text(core.device_name_as_c_str()), driver, kind };
        let mut profile = profile(&core.limits, &v11, &v12, &sizes, &mut features);
        if extensions.contains(&ext::shader_stencil_export::NAME) {
            profile.features.insert(Feature::ShaderStencilExport);
        }
        profile.name.clone_from(&listing.name);
        let clock = Clock {
            nanos_per_tick: core.limits.timestamp_period,
            valid_bits: families[queue_family].timestamp_valid_bits,
        };
        Some(Self {
            handle,
            listing,
            profile,
            queue_family: queue_family as u32,
            draws: drawing.is_some(),
            clock,
            extensions,
        })
    }

    /// Makes a logical device with the features of the profile and no others. Robust buffer access stays off,
    /// since airlift's output must not rely on it.
    pub(crate) fn create_device(&self, instance: &ash::Instance) -> Result<ash::Device, Error> {
        let mut features = Features::default();
        for (feature, flag) in features.flags() {
            *flag = self.profile.has(feature).into();
        }
        let mut chain = features.chain(&self.extensions);
        let queues =
            [vk::DeviceQueueCreateInfo::default().queue_family_index(self.queue_family).queue_priorities(&[1.0])];
        let extensions: Vec<*const c_char> = self.extensions.iter().map(|name| name.as_ptr()).collect();
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&extensions);
        // SAFETY: the device reported each extension and feature, and `info` outlives the call.
        unsafe { instance.create_device(self.handle, &info.push_next(&mut chain), None) }.called("vkCreateDevice")
    }
}

/// What a device's reports come to in airlift's terms.
fn profile(
    limits: &vk::PhysicalDeviceLimits,
    v11: &vk::PhysicalDeviceVulkan11Properties<'_>,
    v12: &vk::PhysicalDeviceVulkan12Properties<'_>,
    sizes: &vk::PhysicalDeviceSubgroupSizeControlProperties<'_>,
    features: &mut Features,
) -> Profile {
    use vk::SubgroupFeatureFlags as Operations;
    let compute = vk::ShaderStageFlags::COMPUTE;
    let operations =
        |wanted| v11.subgroup_supported_stages.contains(compute) && v11.subgroup_supported_operations.contains(wanted);
    let usual =
        Operations::BASIC | Operations::VOTE | Operations::BALLOT | Operations::SHUFFLE | Operations::ARITHMETIC;
    let half_controls = [
        features.v12.shader_float16,
        v12.shader_rounding_mode_rte_float16,
        v12.shader_denorm_preserve_float16,
        v12.shader_signed_zero_inf_nan_preserve_float16,
    ];
    let independence = [v12.denorm_behavior_independence, v12.rounding_mode_independence];
    // A feature may be listed several times, and the device has it only if each of its conditions holds.
    let mut conditions = vec![
        (Feature::ShaderSignedZeroInfNanPreserveFloat32, v12.shader_signed_zero_inf_nan_preserve_float32 != 0),
        (Feature::SubgroupOperations, operations(usual)),
        (Feature::SubgroupClustered, operations(usual | Operations::CLUSTERED)),
        // A device with one size needs no pinning.
        (
            Feature::SubgroupSizeControl,
            sizes.required_subgroup_size_stages.contains(compute) || sizes.min_subgroup_size == sizes.max_subgroup_size,
        ),
        (Feature::ExactFloat16, !half_controls.contains(&vk::FALSE)),
        (Feature::ExactFloat16, !independence.contains(&vk::ShaderFloatControlsIndependence::NONE)),
        // MoltenVK turns views into pointer casts, which Metal may reorder.
        (Feature::AliasedViews, v12.driver_id != vk::DriverId::MOLTENVK),
    ];
    conditions.extend(features.flags().map(|(feature, flag)| (feature, *flag != 0)));

    let mut profile = Profile::default();
    profile.features = conditions.iter().map(|&(feature, _)| feature).collect();
    profile.features.retain(|&feature| !conditions.contains(&(feature, false)));
    if v12.driver_id == vk::DriverId::MESA_LLVMPIPE {
        profile.workarounds.extend(Workaround::LAVAPIPE);
    }
    if profile.has(Feature::SubgroupSizeControl) {
        profile.limits.min_subgroup_size = sizes.min_subgroup_size;
        profile.limits.max_subgroup_size = sizes.max_subgroup_size;
    } else {
        profile.limits.min_subgroup_size = v11.subgroup_size;
        profile.limits.max_subgroup_size = v11.subgroup_size;
    }
    copy_limits(limits, &mut profile.limits);
    profile
}

fn copy_limits(from: &vk::PhysicalDeviceLimits, to: &mut Limits) {
    to.threadgroup_memory = from.max_compute_shared_memory_size;
    to.workgroup_invocations = from.max_compute_work_group_invocations;
    to.workgroup_size = from.max_compute_work_group_size;
    to.workgroup_count = from.max_compute_work_group_count;
    to.storage_buffers = from.max_per_stage_descriptor_storage_buffers;
    to.sampled_images = from.max_per_stage_descriptor_sampled_images;
    to.storage_images = from.max_per_stage_descriptor_storage_images;
    to.samplers = from.max_per_stage_descriptor_samplers;
    to.resources = from.max_per_stage_resources;
    to.buffer_range = from.max_storage_buffer_range;
    to.buffer_offset_alignment = from.min_storage_buffer_offset_alignment as u32;
}
