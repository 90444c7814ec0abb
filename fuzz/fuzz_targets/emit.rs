//! A generated kernel translates to valid SPIR-V, under a random profile and tier.

#![no_main]

#[cfg(feature = "fast-heap")]
#[path = "../src/heap.rs"]
mod heap;

libfuzzer_sys::fuzz_target!(init: airdiff_checks::start(), |input: &[u8]| airdiff_checks::Target::Emit.fuzz(input));
