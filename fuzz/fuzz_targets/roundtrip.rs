//! A generated module reads back from its text.

#![no_main]

libfuzzer_sys::fuzz_target!(init: airdiff_checks::start(), |input: &[u8]| airdiff_checks::Target::Roundtrip.fuzz(input));
