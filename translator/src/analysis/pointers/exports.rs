//! Refuses a function that stores a made-up address to a buffer, where Metal would let another function use it.
//!
//! That is the address of a texture, of a sampler or of a `constant` variable. No other module, and no host, would know
//! what it stands for. The addresses of other variables die with the threadgroup, so nobody can use them later.
//!
//! The analysis ignores order, so all that it knows of a union is that it holds an address *or* a number. Refusing
//! each store of such a value would refuse correct functions that store the number. So these count as numbers:
//!
//! - A value that may be a number, and is scrambled or is too narrow for an address.
//! - A value that may be a number or a `constant` variable's address, in a function that also follows an unknown
//!   pointer to such a variable, as the user of a union does. A value that is stored as a pointer is not among these.

use airlift_air::ir::AddressSpace;

use super::candidates::Candidates;
use super::targets::Targets;
use crate::error::{Error, Result};
use crate::lir::ObjectId;
use crate::resources::Objects;

/// The made-up addresses that a function may store to a buffer.
#[derive(Default)]
pub(super) struct Exports {
    /// Whether it may store a texture or a sampler.
    handle: bool,
    /// Whether it may store a `constant` variable's address as a pointer, or in a value that is never a number.
    constant: bool,
    /// Whether it may store a value that is such an address or a number.
    constant_or_number: bool,
    /// Whether an access through an unknown pointer may reach a `constant` variable.
    reads_constant_back: bool,
}

impl Exports {
    /// Notes that a buffer is given this.
    pub fn note_store(&mut self, objects: &Objects, stored: &Targets) {
        if stored.scrambled && stored.number {
            return;
        }
        for object in stored.objects() {
            self.handle |= objects.is_handle(object);
            if is_constant_variable(objects, object) {
                self.constant |= !stored.number;
                self.constant_or_number |= stored.number;
            }
        }
    }

    /// Notes that a buffer is given this as a pointer, and not just as bytes.
    pub fn note_pointer_store(&mut self, objects: &Objects, stored: &Targets) {
        self.constant |= stored.objects().any(|object| is_constant_variable(objects, object));
    }

    /// Notes an access through an unknown pointer.
    pub fn note_unknown_access(&mut self, objects: &Objects, candidates: &Candidates) {
        self.reads_constant_back |= candidates.objects().any(|object| is_constant_variable(objects, object));
    }

    pub fn check(&self) -> Result<()> {
        if self.handle {
            return Err(Error::unsupported("storing a texture or a sampler to a buffer"));
        }
        if self.constant || (self.constant_or_number && !self.reads_constant_back) {
            return Err(Error::unsupported("storing the address of a `constant` variable to a buffer"));
        }
        Ok(())
    }
}

pub(super) fn is_constant_variable(objects: &Objects, object: ObjectId) -> bool {
    objects.table[object].space == AddressSpace::CONSTANT && !objects.is_buffer(object)
}
