//! Refuses code that the IR can hold, but that neither the translator nor the interpreter models.

use cranelift_entity::EntitySet;

use super::{loop_allocas, operands};
use crate::error::{Error, Result};
use crate::ir::{AddressSpace, FuncId, Function, Module, Op, Type};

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
                check_copies(module, &module.functions[callee])?;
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

/// The copy of a `byval` argument is a local variable, so only a pointer into thread memory can point to it.
fn check_copies(module: &Module, callee: &Function) -> Result<()> {
    for param in &callee.params {
        if param.by_value.is_some() && module.types[param.ty] != Type::Pointer(AddressSpace::THREAD) {
            return Err(Error::unsupported(format_args!("`byval` outside thread memory (in `{}`)", callee.name)));
        }
    }
    Ok(())
}
