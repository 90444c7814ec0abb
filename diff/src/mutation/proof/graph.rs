//! The values of a module, where each goes, and its bits that are the same in every launch.

use std::collections::{HashMap, HashSet};

use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{BuiltIn, Decoration, Op, StorageClass, Word};

use super::Premises;
use super::bits::Bits;

/// The most threads in a threadgroup, and so in a workgroup that is padded to whole subgroups.
const MAX_THREADS: u64 = 1024;

pub(super) struct Graph {
    definitions: HashMap<Word, Instruction>,
    /// The instructions that take each value, apart from those that only pass it on.
    users: HashMap<Word, Vec<Instruction>>,
    /// Where each value is passed on to: a local and its loads, a parameter, or a function and its calls.
    copies: HashMap<Word, Vec<Word>>,
    known: HashMap<Word, Bits>,
    /// The values that index memory in the block that computes them.
    indices: HashSet<Word>,
}

/// The ids among the operands.
pub(super) fn operands(inst: &Instruction) -> impl Iterator<Item = Word> {
    inst.operands.iter().filter_map(Operand::id_ref_any)
}

fn indices(module: &Module) -> HashSet<Word> {
    let mut indices = HashSet::new();
    for block in module.functions.iter().flat_map(|function| &function.blocks) {
        let own: HashSet<_> = block.instructions.iter().filter_map(|inst| inst.result_id).collect();
        let chains = block.instructions.iter().filter(|inst| inst.class.opcode == Op::AccessChain);
        indices.extend(chains.flat_map(operands).filter(|id| own.contains(id)));
    }
    indices
}

impl Graph {
    pub fn new(module: &Module, premises: &Premises) -> Self {
        let definitions = module.all_inst_iter().filter_map(|inst| Some((inst.result_id?, inst.clone()))).collect();
        let mut graph = Self {
            definitions,
            users: HashMap::new(),
            copies: HashMap::new(),
            known: HashMap::new(),
            indices: indices(module),
        };
        let mut computed = Vec::new();
        for function in &module.functions {
            for inst in function.blocks.iter().flat_map(|block| &block.instructions) {
                match graph.passes(module, function.def_id(), inst) {
                    Some(passes) => {
                        passes.into_iter().for_each(|(from, to)| graph.copies.entry(from).or_default().push(to))
                    }
                    None if inst.class.opcode == Op::Variable => {}
                    None => {
                        operands(inst).for_each(|id| graph.users.entry(id).or_default().push(inst.clone()));
                        computed.push(inst);
                    }
                }
            }
        }
        let given = |inst: &Instruction| Some((inst.result_id?, graph.given(module, inst, premises)));
        let mut work: Vec<_> = module.types_global_values.iter().filter_map(given).collect();
        let starts = computed.iter().filter(|inst| operands(inst).next().is_none());
        work.extend(starts.filter_map(|inst| Some((inst.result_id?, Bits::ANY))));
        graph.solve(work);
        // What is still waiting takes a local that nothing else has set.
        let waiting = computed.iter().filter_map(|inst| inst.result_id).filter(|id| !graph.known.contains_key(id));
        graph.solve(waiting.map(|id| (id, Bits::ANY)).collect());
        graph
    }

    /// The sources and destinations of an instruction that only passes values on.
    fn passes(&self, module: &Module, function: Option<Word>, inst: &Instruction) -> Option<Vec<(Word, Word)>> {
        let ids: Vec<_> = operands(inst).collect();
        let local = Operand::from(StorageClass::Function);
        let is_local =
            |id| self.definition(id).is_some_and(|it| it.class.opcode == Op::Variable && it.operands[0] == local);
        Some(match (inst.class.opcode, &ids[..]) {
            (Op::Store, &[variable, value]) if is_local(variable) => vec![(value, variable)],
            (Op::Load, &[variable]) if is_local(variable) => vec![(variable, inst.result_id?)],
            (Op::ReturnValue, &[value]) => vec![(value, function?)],
            (Op::FunctionCall, &[callee, ref arguments @ ..]) => {
                let parameters = &module.functions.iter().find(|it| it.def_id() == Some(callee))?.parameters;
                let parameters = parameters.iter().filter_map(|parameter| parameter.result_id);
                arguments.iter().copied().zip(parameters).chain([(callee, inst.result_id?)]).collect()
            }
            _ => return None,
        })
    }

