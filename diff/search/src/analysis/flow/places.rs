//! Places in buffers whose part shows only when all facts are known.
//!
//! A load of a pointer is an address, and a load from the `constant` address space is a parameter. But a host may also
//! pass an address as a `ulong`, and keep sizes or offsets in `device` memory beside its data. Such a place is known by
//! what becomes of its value, and the analysis then starts again with that knowledge.

use std::collections::BTreeSet;

use airlift_air::ir::{CastOp, Op, Type};

use super::leaves::leaf;
use super::state::Flow;
use crate::analysis::buffers::Parent;
use crate::analysis::fact::Object;
use crate::analysis::inputs::Input;
use crate::analysis::uses::Uses;
use crate::scalar::Scalar;

/// The most parameters in `device` memory. A set of inputs must have room left for the others.
const MAX_DEVICE_PARAMETERS: usize = 64;

/// A place in a buffer. Positions of bindings change from one round to the next, so a buffer goes by the way to it: the
/// Metal index of an argument, and then the offset of each address. The place's own offset comes last.
pub(super) type Path = Vec<u64>;

/// What earlier rounds of the analysis have learnt.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Places {
    /// The integers that become pointers.
    pub addresses: BTreeSet<Path>,
    /// The integers in `device` memory that are chosen one by one.
    pub parameters: BTreeSet<Path>,
    /// Those that were tried as parameters, and bear on no address or branch.
    data: BTreeSet<Path>,
}

impl Flow<'_> {
    pub(super) fn path(&self, place: Parent) -> Path {
        let binding = &self.bindings[place.binding];
        let mut path = binding.parent.map_or_else(|| vec![binding.index.into()], |parent| self.path(parent));
        path.push(place.offset);
        path
    }

    /// What is known after this round.
    pub(super) fn learn(&self) -> Places {
        let mut places = self.places.clone();
        places.addresses.extend(self.integer_addresses());
        if !places.parameters.is_empty() {
            let uses = Uses::new(self);
            for (&input, uses) in self.inputs.all().iter().zip(&uses.of) {
                if let Some(path) = self.parameter_path(input)
                    && !(uses.addresses || uses.decides)
                    && places.parameters.remove(&path)
                {
                    places.data.insert(path);
                }
            }
        }
        for path in self.fixed_device_loads() {
            if !places.data.contains(&path) && places.parameters.len() < MAX_DEVICE_PARAMETERS {
                places.parameters.insert(path);
            }
        }
        places
    }

    fn parameter_path(&self, input: Input) -> Option<Path> {
        let Input::Parameter { binding, offset, .. } = input else { return None };
        Some(self.path(Parent { binding, offset: offset as u64 }))
    }

    /// The 64-bit parameters that are cast to pointers.
    fn integer_addresses(&self) -> Vec<Path> {
        let inputs = self.inputs.all();
        let wide_path = |id: usize| {
            let is_wide = matches!(inputs[id].scalar(), Some(Scalar::I64 | Scalar::U64));
            self.parameter_path(inputs[id]).filter(|_| is_wide)
        };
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
    fn fixed_device_loads(&self) -> Vec<Path> {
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
