//! What the passes on structured functions share.

use rustc_hash::FxHashMap;
use smallvec::smallvec;

use crate::lir::{Builder, Op, Stmt, Ty, Val, Vals};

/// Lets `pass` rewrite the body of each function, with that function under construction.
pub(super) fn each_function(b: &Builder, mut pass: impl FnMut(&mut Vec<Stmt>)) {
    let ids = b.functions().keys();
    for id in ids {
        let mut function = std::mem::take(&mut b.functions_mut()[id]);
        let mut body = std::mem::take(&mut function.body);
        (function, ()) = b.within(function, || pass(&mut body));
        (function.body, function.blocks) = (body, Vec::new());
        b.functions_mut()[id] = function;
    }
}

/// Lets `pass` append what each run of a tree becomes.
pub(super) fn each_run(body: &mut Vec<Stmt>, pass: &mut impl FnMut(Vec<Val>, &mut Vec<Stmt>)) {
    for mut stmt in std::mem::take(body) {
        match &mut stmt {
            Stmt::Run(nodes) => {
                pass(std::mem::take(nodes), body);
                continue;
            }
            Stmt::If(_, arms) => arms.iter_mut().for_each(|arm| each_run(arm, pass)),
            Stmt::Loop { body, .. } => each_run(body, pass),
            Stmt::Break => {}
        }
        body.push(stmt);
    }
}

/// The words that stand for replaced nodes. Their users need no change, since the nodes become copies.
#[derive(Default)]
pub(super) struct Results(FxHashMap<Val, Vals>);

impl Results {
    /// Keeps in the current block what remains of a node whose results are now `words`.
    pub fn replace(&mut self, b: &Builder, node: Val, words: Vals) {
        match b.ty(node) {
            Ty::Several => _ = self.0.insert(node, words),
            Ty::Void => {}
            _ => copy(b, node, words[0]),
        }
    }

    /// Keeps another node in the current block.
    pub fn keep(&self, b: &Builder, node: Val) {
        match b.shape(node) {
            (Op::Extract(index), whole, _) if self.0.contains_key(&whole) => {
                copy(b, node, self.0[&whole][index as usize])
            }
            _ => b.keep(node),
        }
    }
}

fn copy(b: &Builder, node: Val, value: Val) {
    let mut function = b.current();
    (function.nodes[node].op, function.nodes[node].args) = (Op::Copy, smallvec![value]);
    drop(function);
    b.keep(node);
}
