//! Changes what is most likely to have made a trial fail.

use airdiff_interp::{Cause, Fault, FaultKind, Object, Stop};

use crate::analysis::{Input, Set};
use crate::candidate::Candidate;
use crate::data::Palette;
use crate::draw::Drawer;
use crate::judge::Failure;
use crate::placement::VECTOR;

impl Drawer<'_> {
    pub fn repair(&self, candidate: &mut Candidate, failure: &Failure) {
        let (before, used) = (candidate.clone(), self.inputs(|uses| uses.used));
        let suspects = match failure {
            Failure::Stopped(Stop::Undefined(fault)) => self.fault(candidate, fault),
            Failure::Stray(Some(fault)) => self.fault(candidate, fault),
            Failure::Stray(None) => self.inputs(|uses| uses.addresses),
            Failure::Stopped(Stop::Unknowable { cause, place }) => {
                let suspects = self.kernel.blame(place).all;
                self.cure(candidate, *cause, suspects);
                suspects
            }
            Failure::Vague(cause) => {
                self.cure(candidate, cause.unwrap_or(Cause::Rounding), used);
                used
            }
            Failure::TooLong | Failure::Stopped(_) => {
                let suspects = self.inputs(|uses| uses.decides);
                if self.dice.chance(60) {
                    self.lessen(candidate, self.inputs(|uses| uses.counts));
                }
                if self.dice.chance(30) {
                    self.shapes.shrink(&mut candidate.geometry, &self.dice);
                }
                (0..self.dice.between(1, 3)).for_each(|_| self.lessen(candidate, suspects));
                suspects
            }
            Failure::Silent => used,
        };
        if *candidate == before {
            self.change(candidate, suspects, &[]);
        }
    }

    /// Tries what usually helps against a fault, and gives the inputs that may be behind it.
    fn fault(&self, candidate: &mut Candidate, fault: &Fault) -> Set {
        let (dice, blame) = (&self.dice, self.kernel.blame(&fault.place));
        let deciding = self.inputs(|uses| uses.decides);
        match &fault.kind {
            FaultKind::Race { object: Object::Buffer(_), .. } => {
                return self.separate(candidate, blame.all, blame.linear);
            }
            FaultKind::OutOfBounds { object: Object::Buffer(_), offset: ..0, .. } => {
                let subtracted = blame.all & self.inputs(|uses| uses.subtracted);
                if dice.chance(60) {
                    self.lessen(candidate, subtracted);
                }
            }
            FaultKind::OutOfBounds { object: Object::Buffer(_), .. } | FaultKind::Null => {
                self.lessen(candidate, if dice.chance(80) { blame.all } else { deciding });
            }
            FaultKind::OutOfBounds { object: Object::Local, .. } => self.lessen(candidate, blame.all | deciding),
            FaultKind::OutOfBounds { .. } | FaultKind::Race { .. } => {
                let has_parameters = self.integers(blame.all).next().is_some();
                match dice.below(if has_parameters { 8 } else { 5 }) {
                    0..3 if candidate.geometry.threads() > 32 => {
                        let half = candidate.geometry.threads() / 2;
                        self.shapes.resize(&mut candidate.geometry, half, dice);
                    }
                    0..4 => self.shapes.reshape(&mut candidate.geometry, dice),
                    4 => self.lessen(candidate, blame.all | deciding),
                    _ => return blame.all,
                }
            }
            FaultKind::Misaligned { align, .. } => {
                let unit = VECTOR.max(*align as usize);
                if self.integers(blame.linear).next().is_none() || dice.chance(15) {
                    candidate.offsets.iter_mut().for_each(|offset| *offset = offset.next_multiple_of(unit));
                }
                for id in self.integers(blame.linear).filter(|_| dice.chance(80)) {
                    let align = i64::from(*align).max(1) * dice.pick([1, 1, 8]);
                    self.set(candidate, id, (candidate.values[id] + align - 1) / align * align);
                }
            }
            FaultKind::Branch(cause) | FaultKind::Address(cause) => self.cure(candidate, *cause, blame.all),
            FaultKind::PartialSimdgroup | FaultKind::BarrierMismatch if dice.chance(50) => {
                self.shapes.reshape(&mut candidate.geometry, dice);
            }
            _ => return deciding,
        }
        blame.all
    }

    /// Moves the stores of different threads apart, or leaves fewer threads to collide.
    fn separate(&self, candidate: &mut Candidate, all: Set, linear: Set) -> Set {
        let dice = &self.dice;
        match dice.below(10) {
            0..4 => {
                for id in self.integers(linear & self.inputs(|uses| !uses.subtracted)).filter(|_| dice.chance(60)) {
                    let grown = candidate.values[id].max(1) * dice.between(2, 4);
                    let value = if dice.chance(50) { grown } else { self.value(id, candidate.geometry) };
                    self.set(candidate, id, value);
                }
            }
            4..7 => _ = self.shapes.shrink(&mut candidate.geometry, dice),
            7 => {
                for id in self.integers(all & self.inputs(|uses| uses.divisor)) {
                    self.set(candidate, id, candidate.values[id].max(1) * 2);
                }
            }
            8 => self.lessen(candidate, self.inputs(|uses| uses.decides && !uses.moves_store)),
            _ => {}
        }
        all
    }

    /// Makes one of `suspects` smaller, the largest most likely.
    fn lessen(&self, candidate: &mut Candidate, suspects: Set) {
        let integers = Set::of(self.integers(suspects));
        let weight = |id| match self.kernel.inputs()[id] {
            Input::Data { binding } if candidate.palettes[binding] != Palette::Index => {
                if self.kernel.bindings()[binding].scalar().is_float() { 1 } else { 6 }
            }
            _ if integers.contains(id) => (candidate.values[id].unsigned_abs() as usize).saturating_sub(1).isqrt(),
            _ => 0,
        };
        let Some(id) = self.dice.weighted(suspects.iter().map(|id| (weight(id), id))) else { return };
        match self.kernel.inputs()[id] {
            Input::Data { binding } => {
                candidate.palettes[binding] = self.dice.pick([Palette::Index, Palette::Whole, Palette::Unit]);
            }
            _ => self.set(candidate, id, (candidate.values[id] / self.dice.pick([2, 4, 16])).max(1)),
        }
    }

    /// Acts on the reason why a value is not known.
    fn cure(&self, candidate: &mut Candidate, cause: Cause, suspects: Set) {
        let dice = &self.dice;
        match cause {
            // Threads that should have filled threadgroup memory are missing.
            Cause::Uninitialised if self.kernel.uses.grouped && dice.chance(70) => {
                let more = candidate.geometry.threads() * dice.pick([2, 2, 2, 4, 32]);
                self.shapes.resize(&mut candidate.geometry, more, dice);
            }
            Cause::Uninitialised | Cause::Undef => self.change(candidate, self.inputs(|uses| uses.decides), &[]),
            Cause::AtomicOrder => _ = self.shapes.shrink(&mut candidate.geometry, dice),
            Cause::Rounding | Cause::Unbounded if dice.chance(30) => {
                self.lessen(candidate, self.inputs(|uses| uses.decides));
                self.shapes.shrink(&mut candidate.geometry, dice);
            }
            Cause::Rounding | Cause::Unbounded => {
                let tame =
                    dice.pick([Palette::Coarse, Palette::Unit, Palette::Positive, Palette::Whole, Palette::Fine]);
                self.repaint(candidate, suspects, tame);
            }
            _ => {
                self.repaint(candidate, suspects, dice.pick([Palette::Positive, Palette::Positive, Palette::Unit]));
                for id in self.integers(suspects) {
                    let (uses, value) = (&self.kernel.uses.of[id], candidate.values[id]);
                    if uses.divisor && value <= 0 || uses.shift && !(0..8).contains(&value) {
                        candidate.values[id] = 1;
                    }
                }
                if dice.chance(30) {
                    self.change(candidate, suspects, &[]);
                }
            }
        }
    }

    fn repaint(&self, candidate: &mut Candidate, suspects: Set, palette: Palette) {
        for id in suspects.iter().filter(|&id| !self.kernel.uses.of[id].moves_access && self.dice.chance(80)) {
            if let Input::Data { binding } = self.kernel.inputs()[id] {
                candidate.palettes[binding] = palette;
                candidate.seed = self.dice.word();
            }
        }
    }
}
