//! Cuts a computation at one value, through a buffer with an element for each thread.
//!
//! Deleting instructions seldom shortens a long chain: each link changes the values that the fault needs. So
//! [`observe`] stores a value in place of the kernel's results, which makes all that follows it dead code.
//! [`replace_by_constant`] and [`replace_by_load`] put in what the interpreter computed for a value, which does the
//! same to all that precedes it.
//!
//! ```text
//!     a = f(input)        observe c         a = f(input)       replace b       b = probe2[thread]
//!     b = g(a)           ---------->        b = g(a)          ---------->      c = faulty(b)
//!     c = faulty(b)                         c = faulty(b)                      probe1[thread] = c
//!     output = h(c)                         probe1[thread] = c
//! ```

use airdiff_case::Buffer;
use airdiff_interp::Settings;
use airlift_abi::Stage;
use airlift_air::entry::{Builtin, Role};
use airlift_air::intrinsic::Intrinsic;
use airlift_air::ir::{
    AddressSpace, BinaryOp, CastOp, ConstId, ConstantKind, Function, Inst, IntFlags, Module, Op, Type, TypeId, Value,
};

use super::candidate::{Candidate, DeadCode, threads};
use super::cursor::Cursor;
use super::places::{self, InstRef};
use super::signature::add_parameter;
use super::values::{self, Substitute};
use crate::Subject;
use crate::metadata::{free_buffer_indices, number, text};

/// The most values that are stored at once.
pub(super) const MOST_OBSERVED: usize = 48;
/// A larger grid is not probed, since each value takes an element for every thread.
const MOST_THREADS: u64 = 1 << 16;
/// What an output holds at first, so that storing a zero changes it.
const UNWRITTEN: u8 = 0xa5;

/// The values of the kernel that a buffer can hold.
pub(super) fn observable(Candidate { subject, .. }: &Candidate) -> Vec<InstRef> {
    match subject.entry.stage {
        Stage::Kernel => {}
        // Without a position in a grid, a thread has no element of its own.
        Stage::Vertex | Stage::Fragment => return Vec::new(),
    }
    let function = subject.entry.function;
    let instructions = subject.module.functions[function].instructions();
    let storable = instructions.filter(|(_, inst)| metal_name(&subject.module, inst.ty).is_some());
    storable.map(|(inst, _)| InstRef { function, inst }).collect()
}

/// The observable values that have operands, and so may be the end of a chain.
pub(super) fn computed(candidate: &Candidate) -> Vec<InstRef> {
    let mut places = observable(candidate);
    places.retain(|place| !place.get(&candidate.subject.module).args.is_empty());
    places
}

/// Stores these values, and no longer the kernel's own results.
pub(super) fn observe(candidate: &mut Candidate, observed: &[InstRef]) -> Option<()> {
    let module = &candidate.subject.module;
    let mut results = places::instructions(module, |function, inst| writes_buffer(module, function, inst));
    // An atomic whose own value is the only one to store must stay.
    if let [only] = observed {
        results.retain(|result| result != only);
    }
    store(candidate, observed)?;
    values::substitute(candidate, &results, Substitute::Zero);
    Some(())
}

/// Replaces a value by a constant: the one that the last thread to compute it got.
pub(super) fn replace_by_constant(candidate: &mut Candidate, &place: &InstRef, interp: &Settings) -> Option<()> {
    let bytes = record(candidate, place, interp)?;
    let module = &mut candidate.subject.module;
    let ty = place.get(module).ty;
    let mut by_thread = bytes.chunks(module.types.layout(ty).size as usize);
    let last_written = by_thread.rfind(|value| value.iter().any(|&byte| byte != UNWRITTEN))?;
    let constant = constant_from_bytes(module, ty, last_written);
    values::replace(module, place, Value::Const(constant));
    Some(())
}

