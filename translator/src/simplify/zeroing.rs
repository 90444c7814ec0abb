//! Clears the threadgroup variables that start as zeros.
//!
//! Metal's compiler gives `zeroinitializer` to an array of a type with a constant constructor, and Vulkan's
//! workgroup memory starts undefined. So a static initialiser shares the stores among the threads, and ends
//! in a barrier. The reader refuses any other first value.

use std::collections::BTreeSet;

use airlift_air::entry::Entry;
use airlift_air::ir::{
    AddressSpace, BinaryOp, Block, BlockId, ConstantKind, FuncId, Function, GlobalId, Inst, IntFlags, IntPredicate,
    Module, Op, Param, STATIC_INIT_SECTION, Terminator, Type, TypeId, Types, Value,
};
use rustc_hash::FxHashSet;

/// The operands of `air.wg.barrier` for `threadgroup_barrier(mem_flags::mem_threadgroup)`.
const THREADGROUP_MEMORY_FLAG: u64 = 2;
const THREADGROUP_SCOPE: u64 = 1;
/// The widest store that clears.
const MAX_STORE_BYTES: u64 = 4;

/// Adds that initialiser, if the entry point or its `helpers` name such a variable. Returns whether it did.
///
/// The entry point must be of a stage that has threadgroups.
pub(crate) fn add_initialiser(module: &mut Module, entry: &Entry, helpers: &[FuncId]) -> bool {
    if !module.globals.keys().any(|id| starts_as_zeros(module, id)) {
        return false;
    }
    let functions: Vec<FuncId> =
        module.static_initialisers().chain(helpers.iter().copied()).chain([entry.function]).collect();
    let mut variables = named_globals(module, &functions);
    variables.retain(|&id| starts_as_zeros(module, id));
    if variables.is_empty() {
        return false;
    }

    let mut function = Function::new(&module.types, "", Vec::new(), TypeId::VOID);
    function.section = Some(STATIC_INIT_SECTION.to_owned());
    let block = function.blocks.push(Block::default());
    let mut writer = Writer { module, function, block };
    let thread = writer.call("air.get_thread_index_in_threadgroup.i32", TypeId::I32, &[]);
    let threads = writer.threads_in_threadgroup();
    for variable in variables {
        writer.clear(variable, thread, threads);
    }
    let operands = [writer.word(THREADGROUP_MEMORY_FLAG), writer.word(THREADGROUP_SCOPE)];
    writer.call("air.wg.barrier", TypeId::VOID, &operands);
    writer.terminate(Terminator::Return(None));
    writer.module.functions.push(writer.function);
    true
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
        let args = function.instructions().flat_map(|(_, inst)| inst.args.iter().copied());
        let of_terminators = function.blocks.values().filter_map(|block| block.terminator.operand());
        for operand in args.chain(of_terminators) {
            if let Value::Const(id) = operand {
                work.push(id);
            }
        }
    }
    let mut globals = BTreeSet::new();
    let mut seen = FxHashSet::default();
    while let Some(id) = work.pop() {
        if !seen.insert(id) {
            continue;
        }
        match &module.constants[id].kind {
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

/// The size of the stores that clear a variable of this type: that of its narrowest scalar, up to a word. Narrower
/// stores than the kernel's own would make the layout choose an array of narrower elements.
fn store_bytes(types: &Types, ty: TypeId) -> u64 {
    let mut bytes = MAX_STORE_BYTES;
    let mut work = vec![ty];
    let mut seen = FxHashSet::default();
    while let Some(ty) = work.pop() {
        if !seen.insert(ty) {
            continue;
        }
        match &types[ty] {
            Type::Array(element, _) | Type::Vector(element, _) => work.push(*element),
            Type::Struct { fields, .. } => work.extend(fields),
            _ => bytes = bytes.min(types.layout(ty).size),
        }
    }
    bytes
}

/// Writes the initialiser, at the end of `block`.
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

    fn terminate(&mut self, terminator: Terminator) {
        self.function.blocks[self.block].terminator = terminator;
    }

    /// Calls an intrinsic that takes words.
    fn call(&mut self, name: &str, result: TypeId, args: &[Value]) -> Value {
        let callee = self.declare(name, vec![Param::new(TypeId::I32); args.len()], result);
        self.append(Op::Call(callee), result, args)
    }

    fn declare(&mut self, name: &str, params: Vec<Param>, result: TypeId) -> FuncId {
        let mut declaration = Function::new(&self.module.types, name, params, result);
        if let Some(id) = self.module.function_named(name) {
            let existing = &self.module.functions[id];
            if !existing.is_defined() && existing.params == declaration.params && existing.result == result {
                return id;
            }
            // The module uses the name for something else. The new declaration knows its intrinsic by now, and so
            // needs no name.
            declaration.name.clear();
        }
        self.module.functions.push(declaration)
    }

    fn threads_in_threadgroup(&mut self) -> Value {
        let triple = self.module.types.intern(Type::Vector(TypeId::I32, 3));
        let size = self.call("air.get_threads_per_threadgroup.v3i32", triple, &[]);
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let axis = self.word(axis);
            self.append(Op::ExtractElement, TypeId::I32, &[size, axis])
        });
        let plane = self.binary(BinaryOp::Mul, x, y);
        self.binary(BinaryOp::Mul, plane, z)
    }

    /// `for (index = thread; index < count; index += threads) variable[index] = 0`.
    fn clear(&mut self, variable: GlobalId, thread: Value, threads: Value) {
        let global = &self.module.globals[variable];
        let bytes = store_bytes(&self.module.types, global.ty).min(global.align.into());
        let count = self.module.types.layout(global.ty).size / bytes;
        let element = self.module.types.intern(Type::Int(8 * bytes as u32));
        let start = Value::Const(self.module.address_of(variable));
        let zero = Value::Const(self.module.zero(element));
        let count = self.word(count);
        let pointer = self.module.type_of(&self.function, start);

        let before = self.block;
        let header = self.function.blocks.push(Block::default());
        let body = self.function.blocks.push(Block::default());
        let after = self.function.blocks.push(Block::default());
        self.terminate(Terminator::Jump(header));

        self.block = header;
        // The phi gets its value from the body once that is written.
        let phi = self.function.insts.next_key();
        let index = self.append(Op::Phi(vec![before, body]), TypeId::I32, &[thread]);
        let inside = self.append(Op::ICmp(IntPredicate::Ult), TypeId::I1, &[index, count]);
        self.terminate(Terminator::Branch(inside, [body, after]));

        self.block = body;
        let address = self.append(Op::Gep { source: element, inbounds: true }, pointer, &[start, index]);
        self.append(Op::Store { align: bytes as u32, volatile: false }, TypeId::VOID, &[zero, address]);
        let next = self.binary(BinaryOp::Add, index, threads);
        self.function.insts[phi].args.push(next);
        self.terminate(Terminator::Jump(header));
        self.block = after;
    }
}
