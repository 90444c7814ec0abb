//! A program before it is compiled.

use std::ops::Range;

use airdiff_case::{Buffer, Grid, Launch};

use crate::language::{Language, Space};

/// The two targets pass structs in different ways: the first in memory or as scalars, and the second through a
/// pointer or as an array of integers. No code for either is ever made.
pub(crate) const TARGETS: [&str; 2] = ["--target=x86_64-linux-gnu", "--target=aarch64-linux-gnu"];

/// A function `ENTRY`, which takes a pointer to each buffer and then the thread's index.
pub(crate) struct Source {
    /// What follows the prelude.
    pub text: String,
    pub language: Language,
    pub buffers: Vec<Argument>,
    pub threads: u32,
    /// The targets for which its types have the native layout.
    pub targets: &'static [&'static str],
    /// Further options for the kernel's compilation.
    pub options: Vec<&'static str>,
    pub features: Vec<&'static str>,
}

/// A buffer of the launch.
pub(crate) struct Argument {
    pub space: Space,
    pub buffer: Buffer,
    /// The bytes that end up the same wherever the program runs. Addresses and padding do not.
    pub checked: Vec<Range<usize>>,
}

impl Argument {
    /// A buffer in device memory that ends up with numbers alone.
    pub fn of_numbers(bytes: Vec<u8>) -> Self {
        let whole = 0..bytes.len();
        Self { space: Space::Device, buffer: Buffer { bytes, ..Buffer::default() }, checked: vec![whole] }
    }
}

impl Source {
    pub fn launch(&self) -> Launch {
        let mut launch = Launch::new(Grid::Threadgroups([1; 3]), [self.threads, 1, 1]);
        launch.buffers = (0..).zip(self.buffers.iter().map(|argument| argument.buffer.clone())).collect();
        launch
    }
}
