//! The folder in which a sweep keeps every launch as a case.

use std::path::{Path, PathBuf};

use airdiff_case::{Case, Ledger, Listed, Row};
use airlift_files::{claim_if, resolve};

use super::file_name::{file_name, numbered_folders};
use crate::Error;

/// A folder that has been claimed for saved launches.
#[derive(Debug)]
pub struct SavedLaunches {
    folder: PathBuf,
    ledger: Ledger,
}

impl SavedLaunches {
    /// Claims the files that a sweep of these inputs may replace in a folder.
    pub fn claim(folder: &Path, inputs: &[PathBuf]) -> Result<Self, Error> {
        let whole = resolve(folder);
        let overlaps = |input: &&PathBuf| resolve(input).starts_with(&whole) || whole.starts_with(resolve(input));
        if let Some(input) =
            inputs.iter().filter(|input| input.is_dir() || input.ends_with(Case::FILE_NAME)).find(overlaps)
        {
            return Err(Error::InputAmongSaved(input.clone()));
        }
        Ledger::claim(folder, Listed::Launches)?;
        let ledger = Ledger::read(folder, Listed::Launches)?;
        for case in numbered_folders(folder)? {
            for path in Case::files_in(&case)? {
                claim_if(&path, || ledger.has(&path))?;
            }
        }
        Ok(Self { folder: folder.to_owned(), ledger })
    }

    /// Whether nothing has been saved in it yet.
    pub fn is_empty(&self) -> bool {
        !self.ledger.exists()
    }

    /// Writes the launch of a row.
    pub(super) fn store(&mut self, item: u64, row: &Row, case: &Case) -> Result<(), Error> {
        let folder = self.folder.join(format!("{}-{item}-{}", file_name(&row.entry), row.launch));
        Ok(self.ledger.write(case, &folder)?)
    }
}
