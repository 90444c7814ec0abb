//! Prints the blocks of a function, numbering values as LLVM does.

use std::fmt;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::{Printer, Symbol};
use crate::ir::{BlockId, FastMath, Function, Inst, InstId, Op, Terminator, TypeId, Value};

pub(super) struct BodyPrinter<'p, 'a> {
    printer: &'p mut Printer<'a>,
    function: &'p Function,
    values: SecondaryMap<InstId, Option<usize>>,
    labels: SecondaryMap<BlockId, Option<usize>>,
    /// How many edges go from one block to another.
    edges: FxHashMap<(BlockId, BlockId), usize>,
}

impl<'p, 'a> BodyPrinter<'p, 'a> {
    pub fn new(printer: &'p mut Printer<'a>, function: &'p Function) -> Self {
        let (mut values, mut labels, mut edges) = (SecondaryMap::new(), SecondaryMap::new(), FxHashMap::default());
        let mut numbers = function.params.len()..;
        for (id, block) in &function.blocks {
            labels[id] = numbers.next();
            for &inst in &block.insts {
                if function.insts.get(inst).is_some_and(|inst| inst.ty != TypeId::VOID) {
                    values[inst] = numbers.next();
                }
            }
            block.terminator.successors().into_iter().for_each(|target| *edges.entry((id, target)).or_default() += 1);
        }
        Self { printer, function, values, labels, edges }
    }

    pub fn blocks(&mut self) -> fmt::Result {
        self.printer.text(" {\n")?;
        for (id, block) in &self.function.blocks {
            if let Some(label) = self.labels[id].filter(|_| id != BlockId::ENTRY) {
                writeln!(self.printer.out, "\n{label}:")?;
            }
            for &inst in &block.insts {
                self.printer.text("  ")?;
                self.instruction(inst, Some(id))?;
                self.printer.text("\n")?;
            }
            self.printer.text("  ")?;
            self.terminator(&block.terminator)?;
            self.printer.text("\n")?;
        }
        self.printer.text("}")
    }

    fn local(&mut self, number: Option<usize>, id: impl fmt::Display) -> fmt::Result {
        match number {
            Some(number) => write!(self.printer.out, "%{number}"),
            None => write!(self.printer.out, "%<{id}>"),
        }
    }

    fn value(&mut self, value: Value) -> fmt::Result {
        match value {
            Value::Const(id) => self.printer.constant(id),
            Value::Param(index) => write!(self.printer.out, "%{index}"),
            Value::Inst(id) => self.local(self.values[id], id),
        }
    }

    fn type_of(&self, value: Value) -> TypeId {
        match value {
            Value::Const(id) => self.printer.module.constants[id].ty,
            Value::Param(index) => self.function.params.get(index as usize).map_or(TypeId::VOID, |param| param.ty),
            Value::Inst(id) => self.function.insts.get(id).map_or(TypeId::VOID, |inst| inst.ty),
        }
    }

    /// Values between commas, the first `typed` of them with their types.
    fn operands(&mut self, values: &[Value], typed: usize) -> fmt::Result {
        for (index, &value) in values.iter().enumerate() {
            self.printer.text(if index == 0 { "" } else { ", " })?;
            if index < typed {
                self.printer.ty(self.type_of(value))?;
                self.printer.text(" ")?;
            }
            self.value(value)?;
        }
        Ok(())
    }

