//! Finds the programs that airdiff calls, such as clang, and runs them with a deadline.

mod llvm;
mod process;

pub use crate::llvm::{OLDEST_LLVM, find_llvm};
pub use crate::process::{Capture, Ending, finish};
