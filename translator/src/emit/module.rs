//! A SPIR-V module under construction, which declares each type and constant once.

use std::collections::BTreeSet;

use airlift_abi::Feature;
use rspirv::binary::Assemble;
use rspirv::dr::{ModuleHeader, Operand};
use rspirv::spirv::{
    AddressingModel, Capability, Decoration, ExecutionMode, ExecutionModel, MemoryModel, Op, StorageClass, Word,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::words::Words;
use crate::lir::Ty;

/// A type that needs no decoration.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Type {
    Void,
    Bool,
    Int(u32),
    /// 32 bits with a sign, which only images and the interface of a stage need.
    Signed,
    Float(u32),
    Vector(Word, u32),
    /// The element and the length.
    Array(Word, Word),
    Struct(SmallVec<[Word; 4]>),
    Pointer(StorageClass, Word),
    /// The type of a component, then the other operands of `OpTypeImage`.
    Image(Word, [u32; 6]),
    Sampler,
    SampledImage(Word),
    /// The result, then the parameters.
    Function(SmallVec<[Word; 4]>),
}

pub(super) struct Module {
    extensions: Vec<&'static str>,
    modes: Words,
    annotations: Words,
    globals: Words,
    pub functions: Words,
    bound: Word,
    types: FxHashMap<Type, Word>,
    scalars: [Word; 6],
    constants: FxHashMap<(Ty, u64), Word>,
    capabilities: Vec<Capability>,
    features: BTreeSet<Feature>,
    interface: Vec<Word>,
    glsl: Option<Word>,
    half_zero: Option<Word>,
}

pub(super) fn ids(ids: &[Word]) -> Vec<Operand> {
    ids.iter().copied().map(Operand::IdRef).collect()
}

impl Module {
    pub fn new() -> Self {
        Self {
            extensions: Vec::new(),
            modes: Words::default(),
            annotations: Words::default(),
            globals: Words::default(),
            functions: Words::default(),
            bound: 1,
            types: FxHashMap::default(),
            scalars: [0; 6],
            constants: FxHashMap::default(),
            capabilities: vec![Capability::Shader],
            features: BTreeSet::new(),
            interface: Vec::new(),
            glsl: None,
            half_zero: None,
        }
    }

    pub fn id(&mut self) -> Word {
        self.bound += 1;
        self.bound - 1
    }

    pub fn capability(&mut self, capability: Capability) {
        if !self.capabilities.contains(&capability) {
            self.capabilities.push(capability);
        }
    }

    /// Declares a capability that takes a feature of the device.
    pub fn require(&mut self, capability: Capability, feature: Feature) {
        self.capability(capability);
        self.features.insert(feature);
    }

    pub fn feature(&mut self, feature: Feature) {
        self.features.insert(feature);
    }

    pub fn extension(&mut self, name: &'static str, feature: Feature) {
        if !self.extensions.contains(&name) {
            self.extensions.push(name);
        }
        self.features.insert(feature);
    }

    pub fn glsl(&mut self) -> Word {
        self.glsl.unwrap_or_else(|| {
            let id = self.id();
            *self.glsl.insert(id)
        })
    }

    pub fn mode(&mut self, entry: Word, mode: ExecutionMode, words: &[u32]) {
        self.modes.put_plain(Op::ExecutionMode, &[entry, mode as u32], words);
    }

    pub fn decorate(&mut self, target: Word, decoration: Decoration, words: &[u32]) {
        self.annotations.put_plain(Op::Decorate, &[target, decoration as u32], words);
    }

    pub fn decorate_member(&mut self, target: Word, member: u32, decoration: Decoration, words: &[u32]) {
        self.annotations.put_plain(Op::MemberDecorate, &[target, member, decoration as u32], words);
    }

    /// A new type, constant or variable.
    pub fn global(&mut self, op: Op, ty: Option<Word>, operands: Vec<Operand>) -> Word {
        let id = self.id();
        match ty {
            Some(ty) => self.globals.put(op, &[ty, id], &operands),
            None => self.globals.put(op, &[id], &operands),
        }
        id
    }

    pub fn variable(&mut self, class: StorageClass, ty: Word, init: Option<Word>) -> Word {
        let pointer = self.ty(Type::Pointer(class, ty));
        let id = self.global(
            Op::Variable,
            Some(pointer),
            [class.into()].into_iter().chain(init.map(Operand::IdRef)).collect(),
        );
        self.interface.push(id);
        id
    }

