//! Vulkan's names for Metal's pixel formats and sampler states.

use airdiff_case::{Channels, Encoding, PixelFormat};
use airlift_abi::{AddressMode, Border, Compare, Filter, SamplerBinding, SamplerState};
use ash::vk::{self, Format};

use crate::Error;

pub(super) fn format(format: PixelFormat) -> Format {
    use Encoding::{Float, Sint, Snorm, Srgb, Uint, Unorm};
    // The arms name every valid format, so the last ones for each encoding take the width that is left.
    let [r, rg, rgba] = match (format.channels, format.width, format.encoding) {
        (Channels::Depth, 2, _) => return Format::D16_UNORM,
        (Channels::Depth, ..) => return Format::D32_SFLOAT,
        (Channels::Bgra, _, Srgb) => return Format::B8G8R8A8_SRGB,
        (Channels::Bgra, ..) => return Format::B8G8R8A8_UNORM,
        (.., Srgb) => return Format::R8G8B8A8_SRGB,
        (_, 1, Unorm) => [Format::R8_UNORM, Format::R8G8_UNORM, Format::R8G8B8A8_UNORM],
        (_, 1, Snorm) => [Format::R8_SNORM, Format::R8G8_SNORM, Format::R8G8B8A8_SNORM],
        (_, 1, Uint) => [Format::R8_UINT, Format::R8G8_UINT, Format::R8G8B8A8_UINT],
        (_, 1, Sint) => [Format::R8_SINT, Format::R8G8_SINT, Format::R8G8B8A8_SINT],
        (.., Unorm) => [Format::R16_UNORM, Format::R16G16_UNORM, Format::R16G16B16A16_UNORM],
        (.., Snorm) => [Format::R16_SNORM, Format::R16G16_SNORM, Format::R16G16B16A16_SNORM],
        (_, 2, Uint) => [Format::R16_UINT, Format::R16G16_UINT, Format::R16G16B16A16_UINT],
        (_, 2, Sint) => [Format::R16_SINT, Format::R16G16_SINT, Format::R16G16B16A16_SINT],
        (_, 2, Float) => [Format::R16_SFLOAT, Format::R16G16_SFLOAT, Format::R16G16B16A16_SFLOAT],
        (.., Uint) => [Format::R32_UINT, Format::R32G32_UINT, Format::R32G32B32A32_UINT],
        (.., Sint) => [Format::R32_SINT, Format::R32G32_SINT, Format::R32G32B32A32_SINT],
        (.., Float) => [Format::R32_SFLOAT, Format::R32G32_SFLOAT, Format::R32G32B32A32_SFLOAT],
    };
    match format.channels {
        Channels::R => r,
        Channels::Rg => rg,
        _ => rgba,
    }
}

/// The one border colour that a Vulkan sampler has for all axes. `clamp_to_zero` needs it to be transparent.
fn border(state: &SamplerState) -> Result<Border, Error> {
    if !state.address.contains(&AddressMode::ClampToBorder) {
        return Ok(Border::TransparentBlack);
    }
    if state.address.contains(&AddressMode::ClampToZero) && state.border != Border::TransparentBlack {
        return Err(Error::Lacks(
            "a sampler with clamp_to_zero on one axis and a coloured border on another".to_owned(),
        ));
    }
    Ok(state.border)
}

pub(super) fn sampler(state: &SamplerState, binding: &SamplerBinding) -> Result<vk::SamplerCreateInfo<'static>, Error> {
    use vk::{BorderColor as Colour, CompareOp as Op, SamplerAddressMode as Mode};
    // Vulkan forbids linear filters on integer images.
    let linear = |filter| filter == Filter::Linear && !binding.integer;
    let filter = |filter| if linear(filter) { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
    let [u, v, w] = state.address.map(|mode| match mode {
        AddressMode::ClampToEdge => Mode::CLAMP_TO_EDGE,
        AddressMode::Repeat => Mode::REPEAT,
        AddressMode::MirroredRepeat => Mode::MIRRORED_REPEAT,
        AddressMode::ClampToZero | AddressMode::ClampToBorder => Mode::CLAMP_TO_BORDER,
    });
    let (float_border, integer_border) = match border(state)? {
        Border::OpaqueBlack => (Colour::FLOAT_OPAQUE_BLACK, Colour::INT_OPAQUE_BLACK),
        Border::OpaqueWhite => (Colour::FLOAT_OPAQUE_WHITE, Colour::INT_OPAQUE_WHITE),
        Border::TransparentBlack => (Colour::FLOAT_TRANSPARENT_BLACK, Colour::INT_TRANSPARENT_BLACK),
    };
    let mipmap_mode =
        if state.mip.is_some_and(linear) { vk::SamplerMipmapMode::LINEAR } else { vk::SamplerMipmapMode::NEAREST };
    // Vulkan has no mode without mipmaps. A greatest level of 0.25 keeps to level 0, and still tells minification
    // from magnification.
    let [least, greatest] = state.lod_clamp().map(|lod| if state.mip.is_some() { lod } else { lod.min(0.25) });
    // Anisotropy stays off. The interpreter judges only the samples that have no gradient for it to act on.
    let info = vk::SamplerCreateInfo::default()
        .min_filter(filter(state.min))
        .mag_filter(filter(state.mag))
        .mipmap_mode(mipmap_mode)
        .address_mode_u(u)
        .address_mode_v(v)
        .address_mode_w(w)
        .min_lod(least)
        .max_lod(greatest.max(least))
        .border_color(if binding.integer { integer_border } else { float_border })
        .compare_enable(binding.compare)
        .compare_op(match state.compare {
            Compare::Never => Op::NEVER,
            Compare::Less => Op::LESS,
            Compare::Equal => Op::EQUAL,
            Compare::LessEqual => Op::LESS_OR_EQUAL,
            Compare::Greater => Op::GREATER,
            Compare::NotEqual => Op::NOT_EQUAL,
            Compare::GreaterEqual => Op::GREATER_OR_EQUAL,
            Compare::Always => Op::ALWAYS,
        });
    Ok(info)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sampler_that_needs_two_border_colours_is_refused() {
        use AddressMode::{ClampToBorder, ClampToZero, Repeat};
        let border_of = |address, colour| {
            let mut state = SamplerState::default();
            state.address = address;
            state.border = colour;
            border(&state)
        };
        let mixed = [ClampToZero, ClampToBorder, Repeat];
        assert!(matches!(border_of(mixed, Border::OpaqueWhite), Err(Error::Lacks(_))));
        assert_eq!(border_of(mixed, Border::TransparentBlack), Ok(Border::TransparentBlack));
        assert_eq!(border_of([ClampToZero; 3], Border::OpaqueWhite), Ok(Border::TransparentBlack));
        assert_eq!(border_of([ClampToBorder; 3], Border::OpaqueWhite), Ok(Border::OpaqueWhite));
    }
}
