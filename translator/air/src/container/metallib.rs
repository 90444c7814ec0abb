//! The metallib format, and the search for it inside other files.
//!
//! | Offset | The header has |
//! |---|---|
//! | 0 | `MTLB`, and versions |
//! | 16 | The size of the library |
//! | 24 | The offset and size of the function list |
//! | 40 | The offsets and sizes of two sections of metadata |
//! | 72 | The offset and size of the bitcode |
//!
//! The list is a count, then an entry for each function: its size, and records up to `ENDT`. A record is a tag of four
//! letters, a length of two bytes and a payload. All numbers are little-endian.

use airlift_abi::Stage;
use memchr::memmem::Finder;

use super::file::{Extent, File};
use super::function::Function;
use crate::entry::FunctionKind;
use crate::error::{Error, Result, ensure};
use crate::limits;

pub(super) const MAGIC: &[u8] = b"MTLB";
const HEADER_BYTES: u64 = 88;
const LIBRARY_SIZE_AT: usize = 16;
const LIST_SECTION_AT: usize = 24;
const BITCODE_SECTION_AT: usize = 72;

/// The width of the count that starts the list, and of the size that starts each entry.
const COUNT_BYTES: usize = 4;
/// How much of a file is searched at a time.
const WINDOW_BYTES: u64 = 1 << 18;

fn u16_at(bytes: &[u8], offset: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*bytes.get(offset..)?.first_chunk()?))
}

fn u32_at(bytes: &[u8], offset: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?))
}

fn u64_at(bytes: &[u8], offset: usize) -> Option<u64> {
    Some(u64::from_le_bytes(*bytes.get(offset..)?.first_chunk()?))
}

/// A library's header, with offsets from the start of the file.
struct Header {
    list: Extent,
    bitcode: Extent,
    end: u64,
}

impl Header {
    /// The header in `bytes`, which stand at `start`, if its sections lie inside the library. That tells a library from
    /// a chance `MTLB` in other data.
    fn parse(bytes: &[u8], start: u64) -> Option<Self> {
        let library_size = u64_at(bytes, LIBRARY_SIZE_AT)?;
        if library_size > limits::FILE_BYTES.max {
            return None;
        }
        let section = |at| {
            let offset = u64_at(bytes, at)?;
            let size = u64_at(bytes, at + size_of::<u64>())?;
            let is_inside = offset >= HEADER_BYTES && offset.checked_add(size)? <= library_size;
            is_inside.then(|| Extent { offset: start + offset, size })
        };
        let mut list = section(LIST_SECTION_AT)?;
        // The stated size leaves out the count.
        list.size += COUNT_BYTES as u64;
        Some(Self { list, bitcode: section(BITCODE_SECTION_AT)?, end: start + library_size })
    }
}

/// The functions of every library in a file; `None` if it holds no library.
pub(super) fn find_functions(file: File<'_>) -> Result<Option<Vec<Function>>> {
    let mut functions = Vec::new();
    let mut libraries = 0;
    let mut list_bytes = 0;
    let mut search = Search { file, window_start: 0, window: Vec::new() };
    let mut position = 0;
    while let Some(header) = search.next_header(position)? {
        list_bytes = limits::FUNCTION_LIST_BYTES.check(list_bytes + header.list.size)?;
        read_list(file, &header, libraries, &mut functions).map_err(|error| match libraries {
            0 => error,
            _ => error.at(format_args!("embedded library {}", libraries + 1)),
        })?;
        // Libraries without functions are bounded too.
        libraries = limits::LIBRARY_FUNCTIONS.check(libraries + 1)?;
        position = header.end;
    }
    Ok((libraries > 0).then_some(functions))
}

/// A search through a file that holds only a window of it in memory.
struct Search<'a> {
    file: File<'a>,
    window_start: u64,
    window: Vec<u8>,
}

impl Search<'_> {
    /// The first header from `position` on. Positions only rise.
    fn next_header(&mut self, mut position: u64) -> Result<Option<Header>> {
        let finder = Finder::new(MAGIC);
        while position + HEADER_BYTES <= self.file.size {
            let window_end = self.window_start + self.window.len() as u64;
            if position + HEADER_BYTES > window_end {
                self.window_start = position;
                self.file.read_into(position, WINDOW_BYTES.min(self.file.size - position), &mut self.window)?;
            }
            let rest = &self.window[(position - self.window_start) as usize..];
            // A header that the end of the window cuts is found in the next window.
            let last_start = rest.len() - HEADER_BYTES as usize;
            for at in finder.find_iter(&rest[..last_start + MAGIC.len()]) {
                if let Some(header) = Header::parse(&rest[at..], position + at as u64) {
                    return Ok(Some(header));
                }
            }
            position += last_start as u64 + 1;
        }
        Ok(None)
    }
}

