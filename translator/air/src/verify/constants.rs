//! Verifies the constants of a module.

use cranelift_entity::SecondaryMap;

use super::operations;
use super::types::{fits_width, value_type};
use crate::error::{Result, ensure};
use crate::ir::{ConstId, Constant, ConstantKind, Module, Op, Type, Value};
use crate::{limits, print, words};

/// The size of a constant with each shared operand written out.
#[derive(Clone, Copy, Default)]
struct Tree {
    depth: u32,
    /// At every depth.
    operands: u64,
}

/// Holds each constant to a depth and a size that can be walked. Constants share their operands, so a few can stand
/// for a huge tree: forty that each use the last one twice have 2^40 leaves.
pub(crate) fn constant_sizes(module: &Module) -> Result<()> {
    let mut trees = SecondaryMap::<ConstId, Tree>::new();
    // Each constant comes after its operands, so one pass measures them all.
    for (id, constant) in module.constants.iter() {
        let (ConstantKind::Aggregate(operands) | ConstantKind::Expr(_, operands)) = &constant.kind else { continue };
        let mut tree = Tree::default();
        for &operand in operands {
            tree.depth = tree.depth.max(trees[operand].depth + 1);
            tree.operands = tree.operands.saturating_add(trees[operand].operands).saturating_add(1);
        }
        limits::NESTING.check(tree.depth)?;
        if let ConstantKind::Expr(..) = constant.kind {
            limits::EXPRESSION_PARTS.check(tree.operands)?;
        }
        limits::OPERANDS.check(tree.operands)?;
        trees[id] = tree;
    }
    Ok(())
}

pub(super) fn check_all(module: &Module) -> Result<()> {
    constant_sizes(module)?;
    for (id, constant) in module.constants.iter() {
        check(module, constant)
            .map_err(|error| error.at(format_args!("the constant {}", print::constant(module, id))))?;
    }
    Ok(())
}

fn check(module: &Module, &Constant { ty, ref kind }: &Constant) -> Result<()> {
    let types = &module.types;
    let is_number = types.is_number(ty);
    let fits = match kind {
        ConstantKind::Bits(bits) => is_number && types.scalar_bits(ty).is_some_and(|width| fits_width(*bits, width)),
        ConstantKind::Wide(wide) => {
            let is_shortest = matches!(wide[..], [_, .., 1..=u64::MAX]);
            is_shortest && matches!(types[ty], Type::Int(width) if words::length(wide) <= width)
        }
        // The zero of a number is `Bits(0)`, so that each constant has one spelling.
        ConstantKind::Zero => !is_number,
        ConstantKind::Undef | ConstantKind::Poison => true,
        ConstantKind::Aggregate(members) => {
            types.has_members(ty, members.iter().map(|&member| module.constants[member].ty))
        }
        ConstantKind::Global(id) => {
            module.globals.get(*id).is_some_and(|global| types[ty] == Type::Pointer(global.space))
        }
        ConstantKind::Function(id) => module.functions.is_valid(*id) && matches!(types[ty], Type::Pointer(_)),
        ConstantKind::Expr(op, operands) => {
            let args: Vec<_> = operands.iter().map(|&operand| Value::Const(operand)).collect();
            let arg_types: Vec<_> = operands.iter().map(|&operand| module.constants[operand].ty).collect();
            for &arg_type in &arg_types {
                value_type(module, arg_type)?;
            }
            operations::check(module, op, ty, &args, &arg_types)?;
            !needs_a_function(op)
        }
    };
    ensure!(fits, "it does not fit its type");
    Ok(())
}

/// Whether an operation depends on control flow or on memory, so that no constant can have it.
fn needs_a_function(op: &Op) -> bool {
    matches!(op, Op::Phi(_) | Op::Alloca { .. } | Op::DynamicAlloca { .. } | Op::Call(_))
        || matches!(op, Op::Load { .. } | Op::Store { .. } | Op::Atomic(..))
}
