//! Tells the cases and runs that airdiff wrote from other files of the same names.
//!
//! To *claim* a path is to check, before any work, that it is free or holds earlier output: see [`airlift_files`].

use std::path::{Path, PathBuf};

use airlift_files::{Refusal, Signature, claim_if, existing};

use crate::files::read_text;
use crate::{Case, Manifest, Pictures, Run, write};

const ROW: Signature<'_> = Signature::Keys(&["format", "entry", "backend", "tier", "verdict"]);
/// Results whose first line is cut off, damaged or behind a byte-order mark.
const DAMAGED_ROWS: [Signature<'_>; 2] =
    [Signature::StartOrPart(br#"{"format":1,"entry":""#, 1), Signature::Text(r#","item_rows":"#)];
/// What the names of a case's data files start with, before an index.
const DATA_STEMS: [&str; 7] = ["constant", "buffer", "texture", "attribute", "varying", "target", "expect"];

impl Case {
    /// Whether a folder has a `case.json` that [`Case::write`] wrote, by its exact layout.
    pub fn is_written_in(folder: &Path) -> bool {
        let path = folder.join(Self::FILE_NAME);
        path.is_file() && read_text(&path).is_ok_and(|text| write::has_own_layout(&text))
    }

    /// Claims each file that [`Case::write`] may replace in a folder. The contents of a data file or a module do not
    /// show who wrote it, so the caller says whether the case that is there is its own earlier output.
    pub fn claim(folder: &Path, is_own: bool) -> Result<(), Refusal> {
        for path in Self::files_in(folder)? {
            let is_module = path.ends_with(Self::MODULE_FILE_NAME);
            claim_if(&path, || is_own && (!is_module || is_air(&path)))?;
        }
        Ok(())
    }

    /// The [files of a case](Self::files_in) in a folder, and the pictures that a finding may have.
    pub fn finding_files_in(folder: &Path) -> Result<Vec<PathBuf>, Refusal> {
        Ok([Self::files_in(folder)?, existing(folder, |name| Pictures::FILE_NAMES.contains(&name))?].concat())
    }

    /// What a folder has under the names that [`Case::write`] uses, with `case.json` first.
    pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>, Refusal> {
        let is_ours = |name: &str| name == Self::FILE_NAME || name == Self::MODULE_FILE_NAME || is_data_name(name);
        let mut files = existing(folder, is_ours)?;
        files.sort_by_key(|path| !path.ends_with(Self::FILE_NAME));
        Ok(files)
    }
}

fn is_air(path: &Path) -> bool {
    read_text(path).is_ok_and(|text| text.contains("!air."))
}

/// Whether a name is like `buffer3.bin` or `texture0-2.bin`.
fn is_data_name(name: &str) -> bool {
    let indices = DATA_STEMS.iter().find_map(|stem| name.strip_prefix(stem)?.strip_suffix(".bin"));
    indices.is_some_and(|indices| indices.split('-').all(|index| index.parse::<u32>().is_ok()))
}

impl Run {
    /// Whether a folder has the manifest of a run.
    pub fn is_in(folder: &Path) -> bool {
        folder.join(Manifest::FILE_NAME).is_file() && matches!(Manifest::read(folder), Ok(Some(_)))
    }

    /// Claims the files that a [`Journal`](crate::Journal) writes in a folder.
    pub fn claim(folder: &Path) -> Result<(), Refusal> {
        claim_if(&folder.join(Manifest::FILE_NAME), || Self::is_in(folder))?;
        let results = folder.join(Self::FILE_NAME);
        let is_damaged = || Self::is_in(folder) && DAMAGED_ROWS.iter().any(|signature| signature.matches(&results));
        claim_if(&results, || ROW.matches(&results) || is_damaged())
    }
}
