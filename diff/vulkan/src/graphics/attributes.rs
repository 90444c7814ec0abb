//! Lays out vertex buffers. A vertex has [`VERTEX_BYTES`] of each attribute in turn, whatever its type.

use airdiff_case::{VERTEX_BYTES, Vertices};
use airlift_abi::{Component, Port, Reflection};

/// An input of a vertex module.
#[derive(Clone, Copy)]
pub(super) struct Attribute {
    pub location: u32,
    pub component: Component,
}

impl Attribute {
    /// Those of a translated module, by location. If optional arguments share a location, the last one counts.
    pub fn all_of(reflection: &Reflection) -> Vec<Self> {
        let mut attributes = Vec::new();
        for input in reflection.inputs.iter().rev() {
            if let Port::Attribute(location) = input.port {
                attributes.push(Self { location, component: input.component });
            }
        }
        // The sort is stable and the first duplicate stays, which in this reversed list is the last argument.
        attributes.sort_by_key(|attribute| attribute.location);
        attributes.dedup_by_key(|attribute| attribute.location);
        attributes
    }

    /// Those of a [relay](super::shaders::relay) of this many values.
    pub fn of_relay(count: usize) -> Vec<Self> {
        (0..count as u32).map(|location| Self { location, component: Component::Uint }).collect()
    }
}

/// The vertex buffer of a draw.
pub(super) fn vertex_bytes(draw: &Vertices, attributes: &[Attribute]) -> Vec<u8> {
    let column =
        |attribute: &Attribute| draw.attributes.get(&attribute.location).map(Vec::as_slice).unwrap_or_default();
    let columns: Vec<&[u8]> = attributes.iter().map(column).collect();
    interleave(&columns, draw.count as usize)
}

/// One vertex after another, each with its bytes of every column. A column that is too short gives zeros.
pub(super) fn interleave(columns: &[&[u8]], count: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    for vertex in 0..count {
        for column in columns {
            let (cells, _) = column.as_chunks();
            bytes.extend(cells.get(vertex).unwrap_or(&[0; VERTEX_BYTES]));
        }
    }
    bytes
}
