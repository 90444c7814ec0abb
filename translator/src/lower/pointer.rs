//! Pointer arithmetic, comparisons and casts.

use airlift_abi::binding::SpecConstant;
use airlift_air::ir::{AddressSpace, CastOp, IntPredicate, Type, TypeId, Value};

use super::arithmetic::compare;
use super::values::Class;
use super::{Context, Lowerer};
use crate::error::{Error, Result};
use crate::lir::{Access, Builder, ObjectId, ObjectKind, Ty, Val, Vals};
use crate::math;
use crate::pointers::{Targets, tag};
use crate::simplify::address::Displacement;

/// How far before its object a pointer may be and still compare as below it.
const BIAS: u32 = 1 << 24;

#[derive(Clone)]
pub(super) struct Pointer {
    pub low: Val,
    pub high: Val,
    /// Whether it is one 64-bit number, with a carry between its words.
    pub wide: bool,
    pub targets: Targets,
}

impl Pointer {
    pub fn plus(&self, b: &Builder, bytes: i64) -> Self {
        let amount = if self.wide { b.u64(bytes as u64) } else { b.u32(bytes as u32) };
        self.moved(b, amount, self.targets.clone().advanced(bytes, 0))
    }

    /// `index` strides further on. It is a signed `U32` or a `U64`.
    pub fn indexed(&self, b: &Builder, index: Val, stride: u64) -> Self {
        if let Some(index) = b.as_constant(index).filter(|&index| index < 1 << 31) {
            return self.plus(b, index.wrapping_mul(stride) as i64);
        }
        let index = match (self.wide, b.ty(index)) {
            (true, Ty::U32) => b.widen(index, true),
            (false, Ty::U64) => b.low(index),
            _ => index,
        };
        self.moved(b, b.mul(index, b.constant(b.ty(index), stride)), self.targets.clone().advanced(0, stride))
    }

    fn moved(&self, b: &Builder, amount: Val, targets: Targets) -> Self {
        let [low, high] = if self.wide {
            let sum = b.add(b.pack(self.low, self.high), amount);
            [b.low(sum), b.high(sum)]
        } else {
            [b.add(self.low, amount), self.high]
        };
        Self { low, high, wide: self.wide, targets }
    }

    /// The pointer as a number, in which the start of an unbound buffer or texture is 0.
    pub fn address(&self, cx: Context) -> Val {
        let b = cx.b;
        let unbound = |object: ObjectId| match cx.objects.table[object].kind {
            ObjectKind::Buffer { index, .. } if !cx.addresses => Some(SpecConstant::BufferUnbound(index)),
            ObjectKind::Texture(index) => Some(SpecConstant::TextureUnbound(index)),
            _ => None,
        };
        let high = self.targets.objects().fold(self.high, |high, object| match unbound(object) {
            Some(flag) => b.select(b.and(b.eq(self.high, tag(object)), b.ne(b.spec(flag), 0)), 0, high),
            None => high,
        });
        if self.wide { b.pack(self.low, high) } else { b.sub(b.pack(b.add(self.low, BIAS), high), BIAS) }
    }
}

impl Lowerer<'_> {
    fn is_wide(&self, ty: TypeId) -> Result<bool> {
        match self.cx.module.types[ty] {
            Type::Pointer(AddressSpace::DEVICE | AddressSpace::CONSTANT) => Ok(self.cx.addresses),
            Type::Pointer(AddressSpace::THREAD | AddressSpace::THREADGROUP) => Ok(false),
            Type::Pointer(space) => Err(Error::unsupported(format_args!("address space {}", space.0))),
            _ => Err(Error::unsupported("arithmetic on a vector of pointers")),
        }
    }

    pub(super) fn pointer(&mut self, value: Value) -> Result<Pointer> {
        let (wide, words) = (self.is_wide(self.type_of(value))?, self.value(value)?);
        Ok(Pointer { low: words[0], high: words[1], wide, targets: self.points.of(value).clone() })
    }

    /// The words of a pointer to the start of an object.
    pub(super) fn start_of(&self, object: ObjectId) -> Vals {
        let b = self.b;
        let offset = match self.cx.objects.table[object].kind {
            ObjectKind::Buffer { index, .. } if self.cx.addresses => {
                return b.load(Access::new(ObjectId::ADDRESS_TABLE, 8), b.u32(8 * index));
            }
            ObjectKind::Buffer { index, .. } => b.spec(SpecConstant::BufferLeftover(index)),
            _ => b.u32(0),
        };
        Vals::from_slice(&[offset, b.u32(tag(object))])
    }

    pub(super) fn element_pointer(&mut self, source: TypeId, args: &[Value]) -> Result<Vals> {
        let Displacement { bytes, terms } = Displacement::of(self.cx.module, source, &args[1..]);
        let (b, mut pointer) = (self.b, self.pointer(args[0])?);
        for (index, stride) in terms {
            let (class, index) = (self.class(self.type_of(index))?, self.scalar(index)?);
            let index =
                if class.bits() > 32 { b.sign_extend(index, class.bits()) } else { self.as_word(class, index, true) };
            pointer = pointer.indexed(b, index, stride);
        }
        let pointer = if bytes == 0 { pointer } else { pointer.plus(b, bytes) };
        Ok(Vals::from_slice(&[pointer.low, pointer.high]))
    }

    pub(super) fn compare_pointers(&mut self, predicate: IntPredicate, args: &[Value]) -> Result<Val> {
        let (b, left, right) = (self.b, self.pointer(args[0])?, self.pointer(args[1])?);
        if left.wide || left.targets.only().is_none() || left.targets.only() != right.targets.only() {
            return Ok(compare(b, predicate, 64, left.address(self.cx), right.address(self.cx)));
        }
        let (predicate, bias) = match predicate {
            IntPredicate::Eq | IntPredicate::Ne => (predicate, 0),
            IntPredicate::Sgt => (IntPredicate::Ugt, BIAS),
            IntPredicate::Sge => (IntPredicate::Uge, BIAS),
            IntPredicate::Slt => (IntPredicate::Ult, BIAS),
            IntPredicate::Sle => (IntPredicate::Ule, BIAS),
            _ => (predicate, BIAS),
        };
        Ok(compare(b, predicate, 32, b.add(left.low, bias), b.add(right.low, bias)))
    }

    pub(super) fn cast_pointer(&mut self, op: CastOp, value: Value, to: TypeId) -> Result<Vals> {
        let (b, long) = (self.b, Class::Int(64).number(false));
        let address = match op {
            CastOp::IntToPtr => {
                math::convert(b, self.class(self.type_of(value))?.number(false), long, self.scalar(value)?)
            }
            _ => self.pointer(value)?.address(self.cx),
        };
        Ok(match op {
            CastOp::PtrToInt => Vals::from_slice(&[match self.class(to)? {
                Class::Int(1) => b.ne(b.and(b.low(address), 1), 0),
                class => math::convert(b, long, class.number(false), address),
            }]),
            _ if self.is_wide(to)? => Vals::from_slice(&[b.low(address), b.high(address)]),
            _ => Vals::from_slice(&[b.low(address), b.high(b.add(address, BIAS))]),
        })
    }
}
