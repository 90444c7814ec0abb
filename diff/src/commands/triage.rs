//! `airdiff triage`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use airdiff::Settings;
use airdiff::triage::{Devices, Triaged, claim_finding, triage_run};
use airdiff_case::{Backend, Run};
use airdiff_reports::text::{counted, plain, shell};
use airdiff_reports::{Batch, Groups, Report};
use anyhow::bail;

use crate::options::{DEFAULT_DEADLINE, DeviceOptions, Jobs, KnownOption, OtherDevices, TranslatorOption, seconds};
use crate::status::Status;

/// Run the findings of a run again, blame and reduce them, and group them by cause
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  airdiff triage run --time 600
  airdiff triage run --device H200 --other-device llvmpipe
  airdiff triage run --time 0 --known known.json       Only hold the run against the list

The same command goes on where the time ran out. It also renews the run's index.html.
Exit status: 1 for a finding that is not known, or a known one that no longer reproduces; otherwise 0; 2 for bad input.")]
pub struct Arguments {
    /// The folder that `sweep` or `run` wrote
    run: PathBuf,
    /// Stop after this time
    #[arg(long, value_name = "SECONDS", default_value = "300", value_parser = seconds)]
    time: Duration,
    #[command(flatten)]
    device: DeviceOptions,
    #[command(flatten)]
    others: OtherDevices,
    #[command(flatten)]
    translator: TranslatorOption,
    /// Let the interpreter run data races in lockstep, as it does if the run did
    #[arg(long)]
    allow_races: bool,
    #[command(flatten)]
    known: KnownOption,
    #[command(flatten)]
    jobs: Jobs,
}

impl Arguments {
    /// A finding is most likely to fail again under the conditions that it was found in.
    fn take_options_of(&mut self, run: &Run) {
        let deadline = run.rows.iter().filter_map(|row| Duration::try_from_secs_f64(row.deadline?).ok()).max();
        if let Some(deadline) = deadline
            && self.device.deadline == DEFAULT_DEADLINE
        {
            self.device.deadline = deadline;
        }
        let Some(manifest) = &run.manifest else { return };
        self.allow_races |= manifest.options.contains_key("allow-races");
        self.device.validation_layer |= manifest.options.contains_key("validation-layer");
        if self.device.devices.is_empty() {
            self.device.devices.extend(manifest.device.clone());
            let on_vulkan = run.rows.iter().filter(|row| row.backend == Backend::Vulkan);
            let mut others: BTreeSet<_> = on_vulkan.filter_map(|row| row.device.clone()).collect();
            others.retain(|name| Some(name) != manifest.device.as_ref());
            self.others.others.extend(others);
        }
    }
}

pub fn run(mut arguments: Arguments) -> anyhow::Result<Status> {
    let run = Run::read(&arguments.run)?;
    let known = arguments.known.read()?;
    airdiff_reports::claim_site(&run.folder)?;
    let has_work = !arguments.time.is_zero() && run.rows.iter().any(|row| row.finding.is_some());
    if has_work && has_its_translator(&run, &arguments.translator)? {
        for case in run.rows.iter().filter_map(|row| row.finding.as_ref()) {
            claim_finding(&run.folder.join(case).with_file_name(""))?;
        }
        arguments.take_options_of(&run);
        let mut settings = Settings::default();
        settings.translator = arguments.translator.start(arguments.device.deadline)?;
        settings.allow_races = arguments.allow_races;
        let pool = arguments.jobs.pool()?;
        let work = |devices: Devices<'_>| pool.install(|| triage(&run, &settings, devices, arguments.time));
        arguments.others.with(&arguments.device, work)?;
    }
    let folder = run.folder.clone();
    let report = Report::of(Batch::of(run), known.clone());
    report.write(&folder, None)?;
    list_groups(report.batch());
    let check = known.check(&report.batch().rows);
    if arguments.known.is_given() {
        say!("{}", check.to_string().trim_end());
    }
    say!("The report is {}", folder.join("index.html").display());
    Ok(Status::findings_if(check.unexpected > 0 || !check.stale().is_empty()))
}

/// Whether the findings can be run as they were found. A run may come from anyone, so its own command is only shown.
fn has_its_translator(run: &Run, option: &TranslatorOption) -> anyhow::Result<bool> {
    if run.manifest.as_ref().is_some_and(|manifest| manifest.options.contains_key("spirv-sha256")) {
        bail!("the run is of a module from --spirv, which no translator makes again");
    }
    match (run.rows.iter().find_map(|row| row.translator.as_ref()), &option.translator) {
        (Some(command), None) => {
            eprintln!("No finding is run again. If you trust the run's command, give --translator {}", shell(command));
            Ok(false)
        }
        (None, Some(_)) => bail!("the findings of this run are of the built-in translator; leave out --translator"),
        (Some(_), Some(_)) | (None, None) => Ok(true),
    }
}

/// Triages a run, and says which findings could not be handled.
pub fn triage(run: &Run, settings: &Settings, devices: Devices<'_>, time: Duration) {
    if time.is_zero() || !run.rows.iter().any(|row| row.finding.is_some()) {
        return;
    }
    eprintln!("Blaming and reducing the findings, for about {} s at most", time.as_secs());
    let Triaged { examined_again, left, errors } = triage_run(run, settings, devices, time);
    for (case, error) in errors {
        eprintln!("{}", plain(&format!("{}: {error}", case.display())));
    }
    if examined_again > 0 {
        say!("Examined {} again, with the other devices", counted(examined_again, "finding"));
    }
    if left > 0 {
        say!("There was no time to blame {}. `airdiff triage` goes on from here.", counted(left, "finding"));
    }
}

/// Prints a line for each group of findings, and the case of its first member.
pub fn list_groups(batch: &Batch) {
    for group in Groups::of(batch).0 {
        let flaky = if group.is_flaky() { "flaky " } else { "" };
        say!("{}, {flaky}{}: {}", counted(group.members.len(), "finding"), group.verdict, plain(&group.title()));
        let size = group.reduced_to().map(|size| format!(", reduced to {}", counted(size, "instruction")));
        if let Some(case) = &batch.rows[group.members[0].row].finding {
            say!("  {}{}", plain(case), size.unwrap_or_default());
        }
    }
}
