//! Metal's textures and samplers, and the descriptors through which a module reaches them.
//!
//! One Metal texture may need several descriptors: function constants can give one index several
//! types, a cube is read through a view as a 2D array, and a storage view has one level.

use serde::{Deserialize, Serialize};

/// The shape of a texture: Metal's `MTLTextureType`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the variants are Metal's")]
pub enum TextureKind {
    #[serde(rename = "1d")]
    D1,
    #[serde(rename = "1d_array")]
    D1Array,
    #[default]
    #[serde(rename = "2d")]
    D2,
    #[serde(rename = "2d_array")]
    D2Array,
    #[serde(rename = "2d_ms")]
    D2Multisample,
    #[serde(rename = "2d_ms_array")]
    D2MultisampleArray,
    #[serde(rename = "3d")]
    D3,
    #[serde(rename = "cube")]
    Cube,
    #[serde(rename = "cube_array")]
    CubeArray,
    #[serde(rename = "buffer")]
    Buffer,
}

impl TextureKind {
    /// Each kind with its name, in the order of the variants.
    pub const NAMES: &[(&str, Self)] = &[
        ("1d", Self::D1),
        ("1d_array", Self::D1Array),
        ("2d", Self::D2),
        ("2d_array", Self::D2Array),
        ("2d_ms", Self::D2Multisample),
        ("2d_ms_array", Self::D2MultisampleArray),
        ("3d", Self::D3),
        ("cube", Self::Cube),
        ("cube_array", Self::CubeArray),
        ("buffer", Self::Buffer),
    ];

    /// Its name, such as `2d_array`.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }

    /// The axes of one layer or face.
    pub fn axes(self) -> usize {
        match self {
            Self::D1 | Self::D1Array | Self::Buffer => 1,
            Self::D3 => 3,
            Self::D2
            | Self::D2Array
            | Self::D2Multisample
            | Self::D2MultisampleArray
            | Self::Cube
            | Self::CubeArray => 2,
        }
    }

    /// Whether it has layers.
    pub fn is_array(self) -> bool {
        matches!(self, Self::D1Array | Self::D2Array | Self::D2MultisampleArray | Self::CubeArray)
    }

    /// Whether it has six faces.
    pub fn is_cube(self) -> bool {
        matches!(self, Self::Cube | Self::CubeArray)
    }

    /// Whether a texel has several samples.
    pub fn is_multisample(self) -> bool {
        matches!(self, Self::D2Multisample | Self::D2MultisampleArray)
    }
}

/// How a module sees the 32-bit components of a texel, an attribute, a varying or a render target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Component {
    /// As floats: float, normalized and depth formats.
    #[default]
    Float,
    /// As signed integers.
    Sint,
    /// As unsigned integers.
    Uint,
}

/// An image or texel buffer descriptor. Where the texture at `index` is missing, is of another
/// `kind` or `component`, or lacks `level`, bind any view that fits: the module does not rely on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ImageBinding {
    /// The binding.
    pub binding: u32,
    /// The Metal index of the texture. A number of at least
    /// [`RESIDENT_TEXTURES`](crate::handles::RESIDENT_TEXTURES) is the handle that argument buffers hold for it.
    pub index: u32,
    /// The kind of that texture.
    pub kind: TextureKind,
    /// The type of the view: `kind`, or a 2D array of a cube's faces.
    pub view: TextureKind,
    /// Whether it is a depth texture.
    pub depth: bool,
    /// The class of its format.
    pub component: Component,
    /// For a storage descriptor, the one level of its view. A sampled descriptor has every level.
    pub storage_level: Option<u32>,
    /// Whether the format must have a single 32-bit channel, since the profile cannot read others from storage.
    pub single_channel: bool,
}

/// A sampler descriptor. Its `VkSampler` always takes normalized coordinates: the module divides
/// pixel coordinates itself, which frees them from Vulkan's limits on filters, offsets and layers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SamplerBinding {
    /// The binding.
    pub binding: u32,
    /// Where its state comes from.
    pub source: SamplerSource,
    /// Whether it samples integer textures, and so needs nearest filters and an integer border colour.
    pub integer: bool,
    /// The value of `compareEnable`.
    pub compare: bool,
}

