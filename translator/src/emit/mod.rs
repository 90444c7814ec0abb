//! Writes a structured program, whose memory has a layout, as SPIR-V 1.5.

mod function;
mod hints;
mod images;
mod inputs;
pub(crate) mod limits;
mod memory;
mod module;
mod node;
mod scopes;
mod stage;
mod words;
mod workarounds;

use std::collections::BTreeSet;

use airlift_abi::binding::SpecConstant;
use airlift_abi::{Feature, ImageBinding, Port, Profile, SamplerBinding, SamplerState, Stage};
use cranelift_entity::SecondaryMap;
use rspirv::spirv::{BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel, Op, StorageClass, Word};
use rustc_hash::FxHashMap;

use crate::graphics::Interface;
use crate::layout::Layout;
use crate::lir::{FuncRef, Functions};
use crate::pointers::Objects;
use images::Descriptors;
use module::{Module, Type};

/// What a program is emitted for.
#[derive(Clone, Copy)]
pub(crate) struct Target<'a> {
    pub profile: &'a Profile,
    pub layout: &'a Layout,
    pub objects: &'a Objects,
    pub stage: Stage,
    pub interface: &'a Interface,
    /// The states of the `constexpr` samplers.
    pub samplers: &'a [SamplerState],
    /// The default sizes of Metal's threadgroup and of Vulkan's workgroup.
    pub threadgroup_size: [u32; 3],
    pub workgroup_size: [u32; 3],
    /// Whether those are the only sizes.
    pub fixed: bool,
    pub uses_subgroups: bool,
}

/// A module, and what it needs from its host.
pub(crate) struct Emitted {
    pub words: Vec<u32>,
    pub features: BTreeSet<Feature>,
    pub specialization_constants: BTreeSet<u32>,
    pub push_constants: bool,
    pub images: Vec<ImageBinding>,
    pub samplers: Vec<SamplerBinding>,
}

struct Emitter<'a> {
    target: Target<'a>,
    functions: &'a Functions,
    m: Module,
    ids: SecondaryMap<FuncRef, Word>,
    /// The functions that have an id and no body yet.
    pending: Vec<FuncRef>,
    /// For each variable of the layout, its id, or the pointer type that stands for it.
    variables: Vec<Word>,
    inputs: FxHashMap<BuiltIn, Word>,
    specs: FxHashMap<SpecConstant, Word>,
    push_constants: Option<Word>,
    converts_halves: bool,
    descriptors: Descriptors,
    /// The variable of each input and output of a stage, and its type.
    ports: FxHashMap<(StorageClass, Port), (Word, Word)>,
}

pub(crate) fn emit(target: Target, functions: &Functions, main: FuncRef) -> Emitted {
    let mut emitter = Emitter {
        target,
        functions,
        m: Module::new(),
        ids: SecondaryMap::new(),
        pending: Vec::new(),
        variables: vec![0; target.layout.variables.len()],
        inputs: FxHashMap::default(),
        specs: FxHashMap::default(),
        push_constants: None,
        converts_halves: false,
        descriptors: Descriptors::new(functions),
        ports: FxHashMap::default(),
    };
    let entry = emitter.function_id(main);
    while let Some(function) = emitter.pending.pop() {
        emitter.function(function);
    }
    let model = match target.stage {
        Stage::Vertex => ExecutionModel::Vertex,
        Stage::Fragment => ExecutionModel::Fragment,
        _ => ExecutionModel::GLCompute,
    };
    if target.stage == Stage::Kernel {
        emitter.workgroup_size(entry);
    } else {
        emitter.stage(entry);
    }
    emitter.modes(entry);
    let Emitter { m, specs, push_constants, descriptors, .. } = emitter;
    let (images, samplers) = descriptors.finish();
    let (words, features) = m.finish(model, entry);
    let specialization_constants = specs.keys().map(|constant| constant.id()).collect();
    Emitted { words, features, specialization_constants, push_constants: push_constants.is_some(), images, samplers }
}

impl Emitter<'_> {
    fn function_id(&mut self, function: FuncRef) -> Word {
        if self.ids[function] == 0 {
            self.ids[function] = self.m.id();
            self.pending.push(function);
        }
        self.ids[function]
    }

    fn workgroup_size(&mut self, entry: Word) {
        self.m.mode(entry, ExecutionMode::LocalSize, &self.target.workgroup_size);
        if !self.target.fixed {
            let sizes = [0, 1, 2].map(|axis| self.spec(SpecConstant::WorkgroupSize(axis)));
            let ty = self.m.vector(Type::Int(32), 3);
            let size = self.m.global(Op::SpecConstantComposite, Some(ty), module::ids(&sizes));
            self.m.decorate(size, Decoration::BuiltIn, &[BuiltIn::WorkgroupSize as u32]);
        }
    }

    fn modes(&mut self, entry: Word) {
        let profile = self.target.profile;
        if profile.has(Feature::ShaderSignedZeroInfNanPreserveFloat32) {
            self.m.require(Capability::SignedZeroInfNanPreserve, Feature::ShaderSignedZeroInfNanPreserveFloat32);
            self.m.mode(entry, ExecutionMode::SignedZeroInfNanPreserve, &[32]);
        }
        for (capability, mode) in [
            (Capability::SignedZeroInfNanPreserve, ExecutionMode::SignedZeroInfNanPreserve),
            (Capability::DenormPreserve, ExecutionMode::DenormPreserve),
            (Capability::RoundingModeRTE, ExecutionMode::RoundingModeRTE),
        ] {
            if self.converts_halves {
                self.m.require(capability, Feature::ExactFloat16);
                self.m.mode(entry, mode, &[16]);
            }
        }
        if self.target.uses_subgroups && profile.has(Feature::ShaderMaximalReconvergence) {
            self.m.extension("SPV_KHR_maximal_reconvergence", Feature::ShaderMaximalReconvergence);
            self.m.mode(entry, ExecutionMode::MaximallyReconvergesKHR, &[]);
        }
    }
}
