//! What only a fragment function can call.

use airlift_air::intrinsic::Derivative;
use airlift_air::ir::Inst;

use crate::codegen::Codegen;
use crate::error::Result;
use crate::lir::{Axis, Op, Prim, StageOp, Ty, Val, Vals};
use crate::lower::lowerer::Lowerer;
use crate::math;

impl Lowerer<'_> {
    /// Vulkan takes derivatives only of 32-bit floats.
    pub(super) fn derivative(&mut self, derivative: Derivative, inst: &Inst) -> Result<Vals> {
        let b = self.b;
        let format = self.format(inst.ty)?;
        let of_element = |x| math::narrow(b, format, of_float(b, derivative, math::widen(b, format, x)));
        Ok(self.value(inst.args[0])?.into_iter().map(of_element).collect())
    }

    pub(super) fn discard(&self) -> Result<Vals> {
        self.b.op(Op::Stage(StageOp::Discard), Ty::VOID, &[]);
        Ok(Vals::new())
    }
}

fn of_float(b: &Codegen, derivative: Derivative, x: Val) -> Val {
    let along = |axis| b.op(Op::Stage(StageOp::Derivative(axis)), Ty::F32, &[x]);
    let magnitude_along = |axis| b.apply(Prim::FAbs, &[along(axis)]);
    match derivative {
        Derivative::X => along(Axis::X),
        Derivative::Y => along(Axis::Y),
        Derivative::Width => b.fadd(magnitude_along(Axis::X), magnitude_along(Axis::Y)),
    }
}
