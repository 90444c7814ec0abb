//! Reads every function.

use std::path::PathBuf;
use std::time::Instant;

use airlift_air::LibraryFunction;
use airlift_air::entry::FunctionKind;
use airlift_air::ir::Function;

use crate::{Result, inputs};

/// Reads and verifies every function of each library on one thread, and says how long that takes.
#[derive(clap::Args)]
pub struct Arguments {
    #[arg(required = true)]
    libraries: Vec<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<usize> {
    let mut faults = 0;
    for input in inputs::open(&arguments.libraries)? {
        let (path, library) = (input.path.display(), &input.library);
        let load = |function: &LibraryFunction| match function.kind().and_then(FunctionKind::stage) {
            Some(_) => library.load(function).map(|loaded| loaded.0),
            None => library.module(function),
        };
        let (start, count, mut read, mut instructions) = (Instant::now(), library.functions().len(), 0, 0);
        for function in library.functions() {
            match load(function) {
                Ok(module) => {
                    read += 1;
                    instructions += module.functions.values().map(Function::size).sum::<usize>();
                }
                Err(error) => println!("{path}: {}: {error}", function.name()),
            }
        }
        let micros = start.elapsed().as_micros() / count.max(1) as u128;
        println!("{path}: read {read} of {count}, {instructions} instructions, {micros} µs a function");
        faults += count - read;
    }
    Ok(faults)
}
