//! Opens IN, and selects the functions that the arguments ask for.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use airlift::{Function, Library, abi};

use crate::arguments::{Arguments, StageOption};
use crate::error::{Error, Refusal, Result};
use crate::output;

/// A pipe cannot be read in parts, so all of it is held in memory.
const MAX_PIPE_BYTES: u64 = 1 << 30;

pub fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn open(path: &Path) -> Result<Library<'static>> {
    let open = || {
        if is_standard_input(path) {
            return read_pipe(io::stdin()).map(Library::open);
        }
        let file = File::open(path)?;
        if file.metadata()?.is_file() { Ok(Library::from_file(file)) } else { read_pipe(file).map(Library::open) }
    };
    let library = open().map_err(|source| Error::Read { path: path.into(), source })?;
    library.map_err(|source| Error::Library { path: path.into(), source })
}

fn read_pipe(pipe: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if pipe.take(MAX_PIPE_BYTES).read_to_end(&mut bytes)? as u64 == MAX_PIPE_BYTES {
        return Err(io::Error::other("a pipe may carry less than 1 GiB; save it to a file"));
    }
    Ok(bytes)
}

/// The functions that `--entry`, `--match` and `--stage` leave: at least one.
pub fn select<'a>(library: &'a Library<'a>, arguments: &Arguments) -> Result<Vec<Function<'a>>> {
    let path = arguments.input();
    let alone = |found: std::result::Result<_, _>| found.map_err(|source| Error::Library { path: path.into(), source });
    let mut functions = match &arguments.entry {
        Some(name) => vec![alone(library.function(name))?],
        None if library.functions().len() == 0 => vec![alone(library.only_function())?],
        None => library.functions().collect(),
    };
    functions.retain(|function| {
        arguments.stage.selects().is_none_or(|stage| function.stage() == Some(stage))
            && arguments.pattern.as_ref().is_none_or(|pattern| pattern.is_match(function.name()))
    });
    if functions.is_empty() {
        let selection = [
            arguments.entry.as_ref().map(|name| format!("--entry {name}")),
            arguments.pattern.as_ref().map(|pattern| format!("--match {pattern}")),
            (arguments.stage != StageOption::Auto).then(|| format!("--stage {}", arguments.stage.name())),
        ];
        let selection = selection.into_iter().flatten().collect::<Vec<_>>().join(" and ");
        return Err(Error::NoFunction { path: path.into(), selection });
    }
    Ok(functions)
}

/// The one function that is selected. Of several in a single module it is the one that metal2vulkan takes:
/// the first vertex function, or else fragment function, or else kernel.
pub fn select_one<'a>(library: &'a Library<'a>, arguments: &Arguments) -> Result<Function<'a>> {
    let functions = select(library, arguments)?;
    if let [first, _, ..] = functions[..] {
        if library.is_single_module() {
            let of_stage = |stage| functions.iter().find(|function| function.stage() == Some(stage));
            let stages = [abi::Stage::Vertex, abi::Stage::Fragment, abi::Stage::Kernel];
            let first = *stages.into_iter().find_map(of_stage).unwrap_or(&first);
            let (count, name) = (functions.len(), first.name());
            output::note(format_args!("warning: taking {name}, one of {count} functions; --entry names another"));
            return Ok(first);
        }
        let path = arguments.input().into();
        return Err(Error::SeveralFunctions { path, count: functions.len(), first: first.name().to_owned() });
    }
    Ok(functions[0])
}

/// The error for a function of IN.
pub fn refused(arguments: &Arguments, function: Function<'_>, source: impl Into<Refusal>) -> Error {
    Error::Function {
        path: arguments.input().into(),
        name: function.name().to_owned(),
        source: Box::new(source.into()),
    }
}
