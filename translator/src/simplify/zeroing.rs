//! Clears the threadgroup variables that start as zeros.
//!
//! Metal's compiler gives `zeroinitializer` to an array of a type with a constant constructor, and Vulkan's
//! workgroup memory starts undefined. So a static initialiser shares the stores among the threads, and ends
//! in a barrier. The reader refuses any other first value.

use std::collections::BTreeSet;

use airlift_abi::Stage;
use airlift_air::entry::Entry;
use airlift_air::ir::{
    AddressSpace, BinaryOp, Block, BlockId, ConstantKind, FuncId, Function, GlobalId, Inst, IntFlags, IntPredicate,
    Module, Op, Param, STATIC_INIT_SECTION, Terminator, Type, TypeId, Types, Value,
};
use rustc_hash::FxHashSet;

/// The flag and the scope of a barrier on threadgroup memory.
const BARRIER_OPERANDS: [u64; 2] = [2, 1];

/// Adds that initialiser, if a kernel or its `helpers` name such a variable.
pub(crate) fn add_initialiser(module: &mut Module, entry: &Entry, helpers: &[FuncId]) {
    if entry.stage != Stage::Kernel || !module.globals.keys().any(|id| starts_as_zeros(module, id)) {
        return;
    }
    let functions: Vec<FuncId> =
        module.static_initialisers().chain(helpers.iter().copied()).chain([entry.function]).collect();
    let variables: Vec<_> =
        named_globals(module, &functions).into_iter().filter(|&id| starts_as_zeros(module, id)).collect();
    if variables.is_empty() {
        return;
    }
    let mut function = Function::new(&module.types, "", Vec::new(), TypeId::VOID);
    function.section = Some(STATIC_INIT_SECTION.to_owned());
    let block = function.blocks.push(Block::default());
    let mut writer = Writer { module, function, block };
    let (thread, threads) = writer.thread_and_count();
    for variable in variables {
        writer.clear(variable, thread, threads);
    }
    let operands = BARRIER_OPERANDS.map(|number| writer.word(number));
    writer.call("air.wg.barrier", TypeId::VOID, &operands);
    writer.function.blocks[writer.block].terminator = Terminator::Return(None);
    writer.module.functions.push(writer.function);
}

fn starts_as_zeros(module: &Module, id: GlobalId) -> bool {
    let global = &module.globals[id];
    global.space == AddressSpace::THREADGROUP
        && global.init.is_some_and(|init| !module.constants.is_undefined(Value::Const(init)))
}

/// The globals whose addresses these functions can get, from their operands or from other globals.
fn named_globals(module: &Module, functions: &[FuncId]) -> BTreeSet<GlobalId> {
    let mut work = Vec::new();
    for function in functions.iter().map(|&id| &module.functions[id]) {
        let operands = function.instructions().flat_map(|(_, inst)| inst.args.iter().copied());
        let operands = operands.chain(function.blocks.values().filter_map(|block| block.terminator.operand()));
        work.extend(operands.filter_map(|value| if let Value::Const(id) = value { Some(id) } else { None }));
    }
    let (mut globals, mut seen) = (BTreeSet::new(), FxHashSet::default());
    while let Some(id) = work.pop() {
        match &module.constants[id].kind {
            _ if !seen.insert(id) => {}
            &ConstantKind::Global(global) => {
                globals.insert(global);
                work.extend(module.globals[global].init);
            }
            ConstantKind::Aggregate(operands) | ConstantKind::Expr(_, operands) => work.extend(operands),
            _ => {}
        }
    }
    globals
}

/// The bytes of the narrowest scalar in a type, up to four. Narrower stores than the kernel's own would
/// make the variable an array of narrower elements.
fn store_bytes(types: &Types, ty: TypeId) -> u64 {
    let (mut bytes, mut work, mut seen) = (4, vec![ty], FxHashSet::default());
    while let Some(ty) = work.pop() {
        match &types[ty] {
            _ if !seen.insert(ty) => {}
            Type::Array(element, _) | Type::Vector(element, _) => work.push(*element),
            Type::Struct { fields, .. } => work.extend(fields),
            _ => bytes = bytes.min(types.layout(ty).size),
        }
    }
    bytes
}

