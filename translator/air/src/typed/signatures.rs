//! Gives each call of Metal's intrinsics the name and the operands that Apple's compiler writes in a version of AIR.
//!
//! The reader takes the signatures of all versions in any mixture, and some with operands left out. Metal's loader
//! takes only those of the version that the module states.

use airlift_abi::TextureKind;

use super::editor::{Editor, mangle};
use super::error::PrintError;
use crate::entry;
use crate::intrinsic::{AtomicOp, IntOp, Intrinsic, MatrixAddressing, MatrixOp, TextureCall, TextureOp};
use crate::ir::{AddressSpace, BinaryOp, ConstantKind, Function, Inst, Module, Op, Type, TypeId, Value};
use crate::version::AirVersion;

const RELAXED: u64 = 0;
const SEQUENTIALLY_CONSISTENT: u64 = 5;
const THREADGROUP_SCOPE: u64 = 1;
const DEVICE_SCOPE: u64 = 2;
const DEVICE_AND_THREADGROUP_MEMORY: u64 = 0b11;

/// Replaces a call of `callee`, which `version` is new enough for.
pub(super) fn call(
    e: &mut Editor<'_>,
    callee: &Function,
    intrinsic: Intrinsic,
    old: &Inst,
    version: AirVersion,
) -> Result<Value, PrintError> {
    let mut name = callee.name.clone();
    let mut args = old.args.to_vec();
    match intrinsic {
        Intrinsic::Texture(texture) => return texture_call(e, name, texture, old, version),
        Intrinsic::Atomic { op, .. } => complete_atomic(e, callee, op, &mut args, version),
        Intrinsic::ThreadgroupBarrier | Intrinsic::SimdgroupBarrier => {
            if version >= AirVersion::V2_9 && args.len() == 2 {
                args.insert(1, e.number(TypeId::I32, SEQUENTIALLY_CONSISTENT));
            }
        }
        Intrinsic::Matrix(op @ (MatrixOp::Load(addressing) | MatrixOp::Store(addressing))) => {
            let (verb, matrix, pointer) = match op {
                MatrixOp::Load(_) => ("load", old.ty, args[0]),
                _ => ("store", e.type_of(args[0]), args[1]),
            };
            name = matrix_name(e, verb, matrix, pointer);
            if version >= AirVersion::V2_8 && addressing == MatrixAddressing::Rows {
                let rows = args.split_off(args.len() - 3);
                args.extend(strides_of_rows(e, rows[0], rows[1], rows[2]));
            }
        }
        // LLVM's flag for a poison result: Metal's `abs` has none, and its counts always have one.
        Intrinsic::Int { op: IntOp::Abs, .. } => args.truncate(1),
        Intrinsic::Int { op: IntOp::Clz | IntOp::Ctz, .. } if args.len() == 1 => args.push(e.number(TypeId::I1, 0)),
        _ => {}
    }
    e.call_like(old, &name, old.ty, &args)
}

/// Where the operands of an atomic intrinsic are. Its orders follow its values, and then come a scope, from AIR 2.9
/// memory flags, and an `i1` that says volatile.
pub(super) struct AtomicOperands {
    first_order: usize,
    scope: usize,
}

impl AtomicOperands {
    pub fn of(op: AtomicOp) -> Self {
        use AtomicOp::*;
        match op {
            Load => Self { first_order: 1, scope: 2 },
            CompareExchange => Self { first_order: 3, scope: 5 },
            Store | Exchange | Add | Sub | Min | Max | And | Or | Xor => Self { first_order: 2, scope: 3 },
        }
    }

    pub fn has_flags(&self, callee: &Function) -> bool {
        callee.params.get(self.scope + 1).is_some_and(|param| param.ty != TypeId::I1)
    }
}

fn complete_atomic(e: &mut Editor<'_>, callee: &Function, op: AtomicOp, args: &mut Vec<Value>, version: AirVersion) {
    let positions = AtomicOperands::of(op);
    let is_volatile = match args.pop_if(|last| e.type_of(*last) == TypeId::I1) {
        Some(flag) => flag,
        None => e.number(TypeId::I1, 1),
    };
    while args.len() < positions.scope {
        args.push(e.number(TypeId::I32, RELAXED));
    }
    if args.len() == positions.scope {
        let is_local = e.module.types[e.type_of(args[0])] == Type::Pointer(AddressSpace::THREADGROUP);
        args.push(e.number(TypeId::I32, if is_local { THREADGROUP_SCOPE } else { DEVICE_SCOPE }));
    }
    if version >= AirVersion::V2_9 && !positions.has_flags(callee) {
        // The flags name the memory that an order applies to, which without them is all.
        let orders = &args[positions.first_order..positions.scope];
        let is_relaxed = orders.iter().all(|&order| e.module.constants.bits(order) == Some(RELAXED));
        args.push(e.number(TypeId::I32, if is_relaxed { 0 } else { DEVICE_AND_THREADGROUP_MEMORY }));
    }
    args.push(is_volatile);
}

/// The name ends in the pointer's type, of which a producer with opaque pointers gives only the address space.
fn matrix_name(e: &Editor<'_>, verb: &str, matrix: TypeId, pointer: Value) -> String {
    let types = &e.module.types;
    let space = if let Type::Pointer(space) = types[e.type_of(pointer)] { space.0 } else { 0 };
    let element = mangle(types, types.elements(matrix).0);
    format!("air.simdgroup_matrix_8x8_{verb}.{}.p{space}{element}", mangle(types, matrix))
}

