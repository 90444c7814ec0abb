//! The registers of one simdgroup.

use crate::outcome::Toggles;
use crate::program::Reg;
use crate::stop::Cause;
use crate::value::{Cell, ones};

/// The lanes that a register has room for.
pub(crate) const LANES: usize = 32;

pub(crate) const QUAD_LANES: u32 = 4;

/// A set of lanes.
pub(crate) type Mask = u32;

/// The lanes of a set, from the lowest.
#[inline(always)]
pub(crate) fn lanes(mut mask: Mask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if mask == 0 {
            return None;
        }
        // The remainder changes nothing, and lets the compiler drop the bounds checks of its users.
        let lane = mask.trailing_zeros() as usize % LANES;
        mask &= mask - 1;
        Some(lane)
    })
}

/// Whether a lane is in a set.
#[inline(always)]
pub(crate) fn has_lane(mask: Mask, lane: usize) -> bool {
    (mask >> lane) & 1 == 1
}

/// The lanes of a set for which a condition holds.
#[inline(always)]
pub(crate) fn lanes_where(mask: Mask, holds: impl Fn(usize) -> bool) -> Mask {
    let mut found = 0;
    for lane in lanes(mask) {
        if holds(lane) {
            found |= 1 << lane;
        }
    }
    found
}

/// The set of the lowest `count` lanes.
pub(crate) fn first_lanes(count: u32) -> Mask {
    ones(count) as Mask
}

/// The four lanes of a lane's quad.
pub(crate) fn quad_of(lane: usize) -> Mask {
    first_lanes(QUAD_LANES) << (lane - lane % QUAD_LANES as usize)
}

/// Most values are exact, so the rest of a [`Cell`] lies apart and is touched only for those that are not.
#[derive(Debug, Default)]
pub(crate) struct Registers {
    /// For each register and lane, the expected value.
    bits: Vec<u64>,
    /// For each register, the lanes in which it is not exact.
    inexact: Vec<Mask>,
    /// For each register and lane, `lo`, `hi` and `tags`.
    rest: Vec<[u64; 3]>,
}

impl Registers {
    pub fn new(count: usize, constants: &[Cell]) -> Self {
        let mut registers =
            Self { bits: vec![0; count * LANES], inexact: vec![0; count], rest: vec![[0; 3]; count * LANES] };
        for (index, &cell) in (0..).zip(constants) {
            registers.fill(Reg(index), Mask::MAX, cell);
        }
        registers
    }

    #[inline(always)]
    pub fn inexact(&self, reg: Reg) -> Mask {
        self.inexact[reg.index()]
    }

    #[inline(always)]
    pub fn bits(&self, reg: Reg) -> &[u64; LANES] {
        let (registers, _) = self.bits.as_chunks();
        &registers[reg.index()]
    }

    /// The greatest cause why a register is not exact in one of these lanes.
    #[inline(always)]
    pub fn worst_cause(&self, reg: Reg, mask: Mask) -> Option<Cause> {
        lanes(self.inexact(reg) & mask).filter_map(|lane| self.get(reg, lane).cause()).max()
    }

    /// The lanes whose lowest bit is set.
    #[inline(always)]
    pub fn truths(&self, reg: Reg) -> Mask {
        self.bits(reg).iter().rev().fold(0, |mask, &bits| (mask << 1) | (bits as Mask & 1))
    }

    /// Whether two registers are equal in any of these lanes.
    pub fn any_equal(&self, x: Reg, y: Reg, mask: Mask) -> bool {
        lanes(mask).any(|lane| self.bits(x)[lane] == self.bits(y)[lane])
    }

    /// Notes which bits are set and clear in these lanes.
    pub fn observe(&self, reg: Reg, mask: Mask, toggles: &mut Toggles) {
        let note = |seen: Toggles, &bits: &u64| Toggles { set: seen.set | bits, clear: seen.clear | !bits, ..seen };
        // The loop over all lanes can be vectorised.
        *toggles = match mask {
            Mask::MAX => self.bits(reg).iter().fold(*toggles, note),
            _ => lanes(mask).map(|lane| &self.bits(reg)[lane]).fold(*toggles, note),
        };
    }

    #[inline(always)]
    pub fn get(&self, reg: Reg, lane: usize) -> Cell {
        let at = reg.index() * LANES + lane;
        if !has_lane(self.inexact(reg), lane) {
            return Cell::exact(self.bits[at]);
        }
        let [lo, hi, tags] = self.rest[at];
        Cell { bits: self.bits[at], lo, hi, tags }
    }

    #[inline(always)]
    pub fn set(&mut self, reg: Reg, lane: usize, cell: Cell) {
        let at = reg.index() * LANES + lane;
        self.bits[at] = cell.bits;
        if cell.is_exact() {
            self.inexact[reg.index()] &= !(1 << lane);
        } else {
            self.inexact[reg.index()] |= 1 << lane;
            self.rest[at] = [cell.lo, cell.hi, cell.tags];
        }
    }

    pub fn fill(&mut self, reg: Reg, mask: Mask, cell: Cell) {
        for lane in lanes(mask) {
            self.set(reg, lane, cell);
        }
    }

    #[inline]
    pub fn copy(&mut self, to: Reg, from: Reg, mask: Mask) {
        let target = to.index() * LANES;
        let source = from.index() * LANES;
        let inexact = self.inexact(from) & mask;
        if mask == Mask::MAX {
            self.bits.copy_within(source..source + LANES, target);
        } else {
            for lane in lanes(mask) {
                self.bits[target + lane] = self.bits[source + lane];
            }
        }
        for lane in lanes(inexact) {
            self.rest[target + lane] = self.rest[source + lane];
        }
        self.inexact[to.index()] = self.inexact(to) & !mask | inexact;
    }

    /// Computes the lanes whose operands are exact and for which `op` has a result. Gives the others.
    #[inline(always)]
    pub fn map_exact<const N: usize>(
        &mut self,
        to: Reg,
        args: [Reg; N],
        mask: Mask,
        op: impl Fn([u64; N]) -> Option<u64>,
    ) -> Mask {
        let mut left = args.iter().fold(0, |left, &arg| left | self.inexact(arg)) & mask;
        // The standard library's cells let the target and the sources be borrowed at once.
        let (all, _) = std::cell::Cell::from_mut(&mut self.bits[..]).as_slice_of_cells().as_chunks::<LANES>();
        // These are plain loops, because `array::map` and `array::from_fn` are not always inlined.
        let target = &all[to.index()];
        let mut sources = [target; N];
        let mut operands = [0; N];
        for index in 0..N {
            sources[index] = &all[args[index].index()];
        }
        for lane in lanes(mask & !left) {
            for index in 0..N {
                operands[index] = sources[index][lane].get();
            }
            match op(operands) {
                Some(bits) => target[lane].set(bits),
                None => left |= 1 << lane,
            }
        }
        self.inexact[to.index()] &= !mask;
        left
    }
}
