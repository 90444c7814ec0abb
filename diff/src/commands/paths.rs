//! Finds the cases that paths on a command line stand for.

use std::path::{Path, PathBuf};

use airdiff_case::Case;
use anyhow::bail;

/// The file of every case in these files and folders.
pub fn find_cases(paths: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        files.extend(airdiff::find_cases(path)?);
    }
    Ok(files)
}

/// The file of the one case that a path stands for.
pub fn one_case(path: &Path) -> anyhow::Result<PathBuf> {
    // A finding's folder may also hold its reduced case.
    let own = path.join(Case::FILE_NAME);
    if own.is_file() {
        return Ok(own);
    }
    match &airdiff::find_cases(path)?[..] {
        [only] => Ok(only.clone()),
        all => bail!("{} holds {} cases; name one, or use `airdiff triage` on the run", path.display(), all.len()),
    }
}
