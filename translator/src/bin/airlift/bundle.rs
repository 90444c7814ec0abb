//! `--bundle`: translates functions ahead of time, into a folder that a host loads without the translator.

use std::fs;
use std::path::Path;

use airlift::Library;
use airlift::abi::Bundle;
use rayon::prelude::*;

use crate::arguments::Arguments;
use crate::error::{Error, Result};
use crate::translate::Translator;
use crate::{input, names, output};

/// Writes nothing unless every function translates.
pub fn run(arguments: &Arguments, folder: &Path) -> Result<()> {
    let (translator, path) = (Translator::new(arguments)?, arguments.input());
    // The manifest has the hash of the very bytes that were translated.
    let source = fs::read(path).map_err(|source| Error::Read { path: path.into(), source })?;
    let library = Library::open(&source).map_err(|source| Error::Library { path: path.into(), source })?;
    let functions = input::select(&library, arguments)?;
    let files = names::file_names(functions.iter().map(|function| function.name()));
    let stems = || files.iter().map(|file| file.trim_end_matches(".spv"));
    Bundle::claim(folder, stems())?;

    let threads = rayon::ThreadPoolBuilder::new().num_threads(arguments.jobs.map_or(0, usize::from)).build()?;
    let translate = |&function| translator.translate(function).map_err(|why| input::refused(arguments, function, why));
    let translated: Vec<_> = threads.install(|| functions.par_iter().map(translate).collect());
    let translated = translated.into_iter().collect::<Result<Vec<_>>>()?;

    let mut bundle = Bundle::create(folder, &source, translator.profile(), airlift::VERSION)?;
    for ((function, stem), it) in functions.iter().zip(stems()).zip(translated) {
        bundle.add(function.name(), stem, &it.shader.spirv, &it.shader.reflection)?;
    }
    bundle.finish()?;
    output::say(format_args!("bundled {} in {}; {}", functions.len(), folder.display(), translator.assurance()));
    Ok(())
}
