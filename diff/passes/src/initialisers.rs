//! How the interpreter may misread a module whose static initialisers are inlined, through no fault of a pass.

use airdiff_case::Launch;
use airdiff_interp::Program;
use airlift_air::entry::{Argument, Entry, Location, Role};
use airlift_air::ir::Module;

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
