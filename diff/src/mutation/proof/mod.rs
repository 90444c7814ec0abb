//! Proves that a change is harmless: that no launch on this device can show it, if it is defined and has no load out of bounds.
//!
//! A signed shift of a number that is never negative is no fault. The proof finds the bits of the changed
//! result that may differ, and follows them through the module. It succeeds if none reaches a branch or memory.
//! It knows the module, Metal's rules and the device's limits, and nothing of the launches that were found,
//! so a weak launch never makes a fault look harmless.

mod bits;
mod graph;

use std::collections::HashMap;

use airlift_abi::Limits;
use airlift_abi::binding::SpecConstant;
use airlift_air::entry::{Entry, Location, Role};
use rspirv::dr::{Instruction, Module};
use rspirv::spirv::{Op, Word};

use self::bits::{Bits, downwards, shift, sign, upwards};
use self::graph::{Graph, operands};

/// What holds in every launch.
struct Premises {
    /// The `constantID` of each threadgroup size.
    sizes: Vec<u32>,
    /// By `constantID`, the power of two that the offset of a buffer is a multiple of, as its type demands.
    alignments: HashMap<u32, u32>,
    /// The most workgroups on any axis.
    workgroups: u32,
}

impl Premises {
    fn new(entry: &Entry, limits: &Limits) -> Self {
        let (mut alignments, mut all_fixed) = (HashMap::new(), true);
        for input in &entry.inputs {
            let Role::Buffer(buffer) = &input.role else { continue };
            let align = buffer.element_align.filter(|&align| align.is_power_of_two() && align <= 256).unwrap_or(1);
            match buffer.resource.location {
                Location::Fixed(index) => {
                    let known = alignments.entry(SpecConstant::BufferLeftover(index).id()).or_insert(align);
                    *known = align.min(*known);
                }
                Location::Computed(_) => all_fixed = false,
            }
        }
        alignments.retain(|_, _| all_fixed);
        let sizes = (0..3).flat_map(|axis| [SpecConstant::WorkgroupSize(axis), SpecConstant::ThreadgroupSize(axis)]);
        let workgroups = limits.workgroup_count.into_iter().fold(0, u32::max);
        Self { sizes: sizes.map(SpecConstant::id).collect(), alignments, workgroups }
    }
}

/// A change of one instruction.
#[derive(Clone, Copy, Debug)]
pub(super) enum Edit {
    Opcode(Op),
    /// The lowest bit of the last operand flips.
    FlipOperand,
    /// The result may be anything.
    Other,
}

pub(super) struct Prover {
    graph: Graph,
    /// The most bytes that an index can lie in.
    buffer_range: u32,
}

impl Prover {
    pub fn new(module: &Module, entry: &Entry, limits: &Limits) -> Self {
        Self { graph: Graph::new(module, &Premises::new(entry, limits)), buffer_range: limits.buffer_range }
    }

    pub fn is_harmless(&self, inst: &Instruction, edit: Edit) -> bool {
        let Some(site) = inst.result_id.filter(|_| is_pure(inst)) else { return false };
        if self.only_breaks_ties(inst, site, edit) {
            return true;
        }
        let mut differences = HashMap::<Word, u64>::new();
        let mut work = vec![(site, self.changed_bits(inst, site, edit))];
        while let Some((id, bits)) = work.pop() {
            let known = differences.entry(id).or_default();
            if bits & !*known == 0 {
                continue;
            }
            *known |= bits;
            work.extend(self.graph.copies(id).iter().map(|&to| (to, bits)));
            for user in self.graph.users(id) {
                let Some(result) = user.result_id.filter(|&result| is_pure(user) && result != site) else {
                    return false;
                };
                work.push((result, self.spread(user, result, &differences)));
            }
        }
        true
    }

    /// Whether the edit changes a comparison only for equal integers, and it does nothing but choose between the two.
    fn only_breaks_ties(&self, inst: &Instruction, id: Word, edit: Edit) -> bool {
        use Op::*;
        let ((SLessThan, Edit::Opcode(SLessThanEqual)) | (ULessThan, Edit::Opcode(ULessThanEqual)), &[x, y]) =
            ((inst.class.opcode, edit), &Vec::from_iter(operands(inst))[..])
        else {
            return false;
        };
        let chooses = |user: &Instruction| {
            user.class.opcode == Select && [[id, x, y], [id, y, x]].into_iter().any(|ids| operands(user).eq(ids))
        };
        self.graph.copies(id).is_empty() && self.graph.users(id).iter().all(chooses)
    }

