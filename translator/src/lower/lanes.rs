//! How the lanes of a simdgroup reach each other's values: in a subgroup, or through memory.
//!
//! The exchange area is planes of one word a thread. Plane 0 holds votes. An exchange writes its
//! words to every second plane, waits at one barrier, and leaves them there to be read. The next
//! exchange takes the other planes, and its barrier shows that those reads are over.

use std::cell::Cell;

use airlift_abi::Feature;
use airlift_air::intrinsic::Reduction;

use crate::codegen::Codegen;
use crate::codegen::Threads;
use crate::lir::{Access, Barrier, Combine, ObjectId, Op, SubgroupOp, Ty, Val, Vals};

pub(crate) struct Lanes<'a> {
    pub(super) b: &'a Codegen<'a>,
    pub threads: Threads<'a>,
    /// How many planes of the exchange area are in use.
    pub planes: Cell<u32>,
    /// The block in which the active lanes were last counted, and their mask.
    active: Cell<Option<(usize, Val)>>,
}

/// Words that every active lane has put where the others can read them.
pub(super) enum Offer {
    Registers(Vals),
    /// The offset of lane 0's first word.
    Memory(Val),
}

/// Which lanes of a group a result covers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Extent {
    All,
    Through,
    Before,
}

impl<'a> Lanes<'a> {
    pub fn new(b: &'a Codegen<'a>, threads: Threads<'a>) -> Self {
        Self { b, threads, planes: Cell::default(), active: Cell::default() }
    }

    pub(super) fn lane(&self) -> Val {
        self.threads.lane()
    }

    pub(super) fn is_emulated(&self) -> bool {
        self.threads.model.subgroup_size.is_none()
    }

    pub(super) fn reserve(&self, planes: u32) {
        self.planes.set(self.planes.get().max(planes));
    }

    pub(super) fn barrier(&self) {
        self.b.barrier(if self.is_emulated() { Barrier::Workgroup } else { Barrier::Subgroup });
    }

    /// Offers words to the simdgroup. In memory, an inactive lane offers the bits of `filler`.
    pub(super) fn offer(&self, words: &[Val], filler: u64) -> Offer {
        if !self.is_emulated() {
            return Offer::Registers(words.into());
        }
        let (b, threads) = (self.b, self.threads);
        self.reserve(1 + 2 * words.len() as u32);
        let start = b.routine("exchange", filler, &[&[b.bool(true)], words].concat(), |args| {
            let (counter, plane) = (Access::new(ObjectId::COUNTERS, 4), b.mul(threads.plane_words(), 4));
            let turn = b.load(counter, b.u32(0))[0];
            b.store(counter, b.u32(0), &[b.xor(turn, 1)]);
            let first = b.mul(b.add(turn, 1), plane);
            for (index, &word) in (0..).zip(&args[1..]) {
                let offset = b.add(b.add(first, b.mul(plane, 2 * index)), b.mul(threads.index(), 4));
                let word = b.select(args[0], word, (filler >> (32 * (index % 2))) as u32);
                b.store(Access::new(ObjectId::EXCHANGE, 4), offset, &[word]);
            }
            b.barrier(Barrier::Workgroup);
            [b.add(first, b.mul(self.first_thread(), 4))]
        });
        Offer::Memory(start[0])
    }

    fn first_thread(&self) -> Val {
        self.b.and(self.threads.index(), !(self.threads.model.simd_width - 1))
    }

    /// How many lanes this simdgroup has, or more if it is whole.
    fn present(&self) -> Val {
        self.b.sub(self.threads.count(), self.first_thread())
    }

    /// A word that an active lane offered.
    pub(super) fn take(&self, offer: &Offer, word: usize, lane: Val) -> Val {
        let (b, threads) = (self.b, self.threads);
        match offer {
            Offer::Memory(start) => {
                let offset = b.add(b.add(*start, b.mul(threads.plane_words(), 8 * word as u32)), b.mul(lane, 4));
                b.load(Access::new(ObjectId::EXCHANGE, 4), offset)[0]
            }
            Offer::Registers(words) => b.subgroup(SubgroupOp::Shuffle, &[words[word], b.add(self.first_lane(), lane)]),
        }
    }

    /// Where the simdgroup starts in its subgroup.
    fn first_lane(&self) -> Val {
        match self.threads.model.subgroup_size == Some(self.threads.model.simd_width) {
            true => self.b.u32(0),
            false => self.b.and(self.threads.in_subgroup(), !(self.threads.model.simd_width - 1)),
        }
    }

    /// The words of another lane of the simdgroup; zeros if it is inactive.
    pub(super) fn shuffle(&self, words: &[Val], lane: Val) -> Vals {
        let b = self.b;
        let exists = if self.is_emulated() { b.ult(lane, self.present()) } else { self.is_set(self.active(), lane) };
        let chunk = |chunk: &[Val]| {
            let offer = self.offer(chunk, 0);
            (0..chunk.len()).map(|word| b.select(exists, self.take(&offer, word, lane), 0)).collect::<Vals>()
        };
        words.chunks(2).flat_map(chunk).collect()
    }

    pub(super) fn is_set(&self, mask: Val, lane: Val) -> Val {
        self.b.ne(self.b.and(self.b.shr(mask, lane), 1), 0)
    }

    /// A bit for each active lane.
    pub(super) fn active(&self) -> Val {
        match self.active.get() {
            Some((block, mask)) if block == self.b.block() => mask,
            _ => {
                let mask = self.ballot(self.b.bool(true));
                self.active.set(Some((self.b.block(), mask)));
                mask
            }
        }
    }

