//! The state of a `constexpr sampler`: one word up to AIR 2.6, and two from 2.7.
//!
//! | Bits | Field |
//! |---|---|
//! | 0-8 | The address mode of each axis: border, edge, repeat, mirrored repeat |
//! | 9-14 | The filters: magnification, minification, and one more than that between levels |
//! | 15 | Pixel coordinates |
//! | 16-19 | The comparison |
//! | 20-23 | One less than the anisotropy |
//! | 24-55 | The least and the greatest level, as halves |
//! | 56-57 | The border colour. Metal's `clamp_to_zero` is a transparent border |
//! | 58-59 | The reduction |
//! | 64-79 | The level bias, as a half |

use airlift_abi::{AddressMode, Border, Compare, Filter, SamplerState};

use super::node::{Keys, Node};
use crate::error::{Error, Result};
use crate::ignored;
use crate::ir::{ConstId, ConstantKind, GlobalId, Module, TypeId};

/// Each `constexpr sampler` of a module: the global whose address stands for it, and its state.
///
/// One whose state is refused is left out, since an entry point that reaches it cannot be decoded.
pub fn constant_samplers(module: &Module) -> Result<Vec<(GlobalId, SamplerState)>> {
    Ok(states(module)?.into_iter().filter_map(|(global, state)| Some((global, state.ok()?))).collect())
}

/// Each `constexpr sampler` of a module, with its state or the refusal of that.
pub(super) fn states(module: &Module) -> Result<Vec<(GlobalId, Result<SamplerState>)>> {
    let malformed = || Error::unsupported("a sampler state that is not one or two words");
    let sampler = |&id| {
        let mut keys = Keys::new(Node::new(module, id))?;
        let global = keys.take("air.sampler_state", 1)?.and_then(|values| values.global(0));
        let Some(global) = global else { return keys.finish().and(Err(malformed())) };
        let bits = module.globals[global].init.and_then(|init| bits(module, init));
        Ok((global, keys.finish().and(bits.ok_or_else(malformed)).and_then(state)))
    };
    module.metadata.list("air.sampler_states").iter().map(sampler).collect()
}

fn bits(module: &Module, id: ConstId) -> Option<u128> {
    let constant = &module.constants[id];
    let word = |id: ConstId| match module.constants[id].kind {
        ConstantKind::Bits(word) if module.constants[id].ty == TypeId::I64 => Some(u128::from(word)),
        _ => None,
    };
    match &constant.kind {
        ConstantKind::Zero => Some(0),
        ConstantKind::Aggregate(words) => match words[..] {
            [first] => word(first),
            [first, second] => Some(word(first)? | word(second)? << 64),
            _ => None,
        },
        _ => word(id),
    }
}

/// The bits of a state that no field has taken yet.
struct Fields(u128);

impl Fields {
    fn take(&mut self, first: u32, width: u32) -> usize {
        let mask = ((1 << width) - 1) << first;
        let value = (self.0 & mask) >> first;
        self.0 &= !mask;
        value as usize
    }

    fn choice<T: Copy>(&mut self, first: u32, width: u32, what: &str, choices: &[T]) -> Result<T> {
        let value = self.take(first, width);
        choices.get(value).copied().ok_or_else(|| refusal(format_args!("{what} {value}")))
    }

    fn filter(&mut self, first: u32) -> Result<Filter> {
        match self.take(first, 2) {
            0 => Ok(Filter::Nearest),
            1 => Ok(Filter::Linear),
            2 => Err(refusal("a bicubic filter")),
            other => Err(refusal(format_args!("filter {other}"))),
        }
    }

    fn level(&mut self, first: u32) -> u32 {
        half::f16::from_bits(self.take(first, 16) as u16).to_f32().to_bits()
    }
}

fn refusal(what: impl std::fmt::Display) -> Error {
    Error::unsupported(format_args!("a `constexpr` sampler with {what}"))
}

fn state(bits: u128) -> Result<SamplerState> {
    use Compare::{Always, Equal, Greater, GreaterEqual, Less, LessEqual, Never, NotEqual};
    // The first means that the source names no comparison.
    const COMPARISONS: &[Compare] = &[Never, Less, LessEqual, Greater, GreaterEqual, Equal, NotEqual, Always, Never];
    const BORDERS: &[Border] = &[Border::TransparentBlack, Border::OpaqueBlack, Border::OpaqueWhite];

    let mut fields = Fields(bits & !ignored::SAMPLER_BITS);
    let mut state = SamplerState::default();
    state.border = fields.choice(56, 2, "border colour", BORDERS)?;
    let beyond = match state.border {
        Border::TransparentBlack => AddressMode::ClampToZero,
        Border::OpaqueBlack | Border::OpaqueWhite => AddressMode::ClampToBorder,
    };
    let modes = [beyond, AddressMode::ClampToEdge, AddressMode::Repeat, AddressMode::MirroredRepeat];
    let numbers = [0, 3, 6].map(|first| fields.take(first, 3));
    for (number, mode) in numbers.into_iter().zip(&mut state.address) {
        *mode = match number {
            0..4 => modes[number],
            // Apple writes no 4, but stored cases do, for the border colour. Beside it, their 0 meant no colour.
            4 if !numbers.contains(&0) => AddressMode::ClampToBorder,
            _ => return Err(refusal(format_args!("address mode {number}"))),
        };
    }
    state.mag = fields.filter(9)?;
    state.min = fields.filter(11)?;
    state.mip = fields.choice(13, 2, "mip filter", &[None, Some(Filter::Nearest), Some(Filter::Linear)])?;
    state.normalized = fields.take(15, 1) == 0;
    state.compare = fields.choice(16, 4, "comparison", COMPARISONS)?;
    state.anisotropy = fields.take(20, 4) as u8 + 1;
    state.lod_bits = [fields.level(24), fields.level(40)];
    if fields.take(58, 2) != 0 {
        return Err(refusal("a minimum or maximum reduction"));
    }
    if fields.take(64, 16) != 0 {
        return Err(refusal("a level bias"));
    }
    match fields.0 {
        0 => Ok(state),
        unknown => Err(refusal(format_args!("bit {} set", unknown.trailing_zeros()))),
    }
}
