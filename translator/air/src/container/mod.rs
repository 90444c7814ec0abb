//! A file as a list of functions, each of which can be read by itself.

mod metallib;
mod source;

use std::collections::{HashMap, HashSet};

use sha2::{Digest, Sha256};
pub use source::Source;

use crate::entry::{Entry, FunctionKind};
use crate::error::{Error, ErrorKind, Result, ensure};
use crate::ir::Module;
use crate::{Disassembly, bitcode, limits, refused, suggest, text};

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

/// A function of a [`Library`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    name: String,
    symbol_length: usize,
    kind: Option<FunctionKind>,
    version: Option<(u16, u16)>,
    library: u32,
    hash: Option<[u8; 32]>,
    /// `None` if the list does not say, or the file is a single module.
    place: Option<Place>,
}

/// Where a module lies in the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Place {
    offset: u64,
    size: u64,
}

impl Function {
    /// A name that no other function of the file has. It is the symbol, with `#2`, `#3` and so on
    /// after it if earlier, different functions have the same symbol.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its name in Metal.
    pub fn symbol(&self) -> &str {
        &self.name[..self.symbol_length]
    }

    /// Its kind; `None` for a function that only other functions call.
    pub fn kind(&self) -> Option<FunctionKind> {
        self.kind
    }

    /// The major and minor version of its AIR, if a metallib gives them.
    pub fn air_version(&self) -> Option<(u16, u16)> {
        self.version
    }

    /// Which of the file's metallibs it is in, from 0.
    pub fn library(&self) -> u32 {
        self.library
    }

    /// The SHA-256 of its stored module, if a metallib gives it.
    pub fn hash(&self) -> Option<&[u8; 32]> {
        self.hash.as_ref()
    }
}

/// A source and its size.
#[derive(Clone, Copy)]
struct File<'a> {
    source: &'a dyn Source,
    size: u64,
}

impl File<'_> {
    /// The caller has checked `length` against a limit.
    fn fill(self, offset: u64, length: u64, buffer: &mut Vec<u8>) -> Result<()> {
        let end = offset.saturating_add(length);
        ensure!(end <= self.size, "the library is truncated: it has {} bytes, and this needs {end}", self.size);
        buffer.resize(length as usize, 0);
        self.source.read_at(offset, buffer).map_err(unreadable)
    }

    fn read(self, offset: u64, length: u64) -> Result<Vec<u8>> {
        let mut buffer = Vec::new();
        self.fill(offset, length, &mut buffer).and(Ok(buffer))
    }

    fn read_whole_module(self) -> Result<Vec<u8>> {
        self.read(0, limits::MODULE_BYTES.check(self.size)?)
    }

    /// The entry points of a single module, and the module or its refusal.
    fn read_module(self) -> Result<(Vec<Function>, Result<Module>)> {
        let bytes = self.read_whole_module()?;
        let module = crate::read(&bytes);
        let entries = match &module {
            Ok(module) => {
                Entry::list(module).into_iter().map(|(kind, id)| (kind, module.functions[id].name.clone())).collect()
            }
            Err(error) if error.kind() == ErrorKind::Invalid => return Err(error.clone()),
            Err(error) => refused::entry_points(&bytes).map_err(|_| error.clone())?,
        };
        Ok((entry_points(entries), module))
    }
}

fn unreadable(error: std::io::Error) -> Error {
    Error::invalid(format_args!("cannot read the input: {error}"))
}

impl<S: Source> Library<S> {
    /// Recognises the source by its content, and lists its functions.
    pub fn open(source: S) -> Result<Self> {
        let size = limits::FILE_BYTES.check(source.size().map_err(unreadable)?)?;
        let (functions, module) = list(File { source: &source, size })?;
        Ok(Self { source, size, functions: name_uniquely(functions), module })
    }

    /// The functions, in the order of the file. Where a binary holds the same function twice, as a
    /// fat Mach-O does, it is listed once.
    pub fn functions(&self) -> &[Function] {
        &self.functions
    }

    /// The function with this [name](Function::name), or without a name the only one.
    pub fn find(&self, name: Option<&str>) -> Result<&Function> {
        if let (Some(Err(refusal)), []) = (&self.module, &self.functions[..]) {
            return Err(refusal.clone());
        }
        let names = self.functions.iter().map(Function::name);
        match (name, &self.functions[..]) {
            (Some(name), all) => {
                all.iter().find(|f| f.name == name).ok_or_else(|| suggest::no_such_function(name, names))
            }
            (None, [only]) => Ok(only),
            (None, _) => Err(suggest::name_needed(names)),
        }
    }

