//! The command's files: each is claimed before any work is done, and written whole or not at all.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use airlift_files::{Resolver, SPIRV, Signature, claim, resolve};

use crate::arguments::Arguments;
use crate::error::{Error, Result};

/// What `--emit-meta` writes, for one function or as a line for each.
const META: Signature<'_> = Signature::Keys(&["reflection_version", "entry_point", "reflection"]);

/// A file that appears under its name only when it is finished, and whose errors name it.
pub struct Pending {
    file: airlift_files::Pending,
    path: PathBuf,
}

impl Pending {
    pub fn create(path: &Path) -> Result<Self> {
        let file = airlift_files::Pending::create(path).map_err(|source| Error::Write { path: path.into(), source })?;
        Ok(Self { file, path: path.into() })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write(bytes).map_err(|source| Error::Write { path: self.path.clone(), source })
    }

    pub fn finish(self) -> Result<()> {
        self.file.finish().map_err(|source| Error::Write { path: self.path, source })
    }
}

pub fn write_spirv(path: &Path, words: &[u32]) -> Result<()> {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let mut file = Pending::create(path)?;
    file.write(&bytes)?;
    file.finish()
}

/// Removes what would pass for the output of a function that has failed: earlier SPIR-V, or an empty file.
pub fn remove_stale_spirv(path: &Path) {
    // An empty file behind a link stays, since that may be where the shell sends `/dev/stdout`.
    let is_empty = path.symlink_metadata().is_ok_and(|file| file.is_file() && file.len() == 0);
    if is_empty || SPIRV.matches(path) {
        let _ = fs::remove_file(resolve(path));
    }
}

/// Checks, before any work is done, that these outputs and that of `--emit-meta` may be written: each is new or has
/// the signature of an earlier output, and none is an input or another output.
pub fn claim_all(arguments: &Arguments, outputs: &[(PathBuf, Signature<'_>)]) -> Result<()> {
    let mut outputs: Vec<_> = outputs.iter().map(|(path, signature)| (path.as_path(), *signature)).collect();
    if let Some(path) = &arguments.emit_meta {
        outputs.push((path, META));
    }

    let mut paths = vec![arguments.input()];
    // A profile that is not a file is the name of a built-in one.
    paths.extend(arguments.profile.as_deref().filter(|path| path.exists()));
    paths.extend(outputs.iter().map(|&(path, _)| path));
    check_distinct(&paths)?;

    for (path, signature) in outputs {
        claim(path, signature)?;
    }
    Ok(())
}

/// Refuses paths of which two lead to one file.
fn check_distinct(paths: &[&Path]) -> Result<()> {
    let mut seen = HashSet::new();
    let mut resolver = Resolver::default();
    for &path in paths {
        // A device or a pipe, such as `/dev/null`, may well be named twice.
        let is_regular = path.is_file() || !path.exists();
        if is_regular && !seen.insert(resolver.resolve(path)) {
            return Err(Error::Overwrite(path.into()));
        }
    }
    Ok(())
}
