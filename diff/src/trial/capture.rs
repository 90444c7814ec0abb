//! Makes a vertex function store its outputs, since Metal has no other way to get at them.
//!
//! The new function returns nothing, and writes each output to a buffer of its own, laid out as the output's
//! surface is. Nothing that computes an output changes.

use std::collections::BTreeMap;

use airdiff_case::{Buffer, Launch, Surface, Vertices};
use airlift_abi::binding::BUFFER_COUNT;
use airlift_abi::{Component, SystemValue};
use airlift_air::entry::{Entry, Role, StageRole, component_of, stage_elements};
use airlift_air::ir::{
    AddressSpace, BinaryOp, CastOp, ConstantKind, Inst, IntFlags, MdOperand, Module, Op, Param, Terminator, Type,
    TypeId, Value,
};

/// A vertex function that stores its outputs, and its launch.
pub(super) struct Capturing {
    pub module: Module,
    pub launch: Launch,
    /// The buffer of each output.
    buffers: Vec<u32>,
}

impl Capturing {
    /// `None` if too few buffer indices are free.
    pub fn new(module: &Module, entry: &Entry, launch: &Launch, draw: &Vertices) -> Option<Self> {
        let taken = |index| {
            let fixed = airlift_air::entry::Location::Fixed(index);
            launch.binding(index).is_some()
                || entry
                    .inputs
                    .iter()
                    .any(|it| matches!(&it.role, Role::Buffer(buffer) if buffer.resource.location == fixed))
        };
        let buffers: Vec<_> = (0..BUFFER_COUNT).filter(|&index| !taken(index)).take(entry.outputs.len()).collect();
        let mut this = Self { module: module.clone(), launch: launch.clone(), buffers };
        let types = entry.output_types(module);
        let names = |node: &[MdOperand]| matches!(node, [MdOperand::Const(id), ..] if module.constants[*id].kind == ConstantKind::Function(entry.function));
        let &node = module.metadata.list("air.vertex").iter().find(|&&node| names(&module.metadata.nodes[node]))?;
        let (&MdOperand::Node(inputs), true) = (module.metadata.nodes[node].get(2)?, this.buffers.len() == types.len())
        else {
            return None;
        };
        let mut inputs = module.metadata.nodes[inputs].clone();

        let [vertex, instance] =
            [(SystemValue::VertexId, "air.vertex_id"), (SystemValue::InstanceId, "air.instance_id")].map(
                |(wanted, role)| {
                    let own = entry
                        .inputs
                        .iter()
                        .position(|it| matches!(it.role, Role::Stage(StageRole::System(value, _)) if value == wanted));
                    own.map_or_else(
                        || this.add_parameter(entry, &mut inputs, TypeId::I32, role, None),
                        |at| Value::Param(at as u32),
                    )
                },
            );
        let (pointer, mut outputs) = (this.module.types.intern(Type::Pointer(AddressSpace::DEVICE)), Vec::new());
        for (index, &ty) in this.buffers.clone().into_iter().zip(&types) {
            let length = 4 * (stage_elements(&module.types, ty).1 * draw.count * draw.instances) as usize;
            this.launch.buffers.insert(index, Buffer { bytes: vec![0; length], ..Buffer::default() });
            outputs.push((this.add_parameter(entry, &mut inputs, pointer, "air.buffer", Some(index)), ty));
        }
        let nodes = &mut this.module.metadata.nodes;
        let lists = [Vec::new(), inputs].map(|list| MdOperand::Node(nodes.push(list)));
        nodes[node][1..3].clone_from_slice(&lists);
        this.store_outputs(entry, draw, [vertex, instance], &outputs);
        Some(this)
    }

