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
//!
//! Only the entry point changes, since a helper with a barrier is always inlined.

mod votes;

use std::mem::take;

use airlift_abi::Profile;

use super::prune::prune_function;
use super::structure::structure_routine;
use crate::analysis::uniformity::Divergence;
use crate::codegen::{Codegen, Threads};
use crate::error::Result;
use crate::lir::{Loop, LoopKind, Phase, Program, Stmt, Ty, Val, Var, append};
use votes::Votes;

pub(crate) fn predicate(program: &mut Program, profile: &Profile) -> Result<()> {
    let functions = &program.code.functions;
    let entry = &functions[program.entry];
    let divergence = entry.behaviour.synchronises().then(|| Divergence::new(entry, functions, &program.memory.objects));
    let earlier_functions = functions.len();

    let mut takes_votes = false;
    Codegen::extend(&mut program.code, profile, |b| {
        let votes = Votes { b, threads: Threads { b, model: program.threads } };
        b.rewrite(program.entry, |stmts| takes_votes = predicate_body(votes, divergence, stmts));
    });
    if takes_votes {
        program.exchange_planes = program.exchange_planes.max(1);
    }

    let functions = &mut program.code.functions;
    // A vote is a new routine, which has missed the earlier passes.
    for routine in functions.keys().skip(earlier_functions) {
        structure_routine(functions, routine)?;
        prune_function(functions, routine);
    }
    // The test for padding reads the thread's index, which the entry point may not have done before.
    functions[program.entry].behaviour = functions.behaviour_of_body(&functions[program.entry]);
    program.phase = Phase::Predicated;
    Ok(())
}

/// Predicates a body, and says whether it now takes a vote of the workgroup.
///
/// There is no `divergence` for a body without a barrier.
fn predicate_body(votes: Votes, divergence: Option<Divergence>, stmts: &mut Vec<Stmt>) -> bool {
    let b = votes.b;
    let body = take(stmts);
    let active = b.append_to(stmts, || votes.is_real()).map_or(Active::All, Active::Real);
    let Some(divergence) = divergence else {
        active.guard(body, stmts);
        return false;
    };
    let mut predicator = Predicator { b, votes, divergence, takes_votes: false };
    predicator.predicate_stmts(body, active, stmts);
    if predicator.takes_votes {
        let rest = take(stmts);
        b.append_to(stmts, || votes.prepare());
        stmts.extend(rest);
    }
    predicator.takes_votes
}

/// Which threads are active.
#[derive(Clone, Copy)]
enum Active {
    All,
    /// All but the padding.
    Real(Val),
    /// Those in which this flag is set, which may differ from thread to thread.
    Subset(Val),
}

impl Active {
    fn flag(self) -> Option<Val> {
        match self {
            Self::All => None,
            Self::Real(flag) | Self::Subset(flag) => Some(flag),
        }
    }

    /// Appends statements that only the active threads run.
    fn guard(self, stmts: Vec<Stmt>, out: &mut Vec<Stmt>) {
        match self.flag() {
            Some(flag) if !stmts.is_empty() => out.push(Stmt::If(flag, [stmts, Vec::new()])),
            _ => out.extend(stmts),
        }
    }
}

/// The methods append to `out`, which all threads run.
struct Predicator<'a> {
    b: &'a Codegen<'a>,
    votes: Votes<'a>,
    divergence: Divergence,
    takes_votes: bool,
}

