//! The launch of one vertex or fragment function, without the other stage.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Channels, PixelFormat, SAMPLES};

/// The bytes that an attribute or a varying has for each vertex: four 32-bit components.
pub const VERTEX_BYTES: usize = 16;

/// The launch of one stage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Draw {
    /// Runs a vertex function, and keeps its outputs.
    Vertices(Vertices),
    /// Runs a fragment function over one primitive.
    Fragments(Fragments),
}

/// A draw of vertices without rasterization.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Vertices {
    /// How many vertices each instance has.
    pub count: u32,
    /// How many instances there are.
    pub instances: u32,
    /// The id of the first vertex.
    pub base_vertex: u32,
    /// The id of the first instance.
    pub base_instance: u32,
    /// Each attribute, by index: [`VERTEX_BYTES`] for each vertex from the first.
    pub attributes: BTreeMap<u32, Vec<u8>>,
}

/// A draw of one primitive with known varyings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fragments {
    /// The width and height of the targets.
    pub size: [u32; 2],
    /// Whether a pixel has [`SAMPLES`] samples.
    pub multisample: bool,
    /// The three corners of a triangle, or the centre of a point: x and y in pixels from the top left,
    /// the depth, and the w of clip space. A triangle faces the front if it runs clockwise.
    pub corners: Vec<[f32; 4]>,
    /// The size of a point.
    pub point_size: f32,
    /// Each varying, by the name that links it: [`VERTEX_BYTES`] for each corner.
    pub varyings: BTreeMap<String, Vec<u8>>,
    /// The colour attachments, by index. With two sources, target 0 gets the first plus the second
    /// times what it held.
    pub targets: BTreeMap<u32, Target>,
    /// Whether there is a `depth32float` attachment, cleared to 1, that every fragment writes.
    pub depth: bool,
    /// Whether there is a stencil attachment, cleared to 0, in which every fragment replaces the
    /// value with its own or with 1.
    pub stencil: bool,
    /// The primitive's `render_target_array_index`. The targets are that layer.
    pub layer: u32,
    /// Its `viewport_array_index`. All viewports are alike.
    pub viewport: u32,
    /// Its `primitive_id`.
    pub primitive: u32,
}

/// A colour attachment.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Target {
    /// Its format.
    pub format: PixelFormat,
    /// What it holds before the draw: by row, then column, then sample.
    pub bytes: Vec<u8>,
}

impl Vertices {
    /// A draw of one instance from vertex 0, without attributes.
    pub fn new(count: u32) -> Self {
        Self { count, instances: 1, base_vertex: 0, base_instance: 0, attributes: BTreeMap::new() }
    }

    fn flaw(&self) -> Option<String> {
        let total = u64::from(self.count) * u64::from(self.instances);
        if !(1..=1 << 20).contains(&total) || self.base_vertex.max(self.base_instance) > 1 << 16 {
            return Some("a draw has from 1 to 2^20 vertices in all, and bases up to 2^16".to_owned());
        }
        let wanted = self.count as usize * VERTEX_BYTES;
        let (index, _) = self.attributes.iter().find(|(index, bytes)| **index > 30 || bytes.len() != wanted)?;
        Some(format!("attribute {index} must have an index up to 30, and {wanted} bytes"))
    }
}

impl Fragments {
    /// The width and height of the viewport. It holds every primitive, so that none is clipped, and is a
    /// power of two, so that corners reach the rasterizer exactly.
    pub const VIEWPORT: f32 = 256.0;

    /// A triangle that covers targets of this size and faces the front, with nothing attached.
    pub fn covering(size: [u32; 2]) -> Self {
        let [width, height] = size.map(|size| 2.0 * size as f32);
        Self {
            size,
            multisample: false,
            corners: vec![[0.0, 0.0, 0.5, 1.0], [width, 0.0, 0.5, 1.0], [0.0, height, 0.5, 1.0]],
            point_size: 1.0,
            varyings: BTreeMap::new(),
            targets: BTreeMap::new(),
            depth: false,
            stencil: false,
            layer: 0,
            viewport: 0,
            primitive: 0,
        }
    }

    /// Whether it is a triangle that covers whole blocks of 4 by 4 pixels, so that no device runs a fragment outside it.
    pub fn fills_blocks(&self) -> bool {
        let places = |draw: &Self| draw.corners.iter().map(|it| [it[0], it[1]]).collect::<Vec<_>>();
        let (own, whole) = (places(self), places(&Self::covering(self.size)));
        self.size.iter().all(|size| size % 4 == 0) && whole.iter().all(|corner| own.contains(corner))
    }

