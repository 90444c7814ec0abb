//! Writes files whole or not at all.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::resolve::resolve;

/// A file that appears under its name only when it is finished. A link stays a link, and its target is written.
#[derive(Debug)]
pub struct Pending {
    file: BufWriter<File>,
    /// Where it is until then, and where it goes. A device or a pipe is written in place.
    rename: Option<(TempPath, PathBuf)>,
}

impl Pending {
    /// Starts a file in a folder that exists.
    pub fn create(path: &Path) -> io::Result<Self> {
        let target = if path.is_symlink() { resolve(path) } else { path.to_owned() };
        // `/dev/stdout` may also lead to a file that has no name.
        if path.exists() && !target.is_file() {
            return Ok(Self { file: BufWriter::new(File::create(path)?), rename: None });
        }
        let folder = target.parent().unwrap_or(Path::new(""));
        // `create_new` gives the usual permissions, where a temporary file would be private.
        let made = tempfile::Builder::new().prefix(".airlift").make_in(folder, |path| File::create_new(path))?;
        let (file, temporary) = made.into_parts();
        Ok(Self { file: BufWriter::new(file), rename: Some((temporary, target)) })
    }

    /// Appends bytes.
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.write_all(bytes)
    }

    /// Puts it in its place.
    pub fn finish(mut self) -> io::Result<()> {
        self.file.flush()?;
        if let Some((temporary, target)) = self.rename {
            temporary.persist(target)?;
        }
        Ok(())
    }
}

/// Writes a [`Pending`] file in one step.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = Pending::create(path)?;
    file.write(bytes)?;
    file.finish()
}
