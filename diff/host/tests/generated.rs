//! The interpreter and the host backend agree on generated kernels.

use airdiff_gen::{Config, Generated};
use airdiff_host::Host;
use airdiff_interp::{Agreement, Program, Settings};
use airlift_air::entry::Entry;

#[test]
#[ignore = "needs clang 17 or later"]
fn the_interpreter_agrees() {
    let (host, mut failures) = (Host::new().unwrap(), Vec::new());
    let number = |name, usual| std::env::var(name).map_or(usual, |text| text.parse().unwrap());
    for seed in number("AIRDIFF_FIRST_SEED", 0)..number("AIRDIFF_SEEDS", 20) {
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
