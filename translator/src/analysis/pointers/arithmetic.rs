//! The analysis's rules for arithmetic on addresses: offsets, tags, differences and comparisons.

use airlift_air::ir::{BinaryOp, CastOp, Inst, Op, TypeId, Value};

use super::flow::Search;
use super::ranges::Steps;
use super::siblings::have_one_source;
use super::{Targets, exposure};
use crate::simplify::address::{Displacement, is_offset_from_null, signed_constant};

impl Search<'_> {
    pub(super) fn element_pointer(&mut self, inst: &Inst, source: TypeId, in_bounds: bool) -> Targets {
        let Displacement { bytes, terms } = Displacement::of(self.module, source, &inst.args[1..]);
        let mut pointer = self.targets(inst.args[0]).moved(|offsets| offsets.plus(bytes));
        // Only the cells of variables have any use for bounds.
        let wants_bounds = self.follows_numbers && pointer.objects().any(|object| !self.objects.is_buffer(object));
        for &(index, stride) in &terms {
            let may_wrap = !in_bounds && self.ranges.is_long(index);
            // An index that is a whole address makes a pointer of null.
            pointer.number |= may_wrap && pointer.null;
            let steps = if wants_bounds { self.ranges.of_index(index) } else { Steps::Any { multiple: 1 } };
            pointer = pointer.moved(|offsets| match steps {
                Steps::Either(counts) => {
                    let [one, other] = counts.map(|count| offsets.plus(count.wrapping_mul(stride as i64)));
                    one.join(other)
                }
                // Of a stride, only its factors of two survive a sum that wraps around.
                _ if may_wrap => offsets.strided(stride & stride.wrapping_neg()),
                Steps::UpTo { multiple, most } => {
                    offsets.indexed(stride.wrapping_mul(multiple), most / multiple, in_bounds)
                }
                Steps::Any { multiple } => offsets.strided(stride.wrapping_mul(multiple)),
            });
            pointer.derived |= self.computed(&[index]).derived;
        }
        pointer.number |= is_offset_from_null(self.module, inst);
        pointer
    }

    /// An operation on scalars.
    pub(super) fn arithmetic(&mut self, inst: &Inst) -> Targets {
        let first = self.targets(inst.args[0]);
        let second = inst.args.get(1).map(|&arg| self.targets(arg)).unwrap_or_default();
        let is_wide = self.module.types.scalar_bits(inst.ty) == Some(64);
        let mut both = first.clone();
        both.absorb(&second);
        // Where an address meets a number, that is often a small tag or a mask.
        let beside_address = match (first.has_address(), second.has_address()) {
            (true, false) => inst.args.get(1),
            (false, true) => inst.args.first(),
            _ => None,
        };
        let is_tag = beside_address.is_some_and(|&number| self.ranges.of_unsigned(number) < exposure::KNOWN_ALIGNMENT);
        match inst.op {
            _ if exposure::keeps_low_bits(self.module, inst, is_tag) && !both.scrambled => {
                Targets::number(both.derived)
            }
            // Facts only grow, so a difference must not be taken for an address while those of one side are missing.
            Op::Binary(BinaryOp::Sub, _) if first.is_undefined() || second.is_undefined() => Targets::default(),
            Op::Cast(CastOp::PtrToInt | CastOp::IntToPtr | CastOp::Trunc) if is_wide => first,
            Op::Cast(CastOp::PtrToInt | CastOp::Trunc) => first.anywhere(),
            Op::Binary(BinaryOp::Add | BinaryOp::Sub, _) if first.has_address() && !second.has_address() => {
                self.displaced(first, inst, inst.args[1])
            }
            Op::Binary(BinaryOp::Add, _) if second.has_address() && !first.has_address() => {
                self.displaced(second, inst, inst.args[0])
            }
            Op::Binary(BinaryOp::Sub, _)
                if exposure::is_known_address(&both) && self.are_in_one_object(&both, &inst.args) =>
            {
                Targets::number(false)
            }
            _ if exposure::changes_low_bits(self.module, inst, is_tag) && both.has_address() => {
                let address = if first.has_address() { first } else { second };
                Targets { number: address.number || address.null, ..address.anywhere() }
            }
            _ => self.computed(&inst.args),
        }
    }

    /// The sum or difference of an address and a number.
    fn displaced(&self, address: Targets, inst: &Inst, amount: Value) -> Targets {
        let number = address.number || address.null;
        match (signed_constant(self.module, amount), &inst.op) {
            (Some(bytes), Op::Binary(BinaryOp::Add, _)) => {
                Targets { number, ..address.moved(|offsets| offsets.plus(bytes)) }
            }
            (Some(bytes), _) => Targets { number, ..address.moved(|offsets| offsets.plus(bytes.wrapping_neg())) },
            // Unlike a `getelementptr`, integer arithmetic may lead to any object whose address is known.
            (None, _) => {
                let derived = address.derived || self.targets(amount).derived;
                Targets { number: number || derived, derived, strays: true, ..address.anywhere() }
            }
        }
    }

    pub(super) fn compare(&mut self, args: &[Value]) -> Targets {
        let (left, right) = (self.targets(args[0]), self.targets(args[1]));
        let tests_for_null =
            |zero: &Targets, other: &Targets| *zero == Targets::null() && !other.scrambled && !other.strays;
        if tests_for_null(&left, &right) || tests_for_null(&right, &left) {
            return Targets::number(false);
        }
        let are_addresses = [&left, &right].iter().all(|side| side.has_address() && exposure::is_known_address(side));
        if are_addresses {
            let mut both = left.clone();
            both.absorb(&right);
            if both.places.len() > 1 && !self.are_in_one_object(&both, args) {
                // Enough comparisons tell the distance between two objects.
                self.escape(&both);
                // `noalias` says nothing of memory that is only read.
                if exposure::has_two_buffers(&left, &right, |object| self.objects.is_buffer(object)) {
                    self.need_addresses(exposure::COMPARED);
                }
            }
        } else if !left.is_undefined() && !right.is_undefined() {
            // Comparisons with numbers are enough to learn an address bit by bit.
            self.computed(args);
        }
        Targets::number(false)
    }

    /// Whether two addresses, which between them have these targets, always lie in the same object.
    fn are_in_one_object(&self, both: &Targets, pair: &[Value]) -> bool {
        (both.places.len() == 1 && !both.null) || have_one_source(self.function, pair[0], pair[1])
    }
}
