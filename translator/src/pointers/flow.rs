//! Follows pointers through a function and through memory, regardless of order.
//!
//! What memory holds is kept by [`Place`], so the fields of a staged struct stay apart. A place has
//! no bounds, so `s.counts[i]` would seem to meet `s.pointer`. Therefore integers and pointers meet
//! in memory only at equal or exact places. Elsewhere a pointer still takes the objects of a stored
//! integer, and a 64-bit integer, as which LLVM copies pointers, becomes [obscure](Targets::obscure).
//! A pointer that is obscure, or left without any object, may be any pointer that was ever stored.

use airlift_air::intrinsic::Intrinsic;
use airlift_air::ir::{
    AddressSpace, BinaryOp, CastOp, ConstId, ConstantKind, Function, Inst, InstId, Module, Op, Type, TypeId, Value,
};
use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Objects, Targets, exposure};
use crate::error::{Error, Result};
use crate::lir::{ObjectId, Place};
use crate::simplify::address::{Displacement, each_address};

const MAX_ROUNDS: usize = 256;
/// After these rounds a copy opens no new place. One that feeds itself, as a `memmove` can, would find one in each.
const EXACT_ROUNDS: usize = 16;
/// The most objects that one pointer may choose among.
const MAX_TARGETS: usize = 128;
/// The most places that are told apart in one object, or in one value.
const MAX_CELLS: usize = 512;

/// The result of the analysis for one function.
pub(crate) struct PointsTo {
    insts: SecondaryMap<InstId, Targets>,
    params: Vec<Targets>,
    constants: FxHashMap<ConstId, Targets>,
    plain: Targets,
    /// Why the function needs device addresses, if it does.
    pub needs_addresses: Option<&'static str>,
    /// Whether it compares pointers into different buffers, which the host may have bound to the same memory.
    pub compares_buffers: bool,
}

impl PointsTo {
    pub fn new(module: &Module, function: &Function, objects: &mut Objects, is_entry: bool) -> Result<Self> {
        let param = |index: usize| match objects.arguments.get(index).copied().flatten().filter(|_| is_entry) {
            Some(object) => Targets::at(object, Place::default()),
            None => Targets::plain(),
        };
        let found = Self {
            insts: SecondaryMap::with_capacity(function.insts.len()),
            params: (0..function.params.len()).map(param).collect(),
            constants: FxHashMap::default(),
            plain: Targets::plain(),
            needs_addresses: None,
            compares_buffers: false,
        };
        let mut search = Search {
            module,
            function,
            objects,
            found,
            with_pointers: types_with_pointers(module),
            cells: SecondaryMap::new(),
            stored: Targets::default(),
            spaces_mix: false,
            round: 0,
            settled: false,
            changed: false,
        };
        (0..function.params.len()).filter(|_| is_entry).for_each(|position| search.admit_handles(position));
        search.run()?;
        let stored_in_buffers = search.cells[ObjectId::ADDRESSES].first().map(|cell| &cell.targets);
        search.found.needs_addresses =
            exposure::reason(module, function, search.objects, &search.found, stored_in_buffers);
        search.found.compares_buffers = exposure::compares_buffers(function, search.objects, &search.found);
        Ok(search.found)
    }

    pub fn of(&self, value: Value) -> &Targets {
        match value {
            Value::Inst(id) => &self.insts[id],
            Value::Param(index) => &self.params[index as usize],
            Value::Const(id) => self.constants.get(&id).unwrap_or(&self.plain),
        }
    }
}

/// Bytes of an object.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Span {
    place: Place,
    length: u64,
    /// Whether they are accessed as a pointer.
    pointer: bool,
}

impl Span {
    const ANY: Self = Self { place: Place::ANYWHERE, length: 1, pointer: true };

    fn overlaps(self, other: Self) -> bool {
        self.place.may_overlap(self.length, other.place, other.length)
    }

    fn meets(self, other: Self) -> bool {
        let comparable = self.place == other.place || (self.place.step, other.place.step) == (0, 0);
        (comparable || (self.pointer && other.pointer)) && self.overlaps(other)
    }
}

#[derive(Clone)]
struct Cell {
    span: Span,
    targets: Targets,
}

struct Search<'a> {
    module: &'a Module,
    function: &'a Function,
    objects: &'a mut Objects,
    found: PointsTo,
    with_pointers: EntitySet<TypeId>,
    /// All buffers share the one cell of [`ObjectId::ADDRESSES`].
    cells: SecondaryMap<ObjectId, Vec<Cell>>,
    /// Everything that is stored anywhere.
    stored: Targets,
    spaces_mix: bool,
    round: usize,
    /// Whether the precise rules have found all that they can.
    settled: bool,
    changed: bool,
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

