//! What the page of a finding shows of a wrong result: the values around it, and pictures.

use airdiff_case::{Difference, Layout, Pictures, Surface, Value};
use serde::Serialize;

use super::replays::Replay;

#[derive(Serialize)]
pub(super) struct Values {
    /// Such as `target 0`.
    surface: String,
    /// The first wrong value in one line.
    first: String,
    rows: Vec<Shown>,
    pictures: Option<ShownPictures>,
}

#[derive(Serialize)]
struct Shown {
    value: Value,
    /// The expected and the actual ones.
    bits: [String; 2],
    is_first: bool,
}

#[derive(Serialize)]
struct ShownPictures {
    files: [String; 3],
    size: [u32; 2],
    /// The left, top, width and height of the wrong pixel, in percent.
    mark: [f64; 4],
}

impl Values {
    pub fn of(difference: &Difference, replay: Option<&Replay>) -> Self {
        let surface = Surface::of(difference.buffer);
        // A row of release 0.1.0 has only bytes. Its case still says what the pixels of an image are.
        let mut named = difference.clone();
        named.values = difference.values_or(replay.and_then(|replay| Layout::of_images(&replay.case.launch, surface)));
        let shown =
            |value: &Value| Shown { bits: named.bits(value), is_first: named.is_in(value), value: value.clone() };
        let pictures = replay.filter(|replay| replay.has_pictures).zip(difference.pictures);
        Self {
            surface: surface.to_string(),
            first: named.to_string(),
            rows: named.values.iter().map(shown).collect(),
            pictures: pictures.map(|(replay, pictures)| ShownPictures::new(&replay.folder, pictures)),
        }
    }
}

impl ShownPictures {
    fn new(folder: &str, Pictures { size, at }: Pictures) -> Self {
        let [width, height] = size.map(|pixels| 100.0 / f64::from(pixels.max(1)));
        Self {
            files: Pictures::FILE_NAMES.map(|name| format!("{folder}/{name}")),
            size,
            mark: [f64::from(at[0]) * width, f64::from(at[1]) * height, width, height],
        }
    }
}
