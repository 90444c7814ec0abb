//! The folder of a run: its results, and each finding as a case.

use std::path::{Path, PathBuf};

use airdiff_case::{Case, Journal, Row};

use super::checker::Results;
use crate::Error;

/// The most characters of a function's name that go into a folder's.
const NAME_LENGTH: usize = 60;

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

    /// Writes the findings first, so that no row names one that is not there.
    pub(super) fn store(&mut self, item: u64, results: Results) -> Result<Vec<Row>, Error> {
        let mut rows = Vec::new();
        for (number, (mut row, finding)) in results.into_iter().enumerate() {
            if let Some(case) = finding {
                let folder = format!("findings/{}-{item}-{number}", file_name(&row.entry));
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
