//! What the program does to each object.

use airlift_air::intrinsic::AtomicOp;
use cranelift_entity::SecondaryMap;

use crate::lir::{Barrier, BufferSet, Functions, ObjectId, Op, Place, Ty, for_each_run};

/// More distinct accesses than this are not told apart.
const MAX_PLACES: usize = 256;

#[derive(Clone, Debug, Default)]
pub(crate) struct Usage {
    /// The sum of the distinct sizes of its accesses, each a power of two.
    pub(super) sizes: u32,
    /// Likewise, of the atomic ones.
    pub(super) atomic_sizes: u32,
    pub(super) float_atomics: bool,
    pub(super) read: bool,
    pub written: bool,
    pub(super) volatile: bool,
    pub(super) places: Vec<(Place, u32)>,
    /// The buffers that its accesses may reach, and those that they may write.
    pub reached_buffers: BufferSet,
    pub written_buffers: BufferSet,
}

impl Usage {
    pub fn is_used(&self) -> bool {
        self.sizes != 0
    }

    pub(super) fn narrowest(&self) -> u32 {
        self.sizes & self.sizes.wrapping_neg()
    }
}

/// How a program orders its accesses.
#[derive(Default)]
pub(super) struct Ordering {
    pub barriers: bool,
    /// Fences, which also stand around each atomic that acquires or releases.
    pub fences: bool,
}

pub(super) fn survey(functions: &Functions) -> (SecondaryMap<ObjectId, Usage>, Ordering) {
    let (mut all, mut ordering) = (SecondaryMap::<ObjectId, Usage>::new(), Ordering::default());
    for function in functions.values() {
        for_each_run(&function.body, &mut |run| {
            for node in run.iter().map(|&id| &function.nodes[id]) {
                let (access, read, written) = match node.op {
                    Op::Load(access) => (access, true, false),
                    Op::Store(access) => (access, false, true),
                    Op::Update(access, kind) => {
                        all[access.object].atomic_sizes |= u32::from(access.bytes);
                        all[access.object].float_atomics |= node.ty == Ty::F32;
                        (access, true, kind.op != AtomicOp::Load)
                    }
                    Op::Barrier(barrier) => {
                        *if barrier == Barrier::Memory { &mut ordering.fences } else { &mut ordering.barriers } = true;
                        continue;
                    }
                    _ => continue,
                };
                let (usage, bytes) = (&mut all[access.object], u32::from(access.bytes));
                (usage.sizes, usage.volatile) = (usage.sizes | bytes, usage.volatile | access.volatile);
                (usage.read, usage.written) = (usage.read | read, usage.written | written);
                usage.reached_buffers = usage.reached_buffers | access.buffers;
                if written {
                    usage.written_buffers = usage.written_buffers | access.buffers;
                }
                let place = (if usage.places.len() < MAX_PLACES { access.place } else { Place::ANYWHERE }, bytes);
                if !usage.places.contains(&place) {
                    usage.places.push(place);
                }
            }
        });
    }
    (all, ordering)
}
