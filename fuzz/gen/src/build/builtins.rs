//! The built-in arguments, and the ids that are computed from them. An argument is added at its first use.

use airlift_air::entry::Builtin;
use airlift_air::ir::{BinaryOp, TypeId, Value};

use crate::features::Feature;
use crate::state::{Argument, Generator, Interface};

/// Whether a built-in has a component for each axis of the grid.
fn has_axes(builtin: Builtin) -> bool {
    use Builtin::*;
    match builtin {
        ThreadPositionInGrid
        | ThreadPositionInThreadgroup
        | ThreadgroupPositionInGrid
        | ThreadsPerGrid
        | ThreadgroupsPerGrid
        | ThreadsPerThreadgroup
        | DispatchThreadsPerThreadgroup => true,
        ThreadIndexInThreadgroup
        | ThreadIndexInSimdgroup
        | SimdgroupIndexInThreadgroup
        | SimdgroupsPerThreadgroup
        | DispatchSimdgroupsPerThreadgroup
        | ThreadsPerSimdgroup
        | ThreadExecutionWidth
        | ThreadIndexInQuadgroup
        | QuadgroupIndexInThreadgroup
        | QuadgroupsPerThreadgroup
        | DispatchQuadgroupsPerThreadgroup => false,
    }
}

impl Generator<'_> {
    /// A built-in as `i32`. `axis` is taken modulo the dimensions of those that have any.
    pub fn builtin(&mut self, builtin: Builtin, axis: u32) -> Value {
        let length = if has_axes(builtin) { self.interface.dimensions } else { 1 };
        let is_this_builtin = |argument: &Argument| matches!(argument, Argument::Builtin(it) if *it == builtin);
        let param = match self.interface.arguments.iter().position(is_this_builtin) {
            Some(position) => Value::Param(position as u32),
            None => {
                let narrow = self.has(Feature::NarrowInts) && self.rng.one_in(4);
                let ty = self.vector(if narrow { TypeId::I16 } else { TypeId::I32 }, length);
                self.add_argument(ty, Argument::Builtin(builtin))
            }
        };
        let component = self.extract(param, axis % length);
        self.resize(component, TypeId::I32)
    }

    /// The row-major index of a position in a box of this extent.
    fn flatten(&mut self, position: Builtin, extent: [u32; 3]) -> Value {
        let last = self.interface.dimensions - 1;
        let mut index = self.builtin(position, last);
        for axis in (0..last).rev() {
            let minor = self.builtin(position, axis);
            index = self.linear(index, extent[axis as usize], minor);
        }
        index
    }

    /// The index of this threadgroup in the grid.
    pub fn group_id(&mut self) -> Value {
        self.flatten(Builtin::ThreadgroupPositionInGrid, self.interface.groups)
    }

    /// The index of this thread in its threadgroup.
    pub fn local_id(&mut self) -> Value {
        self.builtin(Builtin::ThreadIndexInThreadgroup, 0)
    }

    /// The threads of this threadgroup, which are fewer at a ragged edge.
    pub fn local_count(&mut self) -> Value {
        let mut count = self.builtin(Builtin::ThreadsPerThreadgroup, 0);
        for axis in 1..self.interface.dimensions {
            let extent = self.builtin(Builtin::ThreadsPerThreadgroup, axis);
            count = self.binary(BinaryOp::Mul, count, extent);
        }
        count
    }

    /// An `i32` that no other thread has.
    pub fn thread_id(&mut self) -> Value {
        if let Some(id) = self.interface.thread_id {
            return id;
        }
        let id = self.in_prologue(Self::compute_thread_id);
        self.interface.thread_id = Some(id);
        id
    }

    fn compute_thread_id(&mut self) -> Value {
        let Interface { groups, dimensions, group_major, .. } = self.interface;
        if dimensions > 1 && group_major {
            let group = self.group_id();
            let local = self.local_id();
            return self.linear(group, self.interface.group_size(), local);
        }
        let size = self.interface.launch.threads_per_threadgroup;
        self.flatten(Builtin::ThreadPositionInGrid, [0, 1, 2].map(|axis| groups[axis] * size[axis]))
    }
}
