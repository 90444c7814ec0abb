//! Decodes `!air.kernel` and its siblings.
//!
//! An entry point is `{function, outputs, inputs, attributes...}`. An input starts with the index of its parameter.

use airlift_abi::Stage;

use super::argument::Decoder;
use super::node::{ANNOTATION, Keys, Node};
use super::{Argument, Entry, FunctionKind, code, constants, surroundings};
use crate::error::{Error, Result, ensure};
use crate::ir::{FuncId, MdOperand, Module, TypeId};
use crate::{limits, suggest};

impl Entry {
    /// The kind and function of each entry point of a module.
    pub fn list(module: &Module) -> Vec<(FunctionKind, FuncId)> {
        listed(module).filter_map(|(kind, node)| Some((kind, node.function(0)?))).collect()
    }

    /// The entry point with this name, or without a name the only one.
    ///
    /// The module must be verified. Each input's parameter has a type that fits its role: a buffer
    /// is a pointer into device, constant or (for [`Role::Threadgroup`]) threadgroup memory, a single
    /// texture or sampler is a pointer, and a built-in is one to three integers of 16 or 32 bits.
    pub fn decode(module: &Module, name: Option<&str>) -> Result<Self> {
        let entry = |(kind, node): (FunctionKind, Node<'_>)| match node.function(0) {
            Some(function) => Ok((kind, function, module.functions[function].name.as_str())),
            None => Err(Error::invalid(format_args!("!air.{} lists something that is not a function", kind.keyword()))),
        };
        let entries = listed(module).map(entry).collect::<Result<Vec<_>>>()?;
        let names = || entries.iter().map(|entry| entry.2);
        let index = match name {
            Some(name) => {
                names().position(|found| found == name).ok_or_else(|| suggest::no_such_function(name, names()))
            }
            None if entries.len() == 1 => Ok(0),
            None => Err(suggest::name_needed(names())),
        }?;
        let (kind, function, _) = entries[index];
        let node = listed(module).nth(index).map_or(Node { module, operands: &[] }, |(_, node)| node);
        let stage = kind.stage().ok_or_else(|| Error::unsupported(format_args!("the {} stage", kind.keyword())))?;
        decode(module, stage, function, node)
    }
}

fn listed(module: &Module) -> impl Iterator<Item = (FunctionKind, Node<'_>)> {
    module.metadata.named.iter().flat_map(move |(name, nodes)| {
        let kind = name.strip_prefix("air.").and_then(FunctionKind::from_keyword);
        nodes.iter().filter_map(move |&id| Some((kind?, Node::new(module, id))))
    })
}

fn decode(module: &Module, stage: Stage, id: FuncId, node: Node<'_>) -> Result<Entry> {
    let function = &module.functions[id];
    ensure!(function.is_defined(), "the entry point {:?} has no body", function.name);
    ensure!(stage != Stage::Kernel || function.result == TypeId::VOID, "a kernel must return void");
    let mut entry = Entry {
        function: id,
        stage,
        inputs: Vec::new(),
        outputs: Vec::new(),
        constants: constants::decode(module)?,
        max_threads: None,
        early_tests: false,
    };
    attributes(&mut entry, node.skip(3))?;
    let mut decoder = Decoder::new(module);
    entry.inputs = inputs(&mut decoder, id, arguments(node, 2)?)?;
    for (index, output) in arguments(node, 1)?.into_iter().enumerate() {
        let output = decoder.argument(output, None, 0).map_err(|error| error.at(format_args!("output {index}")))?;
        entry.outputs.push(output);
    }
    entry.check_stage(module)?;
    surroundings::check(module, id)?;
    code::check(module, id).and(Ok(entry))
}

/// The nodes of the outputs or the inputs.
fn arguments(entry: Node<'_>, position: usize) -> Result<Vec<Node<'_>>> {
    let is_absent = matches!(entry.operands.get(position), None | Some(MdOperand::Null));
    let Some(list) = entry.node(position) else {
        ensure!(is_absent, "a list of arguments is not a node");
        return Ok(Vec::new());
    };
    limits::PARAMETERS.check(list.operands.len())?;
    let argument = |index| list.node(index).ok_or_else(|| Error::invalid("an argument's metadata is not a node"));
    (0..list.operands.len()).map(argument).collect()
}

fn inputs<'a>(decoder: &mut Decoder<'a>, function: FuncId, nodes: Vec<Node<'a>>) -> Result<Vec<Argument>> {
    let params = &decoder.module.functions[function].params;
    let mut inputs = vec![None; params.len()];
    for node in nodes {
        let index = node.number(0).map(|index| index as usize).filter(|&index| index < params.len());
        let index = index.ok_or_else(|| Error::invalid("the metadata describes a parameter that does not exist"))?;
        let argument = decoder.argument(node.skip(1), Some(&params[index]), 0);
        let argument = argument.map_err(|error| error.at(format_args!("parameter {index}")))?;
        ensure!(inputs[index].replace(argument).is_none(), "the metadata describes parameter {index} twice");
    }
    let described = |(index, input): (usize, Option<Argument>)| {
        input.ok_or_else(|| Error::invalid(format_args!("the metadata does not describe parameter {index}")))
    };
    inputs.into_iter().enumerate().map(described).collect()
}

/// An attribute is a node of keys, or a key by itself with the values that follow it.
fn attributes(entry: &mut Entry, mut rest: Node<'_>) -> Result<()> {
    let mut keys = Keys::new(rest.skip(usize::MAX))?;
    while !rest.operands.is_empty() {
        let values = match rest.string(0) {
            Some(ANNOTATION) => usize::from(rest.string(1).is_some()),
            Some(_) => rest.skip(1).leading_constants(),
            None => 0,
        };
        if rest.operands[0] != MdOperand::Null {
            let alone = Node { operands: &rest.operands[..=values], ..rest };
            keys.append(Keys::new(rest.node(0).unwrap_or(alone))?)?;
        }
        rest = rest.skip(1 + values);
    }
    if entry.stage == Stage::Fragment {
        entry.early_tests = keys.flag("early_fragment_tests")? | keys.flag("air.early_fragment_tests")?;
    }
    const MAX_THREADS: &str = "air.max_work_group_size";
    if let Some(values) = keys.take(MAX_THREADS, 3)? {
        // Further dimensions of 1 mean the same whether the bound is on each dimension or on their product.
        let ones = (1..).take_while(|&index| values.number(index) == Some(1)).count();
        entry.max_threads = values.at_most(1 + ones, MAX_THREADS)?.bound(MAX_THREADS)?;
    }
    keys.finish()
}
