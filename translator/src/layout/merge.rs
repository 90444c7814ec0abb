//! Merges accesses to neighbouring bytes of a buffer into accesses of up to 16 bytes.
//!
//! Loads move up to the first of their group and stores down to the last, past nothing that could
//! conflict. AIR promises only an element's alignment, so most groups get a test:
//!
//! ```text
//! a = load4(p); b = load4(p + 4)      if p % 8 == 0 { a, b = load8(p) } else { a = load4(p); b = load4(p + 4) }
//! ```
//!
//! The leftover of a binding offset is a specialization constant, so the driver decides the test
//! wherever the index is a known multiple.

use airlift_abi::binding::SpecConstant;
use airlift_air::ir::AddressSpace;
use rustc_hash::FxHashMap;

use super::Request;
use super::rewrite::{Results, each_run};
use crate::lir::{Access, BufferSet, Builder, Effect, ObjectId, ObjectKind, Op, Piece, Prim, Stmt, Ty, Val, Vals, Var};

/// The most groups that are open at once, and the most accesses in one.
const MAX_OPEN: usize = 32;
const MAX_MEMBERS: usize = 256;

#[derive(Clone, Copy)]
struct Member {
    node: Val,
    /// Its place in the run.
    position: usize,
    access: Access,
    /// Its distance from the group's base.
    at: i64,
}

impl Member {
    fn end(&self) -> i64 {
        self.at + i64::from(self.access.bytes)
    }

    /// Offsets wrap around, so distances from one base are compared modulo 2^32.
    fn overlaps(&self, other: &Self) -> bool {
        let starts_in = |one: &Self, other: &Self| (one.at.wrapping_sub(other.at) as u32) < other.access.bytes.into();
        starts_in(self, other) || starts_in(other, self)
    }
}

/// Accesses of one kind at constant distances from one base.
struct Group {
    object: ObjectId,
    base: Option<Val>,
    stores: bool,
    members: Vec<Member>,
    /// What lies between the members: the ranges of the other kind of access from the same base.
    crossed: Vec<Member>,
}

/// Members that cover a range without gaps, and the sizes of the accesses that replace them.
struct Chain {
    base: Option<Val>,
    stores: bool,
    members: Vec<Member>,
    size: u32,
}

pub(super) fn merge(request: Request, body: &mut Vec<Stmt>) {
    let (b, mut results) = (request.b, Results::default());
    each_run(body, &mut |run, out| {
        let chains: Vec<Chain> = groups(request, &run).into_iter().flat_map(|group| chains(request, group)).collect();
        if chains.is_empty() {
            return out.push(Stmt::Run(run));
        }
        let (mut anchors, mut words) = (FxHashMap::default(), FxHashMap::default());
        for chain in &chains {
            let positions = chain.members.iter().map(|member| member.position);
            anchors.insert(if chain.stores { positions.max() } else { positions.min() }, chain);
            words.extend(chain.members.iter().map(|member| (member.node, Vals::new())));
        }
        let mut start = 0;
        for end in (0..=run.len()).filter(|&at| at == run.len() || anchors.contains_key(&Some(at))) {
            b.extend(out, || {
                for &node in &run[start..end] {
                    match words.remove(&node) {
                        Some(words) => results.replace(b, node, words),
                        None => results.keep(b, node),
                    }
                }
            });
            if let Some(chain) = anchors.get(&Some(end)) {
                words.extend(chain.members.iter().map(|member| member.node).zip(chain.emit(b, out)));
            }
            start = end;
        }
    });
}

