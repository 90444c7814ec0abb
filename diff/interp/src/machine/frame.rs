//! One call that is under way: which lanes run which block, and where the others wait.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::registers::{Mask, Registers};
use crate::program::{Edge, Program, Routine};

#[derive(Clone, Debug)]
pub(super) struct Frame {
    pub routine: usize,
    /// The block that runs.
    pub block: usize,
    /// The lanes that run it.
    pub mask: Mask,
    /// How many of its steps have begun. Its exit counts as one more.
    pub begun: usize,
    /// The lanes that are elsewhere, with the earliest turn last.
    waiting: SmallVec<[Waiting; 4]>,
    /// The loops that it is in and has repeated, outermost first.
    repeats: SmallVec<[Repeats; 2]>,
}

/// Lanes that wait to run a block.
#[derive(Clone, Copy, Debug)]
struct Waiting {
    turn: u32,
    block: usize,
    mask: Mask,
}

impl Waiting {
    fn rank(&self) -> (u32, usize) {
        (self.turn, self.block)
    }
}

/// How often a loop has gone round.
#[derive(Clone, Copy, Debug)]
struct Repeats {
    /// The turn that ends each of its iterations.
    end: u32,
    count: u32,
}

impl Frame {
    pub fn new(routine: usize, mask: Mask) -> Self {
        Self { routine, block: 0, mask, begun: 0, waiting: SmallVec::new(), repeats: SmallVec::new() }
    }

    /// How far the call has come, as a sequence that grows in lexicographic order while it runs. A loop's end is a
    /// later turn than any in it, so a repeated loop sorts after its first iteration and before what follows it.
    pub fn progress(&self, program: &Program) -> impl Iterator<Item = (u32, u32)> {
        let turn = program.routines[self.routine].blocks[self.block].turn;
        let loops = self.repeats.iter().map(|repeats| (repeats.end, repeats.count));
        // Within one turn, the number of steps that have begun decides.
        loops.chain([(turn, 0), (0, self.begun as u32)])
    }

    /// Whether a loop that it is in has gone round.
    pub fn is_repeating(&self) -> bool {
        !self.repeats.is_empty()
    }

    /// Sends some lanes along an edge.
    pub fn take(&mut self, registers: &mut Registers, edge: &Edge, mask: Mask) {
        if mask == 0 {
            return;
        }
        for copy in &edge.copies {
            registers.copy(copy.to, copy.from, mask);
        }
        self.wait_at(edge.target, edge.turn, mask);
    }

    /// Lanes that wait for the same block in the same turn rejoin here.
    pub fn wait_at(&mut self, block: usize, turn: u32, mask: Mask) {
        let new = Waiting { turn, block, mask };
        let at = self.waiting.iter().position(|other| other.rank() <= new.rank()).unwrap_or(self.waiting.len());
        match self.waiting.get_mut(at) {
            Some(same) if same.rank() == new.rank() => same.mask |= new.mask,
            _ => self.waiting.insert(at, new),
        }
    }

    /// Goes to the block with the earliest turn. Says false if every lane has returned.
    pub fn next_block(&mut self, routine: &Routine) -> bool {
        let Some(next) = self.waiting.pop() else { return false };
        self.count_repeats(next, routine);
        // At the end of an iteration, the lanes for a loop's other headers start the next one too.
        if self.waiting.last().is_some_and(|other| other.turn == next.turn) {
            for other in self.waiting.iter_mut().filter(|other| other.turn == next.turn) {
                other.turn = routine.blocks[other.block].turn;
            }
            self.waiting.sort_by_key(|other| Reverse(other.rank()));
        }
        self.block = next.block;
        self.mask = next.mask;
        self.begun = 0;
        true
    }

    fn count_repeats(&mut self, next: Waiting, routine: &Routine) {
        while self.repeats.last().is_some_and(|innermost| innermost.end < next.turn) {
            self.repeats.pop();
        }
        let came_by_back_edge = next.turn != routine.blocks[next.block].turn;
        if came_by_back_edge {
            match self.repeats.last_mut() {
                Some(innermost) if innermost.end == next.turn => innermost.count = innermost.count.saturating_add(1),
                _ => self.repeats.push(Repeats { end: next.turn, count: 1 }),
            }
        }
    }
}
