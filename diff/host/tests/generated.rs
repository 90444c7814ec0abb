//! The interpreter and the host backend agree on generated kernels.

use airdiff_gen::{Config, Generated};
use airdiff_host::Host;
use airdiff_interp::{Agreement, Program, Settings};
use airlift_air::entry::Entry;

/// A number from the environment, for a longer run.
fn setting(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |text| text.parse().unwrap())
}

#[test]
#[ignore = "needs clang 17 or later"]
fn the_interpreter_agrees() {
    let host = Host::new().unwrap();
    let mut failures = Vec::new();
    let seeds = setting("AIRDIFF_FIRST_SEED", 0)..setting("AIRDIFF_SEEDS", 20);
    assert!(!seeds.is_empty(), "AIRDIFF_SEEDS is where the seeds end, so it must exceed AIRDIFF_FIRST_SEED");
    for seed in seeds {
        let Generated { module, launch, .. } = Generated::from_seed(seed, &Config::default());
        let entry = Entry::decode(&module, None).unwrap();
        let outcome = Program::new(&module, &entry).unwrap().run(&launch, &Settings::default()).unwrap();
        match host.run(&module, &entry, &launch, 32).map(|buffers| outcome.compare(&buffers).agreement) {
            Ok(Agreement::Match | Agreement::Close) => {}
            Ok(Agreement::Mismatch(difference)) => failures.push(format!("seed {seed}: {difference}")),
            Ok(Agreement::Inconclusive(reason)) => failures.push(format!("seed {seed}: {reason}")),
            Err(error) => failures.push(format!("seed {seed}: {error}")),
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
