//! Blocks, branches and phis.

use airlift_air::cfg::{Dominators, Graph};
use airlift_air::ir::{BlockId, InstId, Op, Terminator, Value};
use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use super::Lowerer;
use super::values::Class;
use crate::error::{Error, Result};
use crate::lir::{Exit, Ty, Val};

/// How many scalars may be moved for one instruction of the budget.
const SCALARS_PER_INSTRUCTION: usize = 32;
/// A switch with more targets is searched by halves, since a chain of tests nests as deep as it is long.
const MOST_CHAINED: usize = 16;

impl Lowerer<'_> {
    /// A block of the function starts in one block of the low IR, and may go on in others.
    pub(super) fn body(&mut self) -> Result<()> {
        let (b, function) = (self.b, self.function);
        let graph = Graph::of(function);
        let dominators = Dominators::new(&graph);
        let (prologue, starts) = (b.block(), (0..graph.len()).map(|_| b.new_block()).collect::<Vec<_>>());
        b.exit(Exit::Jump(starts[0]));
        let (mut ends, mut origins, mut phis) = (vec![0; graph.len()], FxHashMap::default(), Vec::new());
        let mut scalars = 0;
        for index in dominators.preorder() {
            b.enter(starts[index], Some(if index == 0 { prologue } else { ends[dominators.parent[index]] }));
            let block = &function.blocks[BlockId::new(index)];
            for &id in &block.insts {
                self.insts[id] = self.instruction(id, &function.insts[id])?;
                phis.extend(matches!(function.insts[id].op, Op::Phi(_)).then_some((id, starts[index])));
                // Moving an aggregate makes no instructions, but takes time and memory for each scalar.
                scalars += self.insts[id].len()
                    + function.insts[id].args.iter().map(|&arg| self.scalars_in(arg)).sum::<usize>();
                if b.node_count().max(scalars / SCALARS_PER_INSTRUCTION) > self.cx.budget {
                    let budget = self.cx.budget;
                    return Err(Error::limit(format_args!(
                        "lowering gives more than {budget} instructions, the budget"
                    )));
                }
            }
            ends[index] = b.block();
            self.terminator(&block.terminator, &starts, &mut |from| _ = origins.insert(from, BlockId::new(index)))?;
        }
        phis.into_iter().try_for_each(|(id, block)| self.complete_phi(id, block, &origins))
    }

    fn scalars_in(&self, value: Value) -> usize {
        self.parts[self.type_of(value)].as_ref().map_or(1, |parts| parts.len())
    }

    /// `leaves` hears of each block that gets an edge.
    fn terminator(&mut self, terminator: &Terminator, starts: &[usize], leaves: &mut impl FnMut(usize)) -> Result<()> {
        let b = self.b;
        leaves(b.block());
        let exit = match terminator {
            Terminator::Return(_) | Terminator::Unreachable if self.is_entry => {
                if let Terminator::Return(Some(value)) = terminator {
                    let result = self.value(*value)?;
                    self.stage_outputs(&result)?;
                }
                Exit::Return(Vec::new())
            }
            Terminator::Return(Some(value)) => Exit::Return(self.value(*value)?.to_vec()),
            Terminator::Return(None) | Terminator::Unreachable => {
                Exit::Return(self.undefined(self.function.result)?.to_vec())
            }
            Terminator::Jump(target) => Exit::Jump(starts[target.index()]),
            Terminator::Branch(_, [then, otherwise]) if then == otherwise => Exit::Jump(starts[then.index()]),
            Terminator::Branch(condition, targets) => {
                Exit::Branch(self.scalar(*condition)?, targets.map(|target| starts[target.index()]))
            }
            Terminator::Switch { value, default, cases } => {
                let conditions = self.case_conditions(*value, *default, cases)?;
                if conditions.len() > MOST_CHAINED {
                    let (mut number, mut targets) = (b.u32(0), vec![starts[default.index()]]);
                    for (target, condition) in conditions {
                        number = b.select(condition, b.u32(targets.len() as u32), number);
                        targets.push(starts[target.index()]);
                    }
                    self.search(number, 0, &targets, leaves);
                    return Ok(());
                }
                for (target, condition) in conditions {
                    let (from, next) = (b.block(), b.new_block());
                    b.exit(Exit::Branch(condition, [starts[target.index()], next]));
                    b.enter(next, Some(from));
                    leaves(next);
                }
                Exit::Jump(starts[default.index()])
            }
        };
        b.exit(exit);
        Ok(())
    }

    /// Goes to the one of `targets`, counted from `first`, that `number` names. Each gets one edge.
    fn search(&self, number: Val, first: u32, targets: &[usize], leaves: &mut impl FnMut(usize)) {
        let (b, from) = (self.b, self.b.block());
        if let &[target] = targets {
            leaves(from);
            return b.exit(Exit::Jump(target));
        }
        let (low, high) = targets.split_at(targets.len() / 2);
        let (middle, arms) = (first + low.len() as u32, [b.new_block(), b.new_block()]);
        b.exit(Exit::Branch(b.ult(number, b.u32(middle)), arms));
        for (arm, first, targets) in [(arms[0], first, low), (arms[1], middle, high)] {
            b.enter(arm, Some(from));
            self.search(number, first, targets, leaves);
        }
    }

    /// Each target but the default, with the condition for going there.
    fn case_conditions(
        &mut self,
        value: Value,
        default: BlockId,
        cases: &[(u64, BlockId)],
    ) -> Result<Vec<(BlockId, Val)>> {
        let (b, value) = (self.b, self.scalar(value)?);
        let mut cases: Vec<_> = cases.iter().filter(|case| case.1 != default).collect();
        cases.sort_by_key(|case| case.1);
        let condition = |group: &[&(u64, BlockId)]| {
            let tests = group.iter().map(|case| b.eq(value, b.constant(b.ty(value), case.0)));
            (group[0].1, tests.fold(b.bool(false), |any, test| b.or(any, test)))
        };
        Ok(cases.chunk_by(|a, b| a.1 == b.1).map(condition).collect())
    }

    fn complete_phi(&mut self, id: InstId, block: usize, origins: &FxHashMap<usize, BlockId>) -> Result<()> {
        let (b, inst) = (self.b, &self.function.insts[id]);
        let Op::Phi(blocks) = &inst.op else { return Ok(()) };
        let mut inputs: Vec<_> = blocks.iter().zip(&inst.args).collect();
        inputs.sort_unstable_by_key(|input| input.0);
        let (parts, predecessors) = (self.parts(inst.ty)?, b.predecessors(block));
        for from in predecessors {
            let at = origins.get(&from).and_then(|origin| inputs.binary_search_by_key(&origin, |input| input.0).ok());
            let input = *inputs[at.ok_or_else(|| Error::internal("a phi lacks an input"))?].1;
            if let Some(phi) = self.offsets[id] {
                let offset = self.offset(input);
                b.add_incoming(phi, offset);
            }
            let input = self.value(input)?;
            for ((&phi, value), part) in self.insts[id].iter().zip(input).zip(parts.iter()) {
                // Even an undefined integer must have no bits above its width.
                let narrow = matches!(part.class, Class::Int(2..32));
                let value = if narrow && b.is_undef(value) { b.constant(Ty::U32, 0) } else { value };
                b.add_incoming(phi, value);
            }
        }
        Ok(())
    }
}
