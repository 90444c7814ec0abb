//! Cuts the values that no later pass knows into ones that all do: an integer of more than 64 bits into *limbs* of 64,
//! and a vector of pointers into its elements. A struct or an array that holds such a value is cut into its members.
//!
//! ```text
//! %x = load i96, ptr %p                  %x0 = load i64, ptr %p
//!                                        %at = getelementptr i8, ptr %p, i64 8
//!                                        %x1 = load i32, ptr %at
//! %y = lshr i96 %x, 64
//! %z = trunc i96 %y to i16               %w = zext i32 %x1 to i64
//!                                        %z = trunc i64 %w to i16
//! ```
//!
//! A limb that only changes places goes through no instruction, so the pointer analysis still follows an address that
//! is carried in one. No operation needs a branch or a loop, so the blocks stay as they are.
//!
//! Afterwards such a type is only ever the source of a `getelementptr`, where nothing but its layout counts.

mod division;
mod elements;
mod floats;
mod functions;
mod instructions;
mod limbs;
mod objects;
mod pieces;
mod rewriter;
mod shifts;
mod words;

use airlift_air::ir::{FuncId, Function, Module, Param, Value};
use objects::Objects;
use pieces::Pieces;
use rewriter::Rewriter;

use crate::error::{Error, Result};
use crate::simplify::aggregates::build_computed_aggregates;

/// Rewrites a verified module, which stays so, and says whether that changed it.
pub(crate) fn scalarise(module: &mut Module, entry: FuncId, budget: usize) -> Result<bool> {
    let Some(mut pieces) = Pieces::of(module) else { return Ok(false) };
    if has_cut_signature(&pieces, &module.functions[entry]) {
        return Err(Error::unsupported("an entry point that takes or gives a wide integer or a vector of pointers"));
    }
    // A member of a constant may be computed in a wide integer. As an operand, it is cut like any other.
    build_computed_aggregates(module);
    let mut changed = Objects::new(module, &pieces).retype_all()?;
    let mut room = budget;
    for id in module.functions.keys() {
        let old = &module.functions[id];
        if !has_cut_signature(&pieces, old) && !uses_cut_value(module, &pieces, old) {
            continue;
        }
        // The calls of these are replaced, and they know their callee by its old signature.
        if old.intrinsic.is_some_and(functions::is_replaced) {
            continue;
        }
        let old = old.clone();
        let mut new = declaration(module, &mut pieces, &old)?;
        if old.is_defined() {
            new = Rewriter::new(module, &mut pieces, &old, new, &mut room)?.run()?;
        }
        module.functions[id] = new;
        changed = true;
    }
    Ok(changed)
}

fn has_cut_signature(pieces: &Pieces, function: &Function) -> bool {
    pieces.is_cut(function.result) || function.params.iter().any(|param| pieces.is_cut(param.ty))
}

fn uses_cut_value(module: &Module, pieces: &Pieces, function: &Function) -> bool {
    let is_cut = |value: Value| pieces.is_rewritten(module, function, value);
    let mut ending = function.blocks.values().filter_map(|block| block.terminator.operand());
    function.instructions().any(|(_, inst)| pieces.is_cut(inst.ty) || inst.args.iter().copied().any(is_cut))
        || ending.any(is_cut)
}

/// The function without a body. It takes each piece as a parameter, and returns a struct of the pieces of its result.
///
/// An intrinsic loses its meaning, so that a function which still calls it after simplification is refused by its name.
fn declaration(module: &mut Module, pieces: &mut Pieces, old: &Function) -> Result<Function> {
    let mut params = Vec::new();
    for param in &old.params {
        let own = pieces.list(&mut module.types, param.ty)?;
        params.extend(own.iter().map(|piece| Param { ty: piece.ty, ..param.clone() }));
    }
    let result = pieces.returned_type(&mut module.types, old.result)?;
    let new = Function::new(&module.types, old.name.clone(), params, result);
    Ok(Function { section: old.section.clone(), intrinsic: None, ..new })
}
