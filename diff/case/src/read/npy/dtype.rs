//! The layout of one item of a NumPy array, as far as its size and byte order go.

use serde::Deserialize;
use serde_json::Value;

use super::error::Error;

/// Parts of one layout that follow each other: one number, the elements of an array, or one record.
pub(super) struct Layout {
    pub bytes: usize,
    part: Part,
}

enum Part {
    /// Bytes that are in a GPU's order already.
    Little,
    /// Big-endian numbers of this size.
    Big(usize),
    /// Records with these fields.
    Records(Vec<Layout>),
}

impl Layout {
    pub fn of(descr: &Value) -> Result<Self, Error> {
        let layout = match descr {
            Value::String(text) => Self::of_plain(text),
            Value::Array(fields) => Self::of_record(fields),
            _ => None,
        };
        layout.ok_or_else(|| Error::Dtype(descr.to_string()))
    }

    fn of_plain(text: &str) -> Option<Self> {
        let (kind, size) = text.trim_start_matches(['<', '>', '|', '=']).split_at_checked(1)?;
        let bytes: usize = size.parse().ok()?;
        let number_bytes = match kind {
            "i" | "u" | "f" => bytes,
            // A complex number is two floats.
            "c" => bytes / 2,
            // `V` is how NumPy stores padding, and types that it lacks, such as bfloat16.
            "b" | "S" | "V" => 1,
            _ => return None,
        };
        let is_big = text.starts_with('>') && number_bytes > 1;
        Some(Self { bytes, part: if is_big { Part::Big(number_bytes) } else { Part::Little } })
    }

    fn of_record(fields: &[Value]) -> Option<Self> {
        let mut layouts = Vec::new();
        let mut bytes: usize = 0;
        for field in fields {
            let mut layout = Self::of(field.get(1)?).ok()?;
            if let Some(shape) = field.get(2) {
                layout.bytes = Vec::deserialize(shape).ok()?.into_iter().try_fold(layout.bytes, usize::checked_mul)?;
            }
            bytes = bytes.checked_add(layout.bytes)?;
            layouts.push(layout);
        }
        Some(Self { bytes, part: Part::Records(layouts) })
    }

    /// Reverses each big-endian number in any number of whole items.
    pub fn make_little_endian(&self, items: &mut [u8]) {
        match &self.part {
            Part::Little => {}
            Part::Big(size) => items.chunks_exact_mut(*size).for_each(<[u8]>::reverse),
            Part::Records(fields) => {
                let size: usize = fields.iter().map(|field| field.bytes).sum();
                for record in items.chunks_exact_mut(size.max(1)) {
                    let mut at = 0;
                    for field in fields {
                        field.make_little_endian(&mut record[at..at + field.bytes]);
                        at += field.bytes;
                    }
                }
            }
        }
    }
}
