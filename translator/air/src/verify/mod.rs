//! Checks the invariants that everything after the reader relies on.
//!
//! In a verified function:
//!
//! - Every block, instruction and parameter that is referred to exists. No instruction is listed twice.
//! - The entry block has no predecessor.
//! - Phis stand first in their block, and have one value for each predecessor and for no other block.
//! - In blocks that the entry reaches, every use is dominated by its definition. A phi uses a value
//!   at the end of the predecessor that it comes from.
//! - Every operation has the operands that [`Op`](crate::ir::Op) lists, and their types and its result type are
//!   what LLVM requires. A struct is indexed by constants that are in range.
//! - Every value has a sized type within the [`limits`](crate::limits). What is allocated or indexed has a sized type
//!   too. Alignments are powers of two.
//! - A call has the types of its callee, and an intrinsic that is called has the types that its
//!   [`Intrinsic`](crate::intrinsic::Intrinsic) describes.
//! - A branch tests an `i1`, a switch has distinct cases that fit its integer, and a return has the
//!   function's result type.
//!
//! In a verified module, every function is verified, no two symbols have one name, every constant
//! fits its type and nests within the limits, and every global has a sized type that its
//! initialiser has too. Functions may still be recursive.

mod atomic;
mod body;
mod constants;
mod operations;
mod symbols;
mod types;

pub(crate) use constants::constant_sizes;
pub use symbols::{function, module};