    pub fn ty(&mut self, ty: Type) -> Word {
        if let Some(&id) = self.types.get(&ty) {
            return id;
        }
        let (op, operands) = match &ty {
            Type::Void => (Op::TypeVoid, Vec::new()),
            Type::Bool => (Op::TypeBool, Vec::new()),
            Type::Int(bits) => (Op::TypeInt, vec![(*bits).into(), 0u32.into()]),
            Type::Signed => (Op::TypeInt, vec![32u32.into(), 1u32.into()]),
            Type::Image(component, words) => (
                Op::TypeImage,
                [Operand::IdRef(*component)].into_iter().chain(words.map(Operand::LiteralBit32)).collect(),
            ),
            Type::Sampler => (Op::TypeSampler, Vec::new()),
            Type::SampledImage(image) => (Op::TypeSampledImage, ids(&[*image])),
            Type::Float(bits) => (Op::TypeFloat, vec![(*bits).into()]),
            Type::Vector(element, count) => (Op::TypeVector, vec![Operand::IdRef(*element), (*count).into()]),
            Type::Array(element, length) => (Op::TypeArray, ids(&[*element, *length])),
            Type::Struct(members) => (Op::TypeStruct, ids(members)),
            Type::Pointer(class, pointee) => (Op::TypePointer, vec![(*class).into(), Operand::IdRef(*pointee)]),
            Type::Function(types) => (Op::TypeFunction, ids(types)),
        };
        match ty {
            Type::Int(64) => self.require(Capability::Int64, Feature::ShaderInt64),
            Type::Float(16) => self.require(Capability::Float16, Feature::ShaderFloat16),
            _ => {}
        }
        let id = self.global(op, None, operands);
        self.types.insert(ty, id);
        id
    }

    /// `count` scalars: the scalar itself if that is 1.
    pub fn vector(&mut self, scalar: Type, count: u32) -> Word {
        let scalar = self.ty(scalar);
        if count == 1 { scalar } else { self.ty(Type::Vector(scalar, count)) }
    }

    pub fn scalar(&mut self, ty: Ty) -> Word {
        if self.scalars[ty as usize] == 0 {
            self.scalars[ty as usize] = self.ty(match ty {
                Ty::Bool => Type::Bool,
                Ty::U32 => Type::Int(32),
                Ty::U64 => Type::Int(64),
                Ty::F32 => Type::Float(32),
                Ty::Void | Ty::Several => Type::Void,
            });
        }
        self.scalars[ty as usize]
    }

    pub fn constant(&mut self, ty: Ty, bits: u64) -> Word {
        if let Some(&id) = self.constants.get(&(ty, bits)) {
            return id;
        }
        let (op, operands) = match ty {
            Ty::Bool => (if bits == 0 { Op::ConstantFalse } else { Op::ConstantTrue }, Vec::new()),
            Ty::U64 => (Op::Constant, vec![bits.into()]),
            _ => (Op::Constant, vec![(bits as u32).into()]),
        };
        let scalar = self.scalar(ty);
        let id = self.global(op, Some(scalar), operands);
        self.constants.insert((ty, bits), id);
        id
    }

    pub fn u32(&mut self, value: u32) -> Word {
        self.constant(Ty::U32, value.into())
    }

    pub fn half_zero(&mut self) -> Word {
        self.half_zero.unwrap_or_else(|| {
            let half = self.ty(Type::Float(16));
            let zero = self.global(Op::Constant, Some(half), vec![0u32.into()]);
            *self.half_zero.insert(zero)
        })
    }

    /// The words, and the features that they take.
    pub fn finish(self, model: ExecutionModel, entry: Word) -> (Vec<u32>, BTreeSet<Feature>) {
        let addressing = match self.capabilities.contains(&Capability::PhysicalStorageBufferAddresses) {
            true => AddressingModel::PhysicalStorageBuffer64,
            false => AddressingModel::Logical,
        };
        let mut header = ModuleHeader::new(self.bound);
        header.set_version(1, 5);
        let mut front = Words(header.assemble());
        self.capabilities.iter().for_each(|&capability| front.put_plain(Op::Capability, &[capability as Word], &[]));
        self.extensions.iter().for_each(|&name| front.put(Op::Extension, &[], &[name.into()]));
        if let Some(id) = self.glsl {
            front.put(Op::ExtInstImport, &[id], &["GLSL.std.450".into()]);
        }
        front.put_plain(Op::MemoryModel, &[addressing as Word, MemoryModel::GLSL450 as Word], &[]);
        let operands: Vec<_> = ["main".into()].into_iter().chain(ids(&self.interface)).collect();
        front.put(Op::EntryPoint, &[model as Word, entry], &operands);
        let sections = [front, self.modes, self.annotations, self.globals, self.functions];
        (sections.map(|section| section.0).concat(), self.features)
    }
}
