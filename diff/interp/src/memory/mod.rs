//! The objects of a launch, and checked access to them.

mod bytes;
mod causality;
mod contention;
mod history;
mod order;
mod races;

pub(crate) use self::bytes::Bytes;
pub(crate) use self::causality::{Causality, Ordering};
pub(crate) use self::contention::Effect;
pub(crate) use self::order::{Clock, Need, Passed};
pub(crate) use self::races::Shadow;
use crate::settings::Supply;
use crate::stop::{Cause, FaultKind, Halt, Object, Stop, Unsupported};
use crate::value::{Cell, address};

/// The threadgroup memory of Apple's GPUs, and the unit of the length of an argument.
const THREADGROUP_BYTES: usize = 32 << 10;
const THREADGROUP_UNIT: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Null,
    Constant,
    /// Written by static initialisers, and never checked for races.
    Derived,
    Device,
    Threadgroup,
    /// One copy for each thread.
    Thread,
}

#[derive(Debug)]
pub(crate) struct Region {
    pub name: Object,
    pub kind: Kind,
    /// The offsets that may be accessed.
    pub start: usize,
    pub end: usize,
    pub bytes: Bytes,
    /// `None` while there is no need to look for races.
    pub shadow: Option<Shadow>,
    /// For a buffer: its first contents, and (once it is written) which bytes are stored to.
    pub initial: Vec<u8>,
    pub written: Vec<bool>,
    /// The addresses that the launch put in it, and where.
    pub addresses: Vec<(usize, Cell)>,
}

/// A place that has passed the checks of bounds and alignment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spot {
    pub object: usize,
    /// The position in the region's bytes.
    pub at: usize,
}

pub(crate) struct Memory<'a> {
    /// By object number.
    pub regions: Vec<Region>,
    pub clock: Clock,
    /// Which copy of the local variables is the current thread's.
    pub copy: usize,
    pub finds_races: bool,
    /// Set if buffers and threadgroup arguments grow on demand.
    pub supply: Option<&'a dyn Supply>,
}

impl Region {
    pub fn new(name: Object, kind: Kind, end: usize, bytes: Bytes) -> Self {
        Self {
            name,
            kind,
            start: 0,
            end,
            bytes,
            shadow: None,
            initial: Vec::new(),
            written: Vec::new(),
            addresses: Vec::new(),
        }
    }

    #[cold]
    pub fn race(&self, at: usize) -> Halt {
        if self.shadow.as_ref().is_some_and(Shadow::is_full) {
            return Stop::from(Unsupported::Memory).into();
        }
        FaultKind::Race { object: self.name.clone(), offset: at as u64 }.into()
    }

    #[inline(always)]
    pub fn read(&mut self, clock: &Clock, at: usize, size: usize) -> Result<Cell, Halt> {
        if let Some(shadow) = &mut self.shadow
            && !shadow.read(clock, at, size)
        {
            return Err(self.race(at));
        }
        Ok(self.bytes.read(at, size).mend())
    }

    /// The region must be [open for stores](Memory::open_for_stores).
    #[inline(always)]
    pub fn write(&mut self, clock: &Clock, at: usize, size: usize, cell: Cell) -> Result<(), Halt> {
        if let Some(shadow) = &mut self.shadow
            && !shadow.write(clock, at, size, self.bytes.read(at, size) != cell)
        {
            return Err(self.race(at));
        }
        self.overwrite(at, size, cell);
        Ok(())
    }

    /// A write that is not checked for races.
    #[inline(always)]
    pub fn overwrite(&mut self, at: usize, size: usize, cell: Cell) {
        self.bytes.write(at, size, cell);
        if let Some(written) = self.written.get_mut(at..at + size) {
            written.fill(true);
        }
    }
}

