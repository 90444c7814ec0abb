//! Arithmetic and comparisons, an element at a time.

use airlift_air::ir::{BinaryOp, FloatPredicate, Inst, IntPredicate, Value};
use smallvec::smallvec;

use super::integers;
use crate::error::Result;
use crate::lir::{Ty, Val, Vals};
use crate::lower::class::Class;
use crate::lower::lowerer::Lowerer;
use crate::math;

impl Lowerer<'_> {
    pub(super) fn binary(&mut self, op: BinaryOp, inst: &Inst) -> Result<Vals> {
        let b = self.b;
        let class = self.class(inst.ty)?;
        self.pairwise(&inst.args, class.ty(), |x, y| match class {
            Class::Float(format) => math::binary(b, op, inst.fast, format, x, y),
            Class::Int(bits) => integers::binary(b, op, bits, x, y),
        })
    }

    pub(super) fn negate(&mut self, inst: &Inst) -> Result<Vals> {
        let format = self.format(inst.ty)?;
        Ok(self.value(inst.args[0])?.into_iter().map(|x| math::negate(self.b, format, x)).collect())
    }

    pub(super) fn compare_floats(&mut self, predicate: FloatPredicate, args: &[Value]) -> Result<Vals> {
        let b = self.b;
        let format = self.format_of(args[0])?;
        self.pairwise(args, Ty::BOOL, |x, y| Ok(math::compare(b, predicate, format, x, y)))
    }

    pub(super) fn compare_integers(&mut self, predicate: IntPredicate, args: &[Value]) -> Result<Vals> {
        let b = self.b;
        if self.is_pointer(self.type_of(args[0])) {
            return Ok(smallvec![self.compare_pointers(predicate, args[0], args[1])?]);
        }
        let bits = self.class_of(args[0])?.bits();
        self.pairwise(args, Ty::BOOL, |x, y| Ok(integers::compare(b, predicate, bits, x, y)))
    }

    /// Applies `op` to each pair of elements. Matrices leave most elements undefined, and those stay so.
    fn pairwise(&mut self, args: &[Value], result: Ty, op: impl Fn(Val, Val) -> Result<Val>) -> Result<Vals> {
        let b = self.b;
        let left = self.value(args[0])?;
        let right = self.value(args[1])?;
        let mut results = Vals::new();
        for (x, y) in left.into_iter().zip(right) {
            results.push(if b.is_undef(x) && b.is_undef(y) { b.undef(result) } else { op(x, y)? });
        }
        Ok(results)
    }
}
