//! Arbitrary bytes into the case reader, and on to the translator and the dispatch planner.

#![no_main]

libfuzzer_sys::fuzz_target!(init: airdiff_checks::start(), |input: &[u8]| airdiff_checks::Target::Case.fuzz(input));
