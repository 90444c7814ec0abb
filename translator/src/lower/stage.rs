//! The inputs, outputs and derivatives of vertex and fragment functions.

use airlift_abi::binding::SpecConstant;
use airlift_abi::{Component, Port, StageVariable, SystemValue};
use airlift_air::entry::component_of;
use airlift_air::intrinsic::Derivative;
use airlift_air::ir::{Inst, Type, TypeId};

use super::Lowerer;
use super::values::Class;
use crate::codegen::Codegen;
use crate::error::Result;
use crate::lir::{Axis, Op, Prim, StageOp, StageSlot, Ty, Val, Vals};
use crate::math;

impl Class {
    /// A scalar as the 32 bits that images and the interface hold.
    pub(super) fn to_component(self, b: &Codegen, scalar: Val, signed: bool) -> Val {
        match self {
            Self::Float(format) => math::widen(b, format, scalar),
            Self::Int(1) => b.select(scalar, 1, 0),
            Self::Int(bits) if signed => b.sign_extend(scalar, bits),
            Self::Int(_) => scalar,
        }
    }

    pub(super) fn of_component(self, b: &Codegen, component: Val) -> Val {
        match self {
            Self::Float(format) => math::narrow(b, format, component),
            Self::Int(1) => b.ne(component, 0),
            Self::Int(bits) => b.mask(component, bits),
        }
    }
}

impl Lowerer<'_> {
    /// The parameter at this position. One that a function constant turns off is undefined.
    pub(super) fn stage_input(&mut self, position: usize, ty: TypeId) -> Result<Vals> {
        let mut inputs = (0..).zip(&self.cx.interface.inputs);
        let Some((id, input)) = inputs.find(|(_, input)| input.position as usize == position) else {
            return self.undefined(ty);
        };
        let types = &[Ty::of_component(input.component); 4][..input.components as usize];
        let components = self.b.op_with_results(Op::Stage(StageOp::Input(slot(id, input))), types, &[]);
        Ok(self.parts(ty)?.iter().zip(components).map(|(part, it)| part.class.of_component(self.b, it)).collect())
    }

    /// Writes the entry point's result to its outputs.
    pub(super) fn stage_outputs(&mut self, result: &[Val]) -> Result<()> {
        let (b, outputs, ty) = (self.b, &self.cx.interface.outputs, self.function.result);
        let (parts, mut written) = (self.parts(ty)?, Vec::<Vals>::new());
        for (id, output) in outputs.iter().enumerate() {
            let range = match self.cx.module.types[ty] {
                Type::Struct { .. } => self.member_range(ty, &[output.position])?,
                _ => 0..result.len(),
            };
            let signed = component_of(&output.type_name) == Component::Sint;
            let mut components: Vals = range.map(|n| parts[n].class.to_component(b, result[n], signed)).collect();
            // Of the outputs that share a port, all but one are off, and so zero.
            if let Some(earlier) = outputs[..id].iter().rposition(|other| other.port == output.port) {
                for (component, &other) in components.iter_mut().zip(&written[earlier]) {
                    let bits = b.or(b.bits(*component), b.bits(other));
                    *component = if output.component == Component::Float { b.float(bits) } else { bits };
                }
            }
            adjust(b, output, &mut components);
            b.op(Op::Stage(StageOp::Output(slot(id as u32, output))), Ty::VOID, &components);
            written.push(components);
        }
        Ok(())
    }

    pub(super) fn derivative(&mut self, derivative: Derivative, inst: &Inst) -> Result<Vals> {
        let (b, format) = (self.b, self.format(inst.ty)?);
        let each = |scalar| {
            let wide = math::widen(b, format, scalar);
            let along = |axis| b.op(Op::Stage(StageOp::Derivative(axis)), Ty::F32, &[wide]);
            let magnitude = |axis| b.apply(Prim::FAbs, &[along(axis)]);
            let result = match derivative {
                Derivative::X => along(Axis::X),
                Derivative::Y => along(Axis::Y),
                Derivative::Width => b.fadd(magnitude(Axis::X), magnitude(Axis::Y)),
            };
            math::narrow(b, format, result)
        };
        Ok(self.value(inst.args[0])?.into_iter().map(each).collect())
    }
}

fn slot(index: u32, variable: &StageVariable) -> StageSlot {
    StageSlot { index, component: variable.component, components: variable.components }
}

/// Where Vulkan takes a system value otherwise than Metal does.
fn adjust(b: &Codegen, output: &StageVariable, components: &mut [Val]) {
    match (&output.port, components) {
        (Port::System(SystemValue::Position), [_, y, ..]) => {
            *y = b.select(b.ne(b.spec(SpecConstant::NegateY), 0), b.fneg(*y), *y);
        }
        // Metal clamps a depth, and Vulkan leaves one outside this range undefined.
        (Port::System(SystemValue::Depth), [depth]) => {
            if output.optional {
                *depth = b.select(b.is_nan(*depth), b.op(Op::Stage(StageOp::OwnDepth), Ty::F32, &[]), *depth);
            }
            *depth = b.apply(Prim::FClamp, &[*depth, b.f32(0.0), b.f32(1.0)]);
        }
        _ => {}
    }
}
