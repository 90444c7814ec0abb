//! Variables, the accesses to them, and barriers.

use airlift_abi::Feature;
use airlift_abi::binding::SpecConstant;
use airlift_air::intrinsic::AtomicOp;
use rspirv::dr::Operand;
use rspirv::spirv::{Capability, Decoration, MemoryAccess, MemorySemantics, Op, Scope, StorageClass, Word};
use smallvec::SmallVec;

use super::Emitter;
use super::function::Body;
use super::module::{Type, ids};
use crate::layout::{Length, Record, Storage, Variable};
use crate::lir::{AtomicKind, Barrier, Element, Scalar, Ty, View};

impl Storage {
    fn class(self) -> StorageClass {
        match self {
            Self::Buffer { .. } => StorageClass::StorageBuffer,
            Self::Physical { .. } => StorageClass::PhysicalStorageBuffer,
            Self::Workgroup(_) => StorageClass::Workgroup,
            Self::Private(_) => StorageClass::Private,
        }
    }
}

impl Emitter<'_> {
    fn element(&mut self, element: Element) -> Word {
        let scalar = match element.scalar {
            Scalar::F32 => Type::Float(32),
            _ => Type::Int(8 * element.bytes() / element.lanes),
        };
        self.m.vector(scalar, element.lanes)
    }

    /// The type of an element, with the capability that its storage takes.
    fn stored(&mut self, element: Element, storage: Storage) -> Word {
        match (element.scalar, storage) {
            (Scalar::U8, Storage::Workgroup(_)) => self.m.require(Capability::Int8, Feature::ShaderInt8),
            (Scalar::U16, Storage::Workgroup(_)) => self.m.require(Capability::Int16, Feature::ShaderInt16),
            (Scalar::U8, _) => self.m.require(Capability::StorageBuffer8BitAccess, Feature::StorageBuffer8BitAccess),
            (Scalar::U16, _) => self.m.require(Capability::StorageBuffer16BitAccess, Feature::StorageBuffer16BitAccess),
            _ => {}
        }
        self.element(element)
    }

    /// A struct with an explicit layout.
    fn laid_out(&mut self, members: &[(u32, Word)]) -> Word {
        let id = self.m.global(Op::TypeStruct, None, members.iter().map(|member| Operand::IdRef(member.1)).collect());
        (0..)
            .zip(members)
            .for_each(|(index, member)| self.m.decorate_member(id, index, Decoration::Offset, &[member.0]));
        id
    }

    fn length(&mut self, length: Length) -> Word {
        let (units, factor) = match length {
            Length::Fixed(length) => return self.m.u32(length),
            Length::PerThread(factor) if self.target.fixed => {
                return self.m.u32(self.target.threadgroup_size.iter().product::<u32>().next_multiple_of(32) * factor);
            }
            Length::Argument { index, per_unit } => (self.spec(SpecConstant::ThreadgroupLength(index)), per_unit),
            Length::PerThread(factor) => {
                let [x, y, z] = [0, 1, 2].map(|axis| self.spec(SpecConstant::ThreadgroupSize(axis)));
                let steps =
                    [(Op::IMul, y), (Op::IMul, z), (Op::IAdd, self.m.u32(31)), (Op::BitwiseAnd, self.m.u32(!31))];
                (steps.into_iter().fold(x, |value, (op, operand)| self.spec_op(op, value, operand)), factor)
            }
        };
        let factor = self.m.u32(factor);
        self.spec_op(Op::IMul, units, factor)
    }

    fn declare(&mut self, variable: &Variable) -> Word {
        let storage = variable.storage;
        let (record, stride) = match &variable.record {
            Record::Element(element) => (self.stored(*element, storage), element.bytes()),
            Record::Struct { stride, members } => {
                let members: Vec<_> =
                    members.iter().map(|&(offset, element)| (offset, self.stored(element, storage))).collect();
                (self.laid_out(&members), *stride)
            }
        };
        let length = match storage {
            Storage::Workgroup(length) => self.length(length),
            Storage::Private(length) => self.m.u32(length),
            Storage::Physical { coherent } => {
                self.m.require(Capability::PhysicalStorageBufferAddresses, Feature::BufferDeviceAddress);
                let block = self.block(record, &[(coherent, Decoration::Coherent)]);
                return self.m.ty(Type::Pointer(storage.class(), block));
            }
            Storage::Buffer { binding, written, aliased, coherent } => {
                let array = self.m.global(Op::TypeRuntimeArray, None, ids(&[record]));
                self.m.decorate(array, Decoration::ArrayStride, &[stride]);
                // NVIDIA's driver takes `NonWritable` memory to stay as it is, even if it is `Aliased`.
                let is_constant = !written && !aliased;
                let block =
                    self.block(array, &[(is_constant, Decoration::NonWritable), (coherent, Decoration::Coherent)]);
                let id = self.m.variable(storage.class(), block, None);
                self.m.decorate(id, Decoration::DescriptorSet, &[0]);
                self.m.decorate(id, Decoration::Binding, &[binding]);
                self.m.decorate(id, if aliased { Decoration::Aliased } else { Decoration::Restrict }, &[]);
                return id;
            }
        };
        let array = self.m.ty(Type::Array(record, length));
        let init = variable.init.as_ref().map(|words| {
            let elements = words.iter().map(|&word| Operand::IdRef(self.m.u32(word))).collect();
            self.m.global(Op::ConstantComposite, Some(array), elements)
        });
        self.m.variable(storage.class(), array, init)
    }

    /// A block of one member, with those decorations that apply.
    fn block(&mut self, member: Word, decorations: &[(bool, Decoration)]) -> Word {
        let block = self.laid_out(&[(0, member)]);
        self.m.decorate(block, Decoration::Block, &[]);
        decorations.iter().filter(|pair| pair.0).for_each(|pair| self.m.decorate_member(block, 0, pair.1, &[]));
        block
    }
}