    /// The bits of a constant, or of each number in an input variable. A specialization constant's default is ignored.
    fn given(&self, module: &Module, inst: &Instruction, premises: &Premises) -> Bits {
        let decoration = |kind: Decoration| {
            let head = [Operand::IdRef(inst.result_id?), kind.into()];
            module.annotations.iter().find(|it| it.operands.starts_with(&head))?.operands.get(2)
        };
        match (inst.class.opcode, &inst.operands[..]) {
            (Op::Constant, &[Operand::LiteralBit32(value)]) => Bits::exactly(value.into()),
            (Op::Constant, &[Operand::LiteralBit64(value)]) => Bits::exactly(value),
            (Op::SpecConstant, _) => match decoration(Decoration::SpecId) {
                Some(&Operand::LiteralBit32(id)) if premises.sizes.contains(&id) => Bits::at_most(MAX_THREADS),
                Some(Operand::LiteralBit32(id)) if let Some(align) = premises.alignments.get(id) => {
                    Bits::ANY.within(!u64::from(align - 1))
                }
                _ => Bits::ANY,
            },
            (Op::Variable, _) => match decoration(Decoration::BuiltIn) {
                Some(Operand::BuiltIn(BuiltIn::NumWorkgroups | BuiltIn::WorkgroupId)) => {
                    Bits::at_most(premises.workgroups.into())
                }
                Some(Operand::BuiltIn(
                    BuiltIn::LocalInvocationId
                    | BuiltIn::LocalInvocationIndex
                    | BuiltIn::SubgroupId
                    | BuiltIn::SubgroupLocalInvocationId,
                )) => Bits::at_most(MAX_THREADS - 1),
                _ => Bits::ANY,
            },
            _ => Bits::ANY,
        }
    }

    /// Widens what is known until it holds around every loop. An instruction waits until a value has reached
    /// each operand whose bits matter.
    fn solve(&mut self, mut work: Vec<(Word, Bits)>) {
        while let Some((id, bits)) = work.pop() {
            let (old, bits) = (self.known.get(&id).copied(), bits.within(self.mask(id)));
            let new = old.map_or(bits, |old| old.or_else(bits));
            if self.known.insert(id, new) == Some(new) {
                continue;
            }
            work.extend(self.copies(id).iter().map(|&to| (to, new)));
            for user in self.users(id) {
                let known: Option<Vec<_>> =
                    operands(user).map(|id| self.known.contains_key(&id).then(|| self.known(id))).collect();
                let bits = match (user.class.opcode, known) {
                    (Op::Load | Op::CompositeExtract, _) if self.is_input(id) => Some(new),
                    _ if let Some(half) = self.half(user) => Some(Bits { may: half(new.may), must: half(new.must) }),
                    (Op::ExtInst | Op::Phi, _) => Some(Bits::ANY),
                    (op, known) => known.zip(user.result_id).map(|(known, id)| self.after(op, &known, id)),
                };
                work.extend(user.result_id.zip(bits));
            }
        }
    }

    /// Whether it is an input variable, or a load of a whole one.
    fn is_input(&self, id: Word) -> bool {
        self.definition(id).is_some_and(|inst| match inst.class.opcode {
            Op::Load => operands(inst).any(|pointer| self.is_input(pointer)),
            op => op == Op::Variable && inst.operands[0] == StorageClass::Input.into(),
        })
    }

    /// The bits that `op` would give the value `id`.
    pub fn after(&self, op: Op, operands: &[Bits], id: Word) -> Bits {
        self.width(id).map_or(Bits::ANY, |_| Bits::after(op, operands, self.mask(id)))
    }

    /// The bits of a value, if it is a number, a truth value, or two words on their way to or from a long number.
    pub fn width(&self, id: Word) -> Option<u32> {
        let inst = self.definition(id)?;
        self.type_width(inst.result_type?, matches!(inst.class.opcode, Op::CompositeConstruct | Op::Bitcast))
    }

    fn type_width(&self, id: Word, takes_pairs: bool) -> Option<u32> {
        let ty = self.definition(id)?;
        match (ty.class.opcode, &ty.operands[..]) {
            (Op::TypeInt | Op::TypeFloat, &[Operand::LiteralBit32(width @ 1..=64), ..]) => Some(width),
            (Op::TypeBool, _) => Some(1),
            (Op::TypeVector, &[Operand::IdRef(element), Operand::LiteralBit32(2)]) if takes_pairs => {
                (self.type_width(element, false) == Some(32)).then_some(64)
            }
            _ => None,
        }
    }

    /// The half of its operand's bits that an instruction extracts, if that is a pair of words.
    pub fn half(&self, inst: &Instruction) -> Option<impl Fn(u64) -> u64> {
        let (Op::CompositeExtract, &[Operand::IdRef(pair), Operand::LiteralBit32(half @ 0..2)]) =
            (inst.class.opcode, &inst.operands[..])
        else {
            return None;
        };
        self.width(pair).map(|_| move |bits: u64| bits >> (32 * half) & u64::from(u32::MAX))
    }

    pub fn mask(&self, id: Word) -> u64 {
        u64::MAX >> (64 - self.width(id).unwrap_or(64))
    }

    pub fn known(&self, id: Word) -> Bits {
        // What bounds each number of an input vector says nothing about the bits of the whole.
        let is_whole = self.width(id).is_some();
        self.known.get(&id).filter(|_| is_whole).copied().unwrap_or(Bits::ANY).within(self.mask(id))
    }

    /// Whether memory is accessed at this index whenever it is computed.
    pub fn is_index(&self, id: Word) -> bool {
        self.indices.contains(&id)
    }

    pub fn definition(&self, id: Word) -> Option<&Instruction> {
        self.definitions.get(&id)
    }

    pub fn users(&self, id: Word) -> &[Instruction] {
        self.users.get(&id).map_or(&[], Vec::as_slice)
    }

    pub fn copies(&self, id: Word) -> &[Word] {
        self.copies.get(&id).map_or(&[], Vec::as_slice)
    }
}
