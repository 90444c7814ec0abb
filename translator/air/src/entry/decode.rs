//! Decodes `!air.kernel` and its siblings.
//!
//! An entry point is `{function, outputs, inputs, attributes...}`. An argument is a flat list: the
//! index of its parameter (inputs only), perhaps a gate, its role, then keys that are each followed
//! by their values.

use super::{Access, Argument, Buffer, Builtin, Entry, Location, Member, Resource, Role, Stage, constants, stage};
use crate::error::{Error, Result, ensure};
use crate::ir::{AddressSpace, ConstantKind, FuncId, GlobalId, MdOperand, Module, Type, TypeId};
use crate::{limits, suggest};

impl Entry {
    /// The stage and function of each entry point of a module.
    pub fn list(module: &Module) -> Vec<(Stage, FuncId)> {
        listed(module).filter_map(|(stage, node)| Some((stage, node.function(0)?))).collect()
    }

    /// The entry point with this name, or without a name the only one.
    ///
    /// The module must be verified. Each input's parameter has a type that fits its role: a buffer
    /// is a pointer into device, constant or (for [`Role::Threadgroup`]) threadgroup memory, a single
    /// texture or sampler is a pointer, and a built-in is one to three integers of 16 or 32 bits.
    pub fn decode(module: &Module, name: Option<&str>) -> Result<Self> {
        let entry = |(stage, node): (Stage, Node<'_>)| match node.function(0) {
            Some(function) => Ok((stage, function, module.functions[function].name.as_str())),
            None => {
                Err(Error::invalid(format_args!("!air.{} lists something that is not a function", stage.keyword())))
            }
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
        let (stage, function, _) = entries[index];
        let node = listed(module).nth(index).map_or(Node { module, operands: &[] }, |(_, node)| node);
        Decoder { module, members: 0, text_bytes: 0 }.entry(stage, function, node)?.check_stage(module)
    }
}

fn listed(module: &Module) -> impl Iterator<Item = (Stage, Node<'_>)> {
    module.metadata.named.iter().flat_map(move |(name, nodes)| {
        let stage = name.strip_prefix("air.").and_then(Stage::from_keyword);
        nodes.iter().filter_map(move |&id| Some((stage?, Node { module, operands: &module.metadata.nodes[id] })))
    })
}

/// The operands of a metadata node, or the last few of them.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    pub module: &'a Module,
    pub operands: &'a [MdOperand],
}

impl<'a> Node<'a> {
    fn constant(self, index: usize) -> Option<&'a ConstantKind> {
        let &MdOperand::Const(id) = self.operands.get(index)? else { return None };
        Some(&self.module.constants[id].kind)
    }

    pub fn number(self, index: usize) -> Option<u32> {
        let &ConstantKind::Bits(bits) = self.constant(index)? else { return None };
        bits.try_into().ok()
    }

    pub fn global(self, index: usize) -> Option<GlobalId> {
        let &ConstantKind::Global(global) = self.constant(index)? else { return None };
        Some(global)
    }

    fn function(self, index: usize) -> Option<FuncId> {
        let &ConstantKind::Function(function) = self.constant(index)? else { return None };
        Some(function)
    }

    pub fn string(self, index: usize) -> Option<&'a str> {
        let MdOperand::String(text) = self.operands.get(index)? else { return None };
        Some(text)
    }

    fn node(self, index: usize) -> Option<Self> {
        let &MdOperand::Node(id) = self.operands.get(index)? else { return None };
        Some(Self { operands: &self.module.metadata.nodes[id], ..self })
    }

    fn skip(self, count: usize) -> Self {
        Self { operands: self.operands.get(count..).unwrap_or_default(), ..self }
    }

    /// What follows a key. No argument has many operands, so the search need not go far.
    pub fn after(self, key: &str) -> Option<Self> {
        (0..self.operands.len().min(64))
            .find(|&index| self.string(index) == Some(key))
            .map(|index| self.skip(index + 1))
    }
}

struct Decoder<'a> {
    module: &'a Module,
    /// Nodes may be shared, so a small module can describe a huge tree. These count its size.
    members: u64,
    text_bytes: usize,
}

