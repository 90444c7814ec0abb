//! The kinds of fault, each a slip that a translator could make in one instruction.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{GlslStd450Op as Glsl, GroupOperation, Op, StorageClass};

use super::editor::{Definitions, Editor, Site};
use super::proof::Edit;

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
    Drop(&'static [Op]),
    /// The lowest bit of the last operand flips, if that is a 32-bit integer which is, or is not, a constant.
    FlipOperand {
        ops: &'static [Op],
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

fn is_word(definitions: &Definitions<'_>, value: &Operand, kind: Op) -> bool {
    let ty = definitions.type_of(value);
    ty.is_some_and(|ty| ty.class.opcode == kind && ty.operands.first() == Some(&Operand::LiteralBit32(32)))
}

/// The position of the operand that a phi, or a store to a local, takes its value from.
fn phi_input(definitions: &Definitions<'_>, inst: &Instruction) -> Option<usize> {
    let is_local = || {
        let target = definitions.of(inst.operands.first()?)?;
        (target.class.opcode == Op::Variable && target.operands[0] == StorageClass::Function.into()).then_some(1)
    };
    match inst.class.opcode {
        Op::Phi => Some(0),
        Op::Store => is_local(),
        _ => None,
    }
}

impl Fault {
    /// Each place where it can be planted.
    pub(super) fn sites(&self, editor: &Editor, definitions: &Definitions<'_>) -> Vec<Site> {
        let in_block = |(block, insts): (usize, &[Instruction])| -> Vec<_> {
            let fitting = (0..insts.len()).filter(|&position| self.fits(definitions, &insts[position..]));
            fitting.map(|position| Site { block, position }).collect()
        };
        editor.blocks().enumerate().flat_map(in_block).collect()
    }

    /// Whether it applies to the first of these instructions, and changes it.
    fn fits(&self, definitions: &Definitions<'_>, insts: &[Instruction]) -> bool {
        let Instruction { class, operands, result_id, .. } = &insts[0];
        let op = class.opcode;
        match self.change {
            Change::Opcode(pairs) => pairs.iter().any(|pair| pair.0 == op),
            Change::Extended(pairs) => {
                op == Op::ExtInst
                    && pairs.iter().any(|pair| operands[1] == Operand::LiteralExtInstInteger(pair.0 as u32))
            }
            Change::Swap(ops, first, second) => ops.contains(&op) && operands[first] != operands[second],
            Change::Drop(ops) => ops.contains(&op),
            Change::FlipOperand { ops, constant } => operands.last().is_some_and(|last| {
                let is_constant = definitions.of(last).is_some_and(|it| it.class.opcode == Op::Constant);
                ops.contains(&op) && is_word(definitions, last, Op::TypeInt) && is_constant == constant
            }),
            Change::FlipResult(ops) => {
                ops.contains(&op)
                    && result_id.is_some_and(|id| is_word(definitions, &Operand::IdRef(id), Op::TypeFloat))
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
            Change::PhiInputs => {
                let input = |inst: &Instruction| Some(inst.operands[phi_input(definitions, inst)?].clone());
                let inputs = input(&insts[0]).zip(insts.get(1).filter(|next| next.class.opcode == op).and_then(input));
                inputs.is_some_and(|(x, y)| {
                    let is_ready = definitions.of(&y).is_some_and(|it| it.result_id != *result_id);
                    x != y && is_ready && definitions.type_of(&x) == definitions.type_of(&y)
                })
            }
        }
    }

    /// What it does to an instruction that it fits.
    pub(super) fn edit(&self, inst: &Instruction) -> Edit {
        match self.change {
            Change::Opcode(pairs) => {
                pairs.iter().find(|pair| pair.0 == inst.class.opcode).map_or(Edit::Other, |pair| Edit::Opcode(pair.1))
            }
            Change::FlipOperand { .. } => Edit::FlipOperand,
            _ => Edit::Other,
        }
    }

    /// The module with this fault at one of its [sites](Self::sites), if that is valid.
    pub(super) fn plant(&self, mut editor: Editor, Site { block, position }: Site) -> Option<Vec<u32>> {
        let mut insts = editor.blocks().nth(block)?.to_vec();
        let (inst, op) = (&mut insts[position], editor.blocks().nth(block)?[position].class.opcode);
        match self.change {
            Change::Opcode(pairs) => {
                let other = pairs.iter().find(|pair| pair.0 == op)?.1;
                *inst = Instruction::new(other, inst.result_type, inst.result_id, inst.operands.clone());
            }
            Change::Extended(pairs) => {
                let number = |op: Glsl| Operand::LiteralExtInstInteger(op as u32);
                inst.operands[1] = number(pairs.iter().find(|pair| inst.operands[1] == number(pair.0))?.1);
            }
            Change::Swap(_, first, second) => inst.operands.swap(first, second),
            Change::Drop(_) => drop(insts.remove(position)),
            Change::FlipOperand { .. } => {
                let (last, word, one) = (inst.operands.last_mut()?, editor.word_type(), editor.word(1));
                let (flip, flipped) = editor.value(Op::BitwiseXor, Some(word), vec![last.clone(), one]);
                *last = Operand::IdRef(flipped);
                insts.insert(position, flip);
            }
            Change::FlipResult(_) => {
                // The right value gets a new id, and with it the decorations that forbid contraction.
                let (word, one, id) = (editor.word_type(), editor.word(1), inst.result_id?);
                let (right, right_id) = editor.value(op, inst.result_type, inst.operands.clone());
                let targets = editor.module.annotations.iter_mut().filter_map(|it| it.operands.first_mut());
                targets.filter(|target| **target == Operand::IdRef(id)).for_each(|it| *it = Operand::IdRef(right_id));
                let (cast, bits) = editor.value(Op::Bitcast, Some(word), vec![Operand::IdRef(right_id)]);
                let (flip, flipped) = editor.value(Op::BitwiseXor, Some(word), vec![Operand::IdRef(bits), one]);
                *inst = Instruction::new(Op::Bitcast, inst.result_type, Some(id), vec![Operand::IdRef(flipped)]);
                insts.splice(position..position, [right, cast, flip]);
            }
            Change::Component => inst.operands[1] = Operand::LiteralBit32((inst.operands[1] == 0u32.into()).into()),
            Change::Scan => {
                use GroupOperation::{ExclusiveScan, InclusiveScan, Reduce};
                inst.operands[1] = if inst.operands[1] == Reduce.into() { InclusiveScan } else { ExclusiveScan }.into();
            }
            Change::PhiInputs => {
                let ([first, second], input) = (insts[position..].first_chunk_mut()?, usize::from(op == Op::Store));
                std::mem::swap(&mut first.operands[input], &mut second.operands[input]);
            }
        }
        *editor.blocks_mut().nth(block)? = insts;
        editor.finish()
    }
}
