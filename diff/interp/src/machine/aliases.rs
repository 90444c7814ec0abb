//! Checks that a launch which binds one buffer at several indices keeps the promises of the arguments.
//!
//! An argument that is `noalias`, or in the `constant` address space, promises that no byte which is accessed through
//! it is also accessed through another, if either access writes. A pointer does not remember its argument. So the
//! launch runs once more with a copy of the buffer for each index, which is the same run for as long as that holds.

use airdiff_case::{Buffer, Launch};

use super::state::Machine;
use crate::memory::{Need, Region, Shadow};
use crate::program::{Input, Program};
use crate::settings::Settings;
use crate::stop::{FaultKind, Halt, Object, Stop};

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
        // The shadows show which bytes are read, so even a buffer that is never written needs one.
        for region in machine.memory.regions.iter_mut().filter(|region| matches!(region.name, Object::Buffer(_))) {
            region.shadow.get_or_insert_with(|| Shadow::new(Need::Device));
        }
        // The launch itself came to its end. If this run stops, the accesses up to there still count.
        let _ = machine.run_launch();

        let region = |index| machine.object_named(&Object::Buffer(index)).map(|object| &machine.memory.regions[object]);
        for input in &self.inputs {
            let Input::Buffer { slot, is_exclusive: true, .. } = *input else { continue };
            let Some(index) = machine.index_of(slot) else { continue };
            let Some(own) = launch.binding(index) else { continue };
            for (other, binding) in launch.bindings() {
                if other != index
                    && binding.buffer == own.buffer
                    && let (Some(ours), Some(theirs)) = (region(index), region(other))
                    && let Some(offset) = first_conflict(ours, theirs)
                {
                    let fault = FaultKind::Aliased { index, other, offset: offset as u64 };
                    return Err(Halt::from(fault).at(self.entry_place()));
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
