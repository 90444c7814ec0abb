//! Turns a module into one that links with the C runtime.

use airdiff_case::Launch;
use airlift_air::entry::Entry;
use airlift_air::ir::{
    AddressSpace, Block, BlockId, CastOp, ConstId, ConstantKind, FuncId, Function, Global, Inst, Module, Op, Param,
    Terminator, Type, TypeId, Value,
};
use cranelift_entity::EntitySet;

use crate::{Error, division, lockstep};

/// The room for each operand of an intrinsic, and for each argument of the kernel.
const OPERAND_BYTES: u64 = 256;
const ARGUMENT_BYTES: u64 = 32;
/// Each of these returns its first operand. LLVM's optimiser removes them, and its code generator does not know them.
const OPTIMISER_ONLY: [&str; 2] = ["llvm.expect.with.probability.", "llvm.ssa.copy."];

struct Glue {
    module: Module,
    pointer: TypeId,
}

pub(crate) fn for_host(mut module: Module, entry: &Entry, launch: &Launch) -> Result<Module, Error> {
    let initialisers: Vec<_> = module.static_initialisers().collect();
    let functions: Vec<_> = module.functions.keys().collect();
    let in_step = in_step(&module);
    module.metadata = Default::default();
    // No name of the module's may meet one of the C library's.
    for (id, global) in module.globals.iter_mut() {
        (global.name, global.section) = (format!("host.{id}"), None);
    }
    let mut glue = Glue { pointer: module.types.intern(Type::Pointer(AddressSpace::THREAD)), module };
    let call = glue.declare("host_call", &[glue.pointer; 3]);
    let hooks = [
        glue.declare("host_enter", &[]),
        glue.declare("host_block", &[TypeId::I32; 2]),
        glue.declare("host_leave", &[]),
    ];
    for id in functions {
        division::guard(&mut glue.module, id);
        let function = &glue.module.functions[id];
        if function.is_defined() && in_step.contains(id) {
            glue.add_waits(id, hooks);
        } else if !function.is_defined() && OPTIMISER_ONLY.iter().any(|it| function.name.starts_with(it)) {
            glue.only_block(id).terminator = Terminator::Return(Some(Value::Param(0)));
        } else if !function.is_defined() && function.name.starts_with("llvm.") {
            continue;
        } else if !function.is_defined() {
            glue.define_intrinsic(id, call)?;
        }
        let function = &mut glue.module.functions[id];
        (function.name, function.section, function.intrinsic) = (format!("host.{id}"), None, None);
    }
    let (given, give) = (glue.give_constants(entry, launch), glue.declare("host_give_constants", &[glue.pointer]));
    let (initialise, kernel) = (glue.declare("host_initialise", &[]), glue.declare("host_kernel", &[glue.pointer]));
    glue.append(initialise, Op::Call(give), TypeId::VOID, [given]);
    for id in initialisers {
        glue.append(initialise, Op::Call(id), TypeId::VOID, []);
    }
    let params = glue.module.functions[entry.function].params.clone();
    let arguments = (0..).zip(params).map(|(position, param)| {
        let address = glue.offset(kernel, Value::Param(0), position * ARGUMENT_BYTES);
        glue.append(kernel, Op::Load { align: 1, volatile: false }, param.ty, [address])
    });
    let arguments: Vec<_> = arguments.collect();
    glue.append(kernel, Op::Call(entry.function), glue.module.functions[entry.function].result, arguments);
    for id in [initialise, kernel] {
        glue.only_block(id).terminator = Terminator::Return(None);
    }
    Ok(glue.module)
}

/// The functions whose results depend on which lanes call them together.
fn in_step(module: &Module) -> EntitySet<FuncId> {
    let (mut found, mut grew) = (EntitySet::new(), true);
    while std::mem::take(&mut grew) {
        for (id, function) in module.functions.iter() {
            let calls = |(_, inst): (_, &Inst)| matches!(inst.op, Op::Call(callee) if found.contains(callee));
            let exchanges = ["air.simd", "air.quad", "air.wg", "air.wait", "air.is_uniform"]
                .iter()
                .any(|it| function.name.starts_with(it));
            if exchanges || function.instructions().any(calls) {
                grew |= found.insert(id);
            }
        }
    }
    found
}

impl Glue {
    fn declare(&mut self, name: &str, params: &[TypeId]) -> FuncId {
        let params = params.iter().map(|&ty| Param::new(ty)).collect();
        self.module.functions.push(Function::new(&self.module.types, name, params, TypeId::VOID))
    }

    fn only_block(&mut self, id: FuncId) -> &mut Block {
        let blocks = &mut self.module.functions[id].blocks;
        if blocks.is_empty() {
            blocks.push(Block::default());
        }
        &mut blocks[BlockId::ENTRY]
    }

    fn append(&mut self, id: FuncId, op: Op, ty: TypeId, args: impl IntoIterator<Item = Value>) -> Value {
        let inst = self.module.functions[id].insts.push(Inst::new(op, ty, args));
        self.only_block(id).insts.push(inst);
        Value::Inst(inst)
    }

    fn offset(&mut self, id: FuncId, base: Value, bytes: u64) -> Value {
        let bytes = Value::Const(self.module.scalar(TypeId::I64, bytes));
        self.append(id, Op::Gep { source: TypeId::I8, inbounds: true }, self.pointer, [base, bytes])
    }

    fn global(&mut self, name: String, init: ConstId) -> Value {
        let (ty, space) = (self.module.constants[init].ty, AddressSpace::THREAD);
        let global = Global { name, ty, space, constant: false, init: Some(init), align: 8, section: None };
        let global = self.module.globals.push(global);
        Value::Const(self.module.address_of(global))
    }

