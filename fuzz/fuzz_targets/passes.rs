//! A generated function computes the same after every pass, and the pointer analysis predicts each object that it
//! touches.

#![no_main]

libfuzzer_sys::fuzz_target!(init: airdiff_checks::start(), |input: &[u8]| airdiff_checks::Target::Passes.fuzz(input));
