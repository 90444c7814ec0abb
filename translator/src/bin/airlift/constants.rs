//! `--constant`: text, which becomes bytes once a function has said what type the constant has.

use std::fmt;
use std::str::FromStr;

use airlift_air::FloatFormat;
use airlift_air::entry::FunctionConstant;
use airlift_air::ir::{Module, Type};

use crate::error::Refusal;

/// One `INDEX=VALUE`. The value of a vector has commas between its elements.
#[derive(Clone, Debug)]
pub struct Constant {
    pub index: u32,
    value: String,
}

impl FromStr for Constant {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str = "expected an index and a value, such as 3=true or 0=1.5,2";
        let (index, value) = text.split_once('=').ok_or(EXPECTED)?;
        let index = index.trim().parse().map_err(|_| EXPECTED)?;
        Ok(Self { index, value: value.into() })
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
        let mismatch = || Refusal::Constant {
            index: self.index,
            name: declared.name.clone(),
            type_name: declared.type_name.clone(),
            value: self.value.clone(),
        };
        if self.value.split(',').count() != count as usize {
            return Err(mismatch());
        }
        let mut bytes = Vec::new();
        for part in self.value.split(',') {
            let bits = scalar(part.trim(), &module.types[element], &declared.type_name).ok_or_else(mismatch)?;
            bytes.extend(bits.to_le_bytes().into_iter().take(size));
        }
        Ok(bytes)
    }
}

/// The bits of one element, if the text is a value of its type. `type_name` is Metal's, such as `uint2`.
fn scalar(text: &str, ty: &Type, type_name: &str) -> Option<u64> {
    match *ty {
        Type::Int(width) => integer(text, width, type_name),
        Type::Half => float(text, FloatFormat::Half),
        Type::BFloat => float(text, FloatFormat::BFloat),
        Type::Float => float(text, FloatFormat::Float),
        _ => None,
    }
}

fn float(text: &str, format: FloatFormat) -> Option<u64> {
    let bits = match format {
        FloatFormat::Half | FloatFormat::BFloat => format.encode_double(text.parse().ok()?),
        FloatFormat::Float => format.encode(text.parse().ok()?),
    };
    // A number that is too large for its type becomes an infinity, which has to be asked for by name.
    let overflowed = format.decode(bits).is_infinite() && !text.to_lowercase().contains("inf");
    (!overflowed).then_some(bits.into())
}

/// Hexadecimal gives the bits. A decimal number has to be in the range of its type, where that is known.
fn integer(text: &str, width: u32, type_name: &str) -> Option<u64> {
    let hex_digits = text.strip_prefix("0x");
    let value = match (text, hex_digits) {
        ("true", _) => 1,
        ("false", _) => 0,
        (_, Some(digits)) => i128::from_str_radix(digits, 16).ok()?,
        (_, None) => text.parse().ok()?,
    };
    let signed_end = 1i128 << (width - 1);
    let unsigned_end = 1i128 << width;
    // LLVM's integers have no sign, so only Metal's name for the type tells the range.
    let element_name = type_name.trim_end_matches(|c: char| c.is_ascii_digit());
    let range = match element_name {
        "bool" => 0..2,
        _ if hex_digits.is_some() => 0..unsigned_end,
        "uchar" | "ushort" | "uint" | "ulong" => 0..unsigned_end,
        "char" | "short" | "int" | "long" => -signed_end..signed_end,
        _ => -signed_end..unsigned_end,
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
        assert_eq!(scalar("1.00048829", &Type::Half, "half"), Some(0x3c01));
        assert_eq!(scalar("70000", &Type::Half, "half"), None);
        assert_eq!(scalar("-inf", &Type::Float, "float"), Some(0xff80_0000));
    }
}