    fn array(&mut self, element: TypeId, members: Vec<ConstId>) -> ConstId {
        let ty = self.module.types.intern(Type::Array(element, members.len() as u64));
        self.module.constants.intern(ty, ConstantKind::Aggregate(members.into()))
    }

    fn bytes(&mut self, bytes: impl Iterator<Item = u8>) -> ConstId {
        let members = bytes.map(|byte| self.module.scalar(TypeId::I8, byte.into())).collect();
        self.array(TypeId::I8, members)
    }

    /// Makes each lane wait for the others at each block.
    fn add_waits(&mut self, id: FuncId, [enter, wait, leave]: [FuncId; 3]) {
        let positions = lockstep::positions(&self.module.functions[id]);
        for block in self.module.functions[id].blocks.keys() {
            let numbers = [positions[block].number, positions[block].loop_end];
            let numbers = numbers.map(|number| Value::Const(self.module.scalar(TypeId::I32, number.into())));
            let Function { insts, blocks, .. } = &mut self.module.functions[id];
            let Block { insts: list, terminator } = &mut blocks[block];
            let start = list.iter().take_while(|&&inst| matches!(insts[inst].op, Op::Phi(_))).count();
            list.insert(start, insts.push(Inst::new(Op::Call(wait), TypeId::VOID, numbers)));
            if block == BlockId::ENTRY {
                list.insert(0, insts.push(Inst::new(Op::Call(enter), TypeId::VOID, [])));
            }
            if matches!(terminator, Terminator::Return(_)) {
                list.push(insts.push(Inst::new(Op::Call(leave), TypeId::VOID, [])));
            }
        }
    }

    /// How the runtime spells a type, and the type that it has in memory, where an `i1` takes a byte.
    fn shape(&mut self, ty: TypeId) -> Option<(String, TypeId)> {
        let types = &mut self.module.types;
        let (element, length) = types.elements(ty);
        let (kind, bits) = match types[element] {
            Type::Void => ('v', 0),
            Type::Int(bits @ (1 | 8 | 16 | 32 | 64)) => ('i', bits),
            Type::Pointer(_) => ('p', 64),
            Type::Float => ('f', 32),
            Type::Half => ('h', 16),
            Type::BFloat => ('b', 16),
            _ => return None,
        };
        let stored = match (bits, element == ty) {
            (1, true) => TypeId::I8,
            (1, false) => types.intern(Type::Vector(TypeId::I8, length)),
            _ => ty,
        };
        (types.layout(stored).size <= OPERAND_BYTES).then(|| (format!(" {kind} {bits} {length}"), stored))
    }

    /// Gives a declaration a body that passes its name and operands to `host_call`.
    fn define_intrinsic(&mut self, id: FuncId, call: FuncId) -> Result<(), Error> {
        let Function { name, params, result, .. } = self.module.functions[id].clone();
        let types: Vec<_> = [result].into_iter().chain(params.iter().map(|param| param.ty)).collect();
        let shapes: Option<Vec<_>> = types.iter().map(|&ty| self.shape(ty)).collect();
        let shapes = shapes.filter(|_| !name.contains([' ', '\0'])).ok_or_else(|| Error::Unsupported(name.clone()))?;
        let ty = self.module.types.intern(Type::Array(TypeId::I8, OPERAND_BYTES * types.len() as u64));
        let slots = self.append(id, Op::Alloca { ty, align: 16 }, self.pointer, []);
        for (position, (param, &(_, stored))) in (0..).zip(params.iter().zip(&shapes[1..])) {
            let value = self.cast(id, CastOp::ZExt, Value::Param(position), param.ty, stored);
            let slot = self.offset(id, slots, u64::from(position + 1) * OPERAND_BYTES);
            self.append(id, Op::Store { align: 1, volatile: false }, TypeId::VOID, [value, slot]);
        }
        let signature = self.bytes(name.bytes().chain(shapes.iter().flat_map(|shape| shape.0.bytes())).chain([0]));
        let null = self.module.zero(self.pointer);
        let args =
            [self.global(format!("host.{id}.name"), signature), self.global(format!("host.{id}.cache"), null), slots];
        self.append(id, Op::Call(call), TypeId::VOID, args);
        let value = (result != TypeId::VOID).then(|| {
            let loaded = self.append(id, Op::Load { align: 1, volatile: false }, shapes[0].1, [slots]);
            self.cast(id, CastOp::Trunc, loaded, shapes[0].1, result)
        });
        self.only_block(id).terminator = Terminator::Return(value);
        Ok(())
    }

    fn cast(&mut self, id: FuncId, op: CastOp, value: Value, from: TypeId, to: TypeId) -> Value {
        if from == to { value } else { self.append(id, Op::Cast(op), to, [value]) }
    }

    /// Makes the launch's bytes the contents of each function constant, and lists those that are given.
    fn give_constants(&mut self, entry: &Entry, launch: &Launch) -> Value {
        let (pointer, mut given) = (self.module.types.intern(Type::Pointer(AddressSpace::CONSTANT)), Vec::new());
        for constant in &entry.constants {
            let (bytes, global) = (launch.constants.get(&constant.index), &self.module.globals[constant.global]);
            let (size, is_constant) =
                (self.module.types.layout(global.ty).size, global.space == AddressSpace::CONSTANT);
            let padded = bytes.into_iter().flatten().copied().chain(std::iter::repeat(0));
            let init = self.bytes(padded.take(size.clamp(1, OPERAND_BYTES) as usize));
            let global = &mut self.module.globals[constant.global];
            (global.ty, global.init) = (self.module.constants[init].ty, Some(init));
            given.extend(bytes.filter(|_| is_constant).map(|_| self.module.address_of(constant.global)));
        }
        given.push(self.module.zero(pointer));
        let list = self.array(pointer, given);
        self.global("host.given".to_owned(), list)
    }
}
