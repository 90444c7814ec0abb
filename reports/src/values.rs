//! Decodes the bytes around a difference as the buffer's elements.

use airdiff_case::Difference;
use half::{bf16, f16};
use serde::Serialize;

/// One element, as it should be and as it is.
#[derive(Debug, Serialize)]
pub(crate) struct Element {
    offset: u64,
    index: u64,
    expected: String,
    actual: String,
    expected_bits: String,
    actual_bits: String,
    differs: bool,
    first: bool,
}

#[derive(Clone, Copy)]
enum Scalar {
    Unsigned(usize),
    Signed(usize),
    Half,
    BFloat,
    Float,
}

impl Scalar {
    /// The scalar of a Metal type such as `packed_half3` or `atomic_int`.
    fn named(name: &str) -> Option<Self> {
        let name = name.trim_start_matches("metal::").trim_start_matches("packed_").trim_start_matches("atomic_");
        Some(match name.trim_end_matches(['2', '3', '4', 'x']) {
            "float" => Self::Float,
            "half" => Self::Half,
            "bfloat" | "bfloat16_t" => Self::BFloat,
            "bool" | "uchar" => Self::Unsigned(1),
            "ushort" => Self::Unsigned(2),
            "uint" => Self::Unsigned(4),
            "ulong" => Self::Unsigned(8),
            "char" => Self::Signed(1),
            "short" => Self::Signed(2),
            "int" => Self::Signed(4),
            "long" => Self::Signed(8),
            _ => return None,
        })
    }

    fn size(self) -> usize {
        match self {
            Self::Unsigned(size) | Self::Signed(size) => size,
            Self::Half | Self::BFloat => 2,
            Self::Float => 4,
        }
    }

    fn show(self, bits: u64) -> String {
        match self {
            Self::Unsigned(_) => bits.to_string(),
            Self::Signed(size) => ((bits << (64 - 8 * size)) as i64 >> (64 - 8 * size)).to_string(),
            Self::Half => format!("{:?}", f16::from_bits(bits as u16).to_f32()),
            Self::BFloat => format!("{:?}", bf16::from_bits(bits as u16).to_f32()),
            Self::Float => format!("{:?}", f32::from_bits(bits as u32)),
        }
    }
}

/// The name of the type that the bytes are read as, and the elements near the difference. A struct, or a
/// buffer of unknown type, is read as 32-bit words.
pub(crate) fn decode(difference: &Difference) -> (&str, Vec<Element>) {
    let named = difference.type_name.as_deref().and_then(|name| Some((name, Scalar::named(name)?)));
    let (name, scalar) = named.unwrap_or(("32-bit words", Scalar::Unsigned(4)));
    let size = scalar.size();
    let pairs = numbers(&difference.expected, size).zip(numbers(&difference.actual, size));
    let elements = pairs.enumerate().map(|(position, (expected, actual))| {
        let offset = difference.start.saturating_add((position * size) as u64);
        let bits = |bits: u64| format!("{bits:0width$x}", width = 2 * size);
        Element {
            offset,
            index: offset / size as u64,
            expected: scalar.show(expected),
            actual: scalar.show(actual),
            expected_bits: bits(expected),
            actual_bits: bits(actual),
            differs: expected != actual,
            first: offset / size as u64 == difference.offset / size as u64,
        }
    });
    let first = difference.offset / size as u64;
    (name, elements.filter(|it| (first.saturating_sub(3)..first.saturating_add(6)).contains(&it.index)).collect())
}

/// The little-endian numbers in hexadecimal text. The last may be short.
fn numbers(hex: &str, size: usize) -> impl Iterator<Item = u64> {
    let byte = |pair: &[u8]| str::from_utf8(pair).ok().and_then(|pair| u64::from_str_radix(pair, 16).ok());
    hex.as_bytes()
        .chunks(2 * size)
        .map(move |it| it.chunks(2).rev().fold(0, |sum, pair| sum << 8 | byte(pair).unwrap_or(0)))
}
