//! Decodes the calls of intrinsics.

use airlift_air::intrinsic::{AtomicOp, Intrinsic, SimdOp};
use airlift_air::ir::{BinaryOp, FastMath, Inst, IntPredicate, TypeId};
use smallvec::smallvec;

use super::decoder::{Decoder, Operand, Result};
use super::instructions::flatten;
use super::step::{Action, Atomic, Exchange, Regs};
use crate::memory::Ordering;
use crate::stop::Cause;
use crate::value::math::{FloatOp, Function};
use crate::value::{Pure, int_function};

/// Values of Metal's `memory_order` and `thread_scope`.
const ACQUIRE: u64 = 2;
const RELEASE: u64 = 3;
const ACQUIRE_RELEASE: u64 = 4;
const SEQUENTIAL: u64 = 5;
const THREADGROUP_SCOPE: u64 = 1;
const DEVICE_SCOPE: u64 = 2;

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
            (Intrinsic::ThreadgroupBarrier, _) => self.threadgroup_barrier(args),
            (Intrinsic::SimdgroupBarrier, _) => self.effect::<1>(Action::SimdgroupBarrier, args),
            (Intrinsic::Memcpy | Intrinsic::Memmove, _) => self.effect::<3>(Action::Copy(aligns), args),
            (Intrinsic::Memset, _) => self.effect::<3>(Action::Fill(aligns[0]), args),
            (Intrinsic::Trap, _) => self.effect::<0>(Action::Trap, args),
            (Intrinsic::Fence, [flags, order, scope]) => {
                let fence =
                    Action::Fence(self.constant_of(flags).unwrap_or(0), self.ordering(Some(order), Some(scope)));
                self.effect::<0>(fence, args)
            }
            (Intrinsic::Hint, _) => Ok(Regs::new()),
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
            (Intrinsic::Rare(op), _) => self.rare(op, ty, args),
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

    fn constant_of(&self, operand: &Operand) -> Option<u64> {
        self.literal(*operand.regs.first()?)
    }

    /// An order or a scope that is not constant orders nothing, so what relies on it is a race.
    fn ordering(&self, order: Option<&Operand>, scope: Option<&Operand>) -> Ordering {
        let [order, scope] = [order, scope].map(|operand| self.constant_of(operand?));
        let order = order.filter(|_| matches!(scope, Some(THREADGROUP_SCOPE | DEVICE_SCOPE)));
        Ordering {
            acquires: matches!(order, Some(ACQUIRE | ACQUIRE_RELEASE | SEQUENTIAL)),
            releases: matches!(order, Some(RELEASE | ACQUIRE_RELEASE | SEQUENTIAL)),
            is_wide: scope == Some(DEVICE_SCOPE),
        }
    }

    /// One whose scope is the device is a fence as well.
    fn threadgroup_barrier(&mut self, args: &[Operand]) -> Result<Regs> {
        self.effect::<1>(Action::ThreadgroupBarrier, args)?;
        let ordering = match args {
            [_, order, scope] => self.ordering(Some(order), Some(scope)),
            _ => Ordering { acquires: true, releases: true, ..self.ordering(None, args.last()) },
        };
        if let Some(flags) = args.first().and_then(|flags| self.constant_of(flags)).filter(|_| ordering.is_wide) {
            self.push(Action::Fence(flags, ordering), &[], &[]);
        }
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
        // The order follows the values. A compare-exchange has a second one, for when it fails, before the scope.
        let orders = &rest[args.len() - 1..];
        let ordering = self.ordering(orders.first(), orders.get(if op == AtomicOp::CompareExchange { 2 } else { 1 }));
        let atomic = Atomic { op, signed, scalar: self.scalar(value_type)?, ordering, site: self.atomic_sites };
        let old = Operand { ty: value_type, regs: smallvec![self.emit(Action::Atomic(atomic), &args)] };
        if op == AtomicOp::CompareExchange {
            self.store(&old, self.single(&rest[0])?, 1)?;
        }
        Ok(if ty == TypeId::VOID { Regs::new() } else { old.regs })
    }
}
