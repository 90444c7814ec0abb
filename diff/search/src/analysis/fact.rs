//! What is known about one value: the inputs behind it, and where it may point.

use std::ops::{BitAnd, BitOr, BitOrAssign};

use airlift_air::ir::{FuncId, GlobalId, InstId};
use smallvec::SmallVec;

use super::InputId;

/// The most objects that a pointer is followed to.
const MAX_TARGETS: usize = 8;

/// A set of inputs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Set([u64; 3]);

impl Set {
    pub const CAPACITY: usize = 192;

    pub fn of(ids: impl IntoIterator<Item = InputId>) -> Self {
        let mut set = Self::default();
        ids.into_iter().for_each(|id| set.0[id / 64] |= 1 << (id % 64));
        set
    }

    pub fn contains(self, id: InputId) -> bool {
        self.0[id / 64] >> (id % 64) & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    pub fn iter(self) -> impl Iterator<Item = InputId> {
        self.0.into_iter().enumerate().flat_map(|(at, word)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(move |rest| 64 * at + rest.trailing_zeros() as usize)
        })
    }
}

impl BitOr for Set {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] | other.0[at]))
    }
}

impl BitAnd for Set {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] & other.0[at]))
    }
}

impl BitOrAssign for Set {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

/// A piece of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Root {
    /// The binding at this position.
    Buffer(usize),
    /// The threadgroup memory argument that is this parameter.
    Threadgroup(usize),
    Global(GlobalId),
    Local(FuncId, InstId),
}

/// The places `offset + n * step` of an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Target {
    pub root: Root,
    pub offset: i64,
    /// 0 if the offset is constant.
    pub step: u64,
}

impl Target {
    pub fn start_of(root: Root) -> Self {
        Self { root, offset: 0, step: 0 }
    }

    pub fn moved(self, offset: i64, step: u64) -> Self {
        Self { root: self.root, offset: self.offset.wrapping_add(offset), step: gcd(self.step, step) }
    }
}

pub(super) fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Fact {
    /// Every input that it is computed from.
    pub all: Set,
    /// Those that it is, but for casts, constant terms and selections.
    pub same: Set,
    /// Those that it is, but for constant factors too.
    pub direct: Set,
    /// Those that reach it through sums and products alone.
    pub linear: Set,
    /// Those of `linear` that were multiplied on the way.
    pub factors: Set,
    /// Those of `linear` that were subtracted on the way.
    pub negated: Set,
    pub targets: SmallVec<[Target; 1]>,
}

impl Fact {
    /// The value of one of these inputs.
    pub fn input(set: Set) -> Self {
        Self { all: set, same: set, direct: set, linear: set, ..Self::default() }
    }

    /// Something computed from these inputs.
    pub fn derived(all: Set) -> Self {
        Self { all, ..Self::default() }
    }

    pub fn pointer(root: Root) -> Self {
        Self { targets: SmallVec::from_buf([Target::start_of(root)]), ..Self::default() }
    }

    /// Admits what `other` does too, and says whether that is more than before.
    pub fn join(&mut self, other: &Self) -> bool {
        let mut grew = false;
        let Self { all, same, direct, linear, factors, negated, .. } = self;
        let theirs = [other.all, other.same, other.direct, other.linear, other.factors, other.negated];
        for (set, more) in [all, same, direct, linear, factors, negated].into_iter().zip(theirs) {
            grew |= *set | more != *set;
            *set |= more;
        }
        for &new in &other.targets {
            let full = self.targets.len() == MAX_TARGETS;
            match self.targets.iter_mut().find(|old| old.root == new.root) {
                Some(old) => {
                    let step = gcd(gcd(old.step, new.step), old.offset.abs_diff(new.offset));
                    grew |= std::mem::replace(&mut old.step, step) != step;
                }
                None if full => {}
                None => {
                    self.targets.push(new);
                    grew = true;
                }
            }
        }
        grew
    }

    pub fn joined(mut self, other: &Self) -> Self {
        self.join(other);
        self
    }
}
