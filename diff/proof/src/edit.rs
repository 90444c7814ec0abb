//! The changes that a proof is about, and the instructions that they may be made to.

use rspirv::dr::Instruction;
use spirv::{Op, Word};

/// A change of one instruction.
#[derive(Clone, Copy, Debug)]
pub enum Edit {
    /// It gets this opcode.
    Opcode(Op),
    /// The lowest bit of the last operand flips.
    FlipOperand,
    /// The operands at these positions change places.
    Swap(usize, usize),
    /// It extracts this component instead.
    Component(u32),
    /// The result may be anything.
    Other,
}

/// The result of an instruction that does nothing but compute it from its operands.
pub(crate) fn pure_result(inst: &Instruction) -> Option<Word> {
    if is_pure(inst.class.opcode) { inst.result_id } else { None }
}

fn is_pure(op: Op) -> bool {
    use Op::*;
    // The conversions, the arithmetic, the comparisons and the bit operations are ranges of opcodes.
    let ranges = [
        (ConvertFToU, FConvert),
        (SNegate, SMulExtended),
        (Any, FUnordGreaterThanEqual),
        (ShiftRightLogical, BitCount),
    ];
    matches!(op, Bitcast | CompositeExtract | CompositeConstruct)
        || ranges.iter().any(|&(first, last)| (first as u32..=last as u32).contains(&(op as u32)))
}
