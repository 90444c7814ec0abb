//! A value for each input of a kernel: the form in which the search changes a launch.

use std::collections::BTreeMap;

use airdiff_case::Binding;

use crate::analysis::{Input, Kernel};
use crate::data::{BUFFER_LIMIT, Data, Distribution};
use crate::geometry::Geometry;
use crate::graphics::is_dispatched;
use crate::recipe::{Address, BufferRecipe, LENGTH_UNIT, Parameter, Recipe};
use crate::scalar::Scalar;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Candidate {
    pub geometry: Geometry,
    /// By the id of the input: an integer, or the bits of a float. Inputs that are not numbers have 0.
    pub values: Vec<i64>,
    /// The distribution of each buffer's data, by the position of the binding.
    pub distributions: Vec<Distribution>,
    /// The bytes before each buffer's start, by the position of the binding.
    pub offsets: Vec<usize>,
    pub alias: Option<Alias>,
    /// Decides the data of buffers, and all about textures, samplers and the draw.
    pub seed: u32,
}

/// Two bindings that are one buffer, by their positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Alias {
    /// The one whose data the buffer holds.
    pub owner: usize,
    pub other: usize,
}

impl Candidate {
    /// The launch before any buffer has grown.
    pub fn recipe(&self, kernel: &Kernel<'_>) -> Recipe {
        let bindings = kernel.bindings();
        let mut buffers: Vec<_> = (0..bindings.len()).map(|at| self.buffer(kernel, at)).collect();
        for binding in bindings {
            if let Some(parent) = binding.parent {
                buffers[parent.binding].add_address(Address { offset: parent.offset, buffer: binding.index });
            }
        }

        let mut constants = BTreeMap::<u32, Vec<u8>>::new();
        for (&input, &value) in kernel.inputs().iter().zip(&self.values) {
            match input {
                // The elements of a constant have consecutive ids, so they arrive in order.
                Input::Constant { index, scalar, .. } => {
                    constants.entry(index).or_default().extend(&value.to_le_bytes()[..scalar.size()]);
                }
                Input::Parameter { binding, offset, scalar } => {
                    buffers[binding].add_parameter(Parameter { offset, size: scalar.size(), value });
                }
                _ => {}
            }
        }

        let mut aliases = BTreeMap::new();
        if let Some(Alias { owner, other }) = self.alias {
            let end = buffers[other].offset + buffers[other].length;
            buffers[owner].reserve(end);
            let binding = Binding { buffer: bindings[owner].index, offset: self.offsets[other] as u64 };
            aliases.insert(bindings[other].index, binding);
        }

        let indices = bindings.iter().map(|binding| binding.index);
        let mut buffers: BTreeMap<_, _> = indices.zip(buffers).collect();
        buffers.retain(|index, _| !aliases.contains_key(index));
        Recipe {
            geometry: self.geometry,
            constants,
            buffers,
            aliases,
            threadgroup_memory: BTreeMap::new(),
            graphics: None,
        }
    }

    /// The buffer at one position, without its parameters and addresses.
    fn buffer(&self, kernel: &Kernel<'_>, at: usize) -> BufferRecipe {
        let binding = &kernel.bindings()[at];
        let seed = self.seed.wrapping_add(binding.index);
        // An output gets random bytes. A missing store would pass wherever the buffer held its result already, as half
        // of all truth values do.
        let data = if !kernel.uses.is_read[at] && is_dispatched(kernel.entry.stage) {
            Data { scalar: Scalar::U8, distribution: Distribution::Fine, seed }
        } else {
            Data { scalar: binding.scalar(), distribution: self.distributions[at], seed }
        };
        BufferRecipe::new(data, self.offsets[at], (binding.size as usize).clamp(LENGTH_UNIT, BUFFER_LIMIT))
    }
}
