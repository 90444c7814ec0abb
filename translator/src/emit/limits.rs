//! Holds a finished module to the universal limits of SPIR-V (section 2.17 of its specification).
//!
//! It reads the words themselves, so it covers whatever the emitter writes, and it runs with or without validation.

use rustc_hash::FxHashMap;
use spirv::{Op, StorageClass, Word};

use crate::error::{Error, Result};

const HEADER_WORDS: usize = 5;
/// The most words in an instruction, since its count has 16 bits.
const MAX_WORDS: usize = 65_535;
/// What a block costs, in instructions of the budget. The time that spirv-tools takes grows with the square of the
/// blocks, and so does that of many drivers.
const BUDGET_PER_BLOCK: usize = 32;

/// The most that a module may have of something.
#[derive(Clone, Copy)]
struct Limit {
    most: usize,
    of_what: &'static str,
}

const WORDS: Limit = Limit { most: MAX_WORDS, of_what: "words in an instruction" };
const ID_BOUND: Limit = Limit { most: 4_194_303, of_what: "ids" };
const CHARACTERS: Limit = Limit { most: 65_535, of_what: "characters in a string" };
const NESTING: Limit = Limit { most: 1_023, of_what: "levels of control flow" };
const GLOBALS: Limit = Limit { most: 65_535, of_what: "global variables" };
const LOCALS: Limit = Limit { most: 524_287, of_what: "local variables" };
const MODES: Limit = Limit { most: 255, of_what: "execution modes" };
const INDEXES: Limit = Limit { most: 255, of_what: "indexes into a composite" };
const PARAMETERS: Limit = Limit { most: 255, of_what: "parameters of a function" };
const ARGUMENTS: Limit = Limit { most: 255, of_what: "arguments of a call" };
const CASES: Limit = Limit { most: 16_383, of_what: "cases in a switch" };
const MEMBERS: Limit = Limit { most: 16_383, of_what: "members in a struct" };
const STRUCT_DEPTH: Limit = Limit { most: 255, of_what: "levels of structs" };

/// An instruction of no more operands than this exceeds no limit by itself.
const ALWAYS_ALLOWED_OPERANDS: usize = 255;
/// The instructions that count towards a limit however short they are. Decoding all others too costs 1% of a translation.
const COUNTED: [Op; 7] = [
    Op::Label,
    Op::SelectionMerge,
    Op::LoopMerge,
    Op::Variable,
    Op::ExecutionMode,
    Op::ExecutionModeId,
    Op::TypeStruct,
];

impl Limit {
    fn exceeded(self) -> Error {
        Error::limit(format_args!("the output has more than {} {}, the limit of SPIR-V", self.most, self.of_what))
    }

    fn check(self, count: usize) -> Result<()> {
        if count > self.most { Err(self.exceeded()) } else { Ok(()) }
    }

    fn add_one(self, count: &mut usize) -> Result<()> {
        *count += 1;
        self.check(*count)
    }
}

/// Refuses a module that exceeds a limit, or has more blocks than the budget pays for.
pub(super) fn check(words: &[Word], budget: usize) -> Result<()> {
    let cut_off = || Error::internal("the output is cut off");
    let (&[_, _, _, bound, _], mut rest) = words.split_first_chunk::<HEADER_WORDS>().ok_or_else(cut_off)?;
    ID_BOUND.check(bound as usize)?;
    let mut counts = Counts::default();
    while let Some(&first) = rest.first() {
        let (instruction, after) = rest.split_at_checked((first >> 16) as usize).ok_or_else(cut_off)?;
        // `Words` writes a count of 0 for an instruction that is too long.
        let (_, operands) = instruction.split_first().ok_or_else(|| WORDS.exceeded())?;
        let opcode = first & 0xffff;
        if operands.len() > ALWAYS_ALLOWED_OPERANDS || COUNTED.iter().any(|&op| op as Word == opcode) {
            let op = Op::from_u32(opcode).ok_or_else(|| Error::internal("the output has an unknown opcode"))?;
            counts.add(op, operands)?;
        }
        rest = after;
    }
    let most = budget / BUDGET_PER_BLOCK;
    if counts.blocks > most {
        return Err(Error::limit(format_args!("the output has more than {most} blocks, by the budget")));
    }
    Ok(())
}

#[derive(Default)]
struct Counts {
    blocks: usize,
    globals: usize,
    /// Of the whole module, as spirv-tools counts them.
    locals: usize,
    /// A module has one entry point.
    modes: usize,
    /// The merge block of each open construct. The emitter writes it right after the construct's own blocks.
    merges: Vec<Word>,
    struct_depths: FxHashMap<Word, usize>,
}

