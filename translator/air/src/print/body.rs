//! Prints the blocks of a function, numbering values as LLVM does.

use std::fmt;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::printer::{Printer, Symbol};
use crate::ir::{AtomicInst, BlockId, FastMath, Function, Inst, InstId, MemoryOrder, Op, Terminator, TypeId, Value};

pub(super) struct BodyPrinter<'p, 'a> {
    printer: &'p mut Printer<'a>,
    function: &'p Function,
    /// The numbers of results and of blocks, which follow those of the parameters in one sequence.
    values: SecondaryMap<InstId, Option<usize>>,
    labels: SecondaryMap<BlockId, Option<usize>>,
    /// How many edges go from one block to another.
    edges: FxHashMap<(BlockId, BlockId), usize>,
}

impl<'p, 'a> BodyPrinter<'p, 'a> {
    pub fn new(printer: &'p mut Printer<'a>, function: &'p Function) -> Self {
        let mut values = SecondaryMap::new();
        let mut labels = SecondaryMap::new();
        let mut edges = FxHashMap::default();
        let mut numbers = function.params.len()..;
        for (id, block) in &function.blocks {
            labels[id] = numbers.next();
            for &inst in &block.insts {
                if function.insts.get(inst).is_some_and(|inst| inst.ty != TypeId::VOID) {
                    values[inst] = numbers.next();
                }
            }
            for target in block.terminator.successors() {
                *edges.entry((id, target)).or_default() += 1;
            }
        }
        Self { printer, function, values, labels, edges }
    }

