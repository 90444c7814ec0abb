//! Samplers: their states, and the two ways that a function gets one.

use airlift_abi::{AddressMode, Border, Compare, Filter, SamplerState, TextureKind};
use airlift_air::FloatFormat;

use super::text::Value;
use super::writer::Writer;
use crate::rng::FuzzRng;

/// Where a sampler comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    /// A `constexpr` sampler, whose state is in the module.
    Constant,
    /// An argument, whose state is in the launch.
    Argument,
}

/// Any value of an enum, from the table of its names.
pub(super) fn any<T: Copy>(rng: &FuzzRng<'_>, names: &[(&str, T)]) -> T {
    let (_, value) = rng.pick(names);
    value
}

/// A state for a texture of this kind, with one of `filters` wherever it has one.
pub(super) fn random_state(rng: &FuzzRng<'_>, kind: TextureKind, filters: &[Filter]) -> SamplerState {
    let mut state = SamplerState::default();
    state.min = rng.pick(filters);
    state.mag = rng.pick(filters);
    state.mip = if rng.one_in(3) { None } else { Some(rng.pick(filters)) };
    state.address = std::array::from_fn(|_| any(rng, AddressMode::NAMES));
    state.compare = any(rng, Compare::NAMES);
    // Vulkan has one border colour for all axes, and clamping to zero needs the first, transparent black.
    let clamps_to_zero = state.address.contains(&AddressMode::ClampToZero);
    state.border = any(rng, if clamps_to_zero { &Border::NAMES[..1] } else { Border::NAMES });
    // Quarters are exact as the halves of a `constexpr` sampler, and in every device's fixed point.
    let quarters = |most| rng.range(0..=most) as f32 / 4.0;
    let least = if rng.one_in(3) { quarters(8) } else { 0.0 };
    let greatest = if rng.one_in(2) { least + quarters(6) } else { 64.0 };
    state.lod_bits = [least, greatest].map(f32::to_bits);
    // Pixel coordinates go with neither cubes nor levels.
    if !kind.is_cube() && rng.one_in(6) {
        state.normalized = false;
        state.mip = None;
    }
    state
}

/// The word in which Apple's compiler keeps the state of a `constexpr` sampler.
fn encode(state: SamplerState) -> u64 {
    let [s, t, r] = state.address.map(|mode| match mode {
        // These two differ only in the border's colour.
        AddressMode::ClampToZero | AddressMode::ClampToBorder => 0,
        AddressMode::ClampToEdge => 1,
        AddressMode::Repeat => 2,
        AddressMode::MirroredRepeat => 3,
    });
    let compare = match state.compare {
        Compare::Less => 1,
        Compare::LessEqual => 2,
        Compare::Greater => 3,
        Compare::GreaterEqual => 4,
        Compare::Equal => 5,
        Compare::NotEqual => 6,
        Compare::Always => 7,
        Compare::Never => 8,
    };
    let filter = |filter| match filter {
        Filter::Nearest => 0,
        Filter::Linear => 1,
    };
    // 0 stands for no mipmapping.
    let mip = state.mip.map_or(0, |mip| filter(mip) + 1);
    let border = match state.border {
        Border::TransparentBlack => 0,
        Border::OpaqueBlack => 1,
        Border::OpaqueWhite => 2,
    };
    let [least_lod, greatest_lod] = state.lod_clamp().map(|lod| u64::from(FloatFormat::Half.encode(lod)));
    // The position of each field's lowest bit, and its value.
    let fields = [
        (0, s),
        (3, t),
        (6, r),
        (9, filter(state.mag)),
        (11, filter(state.min)),
        (13, mip),
        (15, u64::from(!state.normalized)),
        (16, compare),
        (20, u64::from(state.anisotropy - 1)),
        (24, least_lod),
        (40, greatest_lod),
        (56, border),
    ];
    fields.into_iter().map(|(shift, field)| field << shift).sum()
}

impl Writer<'_> {
    pub(super) fn sampler(&mut self, state: SamplerState, source: Source) -> Value {
        match source {
            Source::Constant => self.constant_sampler(state),
            Source::Argument => {
                let index = self.launch.samplers.len() as u32;
                self.launch.samplers.insert(index, state);
                let role = format!(r#"!"air.sampler", !"air.location_index", i32 {index}, i32 1"#);
                self.parameter("ptr addrspace(2)", &role, "sampler")
            }
        }
    }

    fn constant_sampler(&mut self, state: SamplerState) -> Value {
        let word = encode(state);
        let contents = if self.version.has_wide_sampler_state() {
            format!("[2 x i64] [i64 {word}, i64 0]")
        } else {
            format!("i64 {word}")
        };
        let sampler = Value::new("ptr addrspace(2)", format!("@sampler{}", self.sampler_states.len()));
        self.symbols.insert(format!("{} = internal addrspace(2) constant {contents}, align 8", sampler.name));
        let node = self.node(format_args!(r#"!"air.sampler_state", {sampler}"#));
        self.sampler_states.push(node);
        sampler
    }
}
