//! Reads a texture's level or an attachment as an array, and draws it as a PNG file.

use std::io;

use airdiff_case::{Encoding, FloatFormat, PixelFormat, Scalar};
use png::{ColorType, Encoder};

use super::array::Array;

/// A run of texels in a surface.
pub(super) struct Picture {
    pub start: usize,
    pub format: PixelFormat,
    /// The width, the height and the slices.
    pub extent: [u32; 3],
    pub samples: u32,
}

impl Picture {
    /// Its channels as they are stored: by slice, row, column, sample and channel. One slice or sample gets no axis.
    pub fn array(&self) -> Array {
        let [width, height, slices] = self.extent;
        let if_several = |count: u32| (count > 1).then_some(count);
        let channels = self.format.order().len() as u32;
        let axes = [if_several(slices), Some(height), Some(width), if_several(self.samples), Some(channels)];
        Array { start: self.start, scalar: self.scalar(), shape: axes.into_iter().flatten().map(u64::from).collect() }
    }

    fn scalar(&self) -> Scalar {
        let bytes = usize::from(self.format.width);
        match self.format.encoding {
            Encoding::Unorm | Encoding::Srgb | Encoding::Uint => Scalar::Unsigned { bytes },
            Encoding::Snorm | Encoding::Sint => Scalar::Signed { bytes },
            Encoding::Float if bytes == 2 => Scalar::Float(FloatFormat::Half),
            Encoding::Float => Scalar::Float(FloatFormat::Float),
        }
    }

    /// The picture in 8-bit RGBA. Slices lie below each other, and the samples of a pixel side by side.
    pub fn png(&self, surface: &[u8]) -> io::Result<Vec<u8>> {
        let mut pixels = Vec::new();
        for texel in surface[self.start..self.array().end()].chunks_exact(self.format.bytes()) {
            let mut pixel = [0, 0, 0, u8::MAX];
            for (channel, &position) in texel.chunks_exact(self.format.width.into()).zip(self.format.order()) {
                pixel[position] = self.brightness(channel);
            }
            // One channel shows as grey.
            if self.format.order().len() == 1 {
                pixel = [pixel[0], pixel[0], pixel[0], u8::MAX];
            }
            pixels.extend(pixel);
        }
        let [width, height, slices] = self.extent;
        let mut file = Vec::new();
        let mut encoder = Encoder::new(&mut file, width * self.samples, height * slices);
        encoder.set_color(ColorType::Rgba);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&pixels)?;
        writer.finish()?;
        Ok(file)
    }

    /// A float or a normalised channel shows from 0 to 1, and an integer from 0 to 255.
    fn brightness(&self, channel: &[u8]) -> u8 {
        let bits = channel.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
        let spare_bits = 32 - 8 * channel.len();
        let (value, greatest) = match self.scalar() {
            Scalar::Unsigned { .. } => (f64::from(bits), f64::from(u32::MAX >> spare_bits)),
            // Shifting up and back extends the sign.
            Scalar::Signed { .. } => {
                (f64::from((bits << spare_bits) as i32 >> spare_bits), f64::from(i32::MAX >> spare_bits))
            }
            Scalar::Float(format) => (f64::from(format.decode(bits)), 1.0),
        };
        // The cast clamps, and makes 0 of a NaN.
        match self.format.encoding {
            Encoding::Uint | Encoding::Sint => value as u8,
            Encoding::Unorm | Encoding::Srgb | Encoding::Snorm | Encoding::Float => {
                (value / greatest * 255.0).round() as u8
            }
        }
    }
}