/// Where the state of a sampler comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SamplerSource {
    /// The host binds it at this Metal index. A number of at least
    /// [`RESIDENT_SAMPLERS`](crate::handles::RESIDENT_SAMPLERS) is the handle that the host puts in an argument buffer.
    Index(u32),
    /// It is a `constexpr sampler`.
    Constant(SamplerState),
}

impl Default for SamplerSource {
    fn default() -> Self {
        Self::Index(0)
    }
}

/// Metal's `MTLSamplerDescriptor`, with the same defaults.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SamplerState {
    /// What lies beyond the edge, on each axis.
    pub address: [AddressMode; 3],
    /// The minification filter.
    pub min: Filter,
    /// The magnification filter.
    pub mag: Filter,
    /// The filter between levels. With `None` only level 0 is sampled.
    pub mip: Option<Filter>,
    /// Whether coordinates run from 0 to 1 rather than count pixels.
    pub normalized: bool,
    /// How a reference value is compared with a depth.
    pub compare: Compare,
    /// The most anisotropy, from 1 to 16.
    pub anisotropy: u8,
    /// The bits of the `f32` least and greatest level of detail.
    pub lod_bits: [u32; 2],
    /// The colour beyond the edge under [`AddressMode::ClampToBorder`].
    pub border: Border,
}

impl Default for SamplerState {
    fn default() -> Self {
        Self {
            address: [AddressMode::ClampToEdge; 3],
            min: Filter::Nearest,
            mag: Filter::Nearest,
            mip: None,
            normalized: true,
            compare: Compare::Never,
            anisotropy: 1,
            lod_bits: [0.0, f32::MAX].map(f32::to_bits),
            border: Border::TransparentBlack,
        }
    }
}

impl SamplerState {
    /// The least and greatest level of detail.
    pub fn lod_clamp(&self) -> [f32; 2] {
        self.lod_bits.map(f32::from_bits)
    }
}

/// Defines enums whose variants each have one name, for files and for `NAMES` alike.
macro_rules! modes {
    ($($(#[$doc:meta])* $name:ident { $($variant:ident $word:literal,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum $name {
            $(#[doc = concat!("`", $word, "`.")] #[serde(rename = $word)] $variant,)*
        }

        impl $name {
            /// Each variant with its name in Metal's shading language.
            pub const NAMES: &[(&str, Self)] = &[$(($word, Self::$variant)),*];
        }
    )*};
}

modes! {
    /// What lies beyond the edge of a texture.
    AddressMode {
        ClampToZero "clamp_to_zero",
        ClampToEdge "clamp_to_edge",
        Repeat "repeat",
        MirroredRepeat "mirrored_repeat",
        ClampToBorder "clamp_to_border",
    }
    /// How neighbouring texels or levels are combined.
    Filter {
        Nearest "nearest",
        Linear "linear",
    }
    /// The relation of a reference value to a depth that counts as 1.
    Compare {
        Never "never",
        Less "less",
        Equal "equal",
        LessEqual "less_equal",
        Greater "greater",
        NotEqual "not_equal",
        GreaterEqual "greater_equal",
        Always "always",
    }
    /// The colour of a border.
    Border {
        TransparentBlack "transparent_black",
        OpaqueBlack "opaque_black",
        OpaqueWhite "opaque_white",
    }
}

/// What a pipeline depends on about a bound texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TextureTraits {
    /// How many levels it has.
    pub levels: u32,
    /// Whether its format has an alpha channel. Without one, a read out of range gives an alpha of 1.
    pub alpha: bool,
}

impl TextureTraits {
    /// The traits of a texture with this many levels, and a format with or without alpha.
    pub fn new(levels: u32, alpha: bool) -> Self {
        Self { levels, alpha }
    }
}
