//! Whether two pointers were computed from the same one.
//!
//! After `p = c ? a : b`, the loop `for (q = p; q < p + n; q++)` seems to compare a pointer into `a` with one into `b`,
//! since the analysis knows each side by itself. But both sides are `p` plus an offset, and so in one object.

use airlift_air::ir::{CastOp, Function, Op, Value};
use smallvec::{SmallVec, smallvec};

/// The most values that one search visits.
const MAX_VISITS: usize = 32;

/// Whether every way to compute either value starts from one and the same pointer, and adds offsets to it.
///
/// That pointer dominates both values, so neither can stem from an earlier trip of a loop around it.
pub(super) fn have_one_source(function: &Function, left: Value, right: Value) -> bool {
    let first_sources = std::iter::successors(Some(left), |&value| first_source(function, value));
    first_sources
        .take(MAX_VISITS)
        .any(|source| stems_from(function, left, source) && stems_from(function, right, source))
}

/// The pointers of which a value is one, plus an offset. There are none if it is made in any other way.
fn sources(function: &Function, value: Value) -> &[Value] {
    let Value::Inst(id) = value else { return &[] };
    let inst = &function.insts[id];
    match inst.op {
        Op::Gep { .. } | Op::Cast(CastOp::PtrToInt) => &inst.args[..1],
        Op::Select => &inst.args[1..],
        Op::Phi(_) => &inst.args,
        _ => &[],
    }
}

/// A step back from a value that does not go round a loop. Instructions are numbered after those that dominate them.
fn first_source(function: &Function, value: Value) -> Option<Value> {
    let is_earlier =
        |&source: &Value| !matches!((source, value), (Value::Inst(one), Value::Inst(other)) if one >= other);
    sources(function, value).iter().copied().find(is_earlier)
}

fn stems_from(function: &Function, value: Value, source: Value) -> bool {
    let mut seen: SmallVec<[Value; 8]> = smallvec![source];
    let mut work: SmallVec<[Value; 8]> = smallvec![value];
    while let Some(value) = work.pop() {
        if seen.contains(&value) {
            continue;
        }
        let earlier = sources(function, value);
        if earlier.is_empty() || seen.len() > MAX_VISITS {
            return false;
        }
        seen.push(value);
        work.extend_from_slice(earlier);
    }
    true
}
