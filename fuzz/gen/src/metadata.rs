//! Describes the finished kernel in the metadata that Apple's compiler writes.

use airlift_air::ir::{AddressSpace, ConstantKind, FuncId, MdId, MdOperand, Type, TypeId};

use crate::builder::Generator;
use crate::interface::{Argument, BufferArgument};

fn text(text: impl Into<Box<str>>) -> MdOperand {
    MdOperand::String(text.into())
}

impl Generator<'_> {
    pub fn describe(&mut self, kernel: FuncId) {
        let (language, system) = match self.version {
            6 => ([3, 1, 0], 14),
            8 => ([4, 0, 0], 26),
            _ => ([4, 1, 0], 27),
        };
        self.module.triple = format!("air64_v2{}-apple-macosx{system}.0.0", self.version);
        let limits = [("device_buffers", 31), ("constant_buffers", 31), ("threadgroup_buffers", 31), ("textures", 128)];
        let flags =
            limits.map(|(name, limit)| vec![self.number(7), text(format!("air.max_{name}")), self.number(limit)]);
        self.list("llvm.module.flags", flags);
        let version = [2, self.version, 0].map(|part| self.number(part));
        self.list("air.version", [version.into()]);
        let language = [text("Metal")].into_iter().chain(language.map(|part| self.number(part))).collect();
        self.list("air.language_version", [language]);
        let options = ["denorms_disable", "fast_math_disable", "framebuffer_fetch_enable"];
        self.list("air.compile_options", options.map(|option| vec![text(format!("air.compile.{option}"))]));

        let arguments = std::mem::take(&mut self.interface.arguments);
        let inputs = (0..).zip(&arguments).map(|(position, it)| self.argument(kernel, position, it)).collect();
        let pointer = self.pointer_type(AddressSpace::THREAD);
        let function = MdOperand::Const(self.module.constants.intern(pointer, ConstantKind::Function(kernel)));
        let entry = vec![function, self.node(Vec::new()), self.node(inputs)];
        self.list("air.kernel", [entry]);

        let constants = self.interface.constants.clone();
        if !constants.is_empty() {
            self.write_static_initialiser(&constants);
            let nodes: Vec<_> = (constants.iter())
                .map(|constant| {
                    let required = MdOperand::Const(self.module.scalar(TypeId::I1, constant.fallback.is_none().into()));
                    let type_name = if constant.is_bool { "bool".to_owned() } else { self.type_name(constant.ty) };
                    let name = text(format!("constant{}", constant.index));
                    vec![
                        MdOperand::Const(constant.source),
                        text(type_name),
                        name,
                        self.number(constant.index),
                        required,
                    ]
                })
                .collect();
            self.list("air.function_constants", nodes);
        }
    }

    fn number(&mut self, value: u32) -> MdOperand {
        MdOperand::Const(self.module.scalar(TypeId::I32, value.into()))
    }

    fn node(&mut self, operands: Vec<MdOperand>) -> MdOperand {
        MdOperand::Node(self.module.metadata.nodes.push(operands))
    }

    fn list(&mut self, name: &str, nodes: impl IntoIterator<Item = Vec<MdOperand>>) {
        let nodes: Vec<MdId> = nodes.into_iter().map(|node| self.module.metadata.nodes.push(node)).collect();
        self.module.metadata.named.push((name.to_owned(), nodes));
    }

    fn argument(&mut self, kernel: FuncId, position: u32, argument: &Argument) -> MdOperand {
        let mut node = vec![self.number(position)];
        let (ty, name) = match argument {
            Argument::Builtin(builtin) => {
                node.push(text(format!("air.{}", builtin.keyword())));
                (self.module.functions[kernel].params[position as usize].ty, builtin.keyword().to_owned())
            }
            Argument::Buffer(buffer) => {
                node.extend(self.buffer(buffer));
                (buffer.element, format!("buffer{position}"))
            }
        };
        node.extend([text("air.arg_type_name"), text(self.type_name(ty)), text("air.arg_name"), text(name)]);
        self.node(node)
    }

    fn buffer(&mut self, buffer: &BufferArgument) -> Vec<MdOperand> {
        let mut node = Vec::new();
        if let Some(gate) = buffer.gate {
            let gate = self.node(vec![MdOperand::Const(gate), text("bool"), text("enabled")]);
            node.extend([text("air.function_constant"), gate]);
        }
        node.push(text(if buffer.pointee.is_some() { "air.indirect_buffer" } else { "air.buffer" }));
        node.extend([text("air.location_index"), self.number(buffer.index), self.number(1)]);
        node.push(text(if buffer.writable { "air.read_write" } else { "air.read" }));
        node.extend([text("air.address_space"), self.number(buffer.space.0)]);
        if self.is_aggregate(buffer.element) {
            node.extend([text("air.struct_type_info"), self.members(buffer.element, buffer.pointee)]);
        }
        node.extend([text("air.arg_type_size"), self.number(self.size_of(buffer.element))]);
        node.extend([text("air.arg_type_align_size"), self.number(self.align_of(buffer.element))]);
        node
    }

    fn members(&mut self, structure: TypeId, pointee: Option<TypeId>) -> MdOperand {
        let mut node = Vec::new();
        let members: Vec<_> = (0..).map_while(|index| self.module.types.member(structure, index)).collect();
        for (position, (member, offset)) in (0..).zip(members) {
            let (ty, length) = match self.module.types[member] {
                Type::Array(element, length) if !self.is_packed_vector(member) => (element, length as u32),
                _ => (member, 0),
            };
            if matches!(self.module.types[ty], Type::Struct { .. }) {
                node.extend([text("air.struct_type_info"), self.members(ty, None)]);
            }
            let target = pointee.filter(|_| matches!(self.module.types[ty], Type::Pointer(_)));
            let (type_name, name) = (text(self.type_name(target.unwrap_or(ty))), text(format!("member{position}")));
            node.extend([offset as u32, self.size_of(ty), length].map(|number| self.number(number)));
            node.extend([type_name.clone(), name.clone()]);
            if let Some(target) = target {
                let mut inner = vec![self.number(position)];
                inner.extend(self.buffer(&BufferArgument::new(position, AddressSpace::DEVICE, target, true)));
                inner.extend([text("air.arg_type_name"), type_name, text("air.arg_name"), name]);
                node.extend([text("air.indirect_argument"), self.node(inner)]);
            } else if pointee.is_some() {
                node.extend([text("air.indirect_argument"), self.number(position)]);
            }
        }
        self.node(node)
    }

    /// Metal's `packed_float3` is an array of three floats.
    fn is_packed_vector(&self, ty: TypeId) -> bool {
        matches!(self.module.types[ty], Type::Array(TypeId::FLOAT | TypeId::HALF, 3))
    }

    fn type_name(&self, ty: TypeId) -> String {
        match self.module.types[ty] {
            Type::Vector(element, length) => format!("{}{length}", self.type_name(element)),
            Type::Array(element, length) => format!("packed_{}{length}", self.type_name(element)),
            Type::Int(8) => "uchar".to_owned(),
            Type::Int(16) => "ushort".to_owned(),
            Type::Int(32) => "uint".to_owned(),
            Type::Int(_) => "ulong".to_owned(),
            Type::Half => "half".to_owned(),
            Type::BFloat => "bfloat".to_owned(),
            Type::Float => "float".to_owned(),
            _ => format!("Struct{}", ty.as_u32()),
        }
    }
}
