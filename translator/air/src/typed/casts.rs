//! Casts each operand to the type that its use asks for, once every value has a type of its own.
//!
//! A pointer inside a vector or an aggregate is always an `i8*`, so those need no casts as a whole.

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

use crate::edit::map_operands;
use crate::ir::{
    AddressSpace, AtomicInst, BlockId, CastOp, ConstId, Constant, ConstantKind, Function, Inst, InstId, MdOperand,
    Module, Op, Terminator, Type, TypeId, Value,
};
use crate::print::{Pointee, Pointers};

/// The type that a `getelementptr` with these operands points to.
pub(super) fn indexed_type(module: &Module, source: TypeId, operands: &[Value]) -> TypeId {
    // The first operand is the pointer, and the second steps over whole objects.
    operands.iter().skip(2).fold(source, |ty, &index| match module.types[ty] {
        Type::Array(element, _) | Type::Vector(element, _) => element,
        _ => module.types.member(ty, field_index(module, index)).map_or(ty, |(field, _)| field),
    })
}

/// The index into a struct, which is a constant or a vector that repeats one.
fn field_index(module: &Module, index: Value) -> u64 {
    let Value::Const(id) = index else { return 0 };
    match &module.constants[id].kind {
        ConstantKind::Bits(bits) => *bits,
        ConstantKind::Aggregate(lanes) => lanes.first().map_or(0, |&lane| field_index(module, Value::Const(lane))),
        _ => 0,
    }
}

/// Types the constants, and inserts the casts.
pub(super) fn insert(module: &mut Module, pointers: &mut Pointers) {
    let mut caster = Caster { module, pointers, constants: PrimaryMap::new() };
    // Each constant comes after its operands. Those that this adds come after all, and are typed already.
    let untyped: Vec<Constant> = caster.module.constants.iter().map(|(_, constant)| constant.clone()).collect();
    for constant in untyped {
        let typed = caster.type_constant(constant);
        caster.constants.push(typed);
    }
    for id in caster.module.globals.keys() {
        let global = &caster.module.globals[id];
        if let (Some(init), ty) = (global.init, global.ty) {
            caster.module.globals[id].init = Some(caster.cast_constant(caster.constants[init], ty));
        }
    }
    for operand in caster.module.metadata.nodes.values_mut().flatten() {
        if let MdOperand::Const(id) = operand {
            *id = caster.constants[*id];
        }
    }
    for id in caster.module.functions.keys() {
        if caster.module.functions[id].is_defined() {
            let mut function = caster.module.functions[id].clone();
            caster.function(&mut function);
            caster.module.functions[id] = function;
        }
    }
}

struct Caster<'a> {
    module: &'a mut Module,
    pointers: &'a mut Pointers,
    /// The typed form of each constant.
    constants: PrimaryMap<ConstId, ConstId>,
}

