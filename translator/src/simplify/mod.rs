//! The passes on AIR. Each leaves a module that the verifier accepts and the interpreter can run,
//! which is how a wrong result is traced to one of them.

pub(crate) mod aggregates;
mod calls;
mod candidates;
mod cell_editor;
mod cells;
mod driver;
pub(crate) mod evaluate;
mod float_range;
mod fold;
mod inline;
mod promote;
mod settings;
pub(crate) mod specialise;
mod split;
mod trips;
mod unroll;
mod unwind;
pub(crate) mod zeroing;

pub(crate) use driver::{call_graph, simplify};
pub(crate) use settings::Settings;
