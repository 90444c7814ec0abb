//! Metal's simd and quad operations. A quad is a group of four lanes of a simdgroup.

use airlift_air::FloatFormat;
use airlift_air::intrinsic::{Reduction, SimdOp};
use airlift_air::ir::{Inst, Value};

use super::Lowerer;
use super::lanes::{Extent, identity};
use super::values::Class;
use crate::error::{Error, Result};
use crate::lir::{Combine, Prim, Ty, Val, Vals};
use crate::math;

impl Lowerer<'_> {
    pub(super) fn simd(&mut self, op: SimdOp, quad: bool, signed: bool, inst: &Inst) -> Result<Vals> {
        let (b, lanes, args) = (self.b, self.cx.lanes, &inst.args[..]);
        let group = if quad { 4 } else { lanes.threads.model.simd_width };
        let own = b.and(lanes.lane(), group - 1);
        let first = if quad { b.and(lanes.lane(), !3) } else { b.u32(0) };
        let of_group = |mask: Val| b.mask(b.shr(mask, first), group);
        let lowest = || b.apply(Prim::FindLsb, &[of_group(lanes.active())]);
        let class = self.class(inst.ty)?;
        let mask = |mask: Val| math::convert(b, Class::Int(32).number(false), class.number(false), mask);
        let scalar = match op {
            SimdOp::All => b.eq(of_group(lanes.ballot(b.not(self.scalar(args[0])?))), 0),
            SimdOp::Any => b.ne(of_group(lanes.ballot(self.scalar(args[0])?)), 0),
            SimdOp::Ballot => mask(of_group(lanes.ballot(self.scalar(args[0])?))),
            SimdOp::ActiveMask => mask(of_group(lanes.active())),
            SimdOp::IsFirst => b.eq(own, lowest()),
            SimdOp::VoteAll => b.eq(b.mask(b.xor(self.word(args[0], false)?, u32::MAX), group), 0),
            SimdOp::VoteAny => b.ne(b.mask(self.word(args[0], false)?, group), 0),
            SimdOp::Reduce(op) => return self.combine(Combine { op, signed }, args[0], group, Extent::All),
            SimdOp::InclusiveScan(op) => return self.combine(Combine { op, signed }, args[0], group, Extent::Through),
            SimdOp::ExclusiveScan(op) => return self.combine(Combine { op, signed }, args[0], group, Extent::Before),
            SimdOp::BroadcastFirst => return self.shuffle(args[0], b.add(first, lowest())),
            _ => return self.permute(op, args, group, [first, own]),
        };
        Ok(Vals::from_slice(&[scalar]))
    }

    fn permute(&mut self, op: SimdOp, args: &[Value], group: u32, [first, own]: [Val; 2]) -> Result<Vals> {
        let (b, fills) = (self.b, matches!(op, SimdOp::FillUp | SimdOp::FillDown));
        let amount = self.word(args[if fills { 2 } else { 1 }], false)?;
        let within = |lane: Val| b.add(first, b.and(lane, group - 1));
        let or_own = |lane: Val| b.select(b.ult(lane, group), lane, own);
        let lane = match op {
            SimdOp::ShuffleXor => b.xor(own, amount),
            SimdOp::ShuffleUp => or_own(b.sub(own, amount)),
            SimdOp::ShuffleDown => or_own(b.add(own, amount)),
            SimdOp::RotateUp => b.sub(own, amount),
            SimdOp::RotateDown => b.add(own, amount),
            SimdOp::FillUp | SimdOp::FillDown => {
                let modulo = args.get(3).map_or(Ok(b.u32(group)), |&modulo| self.word(modulo, false))?;
                let position = b.and(own, b.sub(modulo, 1));
                let moved = if op == SimdOp::FillUp { b.sub(position, amount) } else { b.add(position, amount) };
                let lane = within(b.add(b.sub(own, position), b.and(moved, b.sub(modulo, 1))));
                let (data, fill, inside) =
                    (self.shuffle(args[0], lane)?, self.shuffle(args[1], lane)?, b.ult(moved, modulo));
                return Ok(data.into_iter().zip(fill).map(|(data, fill)| b.select(inside, data, fill)).collect());
            }
            _ => amount,
        };
        self.shuffle(args[0], within(lane))
    }

    fn shuffle(&mut self, value: Value, lane: Val) -> Result<Vals> {
        let (b, class) = (self.b, self.class(self.type_of(value))?);
        let words: Vals =
            self.value(value)?.into_iter().flat_map(|x| class.pieces(b, x)).map(|piece| piece.0).collect();
        Ok(self
            .cx
            .lanes
            .shuffle(&words, lane)
            .chunks(class.widths().count())
            .map(|words| class.assemble(b, words))
            .collect())
    }

    /// Narrow values are combined in 32 bits.
    fn combine(&mut self, how: Combine, value: Value, group: u32, extent: Extent) -> Result<Vals> {
        let (b, lanes, class) = (self.b, self.cx.lanes, self.class(self.type_of(value))?);
        let wide = match class {
            Class::Float(_) if matches!(how.op, Reduction::And | Reduction::Or | Reduction::Xor) => {
                return Err(Error::invalid("a bitwise simd operation has a float operand"));
            }
            Class::Float(_) => Class::Float(FloatFormat::Float),
            Class::Int(bits) => Class::Int(if bits > 32 { 64 } else { 32 }),
        };
        let element = |x: Val| {
            let x = math::convert(b, class.number(how.signed), wide.number(how.signed), x);
            let total = if wide.ty() == Ty::F32 && matches!(how.op, Reduction::Min | Reduction::Max) {
                // A NaN is passed over, unless there is nothing else.
                let (is_nan, first) = (b.is_nan(x), b.and(lanes.lane(), !(group - 1)));
                let numbers = b.mask(b.shr(lanes.ballot(b.not(is_nan)), first), group);
                let total =
                    lanes.combine(how, b.select(is_nan, b.constant(Ty::F32, identity(how, Ty::F32)), x), group, extent);
                b.select(b.eq(numbers, 0), f32::NAN, math::as_compared(b, FloatFormat::Float, total))
            } else {
                lanes.combine(how, x, group, extent)
            };
            math::convert(b, wide.number(how.signed), class.number(how.signed), total)
        };
        Ok(self.value(value)?.into_iter().map(element).collect())
    }
}
