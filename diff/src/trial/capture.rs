//! Makes a vertex function store its outputs, since Metal has no other way to get at them.
//!
//! The new function returns nothing, and writes each output to a buffer of its own, laid out as the output's
//! surface is. Nothing that computes an output changes. In Metal's terms, `return position;` for a `float2` becomes:
//!
//! ```text
//! uint record = (instance_id - base_instance) * count + (vertex_id - base_vertex);
//! captured[2 * record + 0] = position[0];
//! captured[2 * record + 1] = position[1];
//! ```

use airdiff_case::{Buffer, Launch, Surface, Vertices};
use airlift_abi::{Component, SystemValue};
use airlift_air::entry::{Entry, Role, StageRole, component_of, stage_elements};
use airlift_air::ir::{
    AddressSpace, BinaryOp, BlockId, CastOp, FuncId, Inst, IntFlags, MdId, MdOperand, Module, Op, Param, Terminator,
    Type, TypeId, Value,
};

use super::compare::Buffers;
use crate::metadata::{INPUTS_OPERAND, OUTPUTS_OPERAND, entry_node, free_buffer_indices, input_list, number, text};

/// Each component of a surface is widened to this many bytes.
const COMPONENT_BYTES: u32 = 4;

/// A vertex function that stores its outputs, and its launch.
pub(super) struct Capture {
    pub module: Module,
    pub launch: Launch,
    /// The buffer index of each output.
    indices: Vec<u32>,
}

/// An output, and the new parameter that points to its buffer.
struct Output {
    ty: TypeId,
    component: Component,
    buffer: Value,
}

impl Capture {
    /// `None` if too few buffer indices are free.
    pub fn new(original: &Module, entry: &Entry, launch: &Launch, draw: &Vertices) -> Option<Self> {
        let types = entry.output_types(original);
        let indices: Vec<u32> = free_buffer_indices(entry, launch).take(entry.outputs.len()).collect();
        if indices.len() != types.len() {
            return None;
        }
        let node = entry_node(original, entry)?;
        let inputs = input_list(original, entry)?;

        let mut module = original.clone();
        let mut launch = launch.clone();
        let mut signature = Signature { module: &mut module, entry, inputs: original.metadata.nodes[inputs].clone() };
        let vertex = signature.system_value(SystemValue::VertexId, "air.vertex_id");
        let instance = signature.system_value(SystemValue::InstanceId, "air.instance_id");
        let mut outputs = Vec::new();
        for ((&index, &ty), output) in indices.iter().zip(&types).zip(&entry.outputs) {
            let (_, components) = stage_elements(&original.types, ty);
            let length = COMPONENT_BYTES as usize * (components * draw.count * draw.instances) as usize;
            launch.buffers.insert(index, Buffer { bytes: vec![0; length], ..Buffer::default() });
            outputs.push(Output { ty, component: component_of(&output.type_name), buffer: signature.buffer(index) });
        }
        signature.write_metadata(node);

        let result = std::mem::replace(&mut module.functions[entry.function].result, TypeId::VOID);
        let returns_struct = matches!(module.types[result], Type::Struct { .. });
        for block in module.functions[entry.function].blocks.keys() {
            let terminator = &mut module.functions[entry.function].blocks[block].terminator;
            let Terminator::Return(Some(returned)) = *terminator else { continue };
            *terminator = Terminator::Return(None);

            let mut builder = Builder { module: &mut module, function: entry.function, block };
            let record = builder.record_number(draw, vertex, instance);
            for (position, output) in (0..).zip(&outputs) {
                let value = if returns_struct {
                    builder.append(Op::ExtractValue([position].into()), output.ty, &[returned])
                } else {
                    returned
                };
                builder.store_output(output, value, record);
            }
        }
        Some(Self { module, launch, indices })
    }

    /// Turns the buffers of the outputs into their surfaces.
    pub fn move_to_surfaces(&self, result: &mut Buffers) {
        for (position, index) in (0..).zip(&self.indices) {
            if let Some(bytes) = result.remove(index) {
                result.insert(Surface::Output(position).number(), bytes);
            }
        }
    }
}

/// Adds parameters to an entry point, each with its metadata.
struct Signature<'a> {
    module: &'a mut Module,
    entry: &'a Entry,
    /// The metadata of every parameter so far.
    inputs: Vec<MdOperand>,
}

