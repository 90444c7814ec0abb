//! What the tests of kernels that depend on the order of their threads share.

use airdiff_interp::{Cause, Knowledge};

use crate::kernel::{self, Kernel};

/// Counts in the first word of the input, and gives the count before.
pub const TICKET: &str = "call i32 @air.atomic.global.add.u.i32(ptr addrspace(1) %in, i32 1, i32 0, i32 2, i1 true)";

/// A kernel with threadgroups of `group` threads, whose input is two zeros.
pub fn kernel(threads: u32, group: u32, body: &str) -> Kernel {
    let mut kernel = Kernel::new(threads, body).words(&[0, 0]);
    kernel.launch.threads_per_threadgroup = [group, 1, 1];
    kernel
}

/// The words of a buffer; `None` for one that the order decides.
pub fn words(kernel: &Kernel, buffer: u32) -> Vec<Option<u32>> {
    let outcome = kernel.run().unwrap();
    let contents = outcome.buffer(buffer).unwrap();
    let known = |(index, word): (usize, u32)| match contents.knowledge(4 * index) {
        Knowledge::Exact => Some(word),
        Knowledge::Unknown(Cause::AtomicOrder) => None,
        other => panic!("word {index} is {other}"),
    };
    kernel::words(contents.bytes()).into_iter().enumerate().map(known).collect()
}
