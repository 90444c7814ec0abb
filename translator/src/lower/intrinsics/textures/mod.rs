//! Calls of texture functions.
//!
//! A descriptor cannot be a value in SPIR-V without descriptor indexing, which lavapipe lacks. So an operation on a
//! handle that is chosen at run time is made once for each texture that it may stand for, under the condition that it
//! does. A handle that is none of them reads zeros and writes nothing.

mod alternatives;
mod call;
mod handles;
mod operands;
mod queries;
mod sampling;
mod texels;
