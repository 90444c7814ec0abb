//! Moves large constant tables out of the module.
//!
//! SPIR-V has no read-only memory of its own, so a table is a private array with an initialiser. One instruction can
//! list 65,532 elements, and NVIDIA's driver makes no pipeline for 16,384. Lavapipe makes a store of each element, in
//! each thread: 1,024 elements take it 9 s, and 4,096 more than 100 s. So large tables lie one after another in a
//! storage buffer, which the host fills from the reflection.

use airlift_abi::{Profile, Workaround};
use cranelift_entity::SecondaryMap;

use super::shape::{Shape, Unit};
use super::usage::Usage;
use crate::lir::{ObjectId, ObjectKind, ObjectTable};
use crate::query::image::little_endian;

/// The most elements in all the tables of a module that keeps them itself.
const MAX_KEPT_ELEMENTS: usize = 12_288;
/// Likewise under [`Workaround::LargeTables`].
const MAX_KEPT_ELEMENTS_ON_LAVAPIPE: usize = 1024;

/// The buffer of tables. It is empty if they stay in the module.
#[derive(Default)]
pub(crate) struct Tables {
    pub words: Vec<u32>,
    /// The first word of each object that is there.
    pub(super) starts: SecondaryMap<ObjectId, Option<u32>>,
}

/// Fills the buffer if it is needed, and gives each object in it the shape of words.
pub(super) fn move_out(
    objects: &ObjectTable,
    profile: &Profile,
    usage: &SecondaryMap<ObjectId, Usage>,
    shapes: &mut SecondaryMap<ObjectId, Shape>,
) -> Tables {
    let mut read_only = Vec::new();
    let mut elements = 0;
    for (id, object) in objects.iter().filter(|(id, _)| usage[*id].is_used() && !usage[*id].written) {
        if let (ObjectKind::Private(Some(bytes)), Shape::Array(unit)) = (&object.kind, &shapes[id]) {
            elements += bytes.len().div_ceil(unit.bytes as usize);
            read_only.push((id, bytes));
        }
    }

    let mut tables = Tables::default();
    let is_slow = profile.workarounds.contains(&Workaround::LargeTables);
    let most = if is_slow { MAX_KEPT_ELEMENTS_ON_LAVAPIPE } else { MAX_KEPT_ELEMENTS };
    if elements <= most {
        return tables;
    }
    for (id, bytes) in read_only {
        shapes[id] = Shape::Array(Unit::WORD);
        tables.starts[id] = Some(tables.words.len() as u32);
        tables.words.extend(elements_of(bytes, 4));
    }
    tables
}

/// An initialiser as elements of up to four bytes each.
pub(super) fn elements_of(bytes: &[u8], element_bytes: u32) -> impl Iterator<Item = u32> {
    bytes.chunks(element_bytes as usize).map(|element| little_endian(element) as u32)
}
