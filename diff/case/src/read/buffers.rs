//! Reads `buffers`, and checks the places in them that other keys name.

use std::path::Path;

use super::data;
use super::indexed::indexed;
use crate::error::Problem;
use crate::json::Key;
use crate::schema::{self, ByIndex, HasData};
use crate::{Binding, Buffer, BufferPointer, Draw, Launch, Surface};

/// Adds the buffers and their aliases to a launch.
pub(super) fn bind(object: &ByIndex<schema::Buffer>, launch: &mut Launch, folder: &Path) -> Result<(), Problem> {
    let key = Key::top("buffers");
    let members = indexed(object, &key, |stored, key| Ok((stored, key.clone())))?;
    if members.keys().any(|&index| index >= Surface::FIRST) {
        return Err(key.invalid(format_args!("indices end below {}", Surface::FIRST)));
    }

    // An alias may lead to any buffer, and a pointer to any buffer or alias, so this takes three rounds.
    for (&index, (stored, key)) in &members {
        if stored.alias.is_none() {
            launch.buffers.insert(index, buffer(stored, key, folder)?);
        }
    }
    for (&index, (stored, key)) in &members {
        if let Some(owner) = stored.alias {
            launch.aliases.insert(index, alias(stored, key, owner, launch)?);
        }
    }
    for (&index, (stored, key)) in &members {
        for (position, stored) in stored.pointers.iter().flatten().enumerate() {
            let pointer = pointer(stored, &key.member("pointers").item(position), index, launch)?;
            launch.buffers.entry(index).or_default().pointers.push(pointer);
        }
    }
    Ok(())
}

/// A buffer without its pointers.
fn buffer(stored: &schema::Buffer, key: &Key, folder: &Path) -> Result<Buffer, Problem> {
    let bytes = data::load(stored, key, folder)?;
    let offset = stored.offset.unwrap_or(0);
    if offset > bytes.len() as u64 {
        return Err(key.invalid(format_args!("offset {offset} lies beyond its {} bytes", bytes.len())));
    }
    Ok(Buffer { bytes, offset, pointers: Vec::new() })
}

fn alias(stored: &schema::Buffer, key: &Key, owner: u32, launch: &Launch) -> Result<Binding, Problem> {
    let misplaced = |name| key.member(name).unknown("expected one of alias, offset");
    if let Some((name, _)) = stored.forms().first() {
        return Err(misplaced(name));
    }
    if stored.pointers.is_some() {
        return Err(misplaced("pointers"));
    }
    if !launch.buffers.contains_key(&owner) {
        return Err(key.invalid(format_args!("there is no buffer {owner} with data of its own")));
    }
    let offset = stored.offset.unwrap_or(0);
    let buffer = locate(Surface::Buffer(owner), offset, key, launch)?;
    Ok(Binding { buffer, offset })
}

fn pointer(stored: &schema::Pointer, key: &Key, owner: u32, launch: &Launch) -> Result<BufferPointer, Problem> {
    let &schema::Pointer { at, buffer, offset } = stored;
    let buffer = locate(Surface::Buffer(buffer), offset, key, launch)?;
    let room = launch.buffers.get(&owner).map_or(0, |owner| owner.bytes.len() as u64);
    if at.saturating_add(BufferPointer::BYTES) > room {
        return Err(key.invalid(format_args!("the eight bytes at {at} lie beyond the end of buffer {owner}")));
    }
    Ok(BufferPointer { at, buffer, offset })
}

/// The number of a surface, which must exist and have at least `end` bytes. An alias stands for its buffer.
pub(super) fn locate(mut surface: Surface, end: u64, key: &Key, launch: &Launch) -> Result<u32, Problem> {
    if let Surface::Buffer(index) = surface
        && let Some(alias) = launch.aliases.get(&index)
    {
        surface = Surface::Buffer(alias.buffer);
    }
    let size = match (surface, &launch.draw) {
        // Only the module knows the size of an output.
        (Surface::Output(_), Some(Draw::Vertices(_))) => u64::MAX,
        _ => match launch.initial(surface) {
            Some(bytes) => bytes.len() as u64,
            None => return Err(key.invalid(format_args!("there is no {surface}"))),
        },
    };
    if end > size {
        return Err(key.invalid(format_args!("it reaches byte {end} of {surface}, which has {size}")));
    }
    Ok(surface.number())
}
