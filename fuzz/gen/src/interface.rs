//! The kernel's arguments and its launch, both of which grow as statements ask for them.

use airdiff_case::{Buffer, Grid, Launch};
use airlift_air::entry::Builtin;
use airlift_air::ir::{AddressSpace, ConstId, ConstantKind, Op, Param, TypeId, Value};

use crate::builder::Generator;
use crate::range::Range;
use crate::rng::FuzzRng;
use crate::stmt::{FunctionConstant, SharedCells};
use crate::values::Datum;
use crate::{Feature, Features};

/// Metal's buffer indices.
const BUFFER_COUNT: u32 = 31;
/// Optional buffers stop here, which leaves indices for those that a kernel cannot do without.
const OPTIONAL_BUFFERS: u32 = 18;
/// The threadgroup memory that a kernel takes at most.
const THREADGROUP_BYTES: u32 = 12 << 10;
/// The words of the buffer of uniform parameters.
const PARAMETERS: u32 = 4;
/// An input has this many elements more than there are threads.
const INPUT_SLACK: u32 = 3;

/// What the metadata says about a parameter.
#[derive(Clone)]
pub(crate) enum Argument {
    Buffer(BufferArgument),
    Builtin(Builtin),
}

#[derive(Clone)]
pub(crate) struct BufferArgument {
    pub index: u32,
    pub space: AddressSpace,
    pub element: TypeId,
    pub writable: bool,
    /// The global that says whether an optional argument exists.
    pub gate: Option<ConstId>,
    /// In an argument buffer, what the pointers point to.
    pub pointee: Option<TypeId>,
}

/// A buffer with an element for each thread.
#[derive(Clone, Copy)]
struct Stream {
    ty: TypeId,
    range: Range,
    index: u32,
    /// This thread's element.
    own: Value,
}

pub(crate) struct Interface {
    pub launch: Launch,
    pub arguments: Vec<Argument>,
    pub constants: Vec<FunctionConstant>,
    pub cells: Vec<SharedCells>,
    /// Whether every simdgroup has all of its lanes, and keeps them.
    pub whole_simdgroups: bool,
    /// Whether the threads of a threadgroup have consecutive ids.
    pub group_major: bool,
    dimensions: u32,
    groups: [u32; 3],
    buffers: u32,
    first_index: u32,
    threadgroup_bytes: u32,
    id: Option<Value>,
    parameters: Option<Value>,
    inputs: Vec<Stream>,
    outputs: Vec<Stream>,
}

impl Interface {
    pub fn new(rng: &FuzzRng<'_>, features: Features, simd_width: u32) -> Self {
        let whole_simdgroups = features.has(Feature::Matrices) || features.has(Feature::AsyncCopies);
        let dimensions = if features.has(Feature::Dimensions) { rng.range(2..=3) } else { 1 };
        let cooperates = [Feature::Simd, Feature::Quads, Feature::Barriers].into_iter().any(|it| features.has(it));
        let size = match (dimensions, whole_simdgroups) {
            (1, true) => [simd_width * rng.range(1..=2), 1, 1],
            (2, true) => [simd_width / 2, 2 * rng.range(1..=2), 1],
            (_, true) => [simd_width / 4, 2, 2 * rng.range(1..=2)],
            (1, false) if cooperates => [rng.pick(&[5, 24, 32, 33, 40, 64, 70]), 1, 1],
            (1, false) => [rng.pick(&[1, 4, 7, 8, 16, 32]), 1, 1],
            (2, false) => [rng.pick(&[2, 5, 8, 11]), rng.range(2..=4), 1],
            (_, false) => [rng.range(2..=5), rng.range(1..=3), rng.range(2..=3)],
        };
        let mut groups = [1; 3];
        groups[rng.range(0..dimensions) as usize] = rng.range(1..=3);
        if size.iter().product::<u32>() <= 16 {
            groups[rng.range(0..dimensions) as usize] += 1;
        }
        let grid = if features.has(Feature::RaggedGrids) && !whole_simdgroups {
            Grid::Threads([0, 1, 2].map(|axis| groups[axis] * size[axis] - rng.range(0..size[axis])))
        } else {
            Grid::Threadgroups(groups)
        };
        Self {
            launch: Launch::new(grid, size),
            arguments: Vec::new(),
            constants: Vec::new(),
            cells: Vec::new(),
            whole_simdgroups,
            group_major: dimensions == 1 || rng.one_in(2),
            dimensions,
            groups,
            buffers: 0,
            first_index: rng.pick(&[0, 0, 0, 7, 27]),
            threadgroup_bytes: 0,
            id: None,
            parameters: None,
            inputs: Vec::new(),
            outputs: Vec::new(),
        }
    }

    /// The threads of a threadgroup that no edge cuts.
    pub fn group_size(&self) -> u32 {
        self.launch.threads_per_threadgroup.iter().product()
    }

