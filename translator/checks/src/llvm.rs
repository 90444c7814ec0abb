//! Compares the bitcode reader with LLVM's.
//!
//! `llvm-dis` turns a module into text, which the text reader reads. Both modules are printed, and
//! must have the same lines: operations, types, operands, flags, alignments, globals and metadata.
//! Both readers could drop the same thing, so the opcodes are also compared with those in LLVM's own
//! text, found without a parser.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;

use airlift_air::LibraryFunction;
use rayon::prelude::*;

use crate::Result;
use crate::inputs::{self, Input};
use crate::program::{self, Outcome};

/// Compares a sample of modules, as airlift reads them, with what llvm-dis makes of them.
#[derive(clap::Args)]
pub struct Arguments {
    #[arg(required = true)]
    libraries: Vec<PathBuf>,
    /// How many functions to draw
    #[arg(long, default_value_t = 1000)]
    sample: usize,
    /// Decides which they are
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The disassembler
    #[arg(long, default_value = "llvm-dis")]
    llvm_dis: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<usize> {
    let inputs = inputs::open(&arguments.libraries)?;
    let sample = inputs::sample(&inputs, arguments.sample, arguments.seed);
    let compare = |&(input, function): &(&Input, &LibraryFunction)| compare(arguments, input, function);
    let differences: Vec<_> = sample.par_iter().map(compare).collect::<Result<_>>()?;
    let mut versions = BTreeMap::<_, (usize, usize)>::new();
    for ((input, function), difference) in sample.iter().zip(&differences) {
        let (agreed, count) = versions.entry(function.air_version().unwrap_or_default()).or_default();
        *count += 1;
        match difference {
            Some(difference) => println!("{}: {}: {difference}", input.path.display(), function.name()),
            None => *agreed += 1,
        }
    }
    for ((major, minor), (agreed, count)) in versions {
        println!("AIR {major}.{minor}: {agreed} of {count}");
    }
    let faults = differences.iter().flatten().count();
    println!("{} of {} agree", sample.len() - faults, sample.len());
    Ok(faults)
}

/// The first difference, if there is one.
fn compare(arguments: &Arguments, input: &Input, function: &LibraryFunction) -> Result<Option<String>> {
    let read = input.library.bytes(function).and_then(|bytes| Ok((airlift_air::read(&bytes)?, bytes)));
    let (ours, bitcode) = match read {
        Ok((module, bitcode)) => (module.to_string(), bitcode),
        Err(error) => return Ok(Some(format!("the bitcode is not read: {error}"))),
    };
    let text = match program::filter(&mut Command::new(&arguments.llvm_dis), &bitcode)? {
        Outcome::Output(text) => text,
        Outcome::Failure(complaint) => return Ok(Some(complaint)),
    };
    let theirs = match airlift_air::read(text.as_bytes()) {
        Ok(module) => module.to_string(),
        Err(error) => return Ok(Some(format!("LLVM's text is not read: {error}"))),
    };
    Ok(difference(&opcodes(&ours), &opcodes(&text)).or_else(|| difference(&lines(&ours), &lines(&theirs))))
}

fn difference<T: AsRef<str>>(ours: &[T], theirs: &[T]) -> Option<String> {
    let item = |items: &[T], index: usize| items.get(index).map_or("nothing", T::as_ref).to_owned();
    let index = (0..ours.len().max(theirs.len())).find(|&index| item(ours, index) != item(theirs, index))?;
    Some(format!("airlift has `{}` where LLVM has `{}`", item(ours, index), item(theirs, index)))
}

/// The opcode of each instruction. The IR has no calls that only carry metadata.
fn opcodes(text: &str) -> Vec<&str> {
    let is_annotation = |line: &str| line.contains("@llvm.dbg.") || line.contains("@llvm.experimental.noalias.scope");
    let instructions = text.lines().filter_map(|line| line.strip_prefix("  "));
    instructions
        .filter(|line| !line.starts_with([' ', ']']) && !is_annotation(line))
        .map(|line| if line.starts_with('%') { line.split_once(" = ").map_or(line, |parts| parts.1) } else { line })
        .filter_map(|line| line.split(' ').find(|word| !word.ends_with("tail")))
        .collect()
}

/// From version 15, LLVM takes pointee types out of the names of its intrinsics, which moves and merges
/// their declarations. So such a name is cut before its pointers, and those declarations come last.
fn lines(printed: &str) -> Vec<String> {
    let without_pointees = |line: &str| {
        let cut = || {
            let name = line.find("@llvm.")?;
            let end = name + line[name..].find('(')?;
            let pointers = name + line[name..end].find(".p")?;
            Some(format!("{}{}", &line[..pointers], &line[end..]))
        };
        cut().unwrap_or_else(|| line.to_owned())
    };
    let lines = printed.lines().filter(|line| !line.is_empty()).map(without_pointees);
    let (mut declarations, mut rest): (Vec<_>, Vec<_>) =
        lines.partition(|line| line.starts_with("declare") && line.contains("@llvm."));
    declarations.sort();
    declarations.dedup();
    rest.append(&mut declarations);
    rest
}