/// Appends the functions of one library, which has this number in the file.
fn read_list(file: File<'_>, header: &Header, library: u32, functions: &mut Vec<Function>) -> Result<()> {
    ensure!(header.list.end() <= file.size, "the library is truncated: its function list is cut off");
    let list = file.read(header.list.offset, header.list.size)?;
    let count = u32_at(&list, 0).unwrap_or(0);
    limits::LIBRARY_FUNCTIONS.check(functions.len() as u64 + u64::from(count))?;

    let first = functions.len();
    let mut rest = &list[COUNT_BYTES..];
    for index in 0..count {
        let Some(mut function) = take_entry(&mut rest).and_then(|records| read_entry(records, header.bitcode)) else {
            return Err(Error::invalid(format_args!("the function list is damaged at function {index}")));
        };
        function.library = library;
        functions.push(function);
    }
    infer_sizes(&mut functions[first..], header.bitcode.end());
    Ok(())
}

/// Takes an entry from the list, and gives its records. The size at its start includes itself.
fn take_entry<'a>(list: &mut &'a [u8]) -> Option<&'a [u8]> {
    let size = u32_at(list, 0)?;
    let entry = list.split_off(..size as usize)?;
    entry.get(COUNT_BYTES..)
}

/// Takes a record from an entry, and gives its tag and payload; `None` at the end, or at damage.
fn take_record<'a>(records: &mut &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
    let tag = records.split_off(..4)?;
    if tag == b"ENDT" {
        return None;
    }
    let length = u16_at(records.split_off(..size_of::<u16>())?, 0)?;
    Some((tag, records.split_off(..usize::from(length))?))
}

/// Only a missing name fails the whole list. With a name, a damaged function can fail by itself when it is loaded.
fn read_entry(mut records: &[u8], bitcode: Extent) -> Option<Function> {
    // `OFFT` has an offset into each section of metadata, and then the one into the bitcode.
    const BITCODE_OFFSET_AT: usize = 16;
    let mut name = None;
    let mut kind = None;
    let mut version = None;
    let mut hash = None;
    let mut offset = None;
    let mut size = 0;
    while let Some((tag, payload)) = take_record(&mut records) {
        match tag {
            b"NAME" => name = payload.split(|&byte| byte == 0).next(),
            b"TYPE" => kind = payload.first().copied().and_then(kind_numbered),
            b"VERS" => version = u16_at(payload, 0).zip(u16_at(payload, 2)),
            b"HASH" => hash = payload.try_into().ok(),
            b"OFFT" => offset = u64_at(payload, BITCODE_OFFSET_AT),
            b"MDSZ" => size = u64_at(payload, 0).unwrap_or(0),
            _ => {}
        }
    }
    let mut function = Function::new(String::from_utf8_lossy(name?).into_owned(), kind);
    function.version = version;
    function.hash = hash;
    if let Some(offset) = offset
        && offset.checked_add(size).is_some_and(|end| end <= bitcode.size)
    {
        function.extent = Some(Extent { offset: bitcode.offset + offset, size });
    }
    Some(function)
}

/// Without `MDSZ`, a module ends where the next begins, or with the section.
fn infer_sizes(functions: &mut [Function], bitcode_end: u64) {
    let mut extents: Vec<&mut Extent> = functions.iter_mut().filter_map(|function| function.extent.as_mut()).collect();
    if extents.iter().all(|extent| extent.size > 0) {
        return;
    }
    let mut starts: Vec<u64> = extents.iter().map(|extent| extent.offset).collect();
    starts.sort_unstable();
    for extent in extents.iter_mut().filter(|extent| extent.size == 0) {
        let next = starts.partition_point(|&start| start <= extent.offset);
        let end = starts.get(next).copied().unwrap_or(bitcode_end);
        extent.size = end - extent.offset;
    }
}

/// The kind that a `TYPE` record gives; `None` for a function that only others call.
fn kind_numbered(number: u8) -> Option<FunctionKind> {
    Some(match number {
        0 => FunctionKind::Stage(Stage::Vertex),
        1 => FunctionKind::Stage(Stage::Fragment),
        2 => FunctionKind::Stage(Stage::Kernel),
        4 => FunctionKind::Visible,
        6 => FunctionKind::Intersection,
        7 => FunctionKind::Mesh,
        8 => FunctionKind::Object,
        _ => return None,
    })
}