    /// A bit for each active lane in which `condition` holds.
    pub(super) fn ballot(&self, condition: Val) -> Val {
        let (b, width) = (self.b, self.threads.model.simd_width);
        let Some(size) = self.threads.model.subgroup_size else {
            let bit = b.select(condition, b.shl(1, self.lane()), 0);
            return self.combine(Combine { op: Reduction::Or, signed: false }, bit, width, Extent::All);
        };
        let (words, first) = (b.op_with_words(Op::Subgroup(SubgroupOp::Ballot), 4, &[condition]), self.first_lane());
        let choose = |word, index: u32| b.select(b.eq(b.shr(first, 5), index), words[index as usize], word);
        b.mask(b.shr((1..size.div_ceil(32).min(4)).fold(words[0], choose), b.and(first, 31)), width)
    }

    /// Combines a `U32`, `U64` or `F32` over the active lanes of an aligned group. No float may be NaN for `min` and `max`.
    pub(super) fn combine(&self, how: Combine, value: Val, group: u32, extent: Extent) -> Val {
        let (b, ty) = (self.b, self.b.ty(value));
        let native = match extent {
            _ if ty == Ty::U64 || self.is_emulated() => None,
            Extent::All if self.threads.model.subgroup_size == Some(group) => Some(SubgroupOp::Reduce(how)),
            Extent::All if b.has(Feature::SubgroupClustered) => Some(SubgroupOp::ClusteredReduce(how, group)),
            _ if self.threads.model.subgroup_size != Some(group) => None,
            Extent::Through => Some(SubgroupOp::InclusiveScan(how)),
            _ => Some(SubgroupOp::ExclusiveScan(how)),
        };
        let Some(native) = native else { return self.combine_in_turn(how, value, group, extent) };
        let total = b.subgroup(native, &[value]);
        if (extent, ty, how.op) != (Extent::Before, Ty::F32, Reduction::Sum) {
            return total;
        }
        // The sum of no floats is -0 on Apple's GPUs, and +0 in Vulkan.
        let earlier = b.and(self.active(), b.sub(b.shl(1, self.lane()), 1));
        b.select(b.eq(earlier, 0), b.constant(ty, identity(how, ty)), total)
    }

    fn combine_in_turn(&self, how: Combine, value: Val, group: u32, extent: Extent) -> Val {
        let (b, ty) = (self.b, self.b.ty(value));
        let neutral = identity(how, ty);
        let words = if ty == Ty::U64 {
            Vals::from_slice(&[b.low(value), b.high(value)])
        } else {
            Vals::from_slice(&[b.bits(value)])
        };
        let (first, active) = (b.and(self.lane(), !(group - 1)), (!self.is_emulated()).then(|| self.active()));
        // A subgroup's lanes must all stay in the loop, since an absent one cannot be read.
        let end = active.map_or_else(|| b.min(b.add(first, group), self.present(), false), |_| b.add(first, group));
        let offer = self.offer(&words, neutral);
        let [total, _] = b.repeat([b.constant(ty, neutral), first], |[total, lane]| {
            let other = match (ty, self.take(&offer, 0, lane)) {
                (Ty::U64, low) => b.pack(low, self.take(&offer, 1, lane)),
                (Ty::F32, bits) => b.float(bits),
                (_, word) => word,
            };
            let covered = match extent {
                Extent::All => b.bool(true),
                Extent::Through => b.ule(lane, self.lane()),
                Extent::Before => b.ult(lane, self.lane()),
            };
            let counts = active.map_or(covered, |active| b.and(covered, self.is_set(active, lane)));
            let next = b.add(lane, 1);
            ([b.select(counts, apply(b, how, total, other), total), next], b.ult(next, end))
        });
        total
    }
}

/// The bits of the value that changes no other.
pub(super) fn identity(how: Combine, ty: Ty) -> u64 {
    let top = if ty == Ty::U64 { 1 << 63 } else { 1 << 31 };
    let float = |value: f32| u64::from(value.to_bits());
    match (how.op, ty, how.signed) {
        (Reduction::Sum, Ty::F32, _) => float(-0.0),
        (Reduction::Product, Ty::F32, _) => float(1.0),
        (Reduction::Min, Ty::F32, _) => float(f32::INFINITY),
        (Reduction::Max, Ty::F32, _) => float(f32::NEG_INFINITY),
        (Reduction::Product, ..) => 1,
        (Reduction::Min, _, true) => top - 1,
        (Reduction::Max, _, true) => top,
        (Reduction::Min | Reduction::And, ..) => top | (top - 1),
        _ => 0,
    }
}

fn apply(b: &Codegen, how: Combine, x: Val, y: Val) -> Val {
    match (how.op, b.ty(x) == Ty::F32) {
        (Reduction::Sum, true) => b.fadd(x, y),
        (Reduction::Product, true) => b.fmul(x, y),
        (Reduction::Min, true) => b.select(b.flt(y, x), y, x),
        (Reduction::Max, true) => b.select(b.flt(x, y), y, x),
        (Reduction::Sum, _) => b.add(x, y),
        (Reduction::Product, _) => b.mul(x, y),
        (Reduction::Min, _) => b.min(x, y, how.signed),
        (Reduction::Max, _) => b.max(x, y, how.signed),
        (Reduction::And, _) => b.and(x, y),
        (Reduction::Or, _) => b.or(x, y),
        (Reduction::Xor, _) => b.xor(x, y),
    }
}
