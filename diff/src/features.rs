//! Names what a function uses, so that a report can group results by it.

use std::collections::BTreeSet;

use airlift_air::entry::{Entry, Role};
use airlift_air::intrinsic::Intrinsic;
use airlift_air::ir::{AddressSpace, Function, Inst, Module, Op, Type};

pub(crate) fn of(module: &Module, entry: &Entry) -> BTreeSet<&'static str> {
    let mut features = BTreeSet::new();
    for function in module.functions.values() {
        for (_, inst) in function.instructions() {
            features.extend(of_type(module, inst));
            features.extend(of_instruction(module, function, inst));
        }
    }
    for input in &entry.inputs {
        features.extend(match &input.role {
            Role::Buffer(buffer) if buffer.indirect => Some("argument-buffers"),
            Role::Threadgroup(_) => Some("threadgroup-memory"),
            Role::Texture(_) => Some("textures"),
            _ => None,
        });
    }
    let shared = module.globals.values().any(|global| global.space == AddressSpace::THREADGROUP);
    features.extend(shared.then_some("threadgroup-memory"));
    features.extend((!entry.constants.is_empty()).then_some("function-constants"));
    features
}

fn of_type(module: &Module, inst: &Inst) -> Option<&'static str> {
    match module.types[module.types.elements(inst.ty).0] {
        Type::Half => Some("half"),
        Type::BFloat => Some("bfloat"),
        Type::Float => Some("float"),
        Type::Int(8) => Some("i8"),
        Type::Int(16) => Some("i16"),
        Type::Int(64) => Some("i64"),
        _ => None,
    }
}

fn of_instruction(module: &Module, function: &Function, inst: &Inst) -> Option<&'static str> {
    let is_pointer = |ty| matches!(module.types[ty], Type::Pointer(_));
    match inst.op {
        Op::Alloca { .. } | Op::DynamicAlloca { .. } => Some("allocas"),
        Op::Phi(_) | Op::Select if is_pointer(inst.ty) => Some("pointer-choice"),
        Op::Load { .. } if is_pointer(inst.ty) && function.section.is_none() => Some("stored-pointers"),
        Op::Call(callee) if module.functions[callee].is_defined() => Some("calls"),
        Op::Call(callee) => match module.functions[callee].intrinsic? {
            Intrinsic::Simd { .. } => Some("simd"),
            Intrinsic::Matrix(_) => Some("matrix"),
            Intrinsic::Atomic { .. } => Some("atomics"),
            Intrinsic::ThreadgroupBarrier | Intrinsic::SimdgroupBarrier => Some("barriers"),
            Intrinsic::Memcpy | Intrinsic::Memmove | Intrinsic::Memset => Some("copies"),
            Intrinsic::Math { fast: true, .. } => Some("fast-math"),
            Intrinsic::Math { .. } => Some("math"),
            _ => None,
        },
        _ => None,
    }
}
