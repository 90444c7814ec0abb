//! A file as a list of functions, each of which can be read by itself.

mod file;
mod function;
mod library;
mod metallib;
mod source;

pub use function::Function;
pub use library::Library;
pub use source::Source;
