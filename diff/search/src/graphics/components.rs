//! The numbers in textures, attachments, attributes and varyings.

use airdiff_case::{Encoding, PixelFormat};
use airlift_abi::Component;
use airlift_air::FloatFormat;
use rand::{Rng, RngExt};

use crate::random::Choose;

/// `length` bytes of texels: floats from 0.5 to 1, or small integers.
pub(super) fn texels(format: PixelFormat, length: usize, rng: &mut impl Rng) -> Vec<u8> {
    let width = usize::from(format.width);
    let mut bytes = Vec::with_capacity(length);
    for _ in 0..length / width {
        let level: u32 = rng.random_range(128..=255);
        let bits = match format.encoding {
            Encoding::Float if width == 4 => FloatFormat::Float.encode(level as f32 / 256.0),
            Encoding::Float => FloatFormat::Half.encode(level as f32 / 256.0),
            // From -64 to 63.
            Encoding::Sint => level.wrapping_sub(192),
            Encoding::Uint | Encoding::Unorm | Encoding::Snorm | Encoding::Srgb => level,
        };
        bytes.extend(bits.to_le_bytes().into_iter().take(width));
    }
    bytes
}

/// Four components for each of `count` vertices.
pub(super) fn vertex_data(component: Component, count: usize, rng: &mut impl Rng) -> Vec<u8> {
    // In 255ths. The wider ranges reach outside a texture, where the address modes differ.
    let (least, most) = rng.pick([(5, 250), (5, 250), (5, 250), (-200, 500), (200, 1500)]);
    let word = |_| match component {
        Component::Float => (rng.random_range(least..=most) as f32 / 255.0).to_le_bytes(),
        Component::Sint | Component::Uint => rng.random_range(0..4_u32).to_le_bytes(),
    };
    (0..4 * count).flat_map(word).collect()
}
