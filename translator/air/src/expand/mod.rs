//! Rewrites what is rare in AIR as the plain instructions that express it exactly, so that nothing
//! after the reader needs to know it.
//!
//! A rare intrinsic gets a body, and is then a helper like any other. One that is declared with
//! types that it cannot have stays a declaration.

mod body;
mod constructors;
mod float;
mod integer;
mod packed;
mod uniform;
mod unpack;

use std::collections::HashSet;

use crate::intrinsic::Name;
use crate::ir::{CastOp, FuncId, Function, Module, Op, Terminator, TypeId, Value};
use body::Body;

/// The longest vector that an expanded intrinsic takes, which bounds the size of its body.
const MAX_LANES: u32 = 64;
/// The most declarations that are tried. The rest stay declarations, whose calls are refused.
const MAX_DECLARATIONS: usize = 1024;

/// The module must be verified, and stays so.
pub(crate) fn expand(module: &mut Module) {
    constructors::mark(module);
    packed::access_as_integers(module);
    uniform::find_observed(module);
    let is_unknown = |function: &Function| !function.is_defined() && function.intrinsic.is_none();
    if !module.functions.values().any(is_unknown) {
        return;
    }
    let calls = module.functions.values().flat_map(|function| function.insts.values());
    let callee = |op: &Op| if let Op::Call(callee) = *op { Some(callee) } else { None };
    let mut callees: Vec<FuncId> =
        calls.filter_map(|inst| callee(&inst.op)).filter(|&id| is_unknown(&module.functions[id])).collect();
    // A refusal is kept under the name, which a body would change.
    callees.retain(|&id| !module.refusals.contains_key(&module.functions[id].name));
    callees.sort_unstable();
    callees.dedup();
    let globals = module.globals.values().map(|global| &global.name);
    let names: HashSet<String> = module.functions.values().map(|it| &it.name).chain(globals).cloned().collect();
    for id in callees.into_iter().take(MAX_DECLARATIONS) {
        if let Some(function) = define(module, module.functions[id].clone()).filter(|it| !names.contains(&it.name)) {
            module.functions[id] = function;
        }
    }
}

fn define(module: &mut Module, mut function: Function) -> Option<Function> {
    let fits = |ty: TypeId| module.types.elements(ty).1 <= MAX_LANES;
    function.params.iter().map(|param| param.ty).chain([function.result]).all(fits).then_some(())?;
    // LLVM lets nobody define a function under one of its own names, and the IR prints as LLVM.
    let name = function.name.clone();
    function.name.insert_str(0, "expanded.");
    let args: Vec<Value> = (0..function.params.len() as u32).map(Value::Param).collect();
    let words = Name::new(&module.types, &name, &function.params, function.result)?.words;
    let mut body = Body::new(module, function);
    let result = match words[..] {
        ["air", "unpack", ref format @ ..] => unpack::unpack(&mut body, format, &args),
        ["air", "is_uniform"] | ["air", "is_uniform", "s" | "u"] => uniform::is_uniform(&mut body, &args),
        ["llvm", ref words @ ..] => annotation(&mut body, words, &args)
            .or_else(|| integer::integer(&mut body, words, &args))
            .or_else(|| float::float(&mut body, words, &args)),
        _ => None,
    }?;
    let function = body.finish(Terminator::Return(Some(result)));
    crate::verify::function(module, &function).is_ok().then_some(function)
}

/// What only informs an optimiser.
fn annotation(b: &mut Body, words: &[&str], args: &[Value]) -> Option<Value> {
    Some(match (words, args) {
        (["expect"] | ["expect", "with", "probability"] | ["ssa", "copy"] | ["arithmetic", "fence"], &[value, ..])
        | (["launder" | "strip", "invariant", "group"], &[value]) => value,
        (["invariant", "start"] | ["is", "constant"] | ["stacksave"], _) => b.zero(b.result()),
        // An unknown size is 0 as a minimum, and all ones as a maximum.
        (["objectsize"], &[_, is_minimum, ..]) => {
            let is_maximum = b.not(is_minimum)?;
            b.cast(CastOp::SExt, is_maximum, b.result())
        }
        _ => return None,
    })
}
