//! The metallib format, and the search for it inside other files.
//!
//! The header has `MTLB`, the library's size at 16, and from 24 the offset and size of the function
//! list, of two sections of metadata and of the bitcode. The list is a count, then for each function
//! a size and tagged records up to `ENDT`.

use memchr::memmem::Finder;

use airlift_abi::Stage;

use super::{File, Function, Place};
use crate::entry::FunctionKind;
use crate::error::{Error, Result, ensure};
use crate::limits;

pub(super) const MAGIC: &[u8] = b"MTLB";
const HEADER_BYTES: u64 = 88;
const SCAN_BYTES: u64 = 1 << 18;

/// A library's header, with offsets from the start of the file.
struct Header {
    list: u64,
    list_size: u64,
    bitcode: u64,
    bitcode_size: u64,
    end: u64,
}

fn u64_at(bytes: &[u8], offset: usize) -> Option<u64> {
    Some(u64::from_le_bytes(*bytes.get(offset..)?.first_chunk()?))
}

fn u16_at(bytes: &[u8], offset: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*bytes.get(offset..)?.first_chunk()?))
}

fn u32_at(bytes: &[u8], offset: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?))
}

impl Header {
    /// The header in `bytes`, which stand at `start`, if its sections lie inside the library.
    fn parse(bytes: &[u8], start: u64) -> Option<Self> {
        let size = u64_at(bytes, 16).filter(|&size| size <= limits::FILE_BYTES.max)?;
        let section = |at| {
            let (offset, length) = (u64_at(bytes, at)?, u64_at(bytes, at + 8)?);
            (offset >= HEADER_BYTES && offset.checked_add(length)? <= size).then(|| (start + offset, length))
        };
        let ((list, list_size), (bitcode, bitcode_size)) = (section(24)?, section(72)?);
        Some(Self { list, list_size, bitcode, bitcode_size, end: start + size })
    }
}

/// The functions of every library in a file; `None` if it holds no library.
pub(super) fn find_functions(file: File<'_>) -> Result<Option<Vec<Function>>> {
    let (mut functions, mut libraries, mut list_bytes) = (Vec::new(), 0, 0);
    let mut search = Search { file, start: 0, bytes: Vec::new() };
    let mut position = 0;
    while let Some(header) = search.next_header(position)? {
        // The stated size leaves out the count.
        list_bytes = limits::FUNCTION_LIST_BYTES.check(list_bytes + header.list_size + 4)?;
        read_list(file, &header, libraries, &mut functions).map_err(|error| match libraries {
            0 => error,
            _ => error.at(format_args!("embedded library {}", libraries + 1)),
        })?;
        (position, libraries) = (header.end, limits::LIBRARY_FUNCTIONS.check(libraries + 1)?);
    }
    Ok((libraries > 0).then_some(functions))
}

/// The part of a file that is being searched.
struct Search<'a> {
    file: File<'a>,
    start: u64,
    bytes: Vec<u8>,
}

impl Search<'_> {
    fn next_header(&mut self, mut position: u64) -> Result<Option<Header>> {
        let finder = Finder::new(MAGIC);
        while position + HEADER_BYTES <= self.file.size {
            if position + HEADER_BYTES > self.start + self.bytes.len() as u64 {
                self.start = position;
                self.file.fill(position, SCAN_BYTES.min(self.file.size - position), &mut self.bytes)?;
            }
            let rest = &self.bytes[(position - self.start) as usize..];
            // A header that the end of the window cuts is found in the next window.
            let starts = rest.len() - HEADER_BYTES as usize + 1;
            let mut found = finder.find_iter(&rest[..starts + MAGIC.len() - 1]);
            if let Some(header) = found.find_map(|at| Header::parse(&rest[at..], position + at as u64)) {
                return Ok(Some(header));
            }
            position += starts as u64;
        }
        Ok(None)
    }
}

fn read_list(file: File<'_>, header: &Header, library: u32, functions: &mut Vec<Function>) -> Result<()> {
    let damaged = |index| Error::invalid(format_args!("the function list is damaged at function {index}"));
    ensure!(header.list + header.list_size + 4 <= file.size, "the library is truncated: its function list is cut off");
    let list = file.read(header.list, header.list_size + 4)?;
    let count = u32_at(&list, 0).unwrap_or(0);
    limits::LIBRARY_FUNCTIONS.check(functions.len() as u64 + u64::from(count))?;
    let (first, mut rest) = (functions.len(), &list[4..]);
    for index in 0..count {
        let split = |size| rest.split_at_checked(size as usize).filter(|_| size >= 4);
        let entry;
        (entry, rest) = u32_at(rest, 0).and_then(split).ok_or_else(|| damaged(index))?;
        functions.push(read_entry(&entry[4..], header, library).ok_or_else(|| damaged(index))?);
    }

    // Without MDSZ, a module ends where the next begins.
    let places = functions[first..].iter_mut().filter_map(|function| function.place.as_mut());
    let mut places: Vec<&mut Place> = places.collect();
    if places.iter().any(|place| place.size == 0) {
        let mut starts: Vec<u64> = places.iter().map(|place| place.offset).collect();
        starts.sort_unstable();
        for place in places.iter_mut().filter(|place| place.size == 0) {
            let next = starts.get(starts.partition_point(|&start| start <= place.offset));
            place.size = next.unwrap_or(&(header.bitcode + header.bitcode_size)) - place.offset;
        }
    }
    Ok(())
}

fn read_entry(mut records: &[u8], header: &Header, library: u32) -> Option<Function> {
    let (mut name, mut kind, mut version, mut hash, mut offset, mut size) = (None, None, None, None, None, 0);
    while let Some(tag) = records.first_chunk::<4>().filter(|&tag| tag != b"ENDT") {
        // Without its name a function cannot be told apart; with it, it can fail by itself.
        let payload = u16_at(records, 4).and_then(|length| records[6..].split_at_checked(length.into()));
        let Some((payload, rest)) = payload else { break };
        match tag {
            b"NAME" => name = payload.split(|&byte| byte == 0).next(),
            b"TYPE" => kind = payload.first().copied().and_then(kind_numbered),
            b"VERS" => version = u16_at(payload, 0).zip(u16_at(payload, 2)),
            b"HASH" => hash = payload.try_into().ok(),
            b"OFFT" => offset = u64_at(payload, 16),
            b"MDSZ" => size = u64_at(payload, 0).unwrap_or(0),
            _ => {}
        }
        records = rest;
    }
    let inside = |offset: &u64| offset.checked_add(size).is_some_and(|end| end <= header.bitcode_size);
    let place = offset.filter(inside).map(|offset| Place { offset: header.bitcode + offset, size });
    let name = String::from_utf8_lossy(name?).into_owned();
    Some(Function { symbol_length: name.len(), name, kind, version, library, hash, place })
}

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
