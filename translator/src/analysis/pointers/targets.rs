//! What the analysis knows about the bytes of one scalar, and the objects that an access may reach.

use std::mem::replace;

use smallvec::SmallVec;

use super::offsets::Offsets;
use crate::lir::ObjectId;

/// Sorted by object, with each object once.
pub(super) type Places = SmallVec<[(ObjectId, Offsets); 2]>;

/// Everything that a scalar of any type may hold. The default is nothing: the scalar is undefined.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Targets {
    /// The objects whose addresses it may hold, with what is known of the offset.
    pub places: Places,
    /// Whether it may be zero.
    pub null: bool,
    /// Whether it may be any other number.
    pub number: bool,
    /// Whether that number may be the handle of a texture or sampler in a buffer. A constant is none, and nor
    /// is what was stored as a float or as an integer of under 64 bits.
    pub resident: bool,
    /// Whether it may have been computed from the address of an escaped object. Unlike other numbers, such an offset
    /// can lead from one object to another.
    pub derived: bool,
    /// Whether integer arithmetic may have moved it from those objects to one that has escaped.
    pub strays: bool,
    /// Whether the bytes of those addresses may be out of their order, or mixed with others.
    pub scrambled: bool,
}

pub(super) static NUMBER: Targets = Targets {
    places: SmallVec::new_const(),
    null: false,
    number: true,
    resident: true,
    derived: false,
    strays: false,
    scrambled: false,
};

// The derived one would copy the places one at a time, which is a third of the analysis's time.
impl Clone for Targets {
    fn clone(&self) -> Self {
        Self { places: Places::from_slice(&self.places), ..*self }
    }
}

impl Targets {
    pub fn at(object: ObjectId, place: Offsets) -> Self {
        Self { places: SmallVec::from_slice(&[(object, place)]), ..Self::default() }
    }

    pub fn null() -> Self {
        Self { null: true, ..Self::default() }
    }

    pub fn number(derived: bool) -> Self {
        Self { number: true, resident: true, derived, ..Self::default() }
    }

    /// A number that owes nothing to the host.
    pub fn constant() -> Self {
        Self { number: true, ..Self::default() }
    }

    pub fn objects(&self) -> impl Iterator<Item = ObjectId> + '_ {
        self.places.iter().map(|place| place.0)
    }

    pub fn has_address(&self) -> bool {
        !self.places.is_empty()
    }

    /// Whether an address may have gone into it in any way.
    pub fn depends_on_address(&self) -> bool {
        self.has_address() || self.derived
    }

    pub fn is_undefined(&self) -> bool {
        !(self.depends_on_address() || self.null || self.number)
    }

    /// Whether, as a pointer, it may be in an object that `places` does not list.
    pub fn is_unknown(&self) -> bool {
        self.number || self.derived || self.strays
    }

    /// The one object that it points into, unless it is null.
    pub fn only(&self) -> Option<ObjectId> {
        match self.places[..] {
            [(object, _)] if !self.is_unknown() => Some(object),
            _ => None,
        }
    }

    /// Adds everything of `other`, and says whether any of it is new.
    pub fn absorb(&mut self, other: &Self) -> bool {
        let mut changed = false;
        for (own, set) in [
            (&mut self.null, other.null),
            (&mut self.number, other.number),
            (&mut self.resident, other.resident),
            (&mut self.derived, other.derived),
            (&mut self.strays, other.strays),
            (&mut self.scrambled, other.scrambled),
        ] {
            changed |= set && !replace(own, true);
        }
        for &(object, place) in &other.places {
            changed |= insert(&mut self.places, object, place);
        }
        changed
    }

    /// The same objects, at other offsets.
    pub fn moved(mut self, step: impl Fn(Offsets) -> Offsets) -> Self {
        for (_, offsets) in &mut self.places {
            *offsets = step(*offsets);
        }
        self
    }

    pub fn anywhere(self) -> Self {
        self.moved(|_| Offsets::ANY)
    }

    /// What is known about a part of these bytes, or about a mixture of them with others.
    pub fn scramble(self) -> Self {
        Self { scrambled: self.has_address(), ..self.anywhere() }
    }
}

/// The objects that an access may reach. [`ObjectId::ADDRESSES`] stands for any device address.
#[derive(Clone, Debug, Default)]
pub(crate) struct Candidates {
    pub places: Places,
}

impl From<Places> for Candidates {
    fn from(places: Places) -> Self {
        Self { places }
    }
}

impl Candidates {
    pub fn objects(&self) -> impl Iterator<Item = ObjectId> + '_ {
        self.places.iter().map(|place| place.0)
    }

    pub(super) fn insert(&mut self, object: ObjectId, place: Offsets) {
        insert(&mut self.places, object, place);
    }

    /// The same objects, at other offsets.
    pub fn moved(&self, step: impl Fn(Offsets) -> Offsets) -> Self {
        let mut places = Places::from_slice(&self.places);
        for (_, offsets) in &mut places {
            *offsets = step(*offsets);
        }
        Self { places }
    }
}

/// Says whether anything is new.
fn insert(places: &mut Places, object: ObjectId, place: Offsets) -> bool {
    match places.binary_search_by_key(&object, |place| place.0) {
        Ok(at) => {
            let joined = places[at].1.join(place);
            replace(&mut places[at].1, joined) != joined
        }
        Err(at) => {
            places.insert(at, (object, place));
            true
        }
    }
}
