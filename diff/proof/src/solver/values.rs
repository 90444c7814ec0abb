//! The values of the original function as circuits, which are made when they are first asked for.
//!
//! Take any moment of a real run, and of each loop that has been entered only its latest iteration. The blocks that
//! have run then form a path without back edges. The invariant is that some inputs of the circuit make
//! [`Values::runs`] true for just the blocks of that path, and give each value on it the bits that it really has.
//!
//! So whatever is not spelled out may become inputs: a load, a call, float arithmetic, a value that a loop carries, or
//! anything that lies too far back.

use rspirv::dr::{Instruction, Operand};
use rustc_hash::FxHashMap;
use spirv::{Op, Word};

use super::body::{Body, Store, loaded};
use super::circuit::{Bit, Circuit};
use super::launch::Launch;
use super::numbers::{Number, constant};
use super::operations::Operations;
use crate::edit::pure_result;
use crate::graph::{Graph, operands};
use crate::premises::Premises;

/// How many values and blocks back a circuit reaches.
const MAX_DEPTH: u32 = 60;

pub(super) struct Values<'a> {
    pub graph: &'a Graph,
    pub body: &'a Body,
    pub operations: Operations,
    premises: &'a Premises,
    /// The greatest value of some of the variables that loops carry.
    limits: &'a FxHashMap<Word, u64>,
    /// It is made when it is first needed, since each question then has to bear its multiplications.
    launch: Option<Launch>,
    values: FxHashMap<Word, Number>,
    runs: FxHashMap<usize, Bit>,
    depth: u32,
    /// The variables whose loads have become inputs.
    pub carried: Vec<Word>,
}

impl<'a> Values<'a> {
    pub fn new(graph: &'a Graph, premises: &'a Premises, body: &'a Body, limits: &'a FxHashMap<Word, u64>) -> Self {
        Self {
            graph,
            body,
            operations: Operations::new(),
            premises,
            limits,
            launch: None,
            values: FxHashMap::default(),
            runs: FxHashMap::default(),
            depth: 0,
            carried: Vec::new(),
        }
    }

    pub fn circuit(&mut self) -> &mut Circuit {
        &mut self.operations.circuit
    }

    /// Whether it is proved that a bit is clear whenever a block runs.
    pub fn never_in(&mut self, block: usize, bit: Bit) -> bool {
        if bit == Bit::FALSE {
            return true;
        }
        let runs = self.runs(block);
        let is_possible = self.launch.as_ref().map_or(Bit::TRUE, |launch| launch.is_possible);
        self.circuit().is_impossible(&[bit, runs, is_possible])
    }

    /// The bits of a scalar, or of all components of a vector; `None` for any other value.
    pub fn of(&mut self, id: Word) -> Option<Number> {
        if let Some(value) = self.values.get(&id) {
            return Some(value.clone());
        }
        let inst = self.graph.definition(id)?;
        let width = self.graph.shape(id)?.bits();
        self.depth += 1;
        let spelled = if self.depth < MAX_DEPTH { self.spell_out(id, inst) } else { None };
        self.depth -= 1;
        let value = spelled.filter(|value| value.len() == width).unwrap_or_else(|| self.any_value(id, width));
        Some(self.values.entry(id).or_insert(value).clone())
    }

    /// Inputs for each bit of a value that is not the same in every launch.
    fn any_value(&mut self, id: Word, width: usize) -> Number {
        let mut value = self.circuit().inputs(width);
        if self.graph.width(id).is_some() {
            let known = self.graph.known(id);
            for (position, bit) in value.iter_mut().enumerate().filter(|(at, _)| known.unknown() >> at & 1 == 0) {
                *bit = Bit::of(known.must >> position & 1 == 1);
            }
        }
        value
    }

    fn spell_out(&mut self, id: Word, inst: &Instruction) -> Option<Number> {
        if self.graph.shape(id)?.count == 1 && self.graph.known(id).value().is_some() {
            return None;
        }
        match inst.class.opcode {
            Op::ConstantTrue => Some(vec![Bit::TRUE]),
            Op::ConstantFalse => Some(vec![Bit::FALSE]),
            Op::SpecConstant => {
                let constant = self.graph.constant_id(id).filter(|&constant| self.premises.is_size(constant))?;
                self.launch().constant(constant)
            }
            Op::Load => self.load(id, loaded(inst)?),
            _ => {
                pure_result(inst)?;
                let values: Option<Vec<Number>> = operands(inst).map(|operand| self.of(operand)).collect();
                self.apply(inst, &values?)
            }
        }
    }

