//! The types that each intrinsic takes and gives.

use super::operations::Classes;
use crate::intrinsic::{
    AtomicOp, IntOp, Intrinsic, MathOp, MatrixAddressing, MatrixOp, NumberKind, PackFormat, Reduction, SimdOp,
};
use crate::ir::TypeId;

const VOID: TypeId = TypeId::VOID;
const I1: TypeId = TypeId::I1;
const I16: TypeId = TypeId::I16;
const I32: TypeId = TypeId::I32;

/// Whether a declaration with these types can mean `intrinsic`.
pub(super) fn fits(is: Classes<'_>, intrinsic: Intrinsic, result: TypeId, args: &[TypeId]) -> bool {
    let all_int = |types: &[TypeId]| types.iter().all(|&ty| is.int(ty));
    let is_kind = |kind, ty| if kind == NumberKind::Float { is.floats(ty) } else { is.ints(ty) };
    match (intrinsic, args) {
        (Intrinsic::Math { op, .. }, _) => math(is, op, result, args),
        (Intrinsic::Int { op, .. }, _) => int(is, op, result, args),
        (Intrinsic::Simd { op, .. }, _) => simd(is, op, result, args),
        (Intrinsic::Matrix(op), _) => matrix(is, op, result, args),
        (Intrinsic::Atomic { op, .. }, &[pointer, ref rest @ ..]) => {
            is.pointer(pointer) && atomic(is, op, result, rest)
        }
        (Intrinsic::Convert { from, to }, &[value]) => {
            is_kind(from, value) && is_kind(to, result) && is.alike(value, result)
        }
        (Intrinsic::Pack(format), &[floats]) => packs(is, format, floats, result),
        (Intrinsic::Unpack(format), &[packed]) => packs(is, format, result, packed),
        (Intrinsic::All | Intrinsic::Any, &[mask]) => is.element(mask) == I1 && result == I1,
        (Intrinsic::AsyncCopy1d, &[size, align, dst, src, count]) => {
            all_int(&[size, align, count]) && is.pointer(dst) && is.pointer(src) && is.pointer(result)
        }
        (
            Intrinsic::AsyncCopy2d,
            &[size, align, dst, dst_row, dst_stride, dst_tile, src, src_row, src_stride, src_tile, offset, mode],
        ) => {
            all_int(&[size, align, dst_row, dst_stride, src_row, src_stride, mode])
                && [dst_tile, src_tile, offset].into_iter().all(|ty| is_int_pair(is, ty))
                && [dst, src, result].into_iter().all(|ty| is.pointer(ty))
        }
        (Intrinsic::WaitEvents, &[count, events]) => is.int(count) && is.pointer(events) && result == VOID,
        (Intrinsic::NullEvent | Intrinsic::NullTexture | Intrinsic::ReadSampler, []) => is.pointer(result),
        (Intrinsic::ThreadgroupBarrier | Intrinsic::SimdgroupBarrier, [I32, I32] | [I32, I32, I32])
        | (Intrinsic::Fence, [I32, I32, I32])
        | (Intrinsic::Trap | Intrinsic::Discard, [])
        | (Intrinsic::Hint, _) => result == VOID,
        (Intrinsic::CoherentLoad, &[pointer]) => is.pointer(pointer) && is.numbers(result),
        (Intrinsic::CoherentStore, &[value, pointer]) => is.numbers(value) && is.pointer(pointer) && result == VOID,
        (Intrinsic::Memcpy | Intrinsic::Memmove, &[dst, src, length, ref rest @ ..]) => {
            is.pointer(dst) && is.pointer(src) && is.int(length) && all_int(rest) && result == VOID
        }
        (Intrinsic::Memset, &[dst, TypeId::I8, length, ref rest @ ..]) => {
            is.pointer(dst) && is.int(length) && all_int(rest) && result == VOID
        }
        (Intrinsic::Builtin(builtin), []) => {
            matches!(is.element(result), I16 | I32) && is.lanes(result) <= builtin.dimensions()
        }
        (Intrinsic::Texture(call), _) => call.result_element(is.0, result).is_some(),
        (Intrinsic::Derivative(_), &[value]) => is.floats(value) && value == result,
        (Intrinsic::IsUniform, [_]) => result == I1,
        (Intrinsic::NormalizePredicate, &[value]) => is.int(value) && is.int(result),
        (Intrinsic::IsConstantDefined | Intrinsic::IsNullTexture, &[pointer]) => is.pointer(pointer) && result == I1,
        _ => false,
    }
}

fn is_int_pair(is: Classes<'_>, ty: TypeId) -> bool {
    is.ints(ty) && is.lanes(ty) == 2
}

/// Whether there are `count` operands, each of the result's type.
fn uniform(result: TypeId, args: &[TypeId], count: usize) -> bool {
    args.len() == count && args.iter().all(|&ty| ty == result)
}

fn math(is: Classes<'_>, op: MathOp, result: TypeId, args: &[TypeId]) -> bool {
    use MathOp::*;
    let Some(&x) = args.first().filter(|&&x| is.floats(x)) else { return false };
    match op {
        SinCos | Modf | Frexp => matches!(*args, [_, pointer] if is.pointer(pointer)) && result == x,
        Ldexp => matches!(*args, [_, exponent] if is.ints(exponent) && is.alike(exponent, x)) && result == x,
        Ilogb => args.len() == 1 && is.ints(result) && is.alike(result, x),
        Dot => uniform(x, args, 2) && result == is.element(x),
        Min3 | Max3 | Median3 | Clamp | Mix | Fma | MulAdd => uniform(result, args, 3),
        CopySign | Min | Max | Dim | Divide | Fmod | NextAfter | Pow | Powr | Atan2 => uniform(result, args, 2),
        Abs | Sign | Saturate | Floor | Ceil | Trunc | Rint | Round | Fract | Sqrt | Rsqrt => uniform(result, args, 1),
        Exp | Exp2 | Exp10 | Log | Log2 | Log10 | Sin | Cos | Tan | SinPi | CosPi | TanPi => uniform(result, args, 1),
        Asin | Acos | Atan | Sinh | Cosh | Tanh | Asinh | Acosh | Atanh => uniform(result, args, 1),
    }
}

