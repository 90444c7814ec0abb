//! Finds the function that a case or a command line names.

use std::collections::HashMap;
use std::fs::File;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::{fmt, io};

use airdiff_case::{Case, ModuleSource, Problem, Sha256};
use airdiff_corpora::{Cache, Corpus};
use airlift_air::{Library, LibraryFunction, Source};

use crate::{Error, Subject};

type Bytes = Arc<dyn Source + Send + Sync>;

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
        let libraries = || self.libraries.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(opened) = libraries().get(source) {
            return Ok(opened.clone());
        }
        let opened = Arc::new(Opened::new(source)?);
        if !opened.library.is_single_module() {
            libraries().insert(source.clone(), opened.clone());
        }
        Ok(opened)
    }

    /// The function of a case, unless the case was recorded from another module.
    pub fn subject(&self, case: &Case) -> Result<Subject, Error> {
        let opened = self.open(&case.module)?;
        opened.check_fresh(case)?;
        opened.subject(&case.entry)
    }
}

/// A file of functions.
pub struct Opened {
    source: ModuleSource,
    /// What to call it in a message.
    name: String,
    bytes: Bytes,
    library: Library<Bytes>,
    sha256: OnceLock<String>,
}

impl fmt::Debug for Opened {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Opened").field(&self.name).finish()
    }
}

impl Opened {
    fn new(source: &ModuleSource) -> Result<Self, Error> {
        let open = |path: &Path| match File::open(path) {
            Ok(file) => Ok(Arc::new(file) as Bytes),
            Err(error) => Err(Error::Io { path: path.to_owned(), error }),
        };
        let (name, bytes) = match source {
            ModuleSource::File(path) => (path.display().to_string(), open(path)?),
            ModuleSource::Corpus(name) => {
                (format!("corpus:{name}"), open(&Cache::from_environment()?.fetch(Corpus::named(name)?)?)?)
            }
            ModuleSource::Text(text) => ("the module".to_owned(), Arc::new(text.clone().into_bytes()) as Bytes),
        };
        let library = Library::open(bytes.clone()).map_err(|error| Error::Air { place: name.clone(), error })?;
        Ok(Self { source: source.clone(), name, bytes, library, sha256: OnceLock::new() })
    }

    /// Its functions, in order.
    pub fn functions(&self) -> &[LibraryFunction] {
        self.library.functions()
    }

    /// Reads one of them.
    pub fn subject(self: &Arc<Self>, name: &str) -> Result<Subject, Error> {
        let (module, entry) = self.library.load(self.find(name)?).map_err(|error| self.in_function(name, error))?;
        Ok(Subject { module, entry, name: name.to_owned(), library: Some(self.clone()) })
    }

    /// The SHA-256 of the whole file.
    pub fn sha256(&self) -> Result<String, Error> {
        if let Some(known) = self.sha256.get() {
            return Ok(known.clone());
        }
        let hash = || -> io::Result<String> {
            let (size, mut hasher, mut buffer) = (self.bytes.size()?, Sha256::default(), vec![0; 1 << 16]);
            for offset in (0..size).step_by(buffer.len()) {
                buffer.truncate(usize::try_from(size - offset).unwrap_or(usize::MAX));
                self.bytes.read_at(offset, &mut buffer)?;
                hasher.update(&buffer);
            }
            Ok(hasher.finish())
        };
        let hash = hash().map_err(|error| Error::Io { path: self.name.clone().into(), error })?;
        Ok(self.sha256.get_or_init(|| hash).clone())
    }

    pub(crate) fn find(&self, name: &str) -> Result<&LibraryFunction, Error> {
        self.library.find(Some(name)).map_err(|error| Error::Air { place: self.name.clone(), error })
    }

    pub(crate) fn bytes(&self, name: &str) -> Result<Vec<u8>, Error> {
        self.library.bytes(self.find(name)?).map_err(|error| self.in_function(name, error))
    }

    /// Fails if the case was recorded from another file.
    pub(crate) fn check_fresh(&self, case: &Case) -> Result<(), Error> {
        let Some(recorded) = case.source.as_ref().and_then(|source| source.module_sha256.clone()) else {
            return Ok(());
        };
        if let Some(text) = self.text() {
            return Ok(case.check_fresh(text.as_bytes())?);
        }
        let found = self.sha256()?;
        if recorded.eq_ignore_ascii_case(&found) { Ok(()) } else { Err(Problem::Stale { recorded, found }.into()) }
    }

    pub(crate) fn portable_source(&self) -> ModuleSource {
        self.text().map_or_else(|| self.source.clone(), ModuleSource::Text)
    }

    /// The file, if it is LLVM text.
    fn text(&self) -> Option<String> {
        self.library.is_single_module().then_some(())?;
        String::from_utf8(self.library.bytes(self.functions().first()?).ok()?).ok()
    }

    fn in_function(&self, name: &str, error: airlift_air::Error) -> Error {
        Error::Air { place: format!("{}: {name}", self.name), error }
    }
}
