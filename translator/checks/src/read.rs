//! Reads and verifies every function of some libraries, and times that.

use std::path::PathBuf;
use std::time::Instant;

use airlift_air::LibraryFunction;
use airlift_air::entry::FunctionKind;
use airlift_air::ir::Function;

use crate::error::Result;
use crate::inputs;

/// Reads and verifies every function of each library on one thread, and says how long that takes.
#[derive(clap::Args)]
pub struct Arguments {
    #[arg(required = true)]
    libraries: Vec<PathBuf>,
}

/// Runs the check, and gives the number of faults.
pub fn run(arguments: &Arguments) -> Result<usize> {
    let mut faults = 0;
    for input in inputs::open(&arguments.libraries)? {
        let path = input.path.display();
        let library = &input.library;
        // A function without a stage has no entry point to decode, so only its module is read.
        let load = |function: &LibraryFunction| match function.kind().and_then(FunctionKind::stage) {
            Some(_) => library.load(function).map(|(module, _entry)| module),
            None => library.module(function),
        };
        let count = library.functions().len();
        let mut read = 0;
        let mut instructions = 0;
        let start = Instant::now();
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
