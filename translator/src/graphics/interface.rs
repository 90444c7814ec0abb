//! The inputs and outputs of a vertex or fragment function, and their locations.

use std::collections::{BTreeMap, BTreeSet};

use airlift_abi::{Component, Interpolation, Port, Stage, StageVariable};
use airlift_air::entry::{Argument, Entry, Promise, Role, StageRole, component_of, stage_elements};
use airlift_air::intrinsic::Intrinsic;
use airlift_air::ir::{FuncId, Module, Op, TypeId};

use super::gates;
use crate::error::{Error, ErrorKind, Result};
use crate::simplify::specialise::{index_of, initial_value};

const ATTRIBUTES: u32 = 31;
const COLOURS: u32 = 8;
const LOCATIONS: u32 = 32;

#[derive(Default)]
pub(crate) struct Interface {
    /// Those that no function constant turns off. Optional ones may share a port.
    pub inputs: Vec<StageVariable>,
    pub outputs: Vec<StageVariable>,
    pub promises: Vec<Promise>,
    pub early_tests: bool,
}

impl Interface {
    /// Describes an entry point whose given constants are folded, and makes its optional outputs harmless.
    pub fn new(module: &mut Module, entry: &Entry, budget: usize) -> Result<Self> {
        if entry.stage == Stage::Kernel {
            return Ok(Self::default());
        }
        if let Some(input) = entry.inputs.iter().find(|it| matches!(it.role, Role::Builtin(_) | Role::Threadgroup(_))) {
            return Err(Error::unsupported(format_args!("the argument `{}` outside a kernel", input.name)));
        }
        let params: Vec<_> = module.functions[entry.function].params.iter().map(|param| param.ty).collect();
        if let Some(output) = entry.outputs.iter().find(|output| !matches!(output.role, Role::Stage(_))) {
            return Err(Error::unsupported(format_args!("the role of the output `{}`", output.name)));
        }
        let inputs = variables(module, &entry.inputs, &params, budget)?;
        let outputs = variables(module, &entry.outputs, &entry.output_types(module), budget)?;
        gates::neutralise(module, entry, &outputs)?;
        let promise = |output: &StageVariable| match entry.outputs[output.position as usize].role {
            Role::Stage(StageRole::System(_, promise)) => Some(promise),
            _ => None,
        };
        Ok(Self {
            promises: outputs.iter().filter_map(promise).collect(),
            inputs,
            outputs,
            early_tests: entry.early_tests,
        })
    }

    /// Refuses the calls that belong to another stage, once the code that is never reached is gone.
    pub fn check_calls(module: &Module, entry: &Entry, functions: &[FuncId]) -> Result<()> {
        let calls = functions.iter().flat_map(|&id| module.functions[id].instructions());
        for callee in calls.filter_map(|(_, inst)| if let Op::Call(id) = inst.op { Some(id) } else { None }) {
            let callee = &module.functions[callee];
            let allowed = match callee.intrinsic {
                Some(Intrinsic::Derivative(_) | Intrinsic::Discard) => entry.stage == Stage::Fragment,
                Some(Intrinsic::Texture(_)) | None => true,
                Some(other) => {
                    entry.stage == Stage::Kernel
                        || !(other.is_convergent() || matches!(other, Intrinsic::Builtin(_) | Intrinsic::Matrix(_)))
                }
            };
            if !allowed {
                return Err(Error::unsupported(format_args!(
                    "`{}` in a {} function",
                    callee.name,
                    entry.stage.keyword()
                )));
            }
        }
        Ok(())
    }
}

fn variables(module: &Module, arguments: &[Argument], types: &[TypeId], budget: usize) -> Result<Vec<StageVariable>> {
    let mut variables: Vec<StageVariable> = Vec::new();
    for (position, (argument, &ty)) in (0..).zip(arguments.iter().zip(types)) {
        let Role::Stage(role) = &argument.role else { continue };
        let exists = argument.gate.map_or(Ok(Some(1)), |gate| initial_value(module.clone(), gate, budget))?;
        if exists == Some(0) {
            continue;
        }
        let index = |location, what: &str, count| match index_of(module, location, &argument.name, budget)? {
            index if index < count => Ok(index),
            index => Err(Error::limit(format_args!("{what} index {index} is not below {count}"))),
        };
        let (element, components) = stage_elements(&module.types, ty);
        let float = module.types.is_float(element);
        let port = match role {
            StageRole::Attribute(location) => Port::Attribute(index(*location, "attribute", ATTRIBUTES)?),
            StageRole::Varying { link, interpolation } => {
                let interpolation = if float { *interpolation } else { Interpolation::Flat };
                Port::Varying { link: link.clone(), location: 0, interpolation }
            }
            StageRole::Colour { index: location, source } => Port::Colour {
                index: index(*location, "colour", if *source == 0 { COLOURS } else { 1 })?,
                source: *source,
            },
            StageRole::System(value, _) => Port::System(*value),
        };
        let signed = matches!(port, Port::Attribute(_) | Port::Colour { .. }) && is_signed(argument);
        let component = if float { Component::Float } else { [Component::Uint, Component::Sint][usize::from(signed)] };
        let mut variable = StageVariable::new(port, component, components);
        (variable.name, variable.type_name) = (argument.name.clone(), argument.type_name.clone());
        (variable.position, variable.optional) = (position, exists.is_none());
        if let Some(other) = variables.iter().find(|other| clashes(other, &variable)) {
            let (first, second) = (&other.name, &variable.name);
            let reason = format_args!(
                "`{first}` and `{second}` take the same place; if function constants choose between them, give those"
            );
            return Err(Error::new(ErrorKind::Unsupported, reason));
        }
        variables.push(variable);
    }
    locate(&mut variables)?;
    Ok(variables)
}

/// Whether Metal's type is a signed integer.
fn is_signed(argument: &Argument) -> bool {
    component_of(&argument.type_name) == Component::Sint
}

/// Whether two variables have one port and cannot share a SPIR-V variable.
fn clashes(a: &StageVariable, b: &StageVariable) -> bool {
    let same_place = match (&a.port, &b.port) {
        (Port::Varying { link: a, .. }, Port::Varying { link: b, .. }) => a == b,
        (a, b) => a == b,
    };
    let alike = (&a.port, a.component, a.components) == (&b.port, b.component, b.components);
    same_place && !(alike && a.optional && b.optional && !matches!(a.port, Port::System(_)))
}

/// `user(locnN)`, which SPIRV-Cross writes, gets location N. The other names fill the free locations in
/// their order, so two stages with the same varyings agree even before they are linked.
fn locate(variables: &mut [StageVariable]) -> Result<()> {
    let link = |it: &StageVariable| if let Port::Varying { link, .. } = &it.port { Some(link.clone()) } else { None };
    let links: BTreeSet<String> = variables.iter().filter_map(link).collect();
    let named = |link: &str| (0..LOCATIONS).find(|n| link == format!("user(locn{n})"));
    let taken: BTreeSet<u32> = links.iter().filter_map(|link| named(link)).collect();
    let mut free = (0..LOCATIONS).filter(|location| !taken.contains(location));
    let locations = links.iter().map(|link| Some((link, named(link).or_else(|| free.next())?)));
    let locations: Option<BTreeMap<_, _>> = locations.collect();
    let locations = locations.ok_or_else(|| Error::limit(format_args!("there are more than {LOCATIONS} varyings")))?;
    for variable in variables {
        if let Port::Varying { link, location, .. } = &mut variable.port {
            *location = locations[&*link];
        }
    }
    Ok(())
}
