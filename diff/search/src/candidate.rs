//! A value for each input of a kernel.

use std::collections::BTreeMap;

use airdiff_case::Binding;
use airlift_abi::Stage;

use crate::aliasing::Alias;
use crate::analysis::{Input, Kernel};
use crate::data::{Data, Palette};
use crate::geometry::Geometry;
use crate::recipe::{BUFFER_LIMIT, Fill, Recipe};
use crate::scalar::Scalar;

/// Every buffer has this many bytes, so that none is empty.
const LEAST_LENGTH: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Candidate {
    pub geometry: Geometry,
    /// By the id of the input: an integer, or the bits of a float. Inputs that are not numbers have 0.
    pub values: Vec<i64>,
    /// By the position of the binding.
    pub palettes: Vec<Palette>,
    /// Likewise, in bytes.
    pub offsets: Vec<usize>,
    pub alias: Option<Alias>,
    pub seed: u32,
}

impl Candidate {
    /// The launch before any buffer has grown.
    pub fn recipe(&self, kernel: &Kernel<'_>) -> Recipe {
        let bindings = kernel.bindings();
        let mut fills: Vec<_> = (bindings.iter().zip(&self.palettes).zip(&self.offsets))
            .map(|((binding, &palette), &offset)| Fill {
                offset,
                data: Data { scalar: binding.scalar(), palette, seed: self.seed.wrapping_add(binding.index) },
                length: (binding.size as usize).clamp(LEAST_LENGTH, BUFFER_LIMIT),
                words: Vec::new(),
                pointers: Vec::new(),
            })
            .collect();
        // A missing store would pass wherever the buffer held its result already, as half of all truth values do.
        let outputs = fills.iter_mut().zip(&kernel.uses.is_read).filter(|(_, is_read)| !**is_read);
        for (fill, _) in outputs.filter(|_| kernel.entry.stage == Stage::Kernel) {
            (fill.data.scalar, fill.data.palette) = (Scalar::U8, Palette::Fine);
        }
        for (binding, (parent, at)) in bindings.iter().filter_map(|binding| Some((binding, binding.parent?))) {
            fills[parent].pointers.push((at, binding.index));
            fills[parent].length = fills[parent].length.max(at as usize + 8);
        }
        let mut constants = BTreeMap::<u32, Vec<u8>>::new();
        for (&input, &value) in kernel.inputs().iter().zip(&self.values) {
            match input {
                Input::Constant { index, scalar, .. } => {
                    constants.entry(index).or_default().extend(&value.to_le_bytes()[..scalar.size()]);
                }
                Input::Word { binding, offset, scalar } => {
                    fills[binding].words.push((offset, scalar.size(), value));
                    fills[binding].length = fills[binding].length.max(offset + scalar.size());
                }
                _ => {}
            }
        }
        if let Some(Alias { owner, other }) = self.alias {
            fills[owner].length = fills[owner].length.max(fills[other].offset + fills[other].length);
        }
        fills.iter_mut().for_each(|fill| fill.length = fill.length.next_multiple_of(LEAST_LENGTH));
        let mut buffers: BTreeMap<_, _> = bindings.iter().map(|binding| binding.index).zip(fills).collect();
        let mut aliases = BTreeMap::new();
        if let Some(Alias { owner, other }) = self.alias {
            let binding = Binding { buffer: bindings[owner].index, offset: self.offsets[other] as u64 };
            buffers.remove(&bindings[other].index);
            aliases.insert(bindings[other].index, binding);
        }
        Recipe {
            geometry: self.geometry,
            constants,
            buffers,
            aliases,
            threadgroup_memory: BTreeMap::new(),
            scenery: None,
        }
    }
}
