//! Runs a target on plain seeds or on files, without libFuzzer, and goes on after a finding.
//!
//! `cargo run --release --example seeded -- TARGET FIRST..END|FILE...`
//!
//! It prints each finding, keeps its case under `fuzz/artifacts`, and ends with the size of the modules
//! and with how often the planner took each choice.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs, io};

use airdiff_checks::{Checked, Target};

/// The inputs that an argument stands for, each with a name.
fn inputs(argument: String) -> Box<dyn Iterator<Item = (String, io::Result<Vec<u8>>)>> {
    match argument.split_once("..").and_then(|(first, end)| Some(first.parse::<u64>().ok()?..end.parse().ok()?)) {
        Some(seeds) => Box::new(seeds.map(|seed| (format!("seed-{seed}"), Ok(seed.to_le_bytes().into())))),
        None => {
            let name = Path::new(&argument).file_name().unwrap_or_default().to_string_lossy().into_owned();
            Box::new([(name, fs::read(argument))].into_iter())
        }
    }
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
    let mut profiles: BTreeMap<String, (u32, BTreeMap<_, u32>)> = BTreeMap::new();
    for (profile, tier) in passed.into_iter().filter_map(|checked| checked.planned) {
        let (total, counts) = profiles.entry(profile).or_default();
        *total += 1;
        tier.choices().for_each(|choice| *counts.entry(choice).or_default() += 1);
    }
    for (profile, (total, counts)) in profiles {
        let share = |((_, choice), count)| format!("{choice} {:.1}%", 100.0 * f64::from(count) / f64::from(total));
        println!("{profile}, {total} planned: {}", counts.into_iter().map(share).collect::<Vec<_>>().join(", "));
    }
}

fn main() -> ExitCode {
    let mut arguments = env::args().skip(1);
    let Some(target) = arguments.next().and_then(|name| Target::ALL.into_iter().find(|it| it.name() == name)) else {
        eprintln!("usage: seeded {} FIRST..END|FILE...", Target::ALL.map(Target::name).join("|"));
        return ExitCode::from(2);
    };
    let (mut passed, mut findings) = (Vec::new(), 0);
    for (name, input) in arguments.flat_map(inputs) {
        match input.map(|input| target.check(&input)) {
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
    ExitCode::from(u8::from(findings > 0))
}
