//! A Vulkan device computes what the interpreter does, on every tier.

#![no_main]

libfuzzer_sys::fuzz_target!(init: airdiff_checks::start(), |input: &[u8]| airdiff_checks::Target::Differential.fuzz(input));
