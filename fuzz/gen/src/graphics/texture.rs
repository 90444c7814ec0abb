//! Texture arguments, and what the launch binds to them.

use airdiff_case::{Buffer, Channels, Encoding, PixelFormat, Texture};
use airlift_abi::handles::RESIDENT_TEXTURES;
use airlift_abi::{Stage, TextureKind};
use airlift_air::FloatFormat;
use airlift_air::entry::Access;

use super::text::{Scalar, Value};
use super::writer::{INTEGER_BOUND, Writer};
use crate::rng::FuzzRng;

/// The layers of an array, so that any component of `%n` names one.
const LAYERS: u32 = INTEGER_BOUND;
/// The Metal index of the argument buffer with a table of textures, which lies above those of the other buffers.
const TABLE_INDEX: u32 = 20;
/// The operand by which a call on a depth texture says that its depths are floats.
pub(super) const DEPTH_FORMAT: u32 = 1;

/// The type of a texture argument.
#[derive(Clone, Copy)]
pub(super) struct TextureType {
    pub kind: TextureKind,
    pub scalar: Scalar,
    pub depth: bool,
    pub access: Access,
}

impl TextureType {
    fn family(self) -> &'static str {
        if self.depth { "depth" } else { "texture" }
    }

    /// How the name of a call spells it, such as `texture_2d_array`.
    pub fn air_name(self) -> String {
        let shape = if self.kind == TextureKind::Buffer { "buffer_1d" } else { self.kind.name() };
        format!("{}_{shape}", self.family())
    }

    /// Metal's name for it, such as `texture2d_array<float, sample>`.
    fn metal_name(self) -> String {
        let shape = if self.kind == TextureKind::Buffer { "_buffer" } else { self.kind.name() };
        format!("{}{shape}<{}, {}>", self.family(), self.scalar.metal_name(), self.access_name())
    }

    /// The metadata of such an argument at an index, from the role's name on.
    fn role(self, index: u32) -> String {
        format!(r#"!"air.texture", !"air.location_index", i32 {index}, i32 1, !"air.{}""#, self.access_name())
    }

    fn access_name(self) -> &'static str {
        match self.access {
            Access::Read => "read",
            Access::Write => "write",
            Access::ReadWrite => "read_write",
            Access::Sample => "sample",
        }
    }

    /// Whether it has levels, and can go through a sampler.
    pub fn has_levels(self) -> bool {
        !self.kind.is_multisample() && self.kind != TextureKind::Buffer
    }

    /// Whether a format fits the type, and Vulkan requires it of every device for this use.
    fn allows(self, format: PixelFormat) -> bool {
        if format.component() != self.scalar.component || self.depth != (format.channels == Channels::Depth) {
            return false;
        }
        if self.kind.is_multisample() {
            return format.width == 4;
        }
        if format.width == 2 && matches!(format.encoding, Encoding::Unorm | Encoding::Snorm) {
            return self.depth;
        }
        let is_plain = format.channels == Channels::Rgba && format.encoding != Encoding::Srgb;
        match self.access {
            Access::ReadWrite => format.channels == Channels::R && format.width == 4,
            Access::Write => is_plain && format.encoding != Encoding::Snorm,
            Access::Read | Access::Sample => is_plain || self.kind != TextureKind::Buffer,
        }
    }

    /// A small texture of this type, with all of its levels or with some.
    fn random_texture(self, rng: &FuzzRng<'_>) -> Texture {
        let kind = self.kind;
        let [width, height, depth] = std::array::from_fn(|_| rng.pick(&[1, 2, 3, 4, 4, 5, 8]));
        let layers = if kind.is_array() { LAYERS } else { 1 };
        let size = match kind.axes() {
            1 => [width, 1, layers],
            2 if kind.is_cube() => [width, width, layers],
            2 => [width, height, layers],
            _ => [width, height, depth],
        };
        let formats: Vec<_> = PixelFormat::all().filter(|&format| self.allows(format)).collect();
        let format = rng.pick(&formats);
        let mut texture = Texture { kind, format, size, levels: Vec::new() };
        let levels = if rng.one_in(2) { texture.max_levels() } else { rng.range(1..=texture.max_levels()) };
        texture.levels = (0..levels).map(|level| texels(rng, format, texture.level_bytes(level))).collect();
        texture
    }
}

