//! What is known about the program so far, and how a statement gets into it.

use std::cell::RefCell;
use std::mem;
use std::rc::Rc;

use super::features::Feature;
use crate::language::{Expr, ExprKind, Function, Language, Space, Stmt, Type, Variable};
use crate::random::Random;
use crate::shadow::Thread;

/// How many words of the input may hold the same values. With just one, a compiler would see which indices are equal.
const COPIES: u32 = 3;

pub(super) struct Generator<'a> {
    pub random: &'a Random,
    pub language: Language,
    pub features: Vec<Feature>,
    /// Whether the program has just a few variables and statements. In a large one, each pointer soon may point
    /// anywhere, and an analysis that loses one of its objects is right by accident.
    pub is_small: bool,
    pub thread_count: u32,
    /// One index, size or condition in so many is a literal.
    pub literal_share: u32,
    /// The named types, each after its parts.
    pub types: Vec<Type>,
    /// The few types that the pointers in memory have. With more, two would seldom fit each other.
    pub pointer_types: Vec<Type>,
    pub functions: Vec<Rc<Function>>,
    /// The ways in which addresses have been disguised.
    pub disguises: Vec<Disguise>,
    /// What branches have gone by, each with its number of arms.
    pub selectors: Vec<(Expr, u32)>,
    /// Each word of the input, by thread, and which copy it is.
    pub inputs: RefCell<Vec<(Vec<u32>, u32)>>,
    /// The words of the output that are in use.
    pub outputs: usize,
    pub names: u32,
    /// The variables whose addresses have been taken.
    pub taken: Vec<Rc<str>>,
    pub block: Block,
}

/// The block that is being written.
#[derive(Default)]
pub(super) struct Block {
    pub statements: Vec<Stmt>,
    /// The threads that run it, as they are at its end. There is at least one.
    pub threads: Vec<Thread>,
    pub depth: u32,
}

/// A change to an address that can be undone.
#[derive(Clone)]
pub(super) enum Disguise {
    /// By pointer arithmetic.
    Moved(Expr),
    Plus(Expr),
    Minus(Expr),
    Xor(Expr),
    /// These low bits, which alignment keeps clear, hold a tag.
    Tagged(u64),
    Rotated(u64),
}

impl Generator<'_> {
    pub fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    /// A weight that is zero without a feature.
    pub fn weight(&self, feature: Feature, weight: u32) -> u32 {
        if self.has(feature) { weight } else { 0 }
    }

    /// The thread by which proposals are guided.
    pub fn lead(&self) -> &Thread {
        &self.block.threads[0]
    }

    pub fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    pub fn variable(&mut self, ty: &Type) -> Variable {
        Variable { name: self.name("v").into(), ty: ty.clone(), space: Space::Thread }
    }

    /// Adds a statement to the block, if it is defined in every thread.
    pub fn add(&mut self, statement: Stmt) -> Option<()> {
        let mut threads = self.block.threads.clone();
        threads.iter_mut().try_for_each(|thread| thread.execute(&statement))?;
        self.block.threads = threads;
        self.block.statements.push(statement);
        Some(())
    }

    /// Writes an inner block for these threads, and returns its statements and what `write` gives.
    pub fn nested<T>(&mut self, threads: Vec<Thread>, write: impl FnOnce(&mut Self) -> T) -> (Vec<Stmt>, T) {
        let inner = Block { statements: Vec::new(), threads, depth: self.block.depth + 1 };
        let outer = mem::replace(&mut self.block, inner);
        let result = write(self);
        (mem::replace(&mut self.block, outer).statements, result)
    }

    /// An expression that has this value in every thread.
    pub fn known(&self, value: u32) -> Expr {
        if self.random.one_in(self.literal_share) {
            Expr::literal(value.into())
        } else {
            self.input(vec![value; self.thread_count as usize])
        }
    }

    /// An expression below `count`, which differs between neighbouring threads.
    pub fn below(&self, count: u32) -> Expr {
        let values = self.random.shuffled(0..count);
        self.input(values.into_iter().cycle().take(self.thread_count as usize).collect())
    }

    fn input(&self, values: Vec<u32>) -> Expr {
        let mut inputs = self.inputs.borrow_mut();
        let word = (values.clone(), self.random.range(0..COPIES));
        let slot = inputs.iter().position(|other| *other == word).unwrap_or(inputs.len());
        if slot == inputs.len() {
            inputs.push(word);
        }
        Expr::new(&Type::unsigned(32), ExprKind::Input(slot, values))
    }
}
