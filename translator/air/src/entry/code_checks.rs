//! Refuses code that the IR can hold, but that neither the translator nor the interpreter models.

use cranelift_entity::EntitySet;

use super::{loop_allocas, operands};
use crate::error::{Error, Result};
use crate::ir::{FuncId, Module, Op};

/// Checks each function that the entry point or a static initialiser can reach.
pub(super) fn check(module: &Module, entry: FuncId) -> Result<()> {
    let mut work: Vec<FuncId> = module.static_initialisers().chain([entry]).collect();
    let mut seen = EntitySet::new();
    while let Some(id) = work.pop() {
        if !seen.insert(id) {
            continue;
        }
        let function = &module.functions[id];
        for (_, inst) in function.instructions() {
            let Op::Call(callee) = inst.op else { continue };
            if module.functions[callee].is_defined() {
                work.push(callee);
            } else {
                operands::check(module, function, &module.functions[callee], inst)?;
            }
        }
        if loop_allocas::may_outlive_an_iteration(module, function) {
            let name = &function.name;
            return Err(Error::unsupported(format_args!("an alloca in a loop whose address is kept (in `{name}`)")));
        }
    }
    Ok(())
}
