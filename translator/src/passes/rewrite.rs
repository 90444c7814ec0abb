//! What the passes that replace memory accesses share.

use rustc_hash::FxHashMap;

use crate::codegen::FoldingBuilder;
use crate::lir::{Op, Stmt, Val, Vals};

/// Replaces each run of straight-line code by what `rewrite` appends for it.
pub(super) fn replace_runs(stmts: &mut Vec<Stmt>, rewrite: &mut impl FnMut(Vec<Val>, &mut Vec<Stmt>)) {
    for mut stmt in std::mem::take(stmts) {
        match &mut stmt {
            Stmt::Run(nodes) => {
                rewrite(std::mem::take(nodes), stmts);
                continue;
            }
            Stmt::If(_, [then, otherwise]) => {
                replace_runs(then, rewrite);
                replace_runs(otherwise, rewrite);
            }
            Stmt::Loop(inner) => replace_runs(&mut inner.body, rewrite),
            Stmt::Break => {}
        }
        stmts.push(stmt);
    }
}

/// Replaces nodes without touching their users: a node that had a result becomes a copy of its replacement.
///
/// A node with several results goes away, and each `extract` from it becomes a copy instead.
#[derive(Default)]
pub(super) struct Replacements {
    tuples: FxHashMap<Val, Vals>,
}

impl Replacements {
    /// Lists in the current block what remains of a node whose results are now `results`.
    pub fn replace(&mut self, b: &FoldingBuilder, node: Val, results: Vals) {
        match b.result_count(node) {
            0 => {}
            1 => keep_as_copy(b, node, results[0]),
            _ => {
                self.tuples.insert(node, results);
            }
        }
    }

    /// Lists any other node in the current block.
    pub fn keep(&self, b: &FoldingBuilder, node: Val) {
        if let (Op::Extract(position), tuple, _) = b.pattern(node)
            && let Some(results) = self.tuples.get(&tuple)
        {
            keep_as_copy(b, node, results[position as usize]);
        } else {
            b.keep(node);
        }
    }
}

fn keep_as_copy(b: &FoldingBuilder, node: Val, original: Val) {
    b.change(node, |node| {
        node.op = Op::Copy;
        node.args = Vals::from_slice(&[original]);
    });
    b.keep(node);
}
