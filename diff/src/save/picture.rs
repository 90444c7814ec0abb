//! Draws images as PNG files.

use std::io;

use airdiff_case::{Encoding, Image, Pictures, Slices, Texel};
use png::{ColorType, Encoder};

const ALPHA: usize = 3;
/// The brightness of the least difference, which must still stand out from none.
const FAINTEST: f64 = 0.25;

type Pixel = [u8; 4];

/// An image in 8-bit RGBA. Slices lie below each other, and the samples of a pixel side by side.
///
/// A float or a normalised channel shows from 0 to 1, and an integer from 0 to 255.
pub(super) fn whole(image: &Image, surface: &[u8]) -> io::Result<Vec<u8>> {
    let white = if matches!(image.format.encoding, Encoding::Uint | Encoding::Sint) { 255.0 } else { 1.0 };
    let pixel = |texel: &[u8]| {
        let values = channels(image, texel);
        let mut pixel = values.map(|value| brightness(value / white));
        if image.format.order().len() == 1 {
            pixel = grey(values[0] / white);
        } else if !image.format.order().contains(&ALPHA) {
            pixel[ALPHA] = u8::MAX;
        }
        pixel
    };
    let [width, height, slices] = image.extent;
    png([width * image.samples, height * slices], surface[image.range()].chunks_exact(image.format.bytes()).map(pixel))
}

/// The files of [`Pictures::FILE_NAMES`] for a slice in which `wrong` is the first wrong value.
///
/// Both versions are scaled alike, so that the range of their values shows. They are opaque, since a transparent pixel
/// would hide its colour; if it is the alpha that is wrong, they show that alone, in grey.
pub(crate) fn compared(slices: &Slices, wrong: Texel) -> io::Result<(Pictures, [Vec<u8>; 3])> {
    let Slices { image, expected, actual } = slices;
    let [expected, actual] = [expected, actual].map(|bytes| bytes.chunks_exact(image.format.bytes()));
    let is_grey = wrong.channel == ALPHA || image.format.order().len() == 1;
    let shown = |texel: &[u8]| {
        let values @ [red, green, blue, _] = channels(image, texel);
        if is_grey { [values[wrong.channel]; 3] } else { [red, green, blue] }
    };
    let finite = expected.clone().chain(actual.clone()).flat_map(shown).filter(|value| value.is_finite());
    let black = finite.clone().fold(0.0, f64::min);
    let white = finite.fold(1.0, f64::max);
    let pixel = |texel: &[u8]| {
        let [red, green, blue] = shown(texel).map(|value| brightness((value - black) / (white - black)));
        [red, green, blue, u8::MAX]
    };

    let distances = expected.clone().zip(actual.clone()).map(|(a, b)| (a != b).then(|| distance(image, a, b)));
    let greatest = distances.clone().flatten().filter(|it| it.is_finite()).fold(0.0, f64::max);
    // `min` makes 1 of a NaN, as comes of a NaN in the image or of zeros that differ in their signs alone.
    let shade = |distance: f64| FAINTEST + (1.0 - FAINTEST) * (distance / greatest).min(1.0);
    let differences = distances.map(|distance| grey(distance.map_or(0.0, shade)));

    let size = [image.extent[0] * image.samples, image.extent[1]];
    let at = [wrong.x as u32 * image.samples + wrong.sample as u32, wrong.y as u32];
    let files = [png(size, expected.map(pixel))?, png(size, actual.map(pixel))?, png(size, differences)?];
    Ok((Pictures { size, at }, files))
}

/// The red, green, blue and alpha of a texel. A channel that it lacks is 0.
fn channels(image: &Image, texel: &[u8]) -> [f64; 4] {
    let mut values = [0.0; 4];
    for (channel, &position) in texel.chunks_exact(image.format.width.into()).zip(image.format.order()) {
        values[position] = image.value(channel);
    }
    values
}

/// How far apart two texels are, over the channels whose bits differ.
fn distance(image: &Image, a: &[u8], b: &[u8]) -> f64 {
    let width = image.format.width.into();
    let differing = a.chunks_exact(width).zip(b.chunks_exact(width)).filter(|(a, b)| a != b);
    differing.map(|(a, b)| (image.value(a) - image.value(b)).abs()).sum()
}

/// The byte for a share of white. The cast clamps, and makes 0 of a NaN.
fn brightness(share: f64) -> u8 {
    (share * 255.0).round() as u8
}

fn grey(share: f64) -> Pixel {
    let level = brightness(share);
    [level, level, level, u8::MAX]
}

fn png([width, height]: [u32; 2], pixels: impl Iterator<Item = Pixel>) -> io::Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, width, height);
    encoder.set_color(ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels.flatten().collect::<Vec<_>>())?;
    writer.finish()?;
    Ok(file)
}
