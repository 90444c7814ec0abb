//! Which kinds of value each instruction gave.

/// For each scalar result in a program, a few facts about its bits: whether it was ever other than zero, whether
/// it varied, which digits were in use, and whether a comparison met equal operands.
///
/// A block can run and still show nothing, as when a stride is multiplied by a position that is always zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Values(Vec<u16>);

/// The bits that were ever set in one result, and those that were ever clear.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Toggles {
    pub set: u64,
    pub clear: u64,
    /// Whether it is a comparison that has met equal operands.
    pub tied: bool,
}

impl Toggles {
    fn facts(self) -> u16 {
        let (nonzero, varied) = (self.set != 0, self.set & self.clear != 0);
        let set = [1, 2, 0xc, 0xf0, 0xff00, 0x7fff_0000, 1 << 31, !0 << 32].map(|digits| self.set & digits != 0);
        // A result that is always zero, or always the same, hides the most.
        let weighty =
            [nonzero, nonzero, varied, varied, self.tied, self.tied, self.clear & 1 != 0, self.clear & 2 != 0];
        set.into_iter().chain(weighty).fold(0, |facts, fact| facts << 1 | u16::from(fact))
    }
}

impl Values {
    pub(crate) fn new<'a>(results: impl Iterator<Item = &'a Toggles>) -> Self {
        Self(results.map(|toggles| toggles.facts()).collect())
    }

    /// How many facts hold.
    pub fn count(&self) -> usize {
        self.0.iter().map(|facts| facts.count_ones() as usize).sum()
    }

    /// Adds the facts of another trial of the same program.
    pub fn merge(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(mine, theirs)| *mine |= theirs);
    }
}
