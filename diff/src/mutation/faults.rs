//! The kinds of fault, each a slip that a translator could make in one instruction.

use airdiff_proof::Edit;
use rspirv::dr::{Instruction, Operand};
use spirv::{GlslStd450Op as Glsl, GroupOperation, Op, StorageClass};

use super::editor::{Definitions, Editor, Site};

/// A kind of fault.
#[derive(Debug)]
pub struct Fault {
    /// What goes wrong.
    pub name: &'static str,
    change: Change,
}

#[derive(Debug)]
enum Change {
    /// The first opcode of a pair becomes the second.
    Opcode(&'static [(Op, Op)]),
    /// The same for `GLSL.std.450`.
    Extended(&'static [(Glsl, Glsl)]),
    /// Two operands change places.
    Swap(&'static [Op], usize, usize),
    /// The instruction is removed.
    Drop(&'static [Op]),
    /// The lowest bit of the last operand flips, if that is a 32-bit integer.
    FlipOperand {
        ops: &'static [Op],
        /// Whether only a constant operand flips, or only a computed one.
        constant: bool,
    },
    /// The lowest bit of a 32-bit result flips.
    FlipResult(&'static [Op]),
    /// The first of two components takes the place of the second, or the reverse.
    Component,
    /// A scan leaves out the lane's own value, or a reduction becomes a scan.
    Scan,
    /// Two phis, or two stores to locals that stand for phis, get each other's values.
    PhiInputs,
}

const fn fault(name: &'static str, change: Change) -> Fault {
    Fault { name, change }
}

const SHIFTS: &[Op] = &[Op::ShiftLeftLogical, Op::ShiftRightLogical, Op::ShiftRightArithmetic];
const ADDRESSES: &[Op] = &[Op::AccessChain, Op::InBoundsAccessChain, Op::PtrAccessChain];

/// Every kind.
#[rustfmt::skip]
pub const FAULTS: &[Fault] = {
    use Change::*;
    &[
        fault("integer add and subtract exchanged", Opcode(&[(Op::IAdd, Op::ISub), (Op::ISub, Op::IAdd)])),
        fault("integer multiply becomes add", Opcode(&[(Op::IMul, Op::IAdd)])),
        fault("wrong bitwise operator", Opcode(&[
            (Op::BitwiseAnd, Op::BitwiseOr), (Op::BitwiseOr, Op::BitwiseAnd), (Op::BitwiseXor, Op::BitwiseOr),
        ])),
        fault("wrong logical operator", Opcode(&[(Op::LogicalAnd, Op::LogicalOr), (Op::LogicalOr, Op::LogicalAnd)])),
        fault("shift in the wrong direction", Opcode(&[
            (Op::ShiftLeftLogical, Op::ShiftRightLogical), (Op::ShiftRightLogical, Op::ShiftLeftLogical),
        ])),
        fault("quotient and remainder exchanged", Opcode(&[(Op::UDiv, Op::UMod), (Op::UMod, Op::UDiv)])),
        fault("float add and subtract exchanged", Opcode(&[(Op::FAdd, Op::FSub), (Op::FSub, Op::FAdd)])),
        fault("float multiply and divide exchanged", Opcode(&[(Op::FMul, Op::FDiv), (Op::FDiv, Op::FMul)])),
        fault("wrong rounding function", Extended(&[
            (Glsl::Floor, Glsl::Trunc), (Glsl::Ceil, Glsl::Trunc), (Glsl::Trunc, Glsl::Floor),
            (Glsl::RoundEven, Glsl::Floor),
        ])),
        fault("wrong atomic operation", Opcode(&[
            (Op::AtomicIAdd, Op::AtomicISub), (Op::AtomicISub, Op::AtomicIAdd), (Op::AtomicAnd, Op::AtomicOr),
            (Op::AtomicOr, Op::AtomicAnd), (Op::AtomicXor, Op::AtomicOr), (Op::AtomicUMin, Op::AtomicUMax),
            (Op::AtomicUMax, Op::AtomicUMin), (Op::AtomicSMin, Op::AtomicSMax), (Op::AtomicSMax, Op::AtomicSMin),
        ])),
        fault("signedness of a comparison", Opcode(&[(Op::ULessThan, Op::SLessThan), (Op::SLessThan, Op::ULessThan)])),
        fault("signedness of a shift", Opcode(&[
            (Op::ShiftRightLogical, Op::ShiftRightArithmetic), (Op::ShiftRightArithmetic, Op::ShiftRightLogical),
        ])),
        fault("signedness of a division", Opcode(&[(Op::UDiv, Op::SDiv), (Op::SDiv, Op::UDiv), (Op::UMod, Op::SRem)])),
        fault("signedness of a conversion", Opcode(&[
            (Op::ConvertUToF, Op::ConvertSToF), (Op::ConvertSToF, Op::ConvertUToF),
            (Op::ConvertFToU, Op::ConvertFToS), (Op::ConvertFToS, Op::ConvertFToU),
        ])),
        fault("less becomes less or equal", Opcode(&[
            (Op::ULessThan, Op::ULessThanEqual), (Op::SLessThan, Op::SLessThanEqual),
            (Op::FOrdLessThan, Op::FOrdLessThanEqual),
        ])),
        fault("equality negated", Opcode(&[(Op::IEqual, Op::INotEqual), (Op::FOrdEqual, Op::FUnordNotEqual)])),
        fault("comparison holds for NaN", Opcode(&[
            (Op::FOrdEqual, Op::FUnordEqual), (Op::FOrdLessThan, Op::FUnordLessThan),
            (Op::FOrdLessThanEqual, Op::FUnordLessThanEqual),
        ])),
        fault("operands swapped", Swap(&[Op::ISub, Op::FSub, Op::FDiv, Op::ULessThan, Op::SLessThan], 0, 1)),
        fault("select arms swapped", Swap(&[Op::Select], 1, 2)),
        fault("branch targets swapped", Swap(&[Op::BranchConditional], 1, 2)),
        fault("phi inputs swapped", PhiInputs),
        fault("store dropped", Drop(&[Op::Store, Op::AtomicStore])),
        fault("barrier dropped", Drop(&[Op::ControlBarrier])),
        fault("offset wrong by one element", FlipOperand { ops: ADDRESSES, constant: false }),
        fault("constant wrong by one", FlipOperand { ops: &[Op::IAdd, Op::IMul, Op::BitwiseAnd], constant: true }),
        fault("shift amount wrong by one", FlipOperand { ops: SHIFTS, constant: true }),
        fault("wrong vector component", Component),
        fault("wrong lane", FlipOperand { ops: &[Op::GroupNonUniformShuffle], constant: false }),
        fault("wrong lanes combined", Scan),
        fault("last bit of a float", FlipResult(&[Op::FAdd, Op::FSub, Op::FMul])),
    ]
};

/// Whether a value's type is 32 bits wide, and declared by the opcode `kind`.
fn is_word(definitions: &Definitions<'_>, value: &Operand, kind: Op) -> bool {
    let ty = definitions.type_of(value);
    ty.is_some_and(|ty| ty.class.opcode == kind && ty.operands.first() == Some(&Operand::LiteralBit32(32)))
}

/// What an opcode becomes, if a pair starts with it.
fn other_opcode(pairs: &[(Op, Op)], inst: &Instruction) -> Option<Op> {
    pairs.iter().find_map(|&(from, to)| (from == inst.class.opcode).then_some(to))
}

/// The same for the function of an `OpExtInst`, which is the operand after the instruction set.
fn other_function(pairs: &[(Glsl, Glsl)], inst: &Instruction) -> Option<Operand> {
    if inst.class.opcode != Op::ExtInst {
        return None;
    }
    let operand = |function: Glsl| Operand::LiteralExtInstInteger(function as u32);
    pairs.iter().find_map(|&(from, to)| (inst.operands[1] == operand(from)).then(|| operand(to)))
}

/// The one of the first two components that an `OpCompositeExtract` does not take.
fn other_component(inst: &Instruction) -> u32 {
    if inst.operands[1] == Operand::LiteralBit32(0) { 1 } else { 0 }
}

/// The value that a phi takes first, or that a store to a local takes.
fn phi_input<'a>(definitions: &Definitions<'_>, inst: &'a Instruction) -> Option<&'a Operand> {
    let is_local = |variable: &Instruction| {
        variable.class.opcode == Op::Variable && variable.operands[0] == StorageClass::Function.into()
    };
    match (inst.class.opcode, &inst.operands[..]) {
        (Op::Phi, [value, ..]) => Some(value),
        (Op::Store, [target, value, ..]) if definitions.of(target).is_some_and(is_local) => Some(value),
        _ => None,
    }
}

/// Whether two neighbouring phis, or stores, can get each other's values and would then do something else.
fn can_swap_inputs(definitions: &Definitions<'_>, first: &Instruction, second: &Instruction) -> bool {
    let (Some(x), Some(y)) = (phi_input(definitions, first), phi_input(definitions, second)) else { return false };
    // The first must not end up as its own input.
    let is_ready = definitions.of(y).is_some_and(|definition| definition.result_id != first.result_id);
    first.class.opcode == second.class.opcode && x != y && is_ready && definitions.type_of(x) == definitions.type_of(y)
}

impl Fault {
    /// Each place where it can be planted.
    pub(super) fn sites(&self, editor: &Editor, definitions: &Definitions<'_>) -> Vec<Site> {
        let mut sites = Vec::new();
        for (block, insts) in editor.blocks().enumerate() {
            for (position, inst) in insts.iter().enumerate() {
                if self.fits(definitions, inst, insts.get(position + 1)) {
                    sites.push(Site { block, position });
                }
            }
        }
        sites
    }

    /// Whether it applies to an instruction, and changes it.
    fn fits(&self, definitions: &Definitions<'_>, inst: &Instruction, next: Option<&Instruction>) -> bool {
        let op = inst.class.opcode;
        let operands = &inst.operands;
        match self.change {
            Change::Opcode(pairs) => other_opcode(pairs, inst).is_some(),
            Change::Extended(pairs) => other_function(pairs, inst).is_some(),
            Change::Swap(ops, first, second) => ops.contains(&op) && operands[first] != operands[second],
            Change::Drop(ops) => ops.contains(&op),
            Change::FlipOperand { ops, constant } => {
                let Some(last) = operands.last() else { return false };
                let is_constant =
                    definitions.of(last).is_some_and(|definition| definition.class.opcode == Op::Constant);
                ops.contains(&op) && is_word(definitions, last, Op::TypeInt) && is_constant == constant
            }
            Change::FlipResult(ops) => {
                ops.contains(&op)
                    && inst.result_id.is_some_and(|id| is_word(definitions, &Operand::IdRef(id), Op::TypeFloat))
            }
            Change::Component => {
                op == Op::CompositeExtract
                    && matches!(operands[1..], [Operand::LiteralBit32(0 | 1)])
                    && definitions.type_of(&operands[0]).is_some_and(|ty| ty.class.opcode == Op::TypeVector)
            }
            Change::Scan => {
                use GroupOperation::{InclusiveScan, Reduce};
                matches!(operands[..], [_, Operand::GroupOperation(Reduce | InclusiveScan), _])
            }
            Change::PhiInputs => next.is_some_and(|next| can_swap_inputs(definitions, inst, next)),
        }
    }

    /// What it does to an instruction that it fits, as far as the prover can use that.
    pub(super) fn edit(&self, inst: &Instruction) -> Edit {
        match self.change {
            Change::Opcode(pairs) => other_opcode(pairs, inst).map_or(Edit::Other, Edit::Opcode),
            Change::FlipOperand { .. } => Edit::FlipOperand,
            Change::Swap(_, first, second) => Edit::Swap(first, second),
            Change::Component => Edit::Component(other_component(inst)),
            Change::Extended(_) | Change::Drop(_) | Change::FlipResult(_) | Change::Scan | Change::PhiInputs => {
                Edit::Other
            }
        }
    }

    /// The module with this fault at one of its [sites](Self::sites), if that is valid.
    pub(super) fn plant(&self, mut editor: Editor, Site { block, position }: Site) -> Option<Vec<u32>> {
        let mut insts = editor.blocks().nth(block)?.to_vec();
        let inst = &mut insts[position];
        match self.change {
            Change::Opcode(pairs) => {
                *inst = Instruction::new(
                    other_opcode(pairs, inst)?,
                    inst.result_type,
                    inst.result_id,
                    inst.operands.clone(),
                );
            }
            Change::Extended(pairs) => inst.operands[1] = other_function(pairs, inst)?,
            Change::Swap(_, first, second) => inst.operands.swap(first, second),
            Change::Drop(_) => {
                insts.remove(position);
            }
            Change::FlipOperand { .. } => {
                let last = inst.operands.last_mut()?;
                let (flip, flipped) = flip_lowest_bit(&mut editor, last.clone());
                *last = flipped;
                insts.insert(position, flip);
            }
            Change::FlipResult(_) => {
                let replacement = flip_result(&mut editor, inst)?;
                insts.splice(position..=position, replacement);
            }
            Change::Component => inst.operands[1] = Operand::LiteralBit32(other_component(inst)),
            Change::Scan => {
                use GroupOperation::{ExclusiveScan, InclusiveScan, Reduce};
                let other = if inst.operands[1] == Reduce.into() { InclusiveScan } else { ExclusiveScan };
                inst.operands[1] = other.into();
            }
            Change::PhiInputs => {
                // A store has its value after its pointer.
                let input = if inst.class.opcode == Op::Store { 1 } else { 0 };
                let [first, second] = insts[position..].first_chunk_mut()?;
                std::mem::swap(&mut first.operands[input], &mut second.operands[input]);
            }
        }
        *editor.blocks_mut().nth(block)? = insts;
        editor.finish()
    }
}

/// The instruction that flips the lowest bit of a word, and its result.
fn flip_lowest_bit(editor: &mut Editor, value: Operand) -> (Instruction, Operand) {
    let word = editor.word_type();
    let one = editor.word(1);
    let (flip, flipped) = editor.value(Op::BitwiseXor, Some(word), vec![value, one]);
    (flip, Operand::IdRef(flipped))
}

/// Instructions that give the users of a float its right value with the lowest bit flipped.
fn flip_result(editor: &mut Editor, inst: &Instruction) -> Option<[Instruction; 4]> {
    // The right value gets a new id, and with it the decorations that forbid contraction.
    let id = inst.result_id?;
    let (right, right_id) = editor.value(inst.class.opcode, inst.result_type, inst.operands.clone());
    for annotation in &mut editor.module.annotations {
        if annotation.operands.first() == Some(&Operand::IdRef(id)) {
            annotation.operands[0] = Operand::IdRef(right_id);
        }
    }
    let word = editor.word_type();
    let (to_bits, bits) = editor.value(Op::Bitcast, Some(word), vec![Operand::IdRef(right_id)]);
    let (flip, flipped) = flip_lowest_bit(editor, Operand::IdRef(bits));
    let to_float = Instruction::new(Op::Bitcast, inst.result_type, Some(id), vec![flipped]);
    Some([right, to_bits, flip, to_float])
}
