//! The values of a module, where each goes, and its bits that are the same in every launch.
//!
//! This is a known-bits analysis that ignores control flow: a local or a parameter has whatever holds for every value
//! that is ever passed to it. The set of values that an id may take only ever grows, and [`Graph::solve`] ends when no
//! instruction can add to it. So each claim holds for every value that the id takes in any launch.

use std::collections::{HashMap, HashSet};

use rspirv::dr::{Instruction, Module, Operand};
use spirv::{BuiltIn, Decoration, Op, StorageClass, Word};

use crate::bits::Bits;
use crate::premises::Premises;

pub(crate) struct Graph {
    definitions: HashMap<Word, Instruction>,
    /// The instructions that take each value, apart from those that only pass it on.
    users: HashMap<Word, Vec<Instruction>>,
    /// Where each value is passed on to: a local and its loads, a parameter, or a function and its calls.
    copies: HashMap<Word, Vec<Word>>,
    known: HashMap<Word, Bits>,
    /// The values that index memory in the block that computes them.
    indices: HashSet<Word>,
    /// The `constantID` of each specialization constant.
    constant_ids: HashMap<Word, u32>,
    builtins: HashMap<Word, BuiltIn>,
    bindings: HashMap<Word, u32>,
    /// The stride of each array type, and the offset of the first member of each struct type.
    strides: HashMap<Word, u32>,
    first_offsets: HashMap<Word, u32>,
}

/// The type of a scalar or a vector.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    /// The bits of one component.
    pub width: usize,
    pub count: usize,
}

impl Shape {
    pub fn bits(self) -> usize {
        self.width * self.count
    }
}

/// The ids among the operands.
pub(crate) fn operands(inst: &Instruction) -> impl Iterator<Item = Word> {
    inst.operands.iter().filter_map(Operand::id_ref_any)
}

