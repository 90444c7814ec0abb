//! The first pass on a function. It brings the function into the form that the other passes rely on: no hints, no
//! constant expressions among the operands, and every alloca in the entry block.

use airlift_air::edit::{self, Form};
use airlift_air::ir::{FuncId, Function, Module};

/// `root` with `prologue` before it. With `keep_calls`, only the prologue is inlined.
///
/// The [`CallGraph`](super::calls::CallGraph) has refused recursion and deep calls, so no other call remains.
pub(super) fn inline(module: &mut Module, root: FuncId, prologue: &[FuncId], keep_calls: bool) -> Function {
    edit::inline(module, root, prologue, Form::Canonical, &|_| !keep_calls)
}
