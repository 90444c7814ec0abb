//! Descriptor sets and the layouts of pipelines.

use std::slice;

use airlift_abi::{Reflection, binding};
use ash::vk::{self, DescriptorType as Type};

use super::Objects;
use crate::error::{Called, Error};

/// What one binding holds.
#[derive(Clone, Copy)]
pub(crate) enum Descriptor {
    Buffer(vk::DescriptorBufferInfo),
    Image(Type, vk::DescriptorImageInfo),
    Texels(Type, vk::BufferView),
}

impl Descriptor {
    pub(super) fn image(ty: Type, view: vk::ImageView) -> Self {
        Self::Image(ty, vk::DescriptorImageInfo::default().image_view(view).image_layout(super::image::LAYOUT))
    }

    pub(crate) fn ty(&self) -> Type {
        match *self {
            Self::Buffer(_) => Type::STORAGE_BUFFER,
            Self::Image(ty, _) | Self::Texels(ty, _) => ty,
        }
    }
}

/// A pipeline layout, and a filled set for each of its set layouts.
pub(crate) struct Bound {
    pub(crate) layout: vk::PipelineLayout,
    pub(crate) sets: Vec<vk::DescriptorSet>,
}

impl Objects<'_> {
    /// The buffer of a module's constant tables, if it leaves them to its host.
    pub(crate) fn tables(&self, reflection: &Reflection) -> Result<Option<(u32, Descriptor)>, Error> {
        if reflection.tables.is_empty() {
            return Ok(None);
        }
        let bytes: Vec<u8> = reflection.tables.iter().flat_map(|word| word.to_ne_bytes()).collect();
        let buffer = self.buffer(&bytes, vk::BufferUsageFlags::STORAGE_BUFFER)?;
        Ok(Some((binding::TABLES, Descriptor::Buffer(buffer.whole()))))
    }

    /// Makes a set of each list of descriptors, for its stage. A compute stage also gets the push constants.
    pub(crate) fn bind(&self, lists: &[(vk::ShaderStageFlags, &[(u32, Descriptor)])]) -> Result<Bound, Error> {
        let made = lists.iter().map(|&(stage, descriptors)| self.set(stage, descriptors));
        let (layouts, sets): (Vec<_>, Vec<_>) = made.collect::<Result<_, _>>()?;
        let compute = vk::ShaderStageFlags::COMPUTE;
        let range = vk::PushConstantRange { stage_flags: compute, offset: 0, size: binding::PUSH_CONSTANT_BYTES };
        let ranges: Vec<_> = lists.iter().filter(|(stage, _)| *stage == compute).map(|_| range).collect();
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts).push_constant_ranges(&ranges);
        // SAFETY: the set layouts are alive.
        let layout = unsafe {
            let made = self.device.raw.create_pipeline_layout(&info, None);
            self.own("vkCreatePipelineLayout", made, ash::Device::destroy_pipeline_layout)?
        };
        Ok(Bound { layout, sets })
    }

    fn set(
        &self,
        stage: vk::ShaderStageFlags,
        descriptors: &[(u32, Descriptor)],
    ) -> Result<(vk::DescriptorSetLayout, vk::DescriptorSet), Error> {
        let raw = &self.device.raw;
        let binding = vk::DescriptorSetLayoutBinding::default().descriptor_count(1).stage_flags(stage);
        let bindings: Vec<_> = descriptors.iter().map(|(n, it)| binding.binding(*n).descriptor_type(it.ty())).collect();
        let types = descriptors.iter().map(|(_, it)| it.ty()).chain([Type::STORAGE_BUFFER]);
        let sizes: Vec<_> = types.map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: 1 }).collect();
        // SAFETY: each structure outlives its call, and the pool has room for the one set.
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let made = raw.create_descriptor_set_layout(&info, None);
            let layouts =
                [self.own("vkCreateDescriptorSetLayout", made, ash::Device::destroy_descriptor_set_layout)?];
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let made = raw.create_descriptor_pool(&info, None);
            let pool = self.own("vkCreateDescriptorPool", made, ash::Device::destroy_descriptor_pool)?;
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
            let set = raw.allocate_descriptor_sets(&info).called("vkAllocateDescriptorSets")?[0];
            let writes = descriptors.iter().map(|(binding, descriptor)| {
                let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(*binding);
                match descriptor {
                    Descriptor::Buffer(info) => write.buffer_info(slice::from_ref(info)),
                    Descriptor::Image(_, info) => write.image_info(slice::from_ref(info)),
                    Descriptor::Texels(_, view) => write.texel_buffer_view(slice::from_ref(view)),
                }
                .descriptor_type(descriptor.ty())
            });
            raw.update_descriptor_sets(&writes.collect::<Vec<_>>(), &[]);
            Ok((layouts[0], set))
        }
    }
}
