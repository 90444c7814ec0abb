//! A variant of a function computes on a Vulkan device what the function does in the interpreter.

#![no_main]

libfuzzer_sys::fuzz_target!(init: airdiff_checks::start(), |input: &[u8]| airdiff_checks::Target::Vary.fuzz(input));