impl Signature<'_> {
    /// The parameter that has a system value. It is added if the function lacks it.
    fn system_value(&mut self, wanted: SystemValue, key: &str) -> Value {
        let is_wanted = |role: &Role| matches!(role, Role::Stage(StageRole::System(value, _)) if *value == wanted);
        match self.entry.inputs.iter().position(|input| is_wanted(&input.role)) {
            Some(position) => Value::Param(position as u32),
            None => self.add(TypeId::I32, vec![text(key)]),
        }
    }

    /// Adds a writable device buffer.
    fn buffer(&mut self, index: u32) -> Value {
        let pointer = self.module.types.intern(Type::Pointer(AddressSpace::DEVICE));
        let index = number(self.module, index);
        let array_length = number(self.module, 1);
        self.add(
            pointer,
            vec![text("air.buffer"), text("air.location_index"), index, array_length, text("air.read_write")],
        )
    }

    fn add(&mut self, ty: TypeId, role: Vec<MdOperand>) -> Value {
        let params = &mut self.module.functions[self.entry.function].params;
        let position = params.len() as u32;
        params.push(Param::new(ty));

        let mut operands = vec![number(self.module, position)];
        operands.extend(role);
        operands.extend(["air.arg_type_name", "uint", "air.arg_name", &format!("captured{position}")].map(text));
        self.inputs.push(MdOperand::Node(self.module.metadata.nodes.push(operands)));
        Value::Param(position)
    }

    /// Gives the entry point's node the new inputs, and no outputs.
    fn write_metadata(self, node: MdId) {
        let nodes = &mut self.module.metadata.nodes;
        nodes[node][OUTPUTS_OPERAND] = MdOperand::Node(nodes.push(Vec::new()));
        nodes[node][INPUTS_OPERAND] = MdOperand::Node(nodes.push(self.inputs));
    }
}

/// Appends instructions to a block.
struct Builder<'a> {
    module: &'a mut Module,
    function: FuncId,
    block: BlockId,
}

impl Builder<'_> {
    /// The position of this vertex among all those of the draw.
    fn record_number(&mut self, draw: &Vertices, vertex: Value, instance: Value) -> Value {
        let vertex = self.widen_id(vertex);
        let instance = self.widen_id(instance);
        let of_instance = self.with_constant(BinaryOp::Mul, instance, draw.count);
        let absolute = self.append(Op::Binary(BinaryOp::Add, IntFlags::NONE), TypeId::I32, &[of_instance, vertex]);
        // Metal's ids start at the draw's bases.
        let base = draw.base_instance.wrapping_mul(draw.count).wrapping_add(draw.base_vertex);
        self.with_constant(BinaryOp::Sub, absolute, base)
    }

    /// A function may take its ids as `ushort`.
    fn widen_id(&mut self, id: Value) -> Value {
        if self.module.type_of(&self.module.functions[self.function], id) == TypeId::I32 {
            return id;
        }
        self.append(Op::Cast(CastOp::ZExt), TypeId::I32, &[id])
    }

    fn store_output(&mut self, output: &Output, value: Value, record: Value) {
        let pointer = self.module.types.intern(Type::Pointer(AddressSpace::DEVICE));
        let (element, count) = stage_elements(&self.module.types, output.ty);
        let first = self.with_constant(BinaryOp::Mul, record, count);
        for position in 0..count {
            let scalar = match self.module.types[output.ty] {
                Type::Vector(..) => {
                    let index = self.constant(position);
                    self.append(Op::ExtractElement, element, &[value, index])
                }
                Type::Array(..) => self.append(Op::ExtractValue([position].into()), element, &[value]),
                _ => value,
            };
            let wide = match (element, output.component) {
                (TypeId::I32 | TypeId::FLOAT, _) => scalar,
                (TypeId::HALF, _) => self.append(Op::Cast(CastOp::FpExt), TypeId::FLOAT, &[scalar]),
                (_, Component::Sint) => self.append(Op::Cast(CastOp::SExt), TypeId::I32, &[scalar]),
                _ => self.append(Op::Cast(CastOp::ZExt), TypeId::I32, &[scalar]),
            };
            let index = self.with_constant(BinaryOp::Add, first, position);
            let address =
                self.append(Op::Gep { source: TypeId::I32, inbounds: true }, pointer, &[output.buffer, index]);
            self.append(Op::Store { align: COMPONENT_BYTES, volatile: false }, TypeId::VOID, &[wide, address]);
        }
    }

    fn with_constant(&mut self, op: BinaryOp, left: Value, right: u32) -> Value {
        let right = self.constant(right);
        self.append(Op::Binary(op, IntFlags::NONE), TypeId::I32, &[left, right])
    }

    fn constant(&mut self, value: u32) -> Value {
        Value::Const(self.module.scalar(TypeId::I32, value.into()))
    }

    fn append(&mut self, op: Op, ty: TypeId, args: &[Value]) -> Value {
        self.module.functions[self.function].append(self.block, Inst::new(op, ty, args.iter().copied()))
    }
}
