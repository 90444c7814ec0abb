//! The spelling of types and of constants.

use super::attributes::{parse_described, print_described};
use crate::lir::types::{Ty, Type, Types};

pub(super) fn print_type(types: &Types, ty: Ty) -> String {
    match &types[ty] {
        Type::Void => "void".to_owned(),
        Type::Bool => "bool".to_owned(),
        Type::U32 => "u32".to_owned(),
        Type::U64 => "u64".to_owned(),
        Type::F32 => "f32".to_owned(),
        Type::Tuple(members) => print_types(types, members),
        Type::Image(image) => print_described(image),
        Type::Sampler => "sampler".to_owned(),
    }
}

/// `(u32, f32)`.
pub(super) fn print_types(types: &Types, list: &[Ty]) -> String {
    let names: Vec<String> = list.iter().map(|&ty| print_type(types, ty)).collect();
    format!("({})", names.join(", "))
}

pub(super) fn parse_scalar_type(text: &str) -> Option<Ty> {
    match text.trim() {
        "bool" => Some(Ty::BOOL),
        "u32" => Some(Ty::U32),
        "u64" => Some(Ty::U64),
        "f32" => Some(Ty::F32),
        _ => None,
    }
}

pub(super) fn parse_types(text: &str) -> Option<Vec<Ty>> {
    text.strip_prefix('(')?.strip_suffix(')')?.split_terminator(',').map(parse_scalar_type).collect()
}

pub(super) fn parse_type(types: &mut Types, text: &str) -> Option<Ty> {
    if text == "sampler" {
        Some(Ty::SAMPLER)
    } else if let Some(members) = parse_types(text) {
        Some(types.of_results(&members))
    } else if let Some((image, "")) = parse_described(text) {
        Some(types.image(image))
    } else {
        parse_scalar_type(text)
    }
}

/// Integers from here on are mostly masks and addresses, which read better in hexadecimal.
const LEAST_HEXADECIMAL: u64 = 1 << 15;

pub(super) fn print_constant(ty: Ty, bits: u64) -> String {
    let integer = || if bits < LEAST_HEXADECIMAL { bits.to_string() } else { format!("{bits:#x}") };
    match ty {
        Ty::BOOL => (bits != 0).to_string(),
        Ty::U64 => integer() + "u64",
        Ty::F32 => match f32::from_bits(bits as u32) {
            // Rust's spelling would lose the sign and the payload.
            nan if nan.is_nan() => format!("nan({bits:#x})"),
            // This has enough digits to read back exactly, and never looks like an integer.
            number => format!("{number:?}"),
        },
        _ => integer(),
    }
}

pub(super) fn parse_constant(text: &str) -> Option<(Ty, u64)> {
    if let Ok(truth) = text.parse::<bool>() {
        return Some((Ty::BOOL, truth.into()));
    }
    let (ty, bits) = if let Some(digits) = text.strip_suffix("u64") {
        (Ty::U64, parse_integer(digits)?)
    } else if let Some(payload) = text.strip_prefix("nan(") {
        (Ty::F32, parse_integer(payload.strip_suffix(')')?)?)
    } else if let Some(integer) = parse_integer(text) {
        (Ty::U32, integer)
    } else {
        (Ty::F32, text.parse::<f32>().ok()?.to_bits().into())
    };
    (bits <= ty.all_ones()).then_some((ty, bits))
}

fn parse_integer(text: &str) -> Option<u64> {
    match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    }
}
