//! Runs a target on plain seeds or on files, without libFuzzer, and goes on after a finding.
//!
//! `cargo run --release --example seeded -- TARGET FIRST..END|FILE...`
//!
//! It prints each finding, keeps its case under `fuzz/artifacts`, and ends with the size of the modules
//! and with how often the planner took each choice.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs, io, iter};

use airdiff_checks::{Checked, Target};
use airlift_abi::Tier;

struct Input {
    name: String,
    bytes: io::Result<Vec<u8>>,
}

/// The seeds of `FIRST..END`.
fn seeds(argument: &str) -> Option<Range<u64>> {
    let (first, end) = argument.split_once("..")?;
    Some(first.parse().ok()?..end.parse().ok()?)
}

/// The inputs that an argument stands for.
fn inputs(argument: String) -> Box<dyn Iterator<Item = Input>> {
    if let Some(seeds) = seeds(&argument) {
        return Box::new(
            seeds.map(|seed| Input { name: format!("seed-{seed}"), bytes: Ok(seed.to_le_bytes().into()) }),
        );
    }
    let name = Path::new(&argument).file_name().unwrap_or_default().to_string_lossy().into_owned();
    Box::new(iter::once(Input { name, bytes: fs::read(argument) }))
}

fn summarise(mut passed: Vec<Checked>, findings: usize) {
    passed.sort_by_key(|checked| checked.instructions);
    println!(
        "{} inputs: {findings} findings, {} showed nothing, {} agreements; {} instructions at the median",
        passed.len() + findings,
        passed.iter().filter(|checked| checked.agreements == 0).count(),
        passed.iter().map(|checked| checked.agreements).sum::<usize>(),
        passed.get(passed.len() / 2).map_or(0, |checked| checked.instructions),
    );
    let mut planned = BTreeMap::<_, Vec<_>>::new();
    for (profile, tier) in passed.into_iter().filter_map(|checked| checked.planned) {
        planned.entry(profile).or_default().push(tier);
    }
    for (profile, tiers) in planned {
        println!("{profile}, {} planned: {}", tiers.len(), shares(&tiers).join(", "));
    }
}

/// Each choice, with the share of the tiers that have it.
fn shares(tiers: &[Tier]) -> Vec<String> {
    let mut counts = BTreeMap::<_, u32>::new();
    for choice in tiers.iter().flat_map(|tier| tier.choices()) {
        *counts.entry(choice).or_default() += 1;
    }
    let percent = |count| 100.0 * f64::from(count) / tiers.len() as f64;
    counts.into_iter().map(|((_axis, choice), count)| format!("{choice} {:.1}%", percent(count))).collect()
}

fn main() -> ExitCode {
    let mut arguments = env::args().skip(1);
    let Some(target) = arguments.next().and_then(|name| Target::ALL.into_iter().find(|it| it.name() == name)) else {
        eprintln!("usage: seeded {} FIRST..END|FILE...", Target::ALL.map(Target::name).join("|"));
        return ExitCode::from(2);
    };
    let mut passed = Vec::new();
    let mut findings = 0;
    for Input { name, bytes } in arguments.flat_map(inputs) {
        match bytes.map(|bytes| target.check(&bytes)) {
            Ok(Ok(checked)) => passed.push(checked),
            Ok(Err(finding)) => {
                findings += 1;
                let folder = Path::new("fuzz/artifacts").join(target.name()).join(&name);
                println!("{name}: {}\n{}", finding.reason, finding.keep(&folder));
            }
            Err(error) => {
                eprintln!("{name}: {error}");
                return ExitCode::from(2);
            }
        }
    }
    summarise(passed, findings);
    if findings > 0 { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}
