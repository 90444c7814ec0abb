//! Functions, blocks and terminators.

use cranelift_entity::PrimaryMap;
use smallvec::SmallVec;

use super::{BlockId, Inst, InstId, TypeId, Types, Value};
use crate::intrinsic::Intrinsic;

/// A function. A declaration has no blocks.
#[derive(Clone, Debug)]
pub struct Function {
    /// The symbol.
    pub name: String,
    /// The parameters.
    pub params: Vec<Param>,
    /// The type of the result.
    pub result: TypeId,
    /// Its section, if it has one.
    pub section: Option<String>,
    /// What a declaration means, if its name is known.
    pub intrinsic: Option<Intrinsic>,
    /// The blocks. The first is the entry, which has no predecessor.
    pub blocks: PrimaryMap<BlockId, Block>,
    /// The arena of instructions. Only those that a block lists are part of the function.
    pub insts: PrimaryMap<InstId, Inst>,
}

/// A parameter of a function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Param {
    /// The type.
    pub ty: TypeId,
    /// Whether it is `noalias` or `"air-buffer-no-alias"`.
    pub no_alias: bool,
    /// For `byval`: the callee gets its own copy of an object of this type.
    pub by_value: Option<TypeId>,
    /// The least alignment of that copy, in bytes, from `align`. The type may ask for more.
    pub by_value_align: u32,
}

impl Param {
    /// A parameter without attributes.
    pub fn new(ty: TypeId) -> Self {
        Self { ty, no_alias: false, by_value: None, by_value_align: 1 }
    }
}

/// A basic block.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Block {
    /// Its instructions in order.
    pub insts: Vec<InstId>,
    /// Where control goes next.
    pub terminator: Terminator,
}

/// The end of a block.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Terminator {
    /// `ret`.
    Return(Option<Value>),
    /// An unconditional `br`.
    Jump(BlockId),
    /// A conditional `br`: the targets if true and if false.
    Branch(Value, [BlockId; 2]),
    /// `switch`.
    Switch {
        /// The integer that is tested, of at most 64 bits. The reader turns a wider one into the number of its case.
        value: Value,
        /// The target if no case applies.
        default: BlockId,
        /// Distinct values, zero-extended, and their targets.
        cases: Vec<(u64, BlockId)>,
    },
    /// `unreachable`.
    #[default]
    Unreachable,
}

impl Terminator {
    /// The target of each edge, repeats included.
    pub fn successors(&self) -> SmallVec<[BlockId; 2]> {
        match self {
            Self::Return(_) | Self::Unreachable => SmallVec::new(),
            Self::Jump(target) => SmallVec::from_slice(&[*target]),
            Self::Branch(_, targets) => SmallVec::from_buf(*targets),
            Self::Switch { default, cases, .. } => {
                let targets = cases.iter().map(|&(_, target)| target);
                std::iter::once(*default).chain(targets).collect()
            }
        }
    }

    /// Replaces the target of each edge.
    pub fn map_successors(&mut self, mut map: impl FnMut(BlockId) -> BlockId) {
        match self {
            Self::Return(_) | Self::Unreachable => {}
            Self::Jump(target) => *target = map(*target),
            Self::Branch(_, targets) => *targets = targets.map(map),
            Self::Switch { default, cases, .. } => {
                *default = map(*default);
                for (_, target) in cases {
                    *target = map(*target);
                }
            }
        }
    }

    /// The value that it tests or returns.
    pub fn operand(&self) -> Option<Value> {
        match self {
            Self::Return(value) => *value,
            Self::Branch(value, _) | Self::Switch { value, .. } => Some(*value),
            Self::Jump(_) | Self::Unreachable => None,
        }
    }

    /// The value that it tests or returns, to be replaced.
    pub fn operand_mut(&mut self) -> Option<&mut Value> {
        match self {
            Self::Return(value) => value.as_mut(),
            Self::Branch(value, _) | Self::Switch { value, .. } => Some(value),
            Self::Jump(_) | Self::Unreachable => None,
        }
    }
}

impl Function {
    /// A declaration. Adding blocks makes it a definition.
    pub fn new(types: &Types, name: impl Into<String>, params: Vec<Param>, result: TypeId) -> Self {
        let name = name.into();
        let param_types: SmallVec<[TypeId; 16]> = params.iter().map(|param| param.ty).collect();
        let intrinsic = Intrinsic::decode(types, &name, &param_types, result);
        Self { name, params, result, section: None, intrinsic, blocks: PrimaryMap::new(), insts: PrimaryMap::new() }
    }

    /// Whether it has a body.
    pub fn is_defined(&self) -> bool {
        !self.blocks.is_empty()
    }

    /// Adds an instruction to the end of a block.
    pub fn append(&mut self, block: BlockId, inst: Inst) -> Value {
        let id = self.insts.push(inst);
        self.blocks[block].insts.push(id);
        Value::Inst(id)
    }

    /// The instructions of every block, in the order of the blocks.
    pub fn instructions(&self) -> impl Iterator<Item = (InstId, &Inst)> {
        self.blocks.values().flat_map(|block| &block.insts).map(|&id| (id, &self.insts[id]))
    }

    /// How many instructions it has, terminators included.
    pub fn size(&self) -> usize {
        self.blocks.values().map(|block| block.insts.len() + 1).sum()
    }
}