fn groups(request: Request, run: &[Val]) -> Vec<Group> {
    let (b, mut open, mut closed) = (request.b, Vec::<Group>::new(), Vec::new());
    let is_apart =
        |object: ObjectId| matches!(request.objects.table[object].kind, ObjectKind::Buffer { no_alias: true, .. });
    for (position, &node) in run.iter().enumerate() {
        let (op, offset, _) = b.shape(node);
        let (access, stores) = match op {
            Op::Load(access) | Op::Store(access) if !request.objects.is_buffer(access.object) => continue,
            Op::Load(access) if !access.volatile => (access, false),
            Op::Store(access) if !access.volatile => (access, true),
            Op::Input(..) | Op::Subgroup(_) => continue,
            _ if op.effect(&b.functions()) == Effect::Pure => continue,
            _ => {
                closed.append(&mut open);
                continue;
            }
        };
        let (base, constant) = b.linear(offset);
        let at = if b.ty(offset) == Ty::U64 { constant as i64 } else { (constant as i32).into() };
        let member = Member { node, position, access, at };
        let meets = |others: &[Member]| others.iter().any(|other| other.overlaps(&member));
        let conflicts = |group: &mut Group| match (group.object == access.object, group.base == base) {
            _ if group.members.len() + group.crossed.len() >= MAX_MEMBERS => true,
            // A load moves up past the stores before it, and a store down past what follows it.
            (true, true) if group.stores => meets(&group.members),
            (true, true) if stores => {
                group.crossed.push(member);
                false
            }
            (true, true) => meets(&group.crossed),
            (same, _) => (stores || group.stores) && (same || !(is_apart(group.object) || is_apart(access.object))),
        };
        closed.extend(open.extract_if(.., conflicts));
        match open.iter().position(|group| (group.object, group.base, group.stores) == (access.object, base, stores)) {
            // The end of one so far off could overflow.
            _ if at.unsigned_abs() >= 1 << 62 => closed.append(&mut open),
            Some(index) => open[index].members.push(member),
            None if open.len() < MAX_OPEN => {
                // Stores that are still open may yet move down, past where these loads will stand.
                let pending =
                    open.iter().filter(|group| !stores && (group.object, group.base) == (access.object, base));
                let crossed = pending.flat_map(|group| &group.members).copied().collect();
                open.push(Group { object: access.object, base, stores, members: vec![member], crossed });
            }
            None => {}
        }
    }
    closed.append(&mut open);
    closed.retain(|group| group.members.len() > 1);
    closed
}

fn chains(request: Request, mut group: Group) -> Vec<Chain> {
    group.members.sort_by_key(|member| (member.at, member.position));
    group.members.dedup_by_key(|member| member.at);
    // Threads read their parameters from one place, and a device fetches that once however it is cut.
    let worth_a_test = request.objects.table[group.object].space == AddressSpace::DEVICE
        && group.base.is_some_and(|base| !matches!(request.b.shape(base).0, Op::Spec(_)));
    let mut found = Vec::new();
    for mut rest in group.members.chunk_by(|first, next| first.end() == next.at) {
        while let [first, ..] = rest {
            // How many members make up whole accesses of this size, each of several members.
            let count = |size: u32| {
                let fits = |member: &&Member| {
                    let bytes = u32::from(member.access.bytes);
                    bytes < size && (member.at - first.at) % i64::from(bytes) == 0
                };
                let usable = rest.iter().take_while(fits).count();
                rest[..usable]
                    .iter()
                    .rposition(|member| (member.end() - first.at) % i64::from(size) == 0)
                    .map(|last| last + 1)
            };
            let may_be_aligned = |size: u32| {
                let place = first.access.place;
                u32::from(first.access.align) >= size
                    || (worth_a_test && (place.step % size != 0 || place.phase % size == 0))
            };
            // A test that stays in the program keeps a load from overlapping the next, which costs more
            // than a few loads of words do.
            let pays = |&(size, count): &(u32, usize)| {
                let zeros = group.base.map_or(u32::MAX, |base| trailing_zeros(request.b, base, 8));
                let decided = u32::from(first.access.align) >= size || zeros >= size.ilog2();
                decided || group.stores || first.access.bytes < 4 || count > 4
            };
            let sizes = [16, 8, 4].into_iter().filter(|&size| may_be_aligned(size));
            let best = sizes.filter_map(|size| Some((size, count(size)?))).find(pays);
            found.extend(best.map(|(size, count)| Chain {
                base: group.base,
                stores: group.stores,
                members: rest[..count].to_vec(),
                size,
            }));
            rest = &rest[best.map_or(1, |best| best.1)..];
        }
    }
    found
}

