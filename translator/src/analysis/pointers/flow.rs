//! Follows the bytes of addresses through a function, regardless of order, until nothing changes.
//!
//! Each rule, here and in the modules beside this one, either models an operation exactly or hands its operands to
//! [`Search::computed`], which is right for any operation that touches no memory.

use std::rc::Rc;

use airlift_air::ir::{CastOp, ConstantKind, Function, Inst, InstId, Module, Op, Type, TypeId, Value};
use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;

use super::exposure::Exports;
use super::memory::{Memory, Span};
use super::offsets::Offsets;
use super::ranges::Ranges;
use super::slots::{Facts, Slot, Slots};
use super::targets::NUMBER;
use super::{PointsTo, Targets, Values, constants, exposure};
use crate::error::Result;
use crate::lir::{ObjectId, ObjectKind};
use crate::resources::Objects;
use crate::simplify::address::is_offset_from_null;

/// How many instructions and cells the analysis may visit, for each instruction of the budget.
const STEPS_PER_INSTRUCTION: usize = 16;

/// A function to analyse.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
    pub objects: &'a Objects,
    /// What holds without the analysis.
    pub unknown: &'a PointsTo,
    pub is_entry: bool,
}

pub(super) struct Search<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
    pub objects: &'a Objects,
    pub unknown: &'a PointsTo,
    values: Values,
    slots: Slots,
    pub ranges: Ranges<'a>,
    pub memory: Memory,
    /// In rising order.
    pub escaped: Vec<ObjectId>,
    /// Whether a buffer or texture may be given something that depends on an address, which a load can bring back.
    pub address_left: bool,
    /// Whether addresses can be anywhere but in values of pointer type. If not, nothing else needs facts.
    pub follows_numbers: bool,
    needs_addresses: Option<&'static str>,
    pub exports: Exports,
    pub steps: usize,
    pub changed: bool,
}

/// `None` if it takes more work than `budget` allows.
pub(super) fn analyse(subject: Subject, budget: usize) -> Result<Option<PointsTo>> {
    let Subject { module, function, objects, unknown, is_entry } = subject;
    let with_pointers = types_with_pointers(module);
    let mut search = Search {
        module,
        function,
        objects,
        unknown,
        values: Values {
            places: SecondaryMap::with_capacity(function.insts.len()),
            of_insts: Vec::new(),
            params: Vec::new(),
            constants: FxHashMap::default(),
        },
        slots: Slots::default(),
        ranges: Ranges::new(module, function),
        memory: Memory::default(),
        escaped: Vec::new(),
        address_left: false,
        follows_numbers: follows_numbers(subject, &with_pointers),
        needs_addresses: None,
        exports: Exports::default(),
        steps: 0,
        changed: false,
    };
    search.start(is_entry);
    let involves_pointers = |inst: &Inst| {
        with_pointers.contains(inst.ty)
            || (matches!(inst.op, Op::ICmp(_) | Op::Call(_) | Op::Load { .. } | Op::Store { .. })
                && inst.args.iter().any(|&arg| with_pointers.contains(module.type_of(function, arg))))
    };
    // Where addresses stay in pointers, nothing but a pointer has facts, and its other uses need only one look.
    let (carriers, users): (Vec<_>, Vec<_>) = function
        .instructions()
        .filter(|(_, inst)| search.follows_numbers || involves_pointers(inst))
        .partition(|(_, inst)| search.follows_numbers || with_pointers.contains(inst.ty));
    for (place, &(id, _)) in (0..).zip(&carriers) {
        search.values.places[id] = Some(place);
    }
    search.values.of_insts.resize_with(carriers.len(), Facts::default);
    // Instructions stand after their operands, so only phis and memory can lead back.
    let has_cycles = search.follows_numbers || carriers.iter().any(|(_, inst)| matches!(inst.op, Op::Phi(_)));
    loop {
        // Only the last round has all the facts that these depend on.
        search.needs_addresses = None;
        search.exports = Exports::default();
        for (place, &(id, inst)) in carriers.iter().enumerate() {
            let facts = search.step(id, inst);
            search.changed |= search.values.of_insts[place].absorb(&facts);
            search.steps += 1 + facts.slot(0).places.len();
            if search.steps + search.ranges.steps > budget.saturating_mul(STEPS_PER_INSTRUCTION) {
                return Ok(None);
            }
        }
        for operand in function.blocks.values().filter_map(|block| block.terminator.operand()) {
            search.computed(&[operand]);
        }
        if !(std::mem::take(&mut search.changed) && has_cycles) {
            break;
        }
    }
    for (id, inst) in users {
        search.step(id, inst);
    }
    search.exports.check()?;
    Ok(Some(PointsTo {
        allocas: unknown.allocas.clone(),
        constants: unknown.constants.clone(),
        values: Some(search.values),
        escaped: search.escaped,
        spaces_mix: unknown.spaces_mix,
        needs_addresses: search.needs_addresses,
    }))
}

