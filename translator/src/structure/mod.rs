//! Turns a graph of blocks into a tree of statements, and makes that tree safe for barriers.

mod edges;
mod nest;
mod predicate;
mod relooper;
mod uniformity;

pub(crate) use predicate::{Voting, predicate};

use airlift_abi::{Flow, Rejection};
use airlift_air::cfg::Graph;
use smallvec::SmallVec;

use crate::error::{Error, ErrorKind, Result};
use crate::lir::{self, Effect, Function, Functions, Op, Stmt};
use edges::Edges;

/// The levels that `Workaround::DeepNesting` allows. The driver has 80, and predication and emission add a few.
const SHALLOW: usize = 72;

/// Structures a function in the forced way, or else in the cheapest that works.
pub(crate) fn structure(
    function: &mut Function,
    functions: &Functions,
    forced: Option<Flow>,
    shallow: bool,
) -> Result<(Flow, Vec<Rejection>)> {
    let graph = Graph::new(function.blocks.iter().map(|block| SmallVec::from_slice(block.exit.targets())).collect());
    let convergent = function.nodes.values().any(|node| is_convergent(node.op, functions));
    let mut edges = Edges::new(function);
    let nested = match forced {
        Some(Flow::Relooper) => None,
        _ => Some(nest::nest(&mut edges, &graph, functions, forced == Some(Flow::Restructure))),
    };
    let check_depth = |function: &Function, body: &[Stmt]| match nesting(function, body, functions) {
        depth if shallow && depth > SHALLOW => Err(Error::limit(format_args!(
            "control flow nests more than {SHALLOW} deep, which the driver cannot follow"
        ))),
        depth => Ok(depth),
    };
    let nested = nested.map(|nested| nested.and_then(|it| check_depth(edges.function, &it.0).map(|_| it)));
    let not_applicable = |reason: &str| Error::new(ErrorKind::TierNotApplicable, reason);
    let (flow, body, rejections) = match (nested, forced) {
        (Some(Ok((body, None))), None | Some(Flow::Direct)) => (Flow::Direct, body, Vec::new()),
        (Some(Ok((_, Some(obstacle)))), Some(Flow::Direct)) => {
            return Err(not_applicable(&format!("flow=direct does not apply: {obstacle}")));
        }
        (Some(Ok((body, obstacle))), _) => (
            Flow::Restructure,
            body,
            obstacle.map(|obstacle| Rejection::new("flow", "direct", obstacle)).into_iter().collect(),
        ),
        (Some(Err(error)), Some(_)) => return Err(not_applicable(&error.to_string())),
        (Some(Err(error)), None) if convergent => return Err(error),
        (None, _) if convergent => {
            return Err(not_applicable("flow=relooper does not apply: a barrier or simd operation needs convergence"));
        }
        (failed, _) => {
            let reason = failed.and_then(Result::err).map(|error| error.to_string());
            let rejections = reason
                .iter()
                .flat_map(|reason| ["direct", "restructure"].map(|choice| Rejection::new("flow", choice, reason)));
            (Flow::Relooper, relooper::reloop(&mut edges, &graph), rejections.collect())
        }
    };
    function.nesting = check_depth(function, &body)?;
    function.body = body;
    lir::prune(function, functions);
    Ok((flow, rejections))
}

fn nesting(function: &Function, body: &[Stmt], functions: &Functions) -> usize {
    let within = |body: &[Stmt]| 1 + nesting(function, body, functions);
    let of_call = |&node: &lir::Val| match function.nodes[node].op {
        Op::Call(callee) => functions[callee].nesting,
        _ => 0,
    };
    let depths = body.iter().map(|stmt| match stmt {
        Stmt::Run(nodes) => nodes.iter().map(of_call).max().unwrap_or(0),
        Stmt::If(_, [then, otherwise]) => within(then).max(within(otherwise)),
        Stmt::Loop { body, .. } => within(body),
        Stmt::Break => 0,
    });
    depths.max().unwrap_or(0)
}

fn is_convergent(op: Op, functions: &Functions) -> bool {
    match op {
        Op::Subgroup(_) | Op::Barrier(lir::Barrier::Subgroup) => true,
        Op::Graphics(op) => op.needs_quad(),
        Op::Call(callee) => functions[callee].nodes.values().any(|node| is_convergent(node.op, functions)),
        _ => op.effect(functions) == Effect::Synchronises,
    }
}
