//! Names the operations of a module, by which findings are told apart. Types and operands are left out, since they
//! differ among the symptoms of one fault.

use std::collections::BTreeSet;

use airdiff_reports::Cause;
use airlift_air::intrinsic::Intrinsic;
use airlift_air::ir::{AddressSpace, CastOp, Function, Inst, Module, Op, Terminator, Type, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Computation,
    Flow,
    Simd,
    Call,
    Memory,
    /// What nearly every kernel needs to get a value into or out of a buffer.
    Plumbing,
}

/// Every operation.
pub(super) fn all(module: &Module) -> BTreeSet<String> {
    list(module).into_iter().map(|(_, name)| name).collect()
}

/// The operations of a reduced module that can have to do with the cause.
pub(super) fn telling(module: &Module, cause: &Cause) -> BTreeSet<String> {
    let kinds: &[Kind] = match cause {
        Cause::Tier { axis, .. } if axis == "flow" => &[Kind::Flow, Kind::Simd],
        Cause::Tier { axis, .. } if axis == "memory" || axis == "pointers" => &[Kind::Memory, Kind::Plumbing],
        Cause::Tier { axis, .. } if axis == "simd" => &[Kind::Simd],
        _ => &[Kind::Computation, Kind::Flow, Kind::Simd, Kind::Call, Kind::Memory],
    };
    let telling: BTreeSet<_> = list(module).into_iter().filter(|it| kinds.contains(&it.0)).map(|it| it.1).collect();
    if telling.is_empty() { all(module) } else { telling }
}

fn list(module: &Module) -> Vec<(Kind, String)> {
    let mut all = Vec::new();
    for function in module.functions.values() {
        all.extend(function.instructions().filter_map(|(_, inst)| name(module, function, inst)));
        let forks = function.blocks.values().map(|block| &block.terminator);
        all.extend(
            forks
                .filter(|it| matches!(it, Terminator::Branch(..) | Terminator::Switch { .. }))
                .map(|_| (Kind::Flow, "branch".into())),
        );
    }
    all
}

fn name(module: &Module, function: &Function, inst: &Inst) -> Option<(Kind, String)> {
    let access = |verb: &str, pointer: Option<&Value>| match module.types[module.type_of(function, *pointer?)] {
        Type::Pointer(AddressSpace::THREAD) => Some((Kind::Memory, format!("thread {verb}"))),
        Type::Pointer(AddressSpace::THREADGROUP) => Some((Kind::Memory, format!("threadgroup {verb}"))),
        _ => Some((Kind::Plumbing, verb.to_owned())),
    };
    let (kind, name) = match &inst.op {
        Op::Load { .. } => return access("load", inst.args.first()),
        Op::Store { .. } => return access("store", inst.args.get(1)),
        Op::Binary(op, _) => (Kind::Computation, op.keyword()),
        Op::Cast(op @ (CastOp::Trunc | CastOp::ZExt | CastOp::Bitcast))
            if !matches!(inst.args[..], [Value::Const(_)]) =>
        {
            return (*op == CastOp::Bitcast).then(|| (Kind::Plumbing, op.keyword().to_owned()));
        }
        Op::Cast(op) => (Kind::Computation, op.keyword()),
        Op::FNeg => (Kind::Computation, "fneg"),
        Op::ICmp(_) => (Kind::Computation, "icmp"),
        Op::FCmp(_) => (Kind::Computation, "fcmp"),
        Op::Select => (Kind::Computation, "select"),
        Op::ShuffleVector(_) => (Kind::Computation, "shufflevector"),
        Op::Phi(_) => (Kind::Flow, "phi"),
        Op::Call(callee) => {
            let callee = &module.functions[*callee];
            match callee.intrinsic {
                _ if callee.is_defined() => (Kind::Call, "call"),
                Some(Intrinsic::Math { op, .. }) => (Kind::Computation, op.keyword()),
                Some(Intrinsic::Int { op, .. }) => (Kind::Computation, op.keyword()),
                Some(Intrinsic::Simd { op, .. }) => return Some((Kind::Simd, format!("simd {op:?}").to_lowercase())),
                Some(Intrinsic::Matrix(_) | Intrinsic::ThreadgroupBarrier | Intrinsic::SimdgroupBarrier) => {
                    (Kind::Simd, stem(&callee.name))
                }
                Some(Intrinsic::Atomic { .. } | Intrinsic::Memcpy | Intrinsic::Memmove | Intrinsic::Memset) => {
                    (Kind::Memory, stem(&callee.name))
                }
                _ => (Kind::Computation, stem(&callee.name)),
            }
        }
        _ => return None,
    };
    Some((kind, name.to_owned()))
}

/// An intrinsic's name without its signs and types: a sign is one letter, and a type has a digit.
fn stem(name: &str) -> &str {
    let is_suffix = |part: &str| part.len() == 1 || part.contains(|c: char| c.is_ascii_digit());
    let mut dots = name.match_indices('.').skip(1).map(|(at, _)| at);
    dots.find(|&at| name[at + 1..].split('.').next().is_some_and(is_suffix)).map_or(name, |at| &name[..at])
}
