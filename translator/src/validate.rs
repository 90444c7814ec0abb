//! Checks output with spirv-tools.

use crate::error::Result;

/// The validator's complaint, if it has one.
#[cfg(feature = "validate")]
pub(crate) fn complaint(words: &[u32]) -> Result<Option<String>> {
    use spirv_tools::TargetEnv;
    use spirv_tools::val::Validator;
    use spirv_tools::val::compiled::CompiledValidator;

    thread_local!(static VALIDATOR: CompiledValidator = CompiledValidator::with_env(TargetEnv::Vulkan_1_2));
    let verdict = VALIDATOR.with(|validator| validator.validate(words, None));
    Ok(verdict.err().map(|error| match &error.diagnostic {
        Some(diagnostic) => format!("{} {}", diagnostic.message.trim(), diagnostic.notes.trim()).trim_end().to_owned(),
        None => error.to_string(),
    }))
}

#[cfg(not(feature = "validate"))]
pub(crate) fn complaint(_: &[u32]) -> Result<Option<String>> {
    Err(crate::Error::unsupported("validation without the crate's `validate` feature"))
}
