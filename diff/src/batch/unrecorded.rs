//! The note that takes the place of a golden, when Metal gave no result for a case.

use std::fs;
use std::path::Path;

use airdiff_case::write_whole;
use airlift_files::{Signature, claim};
use serde::{Deserialize, Serialize};

use crate::Error;

/// Why a case has no golden. It tells such a case from one that `airdiff record` was never given.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Unrecorded {
    pub format: u32,
    pub entry: String,
    /// The reason.
    pub unrecorded: String,
    pub device: String,
    pub os: String,
    pub module_sha256: String,
}

impl Unrecorded {
    pub const FORMAT: u32 = 1;
    const FILE_NAME: &str = "unrecorded.json";

    /// Claims its file in the folder of a golden.
    pub fn claim(folder: &Path) -> Result<(), Error> {
        Ok(claim(&folder.join(Self::FILE_NAME), Signature::Keys(&["format", "unrecorded"]))?)
    }

    /// The note in a folder, if it has one.
    pub fn read(folder: &Path) -> Result<Option<Self>, Error> {
        let path = folder.join(Self::FILE_NAME);
        if !path.exists() {
            return Ok(None);
        }
        let read = fs::read(&path).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?));
        read.map(Some).map_err(|error| Error::Io { path, error })
    }

    pub fn write(&self, folder: &Path) -> Result<(), Error> {
        let path = folder.join(Self::FILE_NAME);
        let json =
            serde_json::to_vec_pretty(self).map_err(|error| Error::Io { path: path.clone(), error: error.into() })?;
        Ok(write_whole(&path, &json)?)
    }

    /// Removes the note of a case that has a golden now.
    pub fn remove(folder: &Path) -> Result<(), Error> {
        let path = folder.join(Self::FILE_NAME);
        if path.exists() { fs::remove_file(&path).map_err(|error| Error::Io { path, error }) } else { Ok(()) }
    }
}
