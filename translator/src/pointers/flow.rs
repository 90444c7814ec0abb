//! Follows the bytes of addresses through a function, regardless of order, until nothing changes.
//!
//! Each rule here either models an operation exactly, or hands its operands to [`Search::computed`], which is right
//! for any operation that touches no memory.

use std::rc::Rc;

use airlift_air::ir::{BinaryOp, CastOp, ConstantKind, Function, Inst, InstId, Module, Op, Type, TypeId, Value};
use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;

use super::memory::{Memory, Span};
use super::offsets::Offsets;
use super::ranges::{Ranges, Steps};
use super::siblings::have_one_source;
use super::slots::{Facts, Slot, Slots};
use super::targets::NUMBER;
use super::{Candidates, Objects, PointsTo, Targets, Values, constants, exposure, resolve};
use crate::error::{Error, Result};
use crate::lir::{ObjectId, ObjectKind};
use crate::simplify::address::{Displacement, is_offset_from_null, signed_constant};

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
    unknown: &'a PointsTo,
    values: Values,
    slots: Slots,
    ranges: Ranges<'a>,
    memory: Memory,
    /// In rising order.
    escaped: Vec<ObjectId>,
    /// Whether a buffer or texture may be given something that depends on an address, which a load can bring back.
    address_left: bool,
    /// Whether addresses can be anywhere but in values of pointer type. If not, nothing else needs facts.
    pub follows_numbers: bool,
    needs_addresses: Option<&'static str>,
    stores_handle: bool,
    steps: usize,
    changed: bool,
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
            insts: SecondaryMap::with_default(NUMBER.clone().into()),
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
        stores_handle: false,
        steps: 0,
        changed: false,
    };
    search.start(is_entry);
    let involves_pointers = |inst: &Inst| {
        with_pointers.contains(inst.ty)
            || (matches!(inst.op, Op::ICmp(_) | Op::Call(_) | Op::Load { .. } | Op::Store { .. })
                && inst.args.iter().any(|&arg| with_pointers.contains(module.type_of(function, arg))))
    };
    let relevant: Vec<(InstId, &Inst)> =
        function.instructions().filter(|(_, inst)| search.follows_numbers || involves_pointers(inst)).collect();
    for &(id, _) in &relevant {
        search.values.insts[id] = Facts::default();
    }
    // Instructions stand after their operands, so only phis and memory can lead back.
    let has_cycles = search.follows_numbers || relevant.iter().any(|(_, inst)| matches!(inst.op, Op::Phi(_)));
    loop {
        for &(id, inst) in &relevant {
            let facts = search.step(id, inst);
            search.changed |= search.values.insts[id].absorb(&facts);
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
    // No other module, and no host, would know the made-up address that stands for it here.
    if search.stores_handle {
        return Err(Error::unsupported("storing a texture or sampler argument to a buffer"));
    }
    Ok(Some(PointsTo {
        allocas: unknown.allocas.clone(),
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
        for id in constants::operands(self.function) {
            let is_number = matches!(module.constants[id].kind, ConstantKind::Bits(1..));
            if !is_number && !self.values.constants.contains_key(&id) {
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
        self.facts(value).merged()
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
                None => {
                    let mut vector = self.facts(args[0]);
                    vector.absorb(&self.facts(args[1]));
                    vector
                }
            },
            Op::ShuffleVector(mask) => self.shuffle(args, mask, inst.ty),
            Op::Binary(..) | Op::Cast(_) | Op::Gep { .. } | Op::FNeg | Op::FCmp(_) | Op::DynamicAlloca { .. } => {
                self.computed(args).into()
            }
        }
    }

    /// The result of an operation that is not modelled. Every address that goes into it escapes.
    pub fn computed(&mut self, operands: &[Value]) -> Targets {
        let mut result = Targets::number(false);
        for &operand in operands {
            let targets = self.targets(operand);
            result.absorb(&self.as_number(&targets));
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

    fn escape(&mut self, targets: &Targets) {
        for object in targets.objects() {
            if let Err(at) = self.escaped.binary_search(&object) {
                self.escaped.insert(at, object);
                self.changed = true;
            }
        }
    }

    fn has_buffer(&self, targets: &Targets) -> bool {
        targets.objects().any(|object| self.objects.is_buffer(object))
    }

    pub fn need_addresses(&mut self, reason: &'static str) {
        self.needs_addresses.get_or_insert(reason);
    }

    pub fn union(&self, values: &[Value]) -> Facts {
        let mut all = Facts::default();
        for &value in values {
            all.absorb(&self.facts(value));
        }
        all
    }

    fn element_pointer(&mut self, inst: &Inst, source: TypeId, in_bounds: bool) -> Targets {
        let Displacement { bytes, terms } = Displacement::of(self.module, source, &inst.args[1..]);
        let mut pointer = self.targets(inst.args[0]).moved(|offsets| offsets.plus(bytes));
        // Only the cells of variables have any use for bounds.
        let wants_bounds = self.follows_numbers && pointer.objects().any(|object| !self.objects.is_buffer(object));
        for &(index, stride) in &terms {
            let steps = if wants_bounds { self.ranges.of_index(index) } else { Steps::Any { multiple: 1 } };
            pointer = pointer.moved(|offsets| match steps {
                Steps::Either(counts) => {
                    let [one, other] = counts.map(|count| offsets.plus(count.wrapping_mul(stride as i64)));
                    one.join(other)
                }
                Steps::UpTo { multiple, most } => {
                    offsets.indexed(stride.wrapping_mul(multiple), most / multiple, in_bounds)
                }
                Steps::Any { multiple } => offsets.strided(stride.wrapping_mul(multiple)),
            });
            pointer.derived |= self.computed(&[index]).derived;
        }
        pointer.number |= is_offset_from_null(self.module, inst);
        pointer
    }

    /// An operation on scalars.
    fn arithmetic(&mut self, inst: &Inst) -> Targets {
        let first = self.targets(inst.args[0]);
        let second = inst.args.get(1).map(|&arg| self.targets(arg)).unwrap_or_default();
        let is_wide = self.module.types.scalar_bits(inst.ty) == Some(64);
        let mut both = first.clone();
        both.absorb(&second);
        // Where an address meets a number, that is often a small tag or a mask.
        let beside_address = match (first.has_address(), second.has_address()) {
            (true, false) => inst.args.get(1),
            (false, true) => inst.args.first(),
            _ => None,
        };
        let is_tag = beside_address.is_some_and(|&number| self.ranges.of_unsigned(number) < exposure::KNOWN_ALIGNMENT);
        match inst.op {
            _ if exposure::keeps_low_bits(self.module, inst, is_tag) && !both.scrambled => {
                Targets::number(both.derived)
            }
            // Facts only grow, so a difference must not be taken for an address while those of one side are missing.
            Op::Binary(BinaryOp::Sub, _) if first.is_undefined() || second.is_undefined() => Targets::default(),
            Op::Cast(CastOp::PtrToInt | CastOp::IntToPtr | CastOp::Trunc) if is_wide => first,
            Op::Cast(CastOp::PtrToInt | CastOp::Trunc) => first.anywhere(),
            Op::Binary(BinaryOp::Add | BinaryOp::Sub, _) if first.has_address() && !second.has_address() => {
                self.displaced(first, inst, inst.args[1])
            }
            Op::Binary(BinaryOp::Add, _) if second.has_address() && !first.has_address() => {
                self.displaced(second, inst, inst.args[0])
            }
            Op::Binary(BinaryOp::Sub, _)
                if exposure::is_known_address(&both) && self.are_in_one_object(&both, &inst.args) =>
            {
                Targets::number(false)
            }
            _ if exposure::changes_low_bits(self.module, inst, is_tag) && both.has_address() => {
                let address = if first.has_address() { first } else { second };
                Targets { number: address.number || address.null, ..address.anywhere() }
            }
            _ => self.computed(&inst.args),
        }
    }

    /// The sum or difference of an address and a number.
    fn displaced(&self, address: Targets, inst: &Inst, amount: Value) -> Targets {
        let number = address.number || address.null;
        match (signed_constant(self.module, amount), &inst.op) {
            (Some(bytes), Op::Binary(BinaryOp::Add, _)) => {
                Targets { number, ..address.moved(|offsets| offsets.plus(bytes)) }
            }
            (Some(bytes), _) => Targets { number, ..address.moved(|offsets| offsets.plus(bytes.wrapping_neg())) },
            // Unlike a `getelementptr`, integer arithmetic may lead to any object whose address is known.
            (None, _) => {
                let derived = address.derived || self.targets(amount).derived;
                Targets { number: number || derived, derived, strays: true, ..address.anywhere() }
            }
        }
    }

    fn compare(&mut self, args: &[Value]) -> Targets {
        let (left, right) = (self.targets(args[0]), self.targets(args[1]));
        let tests_for_null =
            |zero: &Targets, other: &Targets| *zero == Targets::null() && !other.scrambled && !other.strays;
        if tests_for_null(&left, &right) || tests_for_null(&right, &left) {
            return Targets::number(false);
        }
        let are_addresses = [&left, &right].iter().all(|side| side.has_address() && exposure::is_known_address(side));
        if are_addresses {
            let mut both = left.clone();
            both.absorb(&right);
            if both.places.len() > 1 && !self.are_in_one_object(&both, args) {
                // Enough comparisons tell the distance between two objects.
                self.escape(&both);
                if exposure::may_be_bound_twice(self.objects, left.objects(), right.objects()) {
                    self.need_addresses(exposure::COMPARED);
                }
            }
        } else if !left.is_undefined() && !right.is_undefined() {
            // Comparisons with numbers are enough to learn an address bit by bit.
            self.computed(args);
        }
        Targets::number(false)
    }

    /// Whether two addresses, which between them have these targets, always lie in the same object.
    fn are_in_one_object(&self, both: &Targets, pair: &[Value]) -> bool {
        (both.places.len() == 1 && !both.null) || have_one_source(self.function, pair[0], pair[1])
    }

    /// The offset of the member at `path`.
    fn offset_of(&self, mut ty: TypeId, path: &[u32]) -> u64 {
        let mut offset = 0u64;
        for &index in path {
            let Some((member, at)) = self.module.types.member(ty, index.into()) else { break };
            ty = member;
            offset = offset.saturating_add(at);
        }
        offset
    }

    /// The offset of an element, if its index is a constant and it is a slot.
    fn element_offset(&mut self, vector: Value, index: Value) -> Option<u64> {
        self.computed(&[index]);
        let slots = self.slots(self.type_of(vector));
        let index = usize::try_from(self.module.constants.bits(index)?).ok()?;
        slots.get(index).filter(|_| slots.len() > 1).map(|slot| slot.offset)
    }

    /// What each element of a vector may hold.
    fn any_element(&mut self, vector: Value) -> Targets {
        let ty = self.type_of(vector);
        let elements_are_slots = self.slots(ty).len() as u64 == self.module.types.member_count(ty);
        if elements_are_slots { self.targets(vector) } else { self.targets(vector).scramble() }
    }

    /// The value of type `ty` whose bytes lie in `whole` from `offset` on.
    fn part(&mut self, whole: Value, offset: u64, ty: TypeId) -> Facts {
        let (facts, from) = (self.facts(whole), self.slots(self.type_of(whole)));
        self.slots(ty).iter().map(|slot| facts.bytes(&from, slot.shifted(offset))).collect()
    }

    /// `whole`, with the bytes from `offset` on replaced by those of `part`.
    fn with_part(&mut self, whole: Value, offset: u64, part: Value) -> Facts {
        let (old, new) = (self.facts(whole), self.facts(part));
        let replaced: Vec<Slot> = self.slots(self.type_of(part)).iter().map(|slot| slot.shifted(offset)).collect();
        let slots = self.slots(self.type_of(whole));
        let each = |(index, &slot): (usize, &Slot)| {
            let mut targets = new.bytes(&replaced, slot);
            if !replaced.contains(&slot) {
                targets.absorb(old.slot(index));
            }
            targets
        };
        slots.iter().enumerate().map(each).collect()
    }

    fn shuffle(&mut self, args: &[Value], mask: &[Option<u32>], ty: TypeId) -> Facts {
        let from = self.type_of(args[0]);
        let count = self.module.types.member_count(from) as usize;
        if self.slots(from).len() != count || self.slots(ty).len() != mask.len() {
            return self.union(args).merged().scramble().into();
        }
        let sources = [self.facts(args[0]), self.facts(args[1])];
        let element = |index: u32| Some(sources.get(index as usize / count)?.slot(index as usize % count).clone());
        mask.iter().map(|index| index.and_then(element).unwrap_or_default()).collect()
    }

    /// The objects that an access through a pointer may reach.
    pub fn accessed(&mut self, pointer: Value) -> Candidates {
        let candidates = self.candidates(pointer);
        if candidates.objects().any(|object| object == ObjectId::ADDRESSES) {
            self.need_addresses(exposure::FROM_NUMBER);
        }
        candidates
    }

    fn candidates(&self, pointer: Value) -> Candidates {
        let Type::Pointer(space) = self.module.types[self.type_of(pointer)] else { return Candidates::default() };
        resolve(self.objects, &self.targets(pointer), space, &self.escaped, self.unknown.spaces_mix)
    }

    pub fn load(&mut self, pointer: Value, ty: TypeId) -> Facts {
        let from = self.accessed(pointer);
        if !self.follows_numbers {
            return NUMBER.clone().into();
        }
        self.slots(ty).iter().map(|&slot| self.read(&from, slot)).collect()
    }

    pub fn store(&mut self, value: Value, pointer: Value) {
        let to = self.accessed(pointer);
        if !self.follows_numbers {
            return;
        }
        let facts = self.facts(value);
        for (index, &slot) in self.slots(self.type_of(value)).iter().enumerate() {
            self.write(&to, slot, facts.slot(index));
        }
    }

    /// What a buffer or texture may hold.
    pub fn outside(&self) -> Targets {
        Targets::number(self.address_left)
    }

    /// Notes that a buffer or texture is given this.
    pub fn leave(&mut self, targets: &Targets) {
        self.escape(targets);
        if self.has_buffer(targets) {
            self.need_addresses(exposure::STORED);
        }
        self.stores_handle |= !targets.scrambled && targets.objects().any(|object| self.objects.is_handle(object));
        if targets.depends_on_address() && !self.address_left {
            self.address_left = true;
            self.changed = true;
        }
    }

    /// What the bytes at `slot` behind a pointer may hold.
    pub fn read(&mut self, from: &Candidates, slot: Slot) -> Targets {
        let mut found = Targets::default();
        for &(object, place) in &from.places {
            self.steps += 1 + self.memory.cost(object);
            if self.objects.is_buffer(object) || !self.follows_numbers {
                found.absorb(&self.outside());
            } else {
                found.absorb(&self.memory.read(object, span(place, slot)));
            }
        }
        found
    }

    pub fn write(&mut self, to: &Candidates, slot: Slot, targets: &Targets) {
        if !self.follows_numbers {
            return;
        }
        for &(object, place) in &to.places {
            self.steps += 1 + self.memory.cost(object);
            if self.objects.is_buffer(object) {
                self.leave(targets);
            } else {
                self.changed |= self.memory.write(object, span(place, slot), targets);
            }
        }
    }
}

fn span(offsets: Offsets, slot: Slot) -> Span {
    Span { start: offsets.plus(slot.offset as i64), length: slot.length }
}
