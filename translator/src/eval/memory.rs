//! The bytes behind each object, and behind each variable once a program is laid out.

use std::collections::BTreeMap;

use airlift_abi::BufferRange;
use airlift_abi::binding::{self, SpecConstant};
use rustc_hash::FxHashMap;

use super::constants::Constants;
use super::outcome::Halt;
use crate::lir::{Access, Length, ObjectId, ObjectKind, Program, Storage, VariableId, ViewId};

/// All the buffers of a launch, as one run of bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DeviceMemory {
    /// The bytes. Each buffer must start at a multiple of 256, and have room to end at a multiple of 4.
    pub bytes: Vec<u8>,
    /// The part of them that is bound at each Metal index.
    pub bindings: BTreeMap<u32, BufferRange>,
    /// Each byte of private, workgroup and scratch memory until it is written.
    pub unwritten: u8,
}

impl DeviceMemory {
    /// The device address of the first byte.
    pub const ADDRESS: u64 = 0x7f_0000_0000;
}

/// A run of bytes that accesses have offsets into.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Area {
    /// What the descriptor of the buffer at a Metal index covers.
    Buffer(u32),
    /// All of [`DeviceMemory`].
    Device,
    AddressTable,
    Tables,
    Scratch,
    /// An object that lasts for one workgroup. The number is the thread whose copy it is, or 0 if it is shared.
    Object(ObjectId, usize),
    /// Likewise a variable.
    Variable(VariableId, usize),
}

/// The bytes that one thread accesses.
#[derive(Clone, Copy)]
pub(super) struct Span {
    area: Area,
    offset: u64,
    bytes: u32,
}

pub(super) struct Memory<'a> {
    program: &'a Program,
    device: &'a mut DeviceMemory,
    address_table: Vec<u8>,
    tables: Vec<u8>,
    scratch: Vec<u8>,
    /// Those of the current workgroup, each from its first access on.
    locals: FxHashMap<Area, Vec<u8>>,
    pub constants: Constants,
    pub read_out_of_bounds: bool,
    pub read_at_stray_address: bool,
}

impl<'a> Memory<'a> {
    pub fn new(program: &'a Program, device: &'a mut DeviceMemory, tables: &[u32], scratch_bytes: u64) -> Self {
        let address = |index| device.bindings.get(&index).map_or(0, |range| DeviceMemory::ADDRESS + range.offset);
        Self {
            program,
            address_table: (0..binding::BUFFER_COUNT).map(address).flat_map(u64::to_le_bytes).collect(),
            scratch: vec![device.unwritten; scratch_bytes as usize],
            device,
            tables: bytes_of(tables),
            locals: FxHashMap::default(),
            constants: Constants::default(),
            read_out_of_bounds: false,
            read_at_stray_address: false,
        }
    }

    pub fn begin_workgroup(&mut self, constants: Constants) {
        self.locals.clear();
        self.constants = constants;
    }

    /// What an access by byte offset reaches.
    pub fn of_access(&self, access: Access, offset: u64, thread: usize) -> Span {
        let bytes = u32::from(access.bytes);
        // An access promises to be aligned, and a layout relies on that. So one that is not gets the wrong bytes here too.
        let offset = offset & !u64::from(bytes - 1);
        let area = match self.program.memory.objects[access.object].kind {
            ObjectKind::Addresses => return Span::at_address(offset, bytes),
            ObjectKind::AddressTable => Area::AddressTable,
            ObjectKind::Buffer { index, .. } => Area::Buffer(index),
            ObjectKind::Private(_) => Area::Object(access.object, thread),
            ObjectKind::Shared | ObjectKind::SharedArgument(_) | ObjectKind::Exchange => Area::Object(access.object, 0),
            // The verifier allows no access to these.
            ObjectKind::Constant(_) | ObjectKind::Texture(_) | ObjectKind::Sampler(_) => Area::Object(access.object, 0),
        };
        Span { area, offset, bytes }
    }

