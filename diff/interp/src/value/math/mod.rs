//! Float operations.

mod accuracy;
mod bounds;
mod operation;
pub(crate) mod ordinary;

pub(crate) use operation::{FloatOp, Function};