    /// Every thread's id is below this.
    pub fn threads(&self) -> u32 {
        self.group_size() * self.groups.iter().product::<u32>()
    }

    /// Whether a statement may add up to three buffers.
    pub fn has_room(&self) -> bool {
        self.buffers < OPTIONAL_BUFFERS
    }

    pub fn next_index(&mut self) -> u32 {
        self.buffers += 1;
        (self.first_index + self.buffers - 1) % BUFFER_COUNT
    }

    /// Takes threadgroup memory, if that much is left.
    pub fn reserve_threadgroup(&mut self, bytes: u32) -> bool {
        let fits = self.threadgroup_bytes + bytes <= THREADGROUP_BYTES;
        self.threadgroup_bytes += if fits { bytes.next_multiple_of(32) } else { 0 };
        fits
    }
}

impl BufferArgument {
    pub fn new(index: u32, space: AddressSpace, element: TypeId, writable: bool) -> Self {
        Self { index, space, element, writable, gate: None, pointee: None }
    }
}

impl Generator<'_> {
    fn add_argument(&mut self, ty: TypeId, argument: Argument) -> Value {
        let no_alias = matches!(argument, Argument::Buffer(_)) && (self.rng.one_in(2) || !self.compares_buffers);
        self.body.function.params.push(Param { no_alias, ..Param::new(ty) });
        self.interface.arguments.push(argument);
        Value::Param(self.interface.arguments.len() as u32 - 1)
    }

    pub fn add_buffer_argument(&mut self, argument: BufferArgument) -> Value {
        let ty = self.pointer_type(argument.space);
        self.add_argument(ty, Argument::Buffer(argument))
    }

    /// Binds `count` elements of drawn data at a Metal index, and returns the offset of the first.
    pub fn bind(&mut self, index: u32, element: TypeId, count: u32, range: Range) -> u32 {
        let skipped = if self.has(Feature::BufferOffsets) { self.rng.pick(&[0, 1, 1, 2, 3, 5, 67]) } else { 0 };
        let offset = skipped * self.size_of(element);
        let bytes = self.buffer_data(element, skipped + count, range);
        self.interface.launch.buffers.insert(index, Buffer { bytes, offset: offset.into(), pointers: Vec::new() });
        offset
    }

    /// A new bound buffer argument, and the offset that it is bound at.
    pub fn add_buffer(&mut self, element: TypeId, count: u32, range: Range, writable: bool) -> (Value, u32) {
        let space = if !writable && self.rng.one_in(3) { AddressSpace::CONSTANT } else { AddressSpace::DEVICE };
        self.add_buffer_in(space, element, count, range, writable)
    }

    pub fn add_buffer_in(
        &mut self,
        space: AddressSpace,
        element: TypeId,
        count: u32,
        range: Range,
        writable: bool,
    ) -> (Value, u32) {
        let index = self.interface.next_index();
        let offset = self.bind(index, element, count, range);
        (self.add_buffer_argument(BufferArgument::new(index, space, element, writable)), offset)
    }

    /// A built-in as `i32`. `axis` is taken modulo the dimensions of those that have any.
    pub fn builtin(&mut self, builtin: Builtin, axis: u32) -> Value {
        use Builtin::*;
        let has_axes = matches!(
            builtin,
            ThreadPositionInGrid
                | ThreadPositionInThreadgroup
                | ThreadgroupPositionInGrid
                | ThreadsPerGrid
                | ThreadgroupsPerGrid
                | ThreadsPerThreadgroup
                | DispatchThreadsPerThreadgroup
        );
        let length = if has_axes { self.interface.dimensions } else { 1 };
        let known =
            self.interface.arguments.iter().position(|it| matches!(it, Argument::Builtin(it) if *it == builtin));
        let param = known.map(|position| Value::Param(position as u32)).unwrap_or_else(|| {
            let narrow = self.has(Feature::NarrowInts) && self.rng.one_in(4);
            let ty = self.vector(if narrow { TypeId::I16 } else { TypeId::I32 }, length);
            self.add_argument(ty, Argument::Builtin(builtin))
        });
        let component = self.extract(param, axis % length);
        self.resize(component, TypeId::I32)
    }

    /// The row-major index of a position in a box of this extent.
    fn flatten(&mut self, position: Builtin, extent: [u32; 3]) -> Value {
        let last = self.interface.dimensions - 1;
        let mut index = self.builtin(position, last);
        for axis in (0..last).rev() {
            let minor = self.builtin(position, axis);
            index = self.linear(index, extent[axis as usize], minor);
        }
        index
    }

    pub fn group_id(&mut self) -> Value {
        self.flatten(Builtin::ThreadgroupPositionInGrid, self.interface.groups)
    }

    pub fn local_id(&mut self) -> Value {
        self.builtin(Builtin::ThreadIndexInThreadgroup, 0)
    }

    /// The threads of this threadgroup, which are fewer at a ragged edge.
    pub fn local_count(&mut self) -> Value {
        let mut count = self.builtin(Builtin::ThreadsPerThreadgroup, 0);
        for axis in 1..self.interface.dimensions {
            let extent = self.builtin(Builtin::ThreadsPerThreadgroup, axis);
            count = self.binary(airlift_air::ir::BinaryOp::Mul, count, extent);
        }
        count
    }

    /// An `i32` that no other thread has.
    pub fn thread_id(&mut self) -> Value {
        let id = self.interface.id.unwrap_or_else(|| {
            self.in_prologue(|this| {
                let Interface { groups, dimensions, group_major, .. } = this.interface;
                if dimensions > 1 && group_major {
                    let (group, local) = (this.group_id(), this.local_id());
                    return this.linear(group, this.interface.group_size(), local);
                }
                let size = this.interface.launch.threads_per_threadgroup;
                this.flatten(Builtin::ThreadPositionInGrid, [0, 1, 2].map(|axis| groups[axis] * size[axis]))
            })
        });
        *self.interface.id.insert(id)
    }

    /// The address of element `owner * stride` of an array.
    pub fn row(&mut self, element: TypeId, base: Value, owner: Value, stride: u32) -> Value {
        let first = if stride == 1 { owner } else { self.binary_with(airlift_air::ir::BinaryOp::Mul, owner, stride) };
        let first = self.resize(first, TypeId::I64);
        self.gep(element, base, &[first])
    }

    fn add_stream(&mut self, ty: TypeId, count: u32, range: Range, writable: bool) -> Stream {
        let index = (self.interface.first_index + self.interface.buffers) % BUFFER_COUNT;
        let (base, _) = self.add_buffer(ty, count, range, writable);
        let id = self.thread_id();
        Stream { ty, range, index, own: self.in_prologue(|this| this.row(ty, base, id, 1)) }
    }

    /// Loads this thread's element of an input, unless that needs a buffer too many.
    pub fn read_input(&mut self, ty: TypeId, limit: Range) -> Option<Datum> {
        let range = if self.is_float(ty) { self.draw_range(limit) } else { Range::BITS };
        let known = self.interface.inputs.iter().copied().find(|input| input.ty == ty && input.range == range);
        let input = known.or_else(|| {
            (self.interface.has_room() && self.interface.inputs.len() < 8).then(|| {
                let input = self.add_stream(ty, self.interface.threads() + INPUT_SLACK, range, false);
                self.interface.inputs.push(input);
                input
            })
        })?;
        let step = if known.is_some() { self.rng.range(0..=INPUT_SLACK) } else { 0 };
        let address = self.stepped(ty, input.own, step);
        Some(Datum::new(self.load(ty, address), range))
    }

    /// The address `step` elements further on.
    pub fn stepped(&mut self, element: TypeId, address: Value, step: u32) -> Value {
        if step == 0 {
            return address;
        }
        let (is_odd, step) = (step % 2 == 1, self.long(step));
        // A compiler folds such an address of a global into a constant expression.
        if is_odd && let (Value::Const(base), Value::Const(step)) = (address, step) {
            let kind = ConstantKind::Expr(Op::Gep { source: element, inbounds: true }, [base, step].into());
            self.spent += 1;
            return Value::Const(self.module.constants.intern(self.ty(address), kind));
        }
        self.gep(element, address, &[step])
    }

    /// Loads a word that is the same for every thread.
    pub fn read_parameter(&mut self) -> Value {
        let known = self.interface.parameters;
        let base = known.unwrap_or_else(|| {
            self.add_buffer_in(AddressSpace::CONSTANT, TypeId::I32, PARAMETERS, Range::BITS, false).0
        });
        self.interface.parameters = Some(base);
        let address = self.stepped(TypeId::I32, base, self.rng.range(0..PARAMETERS));
        self.load(TypeId::I32, address)
    }

    /// The address of a scalar of the output that this thread and this store alone write.
    pub fn output_slot(&mut self, ty: TypeId) -> Value {
        let threads = self.interface.threads();
        let output = self.interface.outputs.iter().copied().find(|output| output.ty == ty).unwrap_or_else(|| {
            let output = self.add_stream(ty, 0, Range::SMALL, true);
            self.interface.outputs.push(output);
            output
        });
        let size = self.size_of(ty) as usize;
        let buffer = self.interface.launch.buffers.entry(output.index).or_default();
        let taken = (buffer.bytes.len() - buffer.offset as usize) / size;
        buffer.bytes.resize(buffer.bytes.len() + size * threads as usize, 0x3c);
        self.stepped(ty, output.own, taken as u32)
    }

    /// Stores each element of a float scalar or vector in an output slot of its own.
    pub fn write_float(&mut self, value: Value) {
        let ty = self.ty(value);
        for index in 0..self.length(ty) {
            let (element, slot) = (self.extract(value, index), self.output_slot(self.element(ty)));
            self.store(element, slot);
        }
    }
}
