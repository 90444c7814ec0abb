//! The state of an evaluation, and calls.

use cranelift_entity::SecondaryMap;

use super::memory::Memory;
use super::outcome::Halt;
use super::stand_ins::StandIns;
use crate::lir::{Body, FuncRef, Function, Op, Phase, Program, Val, Var};

/// The index of an invocation in its workgroup. The threads that run something are a rising list of these.
pub(super) type Thread = usize;

/// A scalar for each invocation of the workgroup. It is empty until the first is written, and reads as zeros then.
#[derive(Clone, Default)]
pub(super) struct Column(Vec<u64>);

impl Column {
    pub fn get(&self, thread: Thread) -> u64 {
        self.0.get(thread).copied().unwrap_or(0)
    }

    pub fn set(&mut self, thread: Thread, bits: u64) {
        if self.0.len() <= thread {
            self.0.resize(thread + 1, 0);
        }
        self.0[thread] = bits;
    }
}

#[derive(Default)]
pub(super) struct Workgroup {
    pub id: [u32; 3],
    /// How many the dispatch has.
    pub count: [u32; 3],
    pub push_constants: [u32; 12],
    /// Metal's threads.
    pub threads: usize,
    /// Those and the padding.
    pub invocations: usize,
}

pub(super) struct Machine<'a> {
    pub program: &'a Program,
    pub memory: Memory<'a>,
    pub stand_ins: StandIns,
    pub workgroup: Workgroup,
    pub fuel: u64,
}

/// One call of a function, by all the threads that make it together.
pub(super) struct Frame<'a> {
    pub function: &'a Function,
    params: Vec<Column>,
    /// A column for each result of each node.
    values: SecondaryMap<Val, Vec<Column>>,
    pub vars: SecondaryMap<Var, Column>,
    pub results: Vec<Column>,
}

impl Frame<'_> {
    /// The result of a node at `position`, which is 0 unless the node gives a tuple.
    pub fn result(&self, node: Val, position: usize, thread: Thread) -> u64 {
        self.values[node].get(position).map_or(0, |column| column.get(thread))
    }

    pub fn set_result(&mut self, node: Val, position: usize, thread: Thread, bits: u64) {
        let columns = &mut self.values[node];
        if columns.len() <= position {
            columns.resize(position + 1, Column::default());
        }
        columns[position].set(thread, bits);
    }
}

impl<'a> Machine<'a> {
    pub fn run_workgroup(&mut self) -> Result<(), Halt> {
        // It is predication that keeps the padding from doing anything.
        let count = if self.is_predicated() { self.workgroup.invocations } else { self.workgroup.threads };
        self.call(self.program.entry, Vec::new(), (0..count).collect()).map(drop)
    }

    pub fn is_predicated(&self) -> bool {
        self.program.phase >= Phase::Predicated
    }

    /// Gives a column for each result.
    pub fn call(&mut self, callee: FuncRef, params: Vec<Column>, threads: Vec<Thread>) -> Result<Vec<Column>, Halt> {
        let function = &self.program.code.functions[callee];
        let results = vec![Column::default(); function.results.len()];
        let mut frame = Frame { function, params, values: SecondaryMap::new(), vars: SecondaryMap::new(), results };
        match &function.body {
            Body::Graph(blocks) => self.run_graph(&mut frame, blocks, threads)?,
            Body::Tree(tree) => self.run_tree(&mut frame, tree, threads)?,
        }
        Ok(frame.results)
    }

    /// Pays for one step, however many threads take it.
    pub fn spend(&mut self) -> Result<(), Halt> {
        self.fuel = self.fuel.checked_sub(1).ok_or(Halt::OutOfFuel)?;
        Ok(())
    }

    /// The bits of a scalar operand. A descriptor has none, and counts as zero.
    pub fn operand(&self, frame: &Frame, value: Val, thread: Thread) -> u64 {
        match frame.function.nodes[value].op {
            Op::Const(bits) => bits,
            Op::Spec(constant) => self.memory.constants.get(constant).into(),
            Op::Param(position) => frame.params[position as usize].get(thread),
            _ => frame.result(value, 0, thread),
        }
    }

    /// The threads in which a condition holds, and the others.
    pub fn split(&self, frame: &Frame, condition: Val, threads: &[Thread]) -> (Vec<Thread>, Vec<Thread>) {
        threads.iter().partition(|&&thread| self.operand(frame, condition, thread) != 0)
    }
}