/// Replaces a value by a load of what each thread computed.
pub(super) fn replace_by_load(candidate: &mut Candidate, &place: &InstRef, interp: &Settings) -> Option<()> {
    let bytes = record(candidate, place, interp)?;
    let ty = place.get(&candidate.subject.module).ty;
    let thread = thread_number(candidate)?;
    let buffer = add_buffer(candidate, ty, bytes)?;
    let module = &mut candidate.subject.module;
    let (stored, align) = stored_type(module, ty);
    let mut cursor = Cursor::after(module, place)?;
    let pointer = cursor.element(buffer.pointer, stored, thread);
    let mut value = cursor.insert(Op::Load { align, volatile: false }, stored, &[pointer]);
    if stored != ty {
        value = cursor.insert(Op::Cast(CastOp::Trunc), ty, &[value]);
    }
    values::replace(module, place, value);
    Some(())
}

/// Whether an instruction seems to write device memory. Its signature is guide enough, since the test judges the edit.
fn writes_buffer(module: &Module, function: &Function, inst: &Inst) -> bool {
    let space_of = |&value: &Value| match module.types[module.type_of(function, value)] {
        Type::Pointer(space) => Some(space),
        _ => None,
    };
    let written = match inst.op {
        Op::Store { .. } => space_of(&inst.args[1]),
        Op::Call(callee) => {
            let Some(intrinsic) = module.functions[callee].intrinsic else { return false };
            let writes = inst.ty == TypeId::VOID || matches!(intrinsic, Intrinsic::Atomic { .. });
            if writes { inst.args.iter().find_map(space_of) } else { None }
        }
        _ => None,
    };
    written == Some(AddressSpace::DEVICE)
}

/// What each thread last computed for a value.
fn record(candidate: &Candidate, place: InstRef, interp: &Settings) -> Option<Vec<u8>> {
    let mut recorder = candidate.clone();
    let index = store(&mut recorder, &[place])?;
    let outcome = recorder.finish(DeadCode::Keep)?.interpret(interp)?;
    Some(outcome.buffer(index)?.bytes().to_vec())
}

/// Stores values in a new buffer, and returns its index. Each value has an array of its own there, one after another.
fn store(candidate: &mut Candidate, places: &[InstRef]) -> Option<u32> {
    let [x, y, z] = threads(&candidate.case.launch).map(u64::from);
    let thread_count = (x * y).checked_mul(z).filter(|&count| count <= MOST_THREADS)?;
    let module = &candidate.subject.module;
    let widest = places.iter().map(|place| place.get(module).ty).max_by_key(|&ty| module.types.layout(ty).size)?;
    let array_bytes = thread_count * module.types.layout(widest).size;
    let thread = thread_number(candidate)?;
    let buffer = add_buffer(candidate, widest, vec![UNWRITTEN; array_bytes as usize * places.len()])?;

    let module = &mut candidate.subject.module;
    for (&place, position) in places.iter().zip(0..) {
        let ty = place.get(module).ty;
        let (stored, align) = stored_type(module, ty);
        let mut cursor = Cursor::after(module, place)?;
        let offset = cursor.constant(TypeId::I64, position * array_bytes);
        let array = cursor.element(buffer.pointer, TypeId::I8, offset);
        let mut value = Value::Inst(place.inst);
        if stored != ty {
            value = cursor.insert(Op::Cast(CastOp::ZExt), stored, &[value]);
        }
        let pointer = cursor.element(array, stored, thread);
        cursor.insert(Op::Store { align, volatile: false }, TypeId::VOID, &[value, pointer]);
    }
    Some(buffer.index)
}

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

/// The type in which a value lies in a buffer, and its alignment.
fn stored_type(module: &Module, ty: TypeId) -> (TypeId, u32) {
    let stored = if ty == TypeId::I1 { TypeId::I8 } else { ty };
    (stored, module.types.layout(stored).align as u32)
}

/// The scalar or vector that lies in a buffer as these bytes.
fn constant_from_bytes(module: &mut Module, ty: TypeId, bytes: &[u8]) -> ConstId {
    let (element, count) = module.types.elements(ty);
    let size = module.types.layout(element).size as usize;
    let mut members = Vec::new();
    for member in bytes.chunks(size).take(count as usize) {
        let mut word = [0; size_of::<u64>()];
        word[..member.len()].copy_from_slice(member);
        members.push(module.scalar(element, u64::from_le_bytes(word)));
    }
    if count == 1 { members[0] } else { module.constants.intern(ty, ConstantKind::Aggregate(members.into())) }
}

