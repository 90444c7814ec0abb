//! Samples and gathers.
//!
//! Metal allows more than Vulkan does, and the code makes up for that:
//!
//! - A sampler may take coordinates in pixels. They are divided by the size, and every Vulkan sampler is normalised.
//! - An offset may be any value. Unless it is a small constant, it is added to the coordinate.
//! - A sample may have a least level of detail. Then the level is computed, clamped and given explicitly.

use std::ops::Range;

use airlift_abi::binding::SpecConstant;
use airlift_abi::{Filter, SamplerState};
use airlift_air::intrinsic::TextureOp;

use super::alternatives::{Alternative, Strategy, choose};
use super::operands::Operands;
use super::queries::{self, MAX_LEVELS};
use crate::codegen::Codegen;
use crate::error::{Error, Result};
use crate::lir::{self, Filtering, Image, Mode, Op, Prim, Sampler, Ty, Val, Vals};
use crate::lower::lowerer::Lowerer;

/// A pixel coordinate at the start of a texel grows by this part of itself and of the size. It could otherwise
/// end up just short of that texel: dividing by the size rounds, and NVIDIA's samplers drop the lowest bits.
const NUDGE: f32 = 1.0 / (1 << 21) as f32;
/// How much of a texel counts as its start.
const TEXEL_START: f32 = 1.0 / 256.0;
/// The offsets that every Vulkan device takes as an operand.
const CONSTANT_OFFSETS: Range<i32> = -8..8;

/// The texels that are added to a coordinate.
enum Offset {
    /// An operand of Vulkan's instruction.
    Constant([i8; 3]),
    /// Added beforehand. That is right only at level 0, since it counts the texels of the level that is sampled.
    Computed(Vals),
}

/// What the level operand of a sample means.
#[derive(Clone, Copy)]
enum LevelOperand {
    Level,
    /// It is added to the level that the quad implies.
    Bias,
}

/// Whether a pixel coordinate gets the [`NUDGE`].
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rounding {
    Plain,
    Nudged,
}

/// One sample or gather, with its texture and sampler chosen.
struct Lookup<'a> {
    b: &'a Codegen<'a>,
    operands: &'a Operands,
    offset: &'a Offset,
    image: Image,
    sampler: Sampler,
    /// The state of a `constexpr` sampler.
    state: Option<SamplerState>,
    has_quads: bool,
}

impl Lowerer<'_> {
    pub(super) fn sample_or_gather(
        &self,
        operands: &Operands,
        pairs: &[Alternative<(Image, Sampler)>],
    ) -> Result<Vals> {
        let b = self.b;
        let call = operands.call;
        let offset = &offset_of(b, operands);
        let stays_at_level_0 = |pair: &Alternative<(Image, Sampler)>| {
            let (_, sampler) = pair.item;
            let ignores_levels = self.sampler_state(sampler).is_some_and(|state| state.mip.is_none());
            call.op == TextureOp::Gather || call.kind.axes() == 1 || ignores_levels
        };
        if matches!(offset, Offset::Computed(_)) && !pairs.iter().all(stays_at_level_0) {
            return Err(Error::unsupported("a sample offset that is not a constant from -8 to 7, with mipmaps"));
        }
        if call.kind.is_cube() && call.operands.gradients.is_some() && least_level(b, operands).is_some() {
            return Err(Error::unsupported("a least level of detail together with the gradients of a cube"));
        }

        let has_quads = self.cx.stage.has_quads;
        let may_imply_level =
            operands.scalar(call.operands.explicit).is_some_and(|flag| b.as_constant(flag) != Some(1));
        let strategy = if has_quads && may_imply_level { Strategy::Select } else { Strategy::Branch };
        Ok(choose(b, pairs, strategy, &|(image, sampler)| {
            let lookup = Lookup { b, operands, offset, image, sampler, state: self.sampler_state(sampler), has_quads };
            if call.op == TextureOp::Gather { lookup.gather() } else { lookup.sample() }
        }))
    }

    /// Only the state of a `constexpr` sampler is known before the launch.
    fn sampler_state(&self, sampler: Sampler) -> Option<SamplerState> {
        match sampler {
            Sampler::Constant(position) => Some(self.cx.handles.states[usize::from(position)]),
            Sampler::Index(_) => None,
        }
    }
}

