//! Decodes LLVM's instructions.

use airlift_air::intrinsic::{Intrinsic, RareOp, describe_missing};
use airlift_air::ir::{BinaryOp, CastOp, Inst, IntPredicate, Op, Type, TypeId};
use smallvec::{SmallVec, smallvec};

use super::decoder::{Decoder, Operand, Result};
use super::fast_math::float_op;
use super::step::{Access, Action, Reg, Regs};
use crate::stop::{Cause, Unsupported};
use crate::value::convert::ToInt;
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
        Access { parts: Box::new([(0, scalar)]), size: scalar.size() as u64, align }
    }
}

impl Decoder<'_> {
    pub(super) fn operands(&mut self, inst: &Inst) -> Result<SmallVec<[Operand; 3]>> {
        inst.args.iter().map(|&arg| self.operand(arg)).collect()
    }

    /// The result of any instruction but a phi or an `alloca`.
    pub(super) fn instruction(&mut self, inst: &Inst) -> Result<Regs> {
        // These come before their operands are decoded, since one that nothing reads may be a double or a function.
        if let Op::Call(callee) = inst.op {
            let intrinsic = self.module.functions[callee].intrinsic;
            if intrinsic == Some(Intrinsic::Hint) {
                return Ok(Regs::new());
            }
            if intrinsic == Some(Intrinsic::Rare(RareOp::Identity)) {
                let &[value] = self.first(&inst.args)?;
                return Ok(self.operand(value)?.regs);
            }
        }
        let (ty, args) = (inst.ty, self.operands(inst)?);
        if let Some(op) = self.elementwise(inst, &args)? {
            return self.map(&op, ty, &args);
        }
        match (&inst.op, &args[..]) {
            (Op::Cast(op), [value]) => self.cast(*op, ty, value),
            (Op::Freeze, [value]) => Ok(value.regs.clone()),
            (Op::Select, [condition, if_true, if_false]) => {
                let choices = self.parts(ty)?.into_iter().zip(if_true.regs.iter().zip(&if_false.regs));
                let choose = |(((_, scalar), (&a, &b)), &flag)| self.pure(Pure::Select(scalar), &[flag, a, b]);
                Ok(choices.zip(condition.regs.iter().cycle()).map(choose).collect())
            }
            (Op::DynamicAlloca { .. }, _) => Err(self.refuse("an alloca whose size is not constant")),
            (Op::Load { align, .. }, [pointer]) => self.load(ty, self.single(pointer)?, *align),
            (Op::Store { align, .. }, [value, pointer]) => self.store(value, self.single(pointer)?, *align),
            (Op::Gep { source, .. }, [_, indices @ ..]) => {
                self.each(ty, &args, |this, regs| this.element_pointer(*source, regs, indices))
            }
            (Op::ExtractElement, [vector, index]) => Ok(smallvec![self.extract(vector, self.single(index)?)?]),
            (Op::InsertElement, [vector, element, index]) => self.insert(vector, self.single(element)?, index),
            (Op::ShuffleVector(mask), [a, b]) => {
                let (length, undefined) = (self.module.types.elements(a.ty).1, self.scalar(ty)?);
                let undefined = self.undefined(Cause::Undef, undefined);
                let pick =
                    |at: u32| if at < length { a.regs.get(at as usize) } else { b.regs.get((at - length) as usize) };
                let chosen = mask.iter().take(self.members(ty) as usize);
                Ok(chosen.map(|at| at.and_then(pick).copied().unwrap_or(undefined)).collect())
            }
            (Op::ExtractValue(path), [aggregate]) => {
                let range = self.member_range(aggregate.ty, path)?;
                aggregate.regs.get(range).map(Regs::from_slice).ok_or_else(|| self.malformed())
            }
            (Op::InsertValue(path), [aggregate, member]) => {
                let mut regs = aggregate.regs.clone();
                let start = self.member_range(aggregate.ty, path)?.start;
                regs.iter_mut().skip(start).zip(&member.regs).for_each(|(reg, new)| *reg = *new);
                Ok(regs)
            }
            (Op::Call(callee), _) => {
                let function = &self.module.functions[*callee];
                match function.intrinsic {
                    _ if function.is_defined() => self.call(*callee, ty, &flatten(&args)),
                    Some(intrinsic) => self.intrinsic(intrinsic, inst, &args),
                    _ => Err(Unsupported::Call(describe_missing(&function.name))),
                }
            }
            _ => Err(self.malformed()),
        }
    }

    /// The operation on each element, if that is all there is to an instruction.
    fn elementwise(&self, inst: &Inst, args: &[Operand]) -> Result<Option<Pure>> {
        let Some(first) = args.first().map(|arg| arg.ty) else { return Ok(None) };
        Ok(Some(match inst.op {
            Op::Binary(..) | Op::FNeg if self.module.types.is_float(self.module.types.elements(first).0) => {
                Pure::Float(float_op(inst, self.format(first)?).ok_or_else(|| self.malformed())?)
            }
            Op::Binary(op, flags) => Pure::Int(op, flags, self.width(first)?),
            Op::ICmp(predicate) if self.scalar(first)? == Scalar::Pointer => Pure::ComparePointers(predicate),
            Op::ICmp(predicate) => Pure::Compare(predicate, self.width(first)?),
            Op::FCmp(predicate) => Pure::CompareFloats(predicate, self.format(first)?),
            _ => return Ok(None),
        }))
    }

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

    fn cast(&mut self, op: CastOp, ty: TypeId, value: &Operand) -> Result<Regs> {
        if op == CastOp::Bitcast {
            let count = self.parts(ty)?.len() as u32;
            return Ok(self.regroup(&value.regs, self.width(value.ty)?, self.width(ty)?, count));
        }
        let (from, to) = (self.width(value.ty)?, self.width(ty)?);
        let signed = matches!(op, CastOp::SExt | CastOp::FpToSi | CastOp::SiToFp);
        self.each(ty, std::slice::from_ref(value), |this, regs| {
            let conversion = match op {
                CastOp::Trunc | CastOp::ZExt | CastOp::SExt => return Ok(this.resize(regs[0], from, to, signed)),
                CastOp::AddrSpaceCast | CastOp::Bitcast => return Ok(regs[0]),
                CastOp::PtrToInt => {
                    let int = this.pure(Pure::PointerToInt, regs);
                    return Ok(this.resize(int, 64, to, false));
                }
                CastOp::IntToPtr => Pure::IntToPointer,
                CastOp::FpToUi | CastOp::FpToSi => {
                    Pure::FloatToInt(ToInt { from: this.format(value.ty)?, width: to, signed, metal: false })
                }
                CastOp::UiToFp | CastOp::SiToFp => Pure::IntToFloat { width: from, signed, to: this.format(ty)? },
                CastOp::FpTrunc | CastOp::FpExt => {
                    Pure::FloatToFloat { from: this.format(value.ty)?, to: this.format(ty)? }
                }
            };
            Ok(this.pure(conversion, regs))
        })
    }

    /// Reads scalars of `from` bits as `count` scalars of `to` bits. Each is built from those whose bits it overlaps.
    fn regroup(&mut self, scalars: &[Reg], from: u32, to: u32, count: u32) -> Regs {
        let mut results = Regs::new();
        for start in (0..count).map(|index| index * to) {
            let mut result = None;
            for source in start / from..(start + to).div_ceil(from) {
                let undefined = self.undefined(Cause::Undef, Scalar::Int(from as u8));
                let mut piece = scalars.get(source as usize).copied().unwrap_or(undefined);
                if source * from < start {
                    piece = self.int_with(BinaryOp::LShr, from, piece, u64::from(start - source * from));
                }
                piece = self.resize(piece, from, to, false);
                if source * from > start {
                    piece = self.int_with(BinaryOp::Shl, to, piece, u64::from(source * from - start));
                }
                result = Some(result.map_or(piece, |low| self.int(BinaryOp::Or, to, low, piece)));
            }
            results.extend(result);
        }
        results
    }

    /// `regs` are the pointer and the indices.
    fn element_pointer(&mut self, source: TypeId, regs: &[Reg], indices: &[Operand]) -> Result<Reg> {
        let types = &self.module.types;
        let (mut pointer, mut ty, mut fixed) = (regs[0], source, 0u64);
        for (depth, (&index, operand)) in regs[1..].iter().zip(indices).enumerate() {
            ty = match types[ty] {
                _ if depth == 0 => ty,
                Type::Array(element, _) | Type::Vector(element, _) => element,
                _ => {
                    let member = self.literal(index).and_then(|index| types.member(ty, index));
                    let (field, offset) = member.ok_or_else(|| self.malformed())?;
                    (ty, fixed) = (field, fixed.wrapping_add(offset));
                    continue;
                }
            };
            let (stride, width) = (types.layout(ty).size, self.width(operand.ty)?);
            match self.literal(index) {
                Some(bits) => {
                    fixed = fixed.wrapping_add((sign_extend(bits, width) as u64).wrapping_mul(stride));
                }
                None => pointer = self.pure(Pure::Offset { stride, width }, &[pointer, index]),
            }
        }
        if fixed != 0 {
            let fixed = self.number(fixed);
            pointer = self.pure(Pure::Offset { stride: 1, width: 64 }, &[pointer, fixed]);
        }
        Ok(pointer)
    }

    fn extract(&mut self, vector: &Operand, index: Reg) -> Result<Reg> {
        let scalar = self.scalar(vector.ty)?;
        if let Some(&element) = self.literal(index).and_then(|index| vector.regs.get(index as usize)) {
            return Ok(element);
        }
        let args: Regs = [index].into_iter().chain(vector.regs.iter().copied()).collect();
        Ok(self.pure(Pure::Pick(scalar), &args))
    }

    fn insert(&mut self, vector: &Operand, element: Reg, index: &Operand) -> Result<Regs> {
        let (scalar, width, index) = (self.scalar(vector.ty)?, self.width(index.ty)?, self.single(index)?);
        let length = u64::from(self.module.types.elements(vector.ty).1);
        let elements = (0..).zip(vector.regs.iter().copied());
        if let Some(index) = self.literal(index).filter(|&index| index < length) {
            return Ok(elements.map(|(at, old)| if at == index { element } else { old }).collect());
        }
        let inside = self.compare_with(IntPredicate::Ult, width.max(32), index, length);
        let undefined = self.undefined(Cause::Operand, scalar);
        let replace = |(at, old)| {
            let here = self.compare_with(IntPredicate::Eq, width.max(32), index, at);
            let new = self.pure(Pure::Select(scalar), &[here, element, old]);
            self.pure(Pure::Select(scalar), &[inside, new, undefined])
        };
        Ok(elements.map(replace).collect())
    }

    /// Which of an aggregate's scalars belong to a member.
    fn member_range(&self, mut ty: TypeId, path: &[u32]) -> Result<std::ops::Range<usize>> {
        let member = |ty, index| self.module.types.member(ty, index).map(|it| it.0).ok_or_else(|| self.malformed());
        let mut start = 0;
        for &index in path {
            for earlier in 0..u64::from(index) {
                start += self.parts(member(ty, earlier)?)?.len();
            }
            ty = member(ty, u64::from(index))?;
        }
        Ok(start..start + self.parts(ty)?.len())
    }
}

/// The scalars of some operands, one after the other.
pub(super) fn flatten(args: &[Operand]) -> Regs {
    args.iter().flat_map(|arg| arg.regs.iter().copied()).collect()
}
