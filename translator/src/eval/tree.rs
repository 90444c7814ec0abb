//! Runs a structured function.

use super::machine::{Frame, Machine, Thread};
use super::outcome::Halt;
use crate::lir::{Loop, Stmt, Tree};

impl Machine<'_> {
    pub(super) fn run_tree(&mut self, frame: &mut Frame, tree: &Tree, threads: Vec<Thread>) -> Result<(), Halt> {
        self.run_stmts(frame, &tree.stmts, threads)?;
        frame.results = tree.results.iter().map(|&var| frame.vars[var].clone()).collect();
        Ok(())
    }

    /// Gives the threads that reach the end. The others have broken out of a loop.
    fn run_stmts(&mut self, frame: &mut Frame, stmts: &[Stmt], mut threads: Vec<Thread>) -> Result<Vec<Thread>, Halt> {
        for stmt in stmts {
            if threads.is_empty() {
                break;
            }
            match stmt {
                Stmt::Run(nodes) => nodes.iter().try_for_each(|&node| self.run_node(frame, node, &threads))?,
                Stmt::If(condition, [then, otherwise]) => {
                    let (taking, others) = self.split(frame, *condition, &threads);
                    threads = self.run_stmts(frame, then, taking)?;
                    threads.extend(self.run_stmts(frame, otherwise, others)?);
                    threads.sort_unstable();
                }
                Stmt::Loop(inner) => self.run_loop(frame, inner, threads.clone())?,
                Stmt::Break => threads.clear(),
            }
        }
        Ok(threads)
    }

    fn run_loop(&mut self, frame: &mut Frame, inner: &Loop, mut inside: Vec<Thread>) -> Result<(), Halt> {
        while !inside.is_empty() {
            self.spend()?;
            inside = self.run_stmts(frame, &inner.body, inside)?;
            if let Some(repeat) = inner.repeat {
                inside.retain(|&thread| frame.vars[repeat].get(thread) != 0);
            }
        }
        Ok(())
    }
}
