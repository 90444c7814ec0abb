//! Translates one function into one file.

use std::path::{Path, PathBuf};

use airlift::Function;
use airlift_files::SPIRV;

use crate::arguments::Arguments;
use crate::error::{Error, Result};
use crate::output::Pending;
use crate::translate::{Translated, Translator};
use crate::{input, output, repro, terminal};

pub fn run(arguments: &Arguments) -> Result<()> {
    let out = output_path(arguments)?;
    output::claim_all(arguments, &[(out.clone(), SPIRV)])?;
    let fail = |function: Option<Function<'_>>, error: &Error| leave_repro(arguments, function, error, &out);
    let library = input::open(arguments.input()).inspect_err(|error| fail(None, error))?;
    let function = input::select_one(&library, arguments).inspect_err(|error| fail(None, error))?;
    translate(arguments, function, &out).inspect_err(|error| fail(Some(function), error))
}

/// After a failure there is a repro bundle, and no earlier SPIR-V that a build could take for the result.
fn leave_repro(arguments: &Arguments, function: Option<Function<'_>>, error: &Error, out: &Path) {
    output::remove_stale_spirv(out);
    match repro::write(arguments, function, error) {
        Ok(bundle) => terminal::note(format_args!("wrote repro {}", bundle.display())),
        Err(error) => terminal::note(format_args!("no repro bundle: {error}")),
    }
}

fn output_path(arguments: &Arguments) -> Result<PathBuf> {
    match &arguments.output {
        Some(path) => Ok(path.clone()),
        None if input::is_standard_input(arguments.input()) => Err(Error::OutputNeeded),
        None => Ok(arguments.input().with_extension("vk.spv")),
    }
}

fn translate(arguments: &Arguments, function: Function<'_>, out: &Path) -> Result<()> {
    let translator = Translator::new(arguments)?;
    let Translated { shader, meta } =
        translator.translate(function).map_err(|refusal| input::refused(arguments, function, refusal))?;
    for given in &arguments.constants {
        if !shader.reflection.function_constants.iter().any(|declared| declared.index == given.index) {
            terminal::note(format_args!("warning: {} has no function constant {}", function.name(), given.index));
        }
    }
    for complaint in &shader.escalations {
        terminal::note(format_args!("warning: a bug in airlift made it take another tier: {complaint}"));
    }
    // Started first, so that a bad path for the reflection leaves no SPIR-V without it.
    let meta_file = arguments.emit_meta.as_deref().map(Pending::create).transpose()?;
    output::write_spirv(out, &shader.spirv)?;
    if let (Some(path), Some(mut file), Some(meta)) = (&arguments.emit_meta, meta_file, meta) {
        file.write(format!("{:#}\n", meta.json()).as_bytes())?;
        file.finish()?;
        terminal::say(format_args!("wrote reflection {}", path.display()));
    }
    terminal::say(format_args!("wrote {} ({}); {}", out.display(), shader.reflection.tier, translator.pass_message()));
    Ok(())
}
