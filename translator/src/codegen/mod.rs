//! What lowering and the passes write the low IR with. It comes in layers, each on top of the one before:
//!
//! - [`lir::Builder`](crate::lir::Builder) appends nodes and blocks.
//! - [`FoldingBuilder`] has a method for each operation. It shares equal nodes and folds what it can.
//! - [`Codegen`] adds the rest of the program, which is the functions to call, and the device's profile.
//!
//! By convention, either of the last two is called `b`.

mod bits;
mod context;
mod control;
mod folding;
mod known_bits;
mod numbering;
mod ops;
mod peephole;
mod threads;

pub(crate) use bits::Piece;
pub(crate) use context::Codegen;
pub(crate) use folding::FoldingBuilder;
pub(crate) use ops::Operand;
pub(crate) use threads::{QUAD_LANES, Threads};
