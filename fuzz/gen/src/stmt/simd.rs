//! What threads do together: barriers, and exchanges among the lanes of a simdgroup or a quad.

use airlift_air::intrinsic::Reduction;
use airlift_air::ir::{AddressSpace, BinaryOp, IntPredicate, TypeId, Value};

use crate::Feature;
use crate::body::Agreement;
use crate::builder::{Generator, sign};
use crate::range::Range;

/// The memory flags of a barrier.
const DEVICE_MEMORY: u32 = 1;
pub(super) const THREADGROUP_MEMORY: u32 = 2;

impl Generator<'_> {
    /// A barrier among all the threads that agree on control.
    pub(super) fn synchronise(&mut self, among: Agreement, flags: u32) {
        let (name, scope) = match among {
            Agreement::Threadgroup => ("air.wg.barrier", 1),
            _ => ("air.simdgroup.barrier", if self.version < 8 { 1 } else { 4 }),
        };
        let operands: &[u32] = if self.version < 9 { &[flags, scope] } else { &[flags, 5, scope] };
        let args: Vec<_> = operands.iter().map(|&operand| self.word(operand)).collect();
        self.call(name, TypeId::VOID, &args);
    }

    /// Writes this thread's row of a shared array, and reads another thread's between two barriers.
    pub(super) fn barrier(&mut self) {
        self.exchanges_left -= 1;
        let narrower = self.has(Feature::Simd) && self.rng.one_in(4);
        let among = if narrower { Agreement::Simdgroup } else { self.body.context.agreement };
        let in_device = self.has(Feature::DeviceWrites) && self.interface.group_major && self.rng.one_in(4);
        let space = if in_device { AddressSpace::DEVICE } else { AddressSpace::THREADGROUP };
        let known =
            self.rng.choose(self.body.roots.iter().filter(|it| it.shape.space == space && it.rows.is_some())).copied();
        let own = known.or_else(|| {
            let shape = self.draw_shape_in(space, true);
            self.add_object(shape)
        });
        let Some((own, rows)) = own.and_then(|own| Some((own, own.rows?))) else {
            return self.synchronise(among, self.rng.range(0..4));
        };
        let flags = if self.rng.one_in(4) {
            3
        } else if in_device {
            DEVICE_MEMORY
        } else {
            THREADGROUP_MEMORY
        };
        let cell = self.leaf(own);
        self.write(cell);
        self.synchronise(among, flags);

        let (local, count) = (self.local_id(), self.local_count());
        let mut other = if among == Agreement::Threadgroup {
            let ahead = self.binary_with(BinaryOp::Add, local, self.rng.range(1..=40));
            self.binary(BinaryOp::URem, ahead, count)
        } else {
            let partner = self.binary_with(BinaryOp::Xor, local, self.rng.range(1..=self.simd_width - 1));
            let exists = self.compare(IntPredicate::Ult, partner, count);
            self.select(exists, partner, local)
        };
        if in_device {
            let id = self.thread_id();
            let first = self.binary(BinaryOp::Sub, id, local);
            other = self.binary(BinaryOp::Add, first, other);
        }
        let value = self.row(own.shape.element, rows, other, own.shape.count);
        let cell = self.leaf(crate::regions::Pointer { value, rows: None, ..own });
        self.read(cell);
        self.synchronise(among, flags);
    }

    /// An `i16` below `bound`.
    fn lane(&mut self, bound: u32, agreement: Agreement) -> Value {
        if self.rng.one_in(2) {
            return self.constant(TypeId::I16, self.rng.range(0..bound));
        }
        let lane = self.bounded(bound, agreement);
        self.resize(lane, TypeId::I16)
    }

    pub(super) fn simd_operation(&mut self) {
        self.exchanges_left -= 1;
        let quad = self.has(Feature::Quads) && (!self.has(Feature::Simd) || self.rng.one_in(2));
        let (group, width) = if quad { ("air.quad", 4) } else { ("air.simd", self.simd_width) };
        if self.rng.one_in(5) {
            return self.vote(group, if quad { TypeId::I16 } else { TypeId::I64 });
        }
        // Metal exchanges neither 64-bit integers nor `bfloat`.
        let element = Some(self.draw_scalar()).filter(|&it| it != TypeId::I64 && it != TypeId::BFLOAT);
        let ty = self.maybe_vector(element.unwrap_or(TypeId::I32));
        let is_float = self.is_float(ty);
        let (name, args, range) = if self.rng.one_in(2) { self.shuffle(ty, width) } else { self.reduction(ty) };
        let letter = if is_float { String::new() } else { format!(".{}", sign(self.rng.one_in(2))) };
        let result = self.call_overload(&format!("{group}_{name}{letter}"), &args);
        self.define_within(result, range);
    }

    fn shuffle(&mut self, ty: TypeId, width: u32) -> (String, Vec<Value>, Range) {
        let name = self.rng.pick(&[
            "shuffle",
            "broadcast",
            "broadcast_first",
            "shuffle_xor",
            "shuffle_up",
            "shuffle_down",
            "shuffle_rotate_up",
            "shuffle_rotate_down",
            "shuffle_and_fill_up",
            "shuffle_and_fill_down",
        ]);
        let operand = self.operand(ty, Range::NUMBER);
        let (mut args, mut range) = (vec![operand.value], operand.range);
        match name {
            "broadcast_first" => {}
            "shuffle" => args.push(self.lane(width, Agreement::None)),
            "shuffle_and_fill_up" | "shuffle_and_fill_down" => {
                let (fill, modulo) = (self.operand(ty, Range::NUMBER), width >> self.rng.range(0..width.ilog2()));
                range = range.union(fill.range);
                args.extend([
                    fill.value,
                    self.lane(modulo, Agreement::Threadgroup),
                    self.constant(TypeId::I16, modulo),
                ]);
            }
            _ => args.push(self.lane(width, Agreement::Threadgroup)),
        }
        (name.to_owned(), args, range)
    }

    /// Floats are such that no order of combining them rounds.
    fn reduction(&mut self, ty: TypeId) -> (String, Vec<Value>, Range) {
        let is_float = self.is_float(ty);
        let op = self.rng.pick(if is_float { &Reduction::ALL[..4] } else { Reduction::ALL });
        let mut value = self
            .operand(ty, if matches!(op, Reduction::Min | Reduction::Max) { Range::BITS } else { Range::SMALL })
            .value;
        if op == Reduction::Product && is_float {
            let (rare, factor, usual) = (self.condition(7, Agreement::None), self.float(ty, -1.0), self.float(ty, 1.0));
            value = self.select(rare, factor, usual);
        } else if op == Reduction::Product {
            value = self.binary_with(BinaryOp::Or, value, 1u32);
        }
        let scans = matches!(op, Reduction::Sum | Reduction::Product);
        let prefix = if scans { self.rng.pick(&["", "prefix_inclusive_", "prefix_exclusive_"]) } else { "" };
        (format!("{prefix}{}", op.keyword()), vec![value], Range::ANY)
    }

    fn vote(&mut self, group: &str, mask: TypeId) {
        let suffix = self.suffix(mask);
        let mut flag = self.condition(self.rng.pick(&[2, 8, 32]), Agreement::None);
        if self.rng.one_in(2) {
            flag = self.binary_with(BinaryOp::Xor, flag, 1u32);
        }
        let mut result = match self.rng.pick(&["all", "any", "is_first", "ballot", "ballot", "active_threads_mask"]) {
            "is_first" => self.call(&format!("{group}_is_first"), TypeId::I1, &[]),
            "ballot" => self.call(&format!("{group}_ballot.{suffix}"), mask, &[flag]),
            "active_threads_mask" => self.call(&format!("{group}_active_threads_mask.{suffix}"), mask, &[]),
            name => self.call(&format!("{group}_{name}"), TypeId::I1, &[flag]),
        };
        if self.ty(result) == mask && self.rng.one_in(2) {
            self.define(result);
            result =
                self.call(&format!("{group}_vote_{}.{suffix}", self.rng.pick(&["all", "any"])), TypeId::I1, &[result]);
        }
        self.define(result);
    }
}