impl Counts {
    /// `operands` is all but the first word of the instruction, so it starts with any result type and result.
    fn add(&mut self, op: Op, operands: &[Word]) -> Result<()> {
        let after = |leading: usize| operands.get(leading..).unwrap_or_default();
        match (op, operands) {
            (Op::Label, &[label]) => {
                self.blocks += 1;
                self.merges.pop_if(|merge| *merge == label);
                Ok(())
            }
            (Op::SelectionMerge | Op::LoopMerge, &[merge, ..]) => {
                self.merges.push(merge);
                NESTING.check(self.merges.len())
            }
            (Op::Variable, &[_, _, class, ..]) if class == StorageClass::Function as Word => {
                LOCALS.add_one(&mut self.locals)
            }
            (Op::Variable, _) => GLOBALS.add_one(&mut self.globals),
            (Op::ExecutionMode | Op::ExecutionModeId, _) => MODES.add_one(&mut self.modes),
            (Op::TypeStruct, [id, members @ ..]) => {
                let deepest = members.iter().filter_map(|member| self.struct_depths.get(member)).max();
                let depth = 1 + deepest.unwrap_or(&0);
                self.struct_depths.insert(*id, depth);
                MEMBERS.check(members.len())?;
                STRUCT_DEPTH.check(depth)
            }
            (Op::TypeFunction, _) => PARAMETERS.check(after(2).len()),
            (Op::FunctionCall, _) => ARGUMENTS.check(after(3).len()),
            (Op::ExtInst, _) => ARGUMENTS.check(after(4).len()),
            (Op::AccessChain | Op::InBoundsAccessChain | Op::CompositeExtract, _) => INDEXES.check(after(3).len()),
            (Op::PtrAccessChain | Op::InBoundsPtrAccessChain | Op::CompositeInsert, _) => INDEXES.check(after(4).len()),
            // A case has two words or three, so this never counts too few.
            (Op::Switch, _) => CASES.check(after(2).len() / 2),
            (Op::Extension, _) => CHARACTERS.check(characters(operands)),
            (Op::String | Op::Name | Op::ExtInstImport, _) => CHARACTERS.check(characters(after(1))),
            (Op::EntryPoint | Op::MemberName, _) => CHARACTERS.check(characters(after(2))),
            _ => Ok(()),
        }
    }
}

/// The length of the string at the start of these words.
fn characters(words: &[Word]) -> usize {
    let bytes = words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0);
    // Every byte of UTF-8 starts a character, unless it is 10xxxxxx.
    bytes.filter(|byte| byte >> 6 != 0b10).count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::emit::words::{Words, string};
    use crate::error::ErrorKind;

    /// A module that `write` fills with `most` of something passes, and one with one more is refused for it.
    #[track_caller]
    fn allows(most: u32, what: &str, write: impl Fn(&mut Words, u32)) {
        let verdict = |count| {
            let mut words = Words(vec![0; HEADER_WORDS]);
            write(&mut words, count);
            check(&words.0, usize::MAX)
        };
        assert_eq!(verdict(most), Ok(()));
        let error = verdict(most + 1).unwrap_err();
        assert!(error.kind() == ErrorKind::Limit && error.to_string().contains(what), "{error}");
    }

    #[test]
    fn long_instructions() {
        for (op, leading, most, what) in [
            (Op::ConstantComposite, 2, 65_532, "words in an instruction"),
            (Op::TypeStruct, 1, 16_383, "members"),
            (Op::TypeFunction, 2, 255, "parameters"),
            (Op::FunctionCall, 3, 255, "arguments"),
            (Op::ExtInst, 4, 255, "arguments"),
            (Op::AccessChain, 3, 255, "indexes"),
            (Op::CompositeInsert, 4, 255, "indexes"),
        ] {
            allows(most, what, |words, count| words.put(op, &vec![1; leading], &vec![2; count as usize]));
        }
        allows(16_383, "cases", |words, count| words.put(Op::Switch, &[1, 2], &vec![3; 2 * count as usize]));
        allows(65_535, "characters", |words, count| words.put(Op::Name, &[1], &string(&"é".repeat(count as usize))));
        allows(65_530, "words in an instruction", |words, count| {
            words.put(Op::EntryPoint, &[5, 1], &[string("main"), (0..count).collect()].concat());
        });
    }

    #[test]
    fn many_instructions() {
        allows(4_194_303, "ids", |words, count| words.0[3] = count);
        for (op, third, most, what) in [
            (Op::Variable, StorageClass::Private as Word, 65_535, "global variables"),
            (Op::Variable, StorageClass::Function as Word, 524_287, "local variables"),
            (Op::ExecutionMode, 0, 255, "execution modes"),
        ] {
            allows(most, what, |words, count| (0..count).for_each(|id| words.put(op, &[1, id, third], &[])));
        }
    }

    #[test]
    fn deep_nesting() {
        allows(255, "levels of structs", |words, count| {
            (0..count).for_each(|id| words.put(Op::TypeStruct, &[id + 1, id], &[]));
        });
        allows(1_023, "levels of control flow", |words, count| {
            // The first nest has ended when the second begins.
            for _ in 0..2 {
                (0..count).for_each(|merge| words.put(Op::SelectionMerge, &[merge, 0], &[]));
                (0..count).rev().for_each(|merge| words.put(Op::Label, &[merge], &[]));
            }
        });
    }
}
