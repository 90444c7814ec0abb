//! Reads from a source, within its size.

use super::source::Source;
use crate::error::{Error, Result, ensure};
use crate::limits;

/// A source and its size.
#[derive(Clone, Copy)]
pub(super) struct File<'a> {
    pub source: &'a dyn Source,
    pub size: u64,
}

impl<'a> File<'a> {
    pub fn open(source: &'a dyn Source) -> Result<Self> {
        let size = source.size().map_err(unreadable)?;
        limits::FILE_BYTES.check(size)?;
        Ok(Self { source, size })
    }

    /// Replaces the contents of `buffer`. The caller has checked `length` against a limit.
    pub fn read_into(self, offset: u64, length: u64, buffer: &mut Vec<u8>) -> Result<()> {
        let end = offset.saturating_add(length);
        ensure!(end <= self.size, "the library is truncated: it has {} bytes, and this needs {end}", self.size);
        buffer.resize(length as usize, 0);
        self.source.read_at(offset, buffer).map_err(unreadable)
    }

    /// The caller has checked `length` against a limit.
    pub fn read(self, offset: u64, length: u64) -> Result<Vec<u8>> {
        let mut buffer = Vec::new();
        self.read_into(offset, length, &mut buffer)?;
        Ok(buffer)
    }

    /// The bytes of a module, if they are within the limit.
    pub fn read_module(self, extent: Extent) -> Result<Vec<u8>> {
        limits::MODULE_BYTES.check(extent.size)?;
        self.read(extent.offset, extent.size)
    }

    pub fn whole(self) -> Extent {
        Extent { offset: 0, size: self.size }
    }
}

/// Where something lies in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Extent {
    pub offset: u64,
    pub size: u64,
}

impl Extent {
    pub fn end(self) -> u64 {
        self.offset + self.size
    }
}

fn unreadable(error: std::io::Error) -> Error {
    Error::invalid(format_args!("cannot read the input: {error}"))
}
