//! The textures, samplers and attachments of a launch, as regions and handles.

use std::collections::BTreeMap;

use airdiff_case::{Draw, Fragments, Grid, Launch, Surface, Vertices};
use airlift_abi::Stage;
use airlift_abi::binding::RESIDENT_TEXTURES;

use super::Machine;
use super::texture::ARGUMENT;
use crate::memory::{Bytes, Kind, Need, Region, Shadow};
use crate::program::{Handles, Program};
use crate::settings::Settings;
use crate::stop::{BadLaunch, Object, Stop, within};
use crate::value::address;

const MAX_HANDLES: u64 = 128;
const INITIALISER_FUEL: u64 = 1 << 20;

/// A surface is a buffer with the surface's number, which no pointer leads to.
pub(super) fn region(surface: Surface, initial: Vec<u8>) -> Region {
    let (name, length) = (Object::Buffer(surface.number()), initial.len());
    let region = Region::new(name, Kind::Device, length, Bytes::exact(initial.clone()));
    Region { initial, written: vec![false; length], ..region }
}

/// A region for each texture and attachment.
pub(super) fn regions(program: &Program, launch: &Launch, finds_races: bool) -> Result<Vec<Region>, BadLaunch> {
    let (stage, mut surfaces) = (program.graphics.stage, Vec::new());
    match (&launch.draw, stage) {
        (None, Stage::Kernel) | (Some(Draw::Vertices(_)), Stage::Vertex) => {}
        (Some(Draw::Fragments(draw)), Stage::Fragment) => {
            surfaces.extend(
                draw.targets.keys().map(|&index| Surface::Target(index)).chain([Surface::Depth, Surface::Stencil]),
            );
        }
        _ => return Err(BadLaunch::Stage(stage.keyword())),
    }
    if let Some((index, _)) = launch.textures.range(2 * RESIDENT_TEXTURES..).next() {
        return Err(BadLaunch::Graphics(format!("{index} is neither the index nor the handle of a texture")));
    }
    let flaws = launch.textures.values().filter_map(|texture| texture.flaw());
    if let Some(flaw) = flaws.chain(launch.draw.as_ref().and_then(Draw::flaw)).next() {
        return Err(BadLaunch::Graphics(flaw));
    }
    surfaces.extend(launch.textures.keys().map(|&index| Surface::Texture(index)));
    let made = surfaces.into_iter().filter_map(|surface| {
        let shadow = (finds_races && matches!(surface, Surface::Texture(_))).then(|| Shadow::new(Need::Texture));
        Some(Region { shadow, ..region(surface, launch.initial(surface)?.into_owned()) })
    });
    Ok(made.collect())
}

impl Program {
    /// For each input and then each output, its Metal index under these function constants, or 0 if its role
    /// has none. It is `None` if they turn the argument off, and the list is empty if they cannot be applied.
    pub fn indices(&self, constants: &BTreeMap<u32, Vec<u8>>) -> Vec<Option<u32>> {
        let mut launch = Launch::new(Grid::Threads([1; 3]), [1; 3]);
        launch.constants.clone_from(constants);
        launch.draw = match self.graphics.stage {
            Stage::Vertex => Some(Draw::Vertices(Vertices::new(1))),
            Stage::Fragment => Some(Draw::Fragments(Fragments::covering([1; 2]))),
            _ => None,
        };
        let settings = Settings { fuel: INITIALISER_FUEL, ..Settings::default() };
        let machine = Machine::new(self, &launch, &settings, None).and_then(|mut it| it.initialise().map(|()| it));
        let Ok(machine) = machine else { return Vec::new() };
        let index = |&(gate, slot): &(_, Option<_>)| {
            slot.map_or(Some(0), |it| machine.index_of(it)).filter(|_| machine.is_open(gate))
        };
        self.graphics.arguments.iter().map(index).collect()
    }
}

impl Machine<'_> {
    /// The region of a surface.
    pub(super) fn surface(&self, surface: Surface) -> Option<usize> {
        self.memory.regions.iter().rposition(|region| region.name == Object::Buffer(surface.number()))
    }

    /// A handle, or the address of a new array of them. One that the launch leaves out is null.
    pub(super) fn handles(&mut self, handles: Handles) -> Result<u64, Stop> {
        let (Some(first), launch) = (self.index_of(handles.slot), self.launch) else { return Ok(0) };
        let handle = |index: u32| {
            let is_bound = if handles.samplers {
                launch.samplers.contains_key(&index)
            } else {
                launch.textures.contains_key(&index)
            };
            if is_bound { ARGUMENT + u64::from(index) } else { 0 }
        };
        let Some(count) = handles.array else { return Ok(handle(first)) };
        within(count.into(), MAX_HANDLES, "textures or samplers in an array")?;
        let bytes: Vec<u8> = (0..count).flat_map(|n| handle(first.saturating_add(n)).to_le_bytes()).collect();
        self.memory.regions.push(Region::new(Object::Local, Kind::Constant, bytes.len(), Bytes::exact(bytes)));
        Ok(address::start_of(self.memory.regions.len() - 1, 8))
    }
}
