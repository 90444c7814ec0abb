//! Decodes loads, stores and addresses.

use airlift_air::ir::{BinaryOp, Type, TypeId};
use smallvec::{SmallVec, smallvec};

use super::decoder::{Decoder, Result};
use super::operand::Operand;
use super::step::{Access, Action, Part, Reg, Regs};
use crate::stop::Cause;
use crate::value::wide::word_widths;
use crate::value::{Pure, Scalar, sign_extend};

/// The widths of the scalars of a number or a vector, whose bits lie side by side from the lowest.
pub(super) type Widths = SmallVec<[u32; 4]>;

/// An access to the integer that has the bits of scalars with these widths, and the widths of its words.
fn as_integer(widths: &[u32], align: u32) -> (Access, Widths) {
    let bits: u32 = widths.iter().sum();
    let access = Access { parts: Part::words(bits).collect(), size: bits.div_ceil(8).into(), align };
    (access, word_widths(bits).collect())
}

impl Decoder<'_> {
    pub(super) fn load(&mut self, ty: TypeId, pointer: Reg, align: u32) -> Result<Regs> {
        // The elements of a packed vector have no addresses of their own.
        if self.is_packed(ty) {
            let widths = self.widths(ty)?;
            let (access, word_widths) = as_integer(&widths, align);
            let words: Regs = word_widths.iter().map(|_| self.fresh()).collect();
            self.push(Action::Load(access), &[pointer], &words);
            return Ok(self.regroup(&words, &word_widths, &widths));
        }
        let access = self.access(ty, align)?;
        let results = self.fresh_value(ty)?;
        self.push(Action::Load(access), &[pointer], &results);
        Ok(results)
    }

    pub(super) fn store(&mut self, value: &Operand, pointer: Reg, align: u32) -> Result<Regs> {
        let mut args: Regs = smallvec![pointer];
        let access = if self.is_packed(value.ty) {
            let widths = self.widths(value.ty)?;
            let (access, word_widths) = as_integer(&widths, align);
            args.extend(self.regroup(&value.regs, &widths, &word_widths));
            access
        } else {
            args.extend_from_slice(&value.regs);
            self.access(value.ty, align)?
        };
        self.push(Action::Store(access), &args, &[]);
        Ok(Regs::new())
    }

    pub(super) fn widths(&self, ty: TypeId) -> Result<Widths> {
        Ok(self.parts(ty)?.iter().map(|part| part.scalar.bits()).collect())
    }

    /// Reads scalars with the widths `from` as scalars with the widths `to`. Each is built from those whose bits it
    /// overlaps.
    pub(super) fn regroup(&mut self, scalars: &[Reg], from: &[u32], to: &[u32]) -> Regs {
        // A lane has registers for only two elements of a simdgroup matrix. All bits after those are undefined.
        let undefined = self.undefined(Cause::Undef, Scalar::Int(64));
        let mut sources = scalars.iter().copied().zip(from.iter().copied());
        let (mut source, mut source_width) = (undefined, 0);
        let mut taken = 0;
        let mut results = Regs::new();
        for &width in to {
            let mut result = None;
            let mut filled = 0;
            while filled < width {
                if taken == source_width {
                    (source, source_width) = sources.next().unwrap_or((undefined, 64));
                    taken = 0;
                }
                let mut piece = source;
                if taken > 0 {
                    piece = self.int_with(BinaryOp::LShr, source_width, piece, taken.into());
                }
                piece = self.resize(piece, source_width, width, false);
                if let Some(lower) = result {
                    piece = self.int_with(BinaryOp::Shl, width, piece, filled.into());
                    piece = self.int(BinaryOp::Or, width, lower, piece);
                }
                result = Some(piece);
                let bits = (source_width - taken).min(width - filled);
                taken += bits;
                filled += bits;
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
