//! `--list` and `--print`.

use std::io::{self, BufWriter, Write};

use crate::arguments::Arguments;
use crate::error::{Error, Result};
use crate::input;
use crate::output::printable;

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
    let whole_file = arguments.entry.is_none().then(|| library.single_module_text()).flatten();
    let text = match whole_file {
        Some(text) => text.map_err(|source| Error::Library { path: arguments.input().into(), source })?,
        None => {
            let function = input::select_one(&library, arguments)?;
            function.text().map_err(|error| input::refused(arguments, function, error))?
        }
    };
    let mut out = BufWriter::new(io::stdout().lock());
    write!(out, "{text}").and_then(|()| out.flush()).map_err(Error::Print)
}