impl Memory<'_> {
    /// The place of `size` bytes, unless they are out of bounds or misaligned.
    #[inline(always)]
    pub fn locate(&mut self, pointer: u64, size: u64, align: u32) -> Option<Spot> {
        let (object, offset) = (address::object(pointer), usize::try_from(address::offset(pointer)).ok()?);
        let (region, end) = (self.regions.get(object)?, offset.checked_add(usize::try_from(size).ok()?)?);
        if offset < region.start || offset & (align as usize).wrapping_sub(1) != 0 {
            return None;
        }
        let at = if region.kind == Kind::Thread { self.copy * region.end + offset } else { offset };
        (end <= region.end || self.grow(object, end)).then_some(Spot { object, at })
    }

    /// The place of a store, which must be known and writable.
    #[inline(always)]
    pub fn locate_store(&mut self, pointer: Cell, size: u64, align: u32) -> Result<Spot, Halt> {
        let spot = if pointer.is_exact() { self.locate(pointer.bits, size, align) } else { None };
        let Some(spot) = spot else { return Err(self.explain(pointer, size, align)) };
        self.open_for_stores(spot.object)?;
        Ok(spot)
    }

    /// Checks that an object is writable, and starts to record what is written.
    #[inline(always)]
    pub fn open_for_stores(&mut self, object: usize) -> Result<(), Halt> {
        let region = &mut self.regions[object];
        match region.kind {
            Kind::Constant => return Err(FaultKind::ReadOnly(region.name.clone()).into()),
            Kind::Device if region.written.len() < region.end => {
                region.written.resize(region.end, false);
                if self.finds_races {
                    region.shadow.get_or_insert_with(|| Shadow::new(Need::Device));
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Why an access has no place.
    #[cold]
    pub fn explain(&self, pointer: Cell, size: u64, align: u32) -> Halt {
        let Some((object, offset)) = address::resolve(pointer) else {
            return Halt::deciding(Cell::worst(&[pointer]), FaultKind::Address);
        };
        match self.regions.get(object).filter(|region| region.kind != Kind::Null) {
            None => FaultKind::Null,
            Some(region) if offset.checked_rem(i64::from(align)).is_some_and(|rest| rest != 0) => {
                FaultKind::Misaligned { object: region.name.clone(), offset, align }
            }
            Some(region) => {
                let (offset, length) = (offset.wrapping_sub(region.start as i64), (region.end - region.start) as u64);
                FaultKind::OutOfBounds { object: region.name.clone(), offset, size, length }
            }
        }
        .into()
    }

    #[cold]
    fn grow(&mut self, object: usize, end: usize) -> bool {
        let Some(supply) = self.supply else { return false };
        let old = self.regions[object].end;
        match self.regions[object].name {
            _ if self.regions[object].kind == Kind::Null => return false,
            Object::Buffer(index) if end <= supply.limit(index) => {
                let region = &mut self.regions[object];
                supply.extend(index, &mut region.initial, end);
                region.end = region.initial.len().max(old);
                region.bytes.grow(region.end);
                region.bytes.write_exact(old, region.initial.get(old..).unwrap_or_default());
            }
            Object::Threadgroup(_) if end <= THREADGROUP_BYTES => {
                let end = end.next_multiple_of(THREADGROUP_UNIT);
                let shared = self.regions.iter().filter(|region| region.kind == Kind::Threadgroup);
                if shared.map(|region| region.end).sum::<usize>() - old + end <= THREADGROUP_BYTES {
                    let region = &mut self.regions[object];
                    region.end = end;
                    region.bytes.grow(end);
                    region.bytes.forget(old..end, Cause::Uninitialised);
                }
            }
            _ => {}
        }
        end <= self.regions[object].end
    }

    /// Starts a threadgroup, whose memory is uninitialised. Gives the number of those bytes.
    pub fn start_threadgroup(&mut self) -> usize {
        self.clock.start_threadgroup();
        let reset = |region: &mut Region| {
            region.bytes.forget(0..region.end, Cause::Uninitialised);
            region.shadow.iter_mut().for_each(Shadow::clear);
            region.end
        };
        self.regions.iter_mut().filter(|region| region.kind == Kind::Threadgroup).map(reset).sum()
    }

    /// Makes room for this many copies of each local variable.
    pub fn reserve_copies(&mut self, copies: usize) {
        let locals = self.regions.iter_mut().filter(|region| region.kind == Kind::Thread);
        locals.for_each(|region| region.bytes.grow(copies * region.end));
    }
}
