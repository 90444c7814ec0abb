//! A SPIR-V module, with what it takes to add a few instructions to it.

use std::collections::HashMap;

use rspirv::binary::Assemble;
use rspirv::dr::{self, Instruction, Operand};
use spirv::{Op, Word};
use spirv_tools::TargetEnv;
use spirv_tools::val::Validator;
use spirv_tools::val::compiled::CompiledValidator;

#[derive(Clone)]
pub(super) struct Editor {
    pub module: dr::Module,
}

/// An instruction of a function, by the positions of its block among all blocks and of itself in that block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Site {
    pub block: usize,
    pub position: usize,
}

/// The instruction that defines each id.
pub(super) struct Definitions<'a>(HashMap<Word, &'a Instruction>);

impl<'a> Definitions<'a> {
    pub fn of(&self, operand: &Operand) -> Option<&'a Instruction> {
        self.0.get(&operand.id_ref_any()?).copied()
    }

    /// The instruction that defines the type of a value.
    pub fn type_of(&self, value: &Operand) -> Option<&'a Instruction> {
        self.0.get(&self.of(value)?.result_type?).copied()
    }
}

impl Editor {
    pub fn new(spirv: &[u32]) -> Option<Self> {
        dr::load_words(spirv).ok().map(|module| Self { module })
    }

    pub fn definitions(&self) -> Definitions<'_> {
        Definitions(self.module.all_inst_iter().filter_map(|inst| Some((inst.result_id?, inst))).collect())
    }

    pub fn blocks(&self) -> impl Iterator<Item = &[Instruction]> {
        self.module.functions.iter().flat_map(|function| &function.blocks).map(|block| &block.instructions[..])
    }

    pub fn blocks_mut(&mut self) -> impl Iterator<Item = &mut Vec<Instruction>> {
        self.module.functions.iter_mut().flat_map(|function| &mut function.blocks).map(|block| &mut block.instructions)
    }

    /// An instruction with a new result id, and that id.
    pub fn value(&mut self, op: Op, ty: Option<Word>, operands: Vec<Operand>) -> (Instruction, Word) {
        let header = self.module.header.get_or_insert_with(|| dr::ModuleHeader::new(1));
        let id = header.bound;
        header.bound += 1;
        (Instruction::new(op, ty, Some(id), operands), id)
    }

    /// Adds a type, constant or variable.
    pub fn global(&mut self, op: Op, ty: Option<Word>, operands: Vec<Operand>) -> Word {
        let (inst, id) = self.value(op, ty, operands);
        self.module.types_global_values.push(inst);
        id
    }

    /// The unsigned 32-bit type, which a module may declare only once.
    pub fn word_type(&mut self) -> Word {
        let operands = vec![Operand::LiteralBit32(32), Operand::LiteralBit32(0)];
        let is_word = |inst: &&Instruction| inst.class.opcode == Op::TypeInt && inst.operands == operands;
        let known = self.module.types_global_values.iter().find(is_word).and_then(|inst| inst.result_id);
        known.unwrap_or_else(|| self.global(Op::TypeInt, None, operands))
    }

    /// A constant of that type.
    pub fn word(&mut self, value: u32) -> Operand {
        let ty = self.word_type();
        Operand::IdRef(self.global(Op::Constant, Some(ty), vec![Operand::LiteralBit32(value)]))
    }

    /// The words of the module, if it is valid. An invalid one would show nothing, and may crash a driver.
    pub fn finish(self) -> Option<Vec<u32>> {
        let words = self.module.assemble();
        CompiledValidator::with_env(TargetEnv::Vulkan_1_2).validate(&words, None).ok()?;
        Some(words)
    }
}
