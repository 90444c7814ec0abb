//! What is found out about a program without changing it.
//!
//! An analysis only makes code cheaper. What it does not model is unknown, and unknown is still translated rightly.

pub(crate) mod pointers;
pub(crate) mod uniformity;
