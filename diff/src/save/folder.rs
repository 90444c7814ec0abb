//! The folder of `--save`: `CASE/BACKEND/FILE`.
//!
//! Nothing in an array or a picture shows who wrote it, so a [`Ledger`] lists the files that may be replaced.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use airdiff_case::{Backend, Case, Ledger, Listed, Surface};
use airlift_files::{claim_if, existing, resolve};

use super::files;
use crate::trial::Left;
use crate::{Error, Tiers, Trial};

/// Saves what the backends leave of each case.
#[derive(Debug)]
pub struct Saver {
    /// The folder of each case file.
    folders: HashMap<PathBuf, PathBuf>,
    /// Whether the name of Vulkan's folder says which device it is of.
    names_devices: bool,
    /// The ledger, until a file cannot be written.
    state: Mutex<Result<Ledger, Error>>,
}

impl Saver {
    /// Claims each file that saving these cases may replace or remove in a folder.
    pub fn claim(folder: &Path, cases: &[PathBuf], names_devices: bool) -> Result<Self, Error> {
        Ledger::claim(folder, Listed::Results)?;
        let ledger = Ledger::read(folder, Listed::Results)?;
        let mut folders = HashMap::new();
        let mut taken = HashSet::new();
        let inputs: HashSet<PathBuf> =
            cases.iter().flat_map(|case| Case::sources(case)).map(|path| resolve(&path)).collect();
        for case in cases {
            let stem = name_of(case);
            let mut name = stem.clone();
            // Some file systems tell no upper case from lower.
            for number in 2.. {
                if taken.insert(name.to_lowercase()) {
                    break;
                }
                name = format!("{stem}-{number}");
            }
            for path in saved_files(&folder.join(&name))? {
                if inputs.contains(&resolve(&path)) {
                    return Err(Error::InputAmongSaved(path));
                }
                claim_if(&path, || ledger.has(&path))?;
            }
            folders.entry(case.clone()).or_insert(folder.join(name));
        }
        Ok(Self { folders, names_devices, state: Mutex::new(Ok(ledger)) })
    }

    /// Saves the interpreter's results, and what the other backends have left in a trial of a case.
    pub(crate) fn save(&self, case: &Path, trial: &Trial<'_>) {
        let Some(folder) = self.folders.get(case) else { return };
        // The interpreter may not have run yet, and no other case should wait for that.
        let _ = trial.outcome();
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        if let Ok(ledger) = &mut *state
            && let Err(error) = self.write(ledger, folder, trial)
        {
            *state = Err(error);
        }
    }

    /// Fails if any file could not be written.
    pub fn finish(self) -> Result<(), Error> {
        self.state.into_inner().unwrap_or_else(PoisonError::into_inner).map(drop)
    }

    fn write(&self, ledger: &mut Ledger, folder: &Path, trial: &Trial<'_>) -> Result<(), Error> {
        // The earlier files of a backend that gives none this time would mislead.
        for path in saved_files(folder)?.into_iter().filter(|path| ledger.has(path)) {
            fs::remove_file(&path).map_err(|error| Error::Io { path, error })?;
        }
        let mut save_surface = |folder: &Path, number, bytes: &[u8], known| -> Result<(), Error> {
            let files = files::of_surface(trial.subject(), trial.launch(), Surface::of(number), bytes, known);
            for (name, contents) in files.map_err(|error| Error::Io { path: folder.to_owned(), error })? {
                ledger.write_file(&folder.join(name), &contents)?;
            }
            Ok(())
        };
        for (number, contents) in trial.outcome().iter().flat_map(|outcome| outcome.buffers()) {
            save_surface(&folder.join(Backend::Interp.name()), number, contents.bytes(), Some(contents))?;
        }
        let all_left = trial.take_left();
        let folder_of = |left| folder.join(self.backend_folder(left, trial.settings().tiers));
        for left in &all_left {
            for (&number, bytes) in &left.surfaces {
                save_surface(&folder_of(left), number, bytes, None)?;
            }
        }
        for left in all_left.iter().filter(|left| !left.spirv.is_empty()) {
            let bytes: Vec<u8> = left.spirv.iter().flat_map(|word| word.to_le_bytes()).collect();
            ledger.write_file(&folder_of(left).join(files::MODULE), &bytes)?;
        }
        Ok(())
    }

    /// Such as `vulkan`, or `vulkan,device=1,memory=raw` where there are several devices and tiers.
    fn backend_folder(&self, left: &Left, tiers: Tiers) -> String {
        let mut parts = vec![left.backend.name().to_owned()];
        parts.extend(left.device.filter(|_| self.names_devices).map(|index| format!("device={index}")));
        if tiers == Tiers::All {
            parts.extend(left.forced.iter().map(|choice| choice.to_string()));
        }
        parts.join(",")
    }
}

/// The name of a case's folder, or of its file if that has a name of its own.
fn name_of(case: &Path) -> String {
    let named = if case.ends_with(Case::FILE_NAME) {
        resolve(&Path::new(".").join(case).with_file_name(""))
    } else {
        case.with_extension("")
    };
    named.file_name().map_or("case".to_owned(), |name| name.to_string_lossy().into_owned())
}

/// What a case's folder has under the names that are written there.
fn saved_files(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let is_backend = |name: &str| Backend::ALL.iter().any(|backend| name.split(',').next() == Some(backend.name()));
    let mut paths = Vec::new();
    for backend in existing(folder, is_backend)? {
        paths.extend(existing(&backend, files::is_name)?);
    }
    Ok(paths)
}
