//! Samples and gathers.

use airlift_abi::binding::SpecConstant;
use airlift_abi::{Filter, SamplerState};
use airlift_air::intrinsic::TextureOp;

use super::Lowerer;
use super::handles::choose;
use super::texture::{MAX_LEVELS, Operands, size};
use crate::codegen::Codegen;
use crate::error::{Error, Result};
use crate::lir::{self, Filtering, Image, Mode, Op, Prim, Sampler, Ty, Val, Vals};

/// A pixel coordinate at the start of a texel grows by this part of itself and of the size. It could otherwise
/// end up just short of that texel: dividing by the size rounds, and NVIDIA's samplers drop the lowest bits.
const NUDGE: f32 = 1.0 / (1 << 21) as f32;
/// How much of a texel counts as its start.
const TEXEL_START: f32 = 1.0 / 256.0;

/// One sample or gather, with its texture and sampler chosen.
struct Lookup<'a> {
    b: &'a Codegen<'a>,
    operands: &'a Operands,
    image: Image,
    sampler: Sampler,
    /// The state of a `constexpr` sampler.
    state: Option<SamplerState>,
    in_quads: bool,
    /// The offset, if Vulkan can take it as an operand.
    fixed_offset: Option<[i8; 3]>,
    offset: &'a [Val],
}

impl Lowerer<'_> {
    pub(super) fn filter(&self, operands: &Operands, pairs: &[(Val, (Image, Sampler))]) -> Result<Vals> {
        let (b, call, at) = (self.b, operands.call, operands.call.operands);
        let used = operands.scalar(at.use_offset).map_or(b.bool(true), |flag| b.ne(flag, 0));
        let offset: Vals = operands.vector(at.offset).iter().map(|&axis| b.select(used, axis, 0)).collect();
        let small = |axis: usize| match offset.get(axis) {
            Some(&value) => i8::try_from(b.as_constant(value)? as i32).ok().filter(|it| (-8..8).contains(it)),
            None => Some(0),
        };
        let fixed_offset = small(0).zip(small(1)).zip(small(2)).map(|((x, y), z)| [x, y, z]);
        let state = |sampler| {
            if let Sampler::Constant(n) = sampler { Some(self.cx.handles.states[usize::from(n)]) } else { None }
        };
        let one_level = |sampler| {
            call.op == TextureOp::Gather || call.kind.axes() == 1 || state(sampler).is_some_and(|it| it.mip.is_none())
        };
        if fixed_offset.is_none() && !pairs.iter().all(|&(_, (_, sampler))| one_level(sampler)) {
            return Err(Error::unsupported("a sample offset that is not a constant from -8 to 7, with mipmaps"));
        }
        if call.kind.is_cube() && at.gradients.is_some() && least_level(b, operands).is_some() {
            return Err(Error::unsupported("a least level of detail together with the gradients of a cube"));
        }
        let in_quads = self.cx.stage.has_quads;
        let explicit = operands.scalar(at.explicit).is_none_or(|flag| b.as_constant(flag) == Some(1));
        Ok(choose(b, pairs, in_quads && !explicit, &|(image, sampler)| {
            Lookup { b, operands, image, sampler, state: state(sampler), in_quads, fixed_offset, offset: &offset }.run()
        }))
    }
}

/// A least level of 0 changes nothing, since every level up to 0 magnifies.
fn least_level(b: &Codegen, operands: &Operands) -> Option<Val> {
    operands.scalar(operands.call.operands.min_level).filter(|&level| b.as_constant(level) != Some(0))
}

/// The `ratio` of a coordinate in `pixels` to the size, moved by [`NUDGE`] where it needs that.
fn nudged(b: &Codegen, pixels: Val, ratio: Val) -> Val {
    let moved = b.mul_add(b.fadd(b.apply(Prim::FAbs, &[ratio]), 1.0), NUDGE, ratio);
    b.select(b.flt(b.apply(Prim::Fract, &[pixels]), TEXEL_START), moved, ratio)
}

