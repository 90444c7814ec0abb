//! Functions and their structured control flow.

use cranelift_entity::{EntitySet, SecondaryMap};
use rspirv::dr::{self, Instruction, Operand};
use rspirv::spirv::{FunctionControl, LoopControl, Op, SelectionControl, StorageClass, Word};
use smallvec::SmallVec;

use super::module::{Type, ids};
use super::{Emitter, hints, scopes};
use crate::lir::{self, FuncRef, Function, Stmt, Ty, Val, Var};

/// The function that is being written.
pub(super) struct Body<'e, 'a> {
    pub e: &'e mut Emitter<'a>,
    pub function: &'a Function,
    blocks: Vec<dr::Block>,
    /// The instructions of the open block, and its label.
    code: Vec<Instruction>,
    label: Word,
    locals: Vec<Instruction>,
    params: Vec<Word>,
    /// The id of each value whose scope is open, and 0 for the others.
    ids: SecondaryMap<Val, Word>,
    defined: Vec<Val>,
    escaping: EntitySet<Val>,
    carriers: SecondaryMap<Val, Word>,
    vars: SecondaryMap<Var, Word>,
}

impl Emitter<'_> {
    pub(super) fn result_type(&mut self, function: &Function) -> Word {
        match function.results[..] {
            [] => self.m.scalar(Ty::Void),
            [var] => self.m.scalar(function.vars[var]),
            _ => {
                let members = function.results.iter().map(|&var| self.m.scalar(function.vars[var])).collect();
                self.m.ty(Type::Struct(members))
            }
        }
    }

    pub(super) fn function(&mut self, id: FuncRef) {
        let function = &self.functions[id];
        let result = self.result_type(function);
        let types: SmallVec<_> =
            [result].into_iter().chain(function.params.iter().map(|&ty| self.m.scalar(ty))).collect();
        let params: Vec<Word> = function.params.iter().map(|_| self.m.id()).collect();
        let declare = |(&id, &ty)| Instruction::new(Op::FunctionParameter, Some(ty), Some(id), Vec::new());
        let parameters = params.iter().zip(&types[1..]).map(declare).collect();
        let operands = vec![FunctionControl::NONE.into(), Operand::IdRef(self.m.ty(Type::Function(types)))];
        let def = Instruction::new(Op::Function, Some(result), Some(self.ids[id]), operands);
        let body = Body {
            label: self.m.id(),
            e: self,
            function,
            blocks: Vec::new(),
            code: Vec::new(),
            locals: Vec::new(),
            params,
            ids: SecondaryMap::with_capacity(function.nodes.len()),
            defined: Vec::new(),
            escaping: scopes::escaping(function),
            carriers: SecondaryMap::new(),
            vars: SecondaryMap::new(),
        };
        let (blocks, end) = (body.write(result), Instruction::new(Op::FunctionEnd, None, None, Vec::new()));
        self.m.add_function(dr::Function { def: Some(def), end: Some(end), parameters, blocks });
    }
}

impl Body<'_, '_> {
    fn write(mut self, result: Word) -> Vec<dr::Block> {
        self.sequence(&self.function.body, 0);
        let results: Vec<Word> = self.function.results.iter().map(|&var| self.get(var)).collect();
        let value = match results[..] {
            [] | [_] => results,
            _ => vec![self.op(Op::CompositeConstruct, result, &results)],
        };
        self.end(if value.is_empty() { Op::Return } else { Op::ReturnValue }, &value, 0);
        self.blocks[0].instructions.splice(..0, self.locals);
        self.blocks
    }

    /// An instruction with a result.
    pub fn with(&mut self, op: Op, ty: Word, operands: Vec<Operand>) -> Word {
        let id = self.e.m.id();
        self.code.push(Instruction::new(op, Some(ty), Some(id), operands));
        id
    }

    /// [`Self::with`], where every operand is an id.
    pub fn op(&mut self, op: Op, ty: Word, operands: &[Word]) -> Word {
        self.with(op, ty, ids(operands))
    }

    /// An instruction without a result.
    pub fn act(&mut self, op: Op, operands: Vec<Operand>) {
        self.code.push(Instruction::new(op, None, None, operands));
    }

    pub fn extract(&mut self, ty: Word, whole: Word, index: u32) -> Word {
        self.with(Op::CompositeExtract, ty, vec![Operand::IdRef(whole), index.into()])
    }

    /// Ends the open block, and opens `next`.
    fn end(&mut self, op: Op, operands: &[Word], next: Word) {
        self.act(op, ids(operands));
        let label = Instruction::new(Op::Label, None, Some(std::mem::replace(&mut self.label, next)), Vec::new());
        self.blocks.push(dr::Block { label: Some(label), instructions: std::mem::take(&mut self.code) });
    }

