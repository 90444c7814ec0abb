//! Writes operations on scalars, and leaves out those whose result is known.
//!
//! Many limbs are constants, such as the zeros above an extended value. So the general form of each operation is also
//! the short one for such operands.

use airlift_air::ir::BinaryOp::{self, AShr, Add, And, LShr, Mul, Or, Shl, Sub, Xor};
use airlift_air::ir::{CastOp, Inst, IntFlags, IntPredicate, Op, Type, TypeId, Value};

use crate::expand::Body;
use crate::query::bits::bit_mask;
use crate::simplify::evaluate;

pub(super) struct Words<'a> {
    pub body: Body<'a>,
}

impl Words<'_> {
    /// A constant `i64`.
    pub fn word(&mut self, bits: u64) -> Value {
        self.body.splat(TypeId::I64, bits)
    }

    pub fn known(&self, value: Value) -> Option<u64> {
        self.body.module.constants.bits(value)
    }

    fn folded<const N: usize>(&mut self, op: Op, ty: TypeId, args: [Value; N]) -> Value {
        let inst = Inst::new(op, ty, args);
        match evaluate::integer(self.body.module, &self.body.function, &inst, |value| self.known(value)) {
            Some(bits) => self.body.splat(ty, bits),
            None => self.body.function.append(self.body.block, inst),
        }
    }

    pub fn op(&mut self, op: BinaryOp, x: Value, y: Value) -> Value {
        let ones = bit_mask(self.body.width(x));
        match (op, self.known(x), self.known(y)) {
            (Add | Sub | Or | Xor | Shl | LShr | AShr, _, Some(0)) | (And | Mul | Shl | LShr | AShr, Some(0), _) => x,
            (Add | Or | Xor, Some(0), _) | (And | Mul, _, Some(0)) => y,
            (And, _, Some(bits)) if bits == ones => x,
            (And, Some(bits), _) if bits == ones => y,
            _ => self.folded(Op::Binary(op, IntFlags::NONE), self.body.type_of(x), [x, y]),
        }
    }

    /// An operation whose right operand is a constant.
    pub fn op_with(&mut self, op: BinaryOp, x: Value, bits: u64) -> Value {
        let y = self.body.splat(self.body.type_of(x), bits);
        self.op(op, x, y)
    }

    pub fn test(&mut self, predicate: IntPredicate, x: Value, y: Value) -> Value {
        if predicate == IntPredicate::Ult && self.known(y) == Some(0) {
            return self.body.zero(TypeId::I1);
        }
        self.folded(Op::ICmp(predicate), TypeId::I1, [x, y])
    }

    /// A comparison whose right operand is a constant.
    pub fn test_with(&mut self, predicate: IntPredicate, x: Value, bits: u64) -> Value {
        let y = self.body.splat(self.body.type_of(x), bits);
        self.test(predicate, x, y)
    }

    pub fn choose(&mut self, condition: Value, x: Value, y: Value) -> Value {
        match self.known(condition) {
            Some(0) => y,
            None if x != y => self.body.select(condition, x, y),
            _ => x,
        }
    }

    /// Chooses between two lists of values.
    pub fn choose_all(&mut self, condition: Value, x: &[Value], y: &[Value]) -> Vec<Value> {
        x.iter().zip(y).map(|(&x, &y)| self.choose(condition, x, y)).collect()
    }

    /// Cuts or extends an integer to a width of at most 64.
    pub fn resize(&mut self, x: Value, to: u32, signed: bool) -> Value {
        let op = match self.body.width(x) {
            from if from == to => return x,
            from if from > to => CastOp::Trunc,
            _ if signed => CastOp::SExt,
            _ => CastOp::ZExt,
        };
        let ty = self.body.module.types.intern(Type::Int(to));
        self.folded(Op::Cast(op), ty, [x])
    }

    /// Zero-extends an integer to an `i64`.
    pub fn widen(&mut self, x: Value) -> Value {
        self.resize(x, 64, false)
    }

    /// Lays the bits of integers end to end, the first lowest, and cuts them into integers of these widths.
    pub fn regroup(&mut self, integers: &[Value], widths: impl Iterator<Item = u32>) -> Vec<Value> {
        let mut sources = integers.iter().copied().peekable();
        // How many bits of the next source are used up.
        let mut taken = 0;
        let mut results = Vec::new();
        for width in widths {
            let mut result = self.word(0);
            let mut filled = 0;
            while filled < width
                && let Some(&source) = sources.peek()
            {
                let bits = self.widen(source);
                let bits = self.op_with(LShr, bits, taken.into());
                let bits = self.op_with(Shl, bits, filled.into());
                result = self.op(Or, result, bits);
                let count = (self.body.width(source) - taken).min(width - filled);
                filled += count;
                taken = (taken + count) % self.body.width(source);
                if taken == 0 {
                    sources.next();
                }
            }
            results.push(self.resize(result, width, false));
        }
        results
    }
}