impl<'a> Decoder<'a> {
    fn entry(&mut self, stage: Stage, id: FuncId, node: Node<'a>) -> Result<Entry> {
        let function = &self.module.functions[id];
        ensure!(function.is_defined(), "the entry point {:?} has no body", function.name);
        ensure!(stage != Stage::Kernel || function.result == TypeId::VOID, "a kernel must return void");
        let arguments = |list: usize| {
            let list = node.node(list).unwrap_or(node.skip(usize::MAX));
            limits::PARAMETERS.check(list.operands.len())?;
            let argument =
                |index| list.node(index).ok_or_else(|| Error::invalid("an argument's metadata is not a node"));
            (0..list.operands.len()).map(argument).collect::<Result<Vec<_>>>()
        };

        let mut inputs = vec![None; function.params.len()];
        if stage == Stage::Visible {
            inputs.fill(Some(plain_argument("air.visible_input")));
        }
        for input in arguments(2)? {
            let index = input.number(0).map(|index| index as usize).filter(|&index| index < inputs.len());
            let index =
                index.ok_or_else(|| Error::invalid("the metadata describes a parameter that does not exist"))?;
            let argument = self.argument(input.skip(1), Some(function.params[index].ty));
            let argument = argument.map_err(|error| error.at(format_args!("parameter {index}")))?;
            let earlier = inputs[index].replace(argument);
            ensure!(earlier.is_none() || stage == Stage::Visible, "the metadata describes parameter {index} twice");
        }
        let described = |(index, input): (usize, Option<Argument>)| {
            input.ok_or_else(|| Error::invalid(format_args!("the metadata does not describe parameter {index}")))
        };
        let inputs = inputs.into_iter().enumerate().map(described).collect::<Result<_>>()?;

        let outputs: Vec<_> = arguments(1)?.into_iter().map(|node| self.argument(node, None)).collect::<Result<_>>()?;
        let results = match &self.module.types[function.result] {
            Type::Void => 0,
            Type::Struct { fields, .. } => fields.len(),
            _ => 1,
        };
        ensure!(
            outputs.len() == results || !matches!(stage, Stage::Kernel | Stage::Vertex | Stage::Fragment),
            "the metadata describes {} outputs, but the function returns {results}",
            outputs.len()
        );

        let attributes = (3..node.operands.len()).filter_map(|index| node.node(index));
        let is_early =
            |node: Node<'a>| ["early_fragment_tests", "air.early_fragment_tests"].map(|key| node.after(key).is_some());
        let early_tests =
            stage == Stage::Fragment && attributes.clone().chain([node]).flat_map(is_early).any(|found| found);
        let max_threads = attributes.chain([node]).find_map(|node| node.after("air.max_work_group_size")?.number(0));
        Ok(Entry {
            function: id,
            stage,
            inputs,
            outputs,
            constants: constants::decode(self.module)?,
            max_threads,
            early_tests,
        })
    }

    fn text(&mut self, text: Option<&str>) -> Result<String> {
        self.text_bytes += text.map_or(0, str::len);
        limits::TEXT_BYTES.check(self.text_bytes)?;
        Ok(text.unwrap_or_default().to_owned())
    }

    fn argument(&mut self, node: Node<'a>, ty: Option<TypeId>) -> Result<Argument> {
        let gate = match node.after("air.function_constant") {
            Some(rest) => {
                let global = rest.node(0).and_then(|predicate| predicate.global(0));
                Some(self.integer_global(global, "air.function_constant")?)
            }
            None => None,
        };
        Ok(Argument {
            name: self.text(node.after("air.arg_name").and_then(|rest| rest.string(0)))?,
            type_name: self.text(node.after("air.arg_type_name").and_then(|rest| rest.string(0)))?,
            role: self.role(node, ty, 0)?,
            gate,
        })
    }

    fn integer_global(&self, global: Option<GlobalId>, key: &str) -> Result<GlobalId> {
        let is_integer = |&id: &GlobalId| matches!(self.module.types[self.module.globals[id].ty], Type::Int(_));
        global.filter(is_integer).ok_or_else(|| Error::invalid(format_args!("{key} is not followed by an integer")))
    }

    /// The role of an argument; `ty` is the type of its parameter, if it has one.
    fn role(&mut self, node: Node<'a>, ty: Option<TypeId>, depth: u32) -> Result<Role> {
        let node = if node.string(0) == Some("air.function_constant") { node.skip(2) } else { node };
        let name = node.string(0).ok_or_else(|| Error::invalid("an argument has no role"))?;
        let types = &self.module.types;
        let space = ty.and_then(|ty| if let Type::Pointer(space) = types[ty] { Some(space) } else { None });
        let (role, fits) = match name {
            "air.buffer" | "air.indirect_buffer" => {
                let declared = node.after("air.address_space").and_then(|rest| rest.number(0)).map(AddressSpace);
                let buffer = self.buffer(node, name == "air.indirect_buffer", depth)?;
                if ty.is_some() && space.is_none() && buffer.resource.count > 1 {
                    return Err(Error::unsupported("an array of buffers as one argument"));
                }
                match space.or(declared) {
                    Some(AddressSpace::THREADGROUP) => (Role::Threadgroup(buffer), space.is_some()),
                    _ => (Role::Buffer(buffer), matches!(space, Some(AddressSpace::DEVICE | AddressSpace::CONSTANT))),
                }
            }
            "air.texture" | "air.sampler" => {
                let resource = self.resource(node)?;
                let is_array = ty.is_some_and(|ty| matches!(types[ty], Type::Array(..) | Type::Struct { .. }));
                let role = if name == "air.texture" { Role::Texture(resource) } else { Role::Sampler(resource) };
                (role, space.is_some() || (is_array && resource.count > 1))
            }
            _ if let Some(builtin) = name.strip_prefix("air.").and_then(Builtin::from_keyword) => {
                let fits = ty.map(|ty| types.elements(ty)).is_some_and(|(element, count)| {
                    matches!(element, TypeId::I16 | TypeId::I32) && count <= builtin.dimensions()
                });
                (Role::Builtin(builtin), fits)
            }
            _ if let Some(role) = stage::role(name, node)? => (Role::Stage(role), true),
            _ => (Role::Other(self.text(Some(name))?), true),
        };
        ensure!(fits || ty.is_none(), "its type does not fit the role {name}");
        Ok(role)
    }