    /// The stored module of one of this library's functions, with its hash checked; the whole file,
    /// if that is a single module.
    pub fn bytes(&self, function: &Function) -> Result<Vec<u8>> {
        let whole = self.module.as_ref().map(|_| Place { offset: 0, size: self.size });
        let place = function.place.or(whole);
        let place =
            place.ok_or_else(|| Error::invalid("the library is damaged: it does not say where the module is"))?;
        let file = File { source: &self.source, size: self.size };
        let bytes = file.read(place.offset, limits::MODULE_BYTES.check(place.size)?)?;
        let intact = function.hash.is_none_or(|hash| hash[..] == Sha256::digest(&bytes)[..]);
        ensure!(intact, "the library is damaged: the module does not have the SHA-256 that is listed for it");
        Ok(bytes)
    }

    /// The verified module of one of this library's functions.
    pub fn module(&self, function: &Function) -> Result<Module> {
        self.module.clone().unwrap_or_else(|| crate::read(&self.bytes(function)?))
    }

    /// The verified module and the entry point of one of this library's functions.
    pub fn load(&self, function: &Function) -> Result<(Module, Entry)> {
        if function.kind.is_none() {
            return Err(Error::unsupported("a function that is not an entry point"));
        }
        let module = self.module(function)?;
        // A metallib may list a function under another name than its module has for it.
        let is_alone = Entry::list(&module).len() == 1;
        let entry = Entry::decode(&module, (!is_alone).then(|| function.symbol()))?;
        Ok((module, entry))
    }

    /// Whether the file is a single module. It need not have an entry point.
    pub fn is_single_module(&self) -> bool {
        self.module.is_some()
    }

    /// The file as LLVM text, if it is a single module. See [`disassemble`](crate::disassemble).
    pub fn single_module_text(&self) -> Option<Result<Disassembly>> {
        let file = File { source: &self.source, size: self.size };
        self.is_single_module().then(|| crate::disassemble(&file.read_whole_module()?))
    }
}

fn list(file: File<'_>) -> Result<(Vec<Function>, Option<Result<Module>>)> {
    ensure!(file.size > 0, "the file is empty");
    let start = file.read(0, file.size.min(1024))?;
    let is_bitcode = bitcode::is_bitcode(&start);
    let is_metallib = start.starts_with(metallib::MAGIC);
    let failure = match (is_bitcode || (!is_metallib && text::is_text(&start))).then(|| file.read_module()) {
        Some(Ok((functions, module))) => return Ok((functions, Some(module))),
        Some(Err(error)) if is_bitcode => return Err(error),
        Some(Err(error)) => error,
        None if is_metallib => Error::invalid("the metallib's header is damaged or truncated"),
        None if start.starts_with(b"PK\x03\x04") || start.starts_with(b"\x1f\x8b") => {
            Error::invalid("this is a compressed archive: unpack it, and name the library inside")
        }
        None => Error::invalid("this is not a metallib, AIR bitcode or LLVM text, and has no metallib inside"),
    };
    Ok((metallib::find_functions(file)?.ok_or(failure)?, None))
}

fn entry_points(entries: Vec<(FunctionKind, String)>) -> Vec<Function> {
    let mut seen = HashSet::new();
    let function = |(kind, name): (FunctionKind, String)| Function {
        symbol_length: name.len(),
        name,
        kind: Some(kind),
        version: None,
        library: 0,
        hash: None,
        place: None,
    };
    entries.into_iter().filter(|entry| seen.insert(entry.1.clone())).map(function).collect()
}

/// Drops each exact copy of an earlier function, and numbers the other repeats of a symbol.
fn name_uniquely(mut functions: Vec<Function>) -> Vec<Function> {
    let mut last_number = HashMap::<&str, u32>::with_capacity(functions.len());
    let repeats = functions.iter().filter(|function| last_number.insert(&function.name, 1).is_some()).count();
    if repeats == 0 {
        return functions;
    }
    let (mut copies, mut seen) = (HashSet::new(), HashSet::new());
    let mut number = |function: &'_ Function| {
        if function.hash.is_some_and(|hash| !copies.insert((function.name.clone(), hash))) {
            return None;
        }
        let mut name = function.name.clone();
        if !seen.insert(name.clone()) {
            while last_number.contains_key(name.as_str()) {
                let number = last_number.get_mut(function.name.as_str())?;
                *number += 1;
                name = format!("{}#{number}", function.name);
            }
        }
        Some(name)
    };
    let mut names = functions.iter().map(&mut number).collect::<Vec<_>>().into_iter();
    functions.retain_mut(|function| names.next().flatten().map(|name| function.name = name).is_some());
    functions
}