impl Predicator<'_> {
    fn holds_barrier(&self, stmt: &Stmt) -> bool {
        match stmt {
            Stmt::Run(nodes) => nodes.iter().any(|&node| self.b.behaviour_of(node).synchronises()),
            Stmt::If(_, arms) => arms.iter().flatten().any(|stmt| self.holds_barrier(stmt)),
            Stmt::Loop(inner) => inner.kind == LoopKind::Synchronising,
            Stmt::Break => false,
        }
    }

    fn predicate_stmts(&mut self, stmts: Vec<Stmt>, active: Active, out: &mut Vec<Stmt>) {
        // What has come since the last barrier. It goes under one guard.
        let mut stretch = Vec::new();
        for stmt in stmts {
            match stmt {
                Stmt::Run(nodes) => {
                    for node in nodes {
                        if self.b.behaviour_of(node).synchronises() {
                            active.guard(take(&mut stretch), out);
                            self.pass_flag(node, active);
                            append(out, node);
                        } else {
                            append(&mut stretch, node);
                        }
                    }
                }
                Stmt::If(condition, arms) if self.holds_barrier(&stmt) => {
                    active.guard(take(&mut stretch), out);
                    self.predicate_branch(condition, arms, active, out);
                }
                Stmt::Loop(Loop { kind: LoopKind::Synchronising, body, repeat: Some(repeat) }) => {
                    active.guard(take(&mut stretch), out);
                    self.predicate_loop(body, repeat, active, out);
                }
                Stmt::If(..) | Stmt::Loop(_) | Stmt::Break => stretch.push(stmt),
            }
        }
        active.guard(stretch, out);
    }

    /// Tells a routine with a barrier, by its first operand, whether this thread takes part. A bare barrier has none.
    fn pass_flag(&self, node: Val, active: Active) {
        self.b.change(node, |node| {
            if let (Some(takes_part), Some(flag)) = (node.args.first_mut(), active.flag()) {
                *takes_part = flag;
            }
        });
    }

    fn predicate_branch(&mut self, condition: Val, arms: [Vec<Stmt>; 2], active: Active, out: &mut Vec<Stmt>) {
        let b = self.b;
        if matches!(active, Active::Subset(_)) || self.divergence.values.contains(condition) {
            // Threads may disagree, so all walk both arms.
            let flags = b.append_to(out, || [condition, b.not(condition)].map(|side| self.and_active(active, side)));
            for (arm, flag) in arms.into_iter().zip(flags) {
                self.predicate_stmts(arm, Active::Subset(flag), out);
            }
        } else {
            let condition = b.append_to(out, || self.for_padding_too(active, condition));
            let arms = arms.map(|arm| {
                let mut predicated = Vec::new();
                self.predicate_stmts(arm, active, &mut predicated);
                predicated
            });
            out.push(Stmt::If(condition, arms));
        }
    }

    fn predicate_loop(&mut self, body: Vec<Stmt>, repeat: Var, active: Active, out: &mut Vec<Stmt>) {
        let b = self.b;
        // Unlike `repeat`, this is the same in every thread.
        let all_repeat = b.new_var(Ty::BOOL);
        let mut predicated = Vec::new();
        if matches!(active, Active::Subset(_)) || self.divergence.vars.contains(repeat) {
            // `repeat` doubles as the active flag. The body clears it first, so in a thread that has left it stays clear.
            b.append_to(out, || b.set(repeat, self.and_active(active, b.bool(true))));
            let flag = b.append_to(&mut predicated, || b.get(repeat));
            self.predicate_stmts(body, Active::Subset(flag), &mut predicated);
            b.append_to(&mut predicated, || b.set(all_repeat, self.votes.any(b.get(repeat))));
            self.takes_votes = true;
        } else {
            self.predicate_stmts(body, active, &mut predicated);
            b.append_to(&mut predicated, || b.set(all_repeat, self.for_padding_too(active, b.get(repeat))));
        }
        out.push(Stmt::Loop(Loop { kind: LoopKind::Synchronising, body: predicated, repeat: Some(all_repeat) }));
    }

    /// An inactive thread has not computed `condition`, so this is a select, through which its value cannot leak.
    fn and_active(&self, active: Active, condition: Val) -> Val {
        active.flag().map_or(condition, |flag| self.b.select(flag, condition, false))
    }

    /// A condition on which all real threads agree, in the padding threads as well.
    fn for_padding_too(&self, active: Active, condition: Val) -> Val {
        match active {
            Active::All => condition,
            Active::Real(_) | Active::Subset(_) => self.votes.share(self.and_active(active, condition)),
        }
    }
}