    /// The samples of each pixel.
    pub fn samples(&self) -> u32 {
        if self.multisample { SAMPLES } else { 1 }
    }

    /// The samples of a whole target.
    pub fn area(&self) -> usize {
        self.size.into_iter().fold(self.samples() as usize, |area, size| area.saturating_mul(size as usize))
    }

    fn flaw(&self) -> Option<String> {
        let on_grid = |x: f32| (0.0..=Self::VIEWPORT).contains(&x) && (16.0 * x).fract() == 0.0;
        let power_of_two = |w: f32| (-8..=8).any(|exponent| w == 2f32.powi(exponent));
        let sound = |&[x, y, z, w]: &[f32; 4]| on_grid(x) && on_grid(y) && (0.0..=1.0).contains(&z) && power_of_two(w);
        let wide = |target: &Target| target.format.width == 4 && target.format.channels == Channels::Rgba;
        let rules = [
            (self.size.iter().all(|size| (1..=128).contains(size)), "the size must be from 1 to 128 on each axis"),
            (matches!(self.corners.len(), 1 | 3), "give three corners for a triangle, or one for a point"),
            (
                self.corners.iter().all(sound),
                "a corner has x and y in sixteenths from 0 to 256, a depth from 0 to 1, and a power of two for w",
            ),
            ((1..=64).any(|size| self.point_size == size as f32), "a point's size is a whole number from 1 to 64"),
            (self.layer.max(self.viewport).max(self.primitive) < 16, "layer, viewport and primitive are below 16"),
            (
                !self.multisample || (self.targets.values().all(wide) && !self.depth && !self.stencil),
                "a multisample draw has colour targets of four 32-bit channels, and no depth or stencil",
            ),
        ];
        if let Some((_, rule)) = rules.into_iter().find(|(holds, _)| !holds) {
            return Some(rule.to_owned());
        }
        let wanted = self.corners.len() * VERTEX_BYTES;
        if let Some((name, _)) = self.varyings.iter().find(|(_, bytes)| bytes.len() != wanted) {
            return Some(format!("the varying {name} must have {wanted} bytes"));
        }
        self.targets.iter().find_map(|(&index, Target { format, bytes })| {
            let wanted = self.area() * format.bytes();
            let colour = format.channels != Channels::Depth && PixelFormat::all().any(|known| known == *format);
            let sound = index < 8 && colour && bytes.len() == wanted;
            (!sound).then(|| format!("target {index} must have an index below 8, a colour format and {wanted} bytes"))
        })
    }
}

impl Draw {
    /// Why no backend would run it, if none would.
    pub fn flaw(&self) -> Option<String> {
        match self {
            Self::Vertices(vertices) => vertices.flaw(),
            Self::Fragments(fragments) => fragments.flaw(),
        }
    }
}

/// Bytes that a launch leaves. Each has a number, a buffer its Metal index, so that results of every
/// kind are held and compared alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    /// The buffer with this Metal index.
    Buffer(u32),
    /// Every level of the texture with this Metal index, one after the other.
    Texture(u32),
    /// The colour attachment with this index.
    Target(u32),
    /// The depth attachment.
    Depth,
    /// The stencil attachment.
    Stencil,
    /// The vertex function's output at this position, in 32-bit components: by instance, then vertex.
    Output(u32),
}

impl Surface {
    /// The first number that is no buffer's.
    pub const FIRST: u32 = 1000;

    /// Its number.
    pub fn number(self) -> u32 {
        match self {
            Self::Buffer(index) => index,
            Self::Texture(index) => Self::FIRST.saturating_add(index),
            Self::Depth => 2000,
            Self::Stencil => 2001,
            Self::Target(index) => index.saturating_add(2002),
            Self::Output(position) => position.saturating_add(3000),
        }
    }

    /// The surface with this number.
    pub fn of(number: u32) -> Self {
        match number {
            0..Self::FIRST => Self::Buffer(number),
            Self::FIRST..2000 => Self::Texture(number - Self::FIRST),
            2000 => Self::Depth,
            2001 => Self::Stencil,
            2002..3000 => Self::Target(number - 2002),
            3000.. => Self::Output(number - 3000),
        }
    }
}

impl fmt::Display for Surface {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Buffer(index) => write!(f, "buffer {index}"),
            Self::Texture(index) => write!(f, "texture {index}"),
            Self::Target(index) => write!(f, "target {index}"),
            Self::Depth => f.write_str("depth attachment"),
            Self::Stencil => f.write_str("stencil attachment"),
            Self::Output(position) => write!(f, "output {position}"),
        }
    }
}
