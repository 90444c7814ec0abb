//! Proves a change harmless by following the bits that it may alter.
//!
//! The proof finds the bits of the changed result that may differ, and follows them through the module. It succeeds if
//! none reaches a branch or memory. Say that `x >> 3` changes from an arithmetic shift to a logical one. Only the top
//! three bits of the result can differ. If its one user is `& 0x1fffffff`, no bit of that differs, and the proof ends.
//!
//! The invariant is that, wherever both modules compute a value, they agree on each bit outside its set of differences.
//! Control flow and memory stay the same in both, since the proof gives up as soon as a difference could reach them.
//! An operation without a rule may differ in every bit.

use std::collections::HashMap;

use rspirv::dr::Instruction;
use spirv::{Op, Word};

use crate::bits::{Bits, downwards, shift, sign, upwards};
use crate::edit::{Edit, pure_result};
use crate::graph::{Graph, operands};

/// The set of differences when nothing is known.
const EVERY_BIT: u64 = u64::MAX;

pub(crate) struct Differences<'a> {
    pub graph: &'a Graph,
    /// The most bytes in a buffer, which bound any index into one.
    pub buffer_range: u32,
}

impl Differences<'_> {
    /// Whether no bit that an edit may alter reaches a branch or memory.
    pub fn die_out(&self, inst: &Instruction, edit: Edit) -> bool {
        let Some(site) = pure_result(inst) else { return false };
        if self.only_breaks_ties(inst, site, edit) {
            return true;
        }
        let mut differences = HashMap::<Word, u64>::new();
        let mut work = vec![(site, self.changed_bits(inst, site, edit))];
        while let Some((id, bits)) = work.pop() {
            let so_far = differences.entry(id).or_default();
            if bits & !*so_far == 0 {
                continue;
            }
            *so_far |= bits;
            work.extend(self.graph.copies(id).iter().map(|&to| (to, bits)));
            for user in self.graph.users(id) {
                match pure_result(user) {
                    Some(result) if result != site => work.push((result, self.propagate(user, result, &differences))),
                    // The user has an effect. Or a loop has led back to the edit, whose rule assumes equal operands.
                    _ => return false,
                }
            }
        }
        true
    }

    /// Whether the edit changes a comparison only for equal integers, and it does nothing but choose between the two.
    fn only_breaks_ties(&self, inst: &Instruction, id: Word, edit: Edit) -> bool {
        let admits_equal = matches!(
            (inst.class.opcode, edit),
            (Op::SLessThan, Edit::Opcode(Op::SLessThanEqual)) | (Op::ULessThan, Edit::Opcode(Op::ULessThanEqual))
        );
        let compared: Vec<Word> = operands(inst).collect();
        let &[x, y] = &compared[..] else { return false };
        let is_min_or_max = |user: &Instruction| {
            user.class.opcode == Op::Select && (operands(user).eq([id, x, y]) || operands(user).eq([id, y, x]))
        };
        admits_equal && self.graph.copies(id).is_empty() && self.graph.users(id).iter().all(is_min_or_max)
    }

    /// The bits in which the edited instruction's result may differ from the original's, for the same operands.
    fn changed_bits(&self, inst: &Instruction, id: Word, edit: Edit) -> u64 {
        let graph = self.graph;
        let op = inst.class.opcode;
        let mut known: Vec<Bits> = operands(inst).map(|id| graph.known(id)).collect();
        let original = graph.after(op, &known, id);
        match edit {
            Edit::Swap(..) | Edit::Component(_) | Edit::Other => self.narrow(id, EVERY_BIT, original, Bits::ANY),
            Edit::Opcode(other) => {
                let bound = self.changed_by_opcode(inst, id, other, &known);
                self.narrow(id, bound, original, graph.after(other, &known, id))
            }
            Edit::FlipOperand => {
                let bound = changed_by_flip(op, &known, original);
                if let Some(last) = known.last_mut() {
                    *last = Bits::after(Op::BitwiseXor, &[*last, Bits::exactly(1)], EVERY_BIT);
                }
                self.narrow(id, bound, original, graph.after(op, &known, id))
            }
        }
    }

    /// The bits that may differ if an instruction gets another opcode. `known` has the bits of its operands.
    fn changed_by_opcode(&self, inst: &Instruction, id: Word, other: Op, known: &[Bits]) -> u64 {
        use Op::*;
        let graph = self.graph;
        let is_non_negative = |id| graph.known(id).may & sign(graph.mask(id)) == 0;
        match (inst.class.opcode, other, known) {
            (ShiftRightLogical | ShiftRightArithmetic, ShiftRightLogical | ShiftRightArithmetic, &[_, count]) => {
                if operands(inst).next().is_some_and(is_non_negative) || self.sign_would_overrun(id, count) {
                    return 0;
                }
                // The two shifts differ in the bits that they fill.
                match shift(ShiftRightLogical, count, graph.mask(id)) {
                    Some(shifted) => !shifted(graph.mask(id)),
                    None => EVERY_BIT,
                }
            }
            (UDiv, SDiv, _)
            | (SDiv, UDiv, _)
            | (UMod, SRem, _)
            | (ULessThan, SLessThan, _)
            | (SLessThan, ULessThan, _)
            | (ConvertUToF, ConvertSToF, _)
            | (ConvertSToF, ConvertUToF, _)
                if operands(inst).all(is_non_negative) =>
            {
                0
            }
            // x + y and x - y are 2y apart.
            (IAdd, ISub, &[_, y]) | (ISub, IAdd, &[_, y]) => upwards(y.may << 1),
            (BitwiseXor, BitwiseOr, &[x, y]) => x.may & y.may,
            _ => EVERY_BIT,
        }
    }

    /// Whether the operand of a right shift cannot have its sign bit in a defined launch. That is so if the result
    /// indexes memory, and the sign bit alone would put that index beyond the largest buffer.
    fn sign_would_overrun(&self, id: Word, count: Bits) -> bool {
        if self.graph.width(id) != Some(32) || !self.graph.is_index(id) {
            return false;
        }
        let mask = self.graph.mask(id);
        shift(Op::ShiftRightLogical, count, mask).is_some_and(|shifted| shifted(sign(mask)) >= self.buffer_range.into())
    }

    /// The bits in which an instruction's result may differ, given those of its operands.
    fn propagate(&self, inst: &Instruction, id: Word, differences: &HashMap<Word, u64>) -> u64 {
        let graph = self.graph;
        let op = inst.class.opcode;
        // For each operand: the bits that may differ, and what is known of it in both modules.
        let differ: Vec<_> = operands(inst).map(|id| differences.get(&id).copied().unwrap_or(0)).collect();
        let either: Vec<_> = operands(inst).zip(&differ).map(|(id, &bits)| graph.known(id).forget(bits)).collect();
        let any = differ.iter().fold(0, |any, bits| any | bits);
        // `x` and `y` are what is known of the operands, and `dx` and `dy` are the bits in which they may differ.
        let bound = match (op, &either[..], &differ[..]) {
            // What is known of a quotient holds only for a divisor other than zero, which the change may make it.
            (Op::UDiv | Op::SDiv | Op::UMod | Op::SRem, &[_, y], &[_, dy]) if dy != 0 && y.must == 0 => {
                return EVERY_BIT;
            }
            (Op::Bitcast | Op::UConvert | Op::BitwiseXor, ..) | (Op::Select, _, &[0, _, _]) => any,
            (Op::CompositeConstruct, _, &[dx, dy]) => dx | dy << 32,
            _ if let Some(extract) = graph.word_extraction(inst) => extract(any),
            (Op::BitwiseAnd, &[x, y], &[dx, dy]) => (dx & y.may) | (dy & x.may),
            (Op::BitwiseOr, &[x, y], &[dx, dy]) => (dx & !y.must) | (dy & !x.must),
            // No carry arises in the bits that differ, or below them.
            (Op::IAdd, &[x, y], _) if x.may & y.may & downwards(any) == 0 => any,
            (Op::IAdd | Op::ISub, ..) => upwards(any),
            // A difference in one factor moves up by the trailing zeros of the other.
            (Op::IMul, &[x, y], &[dx, dy]) => {
                let scaled = |bits: u64, by: Bits| bits.checked_shl(by.may.trailing_zeros()).unwrap_or(0);
                upwards(scaled(dx, y) | scaled(dy, x))
            }
            (Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic, &[_, count], &[dx, 0]) => {
                shift(op, count, graph.mask(id)).map_or(EVERY_BIT, |moved| moved(dx))
            }
            _ => EVERY_BIT,
        };
        let result = graph.after(op, &either, id);
        self.narrow(id, bound, result, result)
    }

    /// Leaves out of `bound` the bits that are known and equal in both. A vector is not followed bit by bit.
    fn narrow(&self, id: Word, bound: u64, original: Bits, mutant: Bits) -> u64 {
        match self.graph.width(id) {
            Some(_) => bound & original.join(mutant).unknown() & self.graph.mask(id),
            None => EVERY_BIT,
        }
    }
}

/// The bits that may differ if the lowest bit of the last operand flips.
fn changed_by_flip(op: Op, known: &[Bits], original: Bits) -> u64 {
    match (op, known) {
        (Op::BitwiseAnd, &[x, _]) => x.may & 1,
        // Nothing carries out of the lowest bit when the other term is even.
        (Op::IAdd, &[x, _]) if x.may & 1 == 0 => 1,
        // An even factor grows by one, which adds `x` where the product has zeros.
        (Op::IMul, &[x, y]) if y.may & 1 == 0 && x.may & original.may == 0 => x.may,
        _ => EVERY_BIT,
    }
}
