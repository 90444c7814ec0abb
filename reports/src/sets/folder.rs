//! What the place of a run's folder says about it.

use std::collections::HashSet;
use std::fs;
use std::path::{self, Path, PathBuf};

use airdiff_case::{Manifest, Run};

use crate::Error;
use crate::batch::{name_of, overlap};

/// The folder in which `scripts/nightly` keeps a night's runs, below one that is named after its date.
const RUNS: &str = "runs";
/// How many folders, from a run's own upwards, are searched for a date.
const DATED_LEVELS: usize = 3;

/// A run, or a shard of one, whose rows have not been read yet.
#[derive(Clone, Debug)]
pub(super) struct Folder {
    /// As it was given: the folder, or its results file.
    pub path: PathBuf,
    pub name: String,
    pub manifest: Option<Manifest>,
    /// The date in its path, as `YYYY-MM-DD`.
    pub date: Option<String>,
    /// The folder above its own.
    pub parent: PathBuf,
    /// Whether that is `DATE/runs`, and so holds all the runs of a night and no others.
    pub is_nightly: bool,
    /// Whether another such folder has one of its runs again, as `tuesday` has those of `monday`.
    pub recurs: bool,
}

impl Folder {
    /// The runs that some paths stand for, in order.
    pub(super) fn find(paths: &[PathBuf]) -> Result<Vec<Self>, Error> {
        let mut folders = paths.iter().flat_map(|path| runs_in(path)).map(Self::open).collect::<Result<Vec<_>, _>>()?;
        let recurring = folders.iter().filter(|folder| folders.iter().any(|other| folder.recurs_as(other)));
        let parents: HashSet<PathBuf> = recurring.map(|folder| folder.parent.clone()).collect();
        for folder in &mut folders {
            folder.recurs = parents.contains(&folder.parent);
        }
        Ok(folders)
    }

    fn open(path: PathBuf) -> Result<Self, Error> {
        let folder = if path.is_file() { path.with_file_name("") } else { path.clone() };
        let whole = path::absolute(Path::new(".").join(&folder)).map_err(Error::io(&path))?;
        let parent = whole.parent().unwrap_or(&whole).to_owned();
        let is_nightly = parent.ends_with(RUNS) && parent.parent().and_then(date_named).is_some();
        Ok(Self {
            name: name_of(&folder),
            manifest: Manifest::read(&folder)?,
            date: whole.ancestors().take(DATED_LEVELS).find_map(date_named),
            recurs: false,
            is_nightly,
            parent,
            path,
        })
    }

    /// Whether the other does its work again, under the same name in another folder.
    fn recurs_as(&self, other: &Self) -> bool {
        let manifests = self.manifest.as_ref().zip(other.manifest.as_ref());
        self.name == other.name
            && self.parent != other.parent
            && manifests.is_some_and(|(ours, theirs)| ours.shard == theirs.shard && overlap(ours, theirs))
    }

    /// The folder of its night, if it lies where `scripts/nightly` puts a run.
    pub(super) fn night(&self) -> Option<&Path> {
        self.is_nightly.then_some(&self.parent)
    }

    /// Whether the two lie in one folder whose runs belong together.
    pub(super) fn is_beside(&self, other: &Self) -> bool {
        (self.is_nightly || self.recurs) && self.parent == other.parent
    }

    /// What to call its night, or else itself.
    pub(super) fn label(&self) -> String {
        let folder = match self.is_nightly || self.recurs {
            true if self.parent.ends_with(RUNS) => self.parent.with_file_name(""),
            true => self.parent.clone(),
            false => PathBuf::from(&self.name),
        };
        date_named(&folder).unwrap_or_else(|| name_of(&folder))
    }
}

/// The runs in a folder or in its `runs`, unless it is one itself. Any other path stays, for its reader to complain of.
fn runs_in(path: &Path) -> Vec<PathBuf> {
    let is_run = |folder: &Path| folder.join(Run::FILE_NAME).is_file();
    let mut runs = Vec::new();
    if !is_run(path) {
        for folder in [path.to_owned(), path.join(RUNS)] {
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            runs.extend(entries.map(|entry| entry.path()).filter(|path| is_run(path)));
        }
    }
    runs.sort();
    if runs.is_empty() { vec![path.to_owned()] } else { runs }
}

/// The date that a folder is named after, as `YYYYMMDD` or `YYYY-MM-DD`.
fn date_named(folder: &Path) -> Option<String> {
    let digits = folder.file_name()?.to_str()?.replace('-', "");
    if digits.len() != 8 || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let (year, rest) = digits.split_at(4);
    let (month, day) = rest.split_at(2);
    (("01"..="12").contains(&month) && ("01"..="31").contains(&day)).then(|| format!("{year}-{month}-{day}"))
}
