//! The rules for `memcpy`, `memmove` and `memset`. Their operands are the destination, the source or the byte, and then
//! the length.

use airlift_air::ir::{Inst, Value};

use super::state::Solver;
use crate::analysis::pointers::candidates::Candidates;
use crate::analysis::pointers::cells::{Cell, Span};
use crate::analysis::pointers::common_base::have_common_base;
use crate::analysis::pointers::exposure;
use crate::analysis::pointers::offsets::Offsets;
use crate::analysis::pointers::operands::compares_operands;
use crate::analysis::pointers::slots::Slot;
use crate::analysis::pointers::targets::POINTER_BYTES;
use crate::lir::{ObjectId, ObjectKind};

/// A copy of more bytes than this is followed a cell at a time.
const MAX_COPY_BY_WORDS: u64 = 1024;

impl Solver<'_> {
    pub(super) fn memset(&mut self, args: &[Value]) {
        self.opaque(&args[2..]);
        let to = self.access(args[0]);
        let byte = self.targets(args[1]).scramble();
        self.write(&to, Slot::first(self.length(args[2])), &byte);
    }

    pub(super) fn memcpy(&mut self, args: &[Value]) {
        self.opaque(&args[2..]);
        let to = self.access(args[0]);
        let from = self.access(args[1]);
        if !self.tracks_bytes {
            return;
        }
        match self.length(args[2]) {
            length @ ..=MAX_COPY_BY_WORDS => self.copy_words(&to, &from, length),
            length => self.copy_cells(&to, &from, length),
        }
    }

    /// A copy that may also compare its pointers.
    pub(super) fn memmove(&mut self, inst: &Inst) {
        self.memcpy(&inst.args);
        let to = inst.args[0];
        let from = inst.args[1];
        // Bytes that overlap would be written, so here `noalias` does rule that out.
        let may_alias = |object| matches!(self.objects.table[object].kind, ObjectKind::Buffer { no_alias: false, .. });
        if compares_operands(self.module, inst)
            && exposure::may_be_in_two(&self.targets(to), &self.targets(from), may_alias)
            && !have_common_base(self.function, to, from)
        {
            self.need_addresses(exposure::MOVED);
        }
    }

    fn length(&self, operand: Value) -> u64 {
        self.module.constants.bits(operand).unwrap_or(Span::UNBOUNDED)
    }

    /// A load and a store for each eight bytes, which keeps an aligned pointer whole.
    fn copy_words(&mut self, to: &Candidates, from: &Candidates, length: u64) {
        for offset in (0..length).step_by(POINTER_BYTES as usize) {
            let slot = Slot { offset, length: POINTER_BYTES.min(length - offset) };
            let word = self.read(from, slot);
            self.write(to, slot, &word);
        }
    }

    /// Moves each cell of a variable to its new place. Where that is not known, the copy mixes all that it reads.
    fn copy_cells(&mut self, to: &Candidates, from: &Candidates, length: u64) {
        let (Some(destinations), Some(sources)) = (self.exact_places(to), self.exact_places(from)) else {
            let everything = self.read(from, Slot::first(length));
            self.write(to, Slot::first(length), &everything.scramble());
            return;
        };
        for (source, source_offset) in sources {
            self.work += self.memory.cell_count(source);
            let copied = Span { start: Offsets::exactly(source_offset), length };
            for Cell { span, targets } in self.memory.cells_in(source, copied) {
                for &(destination, destination_offset) in &destinations {
                    self.work += 1 + self.memory.cell_count(destination);
                    let moved = Span { start: span.start.plus(destination_offset - source_offset), ..span };
                    self.changed |= self.memory.write(destination, moved, &targets);
                }
            }
        }
    }

    /// Each candidate with its offset, if all are variables and have just one.
    fn exact_places(&self, candidates: &Candidates) -> Option<Vec<(ObjectId, i64)>> {
        if candidates.objects().any(|object| self.objects.is_buffer(object)) {
            return None;
        }
        candidates.places.iter().map(|&(object, offsets)| Some((object, offsets.exact()?))).collect()
    }
}
