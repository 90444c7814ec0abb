//! Follows links, so that two paths to one file can be told to be the same.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// As many links as Linux follows.
const MAX_LINKS: usize = 40;

/// The file that a path leads to through any links, whether or not it exists yet.
pub fn resolve(path: &Path) -> PathBuf {
    let mut path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    // `canonicalize` fails on a link whose target does not exist yet, so links in the last component are followed here.
    for _ in 0..MAX_LINKS {
        let Ok(target) = path.read_link() else { break };
        path.pop();
        path.push(target);
    }
    if let Ok(existing) = path.canonicalize() {
        return existing;
    }
    if let (Some(folder), Some(name)) = (path.parent(), path.file_name())
        && let Ok(folder) = folder.canonicalize()
    {
        return folder.join(name);
    }
    path
}

/// Does what [`resolve`] does for many files in few folders, and follows the links of each folder only once.
#[derive(Debug, Default)]
pub struct Resolver {
    folders: HashMap<PathBuf, PathBuf>,
}

impl Resolver {
    /// The file that a path leads to.
    pub fn resolve(&mut self, path: &Path) -> PathBuf {
        match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) if !path.is_symlink() => {
                // The empty path stands for the current folder.
                let resolve_folder = || resolve(&Path::new(".").join(folder));
                self.folders.entry(folder.to_owned()).or_insert_with(resolve_folder).join(name)
            }
            _ => resolve(path),
        }
    }
}
