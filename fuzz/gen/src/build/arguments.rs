//! Buffer arguments with their data: general ones, the inputs and outputs of each thread, and uniform parameters.

use airdiff_case::Buffer;
use airlift_air::ir::{AddressSpace, Param, TypeId, Value};

use crate::features::Feature;
use crate::range::Range;
use crate::state::{Access, Argument, BufferArgument, Generator, Operand, Stream};

/// The words of the buffer of uniform parameters.
const PARAMETERS: u32 = 4;
/// How many inputs a kernel has at most.
const MAX_INPUTS: usize = 8;
/// An input has this many elements more than there are threads, so that a second load can get another value.
const INPUT_SLACK: u32 = 3;
/// What an output holds before the kernel writes it.
const UNWRITTEN: u8 = 0x3c;

/// A buffer argument that the launch binds.
pub(crate) struct BoundBuffer {
    /// The parameter.
    pub base: Value,
    /// Its Metal index.
    pub index: u32,
    /// The offset in bytes that it is bound at.
    pub offset: u32,
}

impl Generator<'_> {
    /// Adds a parameter to the kernel.
    pub fn add_argument(&mut self, ty: TypeId, argument: Argument) -> Value {
        let no_alias = matches!(argument, Argument::Buffer(_)) && (self.rng.one_in(2) || !self.device_addresses);
        self.body.function.params.push(Param { no_alias, ..Param::new(ty) });
        self.interface.arguments.push(argument);
        Value::Param(self.interface.arguments.len() as u32 - 1)
    }

    /// Adds a buffer parameter, and binds nothing to it.
    pub fn add_buffer_argument(&mut self, argument: BufferArgument) -> Value {
        let ty = self.pointer_type(argument.space);
        self.add_argument(ty, Argument::Buffer(argument))
    }

    /// Binds `count` elements of random data at a Metal index, and returns the offset of the first.
    pub fn bind(&mut self, index: u32, element: TypeId, count: u32, range: Range) -> u32 {
        let skipped = if self.has(Feature::BufferOffsets) { self.rng.pick(&[0, 1, 1, 2, 3, 5, 67]) } else { 0 };
        let offset = skipped * self.size_of(element);
        let bytes = self.buffer_data(element, skipped + count, range);
        self.interface.launch.buffers.insert(index, Buffer { bytes, offset: offset.into(), pointers: Vec::new() });
        offset
    }

    /// A new bound buffer in `device` memory or, if it is only read, perhaps in `constant` memory.
    pub fn add_buffer(&mut self, element: TypeId, count: u32, range: Range, access: Access) -> BoundBuffer {
        let is_constant = access == Access::Read && self.rng.one_in(3);
        let space = if is_constant { AddressSpace::CONSTANT } else { AddressSpace::DEVICE };
        self.add_buffer_in(space, element, count, range, access)
    }

    /// A new bound buffer of `count` elements.
    pub fn add_buffer_in(
        &mut self,
        space: AddressSpace,
        element: TypeId,
        count: u32,
        range: Range,
        access: Access,
    ) -> BoundBuffer {
        let index = self.interface.next_index();
        let offset = self.bind(index, element, count, range);
        let base = self.add_buffer_argument(BufferArgument::new(index, space, element, access));
        BoundBuffer { base, index, offset }
    }

    fn add_stream(&mut self, ty: TypeId, count: u32, range: Range, access: Access) -> Stream {
        let BoundBuffer { base, index, .. } = self.add_buffer(ty, count, range, access);
        let id = self.thread_id();
        let own = self.in_prologue(|this| this.row_address(ty, base, id, 1));
        Stream { ty, range, index, own }
    }

    /// Loads this thread's element of an input, unless that needs a buffer too many.
    pub fn read_input(&mut self, ty: TypeId, limit: Range) -> Option<Operand> {
        let range = if self.is_float(ty) { self.random_range(limit) } else { Range::BITS };
        let address = match self.interface.inputs.iter().find(|input| input.ty == ty && input.range == range) {
            Some(&known) => self.advance(ty, known.own, self.rng.range(0..=INPUT_SLACK)),
            None if self.interface.has_room_for_buffers() && self.interface.inputs.len() < MAX_INPUTS => {
                let input = self.add_stream(ty, self.interface.threads() + INPUT_SLACK, range, Access::Read);
                self.interface.inputs.push(input);
                input.own
            }
            None => return None,
        };
        Some(Operand::new(self.load(ty, address), range))
    }

    /// Loads a word that is the same for every thread.
    pub fn read_parameter(&mut self) -> Value {
        let base = match self.interface.parameters {
            Some(base) => base,
            None => self.add_buffer_in(AddressSpace::CONSTANT, TypeId::I32, PARAMETERS, Range::BITS, Access::Read).base,
        };
        self.interface.parameters = Some(base);
        let address = self.advance(TypeId::I32, base, self.rng.range(0..PARAMETERS));
        self.load(TypeId::I32, address)
    }

    /// The address of a scalar of the output that this thread and this store alone write.
    pub fn output_slot(&mut self, ty: TypeId) -> Value {
        let output = match self.interface.outputs.iter().find(|output| output.ty == ty) {
            Some(&known) => known,
            None => {
                let output = self.add_stream(ty, 0, Range::SMALL, Access::ReadWrite);
                self.interface.outputs.push(output);
                output
            }
        };
        // Each type has one output buffer, and each slot adds an element for every thread at its end.
        let size = self.size_of(ty) as usize;
        let threads = self.interface.threads() as usize;
        let buffer = self.interface.launch.buffers.entry(output.index).or_default();
        let taken = (buffer.bytes.len() - buffer.offset as usize) / size;
        buffer.bytes.resize(buffer.bytes.len() + size * threads, UNWRITTEN);
        self.advance(ty, output.own, taken as u32)
    }
}
