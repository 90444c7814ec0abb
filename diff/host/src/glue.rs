//! Turns a module into one that links with the C runtime.
//!
//! The runtime calls `host_initialise` once, `host_start_threadgroup` for each threadgroup and `host_kernel` for each
//! thread. The module calls `host_call` for Metal's functions, and the scheduler's hooks in `runtime/fibers.c`. LLVM's
//! own intrinsics are left to clang.

use airdiff_case::Launch;
use airlift_air::entry::Entry;
use airlift_air::ir::{
    AddressSpace, Block, BlockId, FuncId, Function, Inst, Module, Op, Terminator, Type, TypeId, Value,
};
use cranelift_entity::EntitySet;

use crate::error::Error;
use crate::intrinsics::{self, SLOT_BYTES};
use crate::writer::Writer;
use crate::{division, lockstep};

/// The room for each argument of the kernel, which is `PARAMETER_BYTES` in `runtime/launch.c`.
const ARGUMENT_BYTES: u64 = 32;
/// How the names start of the functions that lanes call together. The host does not ask the reader's table, so that it
/// can check it.
const EXCHANGES: [&str; 5] = ["air.simd", "air.quad", "air.wg", "air.wait", "air.is_uniform"];
/// Each of these returns its first operand. LLVM's optimiser removes them, and its code generator does not know them.
const OPTIMISER_ONLY: [&str; 2] = ["llvm.expect.with.probability.", "llvm.ssa.copy."];

/// The scheduler's functions.
#[derive(Clone, Copy)]
struct Hooks {
    enter: FuncId,
    block: FuncId,
    leave: FuncId,
}

pub(crate) fn for_host(mut module: Module, entry: &Entry, launch: &Launch) -> Result<Module, Error> {
    // These are found while the functions still have their names and sections.
    let initialisers: Vec<_> = module.static_initialisers().collect();
    let functions: Vec<_> = module.functions.keys().collect();
    let convergent = convergent_functions(&module);

    module.metadata = Default::default();
    // No name of the module's may meet one of the C library's, here or among the functions below.
    for (id, global) in module.globals.iter_mut() {
        global.name = format!("host.{id}");
        global.section = None;
    }
    let mut writer = Writer::new(module);
    let host_call = writer.declare("host_call", &[writer.pointer; 3]);
    let hooks = Hooks {
        enter: writer.declare("host_enter", &[]),
        block: writer.declare("host_block", &[TypeId::I32; 2]),
        leave: writer.declare("host_leave", &[]),
    };
    for id in functions {
        let function = &writer.module.functions[id];
        if function.is_defined() {
            division::guard(&mut writer.module, id);
            if convergent.contains(id) {
                add_waits(&mut writer.module, id, hooks);
            }
        } else if starts_with_any(function, &OPTIMISER_ONLY) {
            writer.finish(id, Some(Value::Param(0)));
        } else if lacks_library_call(&writer.module, function) {
            return Err(Error::Unsupported(function.name.clone()));
        } else if function.name.starts_with("llvm.") {
            // Clang knows it by its name, which must therefore stay.
            continue;
        } else {
            intrinsics::define(&mut writer, id, host_call)?;
        }
        let function = &mut writer.module.functions[id];
        function.name = format!("host.{id}");
        function.section = None;
        function.intrinsic = None;
    }
    define_initialise(&mut writer, entry, launch, &initialisers);
    define_start_threadgroup(&mut writer);
    define_kernel(&mut writer, entry);
    Ok(writer.module)
}

fn starts_with_any(function: &Function, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| function.name.starts_with(prefix))
}

/// Beyond 128 bits, LLVM's code generator stops at a signed test for overflow in a product, and at a funnel shift whose
/// amount takes a division.
fn lacks_library_call(module: &Module, function: &Function) -> bool {
    let Some(bits @ 129..) = function.params.first().and_then(|param| module.types.wide_bits(param.ty)) else {
        return false;
    };
    function.name.starts_with("llvm.smul.with.overflow.")
        || (starts_with_any(function, &["llvm.fshl.", "llvm.fshr."]) && !bits.is_power_of_two())
}

