//! Pointer arithmetic, comparisons and casts.
//!
//! A pointer has up to two forms. Its *address* is the 64-bit number that it is, as two words. Its *offset* is the
//! distance from the start of its object, in one word, and exists if it has only one candidate. An access needs only
//! the offset, so the address of most pointers is [never computed](super::demand).

use airlift_abi::binding::SpecConstant;
use airlift_air::ir::{AddressSpace, CastOp, Inst, InstId, IntPredicate, Op, Type, TypeId, Value};

use super::arithmetic::compare;
use super::values::Class;
use super::{Context, Lowerer};
use crate::analysis::pointers::Candidates;
use crate::codegen::Codegen;
use crate::error::{Error, Result};
use crate::lir::{self, Access, ObjectId, ObjectKind, Ty, Val, Vals};
use crate::math;
use crate::simplify::address::{Displacement, constant_address};

/// One form of a pointer.
#[derive(Clone, Copy)]
pub(super) enum Position {
    /// A `U32`.
    Offset(Val),
    /// The low and the high word.
    Address([Val; 2]),
}

impl Position {
    fn plus(self, b: &Codegen, bytes: i64) -> Self {
        match self {
            Self::Offset(offset) => Self::Offset(b.add(offset, bytes as u32)),
            Self::Address(words) => Self::sum(b, words, b.u64(bytes as u64)),
        }
    }

    /// `index` strides further on. It is a signed `U32` or a `U64`.
    fn indexed(self, b: &Codegen, index: Val, stride: u64) -> Self {
        let is_wide = b.ty(index) == Ty::U64;
        match self {
            Self::Offset(offset) => {
                let index = if is_wide { b.low(index) } else { index };
                Self::Offset(b.add(offset, b.mul(index, stride as u32)))
            }
            Self::Address(words) => {
                let index = if is_wide { index } else { b.widen(index, true) };
                Self::sum(b, words, b.mul(index, b.u64(stride)))
            }
        }
    }

    fn sum(b: &Codegen, [low, high]: [Val; 2], amount: Val) -> Self {
        let sum = b.add(b.pack(low, high), amount);
        Self::Address([b.low(sum), b.high(sum)])
    }

    fn words(self) -> Vals {
        match self {
            Self::Offset(offset) => Vals::from_slice(&[offset]),
            Self::Address(words) => Vals::from_slice(&words),
        }
    }
}

/// A pointer that is about to be accessed.
#[derive(Clone)]
pub(super) struct Pointer {
    pub position: Position,
    pub candidates: Candidates,
}

impl Pointer {
    pub fn plus(&self, b: &Codegen, bytes: i64) -> Self {
        Self {
            position: self.position.plus(b, bytes),
            candidates: self.candidates.moved(|offsets| offsets.plus(bytes)),
        }
    }

    /// `index` strides further on. It is a signed `U32` or a `U64`.
    pub fn indexed(&self, b: &Codegen, index: Val, stride: u64) -> Self {
        match b.as_constant(index) {
            Some(index @ ..0x8000_0000) => self.plus(b, index.wrapping_mul(stride) as i64),
            _ => Self {
                position: self.position.indexed(b, index, stride),
                candidates: self.candidates.moved(|offsets| offsets.strided(stride)),
            },
        }
    }
}

impl Context<'_> {
    /// Whether an object is reached by its device address, and so has no offsets.
    pub(super) fn is_addressed(self, object: ObjectId) -> bool {
        self.addresses && self.objects.is_buffer(object)
    }

    /// The offset of the start of an object. A buffer starts after the leftover of its descriptor.
    fn first_offset(self, object: ObjectId) -> Val {
        match self.objects.table[object].kind {
            ObjectKind::Buffer { index, .. } => self.b.spec(SpecConstant::BufferLeftover(index)),
            _ => self.b.u32(0),
        }
    }

    /// The address of the start of an object. That of an unbound buffer is null.
    pub(super) fn start_of(self, object: ObjectId) -> [Val; 2] {
        let b = self.b;
        let [low, high] = self.words_of(self.objects.base(object));
        match self.objects.table[object].kind {
            ObjectKind::Buffer { index, .. } if self.addresses => {
                let words = b.load(Access::new(ObjectId::ADDRESS_TABLE, 8), b.u32(8 * index));
                [words[0], words[1]]
            }
            ObjectKind::Buffer { index, .. } => {
                let is_bound = b.eq(b.spec(SpecConstant::BufferUnbound(index)), 0);
                [b.add(low, self.first_offset(object)), high].map(|word| b.select(is_bound, word, 0))
            }
            _ => [low, high],
        }
    }

    pub(super) fn words_of(self, address: u64) -> [Val; 2] {
        [address as u32, (address >> 32) as u32].map(|word| self.b.u32(word))
    }

    /// The offset of an address that lies in an object.
    pub(super) fn offset_in(self, object: ObjectId, low: Val) -> Val {
        self.b.sub(low, self.objects.base(object) as u32)
    }
}