/// A buffer that has been added to the kernel and to its launch.
struct ProbeBuffer {
    index: u32,
    /// Its parameter.
    pointer: Value,
}

fn add_buffer(Candidate { subject, case }: &mut Candidate, element: TypeId, bytes: Vec<u8>) -> Option<ProbeBuffer> {
    let index = free_buffer_indices(&subject.entry, &case.launch).next()?;
    case.launch.buffers.insert(index, Buffer { bytes, ..Buffer::default() });

    let module = &mut subject.module;
    let type_name = metal_name(module, element)?;
    let layout = module.types.layout(element).clone();
    let mut description = vec![text("air.buffer")];
    // The index is followed by how many indices the argument takes.
    description.extend([text("air.location_index"), number(module, index), number(module, 1)]);
    description.push(text("air.read_write"));
    description.extend([text("air.address_space"), number(module, AddressSpace::DEVICE.0)]);
    description.extend([text("air.arg_type_size"), number(module, layout.size as u32)]);
    description.extend([text("air.arg_type_align_size"), number(module, layout.align as u32)]);
    description.extend([text("air.arg_type_name"), text(&type_name)]);
    description.extend([text("air.arg_name"), text(&format!("probe{index}"))]);
    let ty = module.types.intern(Type::Pointer(AddressSpace::DEVICE));
    Some(ProbeBuffer { index, pointer: add_parameter(subject, ty, description)? })
}

/// The position of the thread in the flattened grid, computed at the start of the kernel.
fn thread_number(Candidate { subject, case }: &mut Candidate) -> Option<Value> {
    let size = threads(&case.launch);
    // An axis with one thread adds nothing, and each instruction counts.
    let axes: Vec<usize> = (0..size.len()).filter(|&axis| size[axis] > 1).collect();
    let Some((&highest, lower)) = axes.split_last() else {
        return Some(Value::Const(subject.module.scalar(TypeId::I32, 0)));
    };
    let position = position_in_grid(subject, highest as u32 + 1)?;
    let kernel = subject.entry.function;
    if subject.module.type_of(&subject.module.functions[kernel], position) == TypeId::I32 {
        return Some(position);
    }

    let mut cursor = Cursor::at_start(&mut subject.module, kernel);
    let coordinate = |cursor: &mut Cursor<'_>, axis: usize| {
        let index = cursor.constant(TypeId::I32, axis as u64);
        cursor.insert(Op::ExtractElement, TypeId::I32, &[position, index])
    };
    let mut number = coordinate(&mut cursor, highest);
    for &axis in lower.iter().rev() {
        let offset = coordinate(&mut cursor, axis);
        let extent = cursor.constant(TypeId::I32, size[axis].into());
        let scaled = cursor.insert(Op::Binary(BinaryOp::Mul, IntFlags::NONE), TypeId::I32, &[number, extent]);
        number = cursor.insert(Op::Binary(BinaryOp::Add, IntFlags::NONE), TypeId::I32, &[scaled, offset]);
    }
    Some(number)
}

/// A parameter with at least this many 32-bit coordinates of the thread. It is added if the kernel has none.
fn position_in_grid(subject: &mut Subject, dimensions: u32) -> Option<Value> {
    let params = &subject.module.functions[subject.entry.function].params;
    let existing = params.iter().zip(&subject.entry.inputs).position(|(param, input)| {
        let (element, count) = subject.module.types.elements(param.ty);
        input.role == Role::Builtin(Builtin::ThreadPositionInGrid) && element == TypeId::I32 && count >= dimensions
    });
    if let Some(position) = existing {
        return Some(Value::Param(position as u32));
    }
    let ty = if dimensions == 1 { TypeId::I32 } else { subject.module.types.intern(Type::Vector(TypeId::I32, 3)) };
    let type_name = metal_name(&subject.module, ty)?;
    add_parameter(subject, ty, vec![text("air.thread_position_in_grid"), text("air.arg_type_name"), text(&type_name)])
}
