//! Builds the accesses that replace a chain.

use super::chains::Chain;
use super::groups::{Direction, Member};
use crate::codegen::{FoldingBuilder, Piece};
use crate::lir::{Access, BufferSet, Stmt, Ty, Val, Vals, Var};

/// Appends the accesses, and gives the words that each member loads. Stores give none.
pub(super) fn build(b: &FoldingBuilder, chain: &Chain, out: &mut Vec<Stmt>) -> Vec<Vals> {
    let code = ChainCode { b, chain };
    let words = if u32::from(chain.members[0].access.align) >= chain.size {
        b.append_to(out, || code.merged())
    } else {
        code.merged_if_aligned(out)
    };
    let mut words = words.into_iter();
    chain.members.iter().map(|member| words.by_ref().take(member.access.words()).collect()).collect()
}

/// Each method that builds accesses gives all the words that they load, in the order of the members.
struct ChainCode<'a> {
    b: &'a FoldingBuilder,
    chain: &'a Chain,
}

impl ChainCode<'_> {
    fn merged_if_aligned(&self, out: &mut Vec<Stmt>) -> Vals {
        let Self { b, chain } = *self;
        let is_aligned = b.append_to(out, || {
            let offset = b.low_word(self.offset(chain.members[0].start));
            b.eq(b.and(offset, chain.size - 1), 0)
        });
        // The loaded words leave the arms in variables.
        let loaded_words = match chain.key.direction {
            Direction::Load => chain.members.iter().map(|member| member.access.words()).sum(),
            Direction::Store => 0,
        };
        let vars: Vec<Var> = (0..loaded_words).map(|_| b.new_var(Ty::U32)).collect();
        let arms = [Self::merged, Self::separate].map(|accesses| {
            let mut arm = Vec::new();
            b.append_to(&mut arm, || {
                for (&var, word) in vars.iter().zip(accesses(self)) {
                    b.set(var, word);
                }
            });
            arm
        });
        out.push(Stmt::If(is_aligned, arms));
        b.append_to(out, || vars.iter().map(|&var| b.get(var)).collect())
    }

    /// The accesses as they were.
    fn separate(&self) -> Vals {
        let mut loaded = Vals::new();
        for member in &self.chain.members {
            let offset = self.offset(member.start);
            match self.chain.key.direction {
                Direction::Load => loaded.extend(self.b.load(member.access, offset)),
                Direction::Store => self.b.store(member.access, offset, &self.stored_words(member)),
            }
        }
        loaded
    }

    fn merged(&self) -> Vals {
        let Self { b, chain } = *self;
        let length: u32 = chain.members.iter().map(Member::bytes).sum();
        let distances = (0..length).step_by(chain.size as usize);
        let widths = chain.members.iter().flat_map(|member| member.access.widths());
        match chain.key.direction {
            Direction::Load => {
                let mut pieces = Vec::<Piece>::new();
                for distance in distances {
                    let (access, offset) = self.wide_access(distance);
                    pieces.extend(b.load(access, offset).into_iter().map(|word| (word, 32)));
                }
                b.regroup(&pieces, widths)
            }
            Direction::Store => {
                let stored = chain.members.iter().flat_map(|member| self.stored_words(member));
                let pieces: Vec<Piece> = stored.zip(widths).collect();
                let words = b.regroup(&pieces, (0..length / 4).map(|_| 32));
                for (distance, words) in distances.zip(words.chunks(chain.size as usize / 4)) {
                    let (access, offset) = self.wide_access(distance);
                    b.store(access, offset, words);
                }
                Vals::new()
            }
        }
    }

    /// The merged access that lies `distance` bytes into the chain, and its offset.
    fn wide_access(&self, distance: u32) -> (Access, Val) {
        let members = &self.chain.members;
        let access = Access {
            place: members[0].access.place.advanced(distance.into(), 0),
            buffers: members.iter().fold(BufferSet::NONE, |all, member| all | member.access.buffers),
            ..Access::new(self.chain.key.object, self.chain.size)
        };
        (access, self.offset(members[0].start + i64::from(distance)))
    }

    /// The offset at this distance from the base.
    fn offset(&self, distance: i64) -> Val {
        let b = self.b;
        let first_offset = b.args_of(self.chain.members[0].node)[0];
        let distance = b.constant(b.ty(first_offset), distance as u64);
        self.chain.key.base.map_or(distance, |base| b.add(base, distance))
    }

    fn stored_words(&self, member: &Member) -> Vals {
        self.b.args_of(member.node)[1..].into()
    }
}
