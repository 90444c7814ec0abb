//! From a declaration's name to its meaning.

use super::{
    AtomicOp, Derivative, IntOp, Intrinsic, MathOp, MatrixAddressing, MatrixOp, NumberKind, PackFormat, Reduction,
    SimdOp, TextureCall,
};
use crate::entry::Builtin;
use crate::ir::{Param, Type, Types};

impl Intrinsic {
    /// The meaning of a declaration with this name and these parameters, if it is known.
    pub fn decode(types: &Types, name: &str, params: &[Param]) -> Option<Self> {
        match name.split_once('.')? {
            ("air", rest) => {
                let (head, suffix) = split(rest);
                let texture = TextureCall::decode(types, head, suffix, params).map(Self::Texture);
                texture.or_else(|| air(rest, params.last().map(|param| &types[param.ty])))
            }
            ("llvm", rest) => llvm(rest),
            _ => None,
        }
    }
}

fn split(name: &str) -> (&str, &str) {
    name.split_once('.').unwrap_or((name, ""))
}

fn air(name: &str, last_param: Option<&Type>) -> Option<Intrinsic> {
    let (head, suffix) = split(name);
    let signed = split(suffix).0 == "s";
    Some(match (head, split(suffix).0) {
        ("convert", _) => convert(suffix)?,
        ("pack", _) => Intrinsic::Pack(pack_format(suffix)?),
        ("unpack", _) => Intrinsic::Unpack(pack_format(suffix)?),
        ("all", _) => Intrinsic::All,
        ("any", _) => Intrinsic::Any,
        ("wg", "barrier") => Intrinsic::ThreadgroupBarrier,
        ("simdgroup", "barrier") => Intrinsic::SimdgroupBarrier,
        ("atomic", "fence") => Intrinsic::Fence,
        ("atomic", "global" | "local") => {
            let (op, rest) = split(split(suffix).1);
            Intrinsic::Atomic { op: AtomicOp::from_keyword(op)?, signed: split(rest).0 == "s" }
        }
        ("load", "device_coherent" | "system_coherent") => Intrinsic::CoherentLoad,
        ("store", "device_coherent" | "system_coherent") => Intrinsic::CoherentStore,
        ("simdgroup_async_copy_1d", _) => Intrinsic::AsyncCopy1d,
        ("simdgroup_async_copy_2d", _) => Intrinsic::AsyncCopy2d,
        ("wait_simdgroup_events", _) => Intrinsic::WaitEvents,
        ("get_null_simdgroup_event", _) => Intrinsic::NullEvent,
        ("get_simdgroup_size", _) => Intrinsic::Builtin(Builtin::ThreadsPerSimdgroup),
        ("get_read_sampler", _) => Intrinsic::ReadSampler,
        ("discard_fragment", _) => Intrinsic::Discard,
        ("dfdx" | "dfdy" | "fwidth", _) => Intrinsic::Derivative(Derivative::from_keyword(head)?),
        ("is_uniform", _) => Intrinsic::IsUniform,
        ("normalize_function_constant_predicate", _) => Intrinsic::NormalizePredicate,
        ("is_function_constant_defined", _) => Intrinsic::IsConstantDefined,
        _ => {
            if let Some(op) = head.strip_prefix("simdgroup_matrix_8x8_") {
                Intrinsic::Matrix(matrix(op, last_param)?)
            } else if let Some(op) = head.strip_prefix("simd_") {
                Intrinsic::Simd { op: simd(op)?, quad: false, signed }
            } else if let Some(op) = head.strip_prefix("quad_") {
                Intrinsic::Simd { op: simd(op)?, quad: true, signed }
            } else if is_texture_call(head, "get_null_") {
                Intrinsic::NullTexture
            } else if is_texture_call(head, "is_null_") {
                Intrinsic::IsNullTexture
            } else if let Some(builtin) = head.strip_prefix("get_").filter(|_| last_param.is_none()) {
                Intrinsic::Builtin(Builtin::from_keyword(builtin)?)
            } else {
                arithmetic(head, suffix, signed)?
            }
        }
    })
}

fn is_texture_call(head: &str, verb: &str) -> bool {
    head.strip_prefix(verb).is_some_and(|noun| noun.starts_with("texture") || noun.starts_with("depth"))
}

/// `clamp` is both a float and an integer function, so the type suffix decides.
fn arithmetic(head: &str, suffix: &str, signed: bool) -> Option<Intrinsic> {
    if suffix.contains('f') {
        let (name, fast) = head.strip_prefix("fast_").map_or((head, false), |name| (name, true));
        Some(Intrinsic::Math { op: MathOp::from_keyword(name)?, fast })
    } else {
        Some(Intrinsic::Int { op: IntOp::from_keyword(head)?, signed })
    }
}