impl Body<'_, '_> {
    fn storage(&self, view: View) -> Storage {
        self.e.target.layout.variables[view.variable].storage
    }

    fn element_pointer(&mut self, view: View, index: Word) -> Word {
        if self.e.variables[view.variable] == 0 {
            self.e.variables[view.variable] = self.e.declare(&self.e.target.layout.variables[view.variable]);
        }
        let (variable, storage, element) =
            (self.e.variables[view.variable], self.storage(view), self.e.element(view.element));
        let mut path: SmallVec<[Word; 4]> = match storage {
            Storage::Physical { .. } => [self.op(Op::ConvertUToPtr, variable, &[index]), self.e.m.u32(0)][..].into(),
            Storage::Buffer { .. } => [variable, self.e.m.u32(0), index][..].into(),
            _ => [variable, index][..].into(),
        };
        path.extend(view.member.map(|member| self.e.m.u32(member)));
        let ty = self.e.m.ty(Type::Pointer(storage.class(), element));
        self.op(Op::AccessChain, ty, &path)
    }

    /// The operands of a load or store.
    fn access(&self, view: View, operands: &[Word]) -> Vec<Operand> {
        let mut operands = ids(operands);
        let volatile = if view.volatile { MemoryAccess::VOLATILE } else { MemoryAccess::NONE };
        match self.storage(view) {
            Storage::Physical { .. } => {
                operands.extend([(volatile | MemoryAccess::ALIGNED).into(), view.element.bytes().into()])
            }
            _ => operands.extend(view.volatile.then(|| volatile.into())),
        }
        operands
    }

    /// The type of the words of an element, and the conversion between the two.
    fn words_of(&mut self, element: Element) -> (Word, Option<Op>) {
        let conversion = match element.scalar {
            Scalar::U8 | Scalar::U16 => Some(Op::UConvert),
            Scalar::U32 => None,
            Scalar::U64 | Scalar::F32 => Some(Op::Bitcast),
        };
        (self.e.m.vector(Type::Int(32), element.bytes().div_ceil(4)), conversion)
    }

    pub(super) fn read(&mut self, view: View, index: Word) -> Word {
        let (pointer, ty) = (self.element_pointer(view, index), self.e.element(view.element));
        let value = self.with(Op::Load, ty, self.access(view, &[pointer]));
        let (words, conversion) = self.words_of(view.element);
        conversion.map_or(value, |op| self.op(op, words, &[value]))
    }

