//! Makes every thread of a workgroup reach every barrier.
//!
//! Metal lets a threadgroup barrier follow an early return, and emulated simd operations put
//! barriers under any condition. Vulkan allows neither. So a construct that holds a barrier and has
//! a divergent condition is walked by all threads, each with a flag that says if it is active:
//!
//! ```text
//! if c { a; barrier; b }        p = active && c;  if p { a }  barrier;  if p { b }
//! do { a; barrier } while c     p = active;  do { if p { a }  barrier;  p = p && c } while any(p)
//! ```
//!
//! Threads that pad the workgroup to whole subgroups are inactive from the start. They follow a
//! uniform condition by asking their subgroup.

use cranelift_entity::PrimaryMap;

use super::uniformity::Divergence;
use crate::lir::{Builder, Effect, Function, Object, ObjectId, Op, Stmt, Ty, Val, Var, append};

/// What predication asks of the simd lowering. None of these may branch.
pub(crate) trait Voting {
    /// Whether this thread is one of Metal's; `None` if the workgroup is never padded.
    fn is_real(&self) -> Option<Val>;
    /// Gives padding threads a condition on which all real threads agree.
    fn share(&self, condition: Val) -> Val;
    /// Makes the workgroup ready for [`Self::any`].
    fn prepare(&self);
    /// Whether `condition` holds for any thread of the workgroup.
    fn any(&self, condition: Val) -> Val;
}

/// Which threads are active.
#[derive(Clone, Copy)]
enum Active {
    All,
    /// All but the padding.
    Real(Val),
    Some(Val),
}

impl Active {
    fn flag(self) -> Option<Val> {
        match self {
            Self::All => None,
            Self::Real(flag) | Self::Some(flag) => Some(flag),
        }
    }
}

pub(crate) fn predicate(
    b: &Builder,
    mut function: Function,
    objects: &PrimaryMap<ObjectId, Object>,
    voting: &impl Voting,
) -> Function {
    let waits = function.nodes.values().any(|node| node.op.effect(&b.functions()) == Effect::Synchronises);
    let divergence = waits.then(|| Divergence::new(&function, &b.functions(), objects));
    let body = std::mem::take(&mut function.body);
    let (mut function, body) = b.within(function, || {
        let mut out = Vec::new();
        let active = b.extend(&mut out, || voting.is_real()).map_or(Active::All, Active::Real);
        let Some(divergence) = divergence else {
            guard(active, body, &mut out);
            return out;
        };
        let mut pass = Predicator { b, voting, divergence, votes: false };
        pass.sequence(body, active, &mut out);
        let mut start = Vec::new();
        if pass.votes {
            b.extend(&mut start, || voting.prepare());
        }
        start.extend(out);
        start
    });
    function.body = body;
    function
}

fn guard(active: Active, body: Vec<Stmt>, out: &mut Vec<Stmt>) {
    match active.flag() {
        Some(flag) if !body.is_empty() => out.push(Stmt::If(flag, [body, Vec::new()])),
        _ => out.extend(body),
    }
}

struct Predicator<'a, V> {
    b: &'a Builder<'a>,
    voting: &'a V,
    divergence: Divergence,
    votes: bool,
}

impl<V: Voting> Predicator<'_, V> {
    fn waits(&self, node: Val) -> bool {
        self.b.shape(node).0.effect(&self.b.functions()) == Effect::Synchronises
    }

    fn holds_barrier(&self, stmt: &Stmt) -> bool {
        match stmt {
            Stmt::Run(nodes) => nodes.iter().any(|&node| self.waits(node)),
            Stmt::If(_, arms) => arms.iter().flatten().any(|stmt| self.holds_barrier(stmt)),
            Stmt::Loop { synchronises, .. } => *synchronises,
            Stmt::Break => false,
        }
    }

    fn sequence(&mut self, body: Vec<Stmt>, active: Active, out: &mut Vec<Stmt>) {
        let mut plain = Vec::new();
        for stmt in body {
            match stmt {
                Stmt::Run(nodes) => {
                    for node in nodes {
                        if self.waits(node) {
                            guard(active, std::mem::take(&mut plain), out);
                            if let (Some(flag), Some(takes_part)) =
                                (active.flag(), self.b.current().nodes[node].args.first_mut())
                            {
                                *takes_part = flag;
                            }
                            append(out, node);
                        } else {
                            append(&mut plain, node);
                        }
                    }
                }
                stmt if !self.holds_barrier(&stmt) => plain.push(stmt),
                Stmt::If(condition, arms) => {
                    guard(active, std::mem::take(&mut plain), out);
                    self.branch(condition, arms, active, out);
                }
                Stmt::Loop { body, repeat: Some(repeat), .. } => {
                    guard(active, std::mem::take(&mut plain), out);
                    self.repeat(body, repeat, active, out);
                }
                other => plain.push(other),
            }
        }
        guard(active, plain, out);
    }

    fn branch(&mut self, condition: Val, arms: [Vec<Stmt>; 2], active: Active, out: &mut Vec<Stmt>) {
        let b = self.b;
        if matches!(active, Active::Some(_)) || self.divergence.values.contains(condition) {
            let flags = b.extend(out, || [condition, b.not(condition)].map(|side| self.among(active, side)));
            for (arm, flag) in arms.into_iter().zip(flags) {
                self.sequence(arm, Active::Some(flag), out);
            }
        } else {
            let condition = b.extend(out, || self.shared(active, condition));
            let arms = arms.map(|arm| {
                let mut inner = Vec::new();
                self.sequence(arm, active, &mut inner);
                inner
            });
            out.push(Stmt::If(condition, arms));
        }
    }

    fn repeat(&mut self, body: Vec<Stmt>, repeat: Var, active: Active, out: &mut Vec<Stmt>) {
        let b = self.b;
        let get = |var| b.effect(Op::Get(var), Ty::Bool, &[]);
        let set = |var, value| _ = b.effect(Op::Set(var), Ty::Void, &[value]);
        let (again, mut inner) = (b.current().vars.push(Ty::Bool), Vec::new());
        if matches!(active, Active::Some(_)) || self.divergence.vars.contains(repeat) {
            // The body clears `repeat` first, so in a thread that has left it stays clear.
            b.extend(out, || set(repeat, self.among(active, b.bool(true))));
            let flag = b.extend(&mut inner, || get(repeat));
            self.sequence(body, Active::Some(flag), &mut inner);
            b.extend(&mut inner, || set(again, self.voting.any(get(repeat))));
            self.votes = true;
        } else {
            self.sequence(body, active, &mut inner);
            b.extend(&mut inner, || set(again, self.shared(active, get(repeat))));
        }
        out.push(Stmt::Loop { body: inner, repeat: Some(again), synchronises: true });
    }

    /// An inactive thread has not computed `condition`, so its value must not leak through.
    fn among(&self, active: Active, condition: Val) -> Val {
        active.flag().map_or(condition, |flag| self.b.select(flag, condition, false))
    }

    fn shared(&self, active: Active, condition: Val) -> Val {
        active.flag().map_or(condition, |_| self.voting.share(self.among(active, condition)))
    }
}
