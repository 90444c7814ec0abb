//! Finds the function that a case or a command line names.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use airdiff_case::{Case, ModuleSource};

use crate::{Error, OpenLibrary, Subject};

/// What an argument such as `kernels.metallib` or `corpus:mlx` names.
pub fn module_source(argument: &Path) -> ModuleSource {
    match argument.to_str().and_then(|text| text.strip_prefix(ModuleSource::CORPUS_PREFIX)) {
        Some(name) => ModuleSource::Corpus(name.to_owned()),
        None => ModuleSource::File(argument.to_owned()),
    }
}

/// Opens each metallib once. Single modules are not kept, since a run may have any number of them.
#[derive(Debug, Default)]
pub struct Loader {
    libraries: Mutex<HashMap<ModuleSource, Arc<OpenLibrary>>>,
}

impl Loader {
    /// Opens a library or module. A corpus is fetched if need be.
    pub fn open(&self, source: &ModuleSource) -> Result<Arc<OpenLibrary>, Error> {
        if let Some(library) = self.libraries().get(source) {
            return Ok(library.clone());
        }
        let library = Arc::new(OpenLibrary::new(source)?);
        if !library.is_single_module() {
            self.libraries().insert(source.clone(), library.clone());
        }
        Ok(library)
    }

    /// The function of a case, unless the case was recorded from another module.
    pub fn subject(&self, case: &Case) -> Result<Subject, Error> {
        let library = self.open(&case.module)?;
        library.check_fresh(case)?;
        library.subject(&case.entry)
    }

    fn libraries(&self) -> MutexGuard<'_, HashMap<ModuleSource, Arc<OpenLibrary>>> {
        self.libraries.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
