//! Picks the accesses of a group that are worth merging, and how wide the merged accesses are.

use airlift_abi::binding::SpecConstant;
use airlift_air::ir::AddressSpace;

use super::groups::{Direction, Group, Key, Member};
use crate::codegen::FoldingBuilder;
use crate::lir::{ObjectTable, Op, Prim, Val};

/// The sizes of a merged access, the best first.
const SIZES: [u32; 3] = [16, 8, 4];
/// Up to this many loads of words are faster than one load behind a test that stays in the program.
const MAX_CHEAP_LOADS: usize = 4;
/// How many operations deep an offset is searched for its alignment.
const MAX_SEARCH_DEPTH: u32 = 8;

/// Accesses that cover a range without gaps, in the order of their offsets.
pub(super) struct Chain {
    pub key: Key,
    pub members: Vec<Member>,
    /// The size of each access that replaces them.
    pub size: u32,
}

impl Chain {
    /// The position in the run at which the merged accesses stand.
    pub fn anchor(&self) -> usize {
        let positions = self.members.iter().map(|member| member.position);
        let anchor = match self.key.direction {
            Direction::Load => positions.min(),
            Direction::Store => positions.max(),
        };
        anchor.unwrap_or(0)
    }
}

pub(super) fn pick(b: &FoldingBuilder, objects: &ObjectTable, mut group: Group) -> Vec<Chain> {
    let key = group.key;
    group.members.sort_by_key(|member| (member.start, member.position));
    // Of the loads from one offset only the first can be in a chain. The others stay as they are.
    group.members.dedup_by_key(|member| member.start);
    // Threads read their parameters from one place, and a device fetches that once however it is cut.
    let base_varies = key.base.is_some_and(|base| !matches!(b.op_of(base), Op::Spec(_)));
    let picker = Picker { b, key, may_test: base_varies && objects[key.object].space == AddressSpace::DEVICE };

    let mut chains = Vec::new();
    for mut adjacent in group.members.chunk_by(|first, next| first.end() == next.start) {
        while !adjacent.is_empty() {
            let chain = SIZES.into_iter().find_map(|size| picker.chain_at_start(adjacent, size));
            adjacent = &adjacent[chain.as_ref().map_or(1, |chain| chain.members.len())..];
            chains.extend(chain);
        }
    }
    chains
}

struct Picker<'a> {
    b: &'a FoldingBuilder,
    key: Key,
    /// Whether a chain that needs a test of its alignment can pay at all.
    may_test: bool,
}

impl Picker<'_> {
    fn chain_at_start(&self, adjacent: &[Member], size: u32) -> Option<Chain> {
        let members = longest_prefix(adjacent, size)?;
        self.pays(members, size).then(|| Chain { key: self.key, members: members.to_vec(), size })
    }

    /// Whether merging these members into accesses of `size` bytes is faster than leaving them.
    fn pays(&self, members: &[Member], size: u32) -> bool {
        let first = members[0].access;
        if u32::from(first.align) >= size {
            return true;
        }
        let is_never_aligned = first.place.step.is_multiple_of(size) && !first.place.residue.is_multiple_of(size);
        if !self.may_test || is_never_aligned {
            return false;
        }
        let driver_decides_test =
            self.key.base.is_none_or(|base| trailing_zeros(self.b, base, MAX_SEARCH_DEPTH) >= size.ilog2());
        // A test that stays in the program keeps a load from overlapping the next in time.
        let are_cheap_loads =
            self.key.direction == Direction::Load && first.bytes >= 4 && members.len() <= MAX_CHEAP_LOADS;
        driver_decides_test || !are_cheap_loads
    }
}

/// The most members from the start that make up whole accesses of `size` bytes, each of several members.
fn longest_prefix(adjacent: &[Member], size: u32) -> Option<&[Member]> {
    let origin = adjacent[0].start;
    // A member that is aligned to its own size cannot straddle two merged accesses.
    let fits = |member: &&Member| member.bytes() < size && (member.start - origin) % i64::from(member.bytes()) == 0;
    let usable = &adjacent[..adjacent.iter().take_while(fits).count()];
    let last = usable.iter().rposition(|member| (member.end() - origin) % i64::from(size) == 0)?;
    Some(&usable[..=last])
}

/// How many low bits of an offset a driver can see to be zero, if buffers are bound without leftovers.
fn trailing_zeros(b: &FoldingBuilder, value: Val, depth: u32) -> u32 {
    let of = |operand| trailing_zeros(b, operand, depth - 1);
    match b.pattern(value) {
        (Op::Const(bits), ..) => bits.trailing_zeros(),
        (Op::Spec(SpecConstant::BufferLeftover(_)), ..) => u64::BITS,
        _ if depth == 0 => 0,
        (Op::Prim(Prim::Add | Prim::Sub | Prim::Or), x, y) => of(x).min(of(y)),
        (Op::Prim(Prim::Mul), x, y) => of(x) + of(y),
        (Op::Prim(Prim::And), x, y) => of(x).max(of(y)),
        (Op::Prim(Prim::Low | Prim::Pack), x, _) => of(x),
        _ => 0,
    }
}
