//! `airdiff doctor`.

use std::fs;
use std::process::Command;

use airdiff::{Trial, known_good};
use airdiff_c::Toolchain;
use airdiff_case::{Backend, Row};
use airdiff_corpora::{Cache, Corpus};
use airdiff_host::Host;
use airdiff_metal::{Gpu, Xcrun};
use airdiff_reports::text::plain;
use airdiff_vary::Opt;
use airdiff_vulkan::{Listing, Runner};
use airlift_abi::TierChoice;
use anyhow::{Context, bail, ensure};

use crate::options::{BackendOption, DeviceOptions, metal, stand_in};
use crate::status::Status;

/// Check that this machine can run each backend, and say how to mend what fails
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  airdiff doctor
  airdiff doctor --on interp,vulkan,metal --validation-layer    What a night on a Mac needs

Everything is checked. What the options ask for must work, and the rest is only reported.
Exit status: 0 if that works, 2 if not.")]
pub struct Arguments {
    #[command(flatten)]
    backends: BackendOption,
    #[command(flatten)]
    device: DeviceOptions,
}

/// Prints a line for each check, and remembers the needed ones that fail.
#[derive(Default)]
struct Checks {
    failed: Vec<String>,
}

impl Checks {
    fn report(&mut self, name: &str, is_needed: bool, result: anyhow::Result<String>) {
        let (state, text) = match result {
            Ok(found) => ("ok", found),
            Err(error) if is_needed => {
                self.failed.push(name.to_owned());
                ("FAILED", format!("{error:#}"))
            }
            Err(error) => ("absent", format!("{error:#}")),
        };
        say!("{state:7}{name}: {}", plain(&text));
    }
}

pub fn run(Arguments { backends, device }: Arguments) -> anyhow::Result<Status> {
    let needs = |backend| backends.on.contains(&backend);
    let mut checks = Checks::default();
    checks.report("interpreter", needs(Backend::Interp), agreement(&known_good::rows(|trial| trial.on_interp())?));
    check_vulkan(&mut checks, needs(Backend::Vulkan), &device);

    // A stand-in needs none of Apple's tools.
    if cfg!(target_os = "macos") && stand_in().is_none() {
        checks.report("Xcode", needs(Backend::Metal), Xcrun::default().version().map_err(Into::into));
    }
    checks.report("Metal", needs(Backend::Metal), check_metal(&device));

    checks.report("clang, for --on host", needs(Backend::Host), check_host());
    checks.report("clang and Csmith, for --from c", false, check_toolchain());
    checks.report("opt, for --vary", false, Opt::find().map(|opt| opt.version().to_owned()).map_err(Into::into));
    checks.report("corpora", false, check_corpora());

    ensure!(checks.failed.is_empty(), "this machine is not ready: {}", checks.failed.join("; "));
    Ok(Status::Clean)
}

fn agreement(rows: &[Row]) -> anyhow::Result<String> {
    if let Some(row) = rows.iter().find(|row| !row.verdict.agrees()) {
        bail!("{}", known_good::complaint(row));
    }
    Ok(if rows.len() == 1 { "a small kernel is right" } else { "a small kernel and a draw are right" }.to_owned())
}

fn check_vulkan(checks: &mut Checks, is_needed: bool, options: &DeviceOptions) {
    let listings = match airdiff_vulkan::list() {
        Ok(listings) => listings,
        Err(error) => return checks.report("Vulkan loader and drivers", is_needed, Err(error.into())),
    };
    let describe = |listing: &Listing| format!("{} {} ({})", listing.index, listing.name, listing.driver);
    let found: Vec<String> = listings.iter().map(describe).collect();
    checks.report("Vulkan loader and drivers", is_needed, Ok(found.join("; ")));

    let mut chosen: Vec<DeviceOptions> = options.devices.iter().map(|name| options.only(name.clone())).collect();
    if chosen.is_empty() {
        chosen.push(options.clone());
    }
    for device in chosen {
        checks.report(
            "Vulkan device",
            is_needed,
            check_device(&DeviceOptions { validation_layer: false, ..device.clone() }),
        );
        let under_layer = check_device(&DeviceOptions { validation_layer: true, ..device });
        checks.report("validation layer", is_needed && options.validation_layer, under_layer);
    }
}

fn check_device(options: &DeviceOptions) -> anyhow::Result<String> {
    const RESET: &str = "the driver does not work; reset the GPU or restart the machine, or choose another --device";
    let workers = options.start()?;
    let name = &workers.description().listing.name;
    workers.examine().context(RESET).with_context(|| name.clone())?;
    let rows = known_good::rows(|trial: &Trial<'_>| trial.on_vulkan(&workers, TierChoice::default()))?;
    // A device that only computes refuses the draw, and still serves for kernels.
    let rows = if rows[1].verdict == airdiff_case::Verdict::Refused { &rows[..1] } else { &rows };
    Ok(format!("on {name}, {}", agreement(rows).with_context(|| name.clone())?))
}

fn check_metal(options: &DeviceOptions) -> anyhow::Result<String> {
    let gpu = metal(options.deadline)?;
    let name = format!("{}, {} with AIR {}", gpu.identity().device, gpu.identity().os(), gpu.identity().newest_air());
    if let Some(symptom) = gpu.examine() {
        bail!("{name}: {symptom}; restart the machine");
    }
    let rows = known_good::rows(|trial| trial.on_metal(&gpu).0)?;
    Ok(format!("on {name}, {}", agreement(&rows).with_context(|| name.clone())?))
}

fn check_host() -> anyhow::Result<String> {
    let host = Host::new()?;
    agreement(&[known_good::kernel_row(|trial| trial.on_host(&host))?])
}

fn check_toolchain() -> anyhow::Result<String> {
    Ok(Toolchain::find()?.versions().to_owned())
}

/// A corpus is fetched when it is first needed, so what matters is that this can work.
fn check_corpora() -> anyhow::Result<String> {
    let cache = Cache::from_environment()?;
    let folder = cache.folder();
    let (fetched, missing): (Vec<_>, Vec<_>) = Corpus::ALL.iter().partition(|corpus| cache.get(corpus).is_some());
    let damaged: Vec<&str> = missing.iter().filter(|corpus| cache.has_file(corpus)).map(|corpus| corpus.name).collect();
    ensure!(damaged.is_empty(), "some are damaged; run `airdiff corpus fetch {}`", damaged.join(" "));

    let mut found = format!("{} of {} are in {}", fetched.len(), Corpus::ALL.len(), folder.display());
    if !missing.is_empty() {
        let is_writable = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder)).is_ok();
        ensure!(is_writable, "{found}, which cannot be written; name another folder in {}", Cache::VARIABLE);
        let pip = Command::new("python3").args(["-m", "pip", "--version"]).output();
        ensure!(pip.is_ok_and(|pip| pip.status.success()), "{found}; install Python's pip to fetch the others");
        found += "; the others are fetched when they are needed";
    }
    Ok(found)
}
