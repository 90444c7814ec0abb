//! Values that suit what the code does with an input.

use crate::analysis::{Input, InputId, Kernel, Set, Use};
use crate::candidate::Candidate;
use crate::data::Palette;
use crate::dice::Dice;
use crate::geometry::{Geometry, Shapes};
use crate::scalar::Scalar;
use crate::{Settings, placement};

/// No parameter is larger, whatever doubles it.
const LARGEST: i64 = 1 << 16;

/// Makes and changes candidates for one kernel.
pub(crate) struct Drawer<'a> {
    pub kernel: &'a Kernel<'a>,
    pub shapes: Shapes,
    pub dice: Dice,
    /// The offsets of the buffers, which launches share so that they can share a pipeline.
    offsets: Vec<usize>,
}

impl<'a> Drawer<'a> {
    pub fn new(kernel: &'a Kernel<'a>, settings: &Settings) -> Self {
        // The size only keeps the kernels of one library from all getting the same draws.
        let dice = Dice::new(settings.seed ^ kernel.size().rotate_left(32));
        let offsets = placement::offsets(kernel, &dice, if kernel.is_costly() { 25 } else { 0 });
        Self { kernel, shapes: Shapes::new(kernel, settings.max_threads), dice, offsets }
    }

    pub fn fresh(&self) -> Candidate {
        let geometry = self.shapes.draw(&self.dice);
        Candidate {
            geometry,
            values: (0..self.kernel.inputs().len()).map(|id| self.value(id, geometry)).collect(),
            palettes: (0..self.kernel.bindings().len()).map(|binding| self.palette(binding)).collect(),
            offsets: self.offsets.clone(),
            alias: None,
            seed: self.dice.word(),
        }
    }

    /// The inputs whose use passes a test.
    pub fn inputs(&self, test: impl Fn(&Use) -> bool) -> Set {
        Set::of((0..self.kernel.inputs().len()).filter(|&id| test(&self.kernel.uses.of[id])))
    }

    /// The members of `set` that are integers.
    pub fn integers(&self, set: Set) -> impl Iterator<Item = InputId> {
        let is_integer = |scalar: Scalar| !scalar.is_float() && scalar != Scalar::Bool;
        set.iter().filter(move |&id| self.kernel.inputs()[id].scalar().is_some_and(is_integer))
    }

    pub fn value(&self, id: InputId, geometry: Geometry) -> i64 {
        let (dice, uses) = (&self.dice, &self.kernel.uses.of[id]);
        match self.kernel.inputs()[id].scalar() {
            None => 0,
            Some(Scalar::Bool) => dice.between(0, 1),
            Some(scalar) if scalar.is_float() => {
                scalar.float_bits(dice.pick([0.125, 0.25, 0.5, 0.5, 0.75, 1.5, 2.0, 0.3])) as i64
            }
            Some(_) => self.integer(uses, geometry),
        }
    }

    fn integer(&self, uses: &Use, geometry: Geometry) -> i64 {
        let (dice, grouped, unit) = (&self.dice, self.kernel.uses.grouped, uses.unit.max(1));
        let case = dice.choose(uses.cases.iter().copied());
        match uses {
            _ if case.is_some() && dice.chance(90) => case.unwrap_or(0),
            Use { shift: true, .. } => dice.pick([0, 0, 1, if grouped { 0 } else { 2 }]),
            // The divisor of a division by multiplication: a large one makes the remainder negative.
            Use { stride: true, subtracted: true, bounds: false, divisor: false, .. } if !grouped => {
                dice.pick([1, 1, 2])
            }
            Use { stride: true, divisor: true, .. } if !grouped => dice.between(2, 9),
            Use { counts: true, stride: false, .. } if dice.chance(85) => dice.pick([1, 2, 2, 3]),
            Use { divisor: true, stride: false, .. } if dice.chance(85) => dice.pick([1, 2, 2, 3, 3, 4, 5, 7]),
            Use { stride: true, moves_store: true, .. } if grouped => 32 * dice.pick([1, 2, 2, 3, 4, 4, 5, 8]),
            Use { stride: true, moves_store: true, decides: false, .. } => unit * dice.between(11, 160),
            Use { bounds: true, .. } => self.limit(uses, geometry),

            Use { stride: true, decides: true, .. } if grouped => {
                dice.pick([2, 3, 32, 64, 64, 128, self.near(&uses.hints)])
            }
            Use { stride: true, .. } => unit * dice.between(1, 9),
            Use { moves_store: true, decides: false, .. } => unit * dice.pick([0, 1, 64, 128]),
            Use { moves_access: true, decides: false, .. } => unit * dice.between(0, 5),
            Use { decides: true, .. } if dice.chance(if grouped { 8 } else { 20 }) => self.near(&uses.hints),
            _ => dice.pick([1, 2, 2, 3]),
        }
    }

