//! Analyses of control-flow graphs.
//!
//! Blocks are plain numbers, so that AIR and the translator's low IR can share the algorithms.
//! Block 0 is the entry. Nothing here recurses, since an input chooses how deep its graph is.

mod dominators;
mod graph;
mod loops;
#[cfg(test)]
mod tests;

pub use dominators::Dominators;
pub use graph::{Edges, Graph};
pub use loops::{Loop, LoopForest};
