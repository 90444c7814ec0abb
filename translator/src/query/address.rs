//! Address arithmetic that the passes and the lowering share.

use airlift_air::ir::{
    BinaryOp, CastOp, ConstId, ConstantKind, GlobalId, Inst, Module, Op, Type, TypeId, Types, Value,
};
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::bits::sign_extend;

/// The bytes that a `getelementptr` adds: a constant, and each other index times its stride.
pub(crate) struct Displacement {
    pub bytes: i64,
    /// Each index that is not a constant, with its stride in bytes.
    pub terms: SmallVec<[(Value, u64); 2]>,
}

impl Displacement {
    pub fn of(module: &Module, source: TypeId, indices: &[Value]) -> Self {
        let mut sum = Self { bytes: 0, terms: SmallVec::new() };
        let Some((&first, rest)) = indices.split_first() else { return sum };
        // The first index steps over whole objects of the source type. Each later one goes a level into it.
        sum.step(module, first, source);
        let mut current = source;
        for &index in rest {
            if let Type::Array(element, _) | Type::Vector(element, _) = module.types[current] {
                sum.step(module, index, element);
                current = element;
            } else {
                // The verifier has checked that a struct is indexed by a constant in range.
                let field = signed_constant(module, index).unwrap_or(0) as u64;
                let (ty, offset) = module.types.member(current, field).unwrap_or((current, 0));
                sum.bytes = sum.bytes.wrapping_add(offset as i64);
                current = ty;
            }
        }
        sum
    }

    /// Adds `index` times the size of `element`.
    fn step(&mut self, module: &Module, index: Value, element: TypeId) {
        let stride = module.types.layout(element).size;
        match signed_constant(module, index) {
            Some(count) => self.bytes = self.bytes.wrapping_add(count.wrapping_mul(stride as i64)),
            None => self.terms.push((index, stride)),
        }
    }

    /// The bytes, if every index is a constant.
    pub fn constant(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.bytes)
    }
}

/// The value of an integer constant, read as a signed number as the index of a `getelementptr` is.
pub(crate) fn signed_constant(module: &Module, value: Value) -> Option<i64> {
    let Value::Const(id) = value else { return None };
    Some(sign_extend(module.constants.bits(value)?, module.types.scalar_bits(module.constants[id].ty)?))
}

/// The global and offset whose address a constant is, as a pointer or as a 64-bit integer.
pub(crate) fn constant_address(module: &Module, mut id: ConstId) -> Option<(GlobalId, i64)> {
    let mut offset = 0i64;
    loop {
        // A narrower integer on the way has lost bits of the address.
        if module.types.scalar_bits(module.constants[id].ty) != Some(64) {
            return None;
        }
        match &module.constants[id].kind {
            ConstantKind::Global(global) => return Some((*global, offset)),
            ConstantKind::Expr(
                Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast | CastOp::PtrToInt | CastOp::IntToPtr),
                args,
            ) => id = args[0],
            ConstantKind::Expr(Op::Binary(BinaryOp::Add, _), args) => {
                offset = offset.wrapping_add(signed_constant(module, Value::Const(args[1]))?);
                id = args[0];
            }
            ConstantKind::Expr(Op::Gep { source, .. }, args) => {
                let indices: SmallVec<[Value; 4]> = args[1..].iter().map(|&index| Value::Const(index)).collect();
                offset = offset.wrapping_add(Displacement::of(module, *source, &indices).constant()?);
                id = args[0];
            }
            _ => return None,
        }
    }
}

/// Calls `visit` with each global that a constant mentions.
pub(crate) fn each_address(module: &Module, id: ConstId, visit: &mut impl FnMut(GlobalId)) {
    let mut work: SmallVec<[ConstId; 8]> = smallvec![id];
    // Constants share their parts, so a walk without this set could take exponential time.
    let mut seen = FxHashSet::default();
    while let Some(id) = work.pop() {
        match &module.constants[id].kind {
            ConstantKind::Global(global) => visit(*global),
            ConstantKind::Aggregate(parts) | ConstantKind::Expr(_, parts) => {
                for &part in parts {
                    // Most parts of a table are numbers, and are not worth a place in the set.
                    let is_number = matches!(module.constants[part].kind, ConstantKind::Bits(_));
                    if !is_number && seen.insert(part) {
                        work.push(part);
                    }
                }
            }
            _ => {}
        }
    }
}

/// Whether an instruction is a `getelementptr` that turns a number into a pointer, as in `(char *)0 + n`.
pub(crate) fn is_offset_from_null(module: &Module, inst: &Inst) -> bool {
    matches!(inst.op, Op::Gep { inbounds: false, .. })
        && matches!(inst.args[0], Value::Const(base) if module.constants[base].kind == ConstantKind::Zero)
}

/// Whether a constant mentions any global.
pub(crate) fn has_address(module: &Module, id: ConstId) -> bool {
    let mut found = false;
    each_address(module, id, &mut |_| found = true);
    found
}

/// Whether a value of this type has a pointer in it.
pub(crate) fn holds_pointer(types: &Types, ty: TypeId) -> bool {
    let mut work: SmallVec<[TypeId; 8]> = smallvec![ty];
    let mut seen = FxHashSet::default();
    while let Some(ty) = work.pop() {
        match &types[ty] {
            Type::Pointer(_) => return true,
            Type::Vector(element, _) | Type::Array(element, _) => work.push(*element),
            Type::Struct { fields, .. } => work.extend(fields.iter().copied().filter(|&field| seen.insert(field))),
            _ => {}
        }
    }
    false
}

/// The alignment of an address `offset` bytes after one that is aligned to `align`.
pub(crate) fn align_at(align: u32, offset: u64) -> u32 {
    // The lowest bit that is set in either is the greatest power of two that divides both.
    1 << (u64::from(align.max(1)) | offset).trailing_zeros()
}
