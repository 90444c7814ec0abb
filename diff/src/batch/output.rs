//! The folder of a run: its results, and each finding as a case.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use airdiff_case::{Case, Difference, Journal, Ledger, Listed, Pictures, Row, Run, Verdict};
use airdiff_reports::Triage;
use airlift_files::{Refusal, claim_if, resolve};

use super::SavedLaunches;
use super::file_name::{file_name, numbered_folders};
use crate::Error;
use crate::backends::Checked;
use crate::save::compared;

/// The subfolder that has a folder for each finding.
const FINDINGS: &str = "findings";

/// Whether a run goes on with the results that are in its folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// It replaces them.
    Afresh,
    /// It keeps the finished rows, and their findings.
    Resume,
}

/// Where results go.
#[derive(Debug)]
pub struct Output {
    folder: PathBuf,
    journal: Journal,
    ledger: Ledger,
    saved: Option<SavedLaunches>,
}

impl Output {
    /// Stores results through the journal of a folder that has been [claimed](Self::claim).
    pub fn new(folder: &Path, journal: Journal) -> Result<Self, Error> {
        let mut ledger = Ledger::read(folder, Listed::Findings)?;
        if !ledger.exists() {
            // Without a ledger, `claim` has recognised these findings by the rows that name them. A restart discards
            // those rows, so the ledger starts with the findings' files.
            let mut files = Vec::new();
            for finding in Self::findings(folder)? {
                files.extend(Case::files_in(&finding)?.into_iter().filter(|path| path.is_file()));
            }
            if !files.is_empty() {
                ledger.start(&files)?;
            }
        }
        Ok(Self { folder: folder.to_owned(), journal, ledger, saved: None })
    }

    /// Also keeps the launches that come with the results.
    pub fn saving(self, saved: Option<SavedLaunches>) -> Self {
        Self { saved, ..self }
    }

    /// Claims the files that a run of these inputs may replace in a folder.
    pub fn claim(folder: &Path, inputs: &[PathBuf], start: Start) -> Result<(), Error> {
        let resumes = start == Start::Resume;
        Run::claim(folder)?;
        let findings = resolve(&folder.join(FINDINGS));
        if let Some(input) = inputs.iter().find(|input| resolve(input).starts_with(&findings)) {
            return Err(Error::InputAmongFindings(input.clone()));
        }
        Ledger::claim(folder, Listed::Findings)?;
        let ledger = Ledger::read(folder, Listed::Findings)?;
        // The item of each finding that a row of the results names, and the items that a longer deadline does again.
        let mut named = HashMap::new();
        let mut timed_out = HashSet::new();
        if (resumes || !ledger.exists()) && folder.join(Run::FILE_NAME).is_file() {
            Run::visit(folder, |row| {
                named.extend(row.finding.map(|case| (folder.join(case), row.item)));
                timed_out.extend((row.verdict == Verdict::Timeout).then_some(row.item));
            })?;
        }
        for finding in Self::findings(folder)? {
            let item = named.get(&finding.join(Case::FILE_NAME));
            // The finding of a finished row is not written again.
            if resumes && item.is_some_and(|item| !timed_out.contains(item)) {
                continue;
            }
            if ledger.exists() {
                for path in Case::finding_files_in(&finding)? {
                    claim_if(&path, || ledger.has(&path))?;
                }
            } else {
                // Release 0.1.0 kept no ledger, so only its rows say which cases are its findings.
                Case::claim(&finding, item.is_some() && Case::is_written_in(&finding))?;
                for name in Pictures::FILE_NAMES {
                    claim_if(&finding.join(name), || false)?;
                }
            }
        }
        Ok(())
    }

    /// The folders in a run's that are named as its findings are: after a function, an item and a row.
    pub fn findings(folder: &Path) -> Result<Vec<PathBuf>, Refusal> {
        numbered_folders(&folder.join(FINDINGS))
    }

    /// Writes the findings first, so that no row names one that is not there.
    pub(super) fn store(&mut self, item: u64, results: Vec<Checked>) -> Result<Vec<Row>, Error> {
        let mut rows = Vec::new();
        for (number, Checked { mut row, finding, launch }) in results.into_iter().enumerate() {
            if let Some((saved, case)) = self.saved.as_mut().zip(launch) {
                saved.store(item, &row, &case)?;
            }
            if let Some(case) = finding {
                let folder = format!("{FINDINGS}/{}-{item}-{number}", file_name(&row.entry));
                self.store_finding(&case, row.difference.as_mut(), &self.folder.join(&folder))?;
                row.finding = Some(format!("{folder}/{}", Case::FILE_NAME));
            }
            rows.push(row);
        }
        self.journal.append(item, &mut rows)?;
        Ok(rows)
    }

    fn store_finding(&mut self, case: &Case, difference: Option<&mut Difference>, folder: &Path) -> Result<(), Error> {
        let in_folder = |error| Error::Io { path: folder.to_owned(), error };
        // The blame of an earlier run's finding would pass for that of this one.
        if matches!(Triage::read(folder), Ok(Some(_))) {
            fs::remove_file(folder.join(Triage::FILE_NAME)).map_err(in_folder)?;
        }
        if let Some(difference) = difference
            && let Some(slices) = difference.slices.take()
            && let Some(wrong) = slices.image.texel_at(difference.offset as usize)
        {
            let (pictures, files) = compared(&slices, wrong).map_err(in_folder)?;
            for (name, bytes) in Pictures::FILE_NAMES.iter().zip(files) {
                self.ledger.write_file(&folder.join(name), &bytes)?;
            }
            difference.pictures = Some(pictures);
        }
        Ok(self.ledger.write(case, folder)?)
    }
}
