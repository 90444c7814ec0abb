//! The inputs of every entry point, each decoded alone. This describes a function that is refused as a whole, too.

use super::argument::Decoder;
use super::kind::FunctionKind;
use super::node::Node;
use super::role::Argument;
use crate::ir::{FuncId, MdId, MdOperand, Module};

/// A parameter of an entry point, and its metadata.
pub(crate) struct Input {
    pub function: FuncId,
    pub position: usize,
    pub node: MdId,
    pub argument: Argument,
}

/// The inputs whose metadata is understood.
pub(crate) fn inputs(module: &Module) -> Vec<Input> {
    let mut decoder = Decoder::new(module);
    let mut inputs = Vec::new();
    let lists = module.metadata.named.iter().filter(|(name, _)| FunctionKind::of_list(name).is_some());
    for &entry in lists.flat_map(|(_, entries)| entries) {
        // An entry point is its function, its outputs and its inputs.
        let entry = Node::new(module, entry);
        let (Some(function), Some(list)) = (entry.function(0), entry.node(2)) else { continue };
        let params = &module.functions[function].params;
        for operand in list.first(params.len()).operands {
            let &MdOperand::Node(node) = operand else { continue };
            let keys = Node::new(module, node);
            if let Some(position) = keys.number(0).map(|position| position as usize)
                && let Some(param) = params.get(position)
                && let Ok(argument) = decoder.argument(keys.skip(1), Some(param), 0)
            {
                inputs.push(Input { function, position, node, argument });
            }
        }
    }
    inputs
}