    pub fn blocks(&mut self) -> fmt::Result {
        self.printer.text(" {\n")?;
        for (id, block) in &self.function.blocks {
            if id != BlockId::ENTRY
                && let Some(label) = self.labels[id]
            {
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

    /// `%N`. In a function that does not verify, a value or block may have no number, and then shows its id.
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

    /// Like [`Module::type_of`](crate::ir::Module::type_of), but a value that does not exist is `void`.
    fn type_of(&self, value: Value) -> TypeId {
        match value {
            Value::Const(id) => self.printer.module.constants[id].ty,
            Value::Param(index) => self.function.params.get(index as usize).map_or(TypeId::VOID, |param| param.ty),
            Value::Inst(id) => self.function.insts.get(id).map_or(TypeId::VOID, |inst| inst.ty),
        }
    }

    fn typed_value(&mut self, value: Value) -> fmt::Result {
        self.printer.ty(self.type_of(value))?;
        self.printer.text(" ")?;
        self.value(value)
    }

    /// `T a, U b`
    fn typed_operands(&mut self, values: &[Value]) -> fmt::Result {
        for (index, &value) in values.iter().enumerate() {
            self.printer.separator(index)?;
            self.typed_value(value)?;
        }
        Ok(())
    }

    /// `T a, b`
    fn operands_of_one_type(&mut self, values: &[Value]) -> fmt::Result {
        let Some((&first, rest)) = values.split_first() else { return Ok(()) };
        self.typed_value(first)?;
        for &value in rest {
            self.printer.text(", ")?;
            self.value(value)?;
        }
        Ok(())
    }

    /// The fast-math flags of an instruction, if LLVM allows it any.
    fn fast_math(&self, inst: &Inst) -> FastMath {
        let types = &self.printer.module.types;
        let (element, _) = types.elements(inst.ty);
        match inst.op {
            Op::FCmp(_) => inst.fast,
            Op::Binary(..) | Op::FNeg | Op::Select | Op::Phi(_) | Op::Call(_) if types.is_float(element) => inst.fast,
            _ => FastMath::NONE,
        }
    }

    /// Without its `block`, a phi is printed just as it is stored.
    pub fn instruction(&mut self, id: InstId, block: Option<BlockId>) -> fmt::Result {
        let Some(inst) = self.function.insts.get(id) else { return self.local(None, id) };
        if let Some(number) = self.values[id] {
            write!(self.printer.out, "%{number} = ")?;
        }
        self.printer.opcode(&inst.op, self.fast_math(inst))?;
        match &inst.op {
            Op::Phi(blocks) => self.phi(inst, blocks, block),
            Op::Binary(..) | Op::ICmp(_) | Op::FCmp(_) => self.operands_of_one_type(&inst.args),
            &Op::Atomic(atomic, order) => self.atomic(inst, atomic, order),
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
                self.typed_operands(&inst.args)?;
                self.printer.after_operands(op, inst.ty)
            }
        }
    }

    fn atomic(&mut self, inst: &Inst, atomic: AtomicInst, order: MemoryOrder) -> fmt::Result {
        let mut args = inst.args.clone();
        let value = match (atomic, args.last()) {
            (AtomicInst::Fence, _) | (_, None) => return self.printer.text(order.keyword()),
            (AtomicInst::Load, _) => inst.ty,
            (_, Some(&value)) => self.type_of(value),
        };
        // Only a store writes its pointer last.
        if atomic == AtomicInst::Store {
            args.reverse();
        }
        self.printer.before_operands(&inst.op, inst.ty)?;
        self.typed_operands(&args)?;
        write!(self.printer.out, " {}", order.keyword())?;
        if let AtomicInst::CompareExchange(failure) = atomic {
            write!(self.printer.out, " {}", failure.keyword())?;
        }
        write!(self.printer.out, ", align {}", self.printer.module.types.layout(value).store_size)
    }

    fn arguments(&mut self, call: &Inst) -> fmt::Result {
        for (index, &value) in call.args.iter().enumerate() {
            self.printer.separator(index)?;
            self.printer.ty(self.type_of(value))?;
            if let Some(&shift @ 1..32) = call.pointer_align.get(index) {
                write!(self.printer.out, " align {}", 1u32 << shift)?;
            }
            self.printer.text(" ")?;
            self.value(value)?;
        }
        Ok(())
    }

    /// LLVM wants a predecessor listed exactly once for each of its edges, and the IR lists it any number of times.
    /// This drops the surplus entries, and adds the missing ones at the end.
    fn one_entry_per_edge(&self, entries: &[(BlockId, Value)], block: BlockId) -> Vec<(BlockId, Value)> {
        let mut edges_left: FxHashMap<BlockId, usize> = FxHashMap::default();
        for &(from, _) in entries {
            edges_left.insert(from, self.edges.get(&(from, block)).copied().unwrap_or(1));
        }
        let mut result = Vec::new();
        for &(from, value) in entries {
            if let Some(left @ 1..) = edges_left.get_mut(&from) {
                *left -= 1;
                result.push((from, value));
            }
        }
        for &(from, value) in entries {
            let missing = edges_left.remove(&from).unwrap_or(0);
            result.extend(std::iter::repeat_n((from, value), missing));
        }
        result
    }

    fn phi(&mut self, inst: &Inst, predecessors: &[BlockId], block: Option<BlockId>) -> fmt::Result {
        let mut incoming: Vec<_> = predecessors.iter().copied().zip(inst.args.iter().copied()).collect();
        if let Some(block) = block {
            incoming = self.one_entry_per_edge(&incoming, block);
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

    /// `label %N`
    fn target(&mut self, block: BlockId) -> fmt::Result {
        self.printer.text("label ")?;
        self.local(self.labels[block], block)
    }

    /// `, label %N`
    fn next_target(&mut self, block: BlockId) -> fmt::Result {
        self.printer.text(", ")?;
        self.target(block)
    }

    pub fn terminator(&mut self, terminator: &Terminator) -> fmt::Result {
        match *terminator {
            Terminator::Unreachable => self.printer.text("unreachable"),
            Terminator::Return(None) => self.printer.text("ret void"),
            Terminator::Return(Some(value)) => {
                self.printer.text("ret ")?;
                self.typed_value(value)
            }
            Terminator::Jump(target) => {
                self.printer.text("br ")?;
                self.target(target)
            }
            Terminator::Branch(condition, [if_true, if_false]) => {
                self.printer.text("br ")?;
                self.typed_value(condition)?;
                self.next_target(if_true)?;
                self.next_target(if_false)
            }
            Terminator::Switch { value, default, ref cases } => {
                self.printer.text("switch ")?;
                self.typed_value(value)?;
                self.next_target(default)?;
                self.printer.text(" [")?;
                let ty = self.type_of(value);
                for &(case, target) in cases {
                    self.printer.text("\n    ")?;
                    self.printer.ty(ty)?;
                    self.printer.text(" ")?;
                    self.printer.number(ty, case)?;
                    self.next_target(target)?;
                }
                self.printer.text("\n  ]")
            }
        }
    }
}
