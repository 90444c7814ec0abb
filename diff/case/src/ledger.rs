//! The list of the files that runs have written among a folder's findings.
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

const HEADER: &str = "# The files of findings that airdiff wrote, and may replace.";

/// The hash and the path of each file that a run wrote for a finding.
#[derive(Debug)]
pub struct Ledger {
    folder: PathBuf,
    /// `None` until the file exists.
    lines: Option<HashSet<String>>,
}

impl Ledger {
    /// Its name in a run's folder.
    pub const FILE_NAME: &str = "findings.sha256";

    /// Claims its file in a run's folder.
    pub fn claim(folder: &Path) -> Result<(), Refusal> {
        claim(&folder.join(Self::FILE_NAME), Signature::Text(HEADER))
    }

    /// Reads the list in a run's folder, which may have none yet.
    pub fn read(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(Self::FILE_NAME);
        let text = if path.is_file() { read_text(&path)? } else { String::new() };
        let lines = (!text.is_empty()).then(|| text.lines().map(str::to_owned).collect());
        Ok(Self { folder: folder.to_owned(), lines })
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
        let mut lines = vec![HEADER.to_owned()];
        for path in files {
            lines.push(self.line(path, &fs::read(path).at(path)?));
        }
        write_whole(&self.folder.join(Self::FILE_NAME), lines.join("\n").as_bytes())?;
        self.lines = Some(HashSet::from_iter(lines));
        Ok(())
    }

    /// Writes a case into a folder below the run's, and lists its files.
    pub fn write(&mut self, case: &Case, folder: &Path) -> Result<(), Error> {
        if !self.exists() {
            self.start(&[])?;
        }
        let list = self.folder.join(Self::FILE_NAME);
        let file = File::options().append(true).open(&list).at(&list)?;
        let store = |path: &Path, bytes: &[u8]| {
            let line = self.line(path, bytes);
            if !self.lists(&line) {
                // The newline comes first, to end a line that was cut off.
                (&file).write_all(format!("\n{line}").as_bytes()).at(&list)?;
            }
            write_whole(path, bytes)
        };
        case.write_with(folder, &store).map(drop)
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
