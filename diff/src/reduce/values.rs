//! Edits that delete instructions, and give their uses a simpler value.

use std::collections::{HashMap, HashSet, VecDeque};

use airlift_air::edit::Replacements;
use airlift_air::ir::{FuncId, Function, Inst, Module, Op, Type, TypeId, Value};
use half::{bf16, f16};

use super::candidate::{Candidate, may_have_effect};
use super::places::{self, InstRef};

/// What takes the place of an instruction's value.
#[derive(Clone, Copy)]
pub(super) enum Substitute {
    Zero,
    One,
    /// The operand at this position, if it has the same type.
    Operand(usize),
    /// The first parameter of the same type.
    Parameter,
    /// The nearest value of the same type that it is computed from, as a pointer is from another by way of an integer.
    Source,
}

/// The stores and the calls that stay even when they are unused.
pub(super) fn effects(candidate: &Candidate) -> Vec<InstRef> {
    let module = &candidate.subject.module;
    places::instructions(module, |_, inst| may_have_effect(module, inst))
}

/// The instructions that have such a substitute.
pub(super) fn replaceable(candidate: &Candidate, with: Substitute) -> Vec<InstRef> {
    let module = &candidate.subject.module;
    places::instructions(module, |function, inst| match with {
        // An access through a null pointer is undefined.
        Substitute::Zero => !matches!(module.types[inst.ty], Type::Pointer(_)),
        Substitute::One => bits_of_one(module, inst.ty).is_some(),
        Substitute::Operand(position) => operand(module, function, inst, position).is_some(),
        Substitute::Parameter => parameter(function, inst.ty).is_some(),
        Substitute::Source => source(module, function, inst).is_some(),
    })
}

pub(super) fn substitute(candidate: &mut Candidate, places: &[InstRef], with: Substitute) {
    let module = &mut candidate.subject.module;
    let mut replacements: HashMap<FuncId, Replacements> = HashMap::new();
    for place in places {
        let function = &module.functions[place.function];
        let inst = &function.insts[place.inst];
        let ty = inst.ty;
        let value = match with {
            Substitute::Zero => Some(Value::Const(module.zero(ty))),
            Substitute::One => bits_of_one(module, ty).map(|bits| Value::Const(module.scalar(ty, bits))),
            Substitute::Operand(position) => operand(module, function, inst, position),
            Substitute::Parameter => parameter(function, ty),
            Substitute::Source => source(module, function, inst),
        };
        if let Some(value) = value {
            replacements.entry(place.function).or_default().insert(place.inst, value);
        }
    }
    for (function, replacements) in replacements {
        replacements.remove_from(&mut module.functions[function]);
    }
}

/// Deletes one instruction, and gives its uses `value`.
pub(super) fn replace(module: &mut Module, place: InstRef, value: Value) {
    let mut replacements = Replacements::default();
    replacements.insert(place.inst, value);
    replacements.remove_from(&mut module.functions[place.function]);
}

fn bits_of_one(module: &Module, ty: TypeId) -> Option<u64> {
    match module.types[ty] {
        Type::Int(_) => Some(1),
        Type::Half => Some(f16::ONE.to_bits().into()),
        Type::BFloat => Some(bf16::ONE.to_bits().into()),
        Type::Float => Some(1f32.to_bits().into()),
        _ => None,
    }
}

fn operand(module: &Module, function: &Function, inst: &Inst, position: usize) -> Option<Value> {
    inst.args.get(position).copied().filter(|&value| module.type_of(function, value) == inst.ty)
}

/// Searches the operands breadth first. It stops at phis, behind which a value may not reach the instruction.
fn source(module: &Module, function: &Function, inst: &Inst) -> Option<Value> {
    let mut seen = HashSet::new();
    let mut users = VecDeque::from([inst]);
    while let Some(user) = users.pop_front() {
        if matches!(user.op, Op::Phi(_)) {
            continue;
        }
        for &value in &user.args {
            match value {
                Value::Const(_) => {}
                _ if module.type_of(function, value) == inst.ty => return Some(value),
                Value::Inst(id) if seen.insert(id) => users.push_back(&function.insts[id]),
                Value::Inst(_) | Value::Param(_) => {}
            }
        }
    }
    None
}

fn parameter(function: &Function, ty: TypeId) -> Option<Value> {
    let position = function.params.iter().position(|param| param.ty == ty)?;
    Some(Value::Param(position as u32))
}
