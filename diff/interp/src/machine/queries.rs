//! Runs that answer a question about a program, rather than give an outcome.

use std::collections::{BTreeMap, BTreeSet};

use airdiff_case::{Draw, Fragments, Grid, Launch, Vertices};
use airlift_abi::Stage;
use rustc_hash::FxHashSet;

use super::state::Machine;
use crate::program::{Binding, Program};
use crate::settings::Settings;
use crate::stop::Stop;
use crate::touch::Touch;

const INITIALISER_FUEL: u64 = 1 << 20;

impl Program {
    /// Runs a launch once, with atomics in the order of the threads, and gives every access of an object.
    ///
    /// An access through a pointer that is null, unknown or outside its object touches nothing. Texels and the
    /// implicit copy of a `byval` argument are left out.
    pub fn touches(&self, launch: &Launch, settings: &Settings) -> Result<BTreeSet<Touch>, Stop> {
        let settings = Settings { allow_races: true, ..settings.clone() };
        let mut machine = Machine::new(self, launch, &settings, None)?;
        machine.touches = Some(FxHashSet::default());
        machine.run_launch()?;
        Ok(machine.touches.into_iter().flatten().collect())
    }

    /// For each input and then each output, its Metal index under these function constants, or 0 if its role has none.
    /// It is `None` if they turn the argument off. There is no list if the static initialisers cannot run with them.
    pub fn indices(&self, constants: &BTreeMap<u32, Vec<u8>>) -> Option<Vec<Option<u32>>> {
        // Only the static initialisers run, so any launch of the right stage will do.
        let mut launch = Launch::new(Grid::Threads([1; 3]), [1; 3]);
        launch.constants.clone_from(constants);
        launch.draw = match self.graphics.stage {
            Stage::Kernel => None,
            Stage::Vertex => Some(Draw::Vertices(Vertices::new(1))),
            Stage::Fragment => Some(Draw::Fragments(Fragments::covering([1; 2]))),
        };
        let settings = Settings { fuel: INITIALISER_FUEL, ..Settings::default() };
        let mut machine = Machine::new(self, &launch, &settings, None).ok()?;
        machine.initialise().ok()?;
        let index = |binding: &Binding| match binding.slot {
            _ if !machine.is_open(binding.gate) => None,
            Some(slot) => machine.index_of(slot),
            None => Some(0),
        };
        Some(self.graphics.arguments.iter().map(index).collect())
    }
}
