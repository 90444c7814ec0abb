//! `--bundle`: translates functions ahead of time, into a folder that a host loads without the translator.

use std::path::Path;

use airlift::Library;
use airlift::abi::Bundle;
use rayon::prelude::*;

use crate::arguments::Arguments;
use crate::error::{Error, Result};
use crate::translate::{Translated, Translator};
use crate::{input, names, terminal};

/// Writes nothing unless every function translates.
pub fn run(arguments: &Arguments, folder: &Path) -> Result<()> {
    let translator = Translator::new(arguments)?;
    let path = arguments.input();
    // The manifest has the hash of the very bytes that were translated.
    let source = input::read(path)?;
    let library = Library::open(&source).map_err(|source| Error::Library { path: path.into(), source })?;
    let functions = input::select(&library, arguments)?;
    let stems = names::file_stems(functions.iter().map(|function| function.name()));
    Bundle::claim(folder, stems.iter().map(String::as_str))?;

    let translate = |&function| translator.translate(function).map_err(|why| input::refused(arguments, function, why));
    let results: Vec<_> = arguments.thread_pool()?.install(|| functions.par_iter().map(translate).collect());
    // Collecting errors in parallel would report whichever came first in time. This reports the first in order.
    let translations = results.into_iter().collect::<Result<Vec<_>>>()?;

    let mut bundle = Bundle::create(folder, &source, translator.profile(), airlift::VERSION)?;
    for ((function, stem), Translated { shader, .. }) in functions.iter().zip(&stems).zip(translations) {
        bundle.add(function.name(), stem, &shader.spirv, &shader.reflection)?;
    }
    bundle.finish()?;
    terminal::say(format_args!("bundled {} in {}; {}", functions.len(), folder.display(), translator.pass_message()));
    Ok(())
}
