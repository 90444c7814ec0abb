//! Branches, loops and lambdas. A block that no thread runs is written as if all did, so it looks like any other.

use super::features::Feature;
use super::state::Generator;
use crate::language::{Expr, Relation, Shape, Space, Stmt, Type};

impl Generator<'_> {
    pub fn branch(&mut self) -> Option<()> {
        let selector = self.selector();
        self.branch_on(selector, |it, _| it.statements(it.random.range(1..=2)))
    }

    /// Gives one place another value in each arm, and then uses it in each. In a union, each arm has its own member.
    pub fn branch_to_initialise(&mut self) -> Option<()> {
        let is_union = |ty: &Type| matches!(ty.shape, Shape::Record { is_union: true, .. });
        let is_small_pointer_holder = |ty: &Type| ty.has_pointers() && ty.size <= 16;
        let own_union = self.place(|place| place.space == Space::Thread && is_union(&place.ty));
        let place = own_union.or_else(|| self.writable_place(is_small_pointer_holder))?;
        let members = if is_union(&place.ty) { self.random.shuffled(self.parts(&place)) } else { vec![place.clone()] };
        let selector = self.selector();
        self.branch_on(selector.clone(), |it, arm| it.initialise(&members[arm % members.len()]))?;
        // Something must come between the two branches, or clang joins them.
        self.observe(self.number(&Type::unsigned(32), 0));
        self.branch_on(selector, |it, arm| {
            for pointer in it.pointers_in(&it.with_parts(members[arm % members.len()].clone())) {
                it.observe_through(pointer);
            }
            it.copy_elsewhere(&place);
        });
        Some(())
    }

    /// Observes what all threads have in common, and then what differs by the way that some branch went.
    pub fn observe_each_path(&mut self) {
        self.observe_state(if self.is_small { 3 } else { 6 });
        if let Some(selector) = self.random.choose(self.selectors.iter().cloned()) {
            self.branch_on(selector, |it, _| it.observe_state(2));
        }
    }

    /// What a branch goes by, and its number of arms. Going by the same twice is how a program with a tagged union
    /// knows which member to read.
    fn selector(&mut self) -> (Expr, u32) {
        if let Some(earlier) = self.random.choose(self.selectors.iter().cloned()).filter(|_| self.random.one_in(2)) {
            return earlier;
        }
        if self.has(Feature::Comparisons) && self.random.one_in(5) {
            return (self.condition(), 2);
        }
        let arms = if !self.is_small && self.random.one_in(4) { self.random.range(3..=4) } else { 2 };
        let selector = (self.below(arms), arms);
        self.selectors.push(selector.clone());
        selector
    }

    fn branch_on(&mut self, (selector, arms): (Expr, u32), write: impl Fn(&mut Self, usize)) -> Option<()> {
        let mut blocks = Vec::new();
        for arm in 0..arms {
            let mut threads = self.block.threads.clone();
            threads.retain(|thread| thread.known(&selector) == Some(arm.into()));
            if threads.is_empty() {
                threads.clone_from(&self.block.threads);
            }
            blocks.push(self.nested(threads, |it| write(it, arm as usize)).0);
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
        let compared =
            self.random.choose(self.stored_pointers()).filter(|_| self.has(Feature::Comparisons)).and_then(|left| {
                let right = self.pointer(&left.ty)?;
                Some(left.compare(Relation::Equal, right))
            });
        compared.filter(|condition| self.lead().known(condition).is_some()).unwrap_or_else(|| self.below(2))
    }
}
