//! The bits of a `constexpr` sampler.

use airlift::abi::{AddressMode, Border, SamplerSource, SamplerState};
use airlift_air::ignored::SAMPLER_BITS;

use crate::helpers::{KERNEL, assert_refused, replaced, shows, translate};

/// Clamped to the edge, with nearest filters and no greatest level.
const PLAIN: u128 = 34901797601017929;

/// The first bit of each field that these tests set. The address modes are the lowest three octal digits.
const MAG_FILTER: u32 = 9;
const COMPARISON: u32 = 16;
const BORDER_COLOUR: u32 = 56;
const REDUCTION: u32 = 58;
const LOD_BIAS: u32 = 64;

/// With the mode of the border on the first axis and on the last.
const BORDERED: u128 = PLAIN & !0o707;

fn with_sampler(bits: u128) -> String {
    let words = format!("[i64 {}, i64 {}]", bits as i64, (bits >> 64) as i64);
    replaced(KERNEL, &format!("[i64 {PLAIN}, i64 0]"), &words)
}

fn state(bits: u128) -> SamplerState {
    match translate(with_sampler(bits)).unwrap().reflection.samplers[0].source {
        SamplerSource::Constant(state) => state,
        SamplerSource::Index(index) => panic!("sampler {index} is not constant"),
    }
}

#[test]
fn every_bit_shows_unless_it_is_ignored() {
    // The comparison is `less`: the two ways to say that there is none differ in a bit.
    let comparing = PLAIN & !(0xf << COMPARISON) | 1 << COMPARISON;
    let original = translate(with_sampler(comparing)).unwrap();
    for bit in 0..128 {
        let is_ignored = SAMPLER_BITS >> bit & 1 == 1;
        assert_eq!(shows(&original, &with_sampler(comparing ^ 1 << bit)), !is_ignored, "bit {bit}");
    }
}

#[test]
fn address_mode_zero_is_the_border_colour() {
    for (colour, mode, border) in [
        (0, AddressMode::ClampToZero, Border::TransparentBlack),
        (1, AddressMode::ClampToBorder, Border::OpaqueBlack),
        (2, AddressMode::ClampToBorder, Border::OpaqueWhite),
    ] {
        let state = state(BORDERED | colour << BORDER_COLOUR);
        assert_eq!(state.address, [mode, AddressMode::ClampToEdge, mode]);
        assert_eq!(state.border, border);
    }
}

#[test]
fn a_stored_case_with_address_mode_four_keeps_its_meaning() {
    let white = BORDERED | 2 << BORDER_COLOUR;
    assert_eq!(state(white | 0o404), state(white));
    assert_refused(with_sampler(white | 0o004), "address mode 4");
}

#[test]
fn what_is_not_implemented_is_named() {
    for (bits, words) in [
        (1 << REDUCTION, "reduction"),
        (2 << REDUCTION, "reduction"),
        (0x3c00 << LOD_BIAS, "a level bias"),
        (2 << MAG_FILTER, "a bicubic filter"),
        (4, "address mode 5"),
        (3 << BORDER_COLOUR, "border colour 3"),
        (1 << 61, "bit 61"),
    ] {
        assert_refused(with_sampler(PLAIN | bits), words);
    }
    let three_words = replaced(KERNEL, "[2 x i64] [i64 3", "[3 x i64] [i64 0, i64 3");
    assert_refused(three_words, "not one or two words");
}
