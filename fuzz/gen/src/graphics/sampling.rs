//! Samples and gathers. Their operands come in this order, each only where it applies:
//!
//! 1. the texture, the sampler and the depth format
//! 2. the coordinates, the layer, and the reference to compare with
//! 3. two gradients and the least level
//! 4. whether there is an offset, and the offset
//! 5. for a gather, the component; for a sample without gradients, whether the level is explicit, the level or the
//!    bias, and the least level
//! 6. the access

use airlift_abi::{Component, Filter};

use super::sampler::{Source, random_state};
use super::stages;
use super::text::Value;
use super::texture::{DEPTH_FORMAT, TextureType};
use super::writer::Writer;

/// The last operand, which names the access.
const SAMPLE_ACCESS: u32 = 0;

#[derive(Clone, Copy, PartialEq)]
enum Operation {
    Gather,
    /// A sample at an explicit level, or at the implicit one with a bias.
    Sample,
    SampleWithGradients,
}

impl Writer<'_> {
    pub(super) fn sample_or_gather(&mut self, ty: TextureType) {
        let kind = ty.kind;
        let gathers = kind.axes() == 2 && self.rng.one_in(4);
        let compares = ty.depth && !self.rng.one_in(3);
        // Devices need not filter integers, nor depths unless they compare them.
        let may_filter = ty.scalar.component == Component::Float && (!ty.depth || compares);
        let filters: &[_] = if may_filter { &[Filter::Nearest, Filter::Linear] } else { &[Filter::Nearest] };
        let mut state = random_state(&self.rng, kind, filters);
        let source = if self.rng.one_in(2) { Source::Constant } else { Source::Argument };
        let operation = if gathers {
            Operation::Gather
        } else if kind.axes() > 1 && self.rng.one_in(4) {
            Operation::SampleWithGradients
        } else {
            Operation::Sample
        };
        let has_gradients = operation == Operation::SampleWithGradients;
        let is_explicit = kind.axes() > 1 && self.rng.one_in(2);
        // Anisotropic filtering has no error bound, so a sampler asks for it only where there is no gradient to act on.
        let implies_gradients = !gathers && !is_explicit && stages::traits(self.stage).has_derivatives;
        if !has_gradients && !implies_gradients && self.rng.one_in(4) {
            state.anisotropy = self.rng.range(2..=16) as u8;
        }

        let mut args = vec![self.texture(ty), self.sampler(state, source)];
        if ty.depth {
            args.push(Value::int(DEPTH_FORMAT));
        }

        // A cube is sampled by a direction. Some scales reach outside the texture, where the address modes differ.
        let axes = if kind.is_cube() { 3 } else { kind.axes() };
        let scale = self.constant_floats(axes, if state.normalized { &[1.0, 1.0, 0.25, -1.0, 2.5] } else { &[4.0] });
        let unit = self.floats(axes);
        args.push(self.instruction(&unit.ty, format_args!("fmul {unit}, {}", scale.name)));
        if kind.is_array() {
            args.push(self.integers(1));
        }
        if compares {
            args.push(self.floats(1));
        }

        let least_level = if kind.is_cube() && has_gradients {
            Value::float(0.0)
        } else {
            self.constant_floats(1, &[0.0, 0.0, 0.0, 1.0, 2.0])
        };
        let least_level = self.version.has_least_level().then_some(least_level);
        if has_gradients {
            for _ in 0..2 {
                args.push(self.constant_floats(axes, &[0.0, 0.0, 0.01, -0.2, 0.45, 3.0]));
            }
            args.extend(least_level.clone());
        }

        if !kind.is_cube() {
            // The translator takes an offset at run time only in a gather, or where only level 0 can be sampled.
            let may_vary = gathers || (source == Source::Constant && state.mip.is_none());
            let offset = if may_vary && self.rng.one_in(3) { self.integers(axes) } else { self.constant_offset(axes) };
            args.extend([Value::flag(!self.rng.one_in(6)), offset]);
        }

        match operation {
            Operation::Gather if !ty.depth => args.push(self.gathered_component()),
            Operation::Gather | Operation::SampleWithGradients => {}
            Operation::Sample => {
                args.extend(self.level_of_detail(is_explicit));
                args.extend(least_level);
            }
        }
        if self.version.samples_name_access() {
            args.push(Value::int(SAMPLE_ACCESS));
        }

        let verb = if gathers { "gather" } else { "sample" };
        let comparing = if compares { "compare_" } else { "" };
        let ending = if has_gradients { "_grad" } else { "" };
        let count = if ty.depth && !gathers { 1 } else { 4 };
        self.call_for_texel(ty.scalar, &format!("{verb}_{comparing}{}{ending}", ty.air_name()), count, &args);
    }

    /// `count` floats, each one of `choices`.
    fn constant_floats(&self, count: usize, choices: &[f32]) -> Value {
        Value::vector((0..count).map(|_| Value::float(self.rng.pick(choices))).collect())
    }

    fn gathered_component(&mut self) -> Value {
        if self.rng.one_in(4) { self.integers(1) } else { Value::int(self.rng.range(0..4)) }
    }

    /// Whether the level is explicit, and that level or else a bias.
    fn level_of_detail(&self, is_explicit: bool) -> [Value; 2] {
        let choices: &[f32] = if is_explicit {
            &[0.0, 0.25, 1.0, 1.75, 2.0, 9.0]
        } else if stages::traits(self.stage).has_derivatives {
            &[0.0, 0.0, 1.0, -2.0]
        } else {
            &[0.0]
        };
        [Value::flag(is_explicit), self.constant_floats(1, choices)]
    }
}
