//! Which files the surfaces of a launch become, and what they are called.

use std::io;

use airdiff_case::{Channels, Draw, Encoding, FloatFormat, Launch, PixelFormat, Scalar, Surface};
use airdiff_interp::Contents;

use super::array::{Array, Bound};
use super::picture::Picture;
use crate::Subject;

/// The name of the module that Vulkan ran.
pub(super) const MODULE: &str = "module.spv";
const STENCIL: PixelFormat = PixelFormat { channels: Channels::R, width: 1, encoding: Encoding::Uint };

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
    let pictures = pictures(launch, surface);
    if pictures.last().is_some_and(|last| last.array().end() == bytes.len()) {
        for (level, picture) in pictures.iter().enumerate() {
            let stem = if level == 0 { stem.clone() } else { format!("{stem}-{level}") };
            files.push((format!("{stem}.png"), picture.png(bytes)?));
            arrays.push((stem, picture.array()));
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

/// The levels of a texture, or the one picture of an attachment.
fn pictures(launch: &Launch, surface: Surface) -> Vec<Picture> {
    let mut pictures = Vec::new();
    if let Surface::Texture(index) = surface
        && let Some(texture) = launch.textures.get(&index)
    {
        let mut start = 0;
        for (level, bytes) in (0..).zip(&texture.levels) {
            pictures.push(Picture {
                start,
                format: texture.format,
                extent: texture.extent(level),
                samples: texture.samples(),
            });
            start += bytes.len();
        }
    } else if let Some(Draw::Fragments(draw)) = &launch.draw {
        let format = match surface {
            Surface::Target(index) => draw.targets.get(&index).map(|target| target.format),
            Surface::Depth => Some(PixelFormat::DEPTH),
            Surface::Stencil => Some(STENCIL),
            Surface::Buffer(_) | Surface::Texture(_) | Surface::Output(_) => None,
        };
        let [width, height] = draw.size;
        pictures.extend(format.map(|format| Picture {
            start: 0,
            format,
            extent: [width, height, 1],
            samples: draw.samples(),
        }));
    }
    pictures
}

/// The type of the numbers in a buffer or an output, if that is known.
fn scalar(subject: &Subject, launch: &Launch, surface: Surface) -> Option<Scalar> {
    match surface {
        Surface::Buffer(index) => {
            let scalar = Scalar::named(&subject.buffer_type(index)?)?;
            // The elements start where the buffer is bound, and the array at its first byte.
            launch.binding(index)?.offset.is_multiple_of(scalar.bytes() as u64).then_some(scalar)
        }
        // An output is stored in 32-bit components, whatever its own width.
        Surface::Output(position) => {
            Some(match Scalar::named(&subject.entry.outputs.get(position as usize)?.type_name)? {
                Scalar::Unsigned { .. } => Scalar::Unsigned { bytes: 4 },
                Scalar::Signed { .. } => Scalar::Signed { bytes: 4 },
                Scalar::Float(_) => Scalar::Float(FloatFormat::Float),
            })
        }
        Surface::Texture(_) | Surface::Target(_) | Surface::Depth | Surface::Stencil => None,
    }
}
