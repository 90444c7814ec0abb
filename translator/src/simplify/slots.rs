//! Finds the thread-private objects whose every access is at a constant offset.
//!
//! Besides allocas, these are the writable globals of the constant address space, which the
//! prologue fills from function constants.

use airlift_air::intrinsic::Intrinsic;
use airlift_air::ir::{
    AddressSpace, ConstId, ConstantKind, FUNCTION_CONSTANT_SECTION, Function, Inst, InstId, Module, Op, TypeId, Value,
};
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::address::{Displacement, each_address};

/// The longest copy or fill, and the largest aggregate, that is cut into pieces.
pub(super) const MAX_BYTES: u64 = 8192;

pub(super) struct Candidate {
    pub ty: TypeId,
    /// What a global holds at first.
    pub init: Option<ConstId>,
    /// Whether all its accesses are known.
    pub known: bool,
}

#[derive(Default)]
pub(super) struct Candidates {
    pub objects: Vec<Candidate>,
    places: Places,
}

/// The object and offset of each pointer into a candidate.
#[derive(Default)]
struct Places {
    insts: SecondaryMap<InstId, Option<(usize, i64)>>,
    globals: FxHashMap<ConstId, usize>,
}

impl Places {
    fn get(&self, pointer: Value) -> Option<(usize, i64)> {
        match pointer {
            Value::Inst(id) => self.insts[id],
            Value::Const(id) if !self.globals.is_empty() => Some((*self.globals.get(&id)?, 0)),
            _ => None,
        }
    }
}

impl Candidates {
    pub fn find(module: &mut Module, function: &Function, with_globals: bool) -> Self {
        let mut found = Self::default();
        for id in module.globals.keys().filter(|_| with_globals) {
            let global = &module.globals[id];
            if global.space == AddressSpace::CONSTANT
                && !global.constant
                && global.section.as_deref() != Some(FUNCTION_CONSTANT_SECTION)
            {
                let object = found.add(global.ty, global.init);
                found.places.globals.insert(module.address_of(id), object);
            }
        }
        if !found.objects.is_empty() {
            let inits = module
                .globals
                .values()
                .filter(|global| !global.name.starts_with("llvm."))
                .filter_map(|global| global.init);
            inits.for_each(|init| found.escape_within(module, init));
        }
        for (id, inst) in function.instructions() {
            match inst.op {
                Op::Alloca { ty, .. } => found.places.insts[id] = Some((found.add(ty, None), 0)),
                Op::Gep { source, .. } if !found.objects.is_empty() => {
                    let Some((object, offset)) = found.place(inst.args[0]) else { continue };
                    match Displacement::of(module, source, &inst.args[1..]).constant() {
                        Some(bytes) => found.places.insts[id] = Some((object, (offset as i64).wrapping_add(bytes))),
                        None => found.objects[object].known = false,
                    }
                }
                _ => {}
            }
        }
        if found.objects.iter().any(|object| object.known) {
            function.instructions().for_each(|(_, inst)| found.check(module, function, inst));
            let returned = function.blocks.values().filter_map(|block| found.places.get(block.terminator.operand()?));
            returned.for_each(|(object, _)| found.objects[object].known = false);
        }
        found
    }

    pub fn is_empty(&self) -> bool {
        !self.objects.iter().any(|object| object.known)
    }

    /// The object and offset of a pointer into one whose accesses are all known.
    pub fn place(&self, pointer: Value) -> Option<(usize, u64)> {
        self.places
            .get(pointer)
            .filter(|(object, _)| self.objects[*object].known)
            .map(|(object, offset)| (object, offset as u64))
    }

    fn add(&mut self, ty: TypeId, init: Option<ConstId>) -> usize {
        self.objects.push(Candidate { ty, init, known: true });
        self.objects.len() - 1
    }

    fn escape_within(&mut self, module: &Module, constant: ConstId) {
        each_address(module, constant, &mut |global| {
            let own = self
                .places
                .globals
                .iter()
                .filter(|(id, _)| module.constants[**id].kind == ConstantKind::Global(global));
            own.for_each(|(_, &object)| self.objects[object].known = false);
        });
    }

    fn check(&mut self, module: &Module, function: &Function, inst: &Inst) {
        for (position, arg) in inst.args.iter().enumerate() {
            let Some((object, offset)) = self.places.get(*arg) else {
                if let Value::Const(id) = *arg
                    && !self.places.globals.is_empty()
                    && matches!(module.constants[id].kind, ConstantKind::Aggregate(_))
                {
                    self.escape_within(module, id);
                }
                continue;
            };
            let size = |ty| Some(module.types.layout(ty).store_size);
            let bytes = match (&inst.op, position) {
                (Op::Gep { .. }, _) => continue,
                (Op::Load { .. }, _) => size(inst.ty),
                (Op::Store { .. }, 1) => size(module.type_of(function, inst.args[0])),
                (Op::Call(callee), _) => match module.functions[*callee].intrinsic {
                    Some(Intrinsic::Memcpy | Intrinsic::Memmove) if !module.is_volatile_copy(inst) => {
                        module.constants.bits(inst.args[2])
                    }
                    Some(Intrinsic::Memset) => {
                        module.constants.bits(inst.args[1]).and(module.constants.bits(inst.args[2]))
                    }
                    _ => None,
                },
                _ => None,
            };
            let end = bytes
                .filter(|&bytes| bytes <= MAX_BYTES)
                .and_then(|bytes| u64::try_from(offset).ok()?.checked_add(bytes));
            self.objects[object].known &=
                end.is_some_and(|end| end <= module.types.layout(self.objects[object].ty).size);
        }
    }
}
