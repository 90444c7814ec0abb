//! Spells what a launch needs as options of airlift's command line.

use airdiff_case::FloatFormat;
use airlift::Options;
use airlift_air::entry::FunctionConstant;
use airlift_air::ir::{Module, Type};

use crate::Subject;

/// The options that select the function and fold the constants.
pub(super) fn for_airlift(subject: &Subject, options: &Options) -> Vec<String> {
    let mut words = Vec::new();
    if subject.shares_its_module() {
        // With `=`, a name that starts with a dash is not taken for an option.
        words.push(format!("--entry={}", subject.symbol()));
    }
    for constant in &subject.entry.constants {
        let given = options.constants.get(&constant.index);
        if let Some(value) = given.and_then(|bytes| value_text(&subject.module, constant, bytes)) {
            words.extend(["--constant".to_owned(), format!("{}={value}", constant.index)]);
        }
    }
    words
}

/// The option that fixes the size of threadgroups.
pub(super) fn local([x, y, z]: [u32; 3]) -> Vec<String> {
    vec!["--local".to_owned(), format!("{x},{y},{z}")]
}

/// The value as `--constant` takes it. One that has no exact spelling is left to a specialization constant.
fn value_text(module: &Module, constant: &FunctionConstant, bytes: &[u8]) -> Option<String> {
    let (element, count) = module.types.elements(module.globals[constant.global].ty);
    let size = module.types.layout(element).store_size as usize;
    let mut parts = Vec::new();
    for chunk in bytes.get(..size * count as usize)?.chunks(size) {
        let bits = chunk.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        parts.push(match module.types[element] {
            Type::Int(_) if constant.type_name.starts_with("bool") && bits > 1 => return None,
            Type::Int(_) => format!("{bits:#x}"),
            Type::Half => float_text(FloatFormat::Half, bits)?,
            Type::BFloat => float_text(FloatFormat::BFloat, bits)?,
            Type::Float => float_text(FloatFormat::Float, bits)?,
            _ => return None,
        });
    }
    Some(parts.join(","))
}

/// Text would lose the payload of a NaN.
fn float_text(format: FloatFormat, bits: u64) -> Option<String> {
    let value = format.decode(bits as u32);
    (!value.is_nan()).then(|| format!("{value:?}"))
}
