//! Opens IN, and selects the functions that the arguments ask for.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use airlift::abi::Stage;
use airlift::{Function, Library};

use crate::arguments::{Arguments, StageOption};
use crate::error::{Error, Refusal, Result};
use crate::terminal;

/// A pipe cannot be read in parts, so all of it is held in memory.
const MAX_PIPE_BYTES: u64 = 1 << 30;

pub fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn open(path: &Path) -> Result<Library<'static>> {
    let cannot_read = |source| Error::Read { path: path.into(), source };
    let library = if is_standard_input(path) {
        Library::open(read_pipe(io::stdin()).map_err(cannot_read)?)
    } else {
        let file = File::open(path).map_err(cannot_read)?;
        if file.metadata().map_err(cannot_read)?.is_file() {
            Library::from_file(file)
        } else {
            Library::open(read_pipe(file).map_err(cannot_read)?)
        }
    };
    library.map_err(|source| Error::Library { path: path.into(), source })
}

/// All the bytes of IN.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let bytes = if is_standard_input(path) { read_pipe(io::stdin()) } else { fs::read(path) };
    bytes.map_err(|source| Error::Read { path: path.into(), source })
}

fn read_pipe(pipe: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    pipe.take(MAX_PIPE_BYTES).read_to_end(&mut bytes)?;
    if bytes.len() as u64 == MAX_PIPE_BYTES {
        return Err(io::Error::other("a pipe may carry less than 1 GiB; save it to a file"));
    }
    Ok(bytes)
}

/// The functions that `--entry`, `--match` and `--stage` leave: at least one.
pub fn select<'a>(library: &'a Library<'a>, arguments: &Arguments) -> Result<Vec<Function<'a>>> {
    let path = arguments.input();
    let in_library = |source| Error::Library { path: path.into(), source };
    let mut functions = match &arguments.entry {
        Some(name) => vec![library.function(name).map_err(in_library)?],
        // This fails, with the library's own account of why it has no function.
        None if library.functions().len() == 0 => vec![library.only_function().map_err(in_library)?],
        None => library.functions().collect(),
    };
    if let Some(stage) = arguments.stage.selects() {
        functions.retain(|function| function.stage() == Some(stage));
    }
    if let Some(pattern) = &arguments.pattern {
        functions.retain(|function| pattern.is_match(function.name()));
    }
    if functions.is_empty() {
        return Err(Error::NoFunction { path: path.into(), selection: describe_selection(arguments) });
    }
    Ok(functions)
}

/// Such as `--match ^gemm and --stage kernel`.
fn describe_selection(arguments: &Arguments) -> String {
    let mut options = Vec::new();
    if let Some(name) = &arguments.entry {
        options.push(format!("--entry {name}"));
    }
    if let Some(pattern) = &arguments.pattern {
        options.push(format!("--match {pattern}"));
    }
    if arguments.stage != StageOption::Auto {
        options.push(format!("--stage {}", arguments.stage.name()));
    }
    options.join(" and ")
}

/// The one function that is selected. Of several in a single module it is the one that metal2vulkan takes:
/// the first vertex function, or else fragment function, or else kernel.
pub fn select_one<'a>(library: &'a Library<'a>, arguments: &Arguments) -> Result<Function<'a>> {
    let functions = select(library, arguments)?;
    let count = functions.len();
    let first = functions[0];
    if count == 1 {
        return Ok(first);
    }
    if !library.is_single_module() {
        return Err(Error::SeveralFunctions { path: arguments.input().into(), count, first: first.name().to_owned() });
    }
    let first_of = |stage| functions.iter().copied().find(|function| function.stage() == Some(stage));
    let chosen = [Stage::Vertex, Stage::Fragment, Stage::Kernel].into_iter().find_map(first_of).unwrap_or(first);
    terminal::note(format_args!("warning: taking {}, one of {count} functions; --entry names another", chosen.name()));
    Ok(chosen)
}

/// The error for a function of IN.
pub fn refused(arguments: &Arguments, function: Function<'_>, source: impl Into<Refusal>) -> Error {
    Error::Function {
        path: arguments.input().into(),
        name: function.name().to_owned(),
        source: Box::new(source.into()),
    }
}
