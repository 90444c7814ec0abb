//! Decodes the bytes around a difference as the buffer's elements.

use airdiff_case::{Difference, Scalar};
use serde::Serialize;

/// How many elements are shown before the first wrong one, and how many from it on.
const BEFORE: u64 = 3;
const FROM_FIRST: u64 = 6;

/// The elements near a difference.
#[derive(Debug, Serialize)]
pub(crate) struct Values<'a> {
    /// The type that the bytes are read as.
    type_name: &'a str,
    elements: Vec<Element>,
}

/// One element, as it should be and as it is.
#[derive(Debug, Serialize)]
struct Element {
    offset: u64,
    expected: String,
    actual: String,
    expected_bits: String,
    actual_bits: String,
    differs: bool,
    /// Whether it holds the first wrong byte.
    first: bool,
}

fn show(scalar: Scalar, bits: u64) -> String {
    match scalar {
        Scalar::Unsigned { .. } => bits.to_string(),
        Scalar::Signed { bytes } => {
            // Shifting up and back extends the sign.
            let spare_bits = 64 - 8 * bytes;
            ((bits << spare_bits) as i64 >> spare_bits).to_string()
        }
        Scalar::Float(format) => format!("{:?}", format.decode(bits as u32)),
    }
}

fn show_bits(scalar: Scalar, bits: u64) -> String {
    format!("{bits:0digits$x}", digits = 2 * scalar.bytes())
}

/// The elements near a difference. A struct, or a buffer of unknown type, is read as 32-bit words.
pub(crate) fn decode(difference: &Difference) -> Values<'_> {
    let declared = difference.type_name.as_deref().and_then(|name| Some((name, Scalar::named(name)?)));
    let (type_name, scalar) = declared.unwrap_or(("32-bit words", Scalar::Unsigned { bytes: 4 }));
    let size = scalar.bytes();
    let first_wrong = difference.offset / size as u64;
    let shown = first_wrong.saturating_sub(BEFORE)..first_wrong.saturating_add(FROM_FIRST);

    let mut elements = Vec::new();
    let pairs = numbers(&difference.expected, size).zip(numbers(&difference.actual, size));
    for (position, (expected, actual)) in pairs.enumerate() {
        let offset = difference.start.saturating_add((position * size) as u64);
        let index = offset / size as u64;
        if shown.contains(&index) {
            elements.push(Element {
                offset,
                expected: show(scalar, expected),
                actual: show(scalar, actual),
                expected_bits: show_bits(scalar, expected),
                actual_bits: show_bits(scalar, actual),
                differs: expected != actual,
                first: index == first_wrong,
            });
        }
    }
    Values { type_name, elements }
}

/// The little-endian numbers of `size` bytes in hexadecimal text. The last may be short.
fn numbers(hex: &str, size: usize) -> impl Iterator<Item = u64> {
    hex.as_bytes().chunks(2 * size).map(|digits| {
        let mut number = 0;
        for pair in digits.chunks(2).rev() {
            // A damaged row still gets its page.
            let byte = str::from_utf8(pair).ok().and_then(|pair| u64::from_str_radix(pair, 16).ok());
            number = number << 8 | byte.unwrap_or(0);
        }
        number
    })
}
