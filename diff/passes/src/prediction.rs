//! Holds the pointer analysis to its invariant: the object that an access touches is among its candidates.
//!
//! A wrong prediction often leaves the results right by luck, as when two objects hold the same value. So this looks
//! at the objects themselves.

use airdiff_case::Launch;
use airdiff_interp::{Program, Settings, Target, Touch};
use airlift::inspect::{Prediction, Reach};
use airlift_air::entry::Entry;

use crate::fault::{Fault, Soundness};

pub(crate) fn check(prediction: &Prediction, entry: &Entry, launch: &Launch, settings: &Settings) -> Soundness {
    let Ok(program) = Program::new(&prediction.module, entry) else { return Soundness::Unknown };
    let Ok(touches) = program.touches(launch, settings) else { return Soundness::Unknown };
    for &Touch { function, instruction, operand, target } in &touches {
        let candidates = prediction.accesses.get(&(function, instruction, operand)).cloned().unwrap_or_default();
        if !candidates.iter().any(|&candidate| covers(candidate, target)) {
            let access = format!("{instruction} of `{}`", prediction.module.functions[function].name);
            return Soundness::Wrong(Fault::Unpredicted { access, target, candidates });
        }
    }
    Soundness::Right
}

fn covers(candidate: Reach, target: Target) -> bool {
    match target {
        Target::Buffer(index) => candidate == Reach::Buffer(index) || candidate == Reach::DeviceMemory,
        Target::Threadgroup(index) => candidate == Reach::Threadgroup(index),
        Target::Global(global) => candidate == Reach::Global(global),
        Target::Alloca(_, alloca) => candidate == Reach::Alloca(alloca),
        Target::Handles => candidate == Reach::Handles,
        // Inlining has turned each such copy into an alloca.
        Target::ByValue(..) => false,
    }
}