/// The suffix is `to-kind.to-type.from-kind.from-type`.
fn convert(suffix: &str) -> Option<Intrinsic> {
    let kind = |word: &str| match word {
        "f" => Some(NumberKind::Float),
        "s" => Some(NumberKind::Signed),
        "u" => Some(NumberKind::Unsigned),
        _ => None,
    };
    match suffix.split('.').collect::<Vec<_>>()[..] {
        [to, _, from, _] => Some(Intrinsic::Convert { from: kind(from)?, to: kind(to)? }),
        _ => None,
    }
}

fn pack_format(suffix: &str) -> Option<PackFormat> {
    PackFormat::from_keyword(suffix.rsplit_once('.')?.0)
}

fn matrix(name: &str, last_param: Option<&Type>) -> Option<MatrixOp> {
    let strided = matches!(last_param, Some(Type::Vector(..)));
    let addressing = if strided { MatrixAddressing::Strides } else { MatrixAddressing::Rows };
    Some(match name {
        "init_diag" => MatrixOp::Diagonal,
        "init_filled" => MatrixOp::Filled,
        "load" => MatrixOp::Load(addressing),
        "store" => MatrixOp::Store(addressing),
        "multiply" => MatrixOp::Multiply,
        "multiply_accumulate" => MatrixOp::MultiplyAccumulate,
        _ => return None,
    })
}

fn simd(name: &str) -> Option<SimdOp> {
    Some(match name {
        "shuffle" | "broadcast" => SimdOp::Shuffle,
        "shuffle_xor" => SimdOp::ShuffleXor,
        "shuffle_up" => SimdOp::ShuffleUp,
        "shuffle_down" => SimdOp::ShuffleDown,
        "shuffle_rotate_up" => SimdOp::RotateUp,
        "shuffle_rotate_down" => SimdOp::RotateDown,
        "shuffle_and_fill_up" => SimdOp::FillUp,
        "shuffle_and_fill_down" => SimdOp::FillDown,
        "broadcast_first" => SimdOp::BroadcastFirst,
        "prefix_inclusive_sum" => SimdOp::InclusiveScan(Reduction::Sum),
        "prefix_inclusive_product" => SimdOp::InclusiveScan(Reduction::Product),
        "prefix_exclusive_sum" => SimdOp::ExclusiveScan(Reduction::Sum),
        "prefix_exclusive_product" => SimdOp::ExclusiveScan(Reduction::Product),
        "all" => SimdOp::All,
        "any" => SimdOp::Any,
        "ballot" => SimdOp::Ballot,
        "active_threads_mask" => SimdOp::ActiveMask,
        "is_first" => SimdOp::IsFirst,
        "vote_all" => SimdOp::VoteAll,
        "vote_any" => SimdOp::VoteAny,
        other => SimdOp::Reduce(Reduction::from_keyword(other)?),
    })
}

fn llvm(name: &str) -> Option<Intrinsic> {
    let (head, suffix) = split(name);
    let int = |op, signed| Intrinsic::Int { op, signed };
    let math = |op| Intrinsic::Math { op, fast: false };
    Some(match (head, split(suffix).0) {
        ("lifetime" | "assume" | "dbg" | "donothing" | "sideeffect" | "prefetch" | "stackrestore", _)
        | ("experimental", "noalias")
        | ("invariant", "end") => Intrinsic::Hint,
        ("trap" | "debugtrap", _) => Intrinsic::Trap,
        ("memcpy", _) => Intrinsic::Memcpy,
        ("memmove", _) => Intrinsic::Memmove,
        ("memset", _) => Intrinsic::Memset,
        ("abs", _) => int(IntOp::Abs, true),
        ("smin" | "umin", _) => int(IntOp::Min, head == "smin"),
        ("smax" | "umax", _) => int(IntOp::Max, head == "smax"),
        ("sadd" | "uadd", "sat") => int(IntOp::AddSat, head == "sadd"),
        ("ssub" | "usub", "sat") => int(IntOp::SubSat, head == "ssub"),
        ("ctlz", _) => int(IntOp::Clz, false),
        ("cttz", _) => int(IntOp::Ctz, false),
        ("ctpop", _) => int(IntOp::Popcount, false),
        ("bitreverse", _) => int(IntOp::ReverseBits, false),
        ("bswap", _) => int(IntOp::ByteSwap, false),
        ("fshl", _) => int(IntOp::FunnelLeft, false),
        ("fshr", _) => int(IntOp::FunnelRight, false),
        ("minnum" | "minimumnum", _) => math(MathOp::Min),
        ("maxnum" | "maximumnum", _) => math(MathOp::Max),
        ("nearbyint" | "roundeven", _) => math(MathOp::Rint),
        ("fabs" | "copysign" | "floor" | "ceil" | "trunc" | "rint" | "round" | "fma" | "fmuladd" | "sqrt", _)
        | ("exp" | "exp2" | "log" | "log2" | "log10" | "pow" | "sin" | "cos", _)
        | ("exp10" | "ldexp" | "tan" | "asin" | "acos" | "atan" | "atan2" | "sinh" | "cosh" | "tanh", _) => {
            math(MathOp::from_keyword(head)?)
        }
        _ => return None,
    })
}
