//! Arbitrary bytes into the container reader, and on to the translator.

#![no_main]

libfuzzer_sys::fuzz_target!(init: airdiff_checks::start(), |input: &[u8]| airdiff_checks::Target::Metallib.fuzz(input));
