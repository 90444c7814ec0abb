//! Types. Intrinsics are described in terms of them, and the IR in terms of both.

mod classes;
mod table;

pub(crate) use classes::Classes;
pub use table::{AddressSpace, Layout, Type, TypeId, Types};
