//! Where the module and the larger data of a case go, and what `case.json` says in their place.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{At, Error};
use crate::hash::sha256;
use crate::schema::{ByIndex, Form, HasData};
use crate::{Case, ModuleSource};

/// Data up to this size stands in `case.json` itself.
const INLINE_BYTES: usize = 64;

/// A function that writes one file.
pub(super) type Store<'a> = &'a dyn Fn(&Path, &[u8]) -> Result<(), Error>;

/// What a case is written for.
pub(super) enum Destination<'a> {
    /// The files go into a folder.
    Folder { folder: &'a Path, store: Store<'a> },
    /// Nothing is written. A hash stands for each data file, and the module is left out.
    Fingerprint,
}

impl Destination<'_> {
    /// The value of `module`.
    pub(super) fn module(&self, module: &ModuleSource) -> Result<String, Error> {
        let Self::Folder { folder, store } = self else { return Ok(String::new()) };
        match module {
            ModuleSource::Corpus(name) => Ok(format!("{}{name}", ModuleSource::CORPUS_PREFIX)),
            ModuleSource::Text(text) => {
                store(&folder.join(Case::MODULE_FILE_NAME), text.as_bytes())?;
                Ok(Case::MODULE_FILE_NAME.to_owned())
            }
            ModuleSource::File(file) => Ok(path_from(folder, file)?.to_string_lossy().into_owned()),
        }
    }

    /// The DATA for some bytes. If they need a file, that is `STEM.bin`.
    pub(super) fn data<T: HasData>(&self, stem: &str, bytes: &[u8]) -> Result<T, Error> {
        if bytes.iter().all(|&byte| byte == 0) {
            return Ok(T::new(Form::Zeros(bytes.len() as u64)));
        }
        if bytes.len() <= INLINE_BYTES {
            return Ok(T::new(Form::Inline(bytes.to_vec())));
        }
        let Self::Folder { folder, store } = self else { return Ok(T::hashed(sha256(bytes))) };
        let name = format!("{stem}.bin");
        store(&folder.join(&name), bytes)?;
        Ok(T::new(Form::File(name)))
    }
}

/// Converts each value of a map by Metal index.
pub(super) fn indexed<T, Stored>(
    map: &BTreeMap<u32, T>,
    convert: impl Fn(u32, &T) -> Result<Stored, Error>,
) -> Result<ByIndex<Stored>, Error> {
    map.iter().map(|(&index, value)| Ok((index.to_string(), convert(index, value)?))).collect()
}

/// How a case in `folder` names a file. One in or beside the folder is likely to move with it, and so gets a relative
/// path. Any other gets an absolute one.
fn path_from(folder: &Path, file: &Path) -> Result<PathBuf, Error> {
    // Only what exists has a canonical path.
    fs::create_dir_all(folder).at(folder)?;
    let file = fs::canonicalize(file).at(file)?;
    let folder = fs::canonicalize(folder).at(folder)?;
    if let Ok(inside) = file.strip_prefix(&folder) {
        return Ok(inside.to_owned());
    }
    if let Some(parent) = folder.parent()
        && let Ok(beside) = file.strip_prefix(parent)
    {
        return Ok(Path::new("..").join(beside));
    }
    Ok(file)
}
