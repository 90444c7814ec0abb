//! Verifies the blocks of a function: its graph, its phis, and that definitions dominate their uses.

use cranelift_entity::{EntityRef, SecondaryMap};
use smallvec::SmallVec;

use super::operations;
use super::types::{fits_width, value_type};
use crate::cfg::{Dominators, Edges, Graph};
use crate::error::{Error, Result, ensure};
use crate::ir::{BlockId, Function, InstId, Module, Op, Terminator, Type, TypeId, Value};
use crate::print;

/// Where an instruction stands, or where a value is used.
#[derive(Clone, Copy)]
struct Place {
    block: BlockId,
    position: u32,
}

impl Place {
    /// After every instruction of a block.
    fn end_of(block: BlockId) -> Self {
        Self { block, position: u32::MAX }
    }
}

/// The phi that last listed a block, and its value for that block. One table serves all the phis of a function, so
/// none has to allocate or to clear it.
type LastListed = SecondaryMap<BlockId, Option<(InstId, Value)>>;

struct Body<'a> {
    module: &'a Module,
    function: &'a Function,
    /// Where each instruction of the arena is listed.
    places: Vec<Option<Place>>,
    /// The distinct predecessors of each block in rising order, unreachable ones too.
    predecessors: Vec<Edges>,
    dominators: Dominators,
}

pub(super) fn check(module: &Module, function: &Function) -> Result<()> {
    let places = places(function)?;
    // This also shows that every target exists, which the graph relies on.
    let predecessors = predecessors(function)?;
    ensure!(predecessors[BlockId::ENTRY.index()].is_empty(), "the entry block has a predecessor");
    let dominators = Dominators::new(&Graph::of(function));

    let body = Body { module, function, places, predecessors, dominators };
    let mut last_listed = LastListed::new();
    for block in function.blocks.keys() {
        body.block(block, &mut last_listed)?;
    }
    Ok(())
}

fn places(function: &Function) -> Result<Vec<Option<Place>>> {
    let mut places = vec![None; function.insts.len()];
    for (id, block) in &function.blocks {
        for (&inst, position) in block.insts.iter().zip(0..) {
            let Some(place @ None) = places.get_mut(inst.index()) else {
                return Err(Error::invalid(format_args!("{inst} is listed twice or does not exist")));
            };
            *place = Some(Place { block: id, position });
        }
    }
    Ok(places)
}

fn predecessors(function: &Function) -> Result<Vec<Edges>> {
    let mut predecessors = vec![Edges::new(); function.blocks.len()];
    for (source, block) in &function.blocks {
        for target in block.terminator.successors() {
            ensure!(function.blocks.is_valid(target), "{source} branches to {target}, which does not exist");
            let sources = &mut predecessors[target.index()];
            if sources.last() != Some(&source.index()) {
                sources.push(source.index());
            }
        }
    }
    Ok(predecessors)
}

impl Body<'_> {
    fn block(&self, id: BlockId, last_listed: &mut LastListed) -> Result<()> {
        let block = &self.function.blocks[id];
        let mut in_phis = true;
        for (&inst, position) in block.insts.iter().zip(0..) {
            let result = match &self.function.insts[inst].op {
                Op::Phi(_) if !in_phis => Err(Error::invalid("a phi stands after another instruction")),
                Op::Phi(sources) => self.phi(id, inst, sources, last_listed),
                _ => {
                    in_phis = false;
                    self.instruction(inst, Place { block: id, position })
                }
            };
            result.map_err(|error| {
                error.at(format_args!("`{}`", print::instruction(self.module, self.function, inst)))
            })?;
        }
        self.terminator(&block.terminator, Place::end_of(id))
            .map_err(|error| error.at(format_args!("`{}`", print::terminator(self.module, self.function, id))))
    }

    /// Checks a use of a value, and gives its type.
    #[inline]
    fn operand(&self, value: Value, used_at: Place) -> Result<TypeId> {
        match value {
            Value::Const(id) => {
                let ty = self.module.constants[id].ty;
                value_type(self.module, ty)?;
                Ok(ty)
            }
            Value::Param(index) => match self.function.params.get(index as usize) {
                Some(param) => Ok(param.ty),
                None => Err(Error::invalid(format_args!("there is no parameter {index}"))),
            },
            Value::Inst(id) => {
                let Some(&Some(defined_at)) = self.places.get(id.index()) else {
                    return Err(Error::invalid(format_args!("it uses {id}, which is in no block")));
                };
                // As in LLVM, code that never runs may use any value.
                ensure!(
                    self.dominates(defined_at, used_at) || !self.dominators.is_reachable(used_at.block.index()),
                    "an operand is not defined on every path to here"
                );
                let ty = self.function.insts[id].ty;
                ensure!(ty != TypeId::VOID, "it uses an instruction that has no result");
                Ok(ty)
            }
        }
    }

    #[inline]
    fn dominates(&self, first: Place, second: Place) -> bool {
        if first.block == second.block {
            first.position < second.position
        } else {
            self.dominators.dominates(first.block.index(), second.block.index())
        }
    }

    fn instruction(&self, id: InstId, place: Place) -> Result<()> {
        let inst = &self.function.insts[id];
        let mut types = SmallVec::<[TypeId; 8]>::new();
        for &arg in &inst.args {
            types.push(self.operand(arg, place)?);
        }
        if inst.ty != TypeId::VOID {
            value_type(self.module, inst.ty)?;
        }
        operations::check(self.module, &inst.op, inst.ty, &inst.args, &types)
    }

    /// Every source is a predecessor, so if there are as many distinct sources as predecessors, none is missing.
    fn phi(&self, block: BlockId, id: InstId, sources: &[BlockId], last_listed: &mut LastListed) -> Result<()> {
        let inst = &self.function.insts[id];
        value_type(self.module, inst.ty)?;
        ensure!(sources.len() == inst.args.len(), "it does not have one value for each block");
        let predecessors = &self.predecessors[block.index()];
        let mut distinct = 0;
        for (&source, &value) in sources.iter().zip(&inst.args) {
            ensure!(predecessors.binary_search(&source.index()).is_ok(), "it lists a block that is not a predecessor");
            ensure!(self.operand(value, Place::end_of(source))? == inst.ty, "a value has another type");
            match last_listed[source].replace((id, value)) {
                Some((phi, earlier)) if phi == id => ensure!(earlier == value, "it has two values for one predecessor"),
                _ => distinct += 1,
            }
        }
        ensure!(distinct == predecessors.len(), "it has no value for a predecessor");
        Ok(())
    }

    fn terminator(&self, terminator: &Terminator, place: Place) -> Result<()> {
        let ty = match terminator.operand() {
            Some(value) => self.operand(value, place)?,
            None => TypeId::VOID,
        };
        match terminator {
            Terminator::Return(_) => ensure!(ty == self.function.result, "the function returns another type"),
            Terminator::Branch(..) => ensure!(ty == TypeId::I1, "the condition is not an i1"),
            Terminator::Switch { cases, .. } => {
                let Type::Int(width @ ..=64) = self.module.types[ty] else {
                    return Err(Error::invalid("it does not test an integer of at most 64 bits"));
                };
                let mut values: Vec<u64> = cases.iter().map(|&(value, _)| value).collect();
                values.sort_unstable();
                ensure!(values.is_sorted_by(|a, b| a < b), "two cases have one value");
                ensure!(
                    values.last().is_none_or(|&largest| fits_width(largest, width)),
                    "a case does not fit the integer"
                );
            }
            Terminator::Jump(_) | Terminator::Unreachable => {}
        }
        Ok(())
    }
}
