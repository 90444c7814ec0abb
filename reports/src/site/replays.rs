//! Gives a report the case of each finding, so that its commands work wherever it is published.
//!
//! A finding that lies in the report's folder already stays where it is. Any other is copied to `replays/ROW`, and a
//! module that it only names is copied to `replays` once. Nothing in a case shows who wrote it, so a [`Ledger`] lists
//! the copies.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use airdiff_case::{Case, Ledger, Listed, ModuleSource, Pictures, sha256};
use airlift_air::Library;
use airlift_files::{claim_if, existing, resolve};

use crate::text::shell_path;
use crate::{Error, Triage};

const FOLDER: &str = "replays";
/// The name of a module's copy is this, and the start of its hash.
const MODULE_PREFIX: &str = "module-";

/// A case that the report holds. Its paths start at the top of the report, and need no quotes or escapes.
pub(super) struct Replay {
    pub case: Case,
    pub folder: String,
    /// The files that running it takes.
    pub files: Vec<String>,
    pub has_pictures: bool,
}

impl Replay {
    pub fn case_file(&self) -> String {
        format!("{}/{}", self.folder, Case::FILE_NAME)
    }
}

/// The copies in a report that is being written.
pub(super) struct Replays {
    /// The report's folder, with its links followed.
    site: PathBuf,
    ledger: Ledger,
    /// The copy of each module.
    modules: HashMap<PathBuf, PathBuf>,
}

/// Claims the copies of an earlier report, and gives their paths.
pub(super) fn claim(site: &Path) -> Result<Vec<PathBuf>, Error> {
    Ledger::claim(site, Listed::Replays)?;
    let ledger = Ledger::read(site, Listed::Replays)?;
    let mut files = existing(&site.join(FOLDER), |name| name.starts_with(MODULE_PREFIX))?;
    for folder in existing(&site.join(FOLDER), |name| name.parse::<usize>().is_ok())? {
        files.extend(Case::finding_files_in(&folder)?);
        files.extend(Case::files_in(&folder.join(Triage::REDUCED))?);
    }
    for path in &files {
        claim_if(path, || ledger.has(path))?;
    }
    Ok(files)
}

impl Replays {
    /// Removes the copies of an earlier report, which would mislead.
    pub fn open(site: &Path) -> Result<Self, Error> {
        for path in claim(site)? {
            fs::remove_file(&path).map_err(Error::io(&path))?;
        }
        let site = resolve(&Path::new(".").join(site));
        Ok(Self { ledger: Ledger::read(&site, Listed::Replays)?, site, modules: HashMap::new() })
    }

    /// Holds the finding in a folder, for the row at this position.
    pub fn add(&mut self, folder: &Path, row: usize) -> Result<Option<Replay>, Error> {
        self.hold(folder, &format!("{FOLDER}/{row}"))
    }

    /// Holds the reduced case of the finding in a folder.
    pub fn add_reduced(&mut self, folder: &Path, row: usize) -> Result<Option<Replay>, Error> {
        self.hold(&folder.join(Triage::REDUCED), &format!("{FOLDER}/{row}/{}", Triage::REDUCED))
    }

    /// There is nothing to hold if the case cannot be read, or names a file that must not be published.
    fn hold(&mut self, source: &Path, copy: &str) -> Result<Option<Replay>, Error> {
        let source = resolve(&Path::new(".").join(source));
        let path = source.join(Case::FILE_NAME);
        let Ok(mut case) = Case::read(&path) else { return Ok(None) };
        // A run may come from anyone, and its cases may name any file of this machine.
        let is_its_own = |file: &Path| resolve(file).starts_with(&source);
        let outside: Vec<PathBuf> = Case::sources(&path).into_iter().filter(|file| !is_its_own(file)).collect();
        let is_module =
            |file: &PathBuf| matches!(&case.module, ModuleSource::File(module) if module == file) && is_air(file);
        if !outside.iter().all(is_module) || !is_its_own(&path) {
            return Ok(None);
        }
        let pictures = Pictures::FILE_NAMES.map(|name| source.join(name));
        let has_pictures = pictures.iter().all(|picture| picture.is_file() && is_its_own(picture));

        let needs_no_quotes = |folder: &String| shell_path(Path::new(folder)) == *folder;
        let folder = match self.within(&source).filter(|folder| outside.is_empty() && needs_no_quotes(folder)) {
            Some(folder) => folder,
            None => {
                let target = self.site.join(copy);
                if let ModuleSource::File(module) = &case.module {
                    let Some(module) = self.portable(module, outside.is_empty())? else { return Ok(None) };
                    case.module = module;
                }
                self.ledger.write(&case, &target)?;
                for (picture, name) in pictures.iter().zip(Pictures::FILE_NAMES).filter(|_| has_pictures) {
                    self.ledger.write_file(&target.join(name), &fs::read(picture).map_err(Error::io(picture))?)?;
                }
                copy.to_owned()
            }
        };
        let held = self.site.join(&folder).join(Case::FILE_NAME);
        // A corpus is among the sources too, and is no file.
        let files = Case::sources(&held).into_iter().chain([held]).filter(|file| file.is_file());
        let files = files.filter_map(|file| self.within(&resolve(&file)));
        Ok(Some(Replay { case, files: files.collect(), folder, has_pictures }))
    }

    /// What a copied case names as its module. Its own text goes with it, and any other file is shared.
    fn portable(&mut self, module: &Path, is_its_own: bool) -> Result<Option<ModuleSource>, Error> {
        if is_its_own && let Ok(text) = fs::read_to_string(module) {
            return Ok(Some(ModuleSource::Text(text)));
        }
        if !self.modules.contains_key(module) {
            let Ok(bytes) = fs::read(module) else { return Ok(None) };
            let copy = self.site.join(FOLDER).join(format!("{MODULE_PREFIX}{:.16}", sha256(&bytes)));
            self.ledger.write_file(&copy, &bytes)?;
            self.modules.insert(module.to_owned(), copy);
        }
        Ok(self.modules.get(module).cloned().map(ModuleSource::File))
    }

    /// The path from the top of the report, if it lies below that.
    fn within(&self, path: &Path) -> Option<String> {
        Some(path.strip_prefix(&self.site).ok()?.to_str()?.to_owned())
    }
}

fn is_air(path: &Path) -> bool {
    let library = File::open(path).ok().and_then(|file| Library::open(file).ok());
    library.is_some_and(|library| !library.functions().is_empty())
}
