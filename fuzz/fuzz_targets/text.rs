//! Arbitrary bytes into the text reader, and on to the translator.

#![no_main]

libfuzzer_sys::fuzz_target!(init: airdiff_checks::start(), |input: &[u8]| airdiff_checks::Target::Text.fuzz(input));
