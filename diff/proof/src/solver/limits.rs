//! Finds the greatest value of a loop's counter, by guessing one and proving it by induction.
//!
//! If no store exceeds a limit as long as no load has, then no load ever does. The guesses are the constants that the
//! counter starts from or is compared with, and last the greatest value that stays positive after a step of one.

use rustc_hash::FxHashMap;
use spirv::{Op, Word};

use super::body::Body;
use super::numbers::constant;
use super::values::Values;
use crate::graph::{Graph, operands};
use crate::premises::Premises;

/// How many instructions may lie between a counter and its comparison.
const MAX_STEPS: usize = 3;
const MAX_GUESSES: usize = 8;

/// The least limit that can be proved for a local variable.
pub(super) fn limit(graph: &Graph, premises: &Premises, body: &Body, variable: Word) -> Option<u64> {
    let stores = body.stores.get(&variable)?;
    let shape = graph.shape(stores.first()?.value).filter(|shape| shape.count == 1 && shape.width >= 32)?;
    let mut constants = compared_constants(graph, variable)?;
    constants.extend(stores.iter().filter_map(|store| graph.known(store.value).value()));

    let positive = (1 << (shape.width - 1)) - 2;
    let mut guesses = Vec::new();
    for constant in constants.into_iter().filter(|constant| (1..positive / 2).contains(constant)) {
        guesses.extend([constant - 1, constant, 2 * constant]);
    }
    guesses.sort_unstable();
    guesses.dedup();
    guesses.truncate(MAX_GUESSES);
    guesses.push(positive);

    guesses.into_iter().find(|&guess| {
        let limits = FxHashMap::from_iter([(variable, guess)]);
        let mut values = Values::new(graph, premises, body, &limits);
        stores.iter().all(|store| {
            let Some(value) = values.of(store.value) else { return false };
            let exceeds = values.circuit().less(&constant(guess, shape.width), &value);
            values.never_in(store.block, exceeds)
        })
    })
}

/// The constants that a variable is compared with; `None` if it is not compared at all, and so is no counter.
fn compared_constants(graph: &Graph, variable: Word) -> Option<Vec<u64>> {
    let mut constants = None::<Vec<u64>>;
    let mut values = graph.copies(variable).to_vec();
    for _ in 0..MAX_STEPS {
        let mut next = Vec::new();
        for user in values.iter().flat_map(|&id| graph.users(id)) {
            match user.class.opcode {
                Op::IEqual | Op::ULessThan | Op::SLessThan => {
                    constants.get_or_insert_default().extend(operands(user).filter_map(|id| graph.known(id).value()));
                }
                Op::IAdd | Op::BitwiseAnd | Op::UConvert => next.extend(user.result_id),
                _ => {}
            }
        }
        values = next;
    }
    constants
}