impl Caster<'_> {
    fn pointing_to(&mut self, pointer: TypeId, pointee: TypeId) -> TypeId {
        self.pointers.retarget(&mut self.module.types, pointer, Pointee::Data(pointee))
    }

    /// A type with `i8*` for each of its pointers.
    fn untyped(&mut self, ty: TypeId) -> TypeId {
        self.pointing_to(ty, TypeId::I8)
    }

    /// The types that an operation asks of its operands, given those that they have.
    fn wanted_types(&mut self, op: &Op, result: TypeId, operands: &[TypeId]) -> Vec<TypeId> {
        let mut wanted = operands.to_vec();
        match *op {
            Op::Gep { source, .. } => wanted[0] = self.pointing_to(operands[0], source),
            Op::Load { .. } | Op::Atomic(AtomicInst::Load, _) => wanted[0] = self.pointing_to(operands[0], result),
            Op::Store { .. } => wanted[1] = self.pointing_to(operands[1], operands[0]),
            Op::Atomic(AtomicInst::Store | AtomicInst::Modify(_) | AtomicInst::CompareExchange(_), _) => {
                let value = self.untyped(operands[1]);
                wanted.fill(value);
                wanted[0] = self.pointing_to(operands[0], value);
            }
            Op::Phi(_) | Op::Freeze => wanted.fill(result),
            Op::Select => wanted[1..].fill(result),
            Op::ICmp(_) => wanted[1] = operands[0],
            Op::InsertElement | Op::InsertValue(_) | Op::ExtractElement | Op::ShuffleVector(_) => {
                wanted = operands.iter().map(|&ty| self.untyped(ty)).collect();
            }
            Op::Call(callee) => wanted = self.module.functions[callee].params.iter().map(|param| param.ty).collect(),
            // A cast takes any pointer, and the others take none.
            Op::Cast(_)
            | Op::Binary(..)
            | Op::FNeg
            | Op::FCmp(_)
            | Op::Alloca { .. }
            | Op::DynamicAlloca { .. }
            | Op::Atomic(AtomicInst::Fence, _)
            | Op::ExtractValue(_) => {}
        }
        wanted
    }

    fn type_constant(&mut self, Constant { ty, kind }: Constant) -> ConstId {
        let (ty, kind) = match kind {
            ConstantKind::Global(id) => (self.pointing_to(ty, self.module.globals[id].ty), kind),
            ConstantKind::Function(id) => {
                let function = &self.module.functions[id];
                let pointee =
                    Pointee::Function(function.result, function.params.iter().map(|param| param.ty).collect());
                (self.pointers.to(&mut self.module.types, AddressSpace::THREAD, pointee), kind)
            }
            ConstantKind::Aggregate(mut members) => {
                for member in &mut members {
                    *member = self.cast_constant(self.constants[*member], self.module.constants[*member].ty);
                }
                (ty, ConstantKind::Aggregate(members))
            }
            ConstantKind::Expr(op, operands) => {
                let operands: Vec<ConstId> = operands.iter().map(|&operand| self.constants[operand]).collect();
                let types: Vec<TypeId> = operands.iter().map(|&operand| self.module.constants[operand].ty).collect();
                let mut ty = ty;
                if let Op::Gep { source, .. } = op {
                    let values: Vec<Value> = operands.iter().copied().map(Value::Const).collect();
                    ty = self.pointing_to(ty, indexed_type(self.module, source, &values));
                }
                let wanted = self.wanted_types(&op, ty, &types);
                let operands = operands.into_iter().zip(wanted).map(|(id, ty)| self.cast_constant(id, ty)).collect();
                (ty, ConstantKind::Expr(op, operands))
            }
            ConstantKind::Bits(_)
            | ConstantKind::Wide(_)
            | ConstantKind::Zero
            | ConstantKind::Undef
            | ConstantKind::Poison => (ty, kind),
        };
        self.module.constants.intern(ty, kind)
    }

    fn cast_constant(&mut self, id: ConstId, ty: TypeId) -> ConstId {
        let constant = &self.module.constants[id];
        let kind = match constant.kind {
            _ if constant.ty == ty => return id,
            ConstantKind::Zero | ConstantKind::Undef | ConstantKind::Poison => constant.kind.clone(),
            _ => ConstantKind::Expr(self.cast_between(constant.ty, ty), [id].into()),
        };
        self.module.constants.intern(ty, kind)
    }

    /// Only the address of a function can be in another space than the IR has it in.
    fn cast_between(&self, from: TypeId, to: TypeId) -> Op {
        let space = |ty| self.pointers.target(&self.module.types, ty).map(|(space, _)| space);
        Op::Cast(if space(from) == space(to) { CastOp::Bitcast } else { CastOp::AddrSpaceCast })
    }

    /// `value` as a `ty`. An instruction that this takes is added to `block`.
    fn cast(&mut self, function: &mut Function, block: &mut Vec<InstId>, value: Value, ty: TypeId) -> Value {
        let own = self.module.type_of(function, value);
        match value {
            _ if own == ty => value,
            Value::Const(id) => Value::Const(self.cast_constant(id, ty)),
            _ => append(function, block, Inst::new(self.cast_between(own, ty), ty, [value])),
        }
    }

    fn function(&mut self, function: &mut Function) {
        let mut prologue = Vec::new();
        let params: Vec<Value> = (0..function.params.len() as u32)
            .map(|position| self.untype_members(function, &mut prologue, Value::Param(position)))
            .collect();
        map_operands(function, |value| match value {
            Value::Const(id) => Value::Const(self.constants[id]),
            Value::Param(position) => params[position as usize],
            Value::Inst(_) => value,
        });

        let mut phis = Vec::new();
        for block_id in function.blocks.keys() {
            let mut block = Vec::new();
            for id in std::mem::take(&mut function.blocks[block_id].insts) {
                if let Op::Phi(_) = function.insts[id].op {
                    phis.push(id);
                } else {
                    self.instruction(function, &mut block, id);
                }
                block.push(id);
            }
            if let Terminator::Return(Some(value)) = function.blocks[block_id].terminator {
                let value = self.cast(function, &mut block, value, function.result);
                function.blocks[block_id].terminator = Terminator::Return(Some(value));
            }
            function.blocks[block_id].insts = block;
        }
        for phi in phis {
            self.phi(function, phi);
        }
        function.blocks[BlockId::ENTRY].insts.splice(..0, prologue);
    }

    fn instruction(&mut self, function: &mut Function, block: &mut Vec<InstId>, id: InstId) {
        let inst = &function.insts[id];
        let types: Vec<TypeId> = inst.args.iter().map(|&arg| self.module.type_of(function, arg)).collect();
        for (position, ty) in self.wanted_types(&inst.op, inst.ty, &types).into_iter().enumerate() {
            function.insts[id].args[position] = self.cast(function, block, function.insts[id].args[position], ty);
        }
    }

    /// The cast of a phi's operand ends the block that it comes from. All edges from there must bring one value.
    fn phi(&mut self, function: &mut Function, id: InstId) {
        let Inst { op: Op::Phi(predecessors), ty, .. } = function.insts[id].clone() else { return };
        let mut casts = FxHashMap::default();
        for (position, from) in predecessors.into_iter().enumerate() {
            function.insts[id].args[position] = *casts.entry(from).or_insert_with(|| {
                let mut end = Vec::new();
                let cast = self.cast(function, &mut end, function.insts[id].args[position], ty);
                function.blocks[from].insts.extend(end);
                cast
            });
        }
    }

    /// An array of textures that an entry point takes by value is the one aggregate with typed pointers. This rebuilds
    /// it with `i8*`, and gives any other value back.
    fn untype_members(&mut self, function: &mut Function, block: &mut Vec<InstId>, value: Value) -> Value {
        let ty = self.module.type_of(function, value);
        let plain = self.untyped_aggregate(ty);
        if plain == ty || matches!(self.module.types[ty], Type::Pointer(_)) {
            return value;
        }
        let mut whole = Value::Const(self.module.undef(plain));
        let mut index = 0;
        while let Some((member_type, _)) = self.module.types.member(ty, index.into()) {
            let member = append(function, block, Inst::new(Op::ExtractValue([index].into()), member_type, [value]));
            let member = self.untype_members(function, block, member);
            let wanted = self.untyped_aggregate(member_type);
            let member = self.cast(function, block, member, wanted);
            whole = append(function, block, Inst::new(Op::InsertValue([index].into()), plain, [whole, member]));
            index += 1;
        }
        whole
    }

    fn untyped_aggregate(&mut self, ty: TypeId) -> TypeId {
        let plain = match self.module.types[ty].clone() {
            // No limit bounds the element of an empty array, so that is not walked.
            Type::Array(element, count @ 1..) => Type::Array(self.untyped_aggregate(element), count),
            Type::Struct { fields, packed } => {
                Type::Struct { fields: fields.iter().map(|&field| self.untyped_aggregate(field)).collect(), packed }
            }
            _ => return self.untyped(ty),
        };
        self.module.types.intern(plain)
    }
}

fn append(function: &mut Function, block: &mut Vec<InstId>, inst: Inst) -> Value {
    let id = function.insts.push(inst);
    block.push(id);
    Value::Inst(id)
}
