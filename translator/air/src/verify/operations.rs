//! The types that each operation takes and gives.

use super::atomic;
use super::types::{object_type, sized_type};
use crate::error::{Error, Result, ensure};
use crate::ir::{AddressSpace, BinaryOp, CastOp, ConstantKind, FuncId, Module, Op, Type, TypeId, Value};
use crate::types::Classes;

impl Classes<'_> {
    /// The type at the end of a path of at least one index. A path goes through arrays and structs, but no vector.
    fn member(self, aggregate: TypeId, path: &[u32]) -> Option<TypeId> {
        if path.is_empty() {
            return None;
        }
        let Self(types) = self;
        let mut ty = aggregate;
        for &index in path {
            if self.vector(ty) {
                return None;
            }
            let (member, _) = types.member(ty, index.into())?;
            ty = member;
        }
        Some(ty)
    }

    /// Whether a cast takes one type to another. Only a bitcast may change the number of lanes.
    fn casts(self, op: CastOp, from: TypeId, to: TypeId) -> bool {
        let narrows = self.width(to) < self.width(from);
        let widens = self.width(to) > self.width(from);
        let fits = match op {
            CastOp::Trunc => self.ints(from) && self.ints(to) && narrows,
            CastOp::ZExt | CastOp::SExt => self.ints(from) && self.ints(to) && widens,
            CastOp::FpToUi | CastOp::FpToSi => self.floats(from) && self.ints(to),
            CastOp::UiToFp | CastOp::SiToFp => self.ints(from) && self.floats(to),
            CastOp::FpTrunc => self.floats(from) && self.floats(to) && narrows,
            CastOp::FpExt => self.floats(from) && self.floats(to) && widens,
            CastOp::PtrToInt => self.pointers(from) && self.ints(to),
            CastOp::IntToPtr => self.ints(from) && self.pointers(to),
            CastOp::AddrSpaceCast => self.pointers(from) && self.pointers(to) && from != to,
            CastOp::Bitcast if self.pointers(from) => {
                return self.element(from) == self.element(to) && self.lanes(from) == self.lanes(to);
            }
            CastOp::Bitcast => {
                let bits = |ty| u64::from(self.width(ty)) * u64::from(self.lanes(ty));
                return self.numbers(from) && self.numbers(to) && bits(from) == bits(to);
            }
        };
        fits && self.alike(from, to)
    }
}

