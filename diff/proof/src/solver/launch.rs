//! The sizes and positions that a launch gives a thread, with what always holds between them.

use airlift_abi::binding::SpecConstant;
use spirv::BuiltIn;

use super::circuit::{Bit, Circuit};
use super::numbers::{Number, constant, resized};
use crate::premises::{MAX_THREADS, Premises};

const WORD: usize = 32;
/// The bits of a number up to [`MAX_THREADS`].
const SIZE_BITS: usize = MAX_THREADS.ilog2() as usize + 1;

/// Each number is a word.
pub(super) struct Launch {
    threadgroup_size: [Number; 3],
    workgroup_size: [Number; 3],
    local_id: [Number; 3],
    local_index: Number,
    /// Whether the numbers are those of some launch.
    pub is_possible: Bit,
}

impl Launch {
    pub fn new(circuit: &mut Circuit, premises: &Premises) -> Self {
        let mut small = || resized(&circuit.inputs(SIZE_BITS), WORD, false);
        let threadgroup_size = [(); 3].map(|()| small());
        let mut workgroup_size = [(); 3].map(|()| small());
        let local_id = [(); 3].map(|()| small());
        let local_index = small();

        // Each product is checked before it is cut short, so that none overflows.
        let mut facts = Vec::new();
        let mut threads = constant(1, WORD);
        for size in &threadgroup_size {
            threads = circuit.multiply(&threads, size);
            facts.push(circuit.any(size));
            facts.push(circuit.less(&threads, &constant(MAX_THREADS + 1, WORD)));
            threads[SIZE_BITS..].fill(Bit::FALSE);
        }
        // A workgroup that is padded to whole subgroups has one dimension, and more threads than the threadgroup.
        if premises.is_padded {
            workgroup_size[1..].fill(constant(1, WORD));
            threads.clone_from(&workgroup_size[0]);
        }
        facts.push(circuit.less(&local_index, &threads));
        for (id, size) in local_id.iter().zip(&workgroup_size) {
            facts.push(circuit.less(id, size));
        }
        let is_possible = facts.into_iter().fold(Bit::TRUE, |all, fact| circuit.and(all, fact));
        Self { threadgroup_size, workgroup_size, local_id, local_index, is_possible }
    }

    /// The specialization constant with a `constantID`, if it is one of the sizes.
    pub fn constant(&self, id: u32) -> Option<Number> {
        let threadgroup = (0..).map(SpecConstant::ThreadgroupSize).zip(&self.threadgroup_size);
        let workgroup = (0..).map(SpecConstant::WorkgroupSize).zip(&self.workgroup_size);
        threadgroup.chain(workgroup).find(|(constant, _)| constant.id() == id).map(|(_, size)| size.clone())
    }

    /// Whether a built-in input is one of the positions.
    pub fn has(builtin: BuiltIn) -> bool {
        matches!(builtin, BuiltIn::LocalInvocationId | BuiltIn::LocalInvocationIndex)
    }

    /// All components of such an input.
    pub fn builtin(&self, builtin: BuiltIn) -> Option<Number> {
        match builtin {
            BuiltIn::LocalInvocationId => Some(self.local_id.concat()),
            BuiltIn::LocalInvocationIndex => Some(self.local_index.clone()),
            _ => None,
        }
    }
}
