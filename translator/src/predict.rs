//! What the pointer analysis predicts, in AIR's own terms, so that a test can compare it with what a run does.

use std::collections::BTreeMap;

use airlift_air::ir::{FuncId, GlobalId, InstId, Module, Type};

use crate::lir::{ObjectId, ObjectKind};
use crate::pointers::{Objects, PointsTo, accessed_operands};

/// Something that an access may reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// The buffer at a Metal index.
    Buffer(u32),
    /// Whatever a device address leads to, which may be any buffer.
    DeviceMemory,
    /// The threadgroup argument at a Metal index.
    Threadgroup(u32),
    /// A global.
    Global(GlobalId),
    /// An alloca of the same function.
    Alloca(InstId),
    /// A texture or sampler argument, or an array of them.
    Handles,
}

/// The candidates of every access.
#[derive(Clone, Debug)]
pub struct Prediction {
    /// The module after the passes on AIR, which the ids refer to.
    pub module: Module,
    /// By function, instruction and position of the operand.
    pub accesses: BTreeMap<(FuncId, InstId, usize), Vec<Reach>>,
}

impl Prediction {
    pub(crate) fn new(module: Module, objects: &Objects, functions: &[FuncId], points: &[PointsTo]) -> Self {
        let mut accesses = BTreeMap::new();
        for (&id, points) in functions.iter().zip(points) {
            let function = &module.functions[id];
            let globals = module.globals.keys().map(|global| (objects.of_global(global), Reach::Global(global)));
            let allocas = points.allocas.iter().filter_map(|(inst, &object)| Some((object?, Reach::Alloca(inst))));
            let variables: BTreeMap<ObjectId, Reach> = globals.chain(allocas).collect();
            let reach = |object: ObjectId| match objects.table[object].kind {
                ObjectKind::Buffer { index, .. } => Reach::Buffer(index),
                ObjectKind::Addresses => Reach::DeviceMemory,
                ObjectKind::SharedArgument(index) => Reach::Threadgroup(index),
                _ => variables.get(&object).copied().unwrap_or(Reach::Handles),
            };
            for (inst_id, inst) in function.instructions() {
                for &position in accessed_operands(&module, inst) {
                    let pointer = inst.args[position];
                    let Type::Pointer(space) = module.types[module.type_of(function, pointer)] else { continue };
                    let candidates = points.candidates(objects, pointer, space);
                    accesses.insert((id, inst_id, position), candidates.objects().map(reach).collect());
                }
            }
        }
        Self { module, accesses }
    }
}
