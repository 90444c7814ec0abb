//! The lattice for one scalar: whose addresses its bytes may come from, and what else they may be.
//!
//! # Invariant
//!
//! Each value that the scalar takes in a run is undefined, or is one of these:
//!
//! - An address in an object of `places`, at one of the offsets beside it. It may have been truncated, and if
//!   `scrambled` is set, cut up or mixed with other bytes.
//! - Zero, if `null` is set.
//! - Any number, if `number` is set. Each object whose address went into that number has escaped.
//! - An address in an escaped object, if `derived` or `crosses_objects` is set.
//!
//! Every field says what *may* be, so the join is a union, and the least element has no places and no flags.

use smallvec::SmallVec;

use super::offsets::Offsets;
use crate::lir::ObjectId;

pub(super) const POINTER_BYTES: u64 = 8;

/// Sorted by object, with each object once.
pub(super) type Places = SmallVec<[(ObjectId, Offsets); 2]>;

/// Everything that a scalar of any type may hold. The default is nothing: the scalar is undefined.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Targets {
    /// The objects whose addresses it may hold, with what is known of the offset.
    pub places: Places,
    /// Whether it may be zero.
    pub null: bool,
    /// Whether it may be any other number.
    pub number: bool,
    /// Whether that number may be the handle of a texture or sampler that the host has put in a buffer. A constant is
    /// none, and nor is what was stored as a float or as an integer of under 64 bits.
    pub resident: bool,
    /// Whether it may have been computed from the address of an escaped object, as `b - a` is. Unlike other numbers,
    /// such an index can lead a `getelementptr` from one object to another.
    pub derived: bool,
    /// Whether the addition of an integer may have moved it from those objects to one that has escaped.
    pub crosses_objects: bool,
    /// Whether the bytes of those addresses may be out of their order, or mixed with others.
    pub scrambled: bool,
}

/// [`Targets::number`], to borrow.
pub(super) static NUMBER: Targets = Targets::number();

// `#[derive(Clone)]` would copy the places one at a time, which is a third of the analysis's time.
impl Clone for Targets {
    fn clone(&self) -> Self {
        Self { places: Places::from_slice(&self.places), ..*self }
    }
}

impl Targets {
    pub fn at(object: ObjectId, offsets: Offsets) -> Self {
        Self { places: SmallVec::from_slice(&[(object, offsets)]), ..Self::default() }
    }

    pub fn null() -> Self {
        Self { null: true, ..Self::default() }
    }

    /// Any number that the host could supply.
    pub const fn number() -> Self {
        Self {
            places: SmallVec::new_const(),
            null: false,
            number: true,
            resident: true,
            derived: false,
            crosses_objects: false,
            scrambled: false,
        }
    }

    /// Any number, and if `derived`, also one that was computed from an address.
    pub fn number_derived_if(derived: bool) -> Self {
        Self { derived, ..Self::number() }
    }

    /// A number that does not come from the host, and so is no handle.
    pub fn constant() -> Self {
        Self { number: true, ..Self::default() }
    }

    pub fn objects(&self) -> impl Iterator<Item = ObjectId> + '_ {
        self.places.iter().map(|&(object, _)| object)
    }

    pub fn has_address(&self) -> bool {
        !self.places.is_empty()
    }

    /// Whether an address may have gone into it in any way.
    pub fn depends_on_address(&self) -> bool {
        self.has_address() || self.derived
    }

    /// Whether it can only be null, or an address with its bytes in order.
    pub fn is_null_or_address(&self) -> bool {
        !(self.number || self.derived || self.scrambled)
    }

    pub fn is_undefined(&self) -> bool {
        !(self.depends_on_address() || self.null || self.number)
    }

    /// Whether, as a pointer, it may be in an object that `places` does not list.
    pub fn is_unknown(&self) -> bool {
        self.number || self.derived || self.crosses_objects
    }

    /// The one object that it points into, unless it is null.
    pub fn only(&self) -> Option<ObjectId> {
        match self.places[..] {
            [(object, _)] if !self.is_unknown() => Some(object),
            _ => None,
        }
    }

    /// Adds everything of `other`, and says whether any of it is new.
    pub fn join(&mut self, other: &Self) -> bool {
        let mut changed = join_flag(&mut self.null, other.null);
        changed |= join_flag(&mut self.number, other.number);
        changed |= join_flag(&mut self.resident, other.resident);
        changed |= join_flag(&mut self.derived, other.derived);
        changed |= join_flag(&mut self.crosses_objects, other.crosses_objects);
        changed |= join_flag(&mut self.scrambled, other.scrambled);
        for &(object, offsets) in &other.places {
            changed |= join_place(&mut self.places, object, offsets);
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

    pub fn at_any_offset(self) -> Self {
        self.moved(|_| Offsets::ANY)
    }

    /// What is known about a part of these bytes, or about a mixture of them with others.
    pub fn scramble(self) -> Self {
        Self { scrambled: self.has_address(), ..self.at_any_offset() }
    }
}

/// Says whether anything is new.
fn join_flag(flag: &mut bool, other: bool) -> bool {
    let is_new = other && !*flag;
    *flag |= other;
    is_new
}

/// Says whether anything is new.
pub(super) fn join_place(places: &mut Places, object: ObjectId, offsets: Offsets) -> bool {
    match places.binary_search_by_key(&object, |&(listed, _)| listed) {
        Ok(position) => {
            let (_, known) = &mut places[position];
            let joined = known.join(offsets);
            let is_new = joined != *known;
            *known = joined;
            is_new
        }
        Err(position) => {
            places.insert(position, (object, offsets));
            true
        }
    }
}
