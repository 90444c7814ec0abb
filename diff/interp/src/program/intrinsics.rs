//! Decodes the calls of intrinsics.

use airlift_air::intrinsic::{AtomicOp, Intrinsic, SimdOp};
use airlift_air::ir::{BinaryOp, FastMath, Inst, IntPredicate, TypeId};
use smallvec::smallvec;

use super::decoder::{Decoder, Operand, Result};
use super::instructions::flatten;
use super::step::{Action, Atomic, Exchange, Regs};
use crate::stop::Cause;
use crate::value::math::{FloatOp, Function};
use crate::value::{Pure, int_function};

impl Decoder<'_> {
    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, inst: &Inst, args: &[Operand]) -> Result<Regs> {
        let (ty, aligns) = (inst.ty, inst.pointer_align.map(|shift| 1 << shift));
        match (intrinsic, args) {
            (Intrinsic::Math { op, fast }, [x, ..]) => {
                let (format, either_zero) = (self.format(x.ty)?, inst.fast.contains(FastMath::NSZ));
                self.math(op, FloatOp { function: Function::Metal(op), format, fast, either_zero }, ty, args)
            }
            (Intrinsic::Int { op, signed }, [x, ..]) => {
                let args = args.get(..int_function::arity(op)).ok_or_else(|| self.malformed())?;
                self.map(&Pure::IntFunction { op, signed, width: self.width(x.ty)? }, ty, args)
            }
            (Intrinsic::Convert { from, to }, [value]) => self.convert(from, to, ty, value),
            (Intrinsic::Pack(format), [value]) => self.pack(format, ty, value),
            (Intrinsic::Unpack(format), [value]) => self.unpack(format, ty, value),
            (Intrinsic::All | Intrinsic::Any, [flags]) => {
                let op = if intrinsic == Intrinsic::All { BinaryOp::And } else { BinaryOp::Or };
                Ok(flags.regs.iter().copied().reduce(|a, b| self.int(op, 1, a, b)).into_iter().collect())
            }
            (Intrinsic::Simd { op, quad, signed }, _) => {
                let needed = match op {
                    SimdOp::ActiveMask | SimdOp::IsFirst => 0,
                    SimdOp::FillUp | SimdOp::FillDown => 3,
                    SimdOp::Shuffle | SimdOp::ShuffleXor | SimdOp::ShuffleUp | SimdOp::ShuffleDown => 2,
                    SimdOp::RotateUp | SimdOp::RotateDown => 2,
                    _ => 1,
                };
                args.get(..needed).ok_or_else(|| self.malformed())?;
                let exchange = Exchange { op, quad, signed, scalar: self.scalar(ty)? };
                self.each(ty, args, |this, regs| Ok(this.emit(Action::Exchange(exchange), regs)))
            }
            (Intrinsic::Matrix(op), _) => self.matrix(op, ty, args),
            (Intrinsic::AsyncCopy1d | Intrinsic::AsyncCopy2d, _) => self.tile_copy(args),
            (Intrinsic::WaitEvents, _) => {
                let all_memory = self.number(u64::from(u32::MAX));
                self.push(Action::SimdgroupBarrier, &[all_memory], &[]);
                Ok(Regs::new())
            }
            (Intrinsic::ThreadgroupBarrier, _) => self.effect::<1>(Action::ThreadgroupBarrier, args),
            (Intrinsic::SimdgroupBarrier, _) => self.effect::<1>(Action::SimdgroupBarrier, args),
            (Intrinsic::Memcpy | Intrinsic::Memmove, _) => self.effect::<3>(Action::Copy(aligns), args),
            (Intrinsic::Memset, _) => self.effect::<3>(Action::Fill(aligns[0]), args),
            (Intrinsic::Trap, _) => self.effect::<0>(Action::Trap, args),
            (Intrinsic::Fence | Intrinsic::Hint, _) => Ok(Regs::new()),
            (Intrinsic::Atomic { op, signed }, [pointer, rest @ ..]) => self.atomic(op, signed, ty, pointer, rest),
            (Intrinsic::CoherentLoad, [pointer, ..]) => self.load(ty, self.single(pointer)?, 1),
            (Intrinsic::CoherentStore, [value, pointer, ..]) => self.store(value, self.single(pointer)?, 1),
            (Intrinsic::Builtin(builtin), _) => {
                let (width, components) = (self.width(ty)?, self.parts(ty)?.len());
                let component = |component| {
                    let value = self.emit(Action::Builtin(builtin, component), &[]);
                    self.resize(value, 32, width, false)
                };
                Ok((0..components).map(component).collect())
            }
            (Intrinsic::IsUniform, _) => Ok(smallvec![self.undefined(Cause::Undef, self.scalar(ty)?)]),
            (Intrinsic::NormalizePredicate, [x]) => {
                let width = self.width(x.ty)?;
                self.each(ty, args, |this, regs| Ok(this.compare_with(IntPredicate::Ne, width, regs[0], 0)))
            }
            (Intrinsic::IsConstantDefined, [global]) => {
                Ok(smallvec![self.emit(Action::IsGiven, &[self.single(global)?])])
            }
            (Intrinsic::NullTexture | Intrinsic::ReadSampler | Intrinsic::NullEvent, _) => {
                Ok(smallvec![self.number(0)])
            }
            (Intrinsic::Texture(call), _) => self.texture(call, ty, args),
            (Intrinsic::Derivative(derivative), _) => self.derivative(derivative, ty, args),
            (Intrinsic::Discard, _) => self.effect::<0>(Action::Discard, args),
            (Intrinsic::IsNullTexture, [texture, ..]) => {
                let (texture, null) = (self.single(texture)?, self.number(0));
                Ok(smallvec![self.pure(Pure::ComparePointers(IntPredicate::Eq), &[texture, null])])
            }
            _ => Err(self.malformed()),
        }
    }

    /// A step on the first `N` scalars of the operands, without a result.
    fn effect<const N: usize>(&mut self, action: Action, args: &[Operand]) -> Result<Regs> {
        let args = *self.first::<N, _>(&flatten(args))?;
        self.push(action, &args, &[]);
        Ok(Regs::new())
    }

    fn atomic(&mut self, op: AtomicOp, signed: bool, ty: TypeId, pointer: &Operand, rest: &[Operand]) -> Result<Regs> {
        let pointer = self.single(pointer)?;
        let (value_type, args): (_, Regs) = match (op, rest) {
            (AtomicOp::Load, _) => (ty, smallvec![pointer]),
            (AtomicOp::CompareExchange, [expected, desired, ..]) => {
                let regs = self.load(desired.ty, self.single(expected)?, 1)?;
                let expected = self.single(&Operand { ty: desired.ty, regs })?;
                (desired.ty, smallvec![pointer, expected, self.single(desired)?])
            }
            (AtomicOp::CompareExchange, _) | (_, []) => return Err(self.malformed()),
            (_, [value, ..]) => (value.ty, smallvec![pointer, self.single(value)?]),
        };
        self.atomic_sites += 1;
        let atomic = Atomic { op, signed, scalar: self.scalar(value_type)?, site: self.atomic_sites };
        let old = Operand { ty: value_type, regs: smallvec![self.emit(Action::Atomic(atomic), &args)] };
        if op == AtomicOp::CompareExchange {
            self.store(&old, self.single(&rest[0])?, 1)?;
        }
        Ok(if ty == TypeId::VOID { Regs::new() } else { old.regs })
    }
}