/// The dimensions, strides and origin that address the same cells. Transposing swaps the two elements of each.
fn strides_of_rows(e: &mut Editor<'_>, row_length: Value, origin: Value, transposes: Value) -> [Value; 3] {
    let pair = e.module.types.intern(Type::Vector(TypeId::I64, 2));
    let row_length = e.resize(row_length, TypeId::I64);
    let mut with_row_length = |index: u64, other: u64| {
        let operands = [e.number(pair, other), row_length, e.number(TypeId::I32, index)];
        e.push(Inst::new(Op::InsertElement, pair, operands))
    };
    let dimensions = with_row_length(0, 8);
    let strides = with_row_length(1, 1);
    let origin = e.resize(origin, pair);
    [dimensions, strides, origin].map(|plain| {
        let swapped = e.push(Inst::new(Op::ShuffleVector([Some(1), Some(0)].into()), pair, [plain, plain]));
        e.select(transposes, swapped, plain)
    })
}

fn texture_call(
    e: &mut Editor<'_>,
    mut name: String,
    call: TextureCall,
    old: &Inst,
    version: AirVersion,
) -> Result<Value, PrintError> {
    let mut args = old.args.to_vec();
    let has_levels = !call.kind.is_multisample() && call.kind != TextureKind::Buffer;
    let access = match call.op {
        TextureOp::Sample | TextureOp::Gather => 0,
        TextureOp::Read => 1,
        TextureOp::Write => 2,
        TextureOp::Size(_) if has_levels && call.operands.level.is_none() => {
            args.push(e.number(TypeId::I32, 0));
            return e.call_like(old, &name, old.ty, &args);
        }
        TextureOp::Size(_) | TextureOp::Layers | TextureOp::Levels | TextureOp::Samples | TextureOp::Fence => {
            return e.call_like(old, &name, old.ty, &args);
        }
    };

    // Operands are added from the last to the first, so that the positions of the others still hold.
    let positions = call.operands;
    let access = match positions.access {
        Some(_) => args.pop(),
        None => (version >= AirVersion::V2_0).then(|| e.number(TypeId::I32, access)),
    };
    if call.op == TextureOp::Sample && positions.min_level.is_none() && version >= AirVersion::V2_2 {
        let position = positions.gradients.map_or(args.len(), |first| usize::from(first) + 2);
        args.insert(position, e.number(TypeId::FLOAT, 0));
    }
    if let (TextureOp::Read | TextureOp::Write, Some(coordinate)) = (call.op, positions.coordinate) {
        let (integer, _) = e.module.types.elements(e.type_of(args[usize::from(coordinate)]));
        if has_levels && positions.level.is_none() && access.is_some() {
            args.push(e.number(integer, 0));
        }
        if integer == TypeId::I16 && !name.contains(".i16.") {
            let words: Vec<&str> = name.split('.').collect();
            name = [&words[..2], &["i16"], &words[2..]].concat().join(".");
        }
        if call.op == TextureOp::Read && version >= AirVersion::V2_8 {
            read_through_sampler(e, call, coordinate.into(), &mut args)?;
        }
    }
    args.extend(access);

    let is_bare_texel = !matches!(e.module.types[old.ty], Type::Void | Type::Struct { .. });
    if is_bare_texel && version >= AirVersion::V2_2 {
        let with_residency = e.module.types.intern(Type::Struct { fields: [old.ty, TypeId::I8].into(), packed: false });
        let both = e.call(&name, with_residency, &args)?;
        return Ok(e.extract(both, 0, old.ty));
    }
    e.call_like(old, &name, old.ty, &args)
}

/// From AIR 2.8 a read takes a sampler, and for some shapes an offset before its level. `args` ends in that level.
fn read_through_sampler(
    e: &mut Editor<'_>,
    call: TextureCall,
    coordinate: usize,
    args: &mut Vec<Value>,
) -> Result<(), PrintError> {
    let kind = call.kind;
    let coordinate_type = e.type_of(args[coordinate]);
    let takes_offset = kind.axes() > 1 && !kind.is_cube() && !kind.is_multisample();
    match call.operands.offset {
        None if takes_offset => args.insert(args.len() - 1, e.number(coordinate_type, 0)),
        Some(position) if !takes_offset => {
            let offset = args.remove(position.into());
            let offset = e.resize(offset, coordinate_type);
            args[coordinate] = e.binary(BinaryOp::Add, args[coordinate], offset);
        }
        None | Some(_) => {}
    }
    if call.operands.read_sampler.is_none() {
        let sampler = e.module.types.intern(Type::Pointer(AddressSpace::CONSTANT));
        args.insert(1, e.call("air.get_read_sampler", sampler, &[])?);
    }
    Ok(())
}

/// Gives the state of each `constexpr` sampler the words that it has in `version`: one, or from AIR 2.7 two.
pub(super) fn upgrade_samplers(module: &mut Module, version: AirVersion) {
    for global in entry::sampler_globals(module) {
        let Some(state) = entry::state_in_apples_encoding(module, global) else { continue };
        let words = [state as u64, (state >> 64) as u64].map(|word| module.scalar(TypeId::I64, word));
        let init = if version >= AirVersion::V2_7 {
            let ty = module.types.intern(Type::Array(TypeId::I64, 2));
            module.constants.intern(ty, ConstantKind::Aggregate(words.into()))
        } else {
            words[0]
        };
        module.globals[global].ty = module.constants[init].ty;
        module.globals[global].init = Some(init);
    }
}
