//! Cuts a computation at one value, through a buffer with an element for each thread.
//!
//! Deleting instructions seldom shortens a long chain: each link changes the values that the fault needs. So
//! [`observe`] stores a value in place of the kernel's results, which frees all that follows it, and [`feed`] and
//! [`fix`] replace a value by what the interpreter computed for it, which frees all that precedes it.

use std::collections::HashMap;

use airdiff_case::Buffer;
use airlift_abi::Stage;
use airlift_air::entry::{Builtin, Location, Role};
use airlift_air::intrinsic::Intrinsic;
use airlift_air::ir::{
    AddressSpace, BinaryOp, BlockId, CastOp, ConstantKind, FuncId, Inst, IntFlags, MdOperand, Module, Op, Type, TypeId,
    Value,
};

use super::signature::{add_parameter, number};
use super::{Candidate, Place, Reducer, program, threads, tidy};

/// The most values that are stored at once.
pub(super) const MOST_OBSERVED: usize = 48;
/// Metal's buffer indices.
const BUFFERS: u32 = 31;
const MOST_THREADS: u64 = 1 << 16;
/// What an output holds at first, so that storing a zero changes it.
const UNWRITTEN: u8 = 0xa5;

/// Metal's name for a type that a buffer can hold. A `bool` is stored as a byte.
fn metal_name(module: &Module, ty: TypeId) -> Option<String> {
    Some(match module.types[ty] {
        Type::Vector(element, count @ 2..=4) if element != TypeId::I1 => {
            format!("{}{count}", metal_name(module, element)?)
        }
        Type::Int(1 | 8) => "uchar".into(),
        Type::Int(16) => "ushort".into(),
        Type::Int(32) => "uint".into(),
        Type::Int(64) => "ulong".into(),
        Type::Half => "half".into(),
        Type::BFloat => "bfloat".into(),
        Type::Float => "float".into(),
        _ => return None,
    })
}

/// The values of the kernel that a buffer can hold.
pub(super) fn observable(Candidate { subject, .. }: &Candidate) -> Vec<Place> {
    let (module, entry) = (&subject.module, &subject.entry);
    let is_kernel = |function| entry.stage == Stage::Kernel && function == entry.function;
    program::places(module, |function, inst| is_kernel(function) && metal_name(module, inst.ty).is_some())
}

/// Those of them that are computed from something.
pub(super) fn sources(candidate: &Candidate) -> Vec<Place> {
    let functions = &candidate.subject.module.functions;
    observable(candidate).into_iter().filter(|&(function, id)| !functions[function].insts[id].args.is_empty()).collect()
}

/// Stores these values, and no longer the kernel's own results.
pub(super) fn observe(candidate: &mut Candidate, places: &[Place]) -> Option<()> {
    let module = &candidate.subject.module;
    let mut results = program::places(module, |function, inst| {
        let target = match inst.op {
            Op::Store { .. } => inst.args.get(1),
            Op::Call(callee) if writes_memory(module, callee) => inst.args.iter().find(|&&arg| {
                matches!(module.types[module.type_of(&module.functions[function], arg)], Type::Pointer(_))
            }),
            _ => None,
        };
        let target = target.map(|&pointer| module.type_of(&module.functions[function], pointer));
        target.is_some_and(|ty| module.types[ty] == Type::Pointer(AddressSpace::DEVICE))
    });
    // An atomic whose own value is the only one to store must stay.
    results.retain(|place| places != [*place]);
    store(candidate, places)?;
    program::substitute(candidate, &results, program::Substitute::Zero);
    Some(())
}

fn writes_memory(module: &Module, callee: FuncId) -> bool {
    let callee = &module.functions[callee];
    callee.intrinsic.is_some_and(|it| callee.result == TypeId::VOID || matches!(it, Intrinsic::Atomic { .. }))
}