impl Lookup<'_> {
    fn run(&self) -> Vals {
        let (b, operands, at) = (self.b, self.operands, self.operands.call.operands);
        let place = self.coordinate();
        if operands.call.op == TextureOp::Gather {
            let channel = operands.scalar(at.channel).unwrap_or(b.u32(0));
            let channels = (0..4).map(|n| (b.eq(b.and(channel, 3), u32::from(n)), n));
            let channels: Vec<_> = channels.filter(|it| b.as_constant(it.0) != Some(0)).collect();
            return choose(b, &channels, false, &|channel| self.emit(Mode::Gather(channel), &place, &[]));
        }
        let least = least_level(b, operands);
        let at_level = |level| {
            let level = least.map_or(level, |least| b.apply(Prim::FMax, &[level, least]));
            // lavapipe makes an integer of the level before it clamps it, which can overflow.
            let last = f32::from(MAX_LEVELS);
            self.emit(Mode::Level, &place, &[b.select(b.flt(last, level), last, level)])
        };
        if let Some(first) = at.gradients {
            let [x, y] =
                [first, first + 1].map(|position| self.normalized(operands.vector(Some(position)), &[], false));
            return match least {
                Some(_) => at_level(self.level_of([&x, &y])),
                None => self.emit(Mode::Gradients, &place, &[&x[..], &y[..]].concat()),
            };
        }
        let level = operands.scalar(at.level).unwrap_or(b.f32(0.0));
        let explicit = operands.scalar(at.explicit).map_or(b.bool(true), |flag| b.ne(flag, 0));
        // Outside a fragment function the implied level is 0.
        let ways = [(explicit, true), (b.not(explicit), !self.in_quads)];
        let ways: Vec<_> = ways.into_iter().filter(|way| b.as_constant(way.0) != Some(0)).collect();
        choose(b, &ways, true, &|explicit| match least {
            _ if explicit => at_level(level),
            Some(_) => at_level(b.fadd(self.emit(Mode::ImpliedLevel, &place, &[])[0], level)),
            None => self.emit(Mode::Biased, &place, &[level]),
        })
    }

    fn sizes(&self) -> Vals {
        size(self.b, self.image).into_iter().map(|size| self.b.u32_to_f32(size)).collect()
    }

    /// A coordinate or gradient in the range from 0 to 1, moved by any `offset` in texels.
    fn normalized(&self, vector: &[Val], offset: &[Val], nudge: bool) -> Vals {
        let b = self.b;
        let in_pixels = match self.sampler {
            _ if self.image.kind.is_cube() => return vector.into(),
            Sampler::Index(index) => b.ne(b.spec(SpecConstant::SamplerPixels(index.into())), 0),
            Sampler::Constant(_) => b.bool(self.state.is_some_and(|state| !state.normalized)),
        };
        let divided = |(axis, (&given, size)): (usize, _)| {
            let offset = offset.get(axis).map(|&offset| b.i32_to_f32(offset));
            let ratio = b.fdiv(offset.map_or(given, |offset| b.fadd(given, offset)), size);
            let ratio = if nudge { nudged(b, given, ratio) } else { ratio };
            b.select(in_pixels, ratio, offset.map_or(given, |offset| b.fadd(given, b.fdiv(offset, size))))
        };
        vector.iter().zip(self.sizes()).enumerate().map(divided).collect()
    }

    fn coordinate(&self) -> Vals {
        let (call, offset) = (self.operands.call, if self.fixed_offset.is_none() { self.offset } else { &[] });
        let is_linear = self.state.is_some_and(|state| [state.min, state.mag] == [Filter::Linear; 2]);
        self.normalized(
            self.operands.vector(call.operands.coordinate),
            offset,
            !is_linear || call.op == TextureOp::Gather,
        )
    }

    /// The level of detail of two gradients.
    fn level_of(&self, gradients: [&[Val]; 2]) -> Val {
        let b = self.b;
        let [x, y] = gradients.map(|gradient| {
            let texels = gradient.iter().zip(self.sizes()).map(|(&axis, size)| b.fmul(axis, size));
            texels.fold(b.f32(f32::MIN_POSITIVE), |sum, axis| b.mul_add(axis, axis, sum))
        });
        b.fmul(b.apply(Prim::Log2, &[b.apply(Prim::FMax, &[x, y])]), 0.5)
    }

    fn emit(&self, mode: Mode, place: &[Val], rest: &[Val]) -> Vals {
        let (b, at, mut args) = (self.b, self.operands.call.operands, Vals::from_slice(place));
        let reference = self.operands.scalar(at.reference);
        let mut filtering = Filtering { mode, compare: reference.is_some(), offset: [0; 3] };
        let mut results = &[Ty::of_component(self.image.component); 4][..];
        if mode == Mode::ImpliedLevel {
            results = &[Ty::F32];
        } else {
            args.extend(self.operands.scalar(at.layer).map(|layer| b.u32_to_f32(layer)));
            args.extend(reference.into_iter().chain(rest.iter().copied()));
            filtering.offset = self.fixed_offset.unwrap_or_default();
            if filtering.compare && !matches!(mode, Mode::Gather(_)) {
                results = &results[..1];
            }
        }
        args.insert(0, b.op(Op::Sampler(self.sampler), Ty::SAMPLER, &[]));
        b.texture(lir::TextureOp::Filter(filtering), self.image, results, &args)
    }
}
