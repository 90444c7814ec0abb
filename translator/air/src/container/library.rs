//! Recognises a file, lists its functions, and loads them.

use std::collections::HashSet;

use sha2::{Digest, Sha256};

use super::file::File;
use super::function::{Function, name_uniquely};
use super::metallib;
use super::source::Source;
use crate::entry::Entry;
use crate::error::{Error, ErrorKind, Result, ensure};
use crate::ir::Module;
use crate::read::read;
use crate::refused::{self, Disassembly, disassemble};
use crate::{bitcode, suggest, text};

/// How much of a file is read to tell what it is.
const PROBE_BYTES: u64 = 1024;
const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
const GZIP_MAGIC: &[u8] = b"\x1f\x8b";

/// The functions in a metallib, in the metallibs inside any other binary, or in one module of
/// bitcode or LLVM text.
///
/// Opening reads only the lists of functions. A function's module is read when it is asked for, so
/// damage to one function leaves the others usable.
#[derive(Debug)]
pub struct Library<S> {
    source: S,
    size: u64,
    functions: Vec<Function>,
    /// The module or its refusal, if the file is a single one.
    module: Option<Result<Module>>,
}

impl<S: Source> Library<S> {
    /// Recognises the source by its content, and lists its functions.
    pub fn open(source: S) -> Result<Self> {
        let file = File::open(&source)?;
        let size = file.size;
        let Contents { functions, module } = recognise(file)?;
        Ok(Self { source, size, functions: name_uniquely(functions), module })
    }

    fn file(&self) -> File<'_> {
        File { source: &self.source, size: self.size }
    }

    /// The functions, in the order of the file. Where a binary holds the same function twice, as a
    /// fat Mach-O does, it is listed once.
    pub fn functions(&self) -> &[Function] {
        &self.functions
    }

    /// The function with this [name](Function::name), or without a name the only one.
    pub fn find(&self, name: Option<&str>) -> Result<&Function> {
        // If a refused module lists nothing, its refusal says more than that there is no such function.
        if let (Some(Err(refusal)), []) = (&self.module, &self.functions[..]) {
            return Err(refusal.clone());
        }
        let names = self.functions.iter().map(Function::name);
        match (name, &self.functions[..]) {
            (Some(name), all) => all
                .iter()
                .find(|function| function.name() == name)
                .ok_or_else(|| suggest::no_such_function(name, names)),
            (None, [only]) => Ok(only),
            (None, _) => Err(suggest::name_needed(names)),
        }
    }

    /// The stored module of one of this library's functions, with its hash checked; the whole file,
    /// if that is a single module.
    pub fn bytes(&self, function: &Function) -> Result<Vec<u8>> {
        let extent = match function.extent {
            Some(extent) => extent,
            None if self.is_single_module() => self.file().whole(),
            None => return Err(Error::invalid("the library is damaged: it does not say where the module is")),
        };
        let bytes = self.file().read_module(extent)?;
        let intact = function.hash.is_none_or(|hash| hash[..] == Sha256::digest(&bytes)[..]);
        ensure!(intact, "the library is damaged: the module does not have the SHA-256 that is listed for it");
        Ok(bytes)
    }

    /// The verified module of one of this library's functions.
    pub fn module(&self, function: &Function) -> Result<Module> {
        match &self.module {
            Some(module) => module.clone(),
            None => read(&self.bytes(function)?),
        }
    }

    /// The verified module and the entry point of one of this library's functions.
    pub fn load(&self, function: &Function) -> Result<(Module, Entry)> {
        if function.kind.is_none() {
            return Err(Error::unsupported("a function that is not an entry point"));
        }
        let module = self.module(function)?;
        // A metallib may list a function under another name than its module has for it.
        let name = if Entry::list(&module).len() == 1 { None } else { Some(function.symbol()) };
        let entry = Entry::decode(&module, name)?;
        Ok((module, entry))
    }

    /// Whether the file is a single module. It need not have an entry point.
    pub fn is_single_module(&self) -> bool {
        self.module.is_some()
    }

    /// The file as LLVM text, if it is a single module. See [`disassemble`].
    pub fn single_module_text(&self) -> Option<Result<Disassembly>> {
        if !self.is_single_module() {
            return None;
        }
        let file = self.file();
        Some(file.read_module(file.whole()).and_then(|bytes| disassemble(&bytes)))
    }
}

/// What opening a file finds.
struct Contents {
    functions: Vec<Function>,
    /// The module or its refusal, if the file is a single one.
    module: Option<Result<Module>>,
}

fn recognise(file: File<'_>) -> Result<Contents> {
    ensure!(file.size > 0, "the file is empty");
    let start = file.read(0, file.size.min(PROBE_BYTES))?;
    if bitcode::is_bitcode(&start) {
        return single_module(file);
    }
    // Any other file may have metallibs inside. This is the error if it has none.
    let failure = if start.starts_with(metallib::MAGIC) {
        Error::invalid("the metallib's header is damaged or truncated")
    } else if text::is_text(&start) {
        match single_module(file) {
            Ok(contents) => return Ok(contents),
            Err(error) => error,
        }
    } else if start.starts_with(ZIP_MAGIC) || start.starts_with(GZIP_MAGIC) {
        Error::invalid("this is a compressed archive: unpack it, and name the library inside")
    } else {
        Error::invalid("this is not a metallib, AIR bitcode or LLVM text, and has no metallib inside")
    };
    let functions = metallib::find_functions(file)?.ok_or(failure)?;
    Ok(Contents { functions, module: None })
}

/// A module that is valid but refused still lists its entry points.
fn single_module(file: File<'_>) -> Result<Contents> {
    let bytes = file.read_module(file.whole())?;
    let module = read(&bytes);
    let entries = match &module {
        Ok(module) => Entry::names(module),
        Err(error) if error.kind() == ErrorKind::Invalid => return Err(error.clone()),
        Err(refusal) => refused::entry_points(&bytes).map_err(|_| refusal.clone())?,
    };
    let mut functions = Vec::new();
    let mut seen = HashSet::new();
    for (kind, name) in entries {
        if seen.insert(name.clone()) {
            functions.push(Function::new(name, Some(kind)));
        }
    }
    Ok(Contents { functions, module: Some(module) })
}
