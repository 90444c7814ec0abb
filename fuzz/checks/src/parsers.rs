//! Arbitrary bytes are refused with an error, or else are good enough for whatever comes next.

use std::fs;

use airdiff_case::{Case, ModuleSource};
use airlift::{ErrorKind, Options, Shader};
use airlift_abi::Profile;
use airlift_air::Library;
use airlift_air::entry::Entry;
use airlift_air::ir::Module;

use crate::checked::Checked;
use crate::finding::Finding;
use crate::subject::{best_device, check_shader};

/// Keeps each translation short, whatever the input asks for.
const BUDGET: usize = 1 << 14;
/// How many functions of one input are translated.
const MAX_FUNCTIONS: usize = 4;
/// The module that every case is tried with, since the one that it names could be any file.
const CASE_MODULE: &str = include_str!("../../../corpora/cases/unbound_buffer/module.ll");

/// Translates under a profile that follows from the input's length, since its first bytes are a magic number and no
/// seed. `None` is a refusal, and an internal error is a finding.
fn translate(module: Module, entry: &Entry, input: &[u8], mut options: Options) -> Result<Option<Shader>, Finding> {
    let built_in = Profile::BUILT_IN.get(input.len() % (Profile::BUILT_IN.len() + 1));
    options.profile = built_in.and_then(|name| Profile::named(name)).unwrap_or_else(best_device);
    options.budget = BUDGET;
    let name = &options.profile.name;
    match airlift::translate_module(module, entry, &options) {
        Ok(shader) => check_shader(shader, &options.profile).map(Some),
        Err(error) if error.kind() == ErrorKind::Internal => Err(Finding::new(format_args!("for {name}: {error}"))),
        Err(_) => Ok(None),
    }
}

fn size(module: &Module) -> usize {
    module.functions.values().map(|function| function.size()).sum()
}

/// Bitcode or text. Each translation that succeeds counts as an agreement.
pub(crate) fn module(input: &[u8]) -> Result<Checked, Finding> {
    let Ok(module) = airlift_air::read(input) else { return Ok(Checked::default()) };
    let mut checked = Checked { instructions: size(&module), ..Checked::default() };
    for (_, function) in Entry::list(&module).into_iter().take(MAX_FUNCTIONS) {
        let Ok(entry) = Entry::decode(&module, Some(&module.functions[function].name)) else { continue };
        if translate(module.clone(), &entry, input, Options::default())?.is_some() {
            checked.agreements += 1;
        }
    }
    Ok(checked)
}

/// A library, or a file with one embedded in it.
pub(crate) fn library(input: &[u8]) -> Result<Checked, Finding> {
    let mut checked = Checked::default();
    let Ok(library) = Library::open(input) else { return Ok(checked) };
    for (module, entry) in library.functions().iter().take(MAX_FUNCTIONS).flat_map(|function| library.load(function)) {
        checked.instructions += size(&module);
        if translate(module, &entry, input, Options::default())?.is_some() {
            checked.agreements += 1;
        }
    }
    Ok(checked)
}

/// A case must come back the same from being written, and its launch must not upset the translator or the planner.
pub(crate) fn case(input: &[u8]) -> Result<Checked, Finding> {
    let folder = tempfile::tempdir().map_err(Finding::new)?;
    let path = folder.path().join(Case::FILE_NAME);
    fs::write(&path, input).map_err(Finding::new)?;
    // A case may take its data from a file, so there is one that it can name.
    fs::write(path.with_file_name("data.bin"), [7; 64]).map_err(Finding::new)?;
    let Ok(mut case) = Case::read(&path) else { return Ok(Checked::default()) };

    // Writing a case copies its module, which could be any file. Of a corpus, only the name is written.
    case.module = ModuleSource::Corpus("mlx".to_owned());
    let copy_path = case.write(&folder.path().join("copy")).map_err(Finding::new)?;
    if Case::read(&copy_path).map_err(Finding::new)? != case {
        return Err(Finding::new("the case changes when it is written and read back"));
    }

    let module = airlift_air::read(CASE_MODULE.as_bytes()).map_err(Finding::new)?;
    let entry = Entry::decode(&module, None).map_err(Finding::new)?;
    let mut options = Options::default();
    options.constants.clone_from(&case.launch.constants);
    let limits = options.profile.limits.clone();
    let mut checked = Checked { instructions: size(&module), ..Checked::default() };
    if let Some(shader) = translate(module, &entry, input, options)?
        && airdiff_vulkan::plan(&shader.reflection, &case.launch, &limits).is_ok()
    {
        checked.agreements = 1;
    }
    Ok(checked)
}
