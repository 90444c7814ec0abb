//! A launch as the runtime reads it, in 64-bit words:
//!
//! - the lanes of a simdgroup, the grid in threads, and the size of a threadgroup;
//! - a count, and each buffer as its length and its bytes;
//! - a count, and each stored address as the buffer and offset where it lies and where it points;
//! - a count, and each argument as a built-in's name in 64 bytes, the width and number of its elements,
//!   and the buffer and offset that it points to. One without a buffer gets memory of its own.
//!
//! The runtime answers with the bytes of each buffer.

use std::collections::BTreeMap;

use airdiff_case::Launch;
use airlift_air::entry::{Entry, Location, Role};
use airlift_air::ir::Module;

use crate::Error;

const NAME_BYTES: usize = 64;
const MAX_THREADS: u64 = 1024;
const NO_BUFFER: u64 = u64::MAX;

fn words(bytes: &mut Vec<u8>, words: impl IntoIterator<Item = u64>) {
    bytes.extend(words.into_iter().flat_map(u64::to_ne_bytes));
}

pub(crate) fn encode(module: &Module, entry: &Entry, launch: &Launch, simd_width: u32) -> Result<Vec<u8>, Error> {
    let size = launch.threads_per_threadgroup.map(u64::from);
    if !(1..=MAX_THREADS).contains(&size.into_iter().fold(1, u64::saturating_mul)) || !(4..=32).contains(&simd_width) {
        return Err(Error::BadLaunch("a threadgroup has 1 to 1024 threads, and a simdgroup 4 to 32"));
    }
    let grid = launch.threads();
    let mut bytes = Vec::new();
    words(&mut bytes, [simd_width.into()].into_iter().chain(grid).chain(size).chain([launch.buffers.len() as u64]));
    let position = |index| launch.buffers.keys().position(|&it| it == index).map(|position| position as u64);
    let mut pointers = Vec::new();
    for (holder, buffer) in (0..).zip(launch.buffers.values()) {
        words(&mut bytes, [buffer.bytes.len() as u64]);
        bytes.extend(&buffer.bytes);
        for pointer in &buffer.pointers {
            let target = position(pointer.buffer).filter(|_| pointer.at.saturating_add(8) <= buffer.bytes.len() as u64);
            let target = target.ok_or(Error::BadLaunch("a stored address lies or points outside the buffers"))?;
            pointers.push([holder, pointer.at, target, pointer.offset]);
        }
    }
    words(&mut bytes, [pointers.len() as u64].into_iter().chain(pointers.into_iter().flatten()));
    words(&mut bytes, [entry.inputs.len() as u64]);
    for (input, param) in entry.inputs.iter().zip(&module.functions[entry.function].params) {
        let (name, place) = match &input.role {
            Role::Builtin(builtin) => (builtin.keyword(), None),
            Role::Buffer(buffer) => match buffer.resource.location {
                Location::Fixed(index) => {
                    ("", launch.binding(index).and_then(|it| Some((position(it.buffer)?, it.offset))))
                }
                Location::Computed(_) => {
                    return Err(Error::Unsupported("buffer indices from function constants".into()));
                }
            },
            Role::Threadgroup(_) => ("", None),
            _ => return Err(Error::Unsupported(format!("arguments such as `{}`", input.name))),
        };
        bytes.extend(name.bytes().chain([0; NAME_BYTES]).take(NAME_BYTES));
        let ((element, length), (buffer, offset)) = (module.types.elements(param.ty), place.unwrap_or((NO_BUFFER, 0)));
        words(&mut bytes, [module.types.scalar_bits(element).unwrap_or(64).into(), length.into(), buffer, offset]);
    }
    Ok(bytes)
}

pub(crate) fn decode(launch: &Launch, mut bytes: &[u8]) -> Result<BTreeMap<u32, Vec<u8>>, Error> {
    let buffers =
        launch.buffers.iter().map(|(&index, buffer)| Some((index, bytes.split_off(..buffer.bytes.len())?.into())));
    buffers.collect::<Option<_>>().ok_or_else(|| Error::Crash("its output is cut short".into()))
}
