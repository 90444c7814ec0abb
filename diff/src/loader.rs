//! Finds the function that a case or a command line names.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use airdiff_case::{Case, ModuleSource};

use crate::{Error, Opened, Subject};

/// What an argument such as `kernels.metallib` or `corpus:mlx` names.
pub fn module_source(argument: &Path) -> ModuleSource {
    match argument.to_str().and_then(|text| text.strip_prefix("corpus:")) {
        Some(name) => ModuleSource::Corpus(name.to_owned()),
        None => ModuleSource::File(argument.to_owned()),
    }
}

/// Opens each metallib once. Single modules are not kept, since a run may have any number of them.
#[derive(Debug, Default)]
pub struct Loader {
    libraries: Mutex<HashMap<ModuleSource, Arc<Opened>>>,
}

impl Loader {
    /// Opens a library or module. A corpus is fetched if need be.
    pub fn open(&self, source: &ModuleSource) -> Result<Arc<Opened>, Error> {
        if let Some(opened) = self.libraries().get(source) {
            return Ok(opened.clone());
        }
        let opened = Arc::new(Opened::new(source)?);
        if !opened.is_single_module() {
            self.libraries().insert(source.clone(), opened.clone());
        }
        Ok(opened)
    }

    /// The function of a case, unless the case was recorded from another module.
    pub fn subject(&self, case: &Case) -> Result<Subject, Error> {
        let opened = self.open(&case.module)?;
        opened.check_fresh(case)?;
        opened.subject(&case.entry)
    }

    fn libraries(&self) -> MutexGuard<'_, HashMap<ModuleSource, Arc<Opened>>> {
        self.libraries.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
