//! The case and result formats of airdiff.

mod launch;

pub use launch::{Buffer, BufferPointer, Grid, Launch};