    /// What an access by index reaches.
    pub fn of_view(&self, id: ViewId, index: u64, thread: usize) -> Span {
        let view = self.program.memory.views[id];
        let variable = self.program.memory.variable_of(id);
        let bytes = view.element.bytes();
        let area = match variable.storage {
            Storage::Physical { .. } => return Span::at_address(index, bytes),
            Storage::Buffer { binding: binding::ADDRESS_TABLE, .. } => Area::AddressTable,
            Storage::Buffer { binding: binding::TABLES, .. } => Area::Tables,
            Storage::Buffer { binding: binding::SCRATCH, .. } => Area::Scratch,
            Storage::Buffer { binding, .. } => Area::Buffer(binding),
            Storage::Workgroup(_) => Area::Variable(view.variable, 0),
            Storage::Private(_) => Area::Variable(view.variable, thread),
        };
        let member = variable.record.part(view.member).map_or(0, |member| member.offset);
        Span { area, offset: index * u64::from(variable.record.bytes()) + u64::from(member), bytes }
    }

    pub fn read(&mut self, span: Span) -> u128 {
        let mut value = [0; 16];
        match self.bytes(span) {
            Some(bytes) => value[..bytes.len()].copy_from_slice(bytes),
            None => {
                self.read_out_of_bounds = true;
                self.read_at_stray_address |= span.area == Area::Device;
            }
        }
        u128::from_le_bytes(value)
    }

    pub fn write(&mut self, span: Span, value: u128) -> Result<(), Halt> {
        let bytes = self.bytes(span).ok_or(Halt::WriteOutOfBounds)?;
        bytes.copy_from_slice(&value.to_le_bytes()[..bytes.len()]);
        Ok(())
    }

    /// `None` if the span is out of bounds.
    fn bytes(&mut self, span: Span) -> Option<&mut [u8]> {
        let Self { program, constants, .. } = self;
        let unwritten = self.device.unwritten;
        let area = match span.area {
            Area::Buffer(index) => {
                let range = self.device.bindings.get(&index)?;
                let start = range.offset.checked_sub(constants.get(SpecConstant::BufferLeftover(index)).into())?;
                let end = (range.offset + range.length).next_multiple_of(4);
                self.device.bytes.get_mut(start as usize..end as usize)?
            }
            Area::Device => &mut self.device.bytes,
            Area::AddressTable => &mut self.address_table,
            Area::Tables => &mut self.tables,
            Area::Scratch => &mut self.scratch,
            Area::Object(id, _) => {
                self.locals.entry(span.area).or_insert_with(|| new_object(program, constants, id, unwritten))
            }
            Area::Variable(id, _) => {
                self.locals.entry(span.area).or_insert_with(|| new_variable(program, constants, id, unwritten))
            }
        };
        area.get_mut(usize::try_from(span.offset).ok()?..)?.get_mut(..span.bytes as usize)
    }
}

impl Span {
    fn at_address(address: u64, bytes: u32) -> Self {
        Self { area: Area::Device, offset: address.wrapping_sub(DeviceMemory::ADDRESS), bytes }
    }
}

fn bytes_of(words: &[u32]) -> Vec<u8> {
    words.iter().copied().flat_map(u32::to_le_bytes).collect()
}

fn new_object(program: &Program, constants: &Constants, id: ObjectId, unwritten: u8) -> Vec<u8> {
    let object = &program.memory.objects[id];
    let bytes = match &object.kind {
        ObjectKind::Private(Some(contents)) => return contents.to_vec(),
        ObjectKind::SharedArgument(index) => constants.argument_units(*index) * Length::ARGUMENT_UNIT_BYTES as usize,
        ObjectKind::Exchange => 4 * constants.plane_words() * program.exchange_planes as usize,
        // An atomic operation on a byte takes the word around it, for which every layout has room.
        ObjectKind::Shared => object.bytes.next_multiple_of(4) as usize,
        _ => object.bytes as usize,
    };
    vec![unwritten; bytes]
}

fn new_variable(program: &Program, constants: &Constants, id: VariableId, unwritten: u8) -> Vec<u8> {
    let variable = &program.memory.variables[id];
    if let Some(words) = &variable.init {
        return bytes_of(words);
    }
    let length = match variable.storage {
        Storage::Private(length) | Storage::Workgroup(Length::Fixed(length)) => length as usize,
        Storage::Workgroup(Length::Argument { index, per_unit }) => constants.argument_units(index) * per_unit as usize,
        Storage::Workgroup(Length::PerThread(per_thread)) => constants.plane_words() * per_thread as usize,
        Storage::Buffer { .. } | Storage::Physical { .. } => 0,
    };
    vec![unwritten; length * variable.record.bytes() as usize]
}
