//! Which kinds of value each instruction gave.

/// For each scalar result in a program, a few facts about its bits: whether it was ever other than zero, whether
/// it varied, which digits were in use, and whether a comparison met equal operands or ones of either sign.
///
/// A block can run and still show nothing, as when a stride is multiplied by a position that is always zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Values {
    facts: Vec<u32>,
}

/// The bits that were ever set in one result, and those that were ever clear.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Toggles {
    pub set: u64,
    pub clear: u64,
    /// Whether it is a comparison that has met equal operands.
    pub tied: bool,
    /// Whether it orders integers, and has met two whose highest bits differ.
    pub signs_differed: bool,
    /// Whether it was other than zero after a loop had gone round, when what the loop carries begins to matter.
    pub was_set_later: bool,
}

/// Groups of bits that tell numbers of different sizes apart.
const DIGITS: [u64; 8] = [0x1, 0x2, 0xc, 0xf0, 0xff00, 0x7fff_0000, 0x8000_0000, 0xffff_ffff_0000_0000];

impl Toggles {
    /// A bit for each fact that holds.
    fn facts(self) -> u32 {
        let in_use = DIGITS.map(|digits| self.set & digits != 0);
        let was_nonzero = self.set != 0;
        let varied = self.set & self.clear != 0;
        // These count twice, since a result that is always zero or always the same hides the most.
        let weighty = [was_nonzero, was_nonzero, varied, varied, self.tied, self.tied];
        let rare = [self.signs_differed, self.signs_differed, self.was_set_later, self.was_set_later];
        let low_bits_were_clear = [self.clear & 1 != 0, self.clear & 2 != 0];
        let facts = in_use.into_iter().chain(weighty).chain(rare).chain(low_bits_were_clear);
        facts.fold(0, |bits, fact| bits << 1 | u32::from(fact))
    }
}

impl Values {
    pub(crate) fn new<'a>(results: impl Iterator<Item = &'a Toggles>) -> Self {
        Self { facts: results.map(|toggles| toggles.facts()).collect() }
    }

    /// How many facts hold.
    pub fn count(&self) -> usize {
        self.facts.iter().map(|facts| facts.count_ones() as usize).sum()
    }

    /// Adds the facts of another trial of the same program.
    pub fn merge(&mut self, other: &Self) {
        self.facts.resize(self.facts.len().max(other.facts.len()), 0);
        for (mine, theirs) in self.facts.iter_mut().zip(&other.facts) {
            *mine |= theirs;
        }
    }
}
