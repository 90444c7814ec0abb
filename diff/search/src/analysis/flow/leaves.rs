//! The parts of a value that each have a fact of their own, since hosts pack unrelated things into one value.
//!
//! They are the elements of a short vector, or the scalars and vectors inside a small struct or array.

use airlift_air::ir::{Type, TypeId, Types};

/// A larger struct or array has one fact for all its members.
const MAX_LEAVES: usize = 48;

/// One part of a value.
#[derive(Clone, Copy)]
pub(super) struct Leaf {
    pub ty: TypeId,
    pub offset: i64,
}

/// How many facts a value of this type has.
pub(super) fn width(types: &Types, ty: TypeId) -> usize {
    match types[ty] {
        Type::Vector(_, count @ 1..=4) => count as usize,
        Type::Array(..) | Type::Struct { .. } => leaves(types, ty).map_or(1, |leaves| leaves.len().max(1)),
        _ => 1,
    }
}

/// The part of a value that its fact at `position` is about.
pub(super) fn leaf(types: &Types, ty: TypeId, position: usize) -> Leaf {
    let found = match types[ty] {
        Type::Vector(..) => types.member(ty, position as u64).map(|(ty, offset)| Leaf { ty, offset: offset as i64 }),
        Type::Array(..) | Type::Struct { .. } => leaves(types, ty).and_then(|leaves| leaves.get(position).copied()),
        _ => None,
    };
    found.unwrap_or(Leaf { ty, offset: 0 })
}

/// The positions of the facts of the member that `indices` lead to; `None` if the aggregate has one fact for all.
pub(super) fn member(types: &Types, mut ty: TypeId, indices: &[u32]) -> Option<std::ops::Range<usize>> {
    let mut count = leaves(types, ty)?.len();
    let mut first = 0;
    for &index in indices {
        for earlier in 0..index {
            first += leaves(types, types.member(ty, earlier.into())?.0)?.len();
        }
        (ty, _) = types.member(ty, index.into())?;
        count = leaves(types, ty)?.len();
    }
    Some(first..first + count)
}

/// The scalars and vectors in a type, in order, unless they are too many.
fn leaves(types: &Types, ty: TypeId) -> Option<Vec<Leaf>> {
    let mut leaves = Vec::new();
    let mut stack = vec![Leaf { ty, offset: 0 }];
    // Empty structs give no leaves, so the steps are counted too.
    for _ in 0..4 * MAX_LEAVES {
        let Some(next) = stack.pop() else { return Some(leaves) };
        let count = types.member_count(next.ty);
        if !matches!(types[next.ty], Type::Array(..) | Type::Struct { .. }) {
            leaves.push(next);
        } else if count > MAX_LEAVES as u64 {
            return None;
        } else {
            for (ty, offset) in (0..count).rev().filter_map(|index| types.member(next.ty, index)) {
                stack.push(Leaf { ty, offset: next.offset.wrapping_add(offset as i64) });
            }
        }
        if leaves.len() > MAX_LEAVES {
            return None;
        }
    }
    None
}
