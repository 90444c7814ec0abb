//! What the pointer analysis predicts, in AIR's own terms, so that it can be printed and compared with what a run does.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use airlift_air::ir::{FuncId, GlobalId, InstId, Module, Type};
use airlift_air::print;

use crate::analysis::pointers::{PointsTo, accessed_operands};
use crate::lir::{ObjectId, ObjectKind};
use crate::resources::Objects;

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
    /// Why the function needs device addresses, if it does.
    pub needs_addresses: Option<&'static str>,
}

impl Prediction {
    pub(super) fn new(module: &Module, objects: &Objects, functions: &[FuncId], points_to: &[PointsTo]) -> Self {
        let mut accesses = BTreeMap::new();
        for (&id, points_to) in functions.iter().zip(points_to) {
            let function = &module.functions[id];
            let globals = module.globals.keys().map(|global| (objects.of_global(global), Reach::Global(global)));
            let allocas = points_to.allocas.iter().filter_map(|(inst, &object)| Some((object?, Reach::Alloca(inst))));
            let variables: BTreeMap<ObjectId, Reach> = globals.chain(allocas).collect();
            let reach = |object: ObjectId| match objects.table[object].kind {
                ObjectKind::Buffer { index, .. } => Reach::Buffer(index),
                ObjectKind::Addresses => Reach::DeviceMemory,
                ObjectKind::SharedArgument(index) => Reach::Threadgroup(index),
                // One of these that is neither a global nor an alloca is the array of an argument's handles.
                ObjectKind::Shared | ObjectKind::Private(_) | ObjectKind::Constant(_) => {
                    variables.get(&object).copied().unwrap_or(Reach::Handles)
                }
                ObjectKind::Texture(_) | ObjectKind::Sampler(_) => Reach::Handles,
                // These are the translator's own, so no pointer of the AIR is in them.
                ObjectKind::AddressTable | ObjectKind::Exchange => Reach::Handles,
            };
            for (inst_id, inst) in function.instructions() {
                for &position in accessed_operands(module, inst) {
                    let pointer = inst.args[position];
                    let Type::Pointer(space) = module.types[module.type_of(function, pointer)] else { continue };
                    let candidates = points_to.candidates(objects, pointer, space);
                    accesses.insert((id, inst_id, position), candidates.objects().map(reach).collect());
                }
            }
        }
        let needs_addresses = points_to.iter().find_map(|points_to| points_to.needs_addresses);
        Self { module: module.clone(), accesses, needs_addresses }
    }
}

/// Each access, with its candidates under it.
impl Display for Prediction {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let module = &self.module;
        for (&(function, access, _), candidates) in &self.accesses {
            let function = &module.functions[function];
            writeln!(f, "{}", print::instruction(module, function, access))?;
            for candidate in candidates {
                match *candidate {
                    Reach::Buffer(index) => writeln!(f, "    buffer {index}"),
                    Reach::DeviceMemory => writeln!(f, "    any device address"),
                    Reach::Threadgroup(index) => writeln!(f, "    threadgroup argument {index}"),
                    Reach::Global(global) => writeln!(f, "    @{}", module.globals[global].name),
                    Reach::Alloca(alloca) => writeln!(f, "    {}", print::instruction(module, function, alloca)),
                    Reach::Handles => writeln!(f, "    a texture or sampler"),
                }?;
            }
        }
        match self.needs_addresses {
            Some(reason) => writeln!(f, "; It needs device addresses: {reason}."),
            None => Ok(()),
        }
    }
}
