//! Describes the finished kernel in the metadata that Apple's compiler writes.

use airlift_air::ir::{AddressSpace, ConstantKind, FuncId, MdId, MdOperand, Type, TypeId};

use crate::state::{Access, Argument, BufferArgument, FunctionConstant, Generator};

/// The behaviour of a module flag for which linking takes the larger value.
const FLAG_MAX: u32 = 7;

fn text(text: impl Into<Box<str>>) -> MdOperand {
    MdOperand::String(text.into())
}

impl Generator<'_> {
    pub fn write_metadata(&mut self, kernel: FuncId) {
        self.describe_module();

        let arguments = std::mem::take(&mut self.interface.arguments);
        let inputs = (0..).zip(&arguments).map(|(position, it)| self.describe_argument(kernel, position, it)).collect();
        let pointer = self.pointer_type(AddressSpace::THREAD);
        let function = MdOperand::Const(self.module.constants.intern(pointer, ConstantKind::Function(kernel)));
        let outputs = self.node(Vec::new());
        let inputs = self.node(inputs);
        self.named_list("air.kernel", [vec![function, outputs, inputs]]);

        let constants = std::mem::take(&mut self.interface.constants);
        if !constants.is_empty() {
            let nodes: Vec<_> = constants.iter().map(|constant| self.describe_constant(constant)).collect();
            self.named_list("air.function_constants", nodes);
        }
    }

    /// The target, the versions and the compiler's options.
    fn describe_module(&mut self) {
        self.module.triple = self.version.triple();

        let limits = [("device_buffers", 31), ("constant_buffers", 31), ("threadgroup_buffers", 31), ("textures", 128)];
        let flag = |(name, limit)| vec![self.number(FLAG_MAX), text(format!("air.max_{name}")), self.number(limit)];
        let flags = limits.map(flag);
        self.named_list("llvm.module.flags", flags);

        let version = [self.version.major, self.version.minor, 0].map(|part| self.number(part.into()));
        self.named_list("air.version", [version.into()]);

        let mut language_version = vec![text("Metal")];
        language_version.extend(self.version.language().map(|part| self.number(part)));
        self.named_list("air.language_version", [language_version]);

        let options = ["denorms_disable", "fast_math_disable", "framebuffer_fetch_enable"];
        self.named_list("air.compile_options", options.map(|option| vec![text(format!("air.compile.{option}"))]));
    }

    fn number(&mut self, value: u32) -> MdOperand {
        MdOperand::Const(self.module.scalar(TypeId::I32, value.into()))
    }

    fn node(&mut self, operands: Vec<MdOperand>) -> MdOperand {
        MdOperand::Node(self.module.metadata.nodes.push(operands))
    }

    fn named_list(&mut self, name: &str, nodes: impl IntoIterator<Item = Vec<MdOperand>>) {
        let nodes: Vec<MdId> = nodes.into_iter().map(|node| self.module.metadata.nodes.push(node)).collect();
        self.module.metadata.named.push((name.to_owned(), nodes));
    }

    fn describe_constant(&mut self, constant: &FunctionConstant) -> Vec<MdOperand> {
        let type_name = if constant.is_bool { "bool".to_owned() } else { self.type_name(constant.ty) };
        let name = format!("constant{}", constant.index);
        let required = MdOperand::Const(self.module.scalar(TypeId::I1, constant.fallback.is_none().into()));
        vec![MdOperand::Const(constant.source), text(type_name), text(name), self.number(constant.index), required]
    }

    fn describe_argument(&mut self, kernel: FuncId, position: u32, argument: &Argument) -> MdOperand {
        let mut node = vec![self.number(position)];
        match argument {
            Argument::Builtin(builtin) => {
                let ty = self.module.functions[kernel].params[position as usize].ty;
                node.push(text(format!("air.{}", builtin.keyword())));
                node.extend(self.names(ty, builtin.keyword()));
            }
            Argument::Buffer(buffer) => {
                node.extend(self.describe_buffer(buffer));
                node.extend(self.names(buffer.element, &format!("buffer{position}")));
            }
        }
        self.node(node)
    }

    /// The keys that end an argument's node: the names of its type and of itself.
    fn names(&self, ty: TypeId, name: &str) -> [MdOperand; 4] {
        [text("air.arg_type_name"), text(self.type_name(ty)), text("air.arg_name"), text(name)]
    }

    fn describe_buffer(&mut self, buffer: &BufferArgument) -> Vec<MdOperand> {
        let mut node = Vec::new();
        if let Some(gate) = buffer.gate {
            let gate = self.node(vec![MdOperand::Const(gate), text("bool"), text("enabled")]);
            node.extend([text("air.function_constant"), gate]);
        }
        node.push(text(if buffer.pointee.is_some() { "air.indirect_buffer" } else { "air.buffer" }));
        node.extend([text("air.location_index"), self.number(buffer.index), self.number(1)]);
        node.push(text(match buffer.access {
            Access::Read => "air.read",
            Access::ReadWrite => "air.read_write",
        }));
        node.extend([text("air.address_space"), self.number(buffer.space.0)]);
        if self.is_aggregate(buffer.element) {
            node.extend([text("air.struct_type_info"), self.describe_members(buffer.element, buffer.pointee)]);
        }
        node.extend([text("air.arg_type_size"), self.number(self.size_of(buffer.element))]);
        node.extend([text("air.arg_type_align_size"), self.number(self.align_of(buffer.element))]);
        node
    }

    /// The `air.struct_type_info` of a struct. With `pointee`, it is an argument buffer whose pointers lead to that.
    fn describe_members(&mut self, structure: TypeId, pointee: Option<TypeId>) -> MdOperand {
        let mut node = Vec::new();
        let members: Vec<_> = self.members(structure).collect();
        for (position, (member, offset)) in (0..).zip(members) {
            // An array is described by its element and its length, and any other member has a length of 0.
            let (ty, length) = match self.module.types[member] {
                Type::Array(element, length) if !self.is_packed_vector(member) => (element, length as u32),
                _ => (member, 0),
            };
            if let Type::Struct { .. } = self.module.types[ty] {
                node.extend([text("air.struct_type_info"), self.describe_members(ty, None)]);
            }
            let target = if let Type::Pointer(_) = self.module.types[ty] { pointee } else { None };
            let name = format!("member{position}");
            node.extend([offset as u32, self.size_of(ty), length].map(|number| self.number(number)));
            node.extend([text(self.type_name(target.unwrap_or(ty))), text(name.as_str())]);

            // In an argument buffer, a pointer is described like an argument, and a number has only its index.
            if let Some(target) = target {
                let buffer = BufferArgument::new(position, AddressSpace::DEVICE, target, Access::ReadWrite);
                let mut argument = vec![self.number(position)];
                argument.extend(self.describe_buffer(&buffer));
                argument.extend(self.names(target, &name));
                node.extend([text("air.indirect_argument"), self.node(argument)]);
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

    /// Metal's name for a type.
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
