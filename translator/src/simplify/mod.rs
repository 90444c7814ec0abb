//! The passes on AIR. Each leaves a module that the verifier accepts and the interpreter can run,
//! which is how a wrong result is traced to one of them.

pub(crate) mod address;
pub(crate) mod calls;
mod candidates;
mod cells;
pub(crate) mod evaluate;
mod float_range;
mod fold;
pub(crate) mod image;
mod inline;
mod promote;
mod settings;
pub(crate) mod specialise;
mod split;
mod trips;
mod unroll;
mod unwind;
pub(crate) mod zeroing;

use airlift_air::ir::{FuncId, Function, Module};

use crate::error::{ErrorKind, Result};
use calls::CallGraph;
use candidates::Candidates;
pub(crate) use settings::Settings;

/// How often promotion and unrolling may open the way for each other.
const MAX_ROUNDS: usize = 24;

/// Gets the name of each pass that changed the module, and the module after it.
pub(crate) type Observer<'a> = &'a mut dyn FnMut(&'static str, &Module);

/// The call graph of `entry`, once any recursion that is shown to end is gone.
pub(crate) fn call_graph(module: &mut Module, entry: FuncId, budget: usize, observe: Observer) -> Result<CallGraph> {
    CallGraph::new(module, entry, budget).or_else(|error| {
        if error.kind() != ErrorKind::Unsupported || unwind::unwind(module, entry, budget).is_none() {
            return Err(error);
        }
        observe("unwind", module);
        CallGraph::new(module, entry, budget)
    })
}

/// Simplifies `entry` with the static initialisers as its prologue, and the `helpers` that it keeps.
pub(crate) fn simplify(
    module: &mut Module,
    entry: FuncId,
    helpers: &[FuncId],
    settings: Settings,
    observe: Observer,
) -> Result<()> {
    let initialisers: Vec<FuncId> = module.static_initialisers().filter(|&id| id != entry).collect();
    let mut passes = Passes { module, id: entry, observe };
    passes.module.functions[entry] = inline::inline(passes.module, entry, &initialisers, settings.keep_calls);
    for id in initialisers.into_iter().filter(|id| !helpers.contains(id)) {
        passes.module.functions[id].blocks.clear();
    }
    passes.optimise(settings, true)?;
    for &helper in helpers.iter().filter(|_| settings.keep_calls) {
        passes.id = helper;
        passes.module.functions[helper] = inline::inline(passes.module, helper, &[], true);
        passes.optimise(settings, false)?;
    }
    Ok(())
}

struct Passes<'a> {
    module: &'a mut Module,
    id: FuncId,
    observe: Observer<'a>,
}

impl Passes<'_> {
    /// Runs a pass, which says whether it changed anything.
    fn run(
        &mut self,
        name: &'static str,
        pass: impl FnOnce(&mut Module, &mut Function) -> Result<bool>,
    ) -> Result<bool> {
        let stand_in = Function::new(&self.module.types, "", Vec::new(), self.module.functions[self.id].result);
        let mut function = std::mem::replace(&mut self.module.functions[self.id], stand_in);
        let changed = pass(self.module, &mut function);
        self.module.functions[self.id] = function;
        if changed == Ok(true) {
            (self.observe)(name, self.module);
        }
        changed
    }

    fn optimise(&mut self, settings: Settings, is_entry: bool) -> Result<()> {
        (self.observe)("inline", self.module);
        self.run("fold", fold::fold)?;
        let mut work = 0;
        for _ in 0..MAX_ROUNDS {
            let changed = self.dissolve(settings, is_entry)?
                || self.run("unroll", |module, function| unroll::unroll(module, function, settings))?;
            if !changed {
                break;
            }
            work += self.module.functions[self.id].insts.len();
            self.run("fold", fold::fold)?;
            if work > settings.budget {
                break;
            }
        }
        Ok(())
    }

    /// Turns the private objects that allow it into values.
    fn dissolve(&mut self, settings: Settings, is_entry: bool) -> Result<bool> {
        let mut candidates = Candidates::default();
        let split = self.run("split", |module, function| {
            candidates = Candidates::find(module, function, is_entry);
            Ok(!candidates.is_empty() && split::split(module, function, &candidates, settings.budget))
        })?;
        let promoted = self.run("promote", |module, function| {
            if split {
                candidates = Candidates::find(module, function, is_entry);
            }
            Ok(!candidates.is_empty() && promote::promote(module, function, &candidates, settings.budget))
        })?;
        Ok(split || promoted)
    }
}
