//! Checks output with spirv-tools.

use crate::error::{Error, Result};

/// Refuses a module with more than one block for every 32 instructions of the budget. The time that
/// spirv-tools takes grows with the square of the blocks, and so does that of many drivers.
pub(crate) fn check_blocks(words: &[u32], budget: usize) -> Result<()> {
    const HEADER_WORDS: usize = 5;
    const LABEL: u32 = 2 << 16 | rspirv::spirv::Op::Label as u32;
    let next = |&at: &usize| Some(at + (words.get(at)? >> 16).max(1) as usize);
    let blocks = std::iter::successors(Some(HEADER_WORDS), next).filter(|&at| words.get(at) == Some(&LABEL)).count();
    match budget / 32 {
        most if blocks > most => {
            Err(Error::limit(format_args!("the output has more than {most} blocks, by the budget")))
        }
        _ => Ok(()),
    }
}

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
    Err(Error::unsupported("validation without the crate's `validate` feature"))
}
