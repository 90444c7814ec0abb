//! Branches, loops and lambdas. A block that no thread runs is written as if all did, so it looks like any other.

use super::state::Generator;
use crate::language::{Expr, Relation, Stmt, Type};

impl Generator<'_> {
    pub fn branch(&mut self) -> Option<()> {
        let arms = if self.random.one_in(4) { self.random.range(3..=4) } else { 2 };
        let selector = if arms == 2 { self.condition() } else { self.below(arms) };
        let mut blocks = Vec::new();
        for arm in 0..arms {
            let mut threads = self.block.threads.clone();
            threads.retain(|thread| thread.known(&selector) == Some(arm.into()));
            if threads.is_empty() {
                threads.clone_from(&self.block.threads);
            }
            let count = self.random.range(0..=2);
            blocks.push(self.nested(threads, |it| it.statements(count)).0);
        }
        self.add(Stmt::Branch(selector, blocks))
    }

    pub fn repeat(&mut self) -> Option<()> {
        let counter = self.variable(&Type::unsigned(32));
        let mut threads = self.block.threads.clone();
        let first = Stmt::Declare(counter.clone(), Some(Expr::literal(0)));
        threads.iter_mut().try_for_each(|thread| thread.execute(&first))?;
        let (body, until) = self.nested(threads, |it| {
            it.statements(it.random.range(1..=3));
            it.random.one_in(3).then(|| it.condition())
        });
        let count = if self.random.one_in(2) { self.known(2) } else { self.below(4) };
        self.add(Stmt::Loop { counter, count, body, until })
    }

    pub fn lambda(&mut self) -> Option<()> {
        let (body, ()) = self.nested(self.block.threads.clone(), |it| it.statements(it.random.range(1..=3)));
        self.add(Stmt::Lambda(body))
    }

    /// A word of the input, or whether two pointers are equal.
    fn condition(&mut self) -> Expr {
        let compared = self.random.choose(self.stored_pointers()).filter(|_| self.random.one_in(3)).and_then(|left| {
            let right = self.pointer(&left.ty)?;
            Some(left.compare(Relation::Equal, right))
        });
        compared.filter(|condition| self.lead().known(condition).is_some()).unwrap_or_else(|| self.below(2))
    }
}
