//! Files that are written whole or not at all, and lines for the terminal.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::error::{Error, Result};

const SPIRV_MAGIC: [u8; 4] = 0x0723_0203u32.to_le_bytes();

/// A file that appears under its name only when it is finished.
pub struct Pending {
    file: BufWriter<File>,
    /// Where it is until then; nothing for a device or a pipe, which is written in place.
    temporary: Option<TempPath>,
    path: PathBuf,
}

impl Pending {
    pub fn create(path: &Path) -> Result<Self> {
        let create = || {
            if path.metadata().is_ok_and(|existing| !existing.is_file()) {
                return Ok((File::create(path)?, None));
            }
            let folder = path.parent().unwrap_or(Path::new(""));
            // `create_new` gives the usual permissions, where a temporary file would be private.
            let made = tempfile::Builder::new().prefix(".airlift").make_in(folder, |path| File::create_new(path))?;
            let (file, temporary) = made.into_parts();
            Ok((file, Some(temporary)))
        };
        let (file, temporary) = create().map_err(|source| Error::Write { path: path.into(), source })?;
        Ok(Self { file: BufWriter::new(file), temporary, path: path.into() })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).map_err(|source| Error::Write { path: self.path.clone(), source })
    }

    pub fn finish(mut self) -> Result<()> {
        let moved = self.file.flush().and_then(|()| match self.temporary {
            Some(temporary) => Ok(temporary.persist(&self.path)?),
            None => Ok(()),
        });
        moved.map_err(|source| Error::Write { path: self.path, source })
    }
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut file = Pending::create(path)?;
    file.write(bytes)?;
    file.finish()
}

pub fn write_spirv(path: &Path, words: &[u32]) -> Result<()> {
    write(path, &words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())
}

/// Removes what an earlier run left where this one has failed. A file that is not SPIR-V was named by
/// mistake, and stays.
pub fn remove_stale_spirv(path: &Path) {
    let is_spirv = || {
        let mut start = Vec::new();
        File::open(path)?.take(4).read_to_end(&mut start)?;
        io::Result::Ok(start.is_empty() || start == SPIRV_MAGIC)
    };
    if path.is_file() && is_spirv().unwrap_or(false) {
        let _ = fs::remove_file(path);
    }
}

/// The file that a path leads to through any links, whether or not it exists yet.
pub fn resolve(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let through_folder = || Some(absolute.parent()?.canonicalize().ok()?.join(absolute.file_name()?));
    path.canonicalize().ok().or_else(through_folder).unwrap_or(absolute)
}

/// Refuses paths of which two lead to one file.
pub fn check_distinct<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    let mut seen = Vec::new();
    for path in paths.into_iter().filter(|path| path.is_file() || !path.exists()) {
        let resolved = resolve(path);
        if seen.contains(&resolved) {
            return Err(Error::Overwrite(path.into()));
        }
        seen.push(resolved);
    }
    Ok(())
}

/// Text from an input, on one line and without the codes that steer a terminal.
pub fn printable(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() { line.extend(c.escape_default()) } else { line.push(c) }
    }
    line
}

/// A line on standard output. The work is done by then, so a closed pipe is no failure.
pub fn say(line: impl Display) {
    let _ = writeln!(io::stdout(), "airlift: {}", printable(&line.to_string()));
}

/// A line on standard error.
pub fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "airlift: {}", printable(&line.to_string()));
}
