//! Two ways in which the interpreter misreads a module whose static initialisers are inlined, through no fault of a pass.

use airdiff_case::Launch;
use airdiff_interp::{Agreement, Outcome, Program, Settings};
use airlift_air::entry::{Argument, Entry, Location, Role};
use airlift_air::ir::Module;

/// How often the initialisers are run again. A run may change only a variable that the kernel does not read, and the next
/// pass that on to one that it does.
const REPEATS: u32 = 4;

/// The interpreter runs the initialisers to learn what the function constants make of the arguments. Once there are none
/// it may get another answer, while the translator has taken its own answer before.
pub(crate) fn have_same_arguments(original: &Module, changed: &Program, entry: &Entry, launch: &Launch) -> bool {
    let before = Program::new(original, entry).ok().and_then(|program| program.indices(&launch.constants));
    let (Some(before), Some(after)) = (before, changed.indices(&launch.constants)) else { return false };
    let arguments = entry.inputs.iter().chain(&entry.outputs);
    arguments
        .zip(before.iter().zip(&after))
        .all(|(argument, (before, after))| before == after || is_bound_anyway(argument))
}

/// Whether the interpreter gives an argument its value whatever the function constants say.
fn is_bound_anyway(argument: &Argument) -> bool {
    let location = match &argument.role {
        Role::Buffer(buffer) | Role::Threadgroup(buffer) => buffer.resource.location,
        Role::Texture(resource) | Role::Sampler(resource) => resource.location,
        Role::Builtin(_) => return true,
        Role::Stage(_) | Role::Other(_) => return false,
    };
    matches!(location, Location::Fixed(_))
}

/// Once they are inlined, every thread runs the initialisers. The translator gives each thread its own copy of the
/// variables that they write, but the interpreter has only one. That is the same only if further runs change nothing.
pub(crate) fn are_idempotent(
    original: &Module,
    entry: &Entry,
    launch: &Launch,
    settings: &Settings,
    reference: &Outcome,
) -> bool {
    let mut repeated = original.clone();
    (0..REPEATS).all(|repeat| {
        for id in original.static_initialisers() {
            let mut copy = original.functions[id].clone();
            copy.name = format!("{}.again{repeat}", copy.name);
            repeated.functions.push(copy);
        }
        let outcome = Program::new(&repeated, entry).ok().and_then(|program| program.run(launch, settings).ok());
        outcome.is_some_and(|outcome| !matches!(reference.compare_outcome(&outcome).agreement, Agreement::Mismatch(_)))
    })
}
