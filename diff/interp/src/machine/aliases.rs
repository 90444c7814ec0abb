//! Checks that a launch which binds one buffer at several indices keeps the promises of the arguments.
//!
//! An argument that is `noalias`, or in the `constant` address space, promises that no byte which is accessed through
//! it is also accessed through another, if either access writes. A pointer does not remember its argument. So the
//! launch runs once more with a copy of the buffer for each index, which is the same run for as long as that holds.

use airdiff_case::{Buffer, Launch};

use super::Machine;
use crate::memory::{Need, Region, Shadow};
use crate::program::{Input, Program};
use crate::settings::Settings;
use crate::stop::{FaultKind, Halt, Object, Place, Stop};

impl Program {
    pub(super) fn check_aliases(&self, launch: &Launch, settings: &Settings) -> Result<(), Stop> {
        let promises = |input: &Input| matches!(input, Input::Buffer { is_exclusive: true, .. });
        if launch.aliases.is_empty() || settings.allow_races || !self.inputs.iter().any(promises) {
            return Ok(());
        }
        let mut apart = launch.clone();
        for (index, alias) in std::mem::take(&mut apart.aliases) {
            let copy = launch.buffers.get(&alias.buffer).cloned().unwrap_or_default();
            apart.buffers.insert(index, Buffer { offset: alias.offset, ..copy });
        }
        let mut machine = Machine::new(self, &apart, settings, None)?;
        for region in machine.memory.regions.iter_mut().filter(|region| matches!(region.name, Object::Buffer(_))) {
            region.shadow.get_or_insert_with(|| Shadow::new(Need::Device));
        }
        // The launch itself came to its end. If this run stops, the accesses up to there still count.
        let _ = machine.run_grid(&apart);

        let region = |index| machine.memory.regions.iter().find(|region| region.name == Object::Buffer(index));
        for input in self.inputs.iter().filter(|input| promises(input)) {
            let Input::Buffer { slot, .. } = *input else { continue };
            let Some((index, own)) = machine.index_of(slot).and_then(|it| Some((it, launch.binding(it)?))) else {
                continue;
            };
            for (other, _) in launch.bindings().filter(|(other, it)| *other != index && it.buffer == own.buffer) {
                if let Some(offset) = region(index).zip(region(other)).and_then(|(a, b)| first_conflict(a, b)) {
                    let place = Place { function: self.routines[self.entry].name.clone(), block: 0, instruction: 0 };
                    return Err(Halt::from(FaultKind::Aliased { index, other, offset: offset as u64 }).at(place));
                }
            }
        }
        Ok(())
    }
}

/// The first byte that is written in one region and accessed in the other.
fn first_conflict(a: &Region, b: &Region) -> Option<usize> {
    let is_written = |region: &Region, at: usize| region.written.get(at) == Some(&true);
    let is_accessed = |region: &Region, at| region.shadow.as_ref().is_some_and(|shadow| shadow.has_seen(at));
    (0..a.end).find(|&at| (is_written(a, at) && is_accessed(b, at)) || (is_written(b, at) && is_accessed(a, at)))
}