fn types_with_pointers(module: &Module) -> EntitySet<TypeId> {
    let mut set = EntitySet::new();
    for (id, ty) in module.types.iter() {
        let holds = match ty {
            Type::Pointer(_) => true,
            Type::Vector(element, _) | Type::Array(element, _) => set.contains(*element),
            Type::Struct { fields, .. } => fields.iter().any(|&field| set.contains(field)),
            _ => false,
        };
        if holds {
            set.insert(id);
        }
    }
    set
}

/// Whether an address can get into memory or into a number, or a pointer can come from either.
fn follows_numbers(subject: Subject, with_pointers: &EntitySet<TypeId>) -> bool {
    let Subject { module, function, objects, unknown, .. } = subject;
    unknown.escaped.iter().any(|&object| objects.starts_with_addresses(object))
        || function.instructions().any(|(_, inst)| match inst.op {
            Op::Load { .. } => with_pointers.contains(inst.ty),
            Op::Store { .. } => with_pointers.contains(module.type_of(function, inst.args[0])),
            Op::Cast(CastOp::PtrToInt | CastOp::IntToPtr) => true,
            Op::Gep { .. } => is_offset_from_null(module, inst),
            Op::InsertValue(_) | Op::InsertElement => with_pointers.contains(inst.ty),
            Op::ExtractValue(_) | Op::ExtractElement => with_pointers.contains(module.type_of(function, inst.args[0])),
            _ => false,
        })
}

