//! What a row keeps of a wrong result.

use std::ops::Range;
use std::{fmt, iter};

use serde::{Deserialize, Serialize};

use crate::hash::hex;
use crate::layout::Place;
use crate::{Image, Layout, Scalar, Surface};

/// The bytes that are kept start at a multiple of this, and so at the start of any scalar or vector.
const ALIGNMENT: usize = 16;
/// The most bytes that are kept.
const WINDOW_BYTES: usize = 64;
/// How many values are spelled out before the first wrong one, and how many from it on.
const VALUES_BEFORE: usize = 3;
const VALUES_FROM_FIRST: usize = 6;
/// A word of no known type is also shown as a float if it has an everyday magnitude, as a small integer does not.
const EVERYDAY_FLOATS: Range<f32> = 1e-9..1e9;

/// The first wrong byte of a result, and what lies around it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Difference {
    /// The buffer's Metal index, or the number of another [`Surface`].
    pub buffer: u32,
    /// The place, from the start of the buffer's bytes.
    pub offset: u64,
    /// Metal's name for the buffer's element type, where it is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub type_name: Option<String>,
    /// Where `expected` and `actual` start: a multiple of 16.
    pub start: u64,
    /// The expected bytes, in hexadecimal.
    pub expected: String,
    /// The actual bytes, in hexadecimal.
    pub actual: String,
    /// The values among those bytes that lie nearest to the wrong one. Release 0.1.0 stored none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<Value>,
    /// The pictures that lie beside the finding's case, if there are any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pictures: Option<Pictures>,
    /// What those pictures are drawn from, until the row is stored.
    #[serde(skip)]
    pub slices: Option<Box<Slices>>,
}

/// One value of a result, as it should be and as it is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Value {
    /// Where it starts, from the start of the buffer's bytes.
    pub offset: u64,
    /// Its size.
    pub bytes: u64,
    /// Such as `lights[2].colour.y` or `pixel (3, 1), red`. It is empty if only the offset is known.
    pub name: String,
    /// What it should be.
    pub expected: String,
    /// What it is.
    pub actual: String,
}

/// What the pictures of a wrong image have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pictures {
    /// Their width and height. The samples of a pixel lie side by side.
    pub size: [u32; 2],
    /// Where the first wrong value is in them.
    pub at: [u32; 2],
}

impl Pictures {
    /// The files, in a finding's folder.
    pub const FILE_NAMES: [&str; 3] = ["expected.png", "actual.png", "difference.png"];
}

/// Both versions of the slice of an image that has the first wrong value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slices {
    /// The whole image.
    pub image: Image,
    /// The expected bytes of the slice.
    pub expected: Vec<u8>,
    /// Its actual bytes.
    pub actual: Vec<u8>,
}

impl Difference {
    /// The difference at `offset` between two versions of a whole surface.
    pub fn new(buffer: u32, offset: usize, expected: &[u8], actual: &[u8], layout: &Layout<'_>) -> Self {
        // One step back, so that a report can show what comes before the difference.
        let start = (offset - offset % ALIGNMENT).saturating_sub(ALIGNMENT);
        let window = |bytes: &[u8]| {
            let rest = bytes.get(start..).unwrap_or_default();
            hex(&rest[..rest.len().min(WINDOW_BYTES)])
        };
        let slices = layout.image_at(offset).and_then(|image| {
            let range = image.slice(image.texel_at(offset)?.slice);
            let expected = expected.get(range.clone())?.to_vec();
            Some(Box::new(Slices { image, expected, actual: actual.get(range)?.to_vec() }))
        });
        let mut difference = Self {
            buffer,
            offset: offset as u64,
            type_name: None,
            start: start as u64,
            expected: window(expected),
            actual: window(actual),
            values: Vec::new(),
            pictures: None,
            slices,
        };
        difference.values = difference.read_as(layout);
        difference
    }

    /// Its values. If it was stored without any, its bytes are read by `layout`, or else by its type's name.
    pub fn values_or(&self, layout: Option<Layout<'_>>) -> Vec<Value> {
        if !self.values.is_empty() {
            return self.values.clone();
        }
        let by_type_name = || Layout::of_numbers(self.type_name.as_deref().and_then(Scalar::named));
        self.read_as(&layout.unwrap_or_else(by_type_name))
    }

