//! Reads, checks and prints Metal AIR.
//!
//! This crate is the one part that the translator and its oracle share. It is an implementation
//! detail of `airlift` and `airdiff`: programs use the `airlift` crate instead.

pub mod entry;
pub mod intrinsic;
pub mod ir;
