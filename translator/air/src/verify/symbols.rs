//! Verifies a module, its globals and the signatures of its functions.

use rustc_hash::FxHashSet;

use super::types::{object_type, value_type};
use super::{body, constants};
use crate::error::{Result, ensure};
use crate::ir::{Function, Global, Module, Type, TypeId};

/// Verifies a whole module.
pub fn module(module: &Module) -> Result<()> {
    let mut names = FxHashSet::default();
    let global_names = module.globals.values().map(|global| &global.name);
    let function_names = module.functions.values().map(|function| &function.name);
    for name in global_names.chain(function_names).filter(|name| !name.is_empty()) {
        ensure!(names.insert(name), "two symbols are named {name:?}");
    }
    constants::check_all(module)?;
    for global in module.globals.values() {
        check_global(module, global).map_err(|error| error.at(format_args!("the global {:?}", global.name)))?;
    }
    for each in module.functions.values() {
        function(module, each)?;
    }
    Ok(())
}

/// Verifies one function, which uses the module's types, constants and symbols but need not be in it.
pub fn function(module: &Module, function: &Function) -> Result<()> {
    // A declaration is checked by its calls, so one that nothing calls may have any types.
    if !function.is_defined() {
        return Ok(());
    }
    check_signature(module, function)
        .and_then(|()| body::check(module, function))
        .map_err(|error| error.at(format_args!("in {:?}", function.name)))
}

fn check_global(module: &Module, global: &Global) -> Result<()> {
    object_type(module, global.ty)?;
    ensure!(global.align.is_power_of_two(), "its alignment is not a power of two");
    if let Some(init) = global.init {
        ensure!(module.constants[init].ty == global.ty, "its initialiser has another type");
    }
    Ok(())
}

fn check_signature(module: &Module, function: &Function) -> Result<()> {
    for param in &function.params {
        value_type(module, param.ty)?;
        if let Some(ty) = param.by_value {
            ensure!(matches!(module.types[param.ty], Type::Pointer(_)), "a byval parameter is not a pointer");
            object_type(module, ty)?;
        }
    }
    if function.result != TypeId::VOID {
        value_type(module, function.result)?;
    }
    Ok(())
}