    fn launch(&mut self) -> &Launch {
        self.launch.get_or_insert_with(|| Launch::new(&mut self.operations.circuit, self.premises))
    }

    fn load(&mut self, id: Word, pointer: Word) -> Option<Number> {
        let shape = self.graph.shape(id)?;
        if let Some(builtin) = self.graph.builtin(pointer) {
            if Launch::has(builtin) {
                return self.launch().builtin(builtin);
            }
            let may = self.premises.of_builtin(builtin).may;
            let inputs = self.circuit().inputs(shape.bits()).into_iter().enumerate();
            let value = inputs.map(|(at, bit)| if may >> (at % shape.width) & 1 == 1 { bit } else { Bit::FALSE });
            return Some(value.collect());
        }
        if let Some(sources) = self.body.sources.get(&id) {
            return self.merge(sources, Self::of);
        }
        if self.body.stores.contains_key(&pointer) {
            self.carried.push(pointer);
        }
        let limit = constant(*self.limits.get(&pointer)?, shape.bits());
        let any = self.any_value(id, shape.bits());
        Some(self.circuit().min(&any, &limit))
    }

    /// The value of the last of some stores that has run. Blocks run in the order of their positions.
    pub fn merge(&mut self, stores: &[Store], value_of: impl Fn(&mut Self, Word) -> Option<Number>) -> Option<Number> {
        let (first, later) = stores.split_first()?;
        let mut merged = value_of(self, first.value)?;
        for store in later {
            let value = value_of(self, store.value)?;
            let runs = self.runs(store.block);
            merged = self.circuit().select(runs, &value, &merged);
        }
        Some(merged)
    }

    /// What an instruction without effects makes of some operands; `None` if that is not spelled out.
    pub fn apply(&mut self, inst: &Instruction, values: &[Number]) -> Option<Number> {
        let shape = self.graph.shape(inst.result_id?)?;
        match (inst.class.opcode, &inst.operands[..]) {
            (Op::Bitcast | Op::CompositeConstruct, _) => Some(values.concat()),
            (Op::CompositeExtract, &[_, Operand::LiteralBit32(component)]) => {
                values.first()?.chunks(shape.width).nth(component as usize).map(<[Bit]>::to_vec)
            }
            (op, _) => {
                let is_scalar = |id| self.graph.shape(id).is_some_and(|shape| shape.count == 1);
                let has_vector = shape.count > 1 || !operands(inst).all(is_scalar);
                if has_vector { None } else { self.operations.apply(op, values, shape.width) }
            }
        }
    }

    /// Whether a block runs.
    pub fn runs(&mut self, position: usize) -> Bit {
        if let Some(&runs) = self.runs.get(&position) {
            return runs;
        }
        let mut runs = Bit::of(position == 0);
        if self.depth >= MAX_DEPTH {
            runs = self.circuit().input();
        } else {
            self.depth += 1;
            let block = &self.body.blocks[position];
            for &from in &block.predecessors {
                let leads_here = self.leads(from, block.label);
                let source_runs = self.runs(from);
                let arrives = self.circuit().and(source_runs, leads_here);
                runs = self.circuit().or(runs, arrives);
            }
            self.depth -= 1;
        }
        *self.runs.entry(position).or_insert(runs)
    }

    /// Whether a block goes on to one of its successors, if it runs.
    fn leads(&mut self, from: usize, to: Word) -> Bit {
        let Some(branch) = self.body.blocks[from].instructions.last() else { return Bit::TRUE };
        let ids: Vec<Word> = operands(branch).collect();
        match (branch.class.opcode, &ids[..]) {
            (Op::Branch, _) => Bit::TRUE,
            (Op::BranchConditional, &[condition, if_true, if_false]) if let Some(value) = self.of(condition) => {
                self.circuit().choose(value[0], Bit::of(if_true == to), Bit::of(if_false == to))
            }
            _ => self.circuit().input(),
        }
    }
}