    /// A size that lets most threads through, and cuts the last tile short as often as not.
    fn limit(&self, uses: &Use, geometry: Geometry) -> i64 {
        let dice = &self.dice;
        let threads = i64::from(geometry.extent(0));
        let all = (1..3).fold(threads, |all, axis| all * i64::from(geometry.extent(axis)));
        let full = dice.pick([threads, all, 2 * all, 4 * all, 32, 64, self.near(&uses.hints).max(8)]);
        if dice.chance(50) { full } else { (full - dice.between(1, 7)).max(1) }
    }

    /// A value at or near one of `hints` or its multiples.
    pub fn near(&self, hints: &[i64]) -> i64 {
        let dice = &self.dice;
        let hint = dice.choose(hints.iter().copied()).unwrap_or_else(|| 1 << dice.below(10)).clamp(-LARGEST, LARGEST);
        dice.pick([hint, hint, hint, hint + 1, hint + 1, (hint - 1).max(0), 2 * hint, 2 * hint + 3, hint + hint / 2])
    }

    pub fn palette(&self, binding: usize) -> Palette {
        let (dice, binding) = (&self.dice, &self.kernel.bindings()[binding]);
        let uses = binding.data.iter().next().map(|id| &self.kernel.uses.of[id]);
        match uses {
            Some(Use { moves_store: true, .. }) if !binding.scalar().is_float() => {
                dice.pick([Palette::Ascending, Palette::Ascending, Palette::Index])
            }
            Some(Use { divisor: true, .. } | Use { shift: true, .. }) if dice.chance(80) => Palette::Positive,
            Some(Use { moves_access: true, .. }) => dice.pick([Palette::Index, Palette::Whole, Palette::Fine]),
            _ if binding.scalar().is_float() && self.kernel.uses.grouped => {
                dice.pick([Palette::Coarse, Palette::Coarse, Palette::Fine])
            }
            _ if binding.scalar().is_float() => {
                dice.pick([Palette::Fine, Palette::Fine, Palette::Wide, Palette::Coarse])
            }
            _ => dice.pick([Palette::Fine, Palette::Fine, Palette::Fine, Palette::Coarse]),
        }
    }

    /// Sets an integer, rounded up so that the accesses that it moves stay aligned.
    pub fn set(&self, candidate: &mut Candidate, id: InputId, value: i64) {
        let uses = &self.kernel.uses.of[id];
        let unit = if uses.decides || uses.subtracted { 1 } else { uses.unit.max(1) };
        candidate.values[id] = (value.clamp(-LARGEST, LARGEST) + unit - 1).div_euclid(unit) * unit;
    }

    /// Changes one of `inputs`, or else anything that the kernel uses, perhaps to a value near one of `hints`.
    pub fn change(&self, candidate: &mut Candidate, inputs: Set, hints: &[i64]) {
        let dice = &self.dice;
        let weight = |id: InputId| if self.kernel.inputs()[id].varies() { 1 } else { 4 };
        let pick = |set: Set| dice.weighted(set.iter().map(|id| (weight(id), id)));
        let Some(id) = pick(inputs).or_else(|| pick(self.inputs(|uses| uses.used))) else { return };
        let (old, uses) = (candidate.values[id], &self.kernel.uses.of[id]);
        match self.kernel.inputs()[id] {
            Input::Thread(_) | Input::GroupSize(_) | Input::Lane => self.shapes.reshape(&mut candidate.geometry, dice),
            Input::Group(axis) | Input::GroupCount(axis) => self.shapes.regroup(&mut candidate.geometry, axis, dice),
            Input::Data { binding } => candidate.palettes[binding] = dice.pick(Palette::ALL),
            Input::Constant { scalar, .. } | Input::Word { scalar, .. } => match scalar {
                Scalar::Bool => candidate.values[id] = i64::from(old == 0),
                _ if scalar.is_float() => {
                    let value = dice.pick([0.0, 1.0, -1.0, 2.0, 3.0, 0.5, -0.75, 1e-3, 20.0, f32::INFINITY]);
                    candidate.values[id] = scalar.float_bits(value) as i64;
                }
                _ => {
                    let peer = dice.choose(self.integers(inputs)).map_or(1, |peer| candidate.values[peer]);
                    let value = match dice.below(12) {
                        0..4 if !hints.is_empty() => self.near(hints),
                        0..5 => self.near(&uses.hints),
                        5 | 6 => self.value(id, candidate.geometry),
                        7 => peer.saturating_add(dice.between(-1, 1)),
                        8 => old.saturating_mul(dice.pick([2, 4, 8])),
                        9 => old.saturating_add(dice.pick([1, -1, -3])),
                        10 => dice.between(1, 5),
                        _ => dice.pick([0, 0, 1, old / 2, if scalar.is_signed() { -1 } else { 0 }]),
                    };
                    self.set(candidate, id, value);
                }
            },
        }
    }
}
