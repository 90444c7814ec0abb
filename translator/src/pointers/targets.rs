//! The set of places that a value may point to.

use std::mem::replace;

use smallvec::SmallVec;

use crate::lir::{ObjectId, Place};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Targets {
    /// Sorted by object, with each object once.
    pub places: SmallVec<[(ObjectId, Place); 2]>,
    pub null: bool,
    /// Whether it may be a number that was never a pointer.
    pub plain: bool,
    /// Whether it went through `ptrtoint`.
    pub exposed: bool,
    /// Whether it is an integer that may be a copy of any stored pointer.
    pub obscure: bool,
}

impl Targets {
    pub fn at(object: ObjectId, place: Place) -> Self {
        Self { places: SmallVec::from_slice(&[(object, place)]), ..Self::default() }
    }

    pub fn plain() -> Self {
        Self { plain: true, ..Self::default() }
    }

    pub fn objects(&self) -> impl Iterator<Item = ObjectId> + '_ {
        self.places.iter().map(|place| place.0)
    }

    /// The one object, if the pointer is never null and has no other.
    pub fn only(&self) -> Option<ObjectId> {
        match self.places[..] {
            [(object, _)] if !self.null => Some(object),
            _ => None,
        }
    }

    /// Without the numbers that were never pointers.
    pub fn addresses(&self) -> Self {
        let exposed = !self.places.is_empty() && self.exposed;
        Self { null: false, plain: false, exposed, ..self.clone() }
    }

    pub fn insert(&mut self, object: ObjectId, place: Place) -> bool {
        match self.places.binary_search_by_key(&object, |place| place.0) {
            Ok(at) => {
                let joined = self.places[at].1.join(place);
                replace(&mut self.places[at].1, joined) != joined
            }
            Err(at) => {
                self.places.insert(at, (object, place));
                true
            }
        }
    }

    /// Adds everything of `other`, and says whether any of it is new.
    pub fn absorb(&mut self, other: &Self) -> bool {
        let flags = [
            (&mut self.null, other.null),
            (&mut self.plain, other.plain),
            (&mut self.exposed, other.exposed),
            (&mut self.obscure, other.obscure),
        ];
        let changed = flags.into_iter().fold(false, |changed, (own, set)| (set && !replace(own, true)) | changed);
        other.places.iter().fold(changed, |changed, &(object, place)| self.insert(object, place) | changed)
    }

    /// Each place, `bytes` and some multiple of `stride` further on.
    pub fn advanced(mut self, bytes: i64, stride: u64) -> Self {
        self.places.iter_mut().for_each(|(_, place)| *place = place.advanced(bytes, stride));
        self
    }
}
