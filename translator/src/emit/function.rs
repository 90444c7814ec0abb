//! Functions and their structured control flow.

use cranelift_entity::{EntitySet, SecondaryMap};
use rspirv::dr::Operand;
use rspirv::spirv::{FunctionControl, LoopControl, Op, SelectionControl, StorageClass, Word};
use smallvec::SmallVec;

use super::module::Type;
use super::words::Words;
use super::{Emitter, hints, scopes};
use crate::lir::{self, FuncRef, Function, Stmt, Ty, Val, Var};

/// The function that is being written.
pub(super) struct Body<'e, 'a> {
    pub e: &'e mut Emitter<'a>,
    pub function: &'a Function,
    /// The function up to its variables, and from there on.
    locals: Words,
    code: Words,
    /// The label of the open block, until its first instruction writes that.
    label: Option<Word>,
    /// The zero that the driver cannot see through, once the open block has computed it.
    pub unknown_zero: Option<Word>,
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
        let head = [result, self.ids[id], FunctionControl::NONE.bits(), self.m.ty(Type::Function(types.clone()))];
        let mut locals = Words::default();
        locals.put_plain(Op::Function, &head, &[]);
        params.iter().zip(&types[1..]).for_each(|(&id, &ty)| locals.put_plain(Op::FunctionParameter, &[ty, id], &[]));
        locals.put_plain(Op::Label, &[self.m.id()], &[]);
        let body = Body {
            e: self,
            function,
            code: Words(Vec::with_capacity(4 * function.nodes.len())),
            locals,
            label: None,
            unknown_zero: None,
            params,
            ids: SecondaryMap::with_capacity(function.nodes.len()),
            defined: Vec::new(),
            escaping: scopes::escaping(function),
            carriers: SecondaryMap::new(),
            vars: SecondaryMap::new(),
        };
        body.write(result);
    }
}

impl Body<'_, '_> {
    fn write(mut self, result: Word) {
        self.sequence(&self.function.body, 0);
        let results: Vec<Word> = self.function.results.iter().map(|&var| self.get(var)).collect();
        let value = match results[..] {
            [] | [_] => results,
            _ => vec![self.op(Op::CompositeConstruct, result, &results)],
        };
        self.end(if value.is_empty() { Op::Return } else { Op::ReturnValue }, &value, 0);
        self.code.put_plain(Op::FunctionEnd, &[], &[]);
        self.e.m.functions.0.append(&mut self.locals.0);
        self.e.m.functions.0.append(&mut self.code.0);
    }

    /// Where the next instruction of the open block goes.
    fn block(&mut self) -> &mut Words {
        if let Some(label) = self.label.take() {
            self.code.put_plain(Op::Label, &[label], &[]);
        }
        &mut self.code
    }

    /// An instruction with a result.
    pub fn with(&mut self, op: Op, ty: Word, operands: Vec<Operand>) -> Word {
        let id = self.e.m.id();
        self.block().put(op, &[ty, id], &operands);
        id
    }

    /// [`Self::with`], where every operand is one word.
    pub fn op(&mut self, op: Op, ty: Word, operands: &[Word]) -> Word {
        let id = self.e.m.id();
        self.block().put_plain(op, &[ty, id], operands);
        id
    }

    /// An instruction without a result.
    pub fn act(&mut self, op: Op, operands: Vec<Operand>) {
        self.block().put(op, &[], &operands);
    }

    pub fn extract(&mut self, ty: Word, whole: Word, index: u32) -> Word {
        self.op(Op::CompositeExtract, ty, &[whole, index])
    }

    /// Ends the open block, and opens `next`.
    fn end(&mut self, op: Op, operands: &[Word], next: Word) {
        self.block().put_plain(op, operands, &[]);
        (self.label, self.unknown_zero) = (Some(next), None);
    }

    fn local(&mut self, ty: Ty) -> Word {
        let (id, scalar) = (self.e.m.id(), self.e.m.scalar(ty));
        let pointer = self.e.m.ty(Type::Pointer(StorageClass::Function, scalar));
        self.locals.put_plain(Op::Variable, &[pointer, id, StorageClass::Function as Word], &[]);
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
            // NVIDIA's driver makes a signalling NaN quiet if it is a float constant.
            lir::Op::Const(bits)
                if node.ty == Ty::F32 && (0x7f80_0001..0x7fc0_0000).contains(&(bits & 0x7fff_ffff)) =>
            {
                let (float, word) = (self.e.m.scalar(Ty::F32), self.e.m.u32(bits as u32));
                return self.op(Op::Bitcast, float, &[word]);
            }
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
            let operands = [self.carrier(value), self.ids[value]];
            self.block().put_plain(Op::Store, &operands, &[]);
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
            self.label = Some(label);
            let breaks = self.sequence(arm, exit);
            self.end(Op::Branch, &[if breaks { exit } else { merge }], merge);
        }
    }

    fn repetition(&mut self, body: &[Stmt], repeat: Option<Var>, synchronises: bool) {
        let [header, first, latch, exit] = [(); 4].map(|()| self.e.m.id());
        let is_spare = self.is_spare_beside_one_thread();
        self.end(Op::Branch, &[header], header);
        let control = match synchronises {
            true if !self.e.target.uses_subgroups => LoopControl::DONT_UNROLL,
            false if hints::should_unroll(self.function, self.e.target.layout, body) => LoopControl::UNROLL,
            _ => LoopControl::NONE,
        };
        let idle_exit = self.idle_exit(header, is_spare);
        self.act(Op::LoopMerge, vec![Operand::IdRef(exit), Operand::IdRef(latch), control.into()]);
        match idle_exit {
            Some(idle) => self.end(Op::BranchConditional, &[idle, exit, first], first),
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