/// `length` bytes of texels. As floats they lie between 0.25 and 1, so that filtering keeps their bounds tight.
pub(super) fn texels(rng: &FuzzRng<'_>, format: PixelFormat, length: usize) -> Vec<u8> {
    let width = usize::from(format.width);
    let normalised = |value: f32, bits: usize| (value * ((1u64 << bits) - 1) as f32) as u32;
    let mut bytes = Vec::with_capacity(length);
    for _ in 0..length / width {
        let level = rng.seeded_range(64..256);
        let value = level as f32 / 256.0;
        let bits = match format.encoding {
            Encoding::Float if width == 4 => FloatFormat::Float.encode(value),
            Encoding::Float => FloatFormat::Half.encode(value),
            Encoding::Uint => level,
            // From -96 to 95.
            Encoding::Sint => level.wrapping_sub(160),
            Encoding::Unorm | Encoding::Srgb => normalised(value, 8 * width),
            Encoding::Snorm => normalised(value, 8 * width - 1),
        };
        bytes.extend(bits.to_le_bytes().into_iter().take(width));
    }
    bytes
}

impl Writer<'_> {
    /// A texture, or at times one of several that the thread's integers choose between.
    pub(super) fn texture(&mut self, ty: TextureType) -> Value {
        // In lavapipe, helper fragments cannot read a buffer. A table may take all the images that a device has left, so
        // none must be needed for storage levels.
        let may_have_table =
            self.config.device_addresses && self.config.storage_levels && self.stage != Stage::Fragment;
        if may_have_table && ty.has_levels() && matches!(ty.access, Access::Read | Access::Sample) && self.rng.one_in(6)
        {
            self.config.storage_levels = false;
            return self.texture_from_table(ty);
        }
        let first = self.texture_argument(ty);
        if !self.rng.one_in(5) {
            return first;
        }
        let second = self.texture_argument(ty);
        self.either(first, second)
    }

    fn either(&mut self, first: Value, second: Value) -> Value {
        let number = self.integers(1);
        let is_low = self.instruction("i1", format_args!("icmp ult {number}, 2"));
        self.instruction(&first.ty, format_args!("select {is_low}, {first}, {second}"))
    }

    fn texture_argument(&mut self, ty: TextureType) -> Value {
        let texture = ty.random_texture(&self.rng);
        let next_index = self.launch.textures.range(..RESIDENT_TEXTURES).last().map_or(0, |(last, _)| last + 1);
        let index = next_index + self.rng.pick(&[0, 0, 1, 14]);
        self.launch.textures.insert(index, texture);
        self.parameter("ptr addrspace(1)", &ty.role(index), &ty.metal_name())
    }

    /// A texture out of an argument buffer, which is an array of structs with one each.
    fn texture_from_table(&mut self, ty: TextureType) -> Value {
        let handles = RESIDENT_TEXTURES..RESIDENT_TEXTURES + INTEGER_BOUND;
        for handle in handles.clone() {
            self.launch.textures.insert(handle, ty.random_texture(&self.rng));
        }
        let bytes = handles.rev().flat_map(|handle| u64::from(handle).to_le_bytes()).collect();
        self.launch.buffers.insert(TABLE_INDEX, Buffer { bytes, ..Buffer::default() });

        let name = ty.metal_name();
        let member = self.node(format_args!(r#"i32 0, {}, !"air.arg_type_name", !"{name}""#, ty.role(0)));
        // The offset, the size and the array length of the member come first.
        let members =
            self.node(format_args!(r#"i32 0, i32 8, i32 0, !"{name}", !"image", !"air.indirect_argument", {member}"#));
        let role = [
            format!(r#"!"air.indirect_buffer", !"air.location_index", i32 {TABLE_INDEX}, i32 1, !"air.read""#),
            format!(r#"!"air.struct_type_info", {members}, !"air.arg_type_size", i32 8"#),
        ];
        let table = self.parameter("ptr addrspace(2)", &role.join(", "), "Material");
        // An index that is not constant becomes a call for each of over a hundred handles. That many samples take a
        // driver too long to compile.
        if ty.access == Access::Read {
            let position = self.integers(1);
            return self.table_entry(&table, position);
        }
        let [first, second] = [(); 2].map(|()| self.table_entry(&table, Value::int(self.rng.range(0..INTEGER_BOUND))));
        self.either(first, second)
    }

    fn table_entry(&mut self, table: &Value, position: Value) -> Value {
        let slot = self.instruction(&table.ty, format_args!("getelementptr ptr addrspace(1), {table}, {position}"));
        self.instruction("ptr addrspace(1)", format_args!("load ptr addrspace(1), {slot}, align 8"))
    }
}
