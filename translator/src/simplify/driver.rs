//! Runs the passes that simplify a function, until they find nothing more to do.

use airlift_air::ir::{FuncId, Function, Module};

use super::calls::CallGraph;
use super::candidates::Candidates;
use super::settings::Settings;
use super::{aggregates, fold, inline, promote, split, unroll, unwind};
use crate::error::{ErrorKind, Result};
use crate::pass::{AirRunner, Pass};

/// How often promotion and unrolling may open the way for each other.
const MAX_ROUNDS: usize = 24;

/// The call graph of `entry`, once any recursion that is shown to end is gone.
pub(crate) fn call_graph(
    module: &mut Module,
    entry: FuncId,
    budget: usize,
    runner: &mut dyn AirRunner,
) -> Result<CallGraph> {
    let graph = CallGraph::new(module, entry, budget);
    // Recursion is the one thing that the call graph refuses as unsupported. Its other errors are limits.
    let is_recursive = graph.as_ref().is_err_and(|error| error.kind() == ErrorKind::Unsupported);
    let is_unwound = runner.run_air(Pass::Unwind, module, &mut |module| {
        Ok(is_recursive && unwind::unwind(module, entry, budget).is_some())
    })?;
    if is_unwound { CallGraph::new(module, entry, budget) } else { graph }
}

/// Simplifies `entry` with the static initialisers as its prologue, and the `helpers` that it keeps.
pub(crate) fn simplify(
    module: &mut Module,
    entry: FuncId,
    helpers: &[FuncId],
    settings: Settings,
    runner: &mut dyn AirRunner,
) -> Result<()> {
    runner.run_air(Pass::Inline, module, &mut |module| {
        let initialisers: Vec<FuncId> = module.static_initialisers().filter(|&id| id != entry).collect();
        aggregates::build_computed_aggregates(module);
        module.functions[entry] = inline::inline(module, entry, &initialisers, settings.keep_calls);
        // They become declarations, or whoever runs the module would run them a second time.
        for id in initialisers.into_iter().filter(|id| !helpers.contains(id)) {
            module.functions[id].blocks.clear();
        }
        Ok(true)
    })?;
    Simplifier { module, function: entry, is_entry: true, settings, runner }.run()?;

    if !settings.keep_calls {
        return Ok(());
    }
    for &helper in helpers {
        // With its calls kept, this only copies the function into the form that the other passes expect.
        runner.run_air(Pass::Inline, module, &mut |module| {
            module.functions[helper] = inline::inline(module, helper, &[], settings.keep_calls);
            Ok(true)
        })?;
        Simplifier { module, function: helper, is_entry: false, settings, runner }.run()?;
    }
    Ok(())
}

/// The passes on one function.
struct Simplifier<'a> {
    module: &'a mut Module,
    function: FuncId,
    is_entry: bool,
    settings: Settings,
    runner: &'a mut dyn AirRunner,
}

impl Simplifier<'_> {
    /// Unrolling makes indices constant, which lets an array be promoted, which makes the next trip count known.
    fn run(mut self) -> Result<()> {
        let settings = self.settings;
        self.run_pass(Pass::Fold, fold::fold)?;
        // Each round takes time in proportion to the function, so the budget also bounds the sum of its sizes.
        let mut work = 0;
        for _ in 0..MAX_ROUNDS {
            let changed = self.split_and_promote()?
                || self.run_pass(Pass::Unroll, |module, function| unroll::unroll(module, function, settings))?;
            if !changed {
                break;
            }
            work += self.module.functions[self.function].insts.len();
            self.run_pass(Pass::Fold, fold::fold)?;
            if work > settings.budget {
                break;
            }
        }
        Ok(())
    }

    /// Turns the private objects that allow it into values.
    fn split_and_promote(&mut self) -> Result<bool> {
        let is_entry = self.is_entry;
        let budget = self.settings.budget;
        let mut candidates = Candidates::default();
        let has_split = self.run_pass(Pass::Split, |module, function| {
            candidates = Candidates::find(module, function, is_entry);
            Ok(candidates.any_promotable() && split::split(module, function, &candidates, budget))
        })?;
        let has_promoted = self.run_pass(Pass::Promote, |module, function| {
            if has_split {
                candidates = Candidates::find(module, function, is_entry);
            }
            Ok(candidates.any_promotable() && promote::promote(module, function, &candidates, budget))
        })?;
        Ok(has_split || has_promoted)
    }

    /// A pass changes the function and adds constants to the module, so the function is taken out of that meanwhile.
    fn run_pass(
        &mut self,
        pass: Pass,
        mut run: impl FnMut(&mut Module, &mut Function) -> Result<bool>,
    ) -> Result<bool> {
        let id = self.function;
        self.runner.run_air(pass, self.module, &mut |module| {
            let placeholder = Function::new(&module.types, "", Vec::new(), module.functions[id].result);
            let mut function = std::mem::replace(&mut module.functions[id], placeholder);
            let changed = run(module, &mut function);
            module.functions[id] = function;
            changed
        })
    }
}