struct Writer<'a> {
    module: &'a mut Module,
    function: Function,
    block: BlockId,
}

impl Writer<'_> {
    fn word(&mut self, number: u64) -> Value {
        Value::Const(self.module.scalar(TypeId::I32, number))
    }

    fn append(&mut self, op: Op, ty: TypeId, args: &[Value]) -> Value {
        self.function.append(self.block, Inst::new(op, ty, args.iter().copied()))
    }

    fn binary(&mut self, op: BinaryOp, x: Value, y: Value) -> Value {
        self.append(Op::Binary(op, IntFlags::NONE), TypeId::I32, &[x, y])
    }

    /// Calls an intrinsic that takes words. The module may declare its name with other types, so the
    /// new declaration keeps the meaning of the name and not the name.
    fn call(&mut self, name: &str, result: TypeId, args: &[Value]) -> Value {
        let mut declaration =
            Function::new(&self.module.types, name, vec![Param::new(TypeId::I32); args.len()], result);
        let fits = |other: &Function| {
            (&other.name, &other.params, other.result) == (&declaration.name, &declaration.params, result)
                && !other.is_defined()
        };
        let callee = self.module.function_named(name).filter(|&id| fits(&self.module.functions[id]));
        let callee = callee.unwrap_or_else(|| {
            if self.module.function_named(name).is_some() {
                declaration.name.clear();
            }
            self.module.functions.push(declaration)
        });
        self.append(Op::Call(callee), result, args)
    }

    /// This thread's index in its threadgroup, and how many threads that has.
    fn thread_and_count(&mut self) -> (Value, Value) {
        let thread = self.call("air.get_thread_index_in_threadgroup.i32", TypeId::I32, &[]);
        let triple = self.module.types.intern(Type::Vector(TypeId::I32, 3));
        let size = self.call("air.get_threads_per_threadgroup.v3i32", triple, &[]);
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let axis = self.word(axis);
            self.append(Op::ExtractElement, TypeId::I32, &[size, axis])
        });
        let plane = self.binary(BinaryOp::Mul, x, y);
        (thread, self.binary(BinaryOp::Mul, plane, z))
    }

    /// `for (index = thread; index < count; index += threads) variable[index] = 0`.
    fn clear(&mut self, variable: GlobalId, thread: Value, threads: Value) {
        let global = &self.module.globals[variable];
        let bytes = store_bytes(&self.module.types, global.ty).min(global.align.into());
        let count = self.module.types.layout(global.ty).size / bytes;
        let element = self.module.types.intern(Type::Int(8 * bytes as u32));
        let [start, zero] = [self.module.address_of(variable), self.module.zero(element)].map(Value::Const);
        let (count, pointer) = (self.word(count), self.module.type_of(&self.function, start));

        let before = self.block;
        let [header, body, after] = [(); 3].map(|()| self.function.blocks.push(Block::default()));
        self.function.blocks[before].terminator = Terminator::Jump(header);
        self.block = header;
        let phi = self.function.insts.next_key();
        let index = self.append(Op::Phi(vec![before, body]), TypeId::I32, &[thread]);
        let inside = self.append(Op::ICmp(IntPredicate::Ult), TypeId::I1, &[index, count]);
        self.function.blocks[header].terminator = Terminator::Branch(inside, [body, after]);

        self.block = body;
        let cell = self.append(Op::Gep { source: element, inbounds: true }, pointer, &[start, index]);
        self.append(Op::Store { align: bytes as u32, volatile: false }, TypeId::VOID, &[zero, cell]);
        let next = self.binary(BinaryOp::Add, index, threads);
        self.function.insts[phi].args.push(next);
        self.function.blocks[body].terminator = Terminator::Jump(header);
        self.block = after;
    }
}
