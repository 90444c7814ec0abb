//! Goes through every instruction, and replaces the calls and atomics that Apple's tools would not take as they are.

use rustc_hash::FxHashSet;

use super::editor::{Editor, Symbols};
use super::error::PrintError;
use super::{atomics, llvm, signatures};
use crate::edit::Replacements;
use crate::intrinsic::Intrinsic;
use crate::ir::{AtomicInst, CastOp, ConstId, ConstantKind, FuncId, Function, Inst, MdOperand, Module, Op, Value};
use crate::version::AirVersion;

/// What becomes of an instruction.
enum Outcome {
    Kept,
    Dropped,
    /// New instructions do its work, and this stands for its result.
    Replaced(Value),
}

/// Rewrites `module`, which is a copy of `source`. Gives the declarations of intrinsics that are left unused, whose
/// names and types may be ones that Apple's tools reject.
pub(super) fn rewrite(
    source: &Module,
    module: &mut Module,
    version: AirVersion,
) -> Result<FxHashSet<FuncId>, PrintError> {
    let mut symbols = Symbols::new(module);
    let mut loops = atomics::Loops::default();
    for (id, original) in source.functions.iter().filter(|(_, function)| function.is_defined()) {
        let mut function = original.clone();
        let mut editor = Editor { module, symbols: &mut symbols, function: &mut function, block: Vec::new() };
        let mut replacements = Replacements::default();
        for (block_id, block) in &original.blocks {
            for &inst in &block.insts {
                match rewrite_one(source, &mut editor, &mut loops, &original.insts[inst], version)? {
                    Outcome::Kept => editor.block.push(inst),
                    Outcome::Dropped => {}
                    // In a block that nothing reaches, an instruction may be its own operand.
                    Outcome::Replaced(value) if replacements.resolve(value) == Value::Inst(inst) => {
                        replacements.insert(inst, Value::Const(editor.module.undef(original.insts[inst].ty)));
                    }
                    Outcome::Replaced(value) => replacements.insert(inst, value),
                }
            }
            editor.function.blocks[block_id].insts = std::mem::take(&mut editor.block);
        }
        replacements.apply_everywhere(&mut function);
        module.functions[id] = function;
    }
    let mut used = symbols.called;
    used.extend(functions_as_values(module));
    let is_intrinsic = |it: &Function| !it.is_defined() && (it.intrinsic.is_some() || it.name.starts_with("llvm."));
    Ok(module.functions.iter().filter(|(id, it)| is_intrinsic(it) && !used.contains(id)).map(|(id, _)| id).collect())
}

/// The functions whose addresses are used. The table of constants has the address of every function, used or not.
fn functions_as_values(module: &Module) -> impl Iterator<Item = FuncId> {
    let mut constants: Vec<ConstId> = module.globals.values().filter_map(|global| global.init).collect();
    for (_, constant) in module.constants.iter() {
        if let ConstantKind::Aggregate(operands) | ConstantKind::Expr(_, operands) = &constant.kind {
            constants.extend(operands);
        }
    }
    for operand in module.metadata.nodes.values().flatten() {
        if let MdOperand::Const(id) = *operand {
            constants.push(id);
        }
    }
    for function in module.functions.values() {
        let operands = function.instructions().flat_map(|(_, inst)| inst.args.iter().copied());
        for value in operands.chain(function.blocks.values().filter_map(|block| block.terminator.operand())) {
            if let Value::Const(id) = value {
                constants.push(id);
            }
        }
    }
    constants.into_iter().filter_map(|id| match module.constants[id].kind {
        ConstantKind::Function(function) => Some(function),
        _ => None,
    })
}

fn rewrite_one(
    source: &Module,
    editor: &mut Editor<'_>,
    loops: &mut atomics::Loops,
    inst: &Inst,
    version: AirVersion,
) -> Result<Outcome, PrintError> {
    let callee = match inst.op {
        Op::Atomic(AtomicInst::Modify(op), order) => {
            return Ok(loops.replace(editor, inst, op, order)?.map_or(Outcome::Kept, Outcome::Replaced));
        }
        // Such a cast changed a pointee type, which the IR has dropped.
        Op::Cast(CastOp::Bitcast) if editor.type_of(inst.args[0]) == inst.ty => {
            return Ok(Outcome::Replaced(inst.args[0]));
        }
        Op::Call(callee) if !source.functions[callee].is_defined() => &source.functions[callee],
        _ => return Ok(Outcome::Kept),
    };
    let is_llvm = callee.name.starts_with("llvm.");
    Ok(match callee.intrinsic {
        // Their signatures differ between versions of LLVM, and the code means the same without them.
        Some(Intrinsic::Hint) => Outcome::Dropped,
        Some(intrinsic) if is_llvm => Outcome::Replaced(llvm::call(editor, &callee.name, intrinsic, inst)?),
        Some(intrinsic) => Outcome::Replaced(signatures::call(editor, callee, intrinsic, inst, version)?),
        None if is_llvm => return Err(PrintError::NoForm(format!("`{}`, which airlift does not know,", callee.name))),
        None => Outcome::Kept,
    })
}
