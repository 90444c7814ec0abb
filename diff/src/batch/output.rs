//! The folder of a run: its results, and each finding as a case.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use airdiff_case::{Case, Journal, Row, Run};
use airlift_files::{Refusal, existing, resolve};

use super::checker::Results;
use crate::Error;

/// The most characters of a function's name that go into a folder's.
const NAME_LENGTH: usize = 60;
const FINDINGS: &str = "findings";

/// Where results go.
#[derive(Debug)]
pub struct Output {
    folder: PathBuf,
    journal: Journal,
}

impl Output {
    /// Stores results through the journal of this folder.
    pub fn new(folder: &Path, journal: Journal) -> Self {
        Self { folder: folder.to_owned(), journal }
    }

    /// Claims the files that a run of these inputs may replace in a folder. One that resumes leaves the findings of
    /// its finished rows alone.
    pub fn claim(folder: &Path, inputs: &[PathBuf], resumes: bool) -> Result<(), Error> {
        Run::claim(folder)?;
        let findings = resolve(&folder.join(FINDINGS));
        if let Some(input) = inputs.iter().find(|input| resolve(input).starts_with(&findings)) {
            return Err(Error::InputAmongFindings(input.clone()));
        }
        let mut finished = HashSet::new();
        if resumes && folder.join(Run::FILE_NAME).is_file() {
            Run::visit(folder, |row| finished.extend(row.finding.map(|case| folder.join(case))))?;
        }
        let is_run = Run::is_in(folder);
        for finding in Self::findings(folder)? {
            let case = finding.join(Case::FILE_NAME);
            // `case.json` is written last, so a run that was stopped may have left the rest without it.
            let is_partial = is_run && !case.exists();
            if !finished.contains(&case) {
                Case::claim(&finding, is_partial || Case::is_written_in(&finding))?;
            }
        }
        Ok(())
    }

    /// The folders in a run's that are named as its findings are: after a function, an item and a row.
    pub fn findings(folder: &Path) -> Result<Vec<PathBuf>, Refusal> {
        let is_number = |part: &str| part.parse::<u64>().is_ok();
        existing(&folder.join(FINDINGS), |name| match name.split('-').collect::<Vec<_>>()[..] {
            [entry, item, number] => entry == file_name(entry) && is_number(item) && is_number(number),
            _ => false,
        })
    }

    /// Writes the findings first, so that no row names one that is not there.
    pub(super) fn store(&mut self, item: u64, results: Results) -> Result<Vec<Row>, Error> {
        let mut rows = Vec::new();
        for (number, (mut row, finding)) in results.into_iter().enumerate() {
            if let Some(case) = finding {
                let folder = format!("{FINDINGS}/{}-{item}-{number}", file_name(&row.entry));
                case.write(&self.folder.join(&folder))?;
                row.finding = Some(format!("{folder}/{}", Case::FILE_NAME));
            }
            rows.push(row);
        }
        self.journal.append(item, &mut rows)?;
        Ok(rows)
    }
}

/// As much of a function's name as is safe in a file's. The caller adds what makes it unique.
pub(super) fn file_name(entry: &str) -> String {
    entry.chars().take(NAME_LENGTH).map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect()
}
