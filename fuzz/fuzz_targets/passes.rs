//! No IR pass changes what the interpreter computes.

#![no_main]

libfuzzer_sys::fuzz_target!(init: airdiff_checks::start(), |input: &[u8]| airdiff_checks::Target::Passes.fuzz(input));
