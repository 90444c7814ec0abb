//! `airdiff reduce`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use airdiff::triage::{Finding, claim_reduced, claim_triage};
use airdiff::{Loader, Settings, own_folder, read_case};
use airdiff_case::{Case, ModuleSource};
use airdiff_reports::text::{plain, shell, shell_path};
use airdiff_reports::{Reduction, Triage};
use airlift_files::resolve;
use anyhow::ensure;

use super::paths::one_case;
use crate::options::{CheckOptions, DEFAULT_DEADLINE, OtherDevices, seconds};
use crate::status::Status;

/// The longest time that the clock can surely add.
const FOR_EVER: Duration = Duration::from_secs(1 << 30);

/// Shrink a case that fails or is refused, and say which pass, tier or device is at fault
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  airdiff reduce run/findings/softmax-12-1
  airdiff reduce case.json --tier all --time 600 --out small

The case itself is not changed. Exit status: 0 if a reduced case was written; 2 if the case does not fail, or for bad input.")]
pub struct Arguments {
    /// A case.json or its folder, or an input that cargo-fuzz saved
    case: PathBuf,
    /// Write the reduced case here [default: `reduced` beside the case, or in FILE.case for a fuzzer's input]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Stop with the smallest case so far after this time
    #[arg(long, value_name = "SECONDS", default_value = "110", value_parser = seconds)]
    time: Duration,
    #[command(flatten)]
    check: CheckOptions,
    #[command(flatten)]
    others: OtherDevices,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    let deadline = Instant::now() + arguments.time.min(FOR_EVER);
    let path = one_case(&arguments.case)?;
    let case = read_case(&path)?;
    let subject = Loader::default().subject(&case)?;
    let folder = own_folder(&path);
    let out = arguments.out.clone().unwrap_or_else(|| folder.join(Triage::REDUCED));
    let is_own = resolve(&out) == resolve(&folder.join("."));
    ensure!(!is_own, "--out is the case's own folder, and the reduced case would replace {}", path.display());
    if let ModuleSource::File(module) = &case.module {
        let is_replaced = resolve(module) == resolve(&out.join(Case::MODULE_FILE_NAME));
        ensure!(!is_replaced, "{} is the case's module, and the reduced one would replace it", module.display());
    }
    let triage_folder = arguments.out.as_ref().unwrap_or(&folder);
    claim_triage(triage_folder)?;
    claim_reduced(&out)?;

    let settings = arguments.check.settings()?;
    arguments.others.with(&arguments.check.device, |devices| {
        let mut finding = Finding::find(subject, case, &settings, devices)?;
        say!("{}: {}", finding.row.verdict, plain(finding.row.reason.as_deref().unwrap_or_default()));
        say!("{}", finding.triage.reruns);
        let Reduction { from, to, seconds, attempts, finished, .. } = finding.reduce(deadline, &out)?.reduction;
        finding.triage.write(triage_folder)?;
        say!("cause: {}", plain(&finding.triage.cause.to_string()));
        let ending = if finished { "" } else { "; the time ran out, so reducing the result may shrink it further" };
        say!("reduced from {from} instructions to {to} in {seconds:.1} s and {attempts} attempts{ending}");
        let options = replay_options(&arguments.check, &settings, &devices.main.description().listing.name);
        say!("airdiff run {}{options}", shell_path(&out.join(Case::FILE_NAME)));
        Ok(Status::Clean)
    })?
}

/// The options that were given here and that a case does not record, each after a space.
fn replay_options(check: &CheckOptions, settings: &Settings, device_name: &str) -> String {
    let device = &check.device;
    let options = [
        (!device.devices.is_empty()).then(|| format!(" --device {}", shell(device_name))),
        (device.deadline != DEFAULT_DEADLINE).then(|| format!(" --deadline {}", device.deadline.as_secs_f64())),
        device.validation_layer.then(|| " --validation-layer".to_owned()),
        settings.allow_races.then(|| " --allow-races".to_owned()),
        settings.translator_command().map(|command| format!(" --translator {}", shell(&command))),
    ];
    options.into_iter().flatten().collect()
}