impl Search<'_> {
    /// Gives parameters, constants and the first contents of memory their facts.
    fn start(&mut self, is_entry: bool) {
        let (module, objects) = (self.module, self.objects);
        if is_entry {
            self.values.params = (0..self.function.params.len()).map(|position| self.argument(position)).collect();
        }
        for &id in &self.unknown.constants {
            let matters = self.follows_numbers || !matches!(module.constants[id].kind, ConstantKind::Bits(1..));
            if matters {
                let slots = self.slots.of(module, module.constants[id].ty);
                self.values
                    .constants
                    .insert(id, constants::in_slots(module, objects, id, &slots).into_iter().collect());
            }
        }
        if !self.follows_numbers {
            return;
        }
        for (id, global) in &module.globals {
            let object = objects.of_global(id);
            if self.unknown.escaped.binary_search(&object).is_err() {
                continue;
            }
            if let ObjectKind::Constant(_) = objects.table[object].kind {
                self.memory.write(object, Span::EVERYTHING, &NUMBER);
            } else if let Some(init) = global.init {
                constants::contents(module, objects, init, |span, held| _ = self.memory.write(object, span, &held));
            }
        }
    }

    /// An array of textures or samplers is a value that holds them, or the address of one.
    fn argument(&mut self, position: usize) -> Facts {
        let Some(object) = self.objects.arguments[position] else { return NUMBER.clone().into() };
        let mut handles = Targets::default();
        for handle in self.objects.handles(position) {
            handles.absorb(&Targets::at(handle, Offsets::default()));
        }
        if handles.objects().any(|handle| handle == object) {
            return handles.into();
        }
        self.memory.write(object, Span { start: Offsets::default().strided(8), length: 8 }, &handles);
        Targets::at(object, Offsets::default()).into()
    }

    pub fn type_of(&self, value: Value) -> TypeId {
        self.module.type_of(self.function, value)
    }

    pub fn facts(&self, value: Value) -> Facts {
        self.values.of(value).map_or_else(|| NUMBER.clone().into(), Facts::clone)
    }

    /// What holds for every slot of a value.
    pub fn targets(&self, value: Value) -> Targets {
        self.values.of(value).map_or_else(|| NUMBER.clone(), Facts::merged)
    }

    pub fn slots(&mut self, ty: TypeId) -> Rc<[Slot]> {
        self.slots.of(self.module, ty)
    }

    fn step(&mut self, id: InstId, inst: &Inst) -> Facts {
        let args = &inst.args[..];
        let is_scalar = self.module.types.member_count(inst.ty) == 0;
        match &inst.op {
            Op::Alloca { .. } => {
                self.unknown.allocas[id].into_iter().map(|it| Targets::at(it, Offsets::default())).collect()
            }
            &Op::Gep { source, inbounds } if is_scalar => self.element_pointer(inst, source, inbounds).into(),
            Op::Phi(_) => self.union(args),
            Op::Freeze => {
                // Even if the operand is undefined, the result is not.
                let mut frozen = self.facts(args[0]);
                frozen.absorb(&Targets::null().into());
                frozen
            }
            Op::Select => {
                self.computed(&args[..1]);
                self.union(&args[1..])
            }
            Op::Load { .. } => self.load(args[0], inst.ty),
            Op::Store { .. } => {
                self.store(args[0], args[1]);
                Facts::default()
            }
            Op::Call(callee) => self.call(*callee, inst),
            Op::ICmp(_) => self.compare(args).into(),
            Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast) => self.part(args[0], 0, inst.ty),
            Op::Binary(..) | Op::Cast(_) if is_scalar => self.arithmetic(inst).into(),
            Op::ExtractValue(path) => self.part(args[0], self.offset_of(self.type_of(args[0]), path), inst.ty),
            Op::InsertValue(path) => self.with_part(args[0], self.offset_of(inst.ty, path), args[1]),
            Op::ExtractElement => match self.element_offset(args[0], args[1]) {
                Some(offset) => self.part(args[0], offset, inst.ty),
                None => self.any_element(args[0]).into(),
            },
            Op::InsertElement => match self.element_offset(args[0], args[2]) {
                Some(offset) => self.with_part(args[0], offset, args[1]),
                None => self.with_any_element(args[0], args[1]),
            },
            Op::ShuffleVector(mask) => self.shuffle(args, mask, inst.ty),
            Op::Binary(..) | Op::Cast(_) | Op::Gep { .. } | Op::FNeg | Op::FCmp(_) | Op::DynamicAlloca { .. } => {
                self.computed(args).into()
            }
        }
    }

    /// The result of an operation that is not modelled. Every address that goes into it escapes.
    pub fn computed(&mut self, operands: &[Value]) -> Targets {
        let mut result = Targets::constant();
        for &operand in operands {
            if let Some(targets) = self.values.of(operand).map(Facts::merged) {
                result.derived |= self.as_number(&targets).derived;
                result.resident |= targets.resident;
            } else {
                result.resident = true;
            }
        }
        result
    }

    /// [`Self::computed`], for what no value stands for.
    pub fn as_number(&mut self, targets: &Targets) -> Targets {
        self.escape(targets);
        if self.has_buffer(targets) {
            self.need_addresses(exposure::AS_NUMBER);
        }
        Targets::number(targets.depends_on_address())
    }

    pub fn escape(&mut self, targets: &Targets) {
        for object in targets.objects() {
            if let Err(at) = self.escaped.binary_search(&object) {
                self.escaped.insert(at, object);
                self.changed = true;
            }
        }
    }

    pub fn has_buffer(&self, targets: &Targets) -> bool {
        targets.objects().any(|object| self.objects.is_buffer(object))
    }

    pub fn need_addresses(&mut self, reason: &'static str) {
        self.needs_addresses.get_or_insert(reason);
    }

    pub fn union(&self, values: &[Value]) -> Facts {
        let mut all = Facts::default();
        for &value in values {
            match self.values.of(value) {
                Some(facts) => all.absorb(facts),
                None => all.absorb(&NUMBER.clone().into()),
            };
        }
        all
    }
}
