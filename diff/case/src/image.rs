//! A texture's level or an attachment, as a run of texels among the bytes of its surface.

use std::ops::Range;

use crate::{Channels, Draw, Encoding, FloatFormat, Launch, PixelFormat, Scalar, Surface};

const STENCIL: PixelFormat = PixelFormat { channels: Channels::R, width: 1, encoding: Encoding::Uint };

/// A run of texels, ordered by slice, row, column and sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Image {
    /// Where it starts among the bytes of its surface.
    pub start: usize,
    /// How a texel is stored.
    pub format: PixelFormat,
    /// The width, the height and the slices.
    pub extent: [u32; 3],
    /// The samples of each texel.
    pub samples: u32,
}

/// Which channel of which texel some bytes of an [`Image`] are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say what they are")]
pub struct Texel {
    pub x: usize,
    pub y: usize,
    pub slice: usize,
    pub sample: usize,
    /// From 0 for red to 3 for alpha, in whichever order the format stores them.
    pub channel: usize,
}

impl Image {
    /// The levels of a texture, or the one image of an attachment. Other surfaces have none.
    pub fn levels(launch: &Launch, surface: Surface) -> Vec<Self> {
        let mut images = Vec::new();
        if let Surface::Texture(index) = surface
            && let Some(texture) = launch.textures.get(&index)
        {
            let mut start = 0;
            for (level, bytes) in (0..).zip(&texture.levels) {
                let extent = texture.extent(level);
                images.push(Self { start, format: texture.format, extent, samples: texture.samples() });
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
            images.extend(format.map(|format| Self {
                start: 0,
                format,
                extent: [width, height, 1],
                samples: draw.samples(),
            }));
        }
        images
    }

    /// Its bytes among those of its surface.
    pub fn range(&self) -> Range<usize> {
        self.start..self.slice(self.extent[2] as usize).start
    }

    /// The bytes of one slice.
    pub fn slice(&self, slice: usize) -> Range<usize> {
        let [width, height, _] = self.extent.map(|count| count as usize);
        let bytes = width * height * self.samples as usize * self.format.bytes();
        let start = self.start + slice * bytes;
        start..start + bytes
    }

    /// How one channel is stored.
    pub fn scalar(&self) -> Scalar {
        let bytes = usize::from(self.format.width);
        match self.format.encoding {
            Encoding::Unorm | Encoding::Srgb | Encoding::Uint => Scalar::Unsigned { bytes },
            Encoding::Snorm | Encoding::Sint => Scalar::Signed { bytes },
            Encoding::Float if bytes == 2 => Scalar::Float(FloatFormat::Half),
            Encoding::Float => Scalar::Float(FloatFormat::Float),
        }
    }

    /// The stored number that stands for 1, if the format is normalised.
    pub fn full_scale(&self) -> Option<u32> {
        let all_ones = u32::MAX >> (32 - 8 * u32::from(self.format.width));
        match self.format.encoding {
            Encoding::Unorm | Encoding::Srgb => Some(all_ones),
            Encoding::Snorm => Some(all_ones / 2),
            Encoding::Uint | Encoding::Sint | Encoding::Float => None,
        }
    }

    /// The value of a stored channel, which is at most 1 if the format is normalised.
    pub fn value(&self, channel: &[u8]) -> f64 {
        self.scalar().value(channel) / f64::from(self.full_scale().unwrap_or(1))
    }

    /// What the byte at an offset in the surface is part of, if it lies in this image.
    pub fn texel_at(&self, offset: usize) -> Option<Texel> {
        if !self.range().contains(&offset) {
            return None;
        }
        let mut rest = (offset - self.start) / usize::from(self.format.width);
        // Each call takes the coordinate that changes fastest among those that are left.
        let mut next = |count: usize| {
            let coordinate = rest % count;
            rest /= count;
            coordinate
        };
        let order = self.format.order();
        let channel = order[next(order.len())];
        let sample = next(self.samples as usize);
        let [x, y, slice] = self.extent.map(|count| next(count as usize));
        Some(Texel { x, y, slice, sample, channel })
    }
}
