//! Decodes functions: their parameters, blocks and edges.

use airlift_air::intrinsic::describe_missing;
use airlift_air::ir::{BlockId, FuncId, Function, InstId, Op, Terminator, Type, TypeId, Value};
use cranelift_entity::EntityRef;
use rustc_hash::FxHashSet;
use smallvec::smallvec;

use super::calls::Instance;
use super::decoder::{Body, Decoder, Result};
use super::fast_math::Freedom;
use super::schedule::Schedule;
use super::step::{Action, Block, Edge, Exit, Reg, Regs, Routine, Site};
use crate::stop::Unsupported;
use crate::touch::Target;

impl Decoder<'_> {
    /// Decodes a function after all that it calls, and gives its number.
    pub(super) fn routine(&mut self, root: FuncId) -> Result<usize> {
        if !self.module.functions[root].is_defined() {
            return Err(Unsupported::Call(describe_missing(&self.module.functions[root].name)));
        }
        self.calls.explore(self.module, root);
        let mut stack = vec![((root, 0), false)];
        while let Some((instance, callees_are_done)) = stack.pop() {
            if callees_are_done {
                let routine = self.decode_function(instance)?;
                self.numbers.insert(instance, self.routines.len());
                self.routines.push(routine);
            } else if !self.numbers.contains_key(&instance) {
                stack.push((instance, true));
                stack.extend(self.calls.targets(instance).map(|callee| (callee, false)));
            }
        }
        Ok(self.numbers[&(root, 0)])
    }

    /// A call of a function that has a body.
    pub(super) fn call(&mut self, callee: FuncId, ty: TypeId, args: &[Reg]) -> Result<Regs> {
        let target = self.body.instance.and_then(|caller| self.calls.target(caller, callee));
        let routine = target.and_then(|target| self.numbers.get(&target).copied());
        let results = self.fresh_value(ty)?;
        self.push(routine.map_or(Action::TooDeep, Action::Call), args, &results);
        Ok(results)
    }

    fn decode_function(&mut self, instance @ (source, _): Instance) -> Result<Routine> {
        let function = &self.module.functions[source];
        let schedule = Schedule::new(function)?;
        let freedom = Freedom::new(self.module, function);
        self.body = Body { function: Some(function), instance: Some(instance), freedom, ..Body::default() };
        let (params, results) = (self.parameters(source, function)?, self.fresh_value(function.result)?);
        for (id, inst) in function.instructions().filter(|(_, inst)| matches!(inst.op, Op::Phi(_))) {
            self.body.values[id] = self.fresh_value(inst.ty)?;
        }
        let mut blocks = vec![Block::default(); function.blocks.len()];
        for &index in &schedule.order {
            blocks[index] = self.block(source, function, &schedule, index)?;
        }
        Ok(Routine { source, name: function.name.clone(), params, results, blocks })
    }

    fn parameters(&mut self, source: FuncId, function: &Function) -> Result<Regs> {
        let mut all = Regs::new();
        for (position, param) in (0..).zip(&function.params) {
            let mut regs = self.fresh_value(param.ty)?;
            all.extend_from_slice(&regs);
            if let (Some(ty), &[original]) = (param.by_value, &regs[..]) {
                let layout = self.module.types.layout(ty);
                let align = param.by_value_align.max(layout.align as u32);
                let (copy, size) =
                    (self.local(Target::ByValue(source, position), ty, align)?, self.number(layout.size));
                self.push(Action::Copy([1; 2]), &[copy, original, size], &[]);
                regs = smallvec![copy];
            }
            self.body.params.push(regs);
        }
        Ok(all)
    }

    fn block(&mut self, source: FuncId, function: &Function, schedule: &Schedule, index: usize) -> Result<Block> {
        let block = &function.blocks[BlockId::new(index)];
        for (position, &id) in (0..).zip(&block.insts) {
            let inst = &function.insts[id];
            self.body.instruction = position;
            self.body.site = self.site(function, id);
            if !matches!(inst.op, Op::Phi(_)) {
                let regs = if let Op::Alloca { ty, align } = inst.op {
                    smallvec![self.local(Target::Alloca(source, id), ty, align)?]
                } else if let Some(regs) = self.float_arithmetic(id, inst)? {
                    regs
                } else {
                    self.instruction(inst)?
                };
                if regs.len() != self.parts(inst.ty)?.len() {
                    return Err(self.malformed());
                }
                self.spend(regs.len())?;
                self.body.values[id] = regs;
            }
        }
        let tested = block.terminator.operand().map(|value| self.operand(value)).transpose()?;
        let mut targets = block.terminator.successors();
        let exit = match (&block.terminator, tested) {
            (Terminator::Return(_), value) => Exit::Return(value.map(|value| value.regs).unwrap_or_default()),
            (Terminator::Jump(_), _) => Exit::Jump,
            (Terminator::Branch(..), Some(condition)) => Exit::Branch(self.single(&condition)?),
            (Terminator::Switch { default, cases, .. }, Some(value)) => {
                targets.sort_by_key(|target| (target != default, *target));
                targets.dedup();
                let edge = |target| targets[1..].binary_search(target).map_or(0, |position| position + 1);
                let mut cases: Vec<_> = cases.iter().map(|(value, target)| (*value, edge(target))).collect();
                cases.sort_unstable();
                Exit::Switch(self.single(&value)?, cases)
            }
            _ => Exit::Unreachable,
        };
        let edges = targets.into_iter().map(|target| self.edge(function, schedule, index, target));
        Ok(Block {
            edges: edges.collect::<Result<_>>()?,
            steps: std::mem::take(&mut self.body.steps),
            exit,
            turn: schedule.turn(index),
            is_header: schedule.is_header(index),
            instructions: block.insts.len() as u32 + 1,
        })
    }

    fn site(&self, function: &Function, instruction: InstId) -> Option<Site> {
        let is_pointer = |value: Value| {
            let ty = match value {
                Value::Const(id) => self.module.constants[id].ty,
                Value::Param(index) => function.params[index as usize].ty,
                Value::Inst(id) => function.insts[id].ty,
            };
            matches!(self.module.types[ty], Type::Pointer(_))
        };
        let args = &function.insts[instruction].args;
        let first = args.iter().position(|&arg| is_pointer(arg))?;
        let last = args.iter().rposition(|&arg| is_pointer(arg))?;
        Some(Site { instruction, first: first.try_into().ok()?, last: last.try_into().ok()? })
    }

    fn edge(&mut self, function: &Function, schedule: &Schedule, from: usize, to: BlockId) -> Result<Edge> {
        let mut moves = Vec::new();
        for &id in &function.blocks[to].insts {
            let inst = &function.insts[id];
            let Op::Phi(blocks) = &inst.op else { break };
            let incoming = blocks.iter().zip(&inst.args).find(|(block, _)| block.index() == from);
            let source = self.operand(*incoming.ok_or_else(|| self.malformed())?.1)?.regs;
            moves.extend(self.body.values[id].iter().copied().zip(source).filter(|(to, from)| to != from));
        }
        // Phis take their values at once, so one that another reads is saved first.
        let overwritten: FxHashSet<_> = moves.iter().map(|&(to, _)| to).collect();
        let mut copies = Vec::new();
        for (_, source) in moves.iter_mut().filter(|(_, source)| overwritten.contains(source)) {
            let saved = self.fresh();
            copies.push((saved, std::mem::replace(source, saved)));
        }
        copies.extend(moves);
        Ok(Edge { target: to.index(), turn: schedule.turn_after(from, to.index()), copies })
    }
}
