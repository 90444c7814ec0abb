//! Which files the surfaces of a launch become, and what they are called.

use std::io;

use airdiff_case::{Image, Launch, Scalar, Surface};
use airdiff_interp::Contents;

use super::array::{Array, Bound};
use super::picture;
use crate::Subject;

/// The name of the module that Vulkan ran.
pub(super) const MODULE: &str = "module.spv";

/// Whether a file of this name may be written.
pub(super) fn is_name(name: &str) -> bool {
    let stem = name.strip_suffix(".npy").or(name.strip_suffix(".png")).unwrap_or_default();
    let stem = stem.strip_suffix("-low").or(stem.strip_suffix("-high")).unwrap_or(stem);
    let word = stem.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-');
    name == MODULE || ["buffer", "texture", "target", "depth", "stencil", "output"].contains(&word)
}

/// The name and the contents of each file of a surface. `known` is what the interpreter knows about its bytes.
pub(super) fn of_surface(
    subject: &Subject,
    launch: &Launch,
    surface: Surface,
    bytes: &[u8],
    known: Option<&Contents>,
) -> io::Result<Vec<(String, Vec<u8>)>> {
    let stem = match surface {
        Surface::Buffer(index) => format!("buffer{index}"),
        Surface::Texture(index) => format!("texture{index}"),
        Surface::Target(index) => format!("target{index}"),
        Surface::Depth => "depth".to_owned(),
        Surface::Stencil => "stencil".to_owned(),
        Surface::Output(position) => format!("output{position}"),
    };
    let mut files = Vec::new();
    let mut arrays = Vec::new();
    let levels = Image::levels(launch, surface);
    if levels.last().is_some_and(|last| last.range().end == bytes.len()) {
        for (level, image) in levels.iter().enumerate() {
            let stem = if level == 0 { stem.clone() } else { format!("{stem}-{level}") };
            files.push((format!("{stem}.png"), picture::whole(image, bytes)?));
            arrays.push((stem, Array::of_image(image)));
        }
    } else {
        arrays.push((stem, Array::flat(scalar(subject, launch, surface), bytes.len())));
    }
    for (stem, array) in arrays {
        files.push((format!("{stem}.npy"), array.values(bytes)));
        if let Some(contents) = known.filter(|contents| contents.is_written()) {
            files.push((format!("{stem}-low.npy"), array.bounds(contents, Bound::Low)));
            files.push((format!("{stem}-high.npy"), array.bounds(contents, Bound::High)));
        }
    }
    Ok(files)
}

/// The type of the numbers in a buffer or an output, if that is known.
fn scalar(subject: &Subject, launch: &Launch, surface: Surface) -> Option<Scalar> {
    match surface {
        Surface::Buffer(index) => {
            let scalar = Scalar::named(&subject.buffer_type(index)?)?;
            // The elements start where the buffer is bound, and the array at its first byte.
            launch.binding(index)?.offset.is_multiple_of(scalar.bytes() as u64).then_some(scalar)
        }
        Surface::Output(position) => {
            Some(Scalar::named(&subject.entry.outputs.get(position as usize)?.type_name)?.widened())
        }
        Surface::Texture(_) | Surface::Target(_) | Surface::Depth | Surface::Stencil => None,
    }
}
