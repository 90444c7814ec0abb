//! Finds the accesses of a run that can move to one place.
//!
//! Loads move up to the first of their group, and stores down to the last. A group stays *open* for new members until
//! something comes that its members could not move past.

use crate::codegen::Codegen;
use crate::lir::{Access, Effect, ObjectId, ObjectTable, Op, Ty, Val};

/// The most groups that are open at once, and the most accesses that one keeps track of. They bound the time.
const MAX_OPEN: usize = 32;
const MAX_MEMBERS: usize = 256;
/// The end of an access that is further from its base could overflow.
const MAX_DISTANCE: u64 = 1 << 62;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Load,
    Store,
}

/// What the accesses of a group have in common.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Key {
    pub object: ObjectId,
    /// Each offset is this plus a constant.
    pub base: Option<Val>,
    pub direction: Direction,
}

#[derive(Clone, Copy)]
pub(super) struct Member {
    pub node: Val,
    /// Its position in the run.
    pub position: usize,
    pub access: Access,
    /// Its distance from the base.
    pub start: i64,
}

impl Member {
    pub fn bytes(&self) -> u32 {
        self.access.bytes.into()
    }

    pub fn end(&self) -> i64 {
        self.start + i64::from(self.bytes())
    }

    /// Offsets wrap around, so distances from one base are compared modulo 2^32.
    fn starts_in(&self, other: &Self) -> bool {
        (self.start.wrapping_sub(other.start) as u32) < other.bytes()
    }

    fn overlaps_any(&self, others: &[Self]) -> bool {
        others.iter().any(|other| self.starts_in(other) || other.starts_in(self))
    }
}

pub(super) struct Group {
    pub key: Key,
    pub members: Vec<Member>,
    /// For loads: the stores from the same base that a further member would move up past.
    passed_stores: Vec<Member>,
}

/// The groups of more than one access.
pub(super) fn find(b: &Codegen, objects: &ObjectTable, run: &[Val]) -> Vec<Group> {
    let mut groups = Groups { objects, open: Vec::new(), closed: Vec::new() };
    for (position, &node) in run.iter().enumerate() {
        let (op, offset, _) = b.pattern(node);
        let (access, direction) = match op {
            // None of these can touch a buffer.
            Op::Load(access) | Op::Store(access) if !objects[access.object].is_buffer() => continue,
            Op::ThreadInput(..) | Op::Subgroup(_) => continue,
            Op::Load(access) if !access.volatile => (access, Direction::Load),
            Op::Store(access) if !access.volatile => (access, Direction::Store),
            _ => {
                if b.behaviour_of(node).effect != Effect::Pure {
                    groups.close_all();
                }
                continue;
            }
        };
        let (base, constant) = b.base_and_constant(offset);
        let start = if b.ty(offset) == Ty::U64 { constant as i64 } else { (constant as i32).into() };
        groups.add(Key { object: access.object, base, direction }, Member { node, position, access, start });
    }
    groups.close_all();
    groups.closed.retain(|group| group.members.len() > 1);
    groups.closed
}

struct Groups<'a> {
    objects: &'a ObjectTable,
    open: Vec<Group>,
    closed: Vec<Group>,
}

impl Groups<'_> {
    fn close_all(&mut self) {
        self.closed.append(&mut self.open);
    }

    /// Closes the groups that cannot grow past an access, and then adds that to its own.
    fn add(&mut self, key: Key, member: Member) {
        self.closed.extend(self.open.extract_if(.., |group| !group.stays_open(self.objects, key, member)));
        if member.start.unsigned_abs() >= MAX_DISTANCE {
            self.close_all();
        } else if let Some(group) = self.open.iter_mut().find(|group| group.key == key) {
            group.members.push(member);
        } else if self.open.len() < MAX_OPEN {
            // Stores that are still open may yet move down, past the place where a new group of loads will stand.
            let stores = Key { direction: Direction::Store, ..key };
            let pending = self.open.iter().filter(|group| group.key == stores);
            let passed_stores = pending.flat_map(|group| &group.members).copied().collect();
            self.open.push(Group { key, members: vec![member], passed_stores });
        }
    }
}

impl Group {
    /// Whether the group can still grow after another access. It notes a store that later loads would have to pass.
    fn stays_open(&mut self, objects: &ObjectTable, key: Key, access: Member) -> bool {
        if self.members.len() + self.passed_stores.len() >= MAX_MEMBERS {
            return false;
        }
        if self.key.object == key.object && self.key.base == key.base {
            // The distance between the two is known.
            return match (self.key.direction, key.direction) {
                (Direction::Store, _) => !access.overlaps_any(&self.members),
                (Direction::Load, Direction::Load) => !access.overlaps_any(&self.passed_stores),
                (Direction::Load, Direction::Store) => {
                    self.passed_stores.push(access);
                    true
                }
            };
        }
        let both_load = self.key.direction == Direction::Load && key.direction == Direction::Load;
        let are_apart = self.key.object != key.object
            && (objects[self.key.object].is_no_alias() || objects[key.object].is_no_alias());
        both_load || are_apart
    }
}
