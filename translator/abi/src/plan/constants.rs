//! The values of the specialization constants for a launch.

use super::descriptors::{BufferBinding, DESCRIPTOR_ALIGNMENT};
use super::error::PlanError;
use super::launch::Launch;
use crate::binding::{BUFFER_COUNT, SpecConstant};
use crate::handles::HandleRange;
use crate::{Access, FunctionConstant, Reflection};

/// The most words in the value of a function constant.
const CONSTANT_WORDS: u32 = 8;

/// Constants and their values. Those that the module does not declare are dropped at the end.
#[derive(Default)]
pub(super) struct Constants(Vec<(SpecConstant, u32)>);

impl Constants {
    /// The constants that say what a launch binds.
    pub(super) fn of(reflection: &Reflection, launch: &Launch) -> Result<Self, PlanError> {
        let mut constants = Self::default();
        for index in 0..BUFFER_COUNT {
            if !launch.buffers.contains_key(&index) {
                constants.set(SpecConstant::BufferUnbound(index), 1);
            }
        }
        for texture in &reflection.textures {
            if !launch.textures.contains_key(&texture.index) {
                constants.set(SpecConstant::TextureUnbound(texture.index), 1);
            }
        }
        // A launch may name any handle, and the id for a large one would be that of another constant.
        for (&index, traits) in launch.textures.range(..HandleRange::TEXTURES.all().end) {
            constants.set(SpecConstant::TextureOpaque(index), (!traits.alpha).into());
            constants.set(SpecConstant::TextureLastLevel(index), traits.levels.saturating_sub(1));
        }
        for &index in launch.pixel_samplers.range(..HandleRange::SAMPLERS.all().end) {
            constants.set(SpecConstant::SamplerPixels(index), 1);
        }
        for argument in &reflection.threadgroup_arguments {
            constants.set(SpecConstant::ThreadgroupLength(argument.index), launch.length_units(argument.index));
        }
        for constant in &reflection.function_constants {
            if let Some(bytes) = launch.constants.get(&constant.index) {
                constants.set_function_constant(constant, bytes)?;
            }
        }
        Ok(constants)
    }

    pub(super) fn set(&mut self, constant: SpecConstant, value: u32) {
        self.0.push((constant, value));
    }

    fn set_function_constant(&mut self, constant: &FunctionConstant, bytes: &[u8]) -> Result<(), PlanError> {
        let &FunctionConstant { index, size, .. } = constant;
        // A vector of three may come with the padding that makes it four.
        if bytes.len() != size as usize && bytes.len() != (size as usize).next_power_of_two() {
            return Err(PlanError::ConstantSize { index, size, given: bytes.len() });
        }
        if constant.value.as_ref().is_some_and(|folded| !bytes.starts_with(folded)) {
            return Err(PlanError::ConstantFolded(index));
        }
        self.set(SpecConstant::ConstantDefined(index), 1);
        for (word, chunk) in (0..CONSTANT_WORDS).zip(bytes.chunks(4)) {
            let mut padded = [0; 4];
            padded[..chunk.len()].copy_from_slice(chunk);
            self.set(SpecConstant::ConstantWord { index, word }, u32::from_le_bytes(padded));
        }
        Ok(())
    }

    /// Adds how far each bound buffer starts after its descriptor.
    pub(super) fn set_leftovers(&mut self, reflection: &Reflection, launch: &Launch, descriptors: &[BufferBinding]) {
        for &BufferBinding { binding, range } in descriptors {
            if let (Some(bound), Some(range)) = (launch.buffers.get(&binding), range) {
                self.set(SpecConstant::BufferLeftover(binding), (bound.offset - range.offset) as u32);
            }
        }
        // A module may test the alignment of a buffer that it never accesses.
        for buffer in reflection.buffers.iter().filter(|buffer| buffer.access == Access::Unused) {
            if let Some(bound) = launch.buffers.get(&buffer.index) {
                self.set(SpecConstant::BufferLeftover(buffer.index), (bound.offset % DESCRIPTOR_ALIGNMENT) as u32);
            }
        }
    }

    /// The id and value of each constant of the pipeline with these sizes.
    pub(super) fn for_pipeline(
        &self,
        reflection: &Reflection,
        workgroup_size: [u32; 3],
        threadgroup_size: [u32; 3],
    ) -> Vec<(u32, u32)> {
        let workgroup = (0..).map(SpecConstant::WorkgroupSize).zip(workgroup_size);
        let threadgroup = (0..).map(SpecConstant::ThreadgroupSize).zip(threadgroup_size);
        let all = workgroup.chain(threadgroup).chain(self.0.iter().copied());
        all.map(|(constant, value)| (constant.id_among(&reflection.renumbered_constants), value))
            .filter(|(id, _)| reflection.specialization_constants.contains(id))
            .collect()
    }
}
