//! The memory of one object: a buffer, a texture, a global or a local variable.

use super::bytes::Bytes;
use super::order::Clock;
use super::races::Shadow;
use crate::stop::{FaultKind, Halt, Object, Stop, Unsupported};
use crate::value::Cell;

/// Who shares a region, and who may write it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Object 0, which has no bytes.
    Null,
    Constant,
    /// A value that a static initialiser derives. Once that is inlined, every thread stores the same, so it is never
    /// checked for races.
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
    /// The first contents of a buffer.
    pub initial: Vec<u8>,
    /// What a threadgroup variable holds when a threadgroup starts, unless that is undefined.
    pub at_start: Option<Bytes>,
    /// Which bytes of device memory are stored to. It is empty until the first is.
    pub written: Vec<bool>,
    /// The offset and the value of each address that the launch put in it.
    pub addresses: Vec<(usize, Cell)>,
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
            at_start: None,
            written: Vec::new(),
            addresses: Vec::new(),
        }
    }

    /// Why the shadow has turned an access down.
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
        Ok(self.bytes.read(at, size).without_cut_floats())
    }

    /// The region must be [open for stores](super::Memory::open_for_stores).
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
