//! Reads, checks and prints Metal AIR.
//!
//! This crate is the one part that the translator and its oracle share. It is an implementation
//! detail of `airlift` and `airdiff`: programs use the `airlift` crate instead.
//!
//! Neither can see what it drops, so whatever a module holds is modelled, or [`ignored`] for a reason, or
//! refused by name.

mod attributes;
mod bitcode;
mod build;
pub mod cfg;
mod container;
pub mod edit;
pub mod entry;
mod error;
mod float;
pub mod ignored;
pub mod intrinsic;
pub mod ir;
mod keywords;
pub mod limits;
mod mark;
pub mod print;
mod refused;
pub mod suggest;
mod syntax;
mod text;
mod types;
pub mod verify;

pub use container::{Function as LibraryFunction, Library, Source};
pub use error::{Error, ErrorKind};
pub use float::FloatFormat;
pub use refused::{Disassembly, disassemble};

/// Reads one module, bitcode or LLVM text, and verifies it.
pub fn read(bytes: &[u8]) -> Result<ir::Module, Error> {
    limits::MODULE_BYTES.check(bytes.len())?;
    let mut module = if bitcode::is_bitcode(bytes) { bitcode::parse(bytes)?.whole() } else { text::parse(bytes) }?;
    build::settle_pointer_alignment(&mut module);
    verify::module(&module)?;
    mark::constructors(&mut module);
    mark::observed_uniformity(&mut module);
    Ok(module)
}
