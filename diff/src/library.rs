//! An open metallib or module, with the name and the hash that messages and cases know it by.

use std::fs::File;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::{fmt, io};

use airdiff_case::{Case, ModuleSource, Problem, Sha256};
use airdiff_corpora::{Cache, Corpus};
use airlift_air::entry::Entry;
use airlift_air::ir::Module;
use airlift_air::{Library, LibraryFunction, Source};

use crate::Error;

/// A library may have hundreds of megabytes, so it is hashed in chunks of this size.
const HASH_CHUNK_BYTES: usize = 1 << 16;

type Bytes = Arc<dyn Source + Send + Sync>;

/// A metallib or a single module, ready for its functions to be read.
pub struct OpenLibrary {
    source: ModuleSource,
    /// What to call it in a message.
    name: String,
    bytes: Bytes,
    library: Library<Bytes>,
    sha256: OnceLock<String>,
}

impl fmt::Debug for OpenLibrary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("OpenLibrary").field(&self.name).finish()
    }
}

impl OpenLibrary {
    pub(crate) fn new(source: &ModuleSource) -> Result<Self, Error> {
        let name = match source {
            ModuleSource::File(path) => path.display().to_string(),
            ModuleSource::Corpus(name) => format!("{}{name}", ModuleSource::CORPUS_PREFIX),
            ModuleSource::Text(_) => "the module".to_owned(),
        };
        let bytes = match source {
            ModuleSource::File(path) => open_file(path)?,
            ModuleSource::Corpus(name) => open_file(&Cache::from_environment()?.fetch(Corpus::named(name)?)?)?,
            ModuleSource::Text(text) => Arc::new(text.clone().into_bytes()),
        };
        let library = Library::open(bytes.clone()).map_err(|error| Error::Air { place: name.clone(), error })?;
        Ok(Self { source: source.clone(), name, bytes, library, sha256: OnceLock::new() })
    }

    /// Its functions, in order.
    pub fn functions(&self) -> &[LibraryFunction] {
        self.library.functions()
    }

    /// The SHA-256 of the whole file.
    pub fn sha256(&self) -> Result<String, Error> {
        if let Some(known) = self.sha256.get() {
            return Ok(known.clone());
        }
        let hash = sha256_of(&self.bytes).map_err(|error| Error::Io { path: self.name.clone().into(), error })?;
        Ok(self.sha256.get_or_init(|| hash).clone())
    }

    /// Whether it is one module of bitcode or text, and not a metallib.
    pub(crate) fn is_single_module(&self) -> bool {
        self.library.is_single_module()
    }

    pub(crate) fn load(&self, name: &str) -> Result<(Module, Entry), Error> {
        self.library.load(self.find(name)?).map_err(|error| self.in_function(name, error))
    }

    pub(crate) fn find(&self, name: &str) -> Result<&LibraryFunction, Error> {
        self.library.find(Some(name)).map_err(|error| Error::Air { place: self.name.clone(), error })
    }

    /// The module of one function, as it is stored.
    pub(crate) fn bytes(&self, name: &str) -> Result<Vec<u8>, Error> {
        self.library.bytes(self.find(name)?).map_err(|error| self.in_function(name, error))
    }

    /// Fails if the case was recorded from another file.
    pub(crate) fn check_fresh(&self, case: &Case) -> Result<(), Error> {
        let Some(recorded) = case.recorded_sha256() else { return Ok(()) };
        let found = self.sha256()?;
        if recorded.eq_ignore_ascii_case(&found) {
            return Ok(());
        }
        // An editor or a checkout may have changed the encoding or the line ends of text, which the case allows for.
        if self.single_module().is_some_and(|bytes| case.check_fresh(&bytes).is_ok()) {
            return Ok(());
        }
        Err(Problem::Stale { recorded: recorded.to_owned(), found }.into())
    }

    /// What a case should name as its module. Text is copied, so that it travels with the case.
    pub(crate) fn portable_source(&self) -> ModuleSource {
        // The copy must keep the hash of the file, so text that is not UTF-8 stays where it is.
        match self.single_module().map(String::from_utf8) {
            Some(Ok(text)) => ModuleSource::Text(text),
            Some(Err(_)) | None => self.source.clone(),
        }
    }

    /// The stored bytes of the module, unless the file is a library.
    fn single_module(&self) -> Option<Vec<u8>> {
        if !self.is_single_module() {
            return None;
        }
        self.library.bytes(self.functions().first()?).ok()
    }

    fn in_function(&self, name: &str, error: airlift_air::Error) -> Error {
        Error::Air { place: format!("{}: {name}", self.name), error }
    }
}

fn open_file(path: &Path) -> Result<Bytes, Error> {
    let file = File::open(path).map_err(|error| Error::Io { path: path.to_owned(), error })?;
    Ok(Arc::new(file))
}

fn sha256_of(bytes: &Bytes) -> io::Result<String> {
    let size = bytes.size()?;
    let mut hasher = Sha256::default();
    let mut chunk = vec![0; HASH_CHUNK_BYTES];
    for offset in (0..size).step_by(HASH_CHUNK_BYTES) {
        // Only the last chunk is shorter.
        chunk.truncate(usize::try_from(size - offset).unwrap_or(usize::MAX));
        bytes.read_at(offset, &mut chunk)?;
        hasher.update(&chunk);
    }
    Ok(hasher.finish())
}
