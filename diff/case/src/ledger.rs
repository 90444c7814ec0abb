//! The list of the files that runs have written among a folder's findings, saved launches, saved results or
//! replays.
//!
//! A finding looks like any other case, and its module may be any AIR, so its contents cannot tell whose it is. A file
//! is listed before it is written, so a run that is stopped leaves none unlisted. No line is ever dropped, since the
//! findings of an earlier run stay in the folder.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use airlift_files::{Refusal, Signature, claim};

use crate::Case;
use crate::error::{At, Error};
use crate::files::{read_text, write_whole};
use crate::hash::sha256;

/// Which files a ledger lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listed {
    /// The findings of a run.
    Findings,
    /// The launches that a sweep saved.
    Launches,
    /// The arrays and pictures that a run saved.
    Results,
    /// The copies of findings in a report.
    Replays,
}

impl Listed {
    fn name(self) -> &'static str {
        match self {
            Self::Findings => "findings",
            Self::Launches => "launches",
            Self::Results => "results",
            Self::Replays => "replays",
        }
    }

    fn file_in(self, folder: &Path) -> PathBuf {
        folder.join(self.name()).with_extension("sha256")
    }

    fn header(self) -> String {
        format!("# The files of {} that airdiff wrote, and may replace.", self.name())
    }
}

/// The hash and the path of each file that a run wrote for a case.
#[derive(Debug)]
pub struct Ledger {
    folder: PathBuf,
    listed: Listed,
    /// `None` until the file exists.
    lines: Option<HashSet<String>>,
}

impl Ledger {
    /// Claims its file in a run's folder.
    pub fn claim(folder: &Path, listed: Listed) -> Result<(), Refusal> {
        claim(&listed.file_in(folder), Signature::Text(&listed.header()))
    }

    /// Reads the list in a run's folder, which may have none yet.
    pub fn read(folder: &Path, listed: Listed) -> Result<Self, Error> {
        let path = listed.file_in(folder);
        let text = if path.is_file() { read_text(&path)? } else { String::new() };
        let lines = (!text.is_empty()).then(|| text.lines().map(str::to_owned).collect());
        Ok(Self { folder: folder.to_owned(), listed, lines })
    }

    /// Whether the folder has one.
    pub fn exists(&self) -> bool {
        self.lines.is_some()
    }

    /// Whether a file below the folder is as a run wrote it.
    pub fn has(&self, path: &Path) -> bool {
        fs::read(path).is_ok_and(|bytes| self.lists(&self.line(path, &bytes)))
    }

    /// Starts the list with files that are there already.
    pub fn start(&mut self, files: &[PathBuf]) -> Result<(), Error> {
        let mut lines = vec![self.listed.header()];
        for path in files {
            lines.push(self.line(path, &fs::read(path).at(path)?));
        }
        write_whole(&self.listed.file_in(&self.folder), lines.join("\n").as_bytes())?;
        self.lines = Some(HashSet::from_iter(lines));
        Ok(())
    }

    /// Writes a case into a folder below the run's, and lists its files.
    pub fn write(&mut self, case: &Case, folder: &Path) -> Result<(), Error> {
        self.ensure_started()?;
        case.write_with(folder, &|path, bytes| self.store(path, bytes)).map(drop)
    }

    /// Writes one file below the folder, and lists it.
    pub fn write_file(&mut self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        self.ensure_started()?;
        self.store(path, bytes)
    }

    fn ensure_started(&mut self) -> Result<(), Error> {
        if self.exists() { Ok(()) } else { self.start(&[]) }
    }

    fn store(&self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        let line = self.line(path, bytes);
        if !self.lists(&line) {
            let list = self.listed.file_in(&self.folder);
            // The newline comes first, to end a line that was cut off.
            File::options().append(true).open(&list).at(&list)?.write_all(format!("\n{line}").as_bytes()).at(&list)?;
        }
        write_whole(path, bytes)
    }

    fn lists(&self, line: &str) -> bool {
        self.lines.as_ref().is_some_and(|lines| lines.contains(line))
    }

    /// The line for a file with these contents, in the form that `sha256sum` prints.
    fn line(&self, path: &Path, bytes: &[u8]) -> String {
        let below = path.strip_prefix(&self.folder).unwrap_or(path);
        format!("{}  {}", sha256(bytes), below.to_string_lossy().replace('\\', "/"))
    }
}