/// Replaces a value by a constant: the one that the last thread to compute it got.
pub(super) fn fix(reducer: &Reducer<'_>, candidate: &mut Candidate, place: Place) -> Option<()> {
    let bytes = record(reducer, place)?;
    let module = &mut candidate.subject.module;
    let ty = module.functions[place.0].insts[place.1].ty;
    let (element, count) = module.types.elements(ty);
    let (stride, size) = (module.types.layout(ty).size as usize, module.types.layout(element).size as usize);
    let slot = bytes.chunks(stride).rfind(|slot| slot.iter().any(|&byte| byte != UNWRITTEN))?;
    let bits =
        slot.chunks(size).take(count as usize).map(|it| it.iter().rfold(0, |sum, &byte| sum << 8 | u64::from(byte)));
    let members: Box<[_]> = bits.map(|bits| module.scalar(element, bits)).collect();
    let constant = if count == 1 { members[0] } else { module.constants.intern(ty, ConstantKind::Aggregate(members)) };
    tidy::replace(&mut module.functions[place.0], &HashMap::from([(place.1, Value::Const(constant))]));
    Some(())
}

/// Replaces a value by a load of what each thread computed.
pub(super) fn feed(reducer: &Reducer<'_>, candidate: &mut Candidate, place: Place) -> Option<()> {
    let bytes = record(reducer, place)?;
    let ty = candidate.subject.module.functions[place.0].insts[place.1].ty;
    let thread = thread_number(candidate)?;
    let (_, buffer) = add_buffer(candidate, ty, bytes)?;
    let mut cursor = Cursor::after(&mut candidate.subject.module, place)?;
    let (stored, align) = stored_type(cursor.module, ty);
    let pointer = cursor.element(buffer, stored, thread);
    let mut value = cursor.add(Op::Load { align, volatile: false }, stored, &[pointer]);
    if stored != ty {
        value = cursor.add(Op::Cast(CastOp::Trunc), ty, &[value]);
    }
    tidy::replace(&mut candidate.subject.module.functions[place.0], &HashMap::from([(place.1, value)]));
    Some(())
}

/// What each thread last computed for a value.
fn record(reducer: &Reducer<'_>, place: Place) -> Option<Vec<u8>> {
    let mut recorder = reducer.best.clone();
    let index = store(&mut recorder, &[place])?;
    let outcome = reducer.interpret(&recorder.finish(false)?)?;
    Some(outcome.buffer(index)?.bytes().to_vec())
}

/// Stores values in a new buffer, and gives its index. Each has a stretch of its own.
fn store(candidate: &mut Candidate, places: &[Place]) -> Option<u32> {
    let count = threads(&candidate.case.launch).into_iter().try_fold(1u64, |all, n| all.checked_mul(n.into()));
    let count = count.filter(|&count| count <= MOST_THREADS)?;
    let module = &candidate.subject.module;
    let types: Vec<_> = places.iter().map(|&(function, id)| module.functions[function].insts[id].ty).collect();
    let widest = types.iter().copied().max_by_key(|&ty| module.types.layout(ty).size)?;
    let stretch = count * module.types.layout(widest).size;
    let thread = thread_number(candidate)?;
    let (index, buffer) = add_buffer(candidate, widest, vec![UNWRITTEN; stretch as usize * places.len()])?;
    for ((&place, ty), position) in places.iter().zip(types).zip(0..) {
        let mut cursor = Cursor::after(&mut candidate.subject.module, place)?;
        let (stored, align) = stored_type(cursor.module, ty);
        let (mut base, mut value) = (buffer, Value::Inst(place.1));
        if position > 0 {
            let offset = Value::Const(cursor.module.scalar(TypeId::I64, position * stretch));
            base = cursor.element(buffer, TypeId::I8, offset);
        }
        if stored != ty {
            value = cursor.add(Op::Cast(CastOp::ZExt), stored, &[value]);
        }
        let pointer = cursor.element(base, stored, thread);
        cursor.add(Op::Store { align, volatile: false }, TypeId::VOID, &[value, pointer]);
    }
    Some(index)
}

/// The type in which a value lies in a buffer, and its alignment.
fn stored_type(module: &Module, ty: TypeId) -> (TypeId, u32) {
    let stored = if ty == TypeId::I1 { TypeId::I8 } else { ty };
    (stored, module.types.layout(stored).align as u32)
}

fn text(text: &str) -> MdOperand {
    MdOperand::String(text.into())
}