fn int(is: Classes<'_>, op: IntOp, result: TypeId, args: &[TypeId]) -> bool {
    use IntOp::*;
    let field = |values| matches!(*args, [ref rest @ .., offset, count] if uniform(result, rest, values) && is.int(offset) && is.int(count));
    is.ints(result)
        && match op {
            Abs | Clz | Ctz => args == [result] || args == [result, I1],
            Popcount | ReverseBits => uniform(result, args, 1),
            ByteSwap => uniform(result, args, 1) && is.width(result).is_multiple_of(16),
            AbsDiff | Min | Max | AddSat | SubSat | HalfAdd | RoundedHalfAdd | MulHi | Mul24 | Rotate => {
                uniform(result, args, 2)
            }
            Min3 | Max3 | Median3 | Clamp | MadHi | MadSat | Mad24 | FunnelLeft | FunnelRight => {
                uniform(result, args, 3)
            }
            ExtractBits => field(1),
            InsertBits => field(2),
        }
}

fn packs(is: Classes<'_>, format: PackFormat, floats: TypeId, packed: TypeId) -> bool {
    let shape = match format {
        PackFormat::Unorm4x8 | PackFormat::Snorm4x8 | PackFormat::Srgb4x8 => (4, I32),
        PackFormat::Unorm10a2 | PackFormat::Snorm10a2 => (4, I32),
        PackFormat::Unorm2x16 | PackFormat::Snorm2x16 => (2, I32),
        PackFormat::Unorm565 => (3, I16),
    };
    matches!(is.element(floats), TypeId::HALF | TypeId::FLOAT) && (is.lanes(floats), packed) == shape
}

fn simd(is: Classes<'_>, op: SimdOp, result: TypeId, args: &[TypeId]) -> bool {
    use SimdOp::*;
    match op {
        Shuffle | ShuffleXor | ShuffleUp | ShuffleDown | RotateUp | RotateDown => {
            is.numbers(result) && matches!(*args, [value, I16 | I32] if value == result)
        }
        FillUp | FillDown => {
            is.numbers(result) && (args == [result, result, I16] || args == [result, result, I16, I16])
        }
        Reduce(Reduction::And | Reduction::Or | Reduction::Xor) => is.ints(result) && args == [result],
        BroadcastFirst | Reduce(_) | InclusiveScan(_) | ExclusiveScan(_) => is.numbers(result) && args == [result],
        All | Any => result == I1 && args == [I1],
        Ballot => is.int(result) && args == [I1],
        ActiveMask => is.int(result) && args.is_empty(),
        IsFirst => result == I1 && args.is_empty(),
        VoteAll | VoteAny => result == I1 && matches!(*args, [ballot] if is.int(ballot)),
    }
}

fn matrix(is: Classes<'_>, op: MatrixOp, result: TypeId, args: &[TypeId]) -> bool {
    let is_matrix = |&ty: &TypeId| is.floats(ty) && is.lanes(ty) == 64;
    let addresses = |addressing, args: &[TypeId]| match (addressing, args) {
        (MatrixAddressing::Rows, &[pointer, row, origin, I1]) => {
            is.pointer(pointer) && is.int(row) && is_int_pair(is, origin)
        }
        (MatrixAddressing::Strides, &[pointer, ref pairs @ ..]) => {
            is.pointer(pointer) && pairs.len() == 3 && pairs.iter().all(|&ty| is_int_pair(is, ty))
        }
        _ => false,
    };
    match op {
        MatrixOp::Diagonal | MatrixOp::Filled => is_matrix(&result) && args == [is.element(result)],
        MatrixOp::Load(addressing) => is_matrix(&result) && addresses(addressing, args),
        MatrixOp::Store(addressing) => {
            result == VOID && args.first().is_some_and(is_matrix) && addresses(addressing, &args[1..])
        }
        MatrixOp::Multiply => is_matrix(&result) && args.len() == 2 && args.iter().all(is_matrix),
        MatrixOp::MultiplyAccumulate => is_matrix(&result) && args.len() == 3 && args.iter().all(is_matrix),
    }
}

/// `args` are the operands after the pointer. The value is an `i32`, an `i64` or a `float`.
fn atomic(is: Classes<'_>, op: AtomicOp, result: TypeId, args: &[TypeId]) -> bool {
    let (value, orders) = match (op, args) {
        (AtomicOp::Load, _) => (result, args),
        (AtomicOp::CompareExchange, &[expected, desired, ref rest @ ..]) if is.pointer(expected) => (desired, rest),
        (AtomicOp::CompareExchange, _) | (_, []) => return false,
        (_, &[value, ref rest @ ..]) => (value, rest),
    };
    let is_bitwise = matches!(op, AtomicOp::And | AtomicOp::Or | AtomicOp::Xor);
    (matches!(value, I32 | TypeId::I64) || (value == TypeId::FLOAT && !is_bitwise))
        && (result == VOID || (result == value && op != AtomicOp::Store))
        && !orders.is_empty()
        && orders.iter().all(|&ty| is.int(ty))
}
