//! Refuses what a module says beside its entry points, unless it is modelled or ignored.

use rustc_hash::FxHashSet;

use super::node::{Node, unknown_key};
use super::{Stage, constant_samplers};
use crate::error::{Error, Result};
use crate::ignored;
use crate::ir::{AddressSpace, ConstId, ConstantKind, Module};

pub(super) fn check(module: &Module) -> Result<()> {
    named_metadata(module)?;
    constant_samplers(module)?;
    constructors(module)?;
    threadgroup_initialisers(module)
}

fn named_metadata(module: &Module) -> Result<()> {
    // A name without `air.` is a note of LLVM's or of another producer's, for its own tools.
    let check_name = |name: &str| match name.starts_with("air.") && !ignored::contains(ignored::MODULE_METADATA, name) {
        true => Err(unknown_key(name)),
        false => Ok(()),
    };
    let mut seen = FxHashSet::default();
    for (name, ids) in &module.metadata.named {
        let mut nodes = ids.iter().map(|&id| Node::new(module, id));
        match name.as_str() {
            // LLVM joins lists of one name, and only the first of these would be read.
            "air.function_constants" | "air.sampler_states" if !seen.insert(name) => {
                return Err(Error::unsupported(format_args!("a second `{name}`")));
            }
            "air.function_constants" | "air.sampler_states" => {}
            "air.compile_options" => nodes.try_for_each(compile_option)?,
            // A flag is how to merge it, its name and its value.
            "llvm.module.flags" => nodes.filter_map(|flag| flag.string(1)).try_for_each(check_name)?,
            _ if name.strip_prefix("air.").and_then(Stage::from_keyword).is_some() => {}
            _ => check_name(name)?,
        }
    }
    Ok(())
}

fn compile_option(node: Node<'_>) -> Result<()> {
    match node.string(0) {
        Some(option) if ignored::contains(ignored::COMPILE_OPTIONS, option) => {
            node.skip(1).at_most(0, option).map(drop)
        }
        Some(option) => Err(Error::unsupported(format_args!("the compile option `{}`", option.escape_debug()))),
        None => node.at_most(0, "air.compile_options").map(drop),
    }
}

/// [`Module::static_initialisers`] must have each listed constructor, and has none twice.
fn constructors(module: &Module) -> Result<()> {
    if module.listed_calls("llvm.global_dtors").next().is_some() {
        return Err(Error::unsupported("a destructor (`llvm.global_dtors`)"));
    }
    let mut unlisted: FxHashSet<_> = module.static_initialisers().collect();
    for (_, function) in module.listed_calls("llvm.global_ctors") {
        if !function.is_some_and(|id| unlisted.remove(&id)) {
            return Err(Error::unsupported("a constructor that is listed twice, takes parameters or has no body"));
        }
    }
    Ok(())
}

/// Metal's compiler leaves threadgroup memory undefined, or gives zeros to a type with a constant constructor.
fn threadgroup_initialisers(module: &Module) -> Result<()> {
    let mut seen = FxHashSet::<ConstId>::default();
    for global in module.globals.values().filter(|global| global.space == AddressSpace::THREADGROUP) {
        let mut work = Vec::from_iter(global.init);
        while let Some(id) = work.pop() {
            match &module.constants[id].kind {
                ConstantKind::Undef | ConstantKind::Poison | ConstantKind::Zero | ConstantKind::Bits(0) => {}
                ConstantKind::Aggregate(members) => work.extend(members.iter().filter(|&&member| seen.insert(member))),
                _ => {
                    let name = &global.name;
                    return Err(Error::unsupported(format_args!(
                        "a threadgroup initialiser other than zero (`{name}`)"
                    )));
                }
            }
        }
    }
    Ok(())
}
