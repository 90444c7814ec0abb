//! Between constants and their bytes in memory.

use airlift_air::ir::{ConstId, ConstantKind, GlobalId, Module, Type, TypeId};

use super::address::constant_address;

/// Copies the bytes of a constant, from offset `start` on, into `out`. Bytes that are undefined or
/// padding stay as they are. `None` if a part has no known bytes.
pub(crate) fn read(
    module: &Module,
    id: ConstId,
    start: u64,
    out: &mut [u8],
    address: &impl Fn(GlobalId, i64) -> Option<u64>,
) -> Option<()> {
    let end = start + out.len() as u64;
    let mut work = vec![(id, 0u64)];
    while let Some((id, at)) = work.pop() {
        let constant = &module.constants[id];
        let size = module.types.layout(constant.ty).store_size;
        if at >= end || at.saturating_add(size) <= start || size == 0 {
            continue;
        }
        let bits = match &constant.kind {
            ConstantKind::Zero | ConstantKind::Undef | ConstantKind::Poison => continue,
            ConstantKind::Bits(bits) => *bits,
            ConstantKind::Aggregate(_) if !has_whole_bytes(module, constant.ty) => return None,
            ConstantKind::Aggregate(parts) => {
                // A table may be read once for each of its entries, so only the members that matter are visited.
                let offset = |index| Some(at.saturating_add(module.types.member(constant.ty, index as u64)?.1));
                let first = match module.types[constant.ty] {
                    Type::Struct { .. } => {
                        let offsets = &module.types.layout(constant.ty).offsets;
                        offsets.partition_point(|&field| at.saturating_add(field) <= start).saturating_sub(1)
                    }
                    _ => (start.saturating_sub(at) / module.types.layout(module.constants[parts[0]].ty).size) as usize,
                };
                let members = (first..parts.len()).map_while(|index| Some((parts[index], offset(index)?)));
                work.extend(members.take_while(|member| member.1 < end));
                continue;
            }
            _ => constant_address(module, id).and_then(|(global, offset)| address(global, offset))?,
        };
        for (place, byte) in (at..at + size).zip(bits.to_le_bytes()).filter(|(place, _)| (start..end).contains(place)) {
            out[(place - start) as usize] = byte;
        }
    }
    Some(())
}

/// Whether the elements of a vector lie in memory as those of an array would. True of other types.
pub(crate) fn has_whole_bytes(module: &Module, ty: TypeId) -> bool {
    match module.types[ty] {
        Type::Vector(element, _) => matches!(module.types.scalar_bits(element), Some(8 | 16 | 32 | 64)),
        _ => true,
    }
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
