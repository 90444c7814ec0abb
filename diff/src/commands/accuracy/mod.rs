//! `airdiff accuracy`: runs each precise function over many operands, and prints its largest error beside its bound.

mod format;
mod functions;
mod inputs;
mod kernel;
mod measure;

use airdiff::Settings;
use airdiff_vulkan::Runner;
use airlift_abi::Profile;
use anyhow::ensure;
use format::MEASURED;
use functions::{Bound, FUNCTIONS, Function};
use measure::Errors;
use rayon::prelude::*;
use regex::Regex;

use crate::options::{DeviceOptions, Jobs};
use crate::status::Status;

/// Measure each of Metal's precise float functions on a device, against double precision
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  airdiff accuracy\n  airdiff accuracy --match '^(sin|cos)$' --floats 16000000")]
pub struct Arguments {
    /// Only the functions whose names match
    #[arg(long = "match", value_name = "REGEX")]
    pattern: Option<Regex>,
    /// How many operands to try in single precision; every half is always tried
    #[arg(long, value_name = "N", default_value_t = 1 << 20, value_parser = clap::value_parser!(u32).range(1..=1 << 24))]
    floats: u32,
    /// Decides the operands that are not edge cases
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Use no more of the device than this profile has
    #[arg(long, value_name = "NAME|FILE", value_parser = crate::options::profile)]
    profile: Option<Profile>,
    #[command(flatten)]
    device: DeviceOptions,
    #[command(flatten)]
    jobs: Jobs,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    let wanted = |function: &&Function| arguments.pattern.as_ref().is_none_or(|it| it.is_match(function.name));
    let functions: Vec<_> = FUNCTIONS.iter().filter(wanted).collect();
    let names = || FUNCTIONS.iter().map(|function| function.name).collect::<Vec<_>>().join(", ");
    ensure!(!functions.is_empty(), "--match selects none of {}", names());
    let workers = arguments.device.start()?;
    let mut settings = Settings::default();
    settings.profile.clone_from(&arguments.profile);

    let measure = |function: &Function, format| -> anyhow::Result<Errors> {
        let operands = inputs::operands(function, format, arguments.floats as usize, arguments.seed);
        let results = kernel::evaluate(function, format, &operands, &workers, &settings)?;
        Ok(Errors::of(function, format, &operands, &results))
    };
    let both = |function: &&Function| MEASURED.map(|format| measure(function, format));
    let measured: Vec<_> = arguments.jobs.pool()?.install(|| functions.par_iter().map(both).collect());

    let listing = &workers.description().listing;
    say!("{} ({}): the largest error in ulp\n", listing.name, listing.driver);
    say!("{:<12}{:>8}{:>10}{:>8}{:>10}", "function", "float", "bound", "half", "bound");
    let mut faults = Vec::new();
    for (function, results) in functions.iter().zip(measured) {
        let mut line = format!("{:<12}", function.name);
        for (format, result) in MEASURED.into_iter().zip(results) {
            let (worst, fault) = match result {
                Ok(errors) => (format!("{:.2}", errors.worst), errors.fault(function, format)),
                Err(error) => ("failed".to_owned(), Some(format!("{error:#}"))),
            };
            let bound = match function.bound(format) {
                Bound::Rounded => "rounded".to_owned(),
                Bound::Ulp(ulp) => ulp.to_string(),
            };
            line += &format!("{worst:>8}{bound:>10}");
            if let Some(fault) = fault {
                faults.push(format!("{} {}: {fault}", format.name(), function.name));
            }
        }
        say!("{line}");
    }
    say!("");
    for fault in &faults {
        say!("{fault}");
    }
    let count = MEASURED.len() * functions.len();
    say!("{} of {count} meet Metal's bounds", count - faults.len());
    Ok(Status::findings_if(!faults.is_empty()))
}
