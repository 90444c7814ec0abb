//! Remembers what a lane in doubt overwrites, so that one way can be undone before the next runs.

use rustc_hash::FxHashSet;

use super::join::join;
use crate::memory::Memory;
use crate::program::Action;
use crate::stop::{Cause, FaultKind, Halt};
use crate::value::{Cell, Scalar};

/// Bytes without a type are saved in pieces as large as a `float`, which so keeps its bound.
const PIECE_BYTES: usize = 4;

/// The place of one scalar in memory.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Place {
    object: usize,
    at: usize,
    scalar: Scalar,
}

/// What a place held at some time.
#[derive(Clone, Copy)]
pub(super) struct Saved {
    place: Place,
    cell: Cell,
}

impl Place {
    fn save(self, memory: &Memory<'_>) -> Saved {
        Saved { place: self, cell: memory.regions[self.object].bytes.read(self.at, self.scalar.size()) }
    }
}

/// Puts cells in their places. That is no access by a thread, so it is not checked for races.
fn restore<'a>(memory: &mut Memory<'_>, saved: impl IntoIterator<Item = &'a Saved>) {
    for &Saved { place, cell } in saved {
        memory.regions[place.object].bytes.write(place.at, place.scalar.size(), cell);
    }
}

/// The earlier contents of each place that was stored to, oldest first.
#[derive(Default)]
pub(super) struct Journal {
    entries: Vec<Saved>,
}

impl Journal {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Saves what the current thread is about to overwrite with `action`, whose operands `operand` gives.
    pub fn save_target(
        &mut self,
        memory: &mut Memory<'_>,
        action: &Action,
        operand: impl Fn(usize) -> Cell,
    ) -> Result<(), Halt> {
        match *action {
            Action::Store(ref access) => {
                let target = memory.locate_store(operand(0), access.size, access.align)?;
                for part in &access.parts {
                    // In memory a pointer is an integer, and so is all of a byte that holds a truth value.
                    let scalar = match part.scalar {
                        Scalar::Float(_) => part.scalar,
                        Scalar::Int(_) | Scalar::Pointer => Scalar::Int(8 * part.scalar.size() as u8),
                    };
                    let place = Place { object: target.object, at: target.at + part.offset, scalar };
                    self.entries.push(place.save(memory));
                }
            }
            Action::Copy(_) | Action::Fill(_) => {
                let length = operand(2);
                if let Some(cause) = length.cause() {
                    return Err(Halt::deciding(cause, FaultKind::Address));
                }
                if length.bits > 0 {
                    let target = memory.locate_store(operand(0), length.bits, 1)?;
                    self.save_bytes(memory, target.object, target.at, length.bits as usize);
                }
            }
            Action::Allocate(object) => {
                let size = memory.regions[object].end;
                self.save_bytes(memory, object, memory.copy * size, size);
            }
            _ => {}
        }
        Ok(())
    }

    fn save_bytes(&mut self, memory: &Memory<'_>, object: usize, start: usize, length: usize) {
        for offset in (0..length).step_by(PIECE_BYTES) {
            let size = PIECE_BYTES.min(length - offset);
            self.entries.push(Place { object, at: start + offset, scalar: Scalar::Int(8 * size as u8) }.save(memory));
        }
    }

    /// Undoes all stores after the first `start`, and gives what they had left in memory.
    pub fn undo(&mut self, memory: &mut Memory<'_>, start: usize) -> Vec<Saved> {
        let left = self.entries[start..].iter().map(|entry| entry.place.save(memory)).collect();
        restore(memory, self.entries[start..].iter().rev());
        self.entries.truncate(start);
        left
    }

    /// Makes memory admit what each way left in it. `ways` come from [`Self::undo`], the expected one first.
    pub fn join(&mut self, memory: &mut Memory<'_>, ways: &[Vec<Saved>], cause: Cause) {
        let mut seen = FxHashSet::default();
        let places = ways.iter().flatten().map(|saved| saved.place).filter(|&place| seen.insert(place));
        let before: Vec<Saved> = places.map(|place| place.save(memory)).collect();

        // The ways may have stored to overlapping places, so each is replayed and every place is read.
        let mut joined: Vec<Saved> = Vec::new();
        for way in ways {
            restore(memory, way);
            for (position, &Saved { place, .. }) in before.iter().enumerate() {
                let cell = place.save(memory).cell.without_cut_floats();
                match joined.get_mut(position) {
                    Some(so_far) => so_far.cell = join(place.scalar, so_far.cell, cell, cause),
                    None => joined.push(Saved { place, cell }),
                }
            }
            restore(memory, &before);
        }
        restore(memory, &joined);
        // This branch may lie on one way of another.
        self.entries.extend(before);
    }
}