/// Checks an operation with result type `ty`, whose operands have the types in `arg_types`.
pub(super) fn check(module: &Module, op: &Op, ty: TypeId, args: &[Value], arg_types: &[TypeId]) -> Result<()> {
    use BinaryOp::{FAdd, FDiv, FMul, FRem, FSub};
    let is = Classes(&module.types);
    let is_alloca = |object, align: u32| -> Result<bool> {
        object_type(module, object)?;
        Ok(module.types[ty] == Type::Pointer(AddressSpace::THREAD) && align.is_power_of_two())
    };
    let fits = match (op, arg_types) {
        (Op::Binary(FAdd | FSub | FMul | FDiv | FRem, _), &[a, b]) => a == ty && b == ty && is.floats(ty),
        (Op::Binary(..), &[a, b]) => a == ty && b == ty && is.ints(ty),
        (Op::FNeg, &[a]) => a == ty && is.floats(ty),
        (Op::ICmp(_), &[a, b]) => a == b && (is.ints(a) || is.pointers(a)) && is.masks(ty, a),
        (Op::FCmp(_), &[a, b]) => a == b && is.floats(a) && is.masks(ty, a),
        (Op::Cast(op), &[from]) => is.casts(*op, from, ty),
        (Op::Select, &[condition, a, b]) => a == ty && b == ty && (condition == TypeId::I1 || is.masks(condition, ty)),
        (Op::Freeze, &[a]) => a == ty,
        (&Op::Alloca { ty: object, align }, []) => is_alloca(object, align)?,
        (&Op::DynamicAlloca { ty: object, align }, &[count]) => is.int(count) && is_alloca(object, align)?,
        (Op::Load { align, .. }, &[pointer]) => is.pointer(pointer) && ty != TypeId::VOID && align.is_power_of_two(),
        (Op::Store { align, .. }, &[_, pointer]) => {
            is.pointer(pointer) && ty == TypeId::VOID && align.is_power_of_two()
        }
        (&Op::Atomic(inst, order), _) => return atomic::check(&module.types, inst, order, ty, arg_types),
        (&Op::Gep { source, .. }, &[pointer, ref indices @ ..]) => {
            sized_type(module, source)?;
            // The pointer and the first index, which steps over whole objects, are no part of the path.
            gep_path(module, source, args.get(2..).unwrap_or_default())?;
            // A scalar operand serves every lane of the vectors.
            let mut vectors = arg_types.iter().filter(|&&operand| is.vector(operand)).peekable();
            let has_lanes = is.vector(ty) == vectors.peek().is_some() && vectors.all(|&vector| is.alike(vector, ty));
            has_lanes
                && is.pointers(ty)
                && is.element(pointer) == is.element(ty)
                && indices.iter().all(|&index| is.ints(index))
        }
        (Op::ExtractElement, &[vector, index]) => is.vector(vector) && is.element(vector) == ty && is.int(index),
        (Op::InsertElement, &[vector, element, index]) => {
            vector == ty && is.vector(ty) && is.element(ty) == element && is.int(index)
        }
        (Op::ShuffleVector(mask), &[a, b]) => {
            // The lanes of the second vector are numbered after those of the first.
            let lanes_of_both = 2 * u64::from(is.lanes(a));
            let in_range = mask.iter().flatten().all(|&lane| u64::from(lane) < lanes_of_both);
            a == b && is.vector(a) && in_range && module.types[ty] == Type::Vector(is.element(a), mask.len() as u32)
        }
        (Op::ExtractValue(path), &[aggregate]) => is.member(aggregate, path) == Some(ty),
        (Op::InsertValue(path), &[aggregate, member]) => aggregate == ty && is.member(ty, path) == Some(member),
        (&Op::Call(callee), _) => return call(module, callee, ty, arg_types),
        _ => return Err(Error::invalid("it has the wrong number of operands")),
    };
    ensure!(fits, "its types do not fit the operation");
    Ok(())
}

/// Checks the indices after the first, each of which goes one level into `ty`.
fn gep_path(module: &Module, mut ty: TypeId, indices: &[Value]) -> Result<()> {
    for &index in indices {
        ty = match module.types[ty] {
            Type::Vector(element, _) | Type::Array(element, _) => element,
            Type::Struct { .. } => {
                let field = field_number(module, index).and_then(|field| module.types.member(ty, field));
                let Some((field, _)) = field else {
                    return Err(Error::invalid("an index into a struct is not the number of a field"));
                };
                field
            }
            _ => return Err(Error::invalid("it has more indices than its type has levels")),
        };
    }
    Ok(())
}

/// The constant that indexes a struct. Among vectors it may be one too, with the same number in every lane.
fn field_number(module: &Module, index: Value) -> Option<u64> {
    let Value::Const(id) = index else { return None };
    match &module.constants[id].kind {
        ConstantKind::Zero => Some(0),
        ConstantKind::Aggregate(lanes) if lanes.iter().all(|&lane| lane == lanes[0]) => {
            module.constants.bits(Value::Const(*lanes.first()?))
        }
        _ => module.constants.bits(index),
    }
}

fn call(module: &Module, callee: FuncId, ty: TypeId, args: &[TypeId]) -> Result<()> {
    let callee = module.functions.get(callee).ok_or_else(|| Error::invalid("its callee does not exist"))?;
    let fits = callee.result == ty && callee.params.iter().map(|param| &param.ty).eq(args);
    // LLVM accepts such a call, and leaves it undefined if it runs.
    if !fits {
        return Err(Error::unsupported("a call whose types are not those of its callee"));
    }
    match callee.intrinsic {
        Some(intrinsic) if !intrinsic.has_signature(&module.types, ty, args) => {
            Err(Error::unsupported(format_args!("{} with these types", callee.name)))
        }
        _ => Ok(()),
    }
}
