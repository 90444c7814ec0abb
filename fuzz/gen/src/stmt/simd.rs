//! Exchanges among the lanes of a simdgroup or a quad: shuffles, reductions and votes.

use airlift_air::intrinsic::{Intrinsic, RareOp, Reduction};
use airlift_air::ir::{BinaryOp, TypeId, Value};

use crate::features::Feature;
use crate::range::Range;
use crate::state::{Generator, Sign, Uniformity};

/// The lanes that an operation spans.
#[derive(Clone, Copy)]
struct Group {
    /// How the names of its intrinsics start.
    prefix: &'static str,
    width: u32,
    /// The type with a bit for each lane.
    mask: TypeId,
}

/// A shuffle or a reduction that is ready to be called.
struct Exchange {
    /// The part of its name between the group and the types.
    name: String,
    args: Vec<Value>,
    /// The range of its result.
    range: Range,
}

/// What a shuffle takes after its value.
#[derive(Clone, Copy)]
enum ShuffleOperands {
    None,
    AnyLane,
    /// A lane or a distance that is the same in all lanes.
    UniformLane,
    /// A value to fill with, a uniform distance, and the width at which it wraps.
    Fill,
}

const SHUFFLES: [(&str, ShuffleOperands); 10] = [
    ("shuffle", ShuffleOperands::AnyLane),
    ("broadcast", ShuffleOperands::UniformLane),
    ("broadcast_first", ShuffleOperands::None),
    ("shuffle_xor", ShuffleOperands::UniformLane),
    ("shuffle_up", ShuffleOperands::UniformLane),
    ("shuffle_down", ShuffleOperands::UniformLane),
    ("shuffle_rotate_up", ShuffleOperands::UniformLane),
    ("shuffle_rotate_down", ShuffleOperands::UniformLane),
    ("shuffle_and_fill_up", ShuffleOperands::Fill),
    ("shuffle_and_fill_down", ShuffleOperands::Fill),
];

#[derive(Clone, Copy)]
enum Vote {
    All,
    Any,
    IsFirst,
    Ballot,
    ActiveMask,
}

