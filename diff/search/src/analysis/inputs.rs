//! The things about a launch that the search can change, each with a small id.

use airlift_air::entry::Builtin;
use rustc_hash::FxHashMap;

use super::set::{InputId, InputSet};
use crate::scalar::Scalar;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Input {
    /// A thread's position in its threadgroup, along an axis.
    Thread(usize),
    /// A threadgroup's position in the grid, along an axis.
    Group(usize),
    /// A thread's index in its threadgroup, or its place among the simdgroups.
    Lane,
    /// The size of a threadgroup, along an axis.
    GroupSize(usize),
    /// The number of threadgroups, along an axis.
    GroupCount(usize),
    /// An element of the function constant with this Metal index.
    Constant { index: u32, element: usize, scalar: Scalar },
    /// A number in a buffer that is chosen on its own, such as a size or a stride.
    Parameter { binding: usize, offset: usize, scalar: Scalar },
    /// The rest of a buffer.
    Data { binding: usize },
}

impl Input {
    /// The type, if it is a single number.
    pub fn scalar(self) -> Option<Scalar> {
        match self {
            Self::Constant { scalar, .. } | Self::Parameter { scalar, .. } => Some(scalar),
            _ => None,
        }
    }

    /// Whether threads see different values.
    pub fn varies(self) -> bool {
        matches!(self, Self::Thread(_) | Self::Group(_) | Self::Lane)
    }
}

/// The inputs that have been discovered, each at the position of its id.
#[derive(Default)]
pub(super) struct Inputs {
    all: Vec<Input>,
    ids: FxHashMap<Input, InputId>,
    /// The inputs that differ between threads.
    pub varying: InputSet,
}

impl Inputs {
    pub fn all(&self) -> &[Input] {
        &self.all
    }

    /// The set of this input alone. It is empty once a set has no room for more inputs: the search then does not follow
    /// or choose this one, and a parameter gets its value from its buffer's data.
    pub fn intern(&mut self, input: Input) -> InputSet {
        if !self.ids.contains_key(&input) && self.all.len() < InputSet::CAPACITY {
            self.ids.insert(input, self.all.len());
            self.all.push(input);
        }
        let set = InputSet::from_iter(self.ids.get(&input).copied());
        if input.varies() {
            self.varying |= set;
        }
        set
    }

    /// The inputs behind one element of a built-in value.
    pub fn builtin(&mut self, builtin: Builtin, axis: usize) -> InputSet {
        use Builtin::*;
        let axis = axis.min(2);
        let inputs: &[Input] = match builtin {
            ThreadPositionInGrid => &[Input::Thread(axis), Input::Group(axis)],
            ThreadPositionInThreadgroup => &[Input::Thread(axis)],
            ThreadgroupPositionInGrid => &[Input::Group(axis)],
            ThreadsPerGrid => &[Input::GroupSize(axis), Input::GroupCount(axis)],
            ThreadgroupsPerGrid => &[Input::GroupCount(axis)],
            ThreadsPerThreadgroup | DispatchThreadsPerThreadgroup => &[Input::GroupSize(axis)],
            SimdgroupsPerThreadgroup
            | DispatchSimdgroupsPerThreadgroup
            | QuadgroupsPerThreadgroup
            | DispatchQuadgroupsPerThreadgroup => &[Input::GroupSize(0)],
            ThreadsPerSimdgroup | ThreadExecutionWidth => &[],
            ThreadIndexInThreadgroup
            | ThreadIndexInSimdgroup
            | SimdgroupIndexInThreadgroup
            | ThreadIndexInQuadgroup
            | QuadgroupIndexInThreadgroup => &[Input::Lane],
        };
        inputs.iter().fold(InputSet::EMPTY, |set, &input| set | self.intern(input))
    }
}
