//! Decodes loads, stores and addresses.

use airlift_air::ir::{BinaryOp, Type, TypeId};
use smallvec::smallvec;

use super::decoder::{Decoder, Result};
use super::operand::Operand;
use super::step::{Access, Action, Part, Reg, Regs};
use crate::stop::Cause;
use crate::value::{Pure, Scalar, sign_extend};

/// A vector whose elements have no addresses of their own. LLVM lays them side by side from the lowest bit.
#[derive(Clone, Copy)]
struct Packed {
    width: u32,
    count: u32,
}

impl Packed {
    fn bits(self) -> u32 {
        self.width * self.count
    }

    fn access(self, align: u32) -> Access {
        let scalar = Scalar::Int(self.bits() as u8);
        Access { parts: Box::new([Part { offset: 0, scalar }]), size: scalar.size() as u64, align }
    }
}

impl Decoder<'_> {
    pub(super) fn load(&mut self, ty: TypeId, pointer: Reg, align: u32) -> Result<Regs> {
        if let Some(packed) = self.packed(ty) {
            let word = self.emit(Action::Load(packed.access(align)), &[pointer]);
            return Ok(self.regroup(&[word], packed.bits(), packed.width, packed.count));
        }
        let access = self.access(ty, align)?;
        let results = self.fresh_value(ty)?;
        self.push(Action::Load(access), &[pointer], &results);
        Ok(results)
    }

    pub(super) fn store(&mut self, value: &Operand, pointer: Reg, align: u32) -> Result<Regs> {
        let mut args: Regs = smallvec![pointer];
        let access = if let Some(packed) = self.packed(value.ty) {
            args.extend(self.regroup(&value.regs, packed.width, packed.bits(), 1));
            packed.access(align)
        } else {
            args.extend_from_slice(&value.regs);
            self.access(value.ty, align)?
        };
        self.push(Action::Store(access), &args, &[]);
        Ok(Regs::new())
    }

    /// The shape of a vector that is packed in memory, if all of its bits fit one integer.
    fn packed(&self, ty: TypeId) -> Option<Packed> {
        let (element, count) = self.module.types.elements(ty);
        let width = self.module.types.scalar_bits(element)?;
        (self.is_packed(ty) && width.saturating_mul(count) <= 64).then_some(Packed { width, count })
    }

    /// Reads scalars of `from` bits as `count` scalars of `to` bits. Each is built from those whose bits it overlaps.
    pub(super) fn regroup(&mut self, scalars: &[Reg], from: u32, to: u32, count: u32) -> Regs {
        let mut results = Regs::new();
        for start in (0..count).map(|index| index * to) {
            let mut result = None;
            for source in start / from..(start + to).div_ceil(from) {
                // A lane has registers for only two elements of a simdgroup matrix.
                let undefined = self.undefined(Cause::Undef, Scalar::Int(from as u8));
                let mut piece = scalars.get(source as usize).copied().unwrap_or(undefined);
                if source * from < start {
                    piece = self.int_with(BinaryOp::LShr, from, piece, u64::from(start - source * from));
                }
                piece = self.resize(piece, from, to, false);
                if source * from > start {
                    piece = self.int_with(BinaryOp::Shl, to, piece, u64::from(source * from - start));
                }
                if let Some(lower) = result {
                    piece = self.int(BinaryOp::Or, to, lower, piece);
                }
                result = Some(piece);
            }
            results.extend(result);
        }
        results
    }

    /// `getelementptr`. `regs` are the pointer and the indices.
    pub(super) fn element_pointer(&mut self, source: TypeId, regs: &[Reg], indices: &[Operand]) -> Result<Reg> {
        let types = &self.module.types;
        let mut pointer = regs[0];
        let mut ty = source;
        // All constant indices together become one step.
        let mut constant_bytes = 0u64;
        for (depth, (&index, operand)) in regs[1..].iter().zip(indices).enumerate() {
            match types[ty] {
                // The first index steps over whole objects.
                _ if depth == 0 => {}
                Type::Array(element, _) | Type::Vector(element, _) => ty = element,
                _ => {
                    let member = self.literal(index).and_then(|index| types.member(ty, index));
                    let (field, offset) = member.ok_or_else(|| self.malformed())?;
                    ty = field;
                    constant_bytes = constant_bytes.wrapping_add(offset);
                    continue;
                }
            }
            let stride = types.layout(ty).size;
            let width = self.width(operand.ty)?;
            if let Some(bits) = self.literal(index) {
                let bytes = (sign_extend(bits, width) as u64).wrapping_mul(stride);
                constant_bytes = constant_bytes.wrapping_add(bytes);
            } else {
                pointer = self.pure(Pure::Offset { stride, width }, &[pointer, index]);
            }
        }
        if constant_bytes != 0 {
            let bytes = self.number(constant_bytes);
            pointer = self.pure(Pure::Offset { stride: 1, width: 64 }, &[pointer, bytes]);
        }
        Ok(pointer)
    }
}
