//! Vulkan's feature structures, and which of airlift's features each flag stands for.

use std::ffi::CStr;

use airlift_abi::Feature;
use ash::{ext, khr, vk};

/// The feature structures that matter here. One whose extension is absent stays out of the chain, and false.
#[derive(Default)]
pub(super) struct Features {
    pub core: vk::PhysicalDeviceFeatures,
    pub v11: vk::PhysicalDeviceVulkan11Features<'static>,
    pub v12: vk::PhysicalDeviceVulkan12Features<'static>,
    size_control: vk::PhysicalDeviceSubgroupSizeControlFeatures<'static>,
    atomic_float: vk::PhysicalDeviceShaderAtomicFloatFeaturesEXT<'static>,
    reconvergence: vk::PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR<'static>,
    demote: vk::PhysicalDeviceShaderDemoteToHelperInvocationFeatures<'static>,
    /// What other drivers do unasked, and MoltenVK only if it is enabled, such as a sampler that compares.
    pub portability: vk::PhysicalDevicePortabilitySubsetFeaturesKHR<'static>,
}

impl Features {
    /// The chain through which Vulkan reports these features, or is asked for them.
    pub fn chain(&mut self, extensions: &[&CStr]) -> vk::PhysicalDeviceFeatures2<'_> {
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
        if extensions.contains(&khr::portability_subset::NAME) {
            chain = chain.push_next(&mut self.portability);
        }
        chain
    }

    /// Each Vulkan feature, with the profile's feature that needs it.
    pub fn flags(&mut self) -> [(Feature, &mut vk::Bool32); 29] {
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
            // Once that is enabled, modules of the other model need this too, for their `Device` scope.
            (Feature::VulkanMemoryModel, &mut self.v12.vulkan_memory_model_device_scope),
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
