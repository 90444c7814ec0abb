//! Single instructions and calls of intrinsics. The caller sees to it that each is defined for its operands.

use airlift_air::ir::{
    AddressSpace, BinaryOp, CastOp, ConstantKind, FloatPredicate, Function, Inst, IntFlags, IntPredicate, Op, Param,
    TypeId, Value,
};

use crate::state::{Generator, Sign};

impl Generator<'_> {
    /// Adds an instruction to the function being written.
    pub fn push(&mut self, inst: Inst) -> Value {
        self.instructions += 1;
        self.body.append(inst)
    }

    pub fn emit(&mut self, op: Op, ty: TypeId, args: &[Value]) -> Value {
        self.push(Inst::new(op, ty, args.iter().copied()))
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.emit(Op::Binary(op, IntFlags::NONE), self.ty(left), &[left, right])
    }

    /// An operation with a constant on its right.
    pub fn binary_with(&mut self, op: BinaryOp, left: Value, right: impl Into<u64>) -> Value {
        let right = self.constant(self.ty(left), right);
        self.binary(op, left, right)
    }

    /// `major * stride + minor`, of small numbers that cannot wrap.
    pub fn linear(&mut self, major: Value, stride: u32, minor: Value) -> Value {
        let ty = self.ty(major);
        let flags = IntFlags::NUW | IntFlags::NSW;
        let stride = self.constant(ty, stride);
        let scaled = self.emit(Op::Binary(BinaryOp::Mul, flags), ty, &[major, stride]);
        self.emit(Op::Binary(BinaryOp::Add, flags), ty, &[scaled, minor])
    }

    pub fn compare(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        let ty = self.shaped_like(self.ty(left), TypeId::I1);
        self.emit(Op::ICmp(predicate), ty, &[left, right])
    }

    /// A comparison with a constant on its right.
    pub fn compare_with(&mut self, predicate: IntPredicate, left: Value, right: impl Into<u64>) -> Value {
        let right = self.constant(self.ty(left), right);
        self.compare(predicate, left, right)
    }

    pub fn compare_floats(&mut self, predicate: FloatPredicate, left: Value, right: Value) -> Value {
        let ty = self.shaped_like(self.ty(left), TypeId::I1);
        self.emit(Op::FCmp(predicate), ty, &[left, right])
    }

    pub fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        self.emit(Op::Select, self.ty(yes), &[condition, yes, no])
    }

    /// A cast; the value itself if it has that type already.
    pub fn cast(&mut self, op: CastOp, value: Value, ty: TypeId) -> Value {
        if self.ty(value) == ty { value } else { self.emit(Op::Cast(op), ty, &[value]) }
    }

    /// An integer, cut or zero-extended to `ty`.
    pub fn resize(&mut self, value: Value, ty: TypeId) -> Value {
        let op = if self.bits(ty) < self.bits(self.ty(value)) { CastOp::Trunc } else { CastOp::ZExt };
        self.cast(op, value, ty)
    }

    /// The integers with the bits of a scalar or vector.
    pub fn as_ints(&mut self, value: Value) -> Value {
        let ty = self.ty(value);
        let element = self.int_type(self.bits(ty));
        let ints = self.shaped_like(ty, element);
        self.cast(CastOp::Bitcast, value, ints)
    }

    /// An element of a vector; a scalar itself.
    pub fn extract(&mut self, vector: Value, index: u32) -> Value {
        let ty = self.ty(vector);
        if self.length(ty) == 1 {
            return vector;
        }
        let index = self.long(index);
        self.emit(Op::ExtractElement, self.element(ty), &[vector, index])
    }

    pub fn insert(&mut self, vector: Value, element: Value, index: u32) -> Value {
        let index = self.long(index);
        self.emit(Op::InsertElement, self.ty(vector), &[vector, element, index])
    }

    /// A vector with a scalar in each element, as LLVM spells it.
    pub fn splat(&mut self, scalar: Value, length: u32) -> Value {
        if length == 1 {
            return scalar;
        }
        let ty = self.vector(self.ty(scalar), length);
        let undef = self.undef(ty);
        let first = self.insert(undef, scalar, 0);
        self.emit(Op::ShuffleVector(vec![Some(0); length as usize].into()), ty, &[first, undef])
    }

    pub fn gep(&mut self, source: TypeId, pointer: Value, indices: &[Value]) -> Value {
        let args = [pointer].into_iter().chain(indices.iter().copied());
        self.push(Inst::new(Op::Gep { source, inbounds: true }, self.ty(pointer), args))
    }

    /// The address `step` elements further on.
    pub fn advance(&mut self, element: TypeId, address: Value, step: u32) -> Value {
        if step == 0 {
            return address;
        }
        let index = self.long(step);
        // A compiler folds such an address of a global into a constant expression. Those with an odd step are folded
        // here, so that both forms occur.
        if let (Value::Const(base), Value::Const(index)) = (address, index)
            && step % 2 == 1
        {
            let kind = ConstantKind::Expr(Op::Gep { source: element, inbounds: true }, [base, index].into());
            self.instructions += 1;
            return Value::Const(self.module.constants.intern(self.ty(address), kind));
        }
        self.gep(element, address, &[index])
    }

    /// The address of element `row * stride` of an array.
    pub fn row_address(&mut self, element: TypeId, base: Value, row: Value, stride: u32) -> Value {
        let first = if stride == 1 { row } else { self.binary_with(BinaryOp::Mul, row, stride) };
        let first = self.resize(first, TypeId::I64);
        self.gep(element, base, &[first])
    }

    /// A load at the type's own alignment.
    pub fn load(&mut self, ty: TypeId, pointer: Value) -> Value {
        self.emit(Op::Load { align: self.align_of(ty), volatile: false }, ty, &[pointer])
    }

    /// A store at the type's own alignment.
    pub fn store(&mut self, value: Value, pointer: Value) {
        let align = self.align_of(self.ty(value));
        self.emit(Op::Store { align, volatile: false }, TypeId::VOID, &[value, pointer]);
    }

    pub fn alloca(&mut self, ty: TypeId) -> Value {
        let pointer = self.pointer_type(AddressSpace::THREAD);
        let align = self.align_of(ty);
        self.in_prologue(|this| this.emit(Op::Alloca { ty, align }, pointer, &[]))
    }

    /// Calls an intrinsic, which is declared on its first use.
    pub fn call(&mut self, name: &str, result: TypeId, args: &[Value]) -> Value {
        let callee = match self.declarations.get(name) {
            Some(&callee) => callee,
            None => {
                let params = args.iter().map(|&arg| Param::new(self.ty(arg))).collect();
                let callee = self.module.functions.push(Function::new(&self.module.types, name, params, result));
                self.declarations.insert(name.to_owned(), callee);
                callee
            }
        };
        self.emit(Op::Call(callee), result, args)
    }

    /// Calls the overload of `stem` for the type of the first argument, which it also returns.
    pub fn call_overload(&mut self, stem: &str, args: &[Value]) -> Value {
        let ty = self.ty(args[0]);
        self.call(&format!("{stem}.{}", self.suffix(ty)), ty, args)
    }

    /// `air.convert`, with an integer on either side read as `sign` says. A `bool` is always unsigned.
    pub fn convert(&mut self, value: Value, to: TypeId, sign: Sign) -> Value {
        let from = self.ty(value);
        if from == to {
            return value;
        }
        let side = |ty| {
            let class = match self.bits(ty) {
                _ if self.is_float(ty) => "f",
                1 => Sign::Unsigned.letter(),
                _ => sign.letter(),
            };
            format!("{class}.{}", self.suffix(ty))
        };
        self.call(&format!("air.convert.{}.{}", side(to), side(from)), to, &[value])
    }

    pub fn memset(&mut self, target: Value, byte: Value, length: Value) {
        let name = format!("llvm.memset.{}.{}", self.suffix(self.ty(target)), self.suffix(self.ty(length)));
        let volatile = self.flag(false);
        self.call(&name, TypeId::VOID, &[target, byte, length, volatile]);
    }

    pub fn memcpy(&mut self, target: Value, source: Value, length: Value) {
        let types = [target, source, length].map(|value| self.suffix(self.ty(value))).join(".");
        let volatile = self.flag(false);
        self.call(&format!("llvm.memcpy.{types}"), TypeId::VOID, &[target, source, length, volatile]);
    }
}
