//! Texture and sampler arguments, and what the launch binds to them.

use airdiff_case::{Channels, Encoding, PixelFormat, Texture};
use airlift_abi::{AddressMode, Border, Compare, Component, Filter, SamplerState, TextureKind};
use half::f16;

use super::{Value, Writer, scalar_names, value};

/// The layers of an array: one more than any component of `%n`.
pub(super) const LAYERS: u32 = 4;

/// The type of a texture argument.
#[derive(Clone, Copy)]
pub(super) struct Declared {
    pub kind: TextureKind,
    pub component: Component,
    pub narrow: bool,
    pub depth: bool,
    pub access: &'static str,
}

impl Writer<'_> {
    /// Channels of a format, which as floats lie between 0.25 and 1, so that filtering keeps them tight.
    pub(super) fn channels(&self, format: PixelFormat, length: usize) -> Vec<u8> {
        let width = usize::from(format.width);
        let channel = |_| {
            let unit = self.rng.seeded_range(64..256) as f32 / 256.0;
            let greatest = (1u64 << (8 * width - usize::from(format.encoding == Encoding::Snorm))) - 1;
            let bits = match (format.encoding, width) {
                (Encoding::Float, 4) => unit.to_bits(),
                (Encoding::Float, _) => f16::from_f32(unit).to_bits().into(),
                (Encoding::Uint, _) => (unit * 256.0) as u32,
                (Encoding::Sint, _) => (unit * 256.0 - 160.0) as i32 as u32,
                _ => (unit * greatest as f32) as u32,
            };
            bits.to_le_bytes().into_iter().take(width)
        };
        (0..length / width).flat_map(channel).collect()
    }

    /// A format that Vulkan requires of every device for this use.
    pub(super) fn format(&self, declared: Declared) -> PixelFormat {
        let is_plain = |it: &PixelFormat| it.channels == Channels::Rgba && it.encoding != Encoding::Srgb;
        let suits = |it: &PixelFormat| match declared.access {
            _ if it.component() != declared.component || declared.depth != (it.channels == Channels::Depth) => false,
            _ if declared.kind.is_multisample() => it.width == 4,
            _ if it.width == 2 && matches!(it.encoding, Encoding::Unorm | Encoding::Snorm) => declared.depth,
            "read_write" => (it.channels, it.width) == (Channels::R, 4),
            "write" => is_plain(it) && it.encoding != Encoding::Snorm,
            _ => declared.kind != TextureKind::Buffer || is_plain(it),
        };
        let formats: Vec<_> = PixelFormat::all().filter(suits).collect();
        self.rng.pick(&formats)
    }

    pub(super) fn texture(&mut self, declared: Declared) -> Value {
        let Declared { kind, access, .. } = declared;
        let [width, height, depth] = [(); 3].map(|()| self.rng.pick(&[1, 2, 3, 4, 4, 5, 8]));
        let height = [1, if kind.is_cube() { width } else { height }, height][kind.axes() - 1];
        let third = [1, LAYERS, depth][usize::from(kind.is_array()) + 2 * usize::from(kind == TextureKind::D3)];
        let mut texture =
            Texture { kind, format: self.format(declared), size: [width, height, third], levels: Vec::new() };
        let levels = if self.rng.one_in(2) { texture.max_levels() } else { self.rng.range(1..=texture.max_levels()) };
        texture.levels = (0..levels).map(|level| self.channels(texture.format, texture.level_bytes(level))).collect();
        let index = self.launch.textures.keys().last().map_or(0, |last| last + 1) + self.rng.pick(&[0, 0, 1, 14]);
        self.launch.textures.insert(index, texture);
        let (noun, gap) =
            (if declared.depth { "depth" } else { "texture" }, if kind == TextureKind::Buffer { "_" } else { "" });
        let type_name =
            format!("{noun}{gap}{}<{}, {access}>", kind.name(), scalar_names(declared.component, declared.narrow).1);
        let role = format!("!\"air.texture\", !\"air.location_index\", i32 {index}, i32 1, !\"air.{access}\"");
        self.parameter("ptr addrspace(1)", &role, &type_name)
    }

    /// Devices need not filter integers, nor depths unless they compare them.
    pub(super) fn sampler_state(&self, declared: Declared, compare: bool) -> SamplerState {
        let any = |count: usize| self.rng.range(0..count as u32) as usize;
        let filters = declared.component == Component::Float && declared.depth == compare;
        let filter = || Filter::NAMES[any(1 + usize::from(filters))].1;
        let mut state = SamplerState::default();
        (state.min, state.mag, state.mip) = (filter(), filter(), (!self.rng.one_in(3)).then(filter));
        state.address = [(); 3].map(|()| AddressMode::NAMES[any(AddressMode::NAMES.len())].1);
        state.compare = Compare::NAMES[any(Compare::NAMES.len())].1;
        // Vulkan has one border colour for all axes.
        state.border = Border::NAMES[any(if state.address.contains(&AddressMode::ClampToZero) { 1 } else { 3 })].1;
        state.lod_bits = self.rng.pick(&[[0.0, 64.0], [0.0, 64.0], [0.0, 1.0], [1.0, 2.0]]).map(f32::to_bits);
        if !declared.kind.is_cube() && self.rng.one_in(6) {
            (state.normalized, state.mip) = (false, None);
        }
        state
    }

    /// A `constexpr` sampler, or one that the launch binds.
    pub(super) fn sampler(&mut self, state: SamplerState, constant: bool) -> Value {
        if !constant {
            let index = self.launch.samplers.len() as u32;
            self.launch.samplers.insert(index, state);
            let role = format!("!\"air.sampler\", !\"air.location_index\", i32 {index}, i32 1");
            return self.parameter("ptr addrspace(2)", &role, "sampler");
        }
        let compare = [8, 1, 5, 2, 3, 6, 4, 7][state.compare as usize];
        let [least, greatest] = state.lod_clamp().map(|lod| u64::from(f16::from_f32(lod).to_bits()));
        let [s, t, r] = state.address.map(|mode| if mode == AddressMode::ClampToBorder { 0 } else { mode as u64 });
        let filters = state.mag as u64 | (state.min as u64) << 2 | state.mip.map_or(0, |it| it as u64 + 1) << 4;
        let low = s | t << 3 | r << 6 | filters << 9 | u64::from(!state.normalized) << 15 | compare << 16;
        let word = low | least << 24 | greatest << 40 | (state.border as u64) << 56;
        let contents =
            if self.version >= 27 { format!("[2 x i64] [i64 {word}, i64 0]") } else { format!("i64 {word}") };
        let sampler = value("ptr addrspace(2)", format!("@sampler{}", self.sampler_states.len()));
        self.symbols.insert(format!("{} = internal addrspace(2) constant {contents}, align 8", sampler.name));
        let node = self.node(format_args!("!\"air.sampler_state\", {sampler}"));
        self.sampler_states.push(node);
        sampler
    }
}
