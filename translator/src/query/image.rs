//! Converts between constants and their bytes in memory.

use std::ops::Range;

use airlift_air::ir::{ConstId, ConstantKind, GlobalId, Module, Type, TypeId, Types};

use super::address::constant_address;

/// A constant, and its offset in the constant that is being read.
struct Part {
    id: ConstId,
    offset: u64,
}

/// Copies the bytes of a constant, from offset `start` on, into `out`. Bytes that are zero by `zeroinitializer`,
/// undefined or padding stay as they are. `address` gives the number for a place in a global, if there is one.
///
/// `None` if a part has no known bytes.
pub(crate) fn read(
    module: &Module,
    id: ConstId,
    start: u64,
    out: &mut [u8],
    address: &impl Fn(GlobalId, i64) -> Option<u64>,
) -> Option<()> {
    let wanted = start..start + out.len() as u64;
    let mut work = vec![Part { id, offset: 0 }];
    while let Some(Part { id, offset }) = work.pop() {
        let constant = &module.constants[id];
        let size = module.types.layout(constant.ty).store_size;
        if size == 0 || offset >= wanted.end || offset.saturating_add(size) <= wanted.start {
            continue;
        }
        let bits = match &constant.kind {
            ConstantKind::Zero | ConstantKind::Undef | ConstantKind::Poison => continue,
            ConstantKind::Bits(bits) => *bits,
            // The pass `scalarise` leaves none in use.
            ConstantKind::Wide(_) => return None,
            ConstantKind::Aggregate(_) if !has_whole_bytes(module, constant.ty) => return None,
            ConstantKind::Aggregate(members) => {
                push_members(module, constant.ty, members, offset, &wanted, &mut work);
                continue;
            }
            ConstantKind::Global(_) | ConstantKind::Function(_) | ConstantKind::Expr(..) => {
                let (global, offset_in_global) = constant_address(module, id)?;
                address(global, offset_in_global)?
            }
        };
        for (place, byte) in (offset..offset + size).zip(bits.to_le_bytes()) {
            if wanted.contains(&place) {
                out[(place - start) as usize] = byte;
            }
        }
    }
    Some(())
}

/// Adds those members of an aggregate at `base` that meet the wanted bytes. A table may be read once for each of its
/// entries, so visiting every member would be quadratic.
fn push_members(
    module: &Module,
    ty: TypeId,
    members: &[ConstId],
    base: u64,
    wanted: &Range<u64>,
    work: &mut Vec<Part>,
) {
    let types = &module.types;
    let skipped_bytes = wanted.start.saturating_sub(base);
    let first = match types[ty] {
        // The last field that starts at or before the wanted bytes.
        Type::Struct { .. } => {
            types.layout(ty).offsets.partition_point(|&field| field <= skipped_bytes).saturating_sub(1)
        }
        _ => (skipped_bytes / types.layout(module.constants[members[0]].ty).size) as usize,
    };
    for (index, &id) in members.iter().enumerate().skip(first) {
        let Some((_, offset)) = types.member(ty, index as u64) else { break };
        let offset = base.saturating_add(offset);
        if offset >= wanted.end {
            break;
        }
        work.push(Part { id, offset });
    }
}

/// What a load of a number or a vector of numbers gives at offset `start` of a constant.
/// Undefined bytes read as zero. `None` if the bytes hold an address.
pub(crate) fn load(module: &mut Module, id: ConstId, start: u64, ty: TypeId) -> Option<ConstId> {
    let mut bytes = vec![0; module.types.layout(ty).store_size as usize];
    read(module, id, start, &mut bytes, &|_, _| None)?;
    constant(module, ty, &bytes)
}

/// Whether the elements of a vector lie in memory as those of an array would. True of other types.
pub(crate) fn has_whole_bytes(module: &Module, ty: TypeId) -> bool {
    match module.types[ty] {
        Type::Vector(element, _) => fills_its_bytes(&module.types, element),
        _ => true,
    }
}

/// Whether a type is a scalar that uses every bit of its bytes, as `i1` and `i24` do not.
fn fills_its_bytes(types: &Types, ty: TypeId) -> bool {
    matches!(types.scalar_bits(ty), Some(8 | 16 | 32 | 64))
}

/// Whether a value of this type carries any bytes without loss, and casts can turn it into another such type.
pub(crate) fn is_castable(types: &Types, ty: TypeId) -> bool {
    let (element, _) = types.elements(ty);
    let is_vector_of_pointers = element != ty && matches!(types[element], Type::Pointer(_));
    fills_its_bytes(types, element) && !is_vector_of_pointers
}

/// The number or vector of numbers that has these bytes.
pub(crate) fn constant(module: &mut Module, ty: TypeId, bytes: &[u8]) -> Option<ConstId> {
    let (element, count) = module.types.elements(ty);
    let is_number = module.types.is_float(element) || matches!(module.types[element], Type::Int(_));
    if !is_number || !has_whole_bytes(module, ty) {
        return None;
    }
    let size = module.types.layout(element).store_size as usize;
    let chunks = bytes.get(..size * count as usize)?.chunks(size);
    let parts: Box<[ConstId]> = chunks.map(|chunk| module.scalar(element, little_endian(chunk))).collect();
    Some(if element == ty { parts[0] } else { module.constants.intern(ty, ConstantKind::Aggregate(parts)) })
}

/// The number in up to eight bytes.
pub(crate) fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
}
