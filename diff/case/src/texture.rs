//! Textures and their pixel formats.

use std::fmt;

use airlift_abi::{Component, TextureKind};
use serde::{Deserialize, Serialize};

/// A texture and its contents.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Texture {
    /// Its shape.
    pub kind: TextureKind,
    /// Its pixel format.
    pub format: PixelFormat,
    /// The width and height of level 0, then its depth or the length of the array.
    pub size: [u32; 3],
    /// The bytes of each level, without padding: by slice, then row, then column, then sample.
    pub levels: Vec<Vec<u8>>,
}

/// How the channels of a texel are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PixelFormat {
    /// Which channels it has.
    pub channels: Channels,
    /// The bytes of each: 1, 2 or 4.
    pub width: u8,
    /// What their bits mean.
    pub encoding: Encoding,
}

/// The channels of a pixel format, in the order of their bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names spell the channels")]
pub enum Channels {
    R,
    Rg,
    Rgba,
    Bgra,
    Depth,
}

/// What the bits of a channel mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names are those of Metal's formats")]
pub enum Encoding {
    Unorm,
    Srgb,
    Snorm,
    Uint,
    Sint,
    Float,
}

/// The samples of a multisample texture: the one count that every device has.
pub const SAMPLES: u32 = 4;

impl PixelFormat {
    /// `depth32float`.
    pub const DEPTH: Self = Self { channels: Channels::Depth, width: 4, encoding: Encoding::Float };

    /// Four 32-bit channels, which hold whatever a shader computes.
    pub fn wide(component: Component) -> Self {
        let encoding = match component {
            Component::Float => Encoding::Float,
            Component::Sint => Encoding::Sint,
            Component::Uint => Encoding::Uint,
        };
        Self { channels: Channels::Rgba, width: 4, encoding }
    }

    /// Every format that a case can have.
    pub fn all() -> impl Iterator<Item = Self> {
        use Encoding::{Float, Sint, Snorm, Srgb, Uint, Unorm};
        let encodings_by_width: [(u8, &[Encoding]); 3] =
            [(1, &[Unorm, Snorm, Uint, Sint]), (2, &[Unorm, Snorm, Uint, Sint, Float]), (4, &[Uint, Sint, Float])];
        let mut all = Vec::new();
        for (width, encodings) in encodings_by_width {
            for &encoding in encodings {
                for channels in [Channels::R, Channels::Rg, Channels::Rgba] {
                    all.push(Self { channels, width, encoding });
                }
            }
        }
        all.extend([
            Self { channels: Channels::Rgba, width: 1, encoding: Srgb },
            Self { channels: Channels::Bgra, width: 1, encoding: Unorm },
            Self { channels: Channels::Bgra, width: 1, encoding: Srgb },
            Self { channels: Channels::Depth, width: 2, encoding: Unorm },
            Self::DEPTH,
        ]);
        all.into_iter()
    }

    /// Whether a case can have it.
    pub(crate) fn is_known(self) -> bool {
        Self::all().any(|known| known == self)
    }

    /// For each stored channel, its position in red, green, blue and alpha.
    pub fn order(self) -> &'static [usize] {
        match self.channels {
            Channels::R | Channels::Depth => &[0],
            Channels::Rg => &[0, 1],
            Channels::Rgba => &[0, 1, 2, 3],
            Channels::Bgra => &[2, 1, 0, 3],
        }
    }

    /// The bytes of one texel.
    pub fn bytes(self) -> usize {
        self.order().len() * usize::from(self.width)
    }

    /// How a shader sees it.
    pub fn component(self) -> Component {
        match self.encoding {
            Encoding::Uint => Component::Uint,
            Encoding::Sint => Component::Sint,
            Encoding::Unorm | Encoding::Srgb | Encoding::Snorm | Encoding::Float => Component::Float,
        }
    }
}

/// Metal's name in lower case, such as `rgba8unorm_srgb`.
impl fmt::Display for PixelFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let channels = match self.channels {
            Channels::R => "r",
            Channels::Rg => "rg",
            Channels::Rgba => "rgba",
            Channels::Bgra => "bgra",
            Channels::Depth => "depth",
        };
        let encoding = match self.encoding {
            Encoding::Unorm => "unorm",
            Encoding::Srgb => "unorm_srgb",
            Encoding::Snorm => "snorm",
            Encoding::Uint => "uint",
            Encoding::Sint => "sint",
            Encoding::Float => "float",
        };
        write!(f, "{channels}{}{encoding}", 8 * u32::from(self.width))
    }
}

impl Texture {
    /// The most texels on an axis.
    pub const MAX_SIZE: u32 = 2048;

    /// The samples of each texel.
    pub fn samples(&self) -> u32 {
        if self.kind.is_multisample() { SAMPLES } else { 1 }
    }

    /// The width, height and slices of a level. A slice is a plane of a 3D texture, a layer or a face.
    pub fn extent(&self, level: u32) -> [u32; 3] {
        let [width, height, depth] = self.size.map(|size| size.checked_shr(level).unwrap_or(0).max(1));
        if self.kind == TextureKind::D3 {
            return [width, height, depth];
        }
        // Every level has all the layers and faces.
        let faces = if self.kind.is_cube() { 6 } else { 1 };
        [width, height, self.size[2].saturating_mul(faces)]
    }

    /// The bytes that a level takes.
    pub fn level_bytes(&self, level: u32) -> usize {
        let counts = self.extent(level).into_iter().chain([self.samples()]);
        counts.fold(self.format.bytes(), |bytes, count| bytes.saturating_mul(count as usize))
    }

    /// The most levels that its kind and size allow.
    pub fn max_levels(&self) -> u32 {
        if self.kind.axes() == 1 || self.kind.is_multisample() {
            return 1;
        }
        let longest = self.size[..self.kind.axes()].iter().copied().fold(1, u32::max);
        longest.ilog2() + 1
    }

    /// Why Metal would not make it, if it would not.
    pub fn flaw(&self) -> Option<String> {
        if !self.has_valid_size() {
            return Some(format!("a {} texture cannot have the size {:?}", self.kind.name(), self.size));
        }
        if !self.has_valid_format() {
            return Some(format!("a {} texture cannot have the format {}", self.kind.name(), self.format));
        }
        if !(1..=self.max_levels() as usize).contains(&self.levels.len()) {
            return Some(format!("it must have from 1 to {} levels", self.max_levels()));
        }
        for (level, bytes) in (0..).zip(&self.levels) {
            let wanted = self.level_bytes(level);
            if bytes.len() != wanted {
                return Some(format!("level {level} takes {wanted} bytes, not {}", bytes.len()));
            }
        }
        None
    }

    fn has_valid_size(&self) -> bool {
        let [width, height, depth_or_layers] = self.size;
        let has_third_axis = self.kind.is_array() || self.kind == TextureKind::D3;
        self.size.iter().all(|size| (1..=Self::MAX_SIZE).contains(size))
            && (height == 1 || self.kind.axes() > 1)
            && (width == height || !self.kind.is_cube())
            && (depth_or_layers == 1 || has_third_axis)
    }

    fn has_valid_format(&self) -> bool {
        self.format.is_known()
            && (self.format.width == 4 || !self.kind.is_multisample())
            && (self.format.channels != Channels::Depth || self.kind.axes() == 2)
    }
}
