//! Descriptor sets and the layouts of pipelines.

use std::slice;

use airlift_abi::{Reflection, binding};
use ash::vk::{self, DescriptorType as Type};

use crate::error::{Called, Error};
use crate::objects::Objects;

/// The layout of every image, at all times.
pub(crate) const IMAGE_LAYOUT: vk::ImageLayout = vk::ImageLayout::GENERAL;

/// One binding of a set.
#[derive(Clone, Copy)]
pub(crate) struct Binding {
    pub number: u32,
    pub descriptor: Descriptor,
}

/// What one binding holds.
#[derive(Clone, Copy)]
pub(crate) enum Descriptor {
    Buffer(vk::DescriptorBufferInfo),
    Image(Type, vk::DescriptorImageInfo),
    Texels(Type, vk::BufferView),
}

impl Descriptor {
    pub(crate) fn image(ty: Type, view: vk::ImageView) -> Self {
        Self::Image(ty, vk::DescriptorImageInfo::default().image_view(view).image_layout(IMAGE_LAYOUT))
    }

    pub(crate) fn at(self, number: u32) -> Binding {
        Binding { number, descriptor: self }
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
    pub(crate) fn constant_tables(&self, reflection: &Reflection) -> Result<Option<Binding>, Error> {
        if reflection.tables.is_empty() {
            return Ok(None);
        }
        let bytes: Vec<u8> = reflection.tables.iter().flat_map(|word| word.to_ne_bytes()).collect();
        let buffer = self.buffer(&bytes, vk::BufferUsageFlags::STORAGE_BUFFER)?;
        Ok(Some(Descriptor::Buffer(buffer.whole()).at(binding::TABLES)))
    }

    /// Makes a set of each list of descriptors, for its stage. A compute stage also gets the push constants.
    pub(crate) fn bind(&self, lists: &[(vk::ShaderStageFlags, &[Binding])]) -> Result<Bound, Error> {
        let mut layouts = Vec::new();
        let mut sets = Vec::new();
        let mut ranges = Vec::new();
        for &(stage, bindings) in lists {
            let layout = self.set_layout(stage, bindings)?;
            layouts.push(layout);
            sets.push(self.set(layout, bindings)?);
            if stage == vk::ShaderStageFlags::COMPUTE {
                ranges.push(vk::PushConstantRange {
                    stage_flags: stage,
                    offset: 0,
                    size: binding::PUSH_CONSTANT_BYTES,
                });
            }
        }
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts).push_constant_ranges(&ranges);
        // SAFETY: the set layouts are alive.
        let layout = unsafe {
            let made = self.context.raw.create_pipeline_layout(&info, None);
            self.own("vkCreatePipelineLayout", made, ash::Device::destroy_pipeline_layout)?
        };
        Ok(Bound { layout, sets })
    }

    fn set_layout(&self, stage: vk::ShaderStageFlags, bindings: &[Binding]) -> Result<vk::DescriptorSetLayout, Error> {
        let describe = |binding: &Binding| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(binding.number)
                .descriptor_type(binding.descriptor.ty())
                .descriptor_count(1)
                .stage_flags(stage)
        };
        let bindings: Vec<_> = bindings.iter().map(describe).collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        // SAFETY: the bindings outlive the call.
        unsafe {
            let made = self.context.raw.create_descriptor_set_layout(&info, None);
            self.own("vkCreateDescriptorSetLayout", made, ash::Device::destroy_descriptor_set_layout)
        }
    }

    /// A filled set, in a pool of its own.
    fn set(&self, layout: vk::DescriptorSetLayout, bindings: &[Binding]) -> Result<vk::DescriptorSet, Error> {
        let raw = &self.context.raw;
        // A pool must have room for something, even if the set is empty.
        let types = bindings.iter().map(|binding| binding.descriptor.ty()).chain([Type::STORAGE_BUFFER]);
        let sizes: Vec<_> = types.map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: 1 }).collect();
        // SAFETY: each structure outlives its call, and the pool has room for the one set.
        let set = unsafe {
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let made = raw.create_descriptor_pool(&info, None);
            let pool = self.own("vkCreateDescriptorPool", made, ash::Device::destroy_descriptor_pool)?;
            let info =
                vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(slice::from_ref(&layout));
            raw.allocate_descriptor_sets(&info).called("vkAllocateDescriptorSets")?[0]
        };

        let mut writes = Vec::new();
        for Binding { number, descriptor } in bindings {
            let write =
                vk::WriteDescriptorSet::default().dst_set(set).dst_binding(*number).descriptor_type(descriptor.ty());
            writes.push(match descriptor {
                Descriptor::Buffer(info) => write.buffer_info(slice::from_ref(info)),
                Descriptor::Image(_, info) => write.image_info(slice::from_ref(info)),
                Descriptor::Texels(_, view) => write.texel_buffer_view(slice::from_ref(view)),
            });
        }
        // SAFETY: the layout was made from these bindings, and the set is not in use.
        unsafe { raw.update_descriptor_sets(&writes, &[]) };
        Ok(set)
    }
}