impl Search<'_> {
    /// An array of textures or samplers is a value that holds them, or the address of one.
    fn admit_handles(&mut self, position: usize) {
        let mut all = Targets::default();
        self.objects.handles(position).for_each(|handle| _ = all.insert(handle, Place::default()));
        match self.found.params[position].only() {
            _ if all.places.is_empty() => {}
            Some(holder) if all.objects().all(|handle| handle != holder) => self.write(holder, Span::ANY, &all),
            _ => self.found.params[position] = all,
        }
    }

    fn run(&mut self) -> Result<()> {
        let (mut through_numbers, mut has_phis) = (false, false);
        for (id, inst) in self.function.instructions() {
            match inst.op {
                Op::Alloca { ty, .. } => {
                    self.found.insts[id] = Targets::at(self.objects.alloca(self.module, ty)?, Place::default());
                }
                Op::Load { .. } => through_numbers |= self.with_pointers.contains(inst.ty),
                Op::Store { .. } => through_numbers |= self.with_pointers.contains(self.type_of(inst.args[0])),
                Op::Cast(CastOp::PtrToInt | CastOp::IntToPtr) => through_numbers = true,
                Op::Cast(CastOp::AddrSpaceCast) => self.spaces_mix = true,
                Op::Phi(_) => has_phis |= self.with_pointers.contains(inst.ty),
                _ => {}
            }
            for &arg in &inst.args {
                if let Value::Const(constant) = arg {
                    self.constant(constant)?;
                }
            }
        }
        for round in 0..MAX_ROUNDS {
            self.round = round;
            for (id, inst) in self.function.instructions() {
                if through_numbers || self.with_pointers.contains(inst.ty) {
                    let targets = self.step(inst);
                    self.changed |= self.found.insts[id].absorb(&targets);
                    if self.found.insts[id].places.len() > MAX_TARGETS {
                        return Err(Error::limit(format_args!("a pointer chooses among over {MAX_TARGETS} objects")));
                    }
                }
            }
            let again = std::mem::take(&mut self.changed) && (has_phis || through_numbers);
            if !again && (!through_numbers || std::mem::replace(&mut self.settled, true)) {
                return Ok(());
            }
        }
        Err(Error::limit(format_args!("following the pointers takes more than {MAX_ROUNDS} rounds")))
    }

    fn type_of(&self, value: Value) -> TypeId {
        self.module.type_of(self.function, value)
    }

    fn constant(&mut self, id: ConstId) -> Result<()> {
        let targets = match self.module.constants[id].kind {
            ConstantKind::Bits(1..) => return Ok(()),
            _ if self.found.constants.contains_key(&id) => return Ok(()),
            ConstantKind::Function(_) => return Err(Error::unsupported("a function pointer")),
            ConstantKind::Bits(0) | ConstantKind::Zero => Targets { null: true, ..Targets::default() },
            ConstantKind::Undef | ConstantKind::Poison => Targets::default(),
            ConstantKind::Global(_) => self.mentioned(id, Place::default())?,
            _ if self.with_pointers.contains(self.module.constants[id].ty) => {
                Targets { null: true, ..self.mentioned(id, Place::ANYWHERE)? }
            }
            _ => Targets { plain: true, ..self.mentioned(id, Place::ANYWHERE)? },
        };
        self.found.constants.insert(id, targets);
        Ok(())
    }

    /// The globals in a constant. Those that their initialisers mention become their contents.
    fn mentioned(&mut self, id: ConstId, place: Place) -> Result<Targets> {
        let (mut targets, mut work) = (Targets::default(), Vec::new());
        each_address(self.module, id, &mut |global| work.push(global));
        work.iter().for_each(|&global| _ = targets.insert(self.objects.of_global(global), place));
        while let Some(global) = work.pop() {
            self.objects.check_global(global)?;
            let (object, contents) = (self.objects.of_global(global), &self.module.globals[global]);
            let Some(init) = contents.init.filter(|_| self.with_pointers.contains(contents.ty)) else { continue };
            if self.cells[object].is_empty() {
                let mut held = Targets { null: true, ..Targets::default() };
                each_address(self.module, init, &mut |inner| {
                    held.insert(self.objects.of_global(inner), Place::ANYWHERE);
                    work.push(inner);
                });
                self.write(object, Span::ANY, &held);
            }
        }
        Ok(targets)
    }

    fn union(&self, values: &[Value]) -> Targets {
        let mut all = Targets::default();
        values.iter().for_each(|&value| _ = all.absorb(self.found.of(value)));
        all
    }

    fn step(&mut self, inst: &Inst) -> Targets {
        let (args, holds_pointer) = (&inst.args[..], self.with_pointers.contains(inst.ty));
        match &inst.op {
            Op::Alloca { .. } => Targets::default(),
            Op::Gep { source, .. } => {
                let Displacement { bytes, terms } = Displacement::of(self.module, *source, &args[1..]);
                let base = terms.iter().fold(self.found.of(args[0]).clone(), |base, term| base.advanced(0, term.1));
                base.advanced(bytes, 0)
            }
            Op::Select => self.union(&args[1..]),
            Op::Phi(_) | Op::Freeze | Op::ShuffleVector(_) => self.union(args),
            Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast) => self.union(args),
            Op::Cast(CastOp::PtrToInt) => Targets { exposed: true, ..self.union(args) },
            Op::Cast(CastOp::IntToPtr) => self.as_pointer(self.union(args), inst.ty, false),
            Op::InsertValue(_) if holds_pointer && !self.with_pointers.contains(self.type_of(args[1])) => {
                let mut whole = self.union(&args[..1]);
                whole.absorb(&self.among_numbers(&args[1..]));
                whole
            }
            Op::InsertValue(_) | Op::InsertElement => self.union(&args[..2]),
            Op::ExtractValue(_) if !holds_pointer && self.with_pointers.contains(self.type_of(args[0])) => {
                let whole = self.union(&args[..1]);
                if whole.exposed { Targets { plain: true, ..whole } } else { Targets::plain() }
            }
            Op::ExtractValue(_) | Op::ExtractElement => self.as_pointer(self.union(&args[..1]), inst.ty, false),
            Op::Load { .. } => self.load(args[0], inst.ty),
            Op::Store { .. } => {
                let value = self.found.of(args[0]).clone();
                self.spans(args[1], self.type_of(args[0])).iter().for_each(|&(to, span)| self.write(to, span, &value));
                Targets::default()
            }
            Op::Call(callee) => match self.module.functions[*callee].intrinsic {
                Some(Intrinsic::Memcpy | Intrinsic::Memmove) => {
                    self.copy(args[0], args[1], self.module.constants.bits(args[2]).unwrap_or(u32::MAX.into()));
                    Targets::default()
                }
                _ if holds_pointer => Targets { null: true, ..Targets::default() },
                _ => Targets { plain: true, ..self.among_numbers(args).advanced(0, 1) },
            },
            _ => self.arithmetic(inst),
        }
    }

    /// The addresses that are among these values as numbers.
    fn among_numbers(&self, values: &[Value]) -> Targets {
        let mut all = Targets::default();
        for &value in values.iter().filter(|&&value| !self.with_pointers.contains(self.type_of(value))) {
            all.absorb(&self.found.of(value).addresses());
        }
        all
    }

    fn arithmetic(&self, inst: &Inst) -> Targets {
        let mut derived = inst.args.iter().map(|&arg| self.found.of(arg)).filter(|targets| !targets.places.is_empty());
        match (&inst.op, derived.next(), derived.next()) {
            (_, None, _) | (Op::ICmp(_), ..) | (Op::Binary(BinaryOp::Sub, _), _, Some(_)) => Targets::plain(),
            _ if exposure::keeps_low_bits(self.module, inst) => Targets::plain(),
            (_, Some(only), None) => only.clone().advanced(0, 1),
            _ => self.union(&inst.args).advanced(0, 1),
        }
    }

    /// What `targets` can mean for a value of this type. With `lost`, it may be any stored pointer.
    fn as_pointer(&self, mut targets: Targets, ty: TypeId, lost: bool) -> Targets {
        let Type::Pointer(space) = self.module.types[ty] else { return targets };
        let class = |space| if space == AddressSpace::CONSTANT { AddressSpace::DEVICE } else { space };
        let fits = |object: ObjectId| self.spaces_mix || class(self.objects.table[object].space) == class(space);
        targets.places.retain(|place| fits(place.0));
        let unknown = self.settled && targets.places.is_empty() && (lost || targets.plain);
        if unknown || targets.obscure {
            self.stored.objects().filter(|&id| fits(id)).for_each(|id| _ = targets.insert(id, Place::ANYWHERE));
            targets.plain |= unknown;
        }
        if targets.plain && class(space) == AddressSpace::DEVICE {
            targets.insert(ObjectId::ADDRESSES, Place::ANYWHERE);
        }
        Targets { null: targets.null || targets.plain, plain: false, exposed: false, obscure: false, ..targets }
    }

    /// The bytes that an access touches: only its pointers, if its type has any.
    fn spans(&self, address: Value, ty: TypeId) -> SmallVec<[(ObjectId, Span); 2]> {
        let (types, pointer) = (&self.module.types, self.with_pointers.contains(ty));
        let (mut parts, mut work) = (SmallVec::<[(u64, u64); 2]>::new(), SmallVec::<[_; 4]>::from_slice(&[(ty, 0)]));
        while let Some((ty, offset)) = work.pop() {
            if !pointer || types.member_count(ty) == 0 || types.layout(ty).parts > MAX_CELLS as u64 {
                parts.push((offset, types.layout(ty).store_size));
                continue;
            }
            let members = (0..).map_while(|index| types.member(ty, index));
            work.extend(members.filter(|m| self.with_pointers.contains(m.0)).map(|(ty, at)| (ty, offset + at)));
        }
        let mut spans = SmallVec::new();
        for &(object, place) in &self.found.of(address).places {
            let span = |&(at, length): &(u64, u64)| Span { place: place.advanced(at as i64, 0), length, pointer };
            spans.extend(parts.iter().map(|part| (object, span(part))));
        }
        spans
    }

    fn load(&self, address: Value, ty: TypeId) -> Targets {
        let (mut value, mut lost) = (Targets::default(), false);
        for (object, span) in self.spans(address, ty) {
            if self.objects.is_buffer(object) {
                value.plain = true;
                let pooled = self.cells[ObjectId::ADDRESSES].iter().filter(|_| span.pointer);
                pooled.for_each(|cell| _ = value.absorb(&cell.targets));
                continue;
            }
            for cell in self.cells[object].iter().filter(|cell| cell.span.overlaps(span)) {
                if cell.span.meets(span) {
                    value.absorb(&cell.targets);
                    continue;
                }
                let has_address = cell.targets.obscure || !cell.targets.places.is_empty();
                lost |= cell.targets.plain || has_address;
                if span.pointer {
                    value.absorb(&cell.targets.addresses());
                } else {
                    value.obscure |= has_address && self.module.types.elements(ty).0 == TypeId::I64;
                }
            }
        }
        self.as_pointer(value, ty, lost)
    }

    fn write(&mut self, object: ObjectId, span: Span, targets: &Targets) {
        self.changed |= self.stored.absorb(targets);
        let (object, span) = match object {
            _ if self.objects.is_buffer(object) => (ObjectId::ADDRESSES, Span::ANY),
            _ if self.cells[object].len() >= MAX_CELLS && self.cells[object].iter().all(|cell| cell.span != span) => {
                (object, Span { pointer: !targets.places.is_empty(), ..Span::ANY })
            }
            _ => (object, span),
        };
        let cells = &mut self.cells[object];
        match cells.iter_mut().find(|cell| cell.span == span) {
            Some(cell) => self.changed |= cell.targets.absorb(targets),
            None => {
                cells.push(Cell { span, targets: targets.clone() });
                self.changed = true;
            }
        }
    }

    fn copy(&mut self, to: Value, from: Value, length: u64) {
        let destinations = self.found.of(to).places.clone();
        for (source, start) in self.found.of(from).places.clone() {
            let whole = Span { place: start, length, pointer: false };
            let cells = match self.objects.is_buffer(source) {
                true => vec![Cell { span: whole, targets: Targets::plain() }],
                false => self.cells[source].iter().filter(|cell| cell.span.overlaps(whole)).cloned().collect(),
            };
            for (cell, &(object, place)) in cells.iter().flat_map(|cell| destinations.iter().map(move |to| (cell, to)))
            {
                let distance = i64::from(cell.span.place.phase) - i64::from(start.phase);
                let place = match cell.span.place == start {
                    true if u64::from(start.step) >= length || cell.span == whole => place,
                    _ => place.advanced(0, start.step.into()).advanced(distance, cell.span.place.step.into()),
                };
                let mut span = Span { place, ..cell.span };
                if self.round >= EXACT_ROUNDS && self.cells[object].iter().all(|known| known.span != span) {
                    span.place = Place::ANYWHERE;
                }
                self.write(object, span, &cell.targets);
            }
        }
    }
}