    fn add_parameter(
        &mut self,
        entry: &Entry,
        inputs: &mut Vec<MdOperand>,
        ty: TypeId,
        role: &str,
        index: Option<u32>,
    ) -> Value {
        let (module, text) = (&mut self.module, |text: &str| MdOperand::String(text.into()));
        let position = module.functions[entry.function].params.len() as u32;
        module.functions[entry.function].params.push(Param::new(ty));
        let [at, index_operand, one] =
            [position, index.unwrap_or(0), 1].map(|it| MdOperand::Const(module.scalar(TypeId::I32, it.into())));
        let mut operands = vec![at, text(role)];
        if index.is_some() {
            operands.extend([text("air.location_index"), index_operand, one, text("air.read_write")]);
        }
        operands.extend(["air.arg_type_name", "uint", "air.arg_name", &format!("captured{position}")].map(text));
        inputs.push(MdOperand::Node(module.metadata.nodes.push(operands)));
        Value::Param(position)
    }

    fn store_outputs(&mut self, entry: &Entry, draw: &Vertices, ids: [Value; 2], outputs: &[(Value, TypeId)]) {
        let (module, word) = (&mut self.module, TypeId::I32);
        let mut function = module.functions[entry.function].clone();
        let is_struct =
            matches!(module.types[std::mem::replace(&mut function.result, TypeId::VOID)], Type::Struct { .. });
        let (pointer, id_types) =
            (module.types.intern(Type::Pointer(AddressSpace::DEVICE)), ids.map(|id| module.type_of(&function, id)));
        let types = module.types.clone();
        let mut number = |value: u32| Value::Const(module.scalar(word, value.into()));
        for block in function.blocks.keys() {
            let Terminator::Return(Some(whole)) = function.blocks[block].terminator else { continue };
            function.blocks[block].terminator = Terminator::Return(None);
            let mut add = |op, ty, args: &[Value]| function.append(block, Inst::new(op, ty, args.iter().copied()));
            let binary = |op| Op::Binary(op, IntFlags::NONE);
            let [vertex, instance] =
                [0, 1].map(|n| if id_types[n] == word { ids[n] } else { add(Op::Cast(CastOp::ZExt), word, &[ids[n]]) });
            let rows = add(binary(BinaryOp::Mul), word, &[instance, number(draw.count)]);
            let run = add(binary(BinaryOp::Add), word, &[rows, vertex]);
            let run = add(
                binary(BinaryOp::Sub),
                word,
                &[run, number(draw.base_instance.wrapping_mul(draw.count).wrapping_add(draw.base_vertex))],
            );
            for (position, (&(buffer, ty), output)) in (0..).zip(outputs.iter().zip(&entry.outputs)) {
                let value = if is_struct { add(Op::ExtractValue([position].into()), ty, &[whole]) } else { whole };
                let (element, count) = stage_elements(&types, ty);
                let first = add(binary(BinaryOp::Mul), word, &[run, number(count)]);
                for n in 0..count {
                    let scalar = match types[ty] {
                        Type::Vector(..) => add(Op::ExtractElement, element, &[value, number(n)]),
                        Type::Array(..) => add(Op::ExtractValue([n].into()), element, &[value]),
                        _ => value,
                    };
                    let wide = match (element, component_of(&output.type_name)) {
                        (TypeId::I32 | TypeId::FLOAT, _) => scalar,
                        (TypeId::HALF, _) => add(Op::Cast(CastOp::FpExt), TypeId::FLOAT, &[scalar]),
                        (_, Component::Sint) => add(Op::Cast(CastOp::SExt), word, &[scalar]),
                        _ => add(Op::Cast(CastOp::ZExt), word, &[scalar]),
                    };
                    let index = add(binary(BinaryOp::Add), word, &[first, number(n)]);
                    let place = add(Op::Gep { source: word, inbounds: true }, pointer, &[buffer, index]);
                    add(Op::Store { align: 4, volatile: false }, TypeId::VOID, &[wide, place]);
                }
            }
        }
        module.functions[entry.function] = function;
    }

    /// Turns the buffers of the outputs into their surfaces.
    pub fn rename(&self, result: &mut BTreeMap<u32, Vec<u8>>) {
        for (position, index) in (0..).zip(&self.buffers) {
            let bytes = result.remove(index);
            result.extend(bytes.map(|bytes| (Surface::Output(position).number(), bytes)));
        }
    }
}
