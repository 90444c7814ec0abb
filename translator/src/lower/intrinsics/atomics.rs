//! Atomic operations.
//!
//! Those of the low IR are relaxed. Fences before and after one give it any other order that it asks for.

use airlift_abi::Feature;
use airlift_air::FloatFormat;
use airlift_air::intrinsic::{AtomicOp, MathOp};
use airlift_air::ir::{Inst, TypeId, Value};
use smallvec::smallvec;

use crate::codegen::Codegen;
use crate::error::{Error, Result};
use crate::lir::{Access, AtomicKind, ObjectId, ObjectKind, Ty, Val, Vals};
use crate::lower::class::Class;
use crate::lower::context::Context;
use crate::lower::lowerer::Lowerer;
use crate::lower::memory::{Location, MemoryOperands, Pointer};
use crate::math;

/// AIR's number for `memory_order_relaxed`.
const RELAXED: u64 = 0;

/// The operands of a call after its pointer.
struct Arguments<'a> {
    /// For a compare-exchange, the pointer to the value that it expects.
    expected: Option<Value>,
    value: Option<Value>,
    orders: &'a [Value],
}

impl<'a> Arguments<'a> {
    fn of(op: AtomicOp, args: &'a [Value]) -> Self {
        use AtomicOp::*;
        match op {
            Load => Self { expected: None, value: None, orders: &args[1..2] },
            Store | Exchange | Add | Sub | Min | Max | And | Or | Xor => {
                Self { expected: None, value: Some(args[1]), orders: &args[2..3] }
            }
            // It may have a second order, for when it fails.
            CompareExchange => {
                Self { expected: Some(args[1]), value: Some(args[2]), orders: &args[3..args.len().min(5)] }
            }
        }
    }
}

impl Lowerer<'_> {
    pub(super) fn atomic(&mut self, op: AtomicOp, signed: bool, inst: &Inst) -> Result<Vals> {
        let cx = self.cx;
        let Arguments { expected, value, orders } = Arguments::of(op, &inst.args);
        let class = self.class(value.map_or(inst.ty, |value| self.type_of(value)))?;
        if ![Class::WORD, Class::LONG, Class::FLOAT].contains(&class) {
            return Err(Error::unsupported(format_args!("an atomic operation on {} bits", class.bits())));
        }
        let natural = MemoryOperands::natural(class);
        let is_ordered = orders.iter().any(|&order| cx.module.constants.bits(order) != Some(RELAXED));

        let pointer = self.atomic_pointer(inst.args[0])?;
        let expected = expected.map(|expected| self.pointer(expected)).transpose()?;
        let mut operands = Vals::new();
        if let Some(value) = value {
            operands.extend(self.value(value)?);
        }
        if let Some(expected) = &expected {
            operands.push(expected.read(cx, class, natural));
        }

        if is_ordered {
            self.fence();
        }
        let kind = AtomicKind { op, signed };
        let results =
            pointer.dispatch(cx, natural, &|location| smallvec![update(cx, location, kind, class, &operands)]);
        if is_ordered {
            self.fence();
        }

        let old = results.map_or_else(|| cx.b.undef(class.ty()), |results| results[0]);
        if let Some(expected) = &expected {
            expected.write(cx, class, natural, old);
        }
        match inst.ty {
            TypeId::VOID => Ok(Vals::new()),
            ty if self.class(ty)? == class => Ok(smallvec![old]),
            _ => Err(Error::invalid("an atomic operation returns another type than it stores")),
        }
    }

    /// Metal has atomic operations only on memory that threads share, so the other candidates cannot be meant.
    fn atomic_pointer(&mut self, value: Value) -> Result<Pointer> {
        let cx = self.cx;
        let mut pointer = self.pointer(value)?;
        if pointer.candidates.objects().any(|object| is_shared(cx, object)) {
            pointer.candidates.places.retain(|&mut (object, _)| is_shared(cx, object));
        }
        Ok(pointer)
    }
}

/// Whether all threads mean the same thing by an object, as opposed to each having its own.
fn is_shared(cx: Context, object: ObjectId) -> bool {
    use ObjectKind::*;
    match cx.objects.table[object].kind {
        Private(_) | Constant(_) => false,
        Buffer { .. } | Addresses | AddressTable | Exchange | Shared | SharedArgument(_) => true,
        Texture(_) | Sampler(_) => true,
    }
}

/// One operation on one location. It gives the old value.
fn update(cx: Context, location: Location, kind: AtomicKind, class: Class, operands: &[Val]) -> Val {
    use AtomicOp::*;
    let b = cx.b;
    let (access, offset) = location.access(b, 0, class.bytes());
    if let Class::Int(_) = class {
        return b.update(access, kind, class.ty(), offset, operands);
    }
    // Adding floats natively needs a view of the buffer as floats, beside the one as integers.
    let adds_floats = b.has(Feature::ShaderBufferFloat32AtomicAdd)
        && b.has(Feature::AliasedViews)
        && cx.objects.is_buffer(location.object);
    let add_natively = |addend| b.update(access, AtomicKind { op: Add, ..kind }, Ty::F32, offset, &[addend]);
    let in_loop = |new_value: &dyn Fn(Val) -> Val| compare_exchange_loop(b, access, offset, kind, new_value);
    let with_operand = |op, old| {
        let fast = false;
        math::function(b, op, fast, FloatFormat::Float, &[old, operands[0]])[0]
    };
    match kind.op {
        Add if adds_floats => add_natively(operands[0]),
        Sub if adds_floats => add_natively(b.fneg(operands[0])),
        Add => in_loop(&|old| b.fadd(old, operands[0])),
        Sub => in_loop(&|old| b.fsub(old, operands[0])),
        Min => in_loop(&|old| with_operand(MathOp::Min, old)),
        Max => in_loop(&|old| with_operand(MathOp::Max, old)),
        // These do the same to a float as to its bits.
        Load | Store | Exchange | CompareExchange | And | Or | Xor => {
            let bits: Vals = operands.iter().map(|&operand| b.bits(operand)).collect();
            b.float(b.update(access, kind, Ty::U32, offset, &bits))
        }
    }
}

/// Replaces a float by `new_value` of it, and tries again whenever another thread has changed it meanwhile.
///
/// It compares bits, since as a float a NaN would never be what was expected.
fn compare_exchange_loop(
    b: &Codegen,
    access: Access,
    offset: Val,
    kind: AtomicKind,
    new_value: &dyn Fn(Val) -> Val,
) -> Val {
    let compare_exchange = AtomicKind { op: AtomicOp::CompareExchange, ..kind };
    let first = b.update(access, AtomicKind::unsigned(AtomicOp::Load), Ty::U32, offset, &[]);
    let [old] = b.repeat([first], |[expected]| {
        let desired = b.bits(new_value(b.float(expected)));
        let found = b.update(access, compare_exchange, Ty::U32, offset, &[desired, expected]);
        ([found], b.ne(found, expected))
    });
    b.float(old)
}
