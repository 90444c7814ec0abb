//! Finds the [places](super::places) that the code treats as addresses or as parameters.

use airlift_air::ir::{BinaryOp, CastOp, Op, Type};

use super::leaves::leaf;
use super::places::Path;
use super::state::Flow;
use crate::analysis::buffers::Parent;
use crate::analysis::fact::Object;
use crate::analysis::inputs::Input;
use crate::analysis::set::InputId;
use crate::scalar::Scalar;

impl Flow<'_> {
    pub(super) fn path(&self, place: Parent) -> Path {
        let binding = &self.bindings[place.binding];
        let mut path = binding.parent.map_or_else(|| vec![binding.index.into()], |parent| self.path(parent));
        path.push(place.offset);
        path
    }

    pub fn parameter_path(&self, input: Input) -> Option<Path> {
        let Input::Parameter { binding, offset, .. } = input else { return None };
        Some(self.path(Parent { binding, offset: offset as u64 }))
    }

    /// The place of an input, if it is a 64-bit parameter.
    fn wide_path(&self, id: InputId) -> Option<Path> {
        let input = self.inputs.all()[id];
        self.parameter_path(input).filter(|_| matches!(input.scalar(), Some(Scalar::I64 | Scalar::U64)))
    }

    /// The 64-bit parameters whose upper half is taken on its own.
    pub fn packed_pairs(&self) -> Vec<Path> {
        let mut paths = Vec::new();
        for (id, function) in self.functions() {
            for (_, inst) in function.instructions() {
                if let Op::Binary(BinaryOp::LShr | BinaryOp::AShr, _) = inst.op
                    && self.module.constants.bits(inst.args[1]) == Some(32)
                {
                    paths.extend(self.whole(id, inst.args[0]).same.iter().filter_map(|id| self.wide_path(id)));
                }
            }
        }
        paths
    }

    /// The 64-bit parameters that are cast to pointers.
    pub fn integer_addresses(&self) -> Vec<Path> {
        let wide_path = |id| self.wide_path(id);
        let mut paths = Vec::new();
        for (id, function) in self.functions() {
            for (_, inst) in function.instructions().filter(|(_, inst)| inst.op == Op::Cast(CastOp::IntToPtr)) {
                let number = self.whole(id, inst.args[0]);
                if !number.same.is_empty() {
                    paths.extend(number.same.iter().filter_map(wide_path));
                } else if number.targets.is_empty() {
                    // One term of a sum is the address, and it makes no difference which.
                    paths.extend(number.terms.iter().find_map(wide_path));
                }
            }
        }
        paths
    }

    /// The places in `device` memory from which a single integer is loaded, whatever the thread and the iteration.
    pub fn fixed_device_loads(&self) -> Vec<Path> {
        let types = &self.module.types;
        let mut paths = Vec::new();
        for (id, function) in self.functions() {
            for (_, inst) in function.instructions().filter(|(_, inst)| matches!(inst.op, Op::Load { .. })) {
                let targets = self.whole(id, inst.args[0]).targets;
                let leaves = (0..self.width(inst.ty)).map(|position| leaf(types, inst.ty, position));
                for integer in leaves.filter(|leaf| matches!(types[leaf.ty], Type::Int(32 | 64))) {
                    for target in targets.iter().map(|target| target.moved(integer.offset, 0)) {
                        if let Object::Buffer(binding) = target.object
                            && let (Ok(offset), 0) = (u64::try_from(target.offset), target.step)
                            && !self.bindings[binding].constant
                        {
                            paths.push(self.path(Parent { binding, offset }));
                        }
                    }
                }
            }
        }
        paths
    }
}
