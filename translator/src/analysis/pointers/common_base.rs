//! Whether two pointers were computed from the same one.
//!
//! After `p = c ? a : b`, the loop `for (q = p; q < p + n; q++)` seems to compare a pointer into `a` with one into `b`,
//! since the analysis knows each side by itself. But both sides are `p` plus an offset, and so in one object.

use airlift_air::ir::{CastOp, Function, Op, Value};
use smallvec::{SmallVec, smallvec};

/// The most values that one search visits.
const MAX_VISITS: usize = 32;

/// Whether every way to compute either value starts from one and the same pointer, the *base*, and adds offsets to it.
///
/// The base dominates both values, so neither can stem from an earlier trip of a loop around it.
pub(super) fn have_common_base(function: &Function, left: Value, right: Value) -> bool {
    // A base lies on every way back from `left`, so it is enough to try the values on one of them.
    let way_back = std::iter::successors(Some(left), |&value| earlier_source(function, value));
    way_back.take(MAX_VISITS).any(|base| is_based_on(function, left, base) && is_based_on(function, right, base))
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
fn earlier_source(function: &Function, value: Value) -> Option<Value> {
    sources(function, value).iter().copied().find(|&source| match (source, value) {
        (Value::Inst(source), Value::Inst(user)) => source < user,
        _ => true,
    })
}

/// Whether every way back from `value` ends at `base`.
fn is_based_on(function: &Function, value: Value, base: Value) -> bool {
    let mut seen: SmallVec<[Value; 8]> = smallvec![base];
    let mut work: SmallVec<[Value; 8]> = smallvec![value];
    while let Some(value) = work.pop() {
        if seen.contains(&value) {
            continue;
        }
        let sources = sources(function, value);
        if sources.is_empty() || seen.len() > MAX_VISITS {
            return false;
        }
        seen.push(value);
        work.extend_from_slice(sources);
    }
    true
}
