//! Decodes functions: their parameters, blocks and edges.

use airlift_air::intrinsic::describe_missing;
use airlift_air::ir::{BlockId, FuncId, Function, InstId, Op, Terminator, Type, TypeId, Value};
use cranelift_entity::EntityRef;
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::calls::{Instance, Visit};
use super::decoder::{Body, Decoder, Result};
use super::expressions::Expressions;
use super::fast_math::is_fast_arithmetic;
use super::step::{Action, Block, Case, Edge, Exit, Move, Reg, Regs, Routine, Site};
use super::turns::Turns;
use crate::stop::Unsupported;
use crate::touch::Target;

impl Decoder<'_> {
    /// Decodes a function after all that it calls, and gives its number.
    pub(super) fn routine(&mut self, root: FuncId) -> Result<usize> {
        if !self.module.functions[root].is_defined() {
            return Err(Unsupported::Call(describe_missing(&self.module.functions[root].name)));
        }
        self.calls.explore(self.module, root);
        let root = Instance { function: root, depth: 0 };
        let mut stack = vec![Visit::Enter(root)];
        while let Some(visit) = stack.pop() {
            match visit {
                Visit::Enter(instance) if self.numbers.contains_key(&instance) => {}
                Visit::Enter(instance) => {
                    stack.push(Visit::Leave(instance));
                    stack.extend(self.calls.targets(instance).map(Visit::Enter));
                }
                Visit::Leave(instance) => {
                    let routine = self.decode_function(instance)?;
                    self.numbers.insert(instance, self.routines.len());
                    self.routines.push(routine);
                }
            }
        }
        Ok(self.numbers[&root])
    }

    /// A call of a function that has a body.
    pub(super) fn call(&mut self, callee: FuncId, ty: TypeId, args: &[Reg]) -> Result<Regs> {
        let target = self.body.instance.and_then(|caller| self.calls.target(caller, callee));
        let routine = target.and_then(|target| self.numbers.get(&target).copied());
        let results = self.fresh_value(ty)?;
        self.push(routine.map_or(Action::TooDeep, Action::Call), args, &results);
        Ok(results)
    }

    fn decode_function(&mut self, instance: Instance) -> Result<Routine> {
        let source = instance.function;
        let function = &self.module.functions[source];
        let turns = Turns::new(function)?;
        let expressions = Expressions::new(self.module, function);
        self.body = Body { function: Some(function), instance: Some(instance), expressions, ..Body::default() };
        let params = self.parameters(source, function)?;
        let results = self.fresh_value(function.result)?;
        // An edge needs the registers of its phis before their block is decoded.
        for (id, inst) in function.instructions().filter(|(_, inst)| matches!(inst.op, Op::Phi(_))) {
            self.body.values[id] = self.fresh_value(inst.ty)?;
        }
        let mut blocks = vec![Block::default(); function.blocks.len()];
        for &index in &turns.order {
            blocks[index] = self.block(source, function, &turns, index)?;
        }
        Ok(Routine { source, name: function.name.clone(), params, results, blocks })
    }

    fn parameters(&mut self, source: FuncId, function: &Function) -> Result<Regs> {
        let mut all = Regs::new();
        for (position, param) in (0..).zip(&function.params) {
            let mut regs = self.fresh_value(param.ty)?;
            all.extend_from_slice(&regs);
            // The callee gets a copy of a `byval` object. Its steps come first in the entry block.
            if let (Some(ty), &[original]) = (param.by_value, &regs[..]) {
                let layout = self.module.types.layout(ty);
                let align = param.by_value_align.max(layout.align as u32);
                let copy = self.local(Target::ByValue(source, position), ty, align)?;
                let size = self.number(layout.size);
                self.push(Action::Copy([1; 2]), &[copy, original, size], &[]);
                regs = smallvec![copy];
            }
            self.body.params.push(regs);
        }
        Ok(all)
    }

    fn block(&mut self, source: FuncId, function: &Function, turns: &Turns, index: usize) -> Result<Block> {
        let block = &function.blocks[BlockId::new(index)];
        for (position, &id) in (0..).zip(&block.insts) {
            self.body.instruction = position;
            self.body.site = self.site(function, id);
            self.define(source, function, id)?;
        }
        let (exit, targets) = self.exit(&block.terminator)?;
        let edges = targets.into_iter().map(|target| self.edge(function, turns, index, target));
        Ok(Block {
            edges: edges.collect::<Result<_>>()?,
            steps: std::mem::take(&mut self.body.steps),
            exit,
            turn: turns.turn(index),
            is_header: turns.is_header(index),
            instructions: block.insts.len() as u32 + 1,
        })
    }

    /// Decodes an instruction, and notes the registers of its result.
    fn define(&mut self, source: FuncId, function: &Function, id: InstId) -> Result<()> {
        let inst = &function.insts[id];
        let regs = match inst.op {
            Op::Phi(_) => return Ok(()),
            Op::Alloca { ty, align } => smallvec![self.local(Target::Alloca(source, id), ty, align)?],
            _ if is_fast_arithmetic(inst) => {
                let args = self.operands(inst)?;
                self.float_arithmetic(id, inst, &args)?
            }
            _ => self.instruction(inst)?,
        };
        if regs.len() != self.parts(inst.ty)?.len() {
            return Err(self.malformed());
        }
        self.count_scalars(regs.len())?;
        self.body.values[id] = regs;
        Ok(())
    }

    /// How a block ends, and the target of each of its edges.
    fn exit(&mut self, terminator: &Terminator) -> Result<(Exit, SmallVec<[BlockId; 2]>)> {
        let mut targets = terminator.successors();
        let exit = match *terminator {
            Terminator::Return(None) => Exit::Return(Regs::new()),
            Terminator::Return(Some(value)) => Exit::Return(self.operand(value)?.regs),
            Terminator::Jump(_) => Exit::Jump,
            Terminator::Branch(condition, _) => {
                let condition = self.operand(condition)?;
                Exit::Branch(self.single(&condition)?)
            }
            Terminator::Switch { value, default, ref cases } => {
                // Each target gets one edge. The default's is the first, and the others are sorted.
                targets.sort_by_key(|&target| (target != default, target));
                targets.dedup();
                let edge = |target| targets[1..].binary_search(target).map_or(0, |position| position + 1);
                let mut cases: Vec<_> =
                    cases.iter().map(|(value, target)| Case { value: *value, edge: edge(target) }).collect();
                cases.sort_unstable_by_key(|case| case.value);
                let value = self.operand(value)?;
                Exit::Switch(self.single(&value)?, cases)
            }
            Terminator::Unreachable => Exit::Unreachable,
        };
        Ok((exit, targets))
    }

    fn site(&self, function: &Function, instruction: InstId) -> Option<Site> {
        let is_pointer =
            |value: Value| matches!(self.module.types[self.module.type_of(function, value)], Type::Pointer(_));
        let args = &function.insts[instruction].args;
        let first = args.iter().position(|&arg| is_pointer(arg))?;
        let last = args.iter().rposition(|&arg| is_pointer(arg))?;
        Some(Site { instruction, first: first.try_into().ok()?, last: last.try_into().ok()? })
    }

    fn edge(&mut self, function: &Function, turns: &Turns, from: usize, to: BlockId) -> Result<Edge> {
        let mut moves = Vec::new();
        for &id in &function.blocks[to].insts {
            let inst = &function.insts[id];
            let Op::Phi(blocks) = &inst.op else { break };
            let position = blocks.iter().position(|block| block.index() == from).ok_or_else(|| self.malformed())?;
            let incoming = self.operand(inst.args[position])?;
            for (&to, from) in self.body.values[id].iter().zip(incoming.regs) {
                if to != from {
                    moves.push(Move { to, from });
                }
            }
        }
        // Phis take their values at once, so one that another reads is saved first.
        let overwritten: FxHashSet<Reg> = moves.iter().map(|it| it.to).collect();
        let mut copies = Vec::new();
        for late in moves.iter_mut().filter(|it| overwritten.contains(&it.from)) {
            let saved = self.fresh();
            copies.push(Move { to: saved, from: late.from });
            late.from = saved;
        }
        copies.extend(moves);
        Ok(Edge { target: to.index(), turn: turns.turn_after(from, to.index()), copies })
    }
}
