//! Finds an entry point's metadata and its buffer arguments, for the code that gives a function new parameters.
//!
//! AIR describes an entry point as `!{function, outputs, inputs, ...}`. `inputs` lists a node for each parameter, and
//! that node starts with the parameter's position.

use airdiff_case::Launch;
use airlift_abi::binding::BUFFER_COUNT;
use airlift_air::entry::{Entry, Location, Role};
use airlift_air::ir::{ConstantKind, MdId, MdOperand, Module, TypeId};

/// The position of `outputs` in the node of an entry point.
pub(crate) const OUTPUTS_OPERAND: usize = 1;
/// The position of `inputs` there.
pub(crate) const INPUTS_OPERAND: usize = 2;

/// The node that describes an entry point.
pub(crate) fn entry_node(module: &Module, entry: &Entry) -> Option<MdId> {
    let describes_entry = |&node: &MdId| match module.metadata.nodes[node].first() {
        Some(&MdOperand::Const(function)) => module.constants[function].kind == ConstantKind::Function(entry.function),
        _ => false,
    };
    module.metadata.list(&format!("air.{}", entry.stage.keyword())).iter().copied().find(describes_entry)
}

/// The node that lists an entry point's inputs.
pub(crate) fn input_list(module: &Module, entry: &Entry) -> Option<MdId> {
    match module.metadata.nodes[entry_node(module, entry)?].get(INPUTS_OPERAND) {
        Some(&MdOperand::Node(inputs)) => Some(inputs),
        _ => None,
    }
}

pub(crate) fn number(module: &mut Module, value: u32) -> MdOperand {
    MdOperand::Const(module.scalar(TypeId::I32, value.into()))
}

pub(crate) fn text(text: &str) -> MdOperand {
    MdOperand::String(text.into())
}

/// Whether an argument is the buffer at this Metal index.
pub(crate) fn is_buffer_at(role: &Role, index: u32) -> bool {
    matches!(role, Role::Buffer(buffer) if buffer.resource.location == Location::Fixed(index))
}

/// The Metal indices at which the function takes no buffer and the launch binds none, in rising order.
pub(crate) fn free_buffer_indices(entry: &Entry, launch: &Launch) -> impl Iterator<Item = u32> {
    (0..BUFFER_COUNT).filter(move |&index| {
        let is_argument = entry.inputs.iter().any(|input| is_buffer_at(&input.role, index));
        !is_argument && launch.binding(index).is_none()
    })
}
