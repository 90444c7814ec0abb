//! Lays out the memory of a launch, and finds what the entry's parameters point to.

use airdiff_case::{Launch, Surface};

use super::Machine;
use crate::memory::{Bytes, Clock, Kind, Memory, Need, Region, Shadow};
use crate::program::{Input, Program, Residence, Slot, Static};
use crate::settings::{Settings, Supply};
use crate::stop::{BadLaunch, Object, Stop, within};
use crate::value::{Cell, address};

const BUFFER_ALIGN: u32 = 256;
const THREADGROUP_ALIGN: u32 = 16;
const MAX_THREADGROUP_ARGUMENT: u64 = 1 << 20;
const MAX_BUFFERS: u64 = 1 << 16;

pub(super) fn lay_out<'a>(
    program: &Program,
    launch: &Launch,
    settings: &Settings,
    supply: Option<&'a dyn Supply>,
) -> Result<Memory<'a>, Stop> {
    within(launch.buffers.len() as u64, MAX_BUFFERS, "buffers")?;
    let finds_races = !settings.allow_races;
    let mut regions = vec![Region::new(Object::Local, Kind::Null, 0, Bytes::default())];
    for object in &program.statics {
        regions.push(static_region(object, launch, finds_races)?);
    }
    let first_buffer = regions.len();
    for (&index, buffer) in &launch.buffers {
        let (length, bytes) = (buffer.bytes.len(), Bytes::exact(buffer.bytes.clone()));
        if buffer.offset > length as u64 {
            return Err(BadLaunch::Offset(index).into());
        }
        let region = Region::new(Object::Buffer(index), Kind::Device, length, bytes);
        regions.push(Region { start: buffer.offset as usize, initial: buffer.bytes.clone(), ..region });
    }
    let indices: Vec<u32> = launch.buffers.keys().copied().collect();
    for (&index, alias) in &launch.aliases {
        let position = indices.binary_search(&alias.buffer).ok().filter(|_| !launch.buffers.contains_key(&index));
        let region = &mut regions[first_buffer + position.ok_or(BadLaunch::Alias(index))?];
        if alias.offset > region.end as u64 {
            return Err(BadLaunch::Offset(index).into());
        }
        region.start = region.start.min(alias.offset as usize);
    }
    for (holder, (&index, buffer)) in (first_buffer..).zip(&launch.buffers) {
        for pointer in &buffer.pointers {
            let bad = || BadLaunch::Pointer { buffer: index, at: pointer.at };
            let target = first_buffer + indices.binary_search(&pointer.buffer).map_err(|_| bad())?;
            let address = address::advance(address::start_of(target, BUFFER_ALIGN), pointer.offset).ok_or_else(bad)?;
            if pointer.at.saturating_add(8) > buffer.bytes.len() as u64 {
                return Err(bad().into());
            }
            let address = address::to_int(Cell::exact(address));
            regions[holder].bytes.write(pointer.at as usize, 8, address);
            regions[holder].addresses.push((pointer.at as usize, address));
            regions[target].start = 0;
            regions[target].shadow = finds_races.then(|| Shadow::new(Need::Device));
        }
    }
    regions.extend(super::surfaces::regions(program, launch, finds_races)?);
    Ok(Memory { regions, clock: Clock::new(settings.simd_width), copy: 0, finds_races, supply })
}

fn threadgroup_region(name: Object, size: usize, finds_races: bool) -> Region {
    let shadow = finds_races.then(|| Shadow::new(Need::Execution));
    Region { shadow, ..Region::new(name, Kind::Threadgroup, size, Bytes::zeros(size)) }
}

fn static_region(object: &Static, launch: &Launch, finds_races: bool) -> Result<Region, BadLaunch> {
    let kind = match object.residence {
        Residence::Threadgroup => return Ok(threadgroup_region(object.name.clone(), object.size, finds_races)),
        Residence::Constant => Kind::Constant,
        Residence::Derived => Kind::Derived,
        Residence::Device => Kind::Device,
        Residence::Thread => Kind::Thread,
    };
    let mut region = Region::new(object.name.clone(), kind, object.size, object.bytes.clone());
    if let Some((index, expected)) = object.constant
        && let Some(value) = launch.constants.get(&index)
    {
        if value.len() as u64 != expected && value.len() != object.size {
            return Err(BadLaunch::ConstantSize { index, expected, given: value.len() as u64 });
        }
        region.bytes.write_exact(0, value);
    }
    Ok(region)
}

/// Puts into a launch what its memory has grown to, and says whether that changed it.
pub(super) fn keep_growth(regions: &[Region], launch: &mut Launch) -> bool {
    let mut has_grown = false;
    for region in regions {
        match region.name {
            Object::Buffer(index) if index < Surface::FIRST => {
                let bytes = &mut launch.buffers.entry(index).or_default().bytes;
                has_grown |= bytes.len() != region.initial.len();
                bytes.clone_from(&region.initial);
            }
            Object::Threadgroup(index) => {
                has_grown |= launch.threadgroup_memory.insert(index, region.end as u32) != Some(region.end as u32);
            }
            _ => {}
        }
    }
    has_grown
}

impl Machine<'_> {
    /// The pointer that each scalar of the parameters receives. The static initialisers must have run.
    pub(super) fn bind(&mut self, launch: &Launch) -> Result<Vec<u64>, Stop> {
        self.program.inputs.iter().map(|&input| Ok(self.pointer_for(input, launch)?.unwrap_or(0))).collect()
    }

    fn pointer_for(&mut self, input: Input, launch: &Launch) -> Result<Option<u64>, Stop> {
        if let Input::Handles(handles) = input {
            return self.handles(handles).map(Some);
        }
        let (Input::Buffer { slot, .. } | Input::Threadgroup(slot)) = input else { return Ok(None) };
        let Some(index) = self.index_of(slot) else { return Ok(None) };
        let Memory { regions, finds_races, .. } = &mut self.memory;
        let find = |name: Object| regions.iter().rposition(|region| region.name == name);
        if let Input::Buffer { writable, .. } = input {
            let Some(binding) = launch.binding(index) else { return Ok(None) };
            let Some(object) = find(Object::Buffer(binding.buffer)) else { return Ok(None) };
            if writable && *finds_races {
                regions[object].shadow = Some(Shadow::new(Need::Device));
            }
            return Ok(address::advance(address::start_of(object, BUFFER_ALIGN), binding.offset));
        }
        let object = find(Object::Threadgroup(index)).unwrap_or(regions.len());
        if object == regions.len() {
            let size = launch.threadgroup_memory.get(&index).copied().unwrap_or(0);
            within(u64::from(size), MAX_THREADGROUP_ARGUMENT, "bytes in a threadgroup memory argument")?;
            regions.push(threadgroup_region(Object::Threadgroup(index), size as usize, *finds_races));
        }
        Ok(Some(address::start_of(object, THREADGROUP_ALIGN)))
    }

    pub(super) fn index_of(&self, slot: Slot) -> Option<u32> {
        let Some(region) = slot.object.map(|object| &self.memory.regions[object]) else { return Some(slot.index) };
        let value = region.bytes.read(0, region.bytes.bits().len().min(4));
        slot.index.checked_add(value.bits as u32).filter(|_| value.is_exact())
    }
}