fn offset_of(b: &Codegen, operands: &Operands) -> Offset {
    let at = operands.call.operands;
    let is_used = operands.flag_or_true(b, at.use_offset);
    let texels: Vals = operands.vector(at.offset).iter().map(|&axis| b.select(is_used, axis, 0)).collect();
    let mut constant = [0; 3];
    for (slot, &axis) in constant.iter_mut().zip(&texels) {
        match b.as_constant(axis).map(|bits| bits as i32) {
            Some(known) if CONSTANT_OFFSETS.contains(&known) => *slot = known as i8,
            _ => return Offset::Computed(texels),
        }
    }
    Offset::Constant(constant)
}

/// A least level of 0 changes nothing, since every level up to 0 magnifies.
fn least_level(b: &Codegen, operands: &Operands) -> Option<Val> {
    operands.scalar(operands.call.operands.min_level).filter(|&level| b.as_constant(level) != Some(0))
}

/// The `ratio` of a coordinate in `pixels` to the size, moved by [`NUDGE`] where it needs that.
fn nudged(b: &Codegen, pixels: Val, ratio: Val) -> Val {
    let moved = b.mul_add(b.fadd(b.apply(Prim::FAbs, &[ratio]), 1.0), NUDGE, ratio);
    let is_at_start = b.flt(b.apply(Prim::Fract, &[pixels]), TEXEL_START);
    b.select(is_at_start, moved, ratio)
}