    /// Whether a value holds the first wrong byte.
    pub fn is_in(&self, value: &Value) -> bool {
        self.offset.checked_sub(value.offset).is_some_and(|within| within < value.bytes)
    }

    /// The expected and the actual bits of a value, in hexadecimal.
    pub fn bits(&self, value: &Value) -> [String; 2] {
        let range = value.offset as usize..value.offset.saturating_add(value.bytes) as usize;
        [&self.expected, &self.actual].map(|hex| self.bytes(hex, &range).map(|it| as_bits(&it)).unwrap_or_default())
    }

    /// Where the first wrong value is, and what it is, such as `target 0, pixel (3, 1), red: 0.5`.
    pub fn symptom(&self) -> String {
        let surface = Surface::of(self.buffer);
        let Some(Value { offset, name, actual, .. }) = self.first_wrong() else {
            return format!("{surface} at byte {}: another value", self.offset);
        };
        match surface {
            _ if name.is_empty() => format!("{surface} at byte {offset}: {actual}"),
            // An item of `expect` goes by the offset.
            Surface::Buffer(_) => format!("{surface} at byte {offset}, {name}: {actual}"),
            Surface::Texture(_) | Surface::Target(_) | Surface::Depth | Surface::Stencil | Surface::Output(_) => {
                format!("{surface}, {name}: {actual}")
            }
        }
    }

    fn first_wrong(&self) -> Option<Value> {
        self.values_or(None).into_iter().find(|value| self.is_in(value))
    }

    fn read_as(&self, layout: &Layout<'_>) -> Vec<Value> {
        let is_kept = |place: &Place| self.bytes(&self.expected, &place.range).is_some();
        // The end of a buffer may cut a value off.
        let place_at = |offset| [layout.place_at(offset), Place::byte(offset)].into_iter().find(is_kept);
        let first = || place_at(self.offset as usize);
        let backwards = iter::successors(first(), |place| place_at(place.range.start.checked_sub(1)?));
        let mut places: Vec<Place> = backwards.skip(1).take(VALUES_BEFORE).collect();
        places.reverse();
        places.extend(iter::successors(first(), |place| place_at(place.range.end)).take(VALUES_FROM_FIRST));

        let value = |place: Place| {
            let read = |hex| self.bytes(hex, &place.range).map_or("nothing".to_owned(), |it| spell(&place, &it));
            Value {
                offset: place.range.start as u64,
                bytes: place.range.len() as u64,
                expected: read(&self.expected),
                actual: read(&self.actual),
                name: place.name,
            }
        };
        places.into_iter().map(value).collect()
    }

    /// Some bytes of the surface, if they were kept. A stored row may hold any numbers and any text.
    fn bytes(&self, hex: &str, range: &Range<usize>) -> Option<Vec<u8>> {
        let byte_at = |offset: usize| {
            let digits = hex.get(offset.checked_sub(self.start as usize)?.checked_mul(2)?..)?.get(..2)?;
            u8::from_str_radix(digits, 16).ok()
        };
        if range.is_empty() { None } else { range.clone().map(byte_at).collect() }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.symptom())?;
        match self.first_wrong() {
            Some(value) => write!(f, ", expected {}", value.expected),
            None => Ok(()),
        }
    }
}

/// A little-endian number in hexadecimal.
fn as_bits(bytes: &[u8]) -> String {
    hex(&bytes.iter().rev().copied().collect::<Vec<_>>())
}

fn spell(place: &Place, bytes: &[u8]) -> String {
    match (place.scalar, place.full_scale) {
        (Some(scalar), Some(full_scale)) => format!("{}/{full_scale}", scalar.spell(bytes)),
        // Two NaNs differ only in their bits.
        (Some(scalar), None) if scalar.value(bytes).is_nan() => format!("NaN (0x{})", as_bits(bytes)),
        (Some(scalar), None) => scalar.spell(bytes),
        (None, _) => match bytes.try_into().map(f32::from_le_bytes) {
            Ok(float) if EVERYDAY_FLOATS.contains(&float.abs()) => format!("0x{} (float {float:?})", as_bits(bytes)),
            _ => format!("0x{}", as_bits(bytes)),
        },
    }
}
