//! Goes through every instruction, and replaces the calls and atomics that Apple's tools would not take as they are.

use rustc_hash::FxHashSet;

use super::editor::{Editor, Symbols};
use super::error::PrintError;
use super::{atomics, llvm, signatures};
use crate::edit::Replacements;
use crate::intrinsic::Intrinsic;
use crate::ir::{AtomicInst, CastOp, FuncId, Inst, Module, Op, Value};
use crate::version::AirVersion;

/// What becomes of an instruction.
enum Outcome {
    Kept,
    Dropped,
    /// New instructions do its work, and this stands for its result.
    Replaced(Value),
}

/// Rewrites `module`, which is a copy of `source`. Gives the declarations of LLVM's intrinsics that are left unused,
/// since LLVM 14 rejects even those if their types are not its own.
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
    let of_llvm = module.functions.iter().filter(|(_, it)| !it.is_defined() && it.name.starts_with("llvm."));
    Ok(of_llvm.map(|(id, _)| id).filter(|id| !symbols.called.contains(id)).collect())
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