impl Generator<'_> {
    /// Whether an operation among the active lanes is defined here, and the module has room for one.
    pub(super) fn may_exchange(&self) -> bool {
        self.body.context.converges && self.exchanges_left > 0
    }

    pub(super) fn simd_operation(&mut self) {
        self.exchanges_left -= 1;
        let group = if self.has(Feature::Quads) && (!self.has(Feature::Simd) || self.rng.one_in(2)) {
            Group { prefix: "air.quad", width: 4, mask: TypeId::I16 }
        } else {
            Group { prefix: "air.simd", width: self.simd_width, mask: TypeId::I64 }
        };
        if self.rng.one_in(5) {
            return self.vote(group);
        }
        if self.has(Feature::Simd) && self.rng.one_in(10) {
            return self.uniformity_test();
        }
        let element = match self.random_scalar() {
            // Metal exchanges neither of these.
            TypeId::I64 | TypeId::BFLOAT => TypeId::I32,
            element => element,
        };
        let ty = self.maybe_vector(element);
        let exchange = if self.rng.one_in(2) { self.shuffle(ty, group.width) } else { self.reduction(ty) };
        let mut stem = format!("{}_{}", group.prefix, exchange.name);
        if !self.is_float(ty) {
            stem = format!("{stem}.{}", Sign::random(&self.rng).letter());
        }
        let result = self.call_overload(&stem, &exchange.args);
        self.define_within(result, exchange.range);
    }

    /// Asks whether the active lanes agree on a number that is uniform, or nearly so, or not at all.
    fn uniformity_test(&mut self) {
        let flag = self.condition(self.rng.pick(&[2, 32]), self.random_uniformity());
        let word = self.resize(flag, TypeId::I32);
        let name = "air.is_uniform.i32";
        let is_uniform = self.call(name, TypeId::I1, &[word]);
        // The reader makes this change when more than assumptions use the answer, and it does not see this module.
        self.module.functions[self.declarations[name]].intrinsic = Some(Intrinsic::Rare(RareOp::IsUniform));
        self.define(is_uniform);
    }

    /// An `i16` below `bound`.
    fn lane(&mut self, bound: u32, uniformity: Uniformity) -> Value {
        if self.rng.one_in(2) {
            return self.constant(TypeId::I16, self.rng.range(0..bound));
        }
        let lane = self.bounded(bound, uniformity);
        self.resize(lane, TypeId::I16)
    }

    fn shuffle(&mut self, ty: TypeId, width: u32) -> Exchange {
        let (name, operands) = self.rng.pick(&SHUFFLES);
        let operand = self.operand(ty, Range::NUMBER);
        let mut args = vec![operand.value];
        let mut range = operand.range;
        match operands {
            ShuffleOperands::None => {}
            ShuffleOperands::AnyLane => args.push(self.lane(width, Uniformity::Divergent)),
            ShuffleOperands::UniformLane => args.push(self.lane(width, Uniformity::Threadgroup)),
            ShuffleOperands::Fill => {
                let fill = self.operand(ty, Range::NUMBER);
                let modulo = width >> self.rng.range(0..width.ilog2());
                let distance = self.lane(modulo, Uniformity::Threadgroup);
                args.extend([fill.value, distance, self.constant(TypeId::I16, modulo)]);
                range = range.union(fill.range);
            }
        }
        Exchange { name: name.to_owned(), args, range }
    }

    /// A reduction or a scan. Its floats are such that no order of combining them rounds.
    fn reduction(&mut self, ty: TypeId) -> Exchange {
        use Reduction::*;
        let op = self.rng.pick(if self.is_float(ty) { &[Sum, Product, Min, Max] } else { Reduction::ALL });
        let value = match op {
            Min | Max | And | Or | Xor => self.operand(ty, Range::BITS).value,
            Sum => self.operand(ty, Range::SMALL).value,
            Product => self.factor(ty),
        };
        let scan = match op {
            Sum | Product => self.rng.pick(&["", "prefix_inclusive_", "prefix_exclusive_"]),
            Min | Max | And | Or | Xor => "",
        };
        Exchange { name: format!("{scan}{}", op.keyword()), args: vec![value], range: Range::ANY }
    }

    /// A factor that keeps a long product exact and away from zero: 1 or -1, or an odd integer.
    fn factor(&mut self, ty: TypeId) -> Value {
        let value = self.operand(ty, Range::SMALL).value;
        if !self.is_float(ty) {
            return self.binary_with(BinaryOp::Or, value, 1u32);
        }
        let is_negative = self.condition(7, Uniformity::Divergent);
        let minus_one = self.float(ty, -1.0);
        let one = self.float(ty, 1.0);
        self.select(is_negative, minus_one, one)
    }

    fn vote(&mut self, Group { prefix, mask, .. }: Group) {
        use Vote::*;
        let suffix = self.suffix(mask);
        // A flag that is nearly always false, or nearly always true, lets `any` and `all` go either way.
        let mut flag = self.condition(self.rng.pick(&[2, 8, 32]), Uniformity::Divergent);
        if self.rng.one_in(2) {
            flag = self.binary_with(BinaryOp::Xor, flag, 1u32);
        }
        let result = match self.rng.pick(&[All, Any, IsFirst, Ballot, Ballot, ActiveMask]) {
            All => self.call(&format!("{prefix}_all"), TypeId::I1, &[flag]),
            Any => self.call(&format!("{prefix}_any"), TypeId::I1, &[flag]),
            IsFirst => self.call(&format!("{prefix}_is_first"), TypeId::I1, &[]),
            Ballot => self.call(&format!("{prefix}_ballot.{suffix}"), mask, &[flag]),
            ActiveMask => self.call(&format!("{prefix}_active_threads_mask.{suffix}"), mask, &[]),
        };
        self.define(result);
        if self.ty(result) == mask && self.rng.one_in(2) {
            let name = format!("{prefix}_vote_{}.{suffix}", self.rng.pick(&["all", "any"]));
            let test = self.call(&name, TypeId::I1, &[result]);
            self.define(test);
        }
    }
}
