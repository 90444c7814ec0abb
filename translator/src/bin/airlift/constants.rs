//! `--constant`: text, which becomes bytes once a function has said what type the constant has.

use std::fmt;
use std::str::FromStr;

use airlift_air::entry::FunctionConstant;
use airlift_air::ir::{Module, Type};
use half::{bf16, f16};

use crate::error::Refusal;

#[derive(Clone, Debug)]
pub struct Constant {
    pub index: u32,
    value: String,
}

impl FromStr for Constant {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse =
            |(index, value): (&str, &str)| Some(Self { index: index.trim().parse().ok()?, value: value.into() });
        text.split_once('=').and_then(parse).ok_or("expected an index and a value, such as 3=true or 0=1.5,2")
    }
}

impl fmt::Display for Constant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.index, self.value)
    }
}

impl Constant {
    /// The little-endian bytes of the value, as the type of `declared`.
    pub fn bytes(&self, module: &Module, declared: &FunctionConstant) -> Result<Vec<u8>, Refusal> {
        let (element, count) = module.types.elements(module.globals[declared.global].ty);
        let size = module.types.layout(element).store_size as usize;
        let parts = self.value.split(',').map(|part| scalar(part.trim(), &module.types[element], &declared.type_name));
        match parts.collect::<Option<Vec<u64>>>() {
            Some(parts) if parts.len() == count as usize => {
                Ok(parts.into_iter().flat_map(|bits| bits.to_le_bytes().into_iter().take(size)).collect())
            }
            _ => Err(Refusal::Constant {
                index: self.index,
                name: declared.name.clone(),
                type_name: declared.type_name.clone(),
                value: self.value.clone(),
            }),
        }
    }
}

fn scalar(text: &str, ty: &Type, type_name: &str) -> Option<u64> {
    // A number that is too large for its type parses as an infinity, which has to be asked for by name.
    let float = |bits: u64, is_infinite: bool| (!is_infinite || text.to_lowercase().contains("inf")).then_some(bits);
    match *ty {
        Type::Int(bits) => integer(text, bits, type_name),
        Type::Half => text.parse().ok().map(f16::from_f64).and_then(|x| float(x.to_bits().into(), x.is_infinite())),
        Type::BFloat => text.parse().ok().map(bf16::from_f64).and_then(|x| float(x.to_bits().into(), x.is_infinite())),
        Type::Float => text.parse::<f32>().ok().and_then(|x| float(x.to_bits().into(), x.is_infinite())),
        _ => None,
    }
}

/// Hexadecimal gives the bits. A decimal number has to be in the range of its type, where that is known.
fn integer(text: &str, bits: u32, type_name: &str) -> Option<u64> {
    let (half, whole) = (1i128 << (bits - 1), 1i128 << bits);
    let value = match (text, text.strip_prefix("0x")) {
        ("true", _) => 1,
        ("false", _) => 0,
        (_, Some(digits)) => i128::from_str_radix(digits, 16).ok()?,
        _ => text.parse().ok()?,
    };
    let range = match type_name.trim_end_matches(|c: char| c.is_ascii_digit()) {
        "bool" => 0..2,
        _ if text.starts_with("0x") => 0..whole,
        "uchar" | "ushort" | "uint" | "ulong" => 0..whole,
        "char" | "short" | "int" | "long" => -half..half,
        _ => -half..whole,
    };
    range.contains(&value).then_some(value as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_fit_their_types() {
        assert_eq!(integer("true", 8, "bool"), Some(1));
        assert_eq!(integer("2", 8, "bool"), None);
        assert_eq!(integer("-128", 8, "char2").map(|bits| bits as u8), Some(0x80));
        assert_eq!(integer("128", 8, "char"), None);
        assert_eq!(integer("0x80", 8, "char"), Some(0x80));
        assert_eq!(integer("-1", 32, "uint"), None);
        assert_eq!(integer("18446744073709551615", 64, "ulong"), Some(u64::MAX));
        assert_eq!(scalar("1.5", &Type::Half, "half"), Some(0x3e00));
        assert_eq!(scalar("70000", &Type::Half, "half"), None);
        assert_eq!(scalar("-inf", &Type::Float, "float"), Some(0xff80_0000));
    }
}
