//! Holds a program to the rules of its phase.
//!
//! Tests and fuzzing run this after every pass, so a pass that breaks a rule is named at once. Without it the first
//! sign would be invalid SPIR-V, or a wrong result, several passes later.

mod fault;
mod graph;
mod signature;
mod tree;

use cranelift_entity::EntitySet;

use super::function::{Body, Function, Origin};
use super::ids::{FuncRef, Val};
use super::op::Op;
use super::phase::Phase;
use super::program::{Memory, Program};
use fault::{Fault, Malformed};

pub(crate) fn verify(program: &Program) -> Result<(), Malformed> {
    check_memory(&program.memory).map_err(|fault| Malformed { function: None, fault })?;
    let entry = program.code.functions.get(program.entry);
    if !entry.is_some_and(|it| it.origin == Origin::Entry && it.params.is_empty() && it.results.is_empty()) {
        return Err(Malformed { function: None, fault: Fault::Entry });
    }
    for (id, function) in program.code.functions.iter() {
        check_function(program, id, function).map_err(|fault| Malformed { function: Some(id), fault })?;
    }
    Ok(())
}

fn check_memory(memory: &Memory) -> Result<(), Fault> {
    for (id, variable) in &memory.variables {
        if !memory.objects.is_valid(variable.object) {
            return Err(Fault::Variable(id));
        }
    }
    for (id, view) in &memory.views {
        let part = memory.variables.get(view.variable).and_then(|variable| variable.record.part(view.member));
        if part.is_none_or(|part| part.element != view.element) {
            return Err(Fault::View(id));
        }
    }
    Ok(())
}

fn check_function(program: &Program, id: FuncRef, function: &Function) -> Result<(), Fault> {
    let listed = listed_nodes(function)?;
    for node in listed.iter() {
        check_node(program, id, function, node)?;
    }
    for (node, _) in function.nodes.iter().filter(|(_, node)| node.op.is_floating()) {
        check_node(program, id, function, node)?;
    }
    match (&function.body, program.phase) {
        (Body::Graph(blocks), Phase::Graph) => graph::check(function, blocks)?,
        (Body::Tree(tree), Phase::Structured | Phase::Predicated | Phase::LaidOut) => {
            tree::check(&program.code.functions, function, tree)?;
        }
        (Body::Graph(_) | Body::Tree(_), phase) => return Err(Fault::Body(phase)),
    }
    // Callers are pruned, merged and predicated by what the function says of itself.
    if function.behaviour.join(program.code.functions.behaviour_of_body(function)) != function.behaviour {
        return Err(Fault::Behaviour);
    }
    Ok(())
}

/// The nodes that the body lists, each of which it must list once.
fn listed_nodes(function: &Function) -> Result<EntitySet<Val>, Fault> {
    let mut listed = EntitySet::with_capacity(function.nodes.len());
    let mut misplaced = None;
    function.for_each_node(&mut |id| {
        let belongs_in_block = function.nodes.get(id).is_some_and(|node| !node.op.is_floating());
        if !belongs_in_block || !listed.insert(id) {
            misplaced.get_or_insert(id);
        }
    });
    misplaced.map_or(Ok(listed), |id| Err(Fault::Misplaced(id)))
}

fn check_node(program: &Program, owner: FuncRef, function: &Function, id: Val) -> Result<(), Fault> {
    let op = function.nodes[id].op;
    let row = op.row();
    if !(row.first_phase..=row.last_phase).contains(&program.phase) {
        return Err(Fault::Phase(id, row.name, program.phase));
    }
    // This rules out recursion. The entry point is exempt, since passes add routines after it.
    if let Op::Call(callee) = op
        && (callee == program.entry || (callee >= owner && owner != program.entry))
    {
        return Err(Fault::CallOrder(id, callee));
    }
    signature::check(program, function, id)
}
