//! The kernel's arguments and its launch, both of which grow as statements ask for them.

use airdiff_case::{Grid, Launch};
use airlift_abi::binding::BUFFER_COUNT;
use airlift_air::entry::Builtin;
use airlift_air::intrinsic::AtomicOp;
use airlift_air::ir::{AddressSpace, ConstId, TypeId, Value};

use super::pointer::{Access, Pointer};
use super::sign::Sign;
use crate::features::{Feature, Features};
use crate::range::Range;
use crate::rng::FuzzRng;

/// Optional buffers stop here, which leaves indices for those that a kernel cannot do without.
const OPTIONAL_BUFFERS: u32 = 18;
/// The threadgroup memory that a kernel takes at most. Every Vulkan device has 16 KiB.
const THREADGROUP_BYTES: u32 = 12 << 10;

/// What the metadata says about a parameter.
#[derive(Clone)]
pub(crate) enum Argument {
    Buffer(BufferArgument),
    Builtin(Builtin),
}

/// A buffer or threadgroup memory argument.
#[derive(Clone)]
pub(crate) struct BufferArgument {
    pub index: u32,
    pub space: AddressSpace,
    pub element: TypeId,
    pub access: Access,
    /// The global that says whether an optional argument exists.
    pub gate: Option<ConstId>,
    /// In an argument buffer, what the pointers point to.
    pub pointee: Option<TypeId>,
}

impl BufferArgument {
    pub fn new(index: u32, space: AddressSpace, element: TypeId, access: Access) -> Self {
        Self { index, space, element, access, gate: None, pointee: None }
    }
}

/// An input or output buffer with an element for each thread.
#[derive(Clone, Copy)]
pub(crate) struct Stream {
    pub ty: TypeId,
    pub range: Range,
    /// Its Metal index.
    pub index: u32,
    /// The address of this thread's element.
    pub own: Value,
}

#[derive(Clone, Copy)]
pub(crate) struct FunctionConstant {
    pub index: u32,
    pub ty: TypeId,
    /// Whether it is a `bool`, which AIR keeps in a byte.
    pub is_bool: bool,
    /// The global that the host's value appears in.
    pub source: ConstId,
    /// The global that the static initialiser copies it to.
    pub copy: ConstId,
    /// What it is if the host gives no value; `None` if the host must.
    pub fallback: Option<ConstId>,
}

/// A buffer whose cells every thread updates, all with one atomic operation.
#[derive(Clone, Copy)]
pub(crate) struct SharedCells {
    pub base: Value,
    pub ty: TypeId,
    pub op: AtomicOp,
    pub sign: Sign,
}

pub(crate) struct Interface {
    pub launch: Launch,
    /// One for each parameter of the kernel.
    pub arguments: Vec<Argument>,
    pub constants: Vec<FunctionConstant>,
    pub cells: Vec<SharedCells>,
    /// The variable that static constructors compute, once there is one.
    pub constructed: Option<Pointer>,
    /// Whether every simdgroup has all of its lanes, and keeps them.
    pub whole_simdgroups: bool,
    /// Whether the threads of a threadgroup have consecutive ids.
    pub group_major: bool,
    /// How many axes of the grid are in use.
    pub dimensions: u32,
    /// The threadgroups along each axis.
    pub groups: [u32; 3],
    /// The thread's id, once the prologue computes it.
    pub thread_id: Option<Value>,
    /// The buffer of uniform parameters, once there is one.
    pub parameters: Option<Value>,
    pub inputs: Vec<Stream>,
    pub outputs: Vec<Stream>,
    /// How many Metal indices are taken. They count up from `first_index`, and wrap round.
    buffers: u32,
    first_index: u32,
    threadgroup_bytes: u32,
}

impl Interface {
    /// An interface with a grid, and no argument yet.
    pub fn new(rng: &FuzzRng<'_>, features: Features, simd_width: u32) -> Self {
        let whole_simdgroups = features.has_any(&[Feature::Matrices, Feature::AsyncCopies]);
        let dimensions = if features.has(Feature::Dimensions) { rng.range(2..=3) } else { 1 };
        let size = if whole_simdgroups {
            size_of_whole_simdgroups(rng, dimensions, simd_width)
        } else {
            any_size(rng, dimensions, features)
        };

        let mut groups = [1; 3];
        let count = rng.range(1..=3);
        groups[rng.index(dimensions as usize)] = count;
        // Small threadgroups cost little, so there are more of them.
        if size.iter().product::<u32>() <= 16 {
            groups[rng.index(dimensions as usize)] += 1;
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
            constructed: None,
            whole_simdgroups,
            group_major: dimensions == 1 || rng.one_in(2),
            dimensions,
            groups,
            thread_id: None,
            parameters: None,
            inputs: Vec::new(),
            outputs: Vec::new(),
            buffers: 0,
            first_index: rng.pick(&[0, 0, 0, 7, 27]),
            threadgroup_bytes: 0,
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

    /// Whether a statement may add optional buffers. It may then add up to three.
    pub fn has_room_for_buffers(&self) -> bool {
        self.buffers < OPTIONAL_BUFFERS
    }

    /// Takes a Metal index for a buffer.
    pub fn next_index(&mut self) -> u32 {
        let index = (self.first_index + self.buffers) % BUFFER_COUNT;
        self.buffers += 1;
        index
    }

    /// Takes threadgroup memory, and says whether that much was left.
    pub fn reserve_threadgroup(&mut self, bytes: u32) -> bool {
        let fits = self.threadgroup_bytes + bytes <= THREADGROUP_BYTES;
        if fits {
            // This leaves room for the largest alignment.
            self.threadgroup_bytes += bytes.next_multiple_of(32);
        }
        fits
    }
}

/// The size of a threadgroup of one or two simdgroups.
fn size_of_whole_simdgroups(rng: &FuzzRng<'_>, dimensions: u32, simd_width: u32) -> [u32; 3] {
    let simdgroups = rng.range(1..=2);
    match dimensions {
        1 => [simd_width * simdgroups, 1, 1],
        2 => [simd_width / 2, 2 * simdgroups, 1],
        _ => [simd_width / 4, 2, 2 * simdgroups],
    }
}

/// The size of a threadgroup whose last simdgroup may lack lanes.
fn any_size(rng: &FuzzRng<'_>, dimensions: u32, features: Features) -> [u32; 3] {
    let cooperates = features.has_any(&[Feature::Simd, Feature::Quads, Feature::Barriers]);
    match dimensions {
        1 if cooperates => [rng.pick(&[5, 24, 32, 33, 40, 64, 70]), 1, 1],
        1 => [rng.pick(&[1, 4, 7, 8, 16, 32]), 1, 1],
        2 => [rng.pick(&[2, 5, 8, 11]), rng.range(2..=4), 1],
        _ => [rng.range(2..=5), rng.range(1..=3), rng.range(2..=3)],
    }
}