/// The functions whose results depend on which lanes call them together: the exchanges, and all that lead to one.
fn convergent_functions(module: &Module) -> EntitySet<FuncId> {
    let mut found = EntitySet::new();
    loop {
        let mut grew = false;
        for (id, function) in module.functions.iter() {
            let calls_one = |(_, inst): (_, &Inst)| matches!(inst.op, Op::Call(callee) if found.contains(callee));
            if starts_with_any(function, &EXCHANGES) || function.instructions().any(calls_one) {
                grew |= found.insert(id);
            }
        }
        if !grew {
            return found;
        }
    }
}

/// Makes each lane wait for the others at the start of each block, and before it returns.
fn add_waits(module: &mut Module, id: FuncId, hooks: Hooks) {
    let positions = lockstep::positions(&module.functions[id]);
    for block in module.functions[id].blocks.keys() {
        let position = positions[block];
        let numbers = [position.number, position.loop_end];
        let numbers = numbers.map(|number| Value::Const(module.scalar(TypeId::I32, number.into())));
        let Function { insts, blocks, .. } = &mut module.functions[id];
        let Block { insts: list, terminator } = &mut blocks[block];
        let after_phis = list.iter().take_while(|&&inst| matches!(insts[inst].op, Op::Phi(_))).count();
        let mut call = |hook, args: &[Value]| insts.push(Inst::new(Op::Call(hook), TypeId::VOID, args.iter().copied()));
        list.insert(after_phis, call(hooks.block, &numbers));
        if block == BlockId::ENTRY {
            list.insert(0, call(hooks.enter, &[]));
        }
        if matches!(terminator, Terminator::Return(_)) {
            list.push(call(hooks.leave, &[]));
        }
    }
}

/// `host_initialise` tells the runtime which function constants are given, and runs the static initialisers.
fn define_initialise(writer: &mut Writer, entry: &Entry, launch: &Launch, initialisers: &[FuncId]) {
    let given = give_constants(writer, entry, launch);
    let host_give_constants = writer.declare("host_give_constants", &[writer.pointer]);
    let id = writer.declare("host_initialise", &[]);
    writer.call(id, host_give_constants, [given]);
    for &initialiser in initialisers {
        writer.call(id, initialiser, []);
    }
    writer.finish(id, None);
}

/// `host_start_threadgroup` gives the threadgroup variables that have an initialiser that value again.
fn define_start_threadgroup(writer: &mut Writer) {
    let id = writer.declare("host_start_threadgroup", &[]);
    for variable in writer.module.globals.keys() {
        let global = &writer.module.globals[variable];
        if global.space == AddressSpace::THREADGROUP
            && let Some(init) = global.init.map(Value::Const)
            && !writer.module.constants.is_undefined(init)
        {
            let address = Value::Const(writer.module.address_of(variable));
            writer.append(id, Op::Store { align: 1, volatile: false }, TypeId::VOID, [init, address]);
        }
    }
    writer.finish(id, None);
}

/// `host_kernel` takes the kernel's arguments from an array, and calls it.
fn define_kernel(writer: &mut Writer, entry: &Entry) {
    let id = writer.declare("host_kernel", &[writer.pointer]);
    let mut arguments = Vec::new();
    for (position, param) in (0..).zip(writer.module.functions[entry.function].params.clone()) {
        arguments.push(writer.load(id, param.ty, Value::Param(0), position * ARGUMENT_BYTES));
    }
    writer.call(id, entry.function, arguments);
    writer.finish(id, None);
}

/// Makes the launch's bytes the contents of each function constant, and zeros those of the others. Gives a list of the
/// addresses of those that the launch has, which ends in null.
fn give_constants(writer: &mut Writer, entry: &Entry, launch: &Launch) -> Value {
    let mut given = Vec::new();
    for constant in &entry.constants {
        let value = launch.constants.get(&constant.index);
        let size = writer.module.types.layout(writer.module.globals[constant.global].ty).size;
        let mut bytes = value.cloned().unwrap_or_default();
        bytes.resize(size.clamp(1, SLOT_BYTES) as usize, 0);
        let init = writer.bytes(&bytes);
        let global = &mut writer.module.globals[constant.global];
        global.ty = writer.module.constants[init].ty;
        global.init = Some(init);
        if value.is_some() && global.space == AddressSpace::CONSTANT {
            given.push(writer.module.address_of(constant.global));
        }
    }
    let pointer = writer.module.types.intern(Type::Pointer(AddressSpace::CONSTANT));
    given.push(writer.module.zero(pointer));
    let list = writer.array(pointer, given);
    writer.global("host.given".to_owned(), list)
}