/// A value that is passed on unchanged.
struct Transfer {
    from: Word,
    to: Word,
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
            constant_ids: HashMap::new(),
            builtins: HashMap::new(),
            bindings: HashMap::new(),
            strides: HashMap::new(),
            first_offsets: HashMap::new(),
        };
        graph.read_decorations(module);
        let computed = graph.connect(module);

        // The analysis starts from the constants and variables.
        let mut work = Vec::new();
        for inst in &module.types_global_values {
            work.extend(inst.result_id.map(|id| (id, graph.bits_of_global(id, inst, premises))));
        }
        // No other value leads to an instruction without operands.
        for inst in computed.iter().filter(|inst| operands(inst).next().is_none()) {
            work.extend(inst.result_id.map(|id| (id, Bits::ANY)));
        }
        graph.solve(work);

        // A result that no value has reached depends on a local that is never stored to, and so may be anything.
        let waiting = computed.iter().filter_map(|inst| inst.result_id).filter(|id| !graph.known.contains_key(id));
        graph.solve(waiting.map(|id| (id, Bits::ANY)).collect());
        graph
    }

    fn read_decorations(&mut self, module: &Module) {
        for annotation in &module.annotations {
            match annotation.operands[..] {
                [Operand::IdRef(id), Operand::Decoration(Decoration::SpecId), Operand::LiteralBit32(constant)] => {
                    self.constant_ids.insert(id, constant);
                }
                [Operand::IdRef(id), Operand::Decoration(Decoration::BuiltIn), Operand::BuiltIn(builtin)] => {
                    self.builtins.insert(id, builtin);
                }
                [Operand::IdRef(id), Operand::Decoration(Decoration::Binding), Operand::LiteralBit32(binding)] => {
                    self.bindings.insert(id, binding);
                }
                [Operand::IdRef(id), Operand::Decoration(Decoration::ArrayStride), Operand::LiteralBit32(stride)] => {
                    self.strides.insert(id, stride);
                }
                [
                    Operand::IdRef(id),
                    Operand::LiteralBit32(0),
                    Operand::Decoration(Decoration::Offset),
                    Operand::LiteralBit32(offset),
                ] => {
                    self.first_offsets.insert(id, offset);
                }
                _ => {}
            }
        }
    }

    /// The binding and the stride of a variable, if it is a buffer that holds nothing but one array.
    pub fn buffer(&self, variable: Word) -> Option<(u32, u32)> {
        let pointer = self.definition(self.definition(variable)?.result_type?)?;
        let block = operands(pointer).next().filter(|block| self.first_offsets.get(block) == Some(&0))?;
        let [Operand::IdRef(array)] = self.definition(block)?.operands[..] else { return None };
        Some((*self.bindings.get(&variable)?, *self.strides.get(&array)?))
    }

    /// The bits of a constant, or of each number in an input variable.
    fn bits_of_global(&self, id: Word, inst: &Instruction, premises: &Premises) -> Bits {
        match (inst.class.opcode, &inst.operands[..]) {
            (Op::Constant, &[Operand::LiteralBit32(value)]) => Bits::exactly(value.into()),
            (Op::Constant, &[Operand::LiteralBit64(value)]) => Bits::exactly(value),
            (Op::SpecConstant, _) if let Some(constant) = self.constant_id(id) => premises.of_constant(constant),
            (Op::Variable, _) if let Some(builtin) = self.builtin(id) => premises.of_builtin(builtin),
            _ => Bits::ANY,
        }
    }

    pub fn constant_id(&self, id: Word) -> Option<u32> {
        self.constant_ids.get(&id).copied()
    }

    pub fn builtin(&self, id: Word) -> Option<BuiltIn> {
        self.builtins.get(&id).copied()
    }

    /// The type of a value, if it is made of numbers or truth values.
    pub fn shape(&self, id: Word) -> Option<Shape> {
        let ty = self.definition(id)?.result_type?;
        let (scalar, count) = match self.definition(ty).map(|ty| (ty.class.opcode, &ty.operands[..]))? {
            (Op::TypeVector, &[Operand::IdRef(scalar), Operand::LiteralBit32(count)]) => (scalar, count),
            _ => (ty, 1),
        };
        Some(Shape { width: self.type_width(scalar, false)? as usize, count: count as usize })
    }

    /// Fills in the users and the copies of each value, and gives the instructions that do more than pass values on.
    fn connect<'a>(&mut self, module: &'a Module) -> Vec<&'a Instruction> {
        let mut computed = Vec::new();
        for function in &module.functions {
            for inst in function.blocks.iter().flat_map(|block| &block.instructions) {
                if let Some(transfers) = self.transfers(module, function.def_id(), inst) {
                    for Transfer { from, to } in transfers {
                        self.copies.entry(from).or_default().push(to);
                    }
                } else if inst.class.opcode != Op::Variable {
                    for id in operands(inst) {
                        self.users.entry(id).or_default().push(inst.clone());
                    }
                    computed.push(inst);
                }
            }
        }
        computed
    }

    /// What an instruction passes on, if that is all it does. A function's id stands for the values that it returns.
    fn transfers(&self, module: &Module, function: Option<Word>, inst: &Instruction) -> Option<Vec<Transfer>> {
        let ids: Vec<_> = operands(inst).collect();
        let local = Operand::from(StorageClass::Function);
        let is_local =
            |id| self.definition(id).is_some_and(|it| it.class.opcode == Op::Variable && it.operands[0] == local);
        Some(match (inst.class.opcode, &ids[..]) {
            (Op::Store, &[variable, value]) if is_local(variable) => vec![Transfer { from: value, to: variable }],
            (Op::Load, &[variable]) if is_local(variable) => vec![Transfer { from: variable, to: inst.result_id? }],
            (Op::ReturnValue, &[value]) => vec![Transfer { from: value, to: function? }],
            (Op::FunctionCall, &[callee, ref arguments @ ..]) => {
                let parameters = &module.functions.iter().find(|it| it.def_id() == Some(callee))?.parameters;
                let parameters = parameters.iter().filter_map(|parameter| parameter.result_id);
                let passed = arguments.iter().zip(parameters).map(|(&from, to)| Transfer { from, to });
                passed.chain([Transfer { from: callee, to: inst.result_id? }]).collect()
            }
            _ => return None,
        })
    }

    /// Takes in the bits that some values may have, and joins them with those before until nothing changes.
    fn solve(&mut self, mut work: Vec<(Word, Bits)>) {
        while let Some((id, bits)) = work.pop() {
            let bits = bits.within(self.mask(id));
            let widened = self.known.get(&id).map_or(bits, |old| old.join(bits));
            if self.known.insert(id, widened) == Some(widened) {
                continue;
            }
            work.extend(self.copies(id).iter().map(|&to| (to, widened)));
            for user in self.users(id) {
                if let Some(result) = user.result_id
                    && let Some(bits) = self.evaluate(user, id, widened)
                {
                    work.push((result, bits));
                }
            }
        }
    }

    /// The bits of an instruction's result, now that its operand `changed` has `bits`. `None` while it waits for a
    /// value to reach another operand whose bits matter.
    fn evaluate(&self, inst: &Instruction, changed: Word, bits: Bits) -> Option<Bits> {
        let op = inst.class.opcode;
        // What is known of an input variable holds for each number in it.
        if matches!(op, Op::Load | Op::CompositeExtract) && self.is_input(changed) {
            return Some(bits);
        }
        if let Some(extract) = self.word_extraction(inst) {
            return Some(Bits { may: extract(bits.may), must: extract(bits.must) });
        }
        // These also name an instruction set or blocks, which no value ever reaches.
        if matches!(op, Op::ExtInst | Op::Phi) {
            return Some(Bits::ANY);
        }
        if !operands(inst).all(|id| self.known.contains_key(&id)) {
            return None;
        }
        let known: Vec<Bits> = operands(inst).map(|id| self.known(id)).collect();
        // A workgroup's position is below the number of workgroups, so the difference does not wrap.
        if let (Op::ISub, &[Operand::IdRef(count), Operand::IdRef(position)]) = (op, &inst.operands[..])
            && let Some((BuiltIn::NumWorkgroups, axis)) = self.builtin_on_axis(count)
            && self.builtin_on_axis(position) == Some((BuiltIn::WorkgroupId, axis))
        {
            return Some(known[0]);
        }
        Some(self.after(op, &known, inst.result_id?))
    }

    /// The built-in input and the axis that a value is one number of.
    fn builtin_on_axis(&self, id: Word) -> Option<(BuiltIn, u32)> {
        let inst = self.definition(id).filter(|inst| inst.class.opcode == Op::CompositeExtract)?;
        let [Operand::IdRef(vector), Operand::LiteralBit32(axis)] = inst.operands[..] else { return None };
        let load = self.definition(vector).filter(|load| load.class.opcode == Op::Load)?;
        Some((self.builtin(operands(load).next()?)?, axis))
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

    /// How many bits a value has, if it is a number, a truth value, or a pair of words that is cast to or from a
    /// 64-bit number.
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

    /// What an instruction does to a set of bits, if it extracts one of a pair of words.
    pub fn word_extraction(&self, inst: &Instruction) -> Option<impl Fn(u64) -> u64> {
        let (Op::CompositeExtract, &[Operand::IdRef(pair), Operand::LiteralBit32(word @ 0..2)]) =
            (inst.class.opcode, &inst.operands[..])
        else {
            return None;
        };
        self.width(pair).map(|_| move |bits: u64| (bits >> (32 * word)) & u64::from(u32::MAX))
    }

    /// Every bit that a value has.
    pub fn mask(&self, id: Word) -> u64 {
        u64::MAX >> (64 - self.width(id).unwrap_or(64))
    }

    pub fn known(&self, id: Word) -> Bits {
        // What bounds each number of an input vector says nothing about the bits of the whole.
        if self.width(id).is_none() {
            return Bits::ANY;
        }
        self.known.get(&id).copied().unwrap_or(Bits::ANY).within(self.mask(id))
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
