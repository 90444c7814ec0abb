//! Atomic operations.

use airlift_abi::Feature;
use airlift_air::FloatFormat;
use airlift_air::intrinsic::{AtomicOp, MathOp};
use airlift_air::ir::{Inst, TypeId};

use super::memory::Spot;
use super::values::Class;
use super::{Context, Lowerer};
use crate::error::{Error, Result};
use crate::lir::{AtomicKind, ObjectKind, Ty, Val, Vals};
use crate::math::{self};

/// AIR's number for `memory_order_relaxed`.
const RELAXED: u64 = 0;

impl Lowerer<'_> {
    pub(super) fn atomic(&mut self, op: AtomicOp, signed: bool, inst: &Inst) -> Result<Vals> {
        let (cx, b, args) = (self.cx, self.b, &inst.args[..]);
        let count = match op {
            AtomicOp::Load => 1,
            AtomicOp::CompareExchange => 3,
            _ => 2,
        };
        let class = self.class(if op == AtomicOp::Load { inst.ty } else { self.type_of(args[count - 1]) })?;
        if !matches!(class, Class::Int(32 | 64) | Class::Float(FloatFormat::Float)) {
            return Err(Error::unsupported(format_args!("an atomic operation on {} bits", class.bits())));
        }
        // A compare-exchange has a second order, for when it fails.
        let mut orders = args.iter().skip(count).take(if op == AtomicOp::CompareExchange { 2 } else { 1 });
        let ordered = orders.any(|&order| cx.module.constants.bits(order) != Some(RELAXED));
        let (mut pointer, bytes) = (self.pointer(args[0])?, class.bits() / 8);
        // Metal has atomic operations only on memory that threads share.
        let is_shared =
            |object| !matches!(cx.objects.table[object].kind, ObjectKind::Private(_) | ObjectKind::Constant(_));
        if pointer.candidates.objects().any(is_shared) {
            pointer.candidates.places.retain(|place| is_shared(place.0));
        }
        let expected = (op == AtomicOp::CompareExchange).then(|| self.pointer(args[1])).transpose()?;
        let mut operands = if count > 1 { self.value(args[count - 1])? } else { Vals::new() };
        operands.extend(expected.iter().map(|expected| expected.read(cx, class, bytes)));
        let kind = AtomicKind { op, signed };
        // Fences around a relaxed operation give it any order that it asks for.
        if ordered {
            self.fence();
        }
        let old =
            pointer.dispatch(cx, bytes, false, &|spot| Vals::from_slice(&[update(cx, spot, kind, class, &operands)]));
        if ordered {
            self.fence();
        }
        let old = old.map_or_else(|| b.undef(class.ty()), |old| old[0]);
        expected.iter().for_each(|expected| expected.write(cx, class, bytes, old));
        match inst.ty {
            TypeId::VOID => Ok(Vals::new()),
            ty if self.class(ty)? == class => Ok(Vals::from_slice(&[old])),
            _ => Err(Error::invalid("an atomic operation returns another type than it stores")),
        }
    }
}

fn update(cx: Context, spot: Spot, kind: AtomicKind, class: Class, operands: &[Val]) -> Val {
    use AtomicOp::*;
    let (b, (access, offset)) = (cx.b, spot.access(cx, 0, class.bits() / 8));
    let has_float_add = b.has(Feature::ShaderBufferFloat32AtomicAdd) && b.has(Feature::AliasedViews);
    match (class, kind.op) {
        (Class::Int(_), _) => b.update(access, kind, class.ty(), offset, operands),
        (_, Add | Sub) if has_float_add && cx.objects.is_buffer(spot.object) => {
            let addend = if kind.op == Sub { b.fneg(operands[0]) } else { operands[0] };
            b.update(access, AtomicKind { op: Add, ..kind }, Ty::F32, offset, &[addend])
        }
        (_, Add | Sub | Min | Max) => {
            let first = b.update(access, AtomicKind::unsigned(Load), Ty::U32, offset, &[]);
            let [old] = b.repeat([first], |[assumed]| {
                let (x, y) = (b.float(assumed), operands[0]);
                let new = match kind.op {
                    Add => b.fadd(x, y),
                    Sub => b.fsub(x, y),
                    Min => math::function(b, MathOp::Min, false, FloatFormat::Float, &[x, y])[0],
                    _ => math::function(b, MathOp::Max, false, FloatFormat::Float, &[x, y])[0],
                };
                let seen = b.update(
                    access,
                    AtomicKind { op: CompareExchange, ..kind },
                    Ty::U32,
                    offset,
                    &[b.bits(new), assumed],
                );
                ([seen], b.ne(seen, assumed))
            });
            b.float(old)
        }
        _ => b.float(b.update(access, kind, Ty::U32, offset, &operands.iter().map(|&x| b.bits(x)).collect::<Vals>())),
    }
}