fn add_buffer(Candidate { subject, case }: &mut Candidate, element: TypeId, bytes: Vec<u8>) -> Option<(u32, Value)> {
    let is_named = |index| {
        let names = |role: &Role| matches!(role, Role::Buffer(it) if it.resource.location == Location::Fixed(index));
        subject.entry.inputs.iter().any(|input| names(&input.role))
    };
    let index = (0..BUFFERS).find(|index| case.launch.binding(*index).is_none() && !is_named(*index))?;
    case.launch.buffers.insert(index, Buffer { bytes, ..Buffer::default() });
    let module = &mut subject.module;
    let (name, layout) = (metal_name(module, element)?, module.types.layout(element).clone());
    let mut description =
        vec![text("air.buffer"), text("air.location_index"), number(module, index), number(module, 1)];
    description.extend([text("air.read_write"), text("air.address_space"), number(module, AddressSpace::DEVICE.0)]);
    description.extend([text("air.arg_type_size"), number(module, layout.size as u32)]);
    description.extend([text("air.arg_type_align_size"), number(module, layout.align as u32)]);
    description.extend([text("air.arg_type_name"), text(&name), text("air.arg_name"), text(&format!("probe{index}"))]);
    let pointer = module.types.intern(Type::Pointer(AddressSpace::DEVICE));
    Some((index, add_parameter(subject, pointer, description)?))
}

/// The position of the thread in the flattened grid, computed at the start of the kernel.
fn thread_number(Candidate { subject, case }: &mut Candidate) -> Option<Value> {
    let (size, kernel) = (threads(&case.launch), subject.entry.function);
    let axes: Vec<_> = (0..3u32).filter(|&axis| size[axis as usize] > 1).collect();
    let Some(&last) = axes.last() else { return Some(Value::Const(subject.module.scalar(TypeId::I32, 0))) };
    let params = subject.module.functions[kernel].params.iter().zip(&subject.entry.inputs);
    let given =
        params.map(|(param, input)| (subject.module.types.elements(param.ty), input)).position(|(shape, input)| {
            input.role == Role::Builtin(Builtin::ThreadPositionInGrid) && shape.0 == TypeId::I32 && shape.1 > last
        });
    let position = match given {
        Some(position) => Value::Param(position as u32),
        None => {
            let ty = if last == 0 { TypeId::I32 } else { subject.module.types.intern(Type::Vector(TypeId::I32, 3)) };
            let name = metal_name(&subject.module, ty)?;
            add_parameter(
                subject,
                ty,
                vec![text("air.thread_position_in_grid"), text("air.arg_type_name"), text(&name)],
            )?
        }
    };
    if subject.module.type_of(&subject.module.functions[kernel], position) == TypeId::I32 {
        return Some(position);
    }
    let mut cursor = Cursor { module: &mut subject.module, function: kernel, block: BlockId::ENTRY, at: 0 };
    let mut sum = None;
    for &axis in axes.iter().rev() {
        let [lane, extent] =
            [axis, size[axis as usize]].map(|n| Value::Const(cursor.module.scalar(TypeId::I32, n.into())));
        let mut part = cursor.add(Op::ExtractElement, TypeId::I32, &[position, lane]);
        if let Some(higher) = sum {
            let scaled = cursor.add(Op::Binary(BinaryOp::Mul, IntFlags::NONE), TypeId::I32, &[higher, extent]);
            part = cursor.add(Op::Binary(BinaryOp::Add, IntFlags::NONE), TypeId::I32, &[scaled, part]);
        }
        sum = Some(part);
    }
    sum
}

/// A position at which instructions are inserted, one after another.
struct Cursor<'a> {
    module: &'a mut Module,
    function: FuncId,
    block: BlockId,
    at: usize,
}

impl<'a> Cursor<'a> {
    fn after(module: &'a mut Module, place: Place) -> Option<Self> {
        let (block, at) = program::after(module, place)?;
        Some(Self { module, function: place.0, block, at })
    }

    fn add(&mut self, op: Op, ty: TypeId, args: &[Value]) -> Value {
        let function = &mut self.module.functions[self.function];
        let id = function.insts.push(Inst::new(op, ty, args.iter().copied()));
        function.blocks[self.block].insts.insert(self.at, id);
        self.at += 1;
        Value::Inst(id)
    }

    fn element(&mut self, buffer: Value, source: TypeId, index: Value) -> Value {
        if self.module.constants.bits(index) == Some(0) {
            return buffer;
        }
        let pointer = self.module.types.intern(Type::Pointer(AddressSpace::DEVICE));
        self.add(Op::Gep { source, inbounds: true }, pointer, &[buffer, index])
    }
}