impl Lookup<'_> {
    /// Vulkan needs the channel to be a constant.
    fn gather(&self) -> Vals {
        let b = self.b;
        let coordinate = self.coordinate(Rounding::Nudged);
        let wanted = b.and(self.operands.integer_or_zero(b, self.operands.call.operands.channel), 3);
        let channels = (0..4).map(|channel| Alternative { condition: b.eq(wanted, u32::from(channel)), item: channel });
        let channels: Vec<_> = channels.filter(|channel| channel.is_possible(b)).collect();
        choose(b, &channels, Strategy::Branch, &|channel| self.filter(Mode::Gather(channel), &coordinate, &[]))
    }

    fn sample(&self) -> Vals {
        let b = self.b;
        let at = self.operands.call.operands;
        // A linear filter is continuous, so it does not matter on which side of a texel's start the coordinate falls.
        let is_linear = self.state.is_some_and(|state| state.min == Filter::Linear && state.mag == Filter::Linear);
        let coordinate = self.coordinate(if is_linear { Rounding::Plain } else { Rounding::Nudged });
        if let Some(position) = at.gradients {
            return self.sample_with_gradients(&coordinate, position);
        }

        let operand = self.operands.scalar(at.level).unwrap_or_else(|| b.f32(0.0));
        let is_explicit = self.operands.flag_or_true(b, at.explicit);
        // Without quads the implied level is 0, so a bias is the level.
        let otherwise = if self.has_quads { LevelOperand::Bias } else { LevelOperand::Level };
        let meanings = [
            Alternative { condition: is_explicit, item: LevelOperand::Level },
            Alternative { condition: b.not(is_explicit), item: otherwise },
        ];
        let meanings: Vec<_> = meanings.into_iter().filter(|meaning| meaning.is_possible(b)).collect();
        choose(b, &meanings, Strategy::Select, &|meaning| match meaning {
            LevelOperand::Level => self.sample_level(&coordinate, operand),
            LevelOperand::Bias => self.sample_with_bias(&coordinate, operand),
        })
    }

    fn sample_level(&self, coordinate: &[Val], mut level: Val) -> Vals {
        let b = self.b;
        if let Some(least) = least_level(b, self.operands) {
            level = b.apply(Prim::FMax, &[level, least]);
        }
        // lavapipe makes an integer of the level before it clamps it, which can overflow.
        let limit = f32::from(MAX_LEVELS);
        level = b.select(b.flt(limit, level), limit, level);
        self.filter(Mode::Level, coordinate, &[level])
    }

    fn sample_with_bias(&self, coordinate: &[Val], bias: Val) -> Vals {
        if least_level(self.b, self.operands).is_none() {
            return self.filter(Mode::Biased, coordinate, &[bias]);
        }
        let level = self.b.fadd(self.implied_level(coordinate), bias);
        self.sample_level(coordinate, level)
    }

    /// The gradient in x is the operand at `position`, and that in y follows it.
    fn sample_with_gradients(&self, coordinate: &[Val], position: u8) -> Vals {
        let [in_x, in_y] = [position, position + 1]
            .map(|position| self.normalized(self.operands.vector(Some(position)), &[], Rounding::Plain));
        if least_level(self.b, self.operands).is_none() {
            return self.filter(Mode::Gradients, coordinate, &[&in_x[..], &in_y[..]].concat());
        }
        self.sample_level(coordinate, self.level_of_gradients([&in_x, &in_y]))
    }

    /// The logarithm of the length in texels of the longer gradient, which is half that of its square.
    fn level_of_gradients(&self, gradients: [&[Val]; 2]) -> Val {
        let b = self.b;
        let squares = gradients.map(|gradient| {
            // The logarithm of 0 is undefined in Vulkan.
            let mut square = b.f32(f32::MIN_POSITIVE);
            for (&axis, size) in gradient.iter().zip(self.sizes()) {
                let texels = b.fmul(axis, size);
                square = b.mul_add(texels, texels, square);
            }
            square
        });
        b.fmul(b.apply(Prim::Log2, &[b.apply(Prim::FMax, &squares)]), 0.5)
    }

    fn sizes(&self) -> Vals {
        queries::sizes(self.b, self.image).into_iter().map(|size| self.b.u32_to_f32(size)).collect()
    }

    fn coordinate(&self, rounding: Rounding) -> Vals {
        let offset: &[Val] = match self.offset {
            Offset::Constant(_) => &[],
            Offset::Computed(texels) => texels,
        };
        self.normalized(self.operands.vector(self.operands.call.operands.coordinate), offset, rounding)
    }

    /// A coordinate or a gradient in units of the texture's size, moved by any `offset` in texels.
    fn normalized(&self, vector: &[Val], offset: &[Val], rounding: Rounding) -> Vals {
        let b = self.b;
        // A cube is sampled by a direction, which has no unit.
        if self.image.kind.is_cube() {
            return vector.into();
        }
        let is_in_pixels = match self.sampler {
            Sampler::Index(index) => b.ne(b.spec(SpecConstant::SamplerPixels(index.into())), 0),
            Sampler::Constant(_) => b.bool(self.state.is_some_and(|state| !state.normalized)),
        };
        let mut normalized = Vals::new();
        for (axis, (&given, size)) in vector.iter().zip(self.sizes()).enumerate() {
            let offset = offset.get(axis).map(|&texels| b.i32_to_f32(texels));
            let mut if_in_pixels = b.fdiv(offset.map_or(given, |texels| b.fadd(given, texels)), size);
            if rounding == Rounding::Nudged {
                if_in_pixels = nudged(b, given, if_in_pixels);
            }
            let if_normalized = offset.map_or(given, |texels| b.fadd(given, b.fdiv(texels, size)));
            normalized.push(b.select(is_in_pixels, if_in_pixels, if_normalized));
        }
        normalized
    }

    /// The level of detail that the quad's coordinates imply.
    fn implied_level(&self, coordinate: &[Val]) -> Val {
        let compare = self.operands.call.operands.reference.is_some();
        let filtering = Filtering { mode: Mode::ImpliedLevel, compare, offset: [0; 3] };
        self.apply_sampler(filtering, &[Ty::F32], coordinate)[0]
    }

    /// One of Vulkan's samples or gathers. `of_mode` are the operands that `mode` asks for.
    fn filter(&self, mode: Mode, coordinate: &[Val], of_mode: &[Val]) -> Vals {
        let at = self.operands.call.operands;
        let reference = self.operands.scalar(at.reference);
        let mut args = Vals::from_slice(coordinate);
        args.extend(self.operands.scalar(at.layer).map(|layer| self.b.u32_to_f32(layer)));
        args.extend(reference);
        args.extend_from_slice(of_mode);

        let offset = match *self.offset {
            Offset::Constant(texels) => texels,
            Offset::Computed(_) => [0; 3],
        };
        let filtering = Filtering { mode, compare: reference.is_some(), offset };
        let components = if filtering.gives_one_float() { 1 } else { 4 };
        self.apply_sampler(filtering, &[Ty::of_component(self.image.component); 4][..components], &args)
    }

    fn apply_sampler(&self, filtering: Filtering, results: &[Ty], args: &[Val]) -> Vals {
        let mut all_args = Vals::from_slice(&[self.b.op(Op::Sampler(self.sampler), Ty::SAMPLER, &[])]);
        all_args.extend_from_slice(args);
        self.b.texture(lir::TextureOp::Filter(filtering), self.image, results, &all_args)
    }
}
