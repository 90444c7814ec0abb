//! `--list` and `--print`.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use airlift_air::typed;

use crate::arguments::Arguments;
use crate::error::{Error, Result};
use crate::input;
use crate::terminal::printable;

pub fn list(arguments: &Arguments) -> Result<()> {
    let library = input::open(arguments.input())?;
    // A library of helpers is valid, and has nothing to list.
    if library.functions().len() == 0 && arguments.entry.is_none() {
        return Ok(());
    }
    let mut out = BufWriter::new(io::stdout().lock());
    for function in input::select(&library, arguments)? {
        writeln!(out, "{}\t{}", printable(function.name()), function.kind()).map_err(Error::Print)?;
    }
    out.flush().map_err(Error::Print)
}

pub fn print(arguments: &Arguments) -> Result<()> {
    let library = input::open(arguments.input())?;
    // A single module is printed whole without choosing a function, so that one without entry points prints too.
    let whole_file = if arguments.entry.is_none() { library.single_module_text() } else { None };
    let text = match whole_file {
        Some(text) => text.map_err(|source| Error::Library { path: arguments.input().into(), source })?,
        None => {
            let function = input::select_one(&library, arguments)?;
            function.text().map_err(|error| input::refused(arguments, function, error))?
        }
    };
    if !arguments.typed_pointers {
        return write_out(text);
    }
    let path = || arguments.input().into();
    let module = text.into_whole_module().map_err(|refusal| Error::Library { path: path(), source: refusal.into() })?;
    let typed = typed::print(&module, arguments.air_version);
    write_out(typed.map_err(|source| Error::TypedPointers { path: path(), source })?)
}

fn write_out(text: impl Display) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    write!(out, "{text}").map_err(Error::Print)?;
    out.flush().map_err(Error::Print)
}