    fn resource(&self, node: Node<'a>) -> Result<Resource> {
        let place =
            node.after("air.location_index").ok_or_else(|| Error::invalid("a resource has no air.location_index"))?;
        let location = match place.number(0) {
            Some(index) => Location::Fixed(index),
            None => Location::Computed(self.integer_global(place.global(0), "air.location_index")?),
        };
        if place.global(1).is_some() {
            return Err(Error::unsupported("an array of resources whose length is a function constant"));
        }
        let accesses = [("air.read", Access::Read), ("air.write", Access::Write), ("air.sample", Access::Sample)];
        let access = accesses.into_iter().find(|(key, _)| node.after(key).is_some());
        let default = if node.string(0) == Some("air.sampler") { Access::Read } else { Access::ReadWrite };
        Ok(Resource { location, count: place.number(1).unwrap_or(1), access: access.map_or(default, |found| found.1) })
    }

    fn buffer(&mut self, node: Node<'a>, indirect: bool, depth: u32) -> Result<Buffer> {
        let number = |key| node.after(key).and_then(|rest| rest.number(0));
        Ok(Buffer {
            resource: self.resource(node)?,
            element_size: number("air.arg_type_size"),
            element_align: number("air.arg_type_align_size"),
            size: number("air.buffer_size"),
            members: self.members(node.after("air.struct_type_info").and_then(|rest| rest.node(0)), depth)?,
            indirect,
        })
    }

    /// Each member is `[air.struct_type_info, node,] offset, size, array length, type, name`, and
    /// then keys with one value each.
    fn members(&mut self, info: Option<Node<'a>>, depth: u32) -> Result<Vec<Member>> {
        let Some(mut rest) = info else { return Ok(Vec::new()) };
        limits::NESTING.check(depth)?;
        let mut members = Vec::new();
        while !rest.operands.is_empty() {
            self.count_member()?;
            let mut nested = None;
            if rest.string(0) == Some("air.struct_type_info") {
                (nested, rest) = (rest.node(1), rest.skip(2));
            }
            let (Some(offset), Some(size), Some(array_length)) = (rest.number(0), rest.number(1), rest.number(2))
            else {
                return Err(Error::invalid("a member in air.struct_type_info lacks its offset, size or length"));
            };
            let (type_name, name) = (self.text(rest.string(3))?, self.text(rest.string(4))?);
            let mut resource = None;
            rest = rest.skip(5);
            while let Some(key) = rest.string(0).filter(|&key| key != "air.struct_type_info") {
                self.count_member()?;
                if let ("air.indirect_argument", Some(argument)) = (key, rest.node(1)) {
                    resource = Some(Box::new(self.role(argument.skip(1), None, depth + 1)?));
                }
                rest = rest.skip(2);
            }
            let nested = self.members(nested, depth + 1)?;
            members.push(Member { name, type_name, offset, size, array_length, members: nested, resource });
        }
        Ok(members)
    }

    fn count_member(&mut self) -> Result<()> {
        self.members += 1;
        limits::ARGUMENT_MEMBERS.check(self.members).map(drop)
    }
}

fn plain_argument(role: &str) -> Argument {
    Argument { name: String::new(), type_name: String::new(), role: Role::Other(role.to_owned()), gate: None }
}

impl Builtin {
    /// The most components that it has: 3 for a position or size, 1 for the others.
    pub fn dimensions(self) -> u32 {
        match self {
            Self::ThreadPositionInGrid
            | Self::ThreadPositionInThreadgroup
            | Self::ThreadgroupPositionInGrid
            | Self::ThreadsPerGrid
            | Self::ThreadgroupsPerGrid
            | Self::ThreadsPerThreadgroup
            | Self::DispatchThreadsPerThreadgroup => 3,
            _ => 1,
        }
    }
}