    fn local(&mut self, ty: Ty) -> Word {
        let (id, scalar) = (self.e.m.id(), self.e.m.scalar(ty));
        let pointer = self.e.m.ty(Type::Pointer(StorageClass::Function, scalar));
        self.locals.push(Instruction::new(Op::Variable, Some(pointer), Some(id), vec![StorageClass::Function.into()]));
        id
    }

    pub fn var(&mut self, var: Var) -> Word {
        if self.vars[var] == 0 {
            self.vars[var] = self.local(self.function.vars[var]);
        }
        self.vars[var]
    }

    pub fn get(&mut self, var: Var) -> Word {
        let (ty, variable) = (self.e.m.scalar(self.function.vars[var]), self.var(var));
        self.op(Op::Load, ty, &[variable])
    }

    fn carrier(&mut self, value: Val) -> Word {
        if self.carriers[value] == 0 {
            self.carriers[value] = self.local(self.function.nodes[value].ty);
        }
        self.carriers[value]
    }

    pub fn value(&mut self, value: Val) -> Word {
        if self.ids[value] != 0 {
            return self.ids[value];
        }
        let node = &self.function.nodes[value];
        self.ids[value] = match node.op {
            lir::Op::Const(bits) => self.e.m.constant(node.ty, bits),
            lir::Op::Undef => self.e.m.constant(node.ty, 0),
            lir::Op::Spec(constant) => self.e.spec(constant),
            lir::Op::Param(index) => self.params[index as usize],
            _ => {
                let (ty, carrier) = (self.e.m.scalar(node.ty), self.carrier(value));
                self.defined.push(value);
                self.op(Op::Load, ty, &[carrier])
            }
        };
        self.ids[value]
    }

    /// Writes a scope, and says whether it ends in a break, which goes to `exit`.
    fn sequence(&mut self, body: &[Stmt], exit: Word) -> bool {
        let outer = self.defined.len();
        let breaks = body.iter().any(|stmt| {
            match stmt {
                Stmt::Run(nodes) => nodes.iter().for_each(|&node| self.define(node)),
                Stmt::If(condition, arms) => self.selection(*condition, arms, exit),
                Stmt::Loop { body, repeat, synchronises } => self.repetition(body, *repeat, *synchronises),
                Stmt::Break => return true,
            }
            false
        });
        self.defined.drain(outer..).for_each(|value| self.ids[value] = 0);
        breaks
    }

    fn define(&mut self, value: Val) {
        self.ids[value] = self.node(&self.function.nodes[value]);
        self.defined.push(value);
        if self.escaping.contains(value) {
            let carrier = self.carrier(value);
            self.act(Op::Store, ids(&[carrier, self.ids[value]]));
        }
    }

    fn selection(&mut self, condition: Val, arms: &[Vec<Stmt>; 2], exit: Word) {
        if arms.iter().all(Vec::is_empty) {
            return;
        }
        let (condition, merge) = (self.value(condition), self.e.m.id());
        let labels = arms.each_ref().map(|arm| if arm.is_empty() { merge } else { self.e.m.id() });
        self.act(Op::SelectionMerge, vec![Operand::IdRef(merge), SelectionControl::NONE.into()]);
        self.end(Op::BranchConditional, &[condition, labels[0], labels[1]], merge);
        for (arm, label) in arms.iter().zip(labels).filter(|(arm, _)| !arm.is_empty()) {
            self.label = label;
            let breaks = self.sequence(arm, exit);
            self.end(Op::Branch, &[if breaks { exit } else { merge }], merge);
        }
    }

    fn repetition(&mut self, body: &[Stmt], repeat: Option<Var>, synchronises: bool) {
        let [header, first, latch, exit] = [(); 4].map(|()| self.e.m.id());
        self.end(Op::Branch, &[header], header);
        let control = match synchronises {
            true if !self.e.target.uses_subgroups => LoopControl::DONT_UNROLL,
            false if hints::should_unroll(self.function, self.e.target.layout, body) => LoopControl::UNROLL,
            _ => LoopControl::NONE,
        };
        let idle_exit = if synchronises { None } else { self.idle_exit() };
        self.act(Op::LoopMerge, vec![Operand::IdRef(exit), Operand::IdRef(latch), control.into()]);
        match idle_exit {
            Some(never) => self.end(Op::BranchConditional, &[never, exit, first], first),
            None => self.end(Op::Branch, &[first], first),
        }
        let breaks = self.sequence(body, exit);
        self.end(Op::Branch, &[if breaks { exit } else { latch }], latch);
        match repeat.map(|var| self.get(var)) {
            Some(again) => self.end(Op::BranchConditional, &[again, header, exit], exit),
            None => self.end(Op::Branch, &[header], exit),
        }
    }
}