    pub fn instruction(&mut self, id: InstId, block: Option<BlockId>) -> fmt::Result {
        let Some(inst) = self.function.insts.get(id) else { return self.local(None, id) };
        if let Some(number) = self.values[id] {
            write!(self.printer.out, "%{number} = ")?;
        }
        let types = &self.printer.module.types;
        let takes_flags = match inst.op {
            Op::Binary(..) | Op::FNeg | Op::Select | Op::Phi(_) | Op::Call(_) => {
                types.is_float(types.elements(inst.ty).0)
            }
            _ => matches!(inst.op, Op::FCmp(_)),
        };
        self.printer.opcode(&inst.op, if takes_flags { inst.fast } else { FastMath::NONE })?;
        match &inst.op {
            Op::Phi(blocks) => self.phi(inst, blocks, block),
            Op::Binary(..) | Op::ICmp(_) | Op::FCmp(_) => self.operands(&inst.args, 1),
            Op::Call(callee) => {
                self.printer.ty(inst.ty)?;
                self.printer.text(" ")?;
                self.printer.symbol(Symbol::Function(*callee))?;
                self.printer.text("(")?;
                self.arguments(inst)?;
                self.printer.text(")")
            }
            op => {
                self.printer.before_operands(op, inst.ty)?;
                self.operands(&inst.args, usize::MAX)?;
                self.printer.after_operands(op, inst.ty)
            }
        }
    }

    fn arguments(&mut self, call: &Inst) -> fmt::Result {
        for (index, &value) in call.args.iter().enumerate() {
            self.printer.text(if index == 0 { "" } else { ", " })?;
            self.printer.ty(self.type_of(value))?;
            if let Some(&shift @ 1..32) = call.pointer_align.get(index) {
                write!(self.printer.out, " align {}", 1u32 << shift)?;
            }
            self.printer.text(" ")?;
            self.value(value)?;
        }
        Ok(())
    }

    /// LLVM wants a predecessor listed exactly once for each of its edges.
    fn phi(&mut self, inst: &Inst, blocks: &[BlockId], block: Option<BlockId>) -> fmt::Result {
        let edges = |from| block.and_then(|block| self.edges.get(&(from, block))).copied().unwrap_or(1);
        let mut left: FxHashMap<BlockId, usize> = blocks.iter().map(|&from| (from, edges(from))).collect();
        let listed = || blocks.iter().copied().zip(inst.args.iter().copied());
        let mut take = |from| left.get_mut(&from).filter(|left| **left > 0).map(|left| *left -= 1).is_some();
        let mut incoming: Vec<_> = listed().filter(|&(from, _)| take(from) || block.is_none()).collect();
        for (from, value) in listed() {
            while take(from) {
                incoming.push((from, value));
            }
        }
        self.printer.ty(inst.ty)?;
        for (index, (from, value)) in incoming.into_iter().enumerate() {
            self.printer.text(if index == 0 { " [ " } else { ", [ " })?;
            self.value(value)?;
            self.printer.text(", ")?;
            self.local(self.labels[from], from)?;
            self.printer.text(" ]")?;
        }
        Ok(())
    }

    fn target(&mut self, before: &str, block: BlockId) -> fmt::Result {
        write!(self.printer.out, "{before}label ")?;
        self.local(self.labels[block], block)
    }

    pub fn terminator(&mut self, terminator: &Terminator) -> fmt::Result {
        self.printer.text(match terminator {
            Terminator::Return(None) => "ret void",
            Terminator::Return(Some(_)) => "ret ",
            Terminator::Jump(_) | Terminator::Branch(..) => "br ",
            Terminator::Switch { .. } => "switch ",
            Terminator::Unreachable => "unreachable",
        })?;
        self.operands(terminator.operand().as_slice(), 1)?;
        match terminator {
            Terminator::Return(_) | Terminator::Unreachable => Ok(()),
            Terminator::Jump(target) => self.target("", *target),
            Terminator::Branch(_, targets) => targets.iter().try_for_each(|&target| self.target(", ", target)),
            Terminator::Switch { value, default, cases } => {
                let ty = self.type_of(*value);
                self.target(", ", *default)?;
                self.printer.text(" [")?;
                for &(case, target) in cases {
                    self.printer.text("\n    ")?;
                    self.printer.ty(ty)?;
                    self.printer.text(" ")?;
                    self.printer.number(ty, case)?;
                    self.target(", ", target)?;
                }
                self.printer.text("\n  ]")
            }
        }
    }
}