impl Lowerer<'_> {
    /// The object that the offset of a pointer counts from, if it has that form.
    pub(super) fn origin(&self, pointer: Value) -> Option<ObjectId> {
        let is_pointer = matches!(self.cx.module.types[self.type_of(pointer)], Type::Pointer(_));
        is_pointer.then(|| self.points.only(pointer))?.filter(|&object| !self.cx.is_addressed(object))
    }

    pub(super) fn address(&mut self, pointer: Value) -> Result<[Val; 2]> {
        self.space(pointer)?;
        match self.value(pointer)?[..] {
            [low, high] => Ok([low, high]),
            _ => Err(Error::internal("the address of a pointer is needed and was not computed")),
        }
    }

    /// The offset of a pointer that has one, or that is in no object.
    pub(super) fn offset(&self, pointer: Value) -> Val {
        let offset = self.origin(pointer).and_then(|object| match pointer {
            Value::Inst(id) => self.offsets[id],
            Value::Param(_) => Some(self.cx.first_offset(object)),
            Value::Const(id) => Some(self.b.u32(constant_address(self.cx.module, id)?.1 as u32)),
        });
        offset.unwrap_or_else(|| self.b.u32(0))
    }

    fn space(&self, pointer: Value) -> Result<AddressSpace> {
        match self.cx.module.types[self.type_of(pointer)] {
            Type::Pointer(space) if space <= AddressSpace::THREADGROUP => Ok(space),
            Type::Pointer(space) => Err(Error::unsupported(format_args!("address space {}", space.0))),
            _ => Err(Error::unsupported("arithmetic on a vector of pointers")),
        }
    }

    /// The objects that a pointer may be in, textures and samplers among them.
    pub(super) fn candidates(&self, pointer: Value) -> Result<Candidates> {
        Ok(self.points.candidates(self.cx.objects, pointer, self.space(pointer)?))
    }

    /// One of the [operands that an instruction accesses](crate::analysis::pointers::accessed_operands).
    pub(super) fn pointer(&mut self, value: Value) -> Result<Pointer> {
        let candidates = self.candidates(value)?;
        let position = match self.origin(value) {
            Some(_) => Position::Offset(self.offset(value)),
            None => Position::Address(self.address(value)?),
        };
        Ok(Pointer { position, candidates })
    }

    /// Lowers an instruction whose result is a pointer: it notes the offset, and gives the address if that is needed.
    pub(super) fn pointer_instruction(&mut self, id: InstId, inst: &Inst) -> Result<Vals> {
        let (b, args) = (self.b, &inst.args[..]);
        let is_needed = self.addressed.contains(id) || !super::demand::moves_pointer(inst);
        let address = if is_needed { self.operation(id, inst)? } else { Vals::new() };
        let Some(object) = self.origin(Value::Inst(id)) else { return Ok(address) };
        self.offsets[id] = Some(match inst.op {
            Op::Gep { source, .. } => self.displace(Position::Offset(self.offset(args[0])), source, args)?[0],
            Op::Phi(_) => b.op(lir::Op::Phi, Ty::U32, &[]),
            Op::Select => b.select(self.scalar(args[0])?, self.offset(args[1]), self.offset(args[2])),
            _ if super::demand::moves_pointer(inst) => self.offset(args[0]),
            _ => self.cx.offset_in(object, address[0]),
        });
        Ok(address)
    }

    pub(super) fn element_pointer(&mut self, source: TypeId, args: &[Value]) -> Result<Vals> {
        let base = Position::Address(self.address(args[0])?);
        self.displace(base, source, args)
    }

    /// Applies the indices of a `getelementptr` to one form of its base.
    fn displace(&mut self, mut position: Position, source: TypeId, args: &[Value]) -> Result<Vals> {
        let Displacement { bytes, terms } = Displacement::of(self.cx.module, source, &args[1..]);
        let b = self.b;
        for (index, stride) in terms {
            let (class, index) = (self.class(self.type_of(index))?, self.scalar(index)?);
            let index =
                if class.bits() > 32 { b.sign_extend(index, class.bits()) } else { self.as_word(class, index, true) };
            position = position.indexed(b, index, stride);
        }
        Ok(if bytes == 0 { position } else { position.plus(b, bytes) }.words())
    }

    /// A pointer as a `U64`. A texture's handle has a fixed address, which counts as null while it is unbound.
    pub(super) fn comparable(&mut self, pointer: Value) -> Result<Val> {
        let (cx, b) = (self.cx, self.b);
        let [low, high] = self.address(pointer)?;
        let mut address = b.pack(low, high);
        for object in self.candidates(pointer)?.objects() {
            if let ObjectKind::Texture(index) = cx.objects.table[object].kind {
                let is_unbound = b.ne(b.spec(SpecConstant::TextureUnbound(index)), 0);
                address = b.select(b.and(self.is_start_of([low, high], object), is_unbound), b.u64(0), address);
            }
        }
        Ok(address)
    }

    pub(super) fn is_start_of(&self, [low, high]: [Val; 2], object: ObjectId) -> Val {
        let [start_low, start_high] = self.cx.start_of(object);
        self.b.and(self.b.eq(low, start_low), self.b.eq(high, start_high))
    }

    pub(super) fn compare_pointers(&mut self, predicate: IntPredicate, args: &[Value]) -> Result<Val> {
        Ok(compare(self.b, predicate, 64, self.comparable(args[0])?, self.comparable(args[1])?))
    }

    /// No cast changes a bit, apart from cutting or extending an integer.
    pub(super) fn cast_pointer(&mut self, op: CastOp, value: Value, to: TypeId) -> Result<Vals> {
        let (b, long) = (self.b, Class::Int(64).number(false));
        if op == CastOp::IntToPtr {
            let from = self.class(self.type_of(value))?.number(false);
            let address = math::convert(b, from, long, self.scalar(value)?);
            return Ok(Vals::from_slice(&[b.low(address), b.high(address)]));
        }
        let [low, high] = self.address(value)?;
        if op == CastOp::AddrSpaceCast {
            return Ok(Vals::from_slice(&[low, high]));
        }
        Ok(Vals::from_slice(&[match self.class(to)? {
            Class::Int(1) => b.ne(b.and(low, 1), 0),
            class => math::convert(b, long, class.number(false), b.pack(low, high)),
        }]))
    }
}
