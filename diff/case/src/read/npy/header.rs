//! The header of a NumPy file: a Python literal such as `{'descr': '<f4', 'fortran_order': False, 'shape': (3,), }`.
//!
//! The crates that read these bring a general parser of Python, and panic on a shape that overflows. The few forms that
//! NumPy writes differ from JSON only in their spelling, so they are respelled instead.

use serde::Deserialize;
use serde_json::Value;

use super::error::Error;

/// What every `.npy` file starts with.
pub(in crate::read) const MAGIC: &[u8] = b"\x93NUMPY";

#[derive(Deserialize)]
pub(super) struct Header {
    /// The dtype: a string such as `<f4`, or for a record a list of `[name, dtype]` and `[name, dtype, shape]`.
    pub descr: Value,
    pub fortran_order: bool,
    pub shape: Vec<usize>,
}

/// The header of a file, and where its data starts.
pub(super) fn read(file: &[u8]) -> Result<(Header, usize), Error> {
    let (length, rest) = match *file.strip_prefix(MAGIC).ok_or(Error::NotNpy)? {
        [1, _minor, a, b, ref rest @ ..] => (usize::from(u16::from_le_bytes([a, b])), rest),
        [2 | 3, _minor, a, b, c, d, ref rest @ ..] => (u32::from_le_bytes([a, b, c, d]) as usize, rest),
        [] | [1..=3, ..] => return Err(Error::CutOff),
        [version, ..] => return Err(Error::Version(version)),
    };
    let (text, data) = rest.split_at_checked(length).ok_or(Error::CutOff)?;
    Ok((serde_json::from_str(&as_json(&String::from_utf8_lossy(text)))?, file.len() - data.len()))
}

fn as_json(python: &str) -> String {
    let mut json = String::new();
    let mut characters = python.chars();
    while let Some(character) = characters.next() {
        match character {
            '\'' | '"' => {
                let mut text = String::new();
                // Only the name of a field can have an escape, and no name is used.
                while let Some(inner) = characters.next().filter(|&inner| inner != character) {
                    text.extend(if inner == '\\' { characters.next() } else { Some(inner) });
                }
                json += &Value::String(text).to_string();
            }
            '(' => json.push('['),
            ')' | ']' | '}' => {
                json.truncate(json.trim_end().trim_end_matches(',').len());
                json.push(if character == '}' { '}' } else { ']' });
            }
            // Python 2 put this after a long integer.
            'L' => {}
            // That makes `true` of `True`.
            _ => json.push(character.to_ascii_lowercase()),
        }
    }
    json
}
