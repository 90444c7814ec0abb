//! LLVM's instructions, apart from the terminators.

mod aggregates;
mod arithmetic;
mod casts;
mod dispatch;
mod integers;
mod pointers;