    pub(super) fn write_view(&mut self, view: View, index: Word, words: &[Word]) {
        let (pointer, ty) = (self.element_pointer(view, index), self.e.element(view.element));
        let (vector, conversion) = self.words_of(view.element);
        let value = if let [word] = words { *word } else { self.op(Op::CompositeConstruct, vector, words) };
        let value = conversion.map_or(value, |op| self.op(op, ty, &[value]));
        self.act(Op::Store, self.access(view, &[pointer, value]));
    }

    pub(super) fn atomic(&mut self, view: View, kind: AtomicKind, ty: Ty, index: Word, operands: &[Word]) -> Word {
        let op = match (kind.op, kind.signed) {
            (AtomicOp::Add, _) if ty == Ty::F32 => {
                self.e.m.capability(Capability::AtomicFloat32AddEXT);
                self.e.m.extension("SPV_EXT_shader_atomic_float_add", Feature::ShaderBufferFloat32AtomicAdd);
                Op::AtomicFAddEXT
            }
            (AtomicOp::Load, _) => Op::AtomicLoad,
            (AtomicOp::Store, _) => Op::AtomicStore,
            (AtomicOp::Exchange, _) => Op::AtomicExchange,
            (AtomicOp::CompareExchange, _) => Op::AtomicCompareExchange,
            (AtomicOp::Add, _) => Op::AtomicIAdd,
            (AtomicOp::Sub, _) => Op::AtomicISub,
            (AtomicOp::Min, true) => Op::AtomicSMin,
            (AtomicOp::Min, false) => Op::AtomicUMin,
            (AtomicOp::Max, true) => Op::AtomicSMax,
            (AtomicOp::Max, false) => Op::AtomicUMax,
            (AtomicOp::And, _) => Op::AtomicAnd,
            (AtomicOp::Or, _) => Op::AtomicOr,
            (AtomicOp::Xor, _) => Op::AtomicXor,
        };
        if ty == Ty::U64 {
            self.e.m.require(Capability::Int64Atomics, Feature::ShaderBufferInt64Atomics);
        }
        let scope = if matches!(self.storage(view), Storage::Workgroup(_)) { Scope::Workgroup } else { Scope::Device };
        let (pointer, scope, relaxed) =
            (self.element_pointer(view, index), self.e.m.u32(scope as u32), self.e.m.u32(0));
        let all = [&[pointer, scope, relaxed, relaxed][..3 + usize::from(op == Op::AtomicCompareExchange)], operands]
            .concat();
        if op == Op::AtomicStore {
            self.act(op, ids(&all));
            self.e.m.constant(ty, 0)
        } else {
            let ty = self.e.m.scalar(ty);
            self.op(op, ty, &all)
        }
    }

    /// Metal's flags are not trusted: shipped kernels rely on barriers that name no memory.
    pub(super) fn barrier(&mut self, barrier: Barrier) {
        let layout = self.e.target.layout;
        let mut semantics = MemorySemantics::ACQUIRE_RELEASE;
        let is_kernel = self.e.target.stage == airlift_abi::Stage::Kernel;
        semantics.set(MemorySemantics::WORKGROUP_MEMORY, is_kernel);
        semantics
            .set(MemorySemantics::UNIFORM_MEMORY, !is_kernel || layout.shares_buffers || layout.exchange_in_scratch);
        semantics.set(MemorySemantics::IMAGE_MEMORY, self.e.descriptors.writes);
        let scope = match barrier {
            Barrier::Workgroup => Scope::Workgroup,
            Barrier::Subgroup => Scope::Subgroup,
            Barrier::Memory => Scope::Device,
        };
        let [scope, semantics] = [scope as u32, semantics.bits()].map(|word| self.e.m.u32(word));
        match barrier {
            Barrier::Memory => self.act(Op::MemoryBarrier, ids(&[scope, semantics])),
            _ => self.act(Op::ControlBarrier, ids(&[scope, scope, semantics])),
        }
    }
}
