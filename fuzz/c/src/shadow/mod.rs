//! Runs statements on *shadow* memory, to learn whether they are defined.
//!
//! Shadow memory does not hold results, which only the native run gives. It holds what each byte is: undefined, some
//! number, a number that the generator knows, or a certain byte of a certain address. So the generator can propose any
//! move of bytes, and later follow whichever eight of them form an address again.

mod evaluate;
mod execute;
mod memory;
#[cfg(test)]
mod tests;
mod value;

pub(crate) use self::memory::{Location, Object, Thread};
pub(crate) use self::value::{Byte, Term, Value};
