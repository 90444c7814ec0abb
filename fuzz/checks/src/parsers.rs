//! Arbitrary bytes are refused with an error, or else are good enough for whatever comes next.

use std::fs;

use airdiff_case::{Case, ModuleSource};
use airlift::{ErrorKind, Options, Shader};
use airlift_air::Library;
use airlift_air::entry::Entry;
use airlift_air::ir::Module;

use crate::draw::{Choices, sound};
use crate::{Checked, Finding};

/// Keeps each translation short, whatever the input asks for.
const BUDGET: usize = 1 << 14;
const MAX_FUNCTIONS: usize = 4;
/// The module that every case is tried with, since the one that it names could be any file.
const CASE_MODULE: &str = include_str!("../../../corpora/cases/unbound_buffer/module.ll");

/// Translates under a profile that follows from the input's length. Only a refusal may stop it.
fn translate(module: Module, entry: &Entry, input: &[u8], mut options: Options) -> Result<Option<Shader>, Finding> {
    (options.profile, options.budget) = (Choices::new(&input.len().to_le_bytes()).profile(), BUDGET);
    let name = &options.profile.name;
    match airlift::translate_module(module, entry, &options) {
        Ok(shader) => sound(shader, &options.profile).map(Some),
        Err(error) if error.kind() == ErrorKind::Internal => Err(Finding::new(format_args!("for {name}: {error}"))),
        Err(_) => Ok(None),
    }
}

fn size(module: &Module) -> usize {
    module.functions.values().map(|function| function.size()).sum()
}

pub(crate) fn module(input: &[u8]) -> Result<Checked, Finding> {
    let Ok(module) = airlift_air::read(input) else { return Ok(Checked::default()) };
    let mut checked = Checked { instructions: size(&module), ..Checked::default() };
    for (_, function) in Entry::list(&module).into_iter().take(MAX_FUNCTIONS) {
        if let Ok(entry) = Entry::decode(&module, Some(&module.functions[function].name)) {
            checked.agreements += usize::from(translate(module.clone(), &entry, input, Options::default())?.is_some());
        }
    }
    Ok(checked)
}

pub(crate) fn library(input: &[u8]) -> Result<Checked, Finding> {
    let mut checked = Checked::default();
    let Ok(library) = Library::open(input) else { return Ok(checked) };
    for (module, entry) in library.functions().iter().take(MAX_FUNCTIONS).flat_map(|function| library.load(function)) {
        checked.instructions += size(&module);
        checked.agreements += usize::from(translate(module, &entry, input, Options::default())?.is_some());
    }
    Ok(checked)
}

pub(crate) fn case(input: &[u8]) -> Result<Checked, Finding> {
    let folder = tempfile::tempdir().map_err(Finding::new)?;
    let path = folder.path().join(Case::FILE_NAME);
    fs::write(&path, input).and_then(|()| fs::write(path.with_file_name("data.bin"), [7; 64])).map_err(Finding::new)?;
    let Ok(mut case) = Case::read(&path) else { return Ok(Checked::default()) };
    case.module = ModuleSource::Corpus("mlx".to_owned());
    let copy = case.write(&folder.path().join("copy")).and_then(|path| Case::read(&path)).map_err(Finding::new)?;
    if copy != case {
        return Err(Finding::new("the case changes when it is written and read back"));
    }
    let module = airlift_air::read(CASE_MODULE.as_bytes()).map_err(Finding::new)?;
    let (entry, mut options) = (Entry::decode(&module, None).map_err(Finding::new)?, Options::default());
    options.constants.clone_from(&case.launch.constants);
    let limits = options.profile.limits.clone();
    let checked = Checked { instructions: size(&module), ..Checked::default() };
    let shader = translate(module, &entry, input, options)?;
    let plan = shader.and_then(|shader| airdiff_vulkan::plan(&shader.reflection, &case.launch, &limits).ok());
    Ok(Checked { agreements: plan.is_some().into(), ..checked })
}
