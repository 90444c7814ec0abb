//! `--list` and `--print`.

use std::io::{self, BufWriter, Write};

use crate::arguments::Arguments;
use crate::error::{Error, Result};
use crate::input;
use crate::output::printable;

pub fn list(arguments: &Arguments) -> Result<()> {
    let library = input::open(arguments.input())?;
    let mut out = BufWriter::new(io::stdout().lock());
    for function in input::select(&library, arguments)? {
        writeln!(out, "{}\t{}", printable(function.name()), function.kind()).map_err(Error::Print)?;
    }
    out.flush().map_err(Error::Print)
}

pub fn print(arguments: &Arguments) -> Result<()> {
    let library = input::open(arguments.input())?;
    let module = match library.single_module() {
        Some(module) if arguments.entry.is_none() => module.clone(),
        _ => {
            let function = input::select_one(&library, arguments)?;
            function.module().map_err(|error| input::refused(arguments, function, error))?
        }
    };
    let mut out = BufWriter::new(io::stdout().lock());
    write!(out, "{module}").and_then(|()| out.flush()).map_err(Error::Print)
}
