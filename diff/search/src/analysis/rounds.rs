//! Repeats the analysis until it learns no more about the places in buffers.
//!
//! A load of a pointer is an address, and a load from the `constant` address space is a parameter. But a host may also
//! pass an address as a `ulong`, pack two sizes into one, or keep them in `device` memory beside its data. Such a place
//! is known by what becomes of its value, and the analysis then starts again with that knowledge.

use airlift_air::entry::Entry;
use airlift_air::ir::Module;

use super::flow::{Flow, Places};
use super::uses::Uses;

/// How often the analysis starts again. An address in `device` memory takes two rounds.
const MAX_RESTARTS: usize = 5;
/// The most parameters in `device` memory. A set of inputs must have room left for the others.
const MAX_DEVICE_PARAMETERS: usize = 64;

pub(super) fn analyse<'a>(module: &'a Module, entry: &'a Entry) -> (Flow<'a>, Uses) {
    let mut places = Places::default();
    let mut restarts = 0;
    loop {
        let flow = Flow::solve(module, entry, places);
        let uses = Uses::new(&flow);
        places = learn(&flow, &uses);
        if places == flow.places || restarts == MAX_RESTARTS {
            return (flow, uses);
        }
        restarts += 1;
    }
}

/// What is known after a round.
fn learn(flow: &Flow<'_>, uses: &Uses) -> Places {
    let mut places = flow.places.clone();
    places.addresses.extend(flow.integer_addresses());
    places.pairs.extend(flow.packed_pairs());
    for (&input, uses) in flow.inputs.all().iter().zip(&uses.of) {
        if let Some(path) = flow.parameter_path(input)
            && !(uses.addresses || uses.decides)
            && places.parameters.remove(&path)
        {
            places.data.insert(path);
        }
    }
    for path in flow.fixed_device_loads() {
        if !places.data.contains(&path) && places.parameters.len() < MAX_DEVICE_PARAMETERS {
            places.parameters.insert(path);
        }
    }
    places
}
