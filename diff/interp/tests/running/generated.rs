//! The generator's kernels are defined by construction, so the interpreter must find no fault in them.

use airdiff_gen::{Config, Generated};
use airdiff_interp::{Program, Settings};
use airlift_air::entry::Entry;

#[test]
fn generated_kernels_are_defined_and_give_evidence_at_every_width() {
    for (seed, simd_width) in (0..200).zip([32, 4, 32, 8, 16].into_iter().cycle()) {
        let mut config = Config::default();
        config.simd_width = simd_width;
        let Generated { module, launch, .. } = Generated::from_seed(seed, &config);
        let program = Program::new(&module, &Entry::decode(&module, None).unwrap()).unwrap();
        let outcome = program.run(&launch, &Settings { simd_width, ..Settings::default() });
        assert_eq!(outcome.map(|outcome| outcome.evidence().verdict()), Ok(Ok(())), "seed {seed}");
    }
}
