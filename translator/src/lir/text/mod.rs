//! The low IR as text, which `airlift --print-after` prints and file tests read.
//!
//! ```text
//! phase graph
//! threads[subgroup=32]
//! object4 = buffer[0 no_alias floats]
//!
//! entry fn0 "halve" () -> () {
//!   block0:
//!     v1: u32 = thread_input[local_invocation_index]
//!     v3: u32 = mul v1, 4
//!     v4: u32 = load[object4 bytes=4] v3
//!     v5: f32 = bits_to_float v4
//!     v7: f32 = fmul v5, 0.5
//!     v8: u32 = float_to_bits v7
//!     store[object4 bytes=4] v3, v8
//!     return
//! }
//! ```
//!
//! Each line is one thing. Its *attributes*, which are fixed when translating, follow its keyword in brackets, and its
//! operands come last. Constants stand where they are used: `4` is a `u32`, `4u64` a `u64` and `0.5` an `f32`.

mod attributes;
mod describe;
mod literal;
mod parse;
mod print;
mod words;

pub(crate) use parse::parse;
