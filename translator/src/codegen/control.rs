//! Builds branches and loops from closures. The graphs that these make always nest.

use super::folding::FoldingBuilder;
use crate::lir::{Exit, Op, Val, Vals};

impl FoldingBuilder {
    /// Runs `arm(true)` if `condition` holds and otherwise `arm(false)`, and gives the results of the one that ran.
    pub fn branch<R: AsRef<[Val]>>(&self, condition: Val, mut arm: impl FnMut(bool) -> R) -> Vals {
        if let Some(known) = self.as_constant(condition) {
            return arm(known != 0).as_ref().into();
        }
        let head = self.block();
        let then_block = self.new_block();
        let else_block = self.new_block();
        let join = self.new_block();
        self.exit(Exit::Branch(condition, [then_block, else_block]));

        let mut build_arm = |block, taken| {
            self.enter(block, Some(head));
            let results = arm(taken);
            self.exit(Exit::Jump(join));
            results
        };
        let then = build_arm(then_block, true);
        let otherwise = build_arm(else_block, false);

        self.enter(join, Some(head));
        let merge = |(&a, &b): (&Val, &Val)| if a == b { a } else { self.op(Op::Phi, self.ty(a), &[a, b]) };
        then.as_ref().iter().zip(otherwise.as_ref()).map(merge).collect()
    }

    /// [`Self::branch`] for one result.
    pub fn if_else(&self, condition: Val, then: impl Fn() -> Val, otherwise: impl Fn() -> Val) -> Val {
        self.branch(condition, |taken| [if taken { then() } else { otherwise() }])[0]
    }

    /// Runs `body` if `condition` holds.
    pub fn when(&self, condition: Val, body: impl Fn()) {
        self.branch(condition, |taken| {
            if taken {
                body();
            }
            []
        });
    }

    /// Runs `body` at least once. It maps the state to the next state and whether to go on. Gives the last state.
    pub fn repeat<const N: usize>(&self, first: [Val; N], body: impl FnOnce([Val; N]) -> ([Val; N], Val)) -> [Val; N] {
        let before = self.block();
        let header = self.new_block();
        let after = self.new_block();
        self.exit(Exit::Jump(header));

        self.enter(header, Some(before));
        let phis = first.map(|value| self.op(Op::Phi, self.ty(value), &[value]));
        let (next, again) = body(phis);
        for (phi, value) in phis.into_iter().zip(next) {
            self.add_incoming(phi, value);
        }
        let latch = self.block();
        self.exit(Exit::Branch(again, [header, after]));

        self.enter(after, Some(latch));
        next
    }

    /// Runs `body` for each index below `count`.
    pub fn for_each(&self, count: Val, body: impl Fn(Val)) {
        self.when(self.ne(count, 0), || {
            self.repeat([self.u32(0)], |[index]| {
                body(index);
                let next = self.add(index, 1);
                ([next], self.ult(next, count))
            });
        });
    }
}