/// How many low bits of an offset a driver can see to be zero, if buffers are bound without leftovers.
fn trailing_zeros(b: &Builder, value: Val, depth: u32) -> u32 {
    let of = |operand| trailing_zeros(b, operand, depth - 1);
    match b.shape(value) {
        (Op::Const(bits), ..) => bits.trailing_zeros(),
        (Op::Spec(SpecConstant::BufferLeftover(_)), ..) => 64,
        _ if depth == 0 => 0,
        (Op::Prim(Prim::Add | Prim::Sub | Prim::Or), x, y) => of(x).min(of(y)),
        (Op::Prim(Prim::Mul), x, y) => of(x) + of(y),
        (Op::Prim(Prim::And), x, y) => of(x).max(of(y)),
        (Op::Prim(Prim::Low | Prim::Pack), x, _) => of(x),
        _ => 0,
    }
}

impl Chain {
    /// Appends the accesses, and gives the words that each member loads.
    fn emit(&self, b: &Builder, out: &mut Vec<Stmt>) -> Vec<Vals> {
        let first = self.members[0];
        let words = if u32::from(first.access.align) >= self.size {
            b.extend(out, || self.merged(b))
        } else {
            let aligned = b.extend(out, || {
                let offset = self.offset(b, first.at);
                b.eq(b.and(if b.ty(offset) == Ty::U64 { b.low(offset) } else { offset }, self.size - 1), 0)
            });
            let count = if self.stores { 0 } else { self.members.iter().map(|member| member.access.words()).sum() };
            let vars: Vec<Var> = (0..count).map(|_| b.current().vars.push(Ty::U32)).collect();
            let arms = [Self::merged, Self::separate].map(|accesses| {
                let mut arm = Vec::new();
                let set = |(&var, word)| _ = b.effect(Op::Set(var), Ty::Void, &[word]);
                b.extend(&mut arm, || vars.iter().zip(accesses(self, b)).for_each(set));
                arm
            });
            out.push(Stmt::If(aligned, arms));
            b.extend(out, || vars.iter().map(|&var| b.effect(Op::Get(var), Ty::U32, &[])).collect())
        };
        let mut words = words.into_iter();
        self.members.iter().map(|member| words.by_ref().take(member.access.words()).collect()).collect()
    }

    fn offset(&self, b: &Builder, at: i64) -> Val {
        let constant = b.constant(b.ty(b.shape(self.members[0].node).1), at as u64);
        self.base.map_or(constant, |base| b.add(base, constant))
    }

    fn stored(b: &Builder, member: &Member) -> Vals {
        b.current().nodes[member.node].args[1..].into()
    }

    fn separate(&self, b: &Builder) -> Vals {
        if self.stores {
            self.members
                .iter()
                .for_each(|member| b.store(member.access, self.offset(b, member.at), &Self::stored(b, member)));
            return Vals::new();
        }
        self.members.iter().flat_map(|member| b.load(member.access, self.offset(b, member.at))).collect()
    }

    fn merged(&self, b: &Builder) -> Vals {
        let (first, length) =
            (self.members[0], self.members.iter().map(|member| u32::from(member.access.bytes)).sum::<u32>());
        let accesses = (0..length).step_by(self.size as usize).map(|at| {
            let access = Access {
                place: first.access.place.advanced(at.into(), 0),
                buffers: self.members.iter().fold(BufferSet::NONE, |all, member| all | member.access.buffers),
                ..Access::new(first.access.object, self.size)
            };
            (access, self.offset(b, first.at + i64::from(at)))
        });
        let widths = self.members.iter().flat_map(|member| member.access.widths());
        if self.stores {
            let pieces: Vec<Piece> =
                self.members.iter().flat_map(|member| Self::stored(b, member)).zip(widths).collect();
            let words = b.regroup(&pieces, (0..length / 4).map(|_| 32));
            accesses
                .zip(words.chunks(self.size as usize / 4))
                .for_each(|((access, offset), words)| b.store(access, offset, words));
            return Vals::new();
        }
        let pieces: Vec<Piece> =
            accesses.flat_map(|(access, offset)| b.load(access, offset)).map(|word| (word, 32)).collect();
        b.regroup(&pieces, widths)
    }
}
