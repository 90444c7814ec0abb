//! Two ways in which the interpreter misreads a module whose static initialisers are inlined, through no fault of a pass.

use airdiff_case::Launch;
use airdiff_interp::{Agreement, Outcome, Program, Settings};
use airlift_air::entry::Entry;
use airlift_air::ir::Module;

/// The interpreter runs the initialisers to learn which outputs the function constants turn on. Once there are none it
/// may get another answer, while the translator has taken its own answer before.
pub(crate) fn have_same_arguments(original: &Module, changed: &Program, entry: &Entry, launch: &Launch) -> bool {
    Program::new(original, entry).is_ok_and(|it| it.indices(&launch.constants) == changed.indices(&launch.constants))
}

/// Once they are inlined, every thread runs the initialisers. The translator gives each thread its own copy of the
/// variables that they write, but the interpreter has only one. That is the same only if a second run changes nothing.
pub(crate) fn are_idempotent(
    original: &Module,
    entry: &Entry,
    launch: &Launch,
    settings: &Settings,
    reference: &Outcome,
) -> bool {
    let mut twice = original.clone();
    for id in original.static_initialisers() {
        let mut copy = original.functions[id].clone();
        copy.name.push_str(".again");
        twice.functions.push(copy);
    }
    let outcome = Program::new(&twice, entry).ok().and_then(|program| program.run(launch, settings).ok());
    outcome.is_some_and(|outcome| !matches!(reference.compare_outcome(&outcome).agreement, Agreement::Mismatch(_)))
}
