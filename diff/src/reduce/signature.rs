//! Edits of the entry point's parameters and of the metadata.

use std::collections::HashSet;

use airlift_air::entry::{Location, Role};
use airlift_air::ir::{ConstantKind, MdId, MdOperand, Module, Param, TypeId, Value};

use super::{Candidate, tidy};
use crate::Subject;

const GATE: &str = "air.function_constant";

/// The node that lists the entry point's inputs.
fn input_list(Subject { module, entry, .. }: &Subject) -> Option<MdId> {
    let is_entry = |operand: &MdOperand| matches!(operand, MdOperand::Const(id) if module.constants[*id].kind == ConstantKind::Function(entry.function));
    let listed = module.metadata.list(&format!("air.{}", entry.stage.keyword()));
    listed.iter().find_map(|&node| match &module.metadata.nodes[node][..] {
        [function, _, MdOperand::Node(inputs), ..] if is_entry(function) => Some(*inputs),
        _ => None,
    })
}

pub(super) fn number(module: &mut Module, value: u32) -> MdOperand {
    MdOperand::Const(module.scalar(TypeId::I32, value.into()))
}

/// Adds a parameter with the metadata that follows its position.
pub(super) fn add_parameter(subject: &mut Subject, ty: TypeId, description: Vec<MdOperand>) -> Option<Value> {
    let list = input_list(subject)?;
    let module = &mut subject.module;
    let params = &mut module.functions[subject.entry.function].params;
    let position = params.len() as u32;
    params.push(Param::new(ty));
    let node = [number(module, position)].into_iter().chain(description).collect();
    let node = module.metadata.nodes.push(node);
    // An empty list may be shared with the outputs, which is why a kernel without inputs gets none.
    (position > 0).then(|| module.metadata.nodes[list].push(MdOperand::Node(node)))?;
    Some(Value::Param(position))
}

pub(super) fn unused_parameters(Candidate { subject, .. }: &Candidate) -> Vec<u32> {
    let function = &subject.module.functions[subject.entry.function];
    let operands = function.instructions().flat_map(|(_, inst)| inst.args.iter().copied());
    let used: HashSet<_> = operands.chain(function.blocks.values().filter_map(|it| it.terminator.operand())).collect();
    (0..function.params.len() as u32).filter(|&position| !used.contains(&Value::Param(position))).collect()
}

/// Removes parameters, and what the launch binds to them.
pub(super) fn drop_parameters(Candidate { subject, case }: &mut Candidate, dropped: &[u32]) {
    let Some(list) = input_list(subject) else { return };
    let (module, launch) = (&mut subject.module, &mut case.launch);
    let renumbered = |position: u32| position - dropped.iter().filter(|&&it| it < position).count() as u32;
    let function = &mut module.functions[subject.entry.function];
    tidy::map_operands(
        function,
        |value| if let Value::Param(at) = value { Value::Param(renumbered(at)) } else { value },
    );
    let params = std::mem::take(&mut function.params).into_iter().zip(0..);
    function.params = params.filter(|(_, position)| !dropped.contains(position)).map(|it| it.0).collect();

    for input in std::mem::take(&mut module.metadata.nodes[list]) {
        let MdOperand::Node(node) = input else { continue };
        let mut operands = module.metadata.nodes[node].clone();
        let Some(&MdOperand::Const(position)) = operands.first() else { continue };
        let position = module.constants.bits(Value::Const(position)).unwrap_or(0) as u32;
        if !dropped.contains(&position) {
            operands[0] = number(module, renumbered(position));
            let node = module.metadata.nodes.push(operands);
            module.metadata.nodes[list].push(MdOperand::Node(node));
        }
    }
    let mut pointees: HashSet<_> = launch.buffers.values().flat_map(|it| &it.pointers).map(|it| it.buffer).collect();
    let kept = (0..).zip(&subject.entry.inputs).filter(|(position, _)| !dropped.contains(position));
    let kept: Vec<_> = kept.map(|(_, input)| &input.role).collect();
    let names = |location, index| matches!(location, Location::Computed(_)) || location == Location::Fixed(index);
    let is_named = |index| kept.iter().any(|it| matches!(it, Role::Buffer(it) if names(it.resource.location, index)));
    launch.aliases.retain(|&index, _| is_named(index));
    pointees.extend(launch.aliases.values().map(|alias| alias.buffer));
    launch.buffers.retain(|&index, _| pointees.contains(&index) || is_named(index));
    launch.threadgroup_memory.retain(|&index, _| {
        kept.iter().any(|it| matches!(it, Role::Threadgroup(it) if names(it.resource.location, index)))
    });
}

/// Each node of a named list, by the list's position, apart from the entry point and the version.
pub(super) fn listed_metadata(Candidate { subject, .. }: &Candidate) -> Vec<(usize, MdId)> {
    let (metadata, inputs) = (&subject.module.metadata, input_list(subject).map(MdOperand::Node));
    let lists = metadata.named.iter().enumerate().filter(|(_, (name, _))| name != "air.version");
    let nodes = lists.flat_map(|(list, (_, nodes))| nodes.iter().map(move |&node| (list, node)));
    nodes.filter(|&(_, node)| metadata.nodes[node].get(2) != inputs.as_ref()).collect()
}

pub(super) fn drop_metadata(candidate: &mut Candidate, dropped: &[(usize, MdId)]) {
    for &(list, node) in dropped {
        candidate.subject.module.metadata.named[list].1.retain(|&it| it != node);
    }
}

/// The arguments that exist only if a function constant says so.
pub(super) fn gates(candidate: &Candidate) -> Vec<MdId> {
    let is_gated = |operands: &[MdOperand]| matches!(operands, [_, MdOperand::String(key), _, ..] if &**key == GATE);
    candidate.subject.module.metadata.nodes.iter().filter(|(_, operands)| is_gated(operands)).map(|it| it.0).collect()
}

pub(super) fn drop_gates(candidate: &mut Candidate, gated: &[MdId]) {
    for &node in gated {
        candidate.subject.module.metadata.nodes[node].drain(1..3);
    }
}
