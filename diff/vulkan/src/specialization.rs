//! Specialization constants in the form that Vulkan takes.

use ash::vk;

pub(crate) struct Specialization {
    entries: Vec<vk::SpecializationMapEntry>,
    data: Vec<u8>,
}

impl Specialization {
    /// From the id and the value of each constant.
    pub fn new(constants: &[(u32, u32)]) -> Self {
        let mut entries = Vec::new();
        let mut data = Vec::new();
        for &(constant_id, value) in constants {
            entries.push(vk::SpecializationMapEntry { constant_id, offset: data.len() as u32, size: size_of::<u32>() });
            data.extend(value.to_ne_bytes());
        }
        Self { entries, data }
    }

    pub fn info(&self) -> vk::SpecializationInfo<'_> {
        vk::SpecializationInfo::default().map_entries(&self.entries).data(&self.data)
    }
}
