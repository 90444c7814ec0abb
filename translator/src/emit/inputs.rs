//! Built-in inputs, push constants and specialization constants.

use airlift_abi::Feature;
use airlift_abi::binding::{PUSH_CONSTANT_BYTES, SpecConstant};
use rspirv::dr::Operand;
use rspirv::spirv::{BuiltIn, Capability, Decoration, Op, StorageClass, Word};

use super::Emitter;
use super::function::Body;
use super::module::{Type, ids};
use crate::lir::Ty;

impl Emitter<'_> {
    pub(super) fn spec(&mut self, constant: SpecConstant) -> Word {
        if let Some(&id) = self.specs.get(&constant) {
            return id;
        }
        let default = match constant {
            SpecConstant::WorkgroupSize(axis) => self.target.workgroup_size[axis as usize],
            SpecConstant::ThreadgroupSize(axis) => self.target.threadgroup_size[axis as usize],
            SpecConstant::ThreadgroupLength(_) => (self.target.layout.argument_bytes / 16).max(1),
            _ => 0,
        };
        let word = self.m.scalar(Ty::U32);
        let id = self.m.global(Op::SpecConstant, Some(word), vec![default.into()]);
        self.m.decorate(id, Decoration::SpecId, &[constant.id()]);
        self.specs.insert(constant, id);
        id
    }

    /// An integer operation that the driver does when it specializes the module.
    pub(super) fn spec_op(&mut self, op: Op, x: Word, y: Word) -> Word {
        let word = self.m.scalar(Ty::U32);
        let operands = vec![Operand::LiteralSpecConstantOpInteger(op), Operand::IdRef(x), Operand::IdRef(y)];
        self.m.global(Op::SpecConstantOp, Some(word), operands)
    }

    fn push_block(&mut self) -> Word {
        self.push_constants.unwrap_or_else(|| {
            let (word, count) = (self.m.scalar(Ty::U32), PUSH_CONSTANT_BYTES / 4);
            let block = self.m.global(Op::TypeStruct, None, ids(&vec![word; count as usize]));
            self.m.decorate(block, Decoration::Block, &[]);
            (0..count).for_each(|member| self.m.decorate_member(block, member, Decoration::Offset, &[4 * member]));
            *self.push_constants.insert(self.m.variable(StorageClass::PushConstant, block, None))
        })
    }
}

impl Body<'_, '_> {
    pub(super) fn input(&mut self, builtin: BuiltIn, component: u32) -> Word {
        let m = &mut self.e.m;
        let has_axes = matches!(builtin, BuiltIn::WorkgroupId | BuiltIn::NumWorkgroups | BuiltIn::LocalInvocationId);
        let count = if has_axes { 3 } else { 1 };
        let (word, ty) = (m.scalar(Ty::U32), m.vector(Type::Int(32), count));
        let variable = *self.e.inputs.entry(builtin).or_insert_with(|| {
            if matches!(builtin, BuiltIn::SubgroupId | BuiltIn::SubgroupLocalInvocationId) {
                m.require(Capability::GroupNonUniform, Feature::SubgroupOperations);
            }
            let variable = m.variable(StorageClass::Input, ty, None);
            m.decorate(variable, Decoration::BuiltIn, &[builtin as u32]);
            variable
        });
        let value = self.op(Op::Load, ty, &[variable]);
        if count == 1 { value } else { self.extract(word, value, component) }
    }

    pub(super) fn push_constant(&mut self, index: u32) -> Word {
        let (block, word, index) = (self.e.push_block(), self.e.m.scalar(Ty::U32), self.e.m.u32(index));
        let pointer = self.e.m.ty(Type::Pointer(StorageClass::PushConstant, word));
        let pointer = self.op(Op::AccessChain, pointer, &[block, index]);
        self.op(Op::Load, word, &[pointer])
    }
}
