//! `airdiff keep`.

use std::path::PathBuf;

use airdiff::{Loader, Settings, Trial, own_folder, read_case};
use airdiff_case::{Case, ModuleSource};
use airdiff_reports::Triage;
use airdiff_reports::text::{plain, shell_path};
use anyhow::ensure;

use super::paths::one_case;
use crate::status::Status;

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
    /// The folder of regression cases
    #[arg(long, value_name = "DIR", default_value = "corpora/cases")]
    into: PathBuf,
}

pub fn run(Arguments { case, name, note, into }: Arguments) -> anyhow::Result<Status> {
    let is_plain = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-');
    ensure!(is_plain, "the name {name:?} has more than letters, digits, `_` and `-`");
    ensure!(
        into.is_dir(),
        "there is no folder {}; run this at the top of the repository, or give --into",
        into.display()
    );
    let folder = into.join(&name);
    ensure!(!folder.exists(), "{} exists already; choose another name", folder.display());

    let path = one_case(&case)?;
    let reduced = own_folder(&path).join(Triage::REDUCED).join(Case::FILE_NAME);
    let mut case = read_case(if reduced.is_file() { &reduced } else { &path })?;
    let subject = Loader::default().subject(&case)?;
    let row = Trial::new(&subject, &case, &Settings::default().or_replay(&case)?).on_interp();
    let reason = plain(&row.reason.unwrap_or_default());
    ensure!(
        row.verdict.agrees(),
        "no translation could pass this case, since the interpreter's verdict is {}: {reason}",
        row.verdict
    );

    // A kept case tests whichever translator runs it.
    case.replay.translator = None;
    // A recording is bound to its module's file, so that stays where it is.
    let is_recorded = case.recorded_sha256().is_some();
    if !is_recorded && !matches!(case.module, ModuleSource::Corpus(_)) {
        let note = note.map(|note| format!("; {}\n", plain(&note))).unwrap_or_default();
        case.module = ModuleSource::Text(format!("{note}{}", subject.module));
        case.entry.clone_from(&subject.module.functions[subject.entry.function].name);
    }
    say!("airdiff run {}", shell_path(&case.write(&folder)?));
    Ok(Status::Clean)
}
