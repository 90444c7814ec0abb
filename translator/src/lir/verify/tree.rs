//! The rules for a structured function.

use super::fault::{Fault, check_condition};
use crate::lir::function::{Function, Functions, Loop, LoopKind, Stmt, Tree, for_each_node};
use crate::lir::scopes::escaping_values;
use crate::lir::types::Ty;

pub(super) fn check(functions: &Functions, function: &Function, tree: &Tree) -> Result<(), Fault> {
    let returned = tree.results.iter().map(|&var| function.vars.get(var));
    if !returned.eq(function.results.iter().map(Some)) {
        return Err(Fault::Results);
    }
    Rules { functions, function }.check_stmts(&tree.stmts, false)?;
    // A value that escapes travels in a variable, and only a scalar can.
    match escaping_values(function)?.iter().find(|&value| !function.nodes[value].ty.is_scalar()) {
        Some(value) => Err(Fault::Escapes(value)),
        None => Ok(()),
    }
}

struct Rules<'a> {
    functions: &'a Functions,
    function: &'a Function,
}

impl Rules<'_> {
    fn check_stmts(&self, stmts: &[Stmt], may_break: bool) -> Result<(), Fault> {
        for stmt in stmts {
            match stmt {
                Stmt::Run(_) => {}
                Stmt::If(condition, [then, otherwise]) => {
                    check_condition(self.function, *condition)?;
                    self.check_stmts(then, may_break)?;
                    self.check_stmts(otherwise, may_break)?;
                }
                Stmt::Loop(inner) => self.check_loop(inner)?,
                Stmt::Break if may_break => {}
                Stmt::Break => return Err(Fault::Break),
            }
        }
        Ok(())
    }

    fn check_loop(&self, inner: &Loop) -> Result<(), Fault> {
        if let Some(repeat) = inner.repeat
            && self.function.vars.get(repeat) != Some(&Ty::BOOL)
        {
            return Err(Fault::Repeat(repeat));
        }
        let mut holds_barrier = false;
        for_each_node(&inner.body, &mut |node| {
            holds_barrier |= self.functions.behaviour_of(self.function.nodes[node].op).synchronises();
        });
        let is_synchronising = inner.kind == LoopKind::Synchronising;
        if holds_barrier && !(is_synchronising && inner.repeat.is_some()) {
            return Err(Fault::BarrierInLoop);
        }
        self.check_stmts(&inner.body, !is_synchronising)
    }
}
