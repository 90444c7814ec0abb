//! Holds the pointer analysis to its invariant: the object that an access touches is among its candidates.
//!
//! A wrong prediction often leaves the results right by luck, as when two objects hold the same value. So this looks
//! at the objects themselves.

use airdiff_case::Launch;
use airdiff_interp::{Program, Settings, Target, Touch};
use airlift::{Options, Reach};
use airlift_air::entry::Entry;
use airlift_air::ir::Module;

use crate::Finding;

/// Runs a launch in the interpreter, and gives the number of accessed objects that the analysis predicted. Any that
/// it did not predict is a finding.
pub fn check_prediction(module: &Module, entry: &Entry, launch: &Launch, options: &Options) -> Result<usize, Finding> {
    let prediction = airlift::predict_accesses(module.clone(), entry, options).map_err(Finding::new)?;
    let settings = Settings { simd_width: options.simd_width, ..Settings::default() };
    let touches = Program::new(&prediction.module, entry).map_err(Finding::new)?.touches(launch, &settings);
    let touches = touches.map_err(|stop| Finding::new(format_args!("the interpreter stopped: {stop}")))?;
    for &Touch { function, instruction, operand, target } in &touches {
        let candidates = prediction.accesses.get(&(function, instruction, operand)).map_or(&[][..], Vec::as_slice);
        if !candidates.iter().any(|&candidate| covers(candidate, target)) {
            let name = &prediction.module.functions[function].name;
            return Err(Finding::new(format_args!(
                "{instruction} of `{name}` touches {target:?}, and the pointer analysis predicts {candidates:?}"
            )));
        }
    }
    Ok(touches.len())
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
