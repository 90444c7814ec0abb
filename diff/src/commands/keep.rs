//! `airdiff keep`.

use std::path::{Path, PathBuf};

use airdiff::triage::reduced_case;
use airdiff::{Loader, Settings, Trial, own_folder, read_case};
use airdiff_case::ModuleSource;
use airdiff_reports::text::{plain, shell_path};
use anyhow::ensure;

use super::paths::one_case;
use crate::status::Status;

/// Where the repository keeps its regression cases.
const CASES: &str = "corpora/cases";

/// Turn a finding into a regression case
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  airdiff keep run/findings/generated-12-1 ashr_of_negative --note 'An arithmetic shift keeps the sign.'

It takes the reduced case if the finding has one. The module is copied as text, unless it is in a corpus.")]
pub struct Arguments {
    /// A case.json or its folder, or an input that cargo-fuzz saved
    case: PathBuf,
    /// The name of the new case's folder: letters, digits, `_` and `-`
    name: String,
    /// What the case guards against, for the first line of its module
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    /// The folder of regression cases, which is made if need be [default: corpora/cases, which must exist]
    #[arg(long, value_name = "DIR")]
    into: Option<PathBuf>,
    /// Let the interpreter run data races in lockstep, if the run did
    #[arg(long)]
    allow_races: bool,
}

pub fn run(Arguments { case, name, note, into, allow_races }: Arguments) -> anyhow::Result<Status> {
    let is_plain = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-');
    ensure!(is_plain, "the name {name:?} has more than letters, digits, `_` and `-`");
    ensure!(
        into.is_some() || Path::new(CASES).is_dir(),
        "there is no folder {CASES}; run this at the top of the repository, or give --into"
    );
    let folder = into.unwrap_or(CASES.into()).join(&name);
    ensure!(!folder.exists(), "{} exists already; choose another name", folder.display());

    let path = one_case(&case)?;
    let mut case = read_case(&reduced_case(&own_folder(&path)).unwrap_or(path))?;
    let subject = Loader::default().subject(&case)?;
    let mut settings = Settings::default().or_replay(&case)?;
    settings.allow_races = allow_races;
    let row = Trial::new(&subject, &case, &settings).on_interp();
    let reason = plain(&row.reason.unwrap_or_default());
    ensure!(
        row.verdict.agrees(),
        "no translation could pass this case, since the interpreter's verdict is {}: {reason}",
        row.verdict
    );

    // A kept case tests whichever translator runs it.
    case.replay.translator = None;
    // A recording is bound to its module's file, so that stays as it is.
    let is_recorded = case.recorded_sha256().is_some();
    if !is_recorded && !matches!(case.module, ModuleSource::Corpus(_)) {
        let note = note.map(|note| format!("; {}\n", plain(&note))).unwrap_or_default();
        case.module = ModuleSource::Text(format!("{note}{}", subject.module));
        case.entry.clone_from(&subject.module.functions[subject.entry.function].name);
    } else {
        case.module = subject.source();
    }
    say!("airdiff run {}{}", shell_path(&case.write(&folder)?), if allow_races { " --allow-races" } else { "" });
    Ok(Status::Clean)
}
