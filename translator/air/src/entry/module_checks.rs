//! Refuses what a module says beside its entry points, unless it is modelled or ignored.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::keys::unknown_key;
use super::kind::FunctionKind;
use super::node::Node;
use super::reach::Reach;
use super::sampler;
use crate::error::{Error, Result};
use crate::ignored;
use crate::ir::{AddressSpace, ConstId, ConstantKind, FuncId, Global, Module};

pub(super) fn check(module: &Module, entry: FuncId) -> Result<()> {
    named_metadata(module)?;
    constructors(module)?;
    symbols(module, entry)
}

/// A function or a global refuses only the entry points that reach it.
fn symbols(module: &Module, entry: FuncId) -> Result<()> {
    // Most modules have nothing to refuse, and are spared the walk.
    let reach = LazyCell::new(|| Reach::of(module, entry));
    for (id, function) in &module.functions {
        if let Err(refusal) = attributes(module, &function.name)
            && reach.functions.contains(id)
        {
            return Err(refusal);
        }
    }
    let samplers = sampler::states(module)?;
    for (id, global) in &module.globals {
        if let Err(refusal) = check_global(module, global)
            && reach.globals.contains(id)
        {
            return Err(refusal);
        }
    }
    for (id, state) in samplers {
        if let Err(refusal) = state
            && reach.globals.contains(id)
        {
            return Err(refusal);
        }
    }
    Ok(())
}

/// The refusal that the reader has noted for the attributes of a symbol.
fn attributes(module: &Module, symbol: &str) -> Result<()> {
    match module.refusals.get(symbol) {
        Some(refusal) => Err(refusal.clone().at(format_args!("in {symbol:?}"))),
        None => Ok(()),
    }
}

fn check_global(module: &Module, global: &Global) -> Result<()> {
    let name = &global.name;
    attributes(module, name)?;
    if let Some(section) = &global.section
        && ignored::LOADER_SECTIONS.contains(section)
    {
        return Err(Error::unsupported(format_args!("a global that the loader fills in (`{name}`, in {section:?})")));
    }
    // Metal's compiler leaves threadgroup memory undefined, or gives zeros to a type with a constant constructor.
    if global.space == AddressSpace::THREADGROUP
        && let Some(init) = global.init
        && !is_zero_or_undefined(module, init)
    {
        return Err(Error::unsupported(format_args!("a threadgroup initialiser other than zero (`{name}`)")));
    }
    Ok(())
}

fn named_metadata(module: &Module) -> Result<()> {
    let mut seen = FxHashSet::default();
    for (name, ids) in &module.metadata.named {
        let nodes = ids.iter().map(|&id| Node::new(module, id));
        match name.as_str() {
            "air.function_constants" | "air.sampler_states" => {
                // LLVM joins lists of one name, and only the first of these would be read.
                if !seen.insert(name) {
                    return Err(Error::unsupported(format_args!("a second `{name}`")));
                }
            }
            "air.compile_options" => {
                for option in nodes {
                    compile_option(option)?;
                }
            }
            "llvm.module.flags" => {
                // A flag is how to merge it, its name and its value.
                for flag_name in nodes.filter_map(|flag| flag.string(1)) {
                    check_name(flag_name)?;
                }
            }
            _ if FunctionKind::of_list(name).is_some() => {}
            _ => check_name(name)?,
        }
    }
    Ok(())
}

/// A list or flag whose name lacks `air.` is a note of LLVM's or of another producer's, for its own tools.
fn check_name(name: &str) -> Result<()> {
    if name.starts_with("air.") && !ignored::MODULE_METADATA.contains(name) {
        return Err(unknown_key(name));
    }
    Ok(())
}

/// An option is a node with nothing but its name.
fn compile_option(node: Node<'_>) -> Result<()> {
    match node.string(0) {
        Some(option) if ignored::COMPILE_OPTIONS.contains(option) => node.skip(1).at_most(0, option)?,
        Some(option) => return Err(Error::unsupported(format_args!("the compile option `{}`", option.escape_debug()))),
        None => node.at_most(0, "air.compile_options")?,
    };
    Ok(())
}

/// [`Module::static_initialisers`] must have each listed constructor, and has none twice.
fn constructors(module: &Module) -> Result<()> {
    if module.listed_calls("llvm.global_dtors").next().is_some() {
        return Err(Error::unsupported("a destructor (`llvm.global_dtors`)"));
    }
    let mut unlisted: FxHashSet<_> = module.static_initialisers().collect();
    for call in module.listed_calls("llvm.global_ctors") {
        if !call.function.is_some_and(|id| unlisted.remove(&id)) {
            return Err(Error::unsupported("a constructor that is listed twice, takes parameters or has no body"));
        }
    }
    Ok(())
}

/// Whether every scalar of a constant is zero or undefined.
fn is_zero_or_undefined(module: &Module, constant: ConstId) -> bool {
    let mut work = vec![constant];
    // Constants share their members, so each is looked at once.
    let mut seen = FxHashSet::default();
    while let Some(id) = work.pop() {
        match &module.constants[id].kind {
            ConstantKind::Undef | ConstantKind::Poison | ConstantKind::Zero | ConstantKind::Bits(0) => {}
            ConstantKind::Aggregate(members) => {
                for &member in members {
                    if seen.insert(member) {
                        work.push(member);
                    }
                }
            }
            _ => return false,
        }
    }
    true
}
