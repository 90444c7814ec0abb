//! Decodes LLVM's instructions and constants. A constant expression is decoded as the instruction that it spells.

use std::ops::Range;

use airlift_air::intrinsic::{Intrinsic, RareOp, describe_missing};
use airlift_air::ir::{CastOp, ConstId, ConstantKind, Inst, IntPredicate, Op, TypeId, Value};
use smallvec::{SmallVec, smallvec};

use super::decoder::{Decoder, Result};
use super::fast_math::float_op;
use super::operand::{Operand, flatten};
use super::step::{Reg, Regs};
use crate::stop::{Cause, Unsupported};
use crate::value::convert::{OutOfRange, ToInt};
use crate::value::{Pure, Scalar};

impl Decoder<'_> {
    pub(super) fn operand(&mut self, value: Value) -> Result<Operand> {
        let (ty, regs) = match (value, self.body.function) {
            (Value::Const(id), _) => (self.module.constants[id].ty, self.constant(id)?),
            (Value::Param(index), Some(function)) => {
                (function.params[index as usize].ty, self.body.params[index as usize].clone())
            }
            (Value::Inst(id), Some(function)) => (function.insts[id].ty, self.body.values[id].clone()),
            (_, None) => return Err(self.malformed()),
        };
        self.count_scalars(regs.len())?;
        Ok(Operand { ty, regs })
    }

    pub(super) fn constant(&mut self, id: ConstId) -> Result<Regs> {
        if let Some(regs) = self.constants.get(&id) {
            return Ok(regs.clone());
        }
        let constant = &self.module.constants[id];
        let parts = self.parts(constant.ty)?;
        self.count_scalars(parts.len())?;
        let regs = match &constant.kind {
            ConstantKind::Bits(_) | ConstantKind::Wide(_) => {
                let words = self.module.constants.words(id).unwrap_or_default();
                (0..parts.len()).map(|index| self.number(words.get(index).copied().unwrap_or(0))).collect()
            }
            ConstantKind::Zero => smallvec![self.number(0); parts.len()],
            ConstantKind::Undef | ConstantKind::Poison => {
                parts.iter().map(|part| self.undefined(Cause::Undef, part.scalar)).collect()
            }
            ConstantKind::Aggregate(members) => {
                let mut regs = Regs::new();
                for &member in members.iter().take(self.members(constant.ty) as usize) {
                    regs.extend(self.constant(member)?);
                }
                regs
            }
            ConstantKind::Global(global) => smallvec![self.global_address(*global)?],
            ConstantKind::Function(_) => return Err(self.refuse("the address of a function")),
            ConstantKind::Expr(op, args) => {
                self.instruction(&Inst::new(op.clone(), constant.ty, args.iter().copied().map(Value::Const)))?
            }
        };
        self.constants.insert(id, regs.clone());
        Ok(regs)
    }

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
        let args = self.operands(inst)?;
        let is_wide = |ty| self.module.types.wide_bits(ty).is_some();
        if is_wide(inst.ty) || args.iter().any(|arg| is_wide(arg.ty)) {
            return self.wide(inst, &args);
        }
        self.operation(inst, &args)
    }

    /// An instruction on decoded operands. Of wide integers, it can only move whole values.
    pub(super) fn operation(&mut self, inst: &Inst, args: &[Operand]) -> Result<Regs> {
        let ty = inst.ty;
        if let Some(op) = self.elementwise(inst, args)? {
            return self.map(&op, ty, args);
        }
        match (&inst.op, args) {
            (Op::Cast(op), [value]) => self.cast(*op, ty, value),
            // Each device may freeze an undefined value to other bits, so it stays undefined.
            (Op::Freeze, [value]) => Ok(value.regs.clone()),
            (Op::Select, [condition, if_true, if_false]) => self.select(condition, if_true, if_false),
            (Op::DynamicAlloca { .. }, _) => Err(self.refuse("an alloca whose size is not constant")),
            (Op::Load { align, .. }, [pointer]) => self.load(ty, self.single(pointer)?, *align),
            (Op::Store { align, .. }, [value, pointer]) => self.store(value, self.single(pointer)?, *align),
            (&Op::Atomic(atomic, order), _) => self.atomic_instruction(atomic, order, ty, args),
            (Op::Gep { source, .. }, [_, indices @ ..]) => {
                self.each(ty, args, |this, regs| this.element_pointer(*source, regs, indices))
            }
            (Op::ExtractElement, [vector, index]) => Ok(smallvec![self.extract(vector, self.single(index)?)?]),
            (Op::InsertElement, [vector, element, index]) => self.insert(vector, self.single(element)?, index),
            (Op::ShuffleVector(mask), [a, b]) => self.shuffle(ty, mask, a, b),
            (Op::ExtractValue(path), [aggregate]) => {
                let range = self.member_range(aggregate.ty, path)?;
                aggregate.regs.get(range).map(Regs::from_slice).ok_or_else(|| self.malformed())
            }
            (Op::InsertValue(path), [aggregate, member]) => {
                let mut regs = aggregate.regs.clone();
                let start = self.member_range(aggregate.ty, path)?.start;
                for (reg, &new) in regs.iter_mut().skip(start).zip(&member.regs) {
                    *reg = new;
                }
                Ok(regs)
            }
            (Op::Call(callee), _) => {
                let function = &self.module.functions[*callee];
                if function.is_defined() {
                    return self.call(*callee, ty, &flatten(args));
                }
                match function.intrinsic {
                    Some(intrinsic) => self.intrinsic(intrinsic, inst, args),
                    None => Err(Unsupported::Call(describe_missing(&function.name))),
                }
            }
            _ => Err(self.malformed()),
        }
    }

    /// The operation on each element, if that is all there is to an instruction.
    fn elementwise(&self, inst: &Inst, args: &[Operand]) -> Result<Option<Pure>> {
        let Some(first) = args.first().map(|arg| arg.ty) else { return Ok(None) };
        Ok(Some(match inst.op {
            Op::Binary(..) | Op::FNeg if matches!(self.scalar(first)?, Scalar::Float(_)) => {
                Pure::Float(float_op(inst, self.format(first)?).ok_or_else(|| self.malformed())?)
            }
            Op::Binary(op, flags) => Pure::Int(op, flags, self.width(first)?),
            Op::ICmp(predicate) if self.scalar(first)? == Scalar::Pointer => Pure::ComparePointers(predicate),
            Op::ICmp(predicate) => Pure::Compare(predicate, self.width(first)?),
            Op::FCmp(predicate) => Pure::CompareFloats(predicate, self.format(first)?),
            _ => return Ok(None),
        }))
    }

    fn cast(&mut self, op: CastOp, ty: TypeId, value: &Operand) -> Result<Regs> {
        if op == CastOp::Bitcast {
            return Ok(self.regroup(&value.regs, &self.widths(value.ty)?, &self.widths(ty)?));
        }
        let from = self.width(value.ty)?;
        let to = self.width(ty)?;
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
                CastOp::FpToUi | CastOp::FpToSi => Pure::FloatToInt(ToInt {
                    from: this.format(value.ty)?,
                    width: to,
                    signed,
                    out_of_range: OutOfRange::Poison,
                }),
                CastOp::UiToFp | CastOp::SiToFp => Pure::IntToFloat { width: from, signed, to: this.format(ty)? },
                CastOp::FpTrunc | CastOp::FpExt => {
                    Pure::FloatToFloat { from: this.format(value.ty)?, to: this.format(ty)? }
                }
            };
            Ok(this.pure(conversion, regs))
        })
    }

    fn select(&mut self, condition: &Operand, if_true: &Operand, if_false: &Operand) -> Result<Regs> {
        // A scalar condition serves every scalar of the values, and an element of a vector each word of its elements.
        let scalars_per_flag = match self.module.types.wide_bits(if_true.ty) {
            Some(width) => width.div_ceil(64) as usize,
            None => 1,
        };
        let flags = condition.regs.iter().flat_map(|flag| std::iter::repeat_n(flag, scalars_per_flag)).cycle();
        let choices = if_true.regs.iter().zip(&if_false.regs);
        let mut results = Regs::new();
        for ((part, &flag), (&a, &b)) in self.parts(if_true.ty)?.into_iter().zip(flags).zip(choices) {
            results.push(self.pure(Pure::Select(part.scalar), &[flag, a, b]));
        }
        Ok(results)
    }

    fn shuffle(&mut self, ty: TypeId, mask: &[Option<u32>], a: &Operand, b: &Operand) -> Result<Regs> {
        let length = self.module.types.member_count(a.ty) as usize;
        let undefined = self.undefined(Cause::Undef, self.scalar(ty)?);
        let element = |at: usize| if at < length { a.regs.get(at) } else { b.regs.get(at - length) };
        let mut results = Regs::new();
        for &at in mask.iter().take(self.members(ty) as usize) {
            let chosen = at.and_then(|at| element(at as usize));
            results.push(chosen.copied().unwrap_or(undefined));
        }
        Ok(results)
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
        let scalar = self.scalar(vector.ty)?;
        let width = self.width(index.ty)?;
        let index = self.single(index)?;
        let length = self.module.types.member_count(vector.ty);
        let elements = (0..).zip(vector.regs.iter().copied());
        if let Some(index) = self.literal(index).filter(|&index| index < length) {
            return Ok(elements.map(|(at, old)| if at == index { element } else { old }).collect());
        }
        // A narrow index is compared as a wider number, so that the length fits too.
        let width = width.max(32);
        let is_inside = self.compare_with(IntPredicate::Ult, width, index, length);
        let undefined = self.undefined(Cause::Operand, scalar);
        let mut results = Regs::new();
        for (at, old) in elements {
            let is_here = self.compare_with(IntPredicate::Eq, width, index, at);
            let new = self.pure(Pure::Select(scalar), &[is_here, element, old]);
            results.push(self.pure(Pure::Select(scalar), &[is_inside, new, undefined]));
        }
        Ok(results)
    }

    /// Which of an aggregate's scalars belong to a member.
    fn member_range(&self, mut ty: TypeId, path: &[u32]) -> Result<Range<usize>> {
        let member = |ty, index| match self.module.types.member(ty, index) {
            Some((member, _)) => Ok(member),
            None => Err(self.malformed()),
        };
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