    /// The bits in which the edited instruction's result may differ from the original's, for the same operands.
    fn changed_bits(&self, inst: &Instruction, id: Word, edit: Edit) -> u64 {
        use Op::*;
        let (graph, op) = (&self.graph, inst.class.opcode);
        let mut known: Vec<_> = operands(inst).map(|id| graph.known(id)).collect();
        let positive = |id| graph.known(id).may & sign(graph.mask(id)) == 0;
        let result = graph.after(op, &known, id);
        let (bound, mutant) = match edit {
            Edit::Other => (u64::MAX, Bits::ANY),
            Edit::Opcode(other) => {
                let bound = match (op, other, &known[..]) {
                    (
                        ShiftRightLogical | ShiftRightArithmetic,
                        ShiftRightLogical | ShiftRightArithmetic,
                        &[_, count],
                    ) => {
                        let moved = shift(ShiftRightLogical, count, graph.mask(id));
                        let is_safe = operands(inst).take(1).all(positive) || self.is_index(id, count);
                        if is_safe { 0 } else { moved.map_or(u64::MAX, |moved| !moved(graph.mask(id))) }
                    }
                    (UDiv, SDiv, _) | (SDiv, UDiv, _) | (UMod, SRem, _) if operands(inst).all(positive) => 0,
                    (ULessThan, SLessThan, _) | (SLessThan, ULessThan, _) if operands(inst).all(positive) => 0,
                    (ConvertUToF, ConvertSToF, _) | (ConvertSToF, ConvertUToF, _) if operands(inst).all(positive) => 0,
                    (IAdd, ISub, &[_, y]) | (ISub, IAdd, &[_, y]) => upwards(y.may << 1),
                    (BitwiseXor, BitwiseOr, &[x, y]) => x.may & y.may,
                    _ => u64::MAX,
                };
                (bound, graph.after(other, &known, id))
            }
            Edit::FlipOperand => {
                let bound = match (op, &known[..]) {
                    (BitwiseAnd, &[x, _]) => x.may & 1,
                    (IAdd, &[x, _]) if x.may & 1 == 0 => 1,
                    // An even factor grows by one, which adds `x` where the product has zeros.
                    (IMul, &[x, y]) if y.may & 1 == 0 && x.may & result.may == 0 => x.may,
                    _ => u64::MAX,
                };
                known.last_mut().into_iter().for_each(|y| *y = Bits::after(BitwiseXor, &[*y, Bits::exactly(1)], !0));
                (bound, graph.after(op, &known, id))
            }
        };
        self.narrow(id, bound, result, mutant)
    }

    /// Whether a right shift gives an index, which would be out of bounds if its operand had the sign bit.
    fn is_index(&self, id: Word, count: Bits) -> bool {
        let least = shift(Op::ShiftRightLogical, count, self.graph.mask(id)).map(|moved| moved(1 << 31));
        self.graph.width(id) == Some(32)
            && least.is_some_and(|least| least >= self.buffer_range.into())
            && self.graph.is_index(id)
    }

    /// The bits in which an instruction's result may differ, given those of its operands.
    fn spread(&self, inst: &Instruction, id: Word, differences: &HashMap<Word, u64>) -> u64 {
        let (graph, op) = (&self.graph, inst.class.opcode);
        let differ: Vec<_> = operands(inst).map(|id| differences.get(&id).copied().unwrap_or(0)).collect();
        let either: Vec<_> = operands(inst).zip(&differ).map(|(id, &bits)| graph.known(id).forget(bits)).collect();
        let any = differ.iter().fold(0, |any, bits| any | bits);
        let bound = match (op, &either[..], &differ[..]) {
            // What is known of a quotient holds only for a divisor other than zero, which the change may make it.
            (Op::UDiv | Op::SDiv | Op::UMod | Op::SRem, &[_, y], &[_, dy]) if dy != 0 && y.must == 0 => {
                return u64::MAX;
            }
            (Op::Bitcast | Op::UConvert | Op::BitwiseXor, ..) | (Op::Select, _, &[0, _, _]) => any,
            (Op::CompositeConstruct, _, &[dx, dy]) => dx | dy << 32,
            _ if let Some(half) = graph.half(inst) => half(any),
            (Op::BitwiseAnd, &[x, y], &[dx, dy]) => dx & y.may | dy & x.may,
            (Op::BitwiseOr, &[x, y], &[dx, dy]) => dx & !y.must | dy & !x.must,
            // No carry arises in the bits that differ, or below them.
            (Op::IAdd, &[x, y], _) if x.may & y.may & downwards(any) == 0 => any,
            (Op::IAdd | Op::ISub, ..) => upwards(any),
            (Op::IMul, &[x, y], &[dx, dy]) => {
                let scaled = |bits: u64, by: Bits| bits.checked_shl(by.may.trailing_zeros()).unwrap_or(0);
                upwards(scaled(dx, y) | scaled(dy, x))
            }
            (Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic, &[_, count], &[dx, 0]) => {
                shift(op, count, graph.mask(id)).map_or(u64::MAX, |moved| moved(dx))
            }
            _ => u64::MAX,
        };
        let result = graph.after(op, &either, id);
        self.narrow(id, bound, result, result)
    }

    /// Leaves out of `bound` the bits that are known and equal in both. In a vector, any may be anywhere.
    fn narrow(&self, id: Word, bound: u64, original: Bits, mutant: Bits) -> u64 {
        match self.graph.width(id) {
            Some(_) => bound & original.or_else(mutant).unknown() & self.graph.mask(id),
            None => u64::MAX,
        }
    }
}

/// Whether an instruction does nothing but compute its result from its operands.
fn is_pure(inst: &Instruction) -> bool {
    use Op::*;
    // The conversions, the arithmetic, the comparisons and the bit operations are ranges of opcodes.
    let ranges = [
        (ConvertFToU, FConvert),
        (SNegate, SMulExtended),
        (Any, FUnordGreaterThanEqual),
        (ShiftRightLogical, BitCount),
    ];
    let op = inst.class.opcode;
    matches!(op, Bitcast | CompositeExtract | CompositeConstruct)
        || ranges.iter().any(|&(first, last)| (first as u32..=last as u32).contains(&(op as u32)))
}
