//! The `airlift` command, run as a user runs it.

mod batch;
mod bundle;
#[path = "../common/mod.rs"]
mod common;
mod compatibility;
mod files;
mod folder;
mod kernels;
mod limits;
mod metallib;
mod print_after;
mod single;
mod typed_pointers;
