//! Turns what a device reports into a profile.

use airlift_abi::{Feature, Limits, Profile, Workaround};
use ash::vk;

use super::features::Features;

/// What a device's reports come to in airlift's terms.
pub(super) fn profile(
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
        (Feature::SubgroupSizeControl, sizes.required_subgroup_size_stages.contains(compute)),
        (Feature::ExactFloat16, !half_controls.contains(&vk::FALSE)),
        (Feature::ExactFloat16, !independence.contains(&vk::ShaderFloatControlsIndependence::NONE)),
        // MoltenVK turns views into pointer casts, which Metal may reorder.
        (Feature::AliasedViews, v12.driver_id != vk::DriverId::MOLTENVK),
    ];
    conditions.extend(features.flags().map(|(feature, flag)| (feature, *flag != 0)));

    let mut profile = Profile::default();
    profile.features = conditions.iter().map(|&(feature, _)| feature).collect();
    for (feature, holds) in conditions {
        if !holds {
            profile.features.remove(&feature);
        }
    }
    profile.workarounds.extend(match v12.driver_id {
        vk::DriverId::MESA_LLVMPIPE => Workaround::LAVAPIPE,
        vk::DriverId::MOLTENVK => Workaround::MOLTENVK,
        _ => &[],
    });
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
