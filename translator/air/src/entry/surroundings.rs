//! Refuses what a module says beside its entry points, unless it is modelled or ignored.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::node::{Node, unknown_key};
use super::reach::Reach;
use super::{FunctionKind, sampler};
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
    let attributes = |name: &str| match module.refusals.get(name) {
        Some(refusal) => Err(refusal.clone().at(format_args!("in {name:?}"))),
        None => Ok(()),
    };
    for (id, function) in &module.functions {
        if module.refusals.contains_key(&function.name) && reach.functions.contains(id) {
            return attributes(&function.name);
        }
    }
    let globals = module.globals.iter().map(|(id, global)| {
        (id, attributes(&global.name).and(loader_section(global)).and(threadgroup_initialiser(module, global)))
    });
    let samplers = sampler::states(module)?.into_iter().map(|(id, state)| (id, state.map(drop)));
    let mut verdicts = globals.chain(samplers);
    verdicts.find(|(id, verdict)| verdict.is_err() && reach.globals.contains(*id)).map_or(Ok(()), |found| found.1)
}

fn loader_section(global: &Global) -> Result<()> {
    match global.section.as_deref().filter(|section| ignored::LOADER_SECTIONS.contains(section)) {
        Some(section) => Err(Error::unsupported(format_args!(
            "a global that the loader fills in (`{}`, in {section:?})",
            global.name
        ))),
        None => Ok(()),
    }
}

fn named_metadata(module: &Module) -> Result<()> {
    // A name without `air.` is a note of LLVM's or of another producer's, for its own tools.
    let check_name = |name: &str| match name.starts_with("air.") && !ignored::MODULE_METADATA.contains(name) {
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
            _ if name.strip_prefix("air.").and_then(FunctionKind::from_keyword).is_some() => {}
            _ => check_name(name)?,
        }
    }
    Ok(())
}

fn compile_option(node: Node<'_>) -> Result<()> {
    match node.string(0) {
        Some(option) if ignored::COMPILE_OPTIONS.contains(option) => node.skip(1).at_most(0, option).map(drop),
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
fn threadgroup_initialiser(module: &Module, global: &Global) -> Result<()> {
    let mut seen = FxHashSet::<ConstId>::default();
    let mut work = Vec::from_iter(global.init.filter(|_| global.space == AddressSpace::THREADGROUP));
    while let Some(id) = work.pop() {
        match &module.constants[id].kind {
            ConstantKind::Undef | ConstantKind::Poison | ConstantKind::Zero | ConstantKind::Bits(0) => {}
            ConstantKind::Aggregate(members) => work.extend(members.iter().filter(|&&member| seen.insert(member))),
            _ => {
                let name = &global.name;
                return Err(Error::unsupported(format_args!("a threadgroup initialiser other than zero (`{name}`)")));
            }
        }
    }
    Ok(())
}
