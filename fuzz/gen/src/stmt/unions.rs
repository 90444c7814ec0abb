//! Tagged unions of a pointer and a number, or of pointers into two address spaces.

use airlift_air::ir::{AddressSpace, TypeId, Value};

use crate::build::ADDRESS_BYTES;
use crate::features::Feature;
use crate::state::{Generator, Pointer};

/// What a union may hold.
#[derive(Clone, Copy)]
enum Member {
    Pointer(Pointer),
    /// An `i64`.
    Number(Value),
}

impl Member {
    fn value(self) -> Value {
        match self {
            Self::Pointer(pointer) => pointer.value,
            Self::Number(value) => value,
        }
    }
}

impl Generator<'_> {
    /// Sets the member that a tag chooses, runs other statements, perhaps copies the union, and uses that member.
    pub(super) fn tagged_union(&mut self, budget: u32) {
        // A translator is likeliest to keep a pointer into thread memory in a form that has no room for a number.
        let own = if self.rng.one_in(2) { self.pointer(|region| region.space == AddressSpace::THREAD) } else { None };
        let Some(first) = own.or_else(|| self.any_pointer()).filter(|it| self.may_expose(it.region.space)) else {
            return;
        };
        let Some(second) = self.second_member(first.region.space) else { return };
        let members = [Member::Pointer(first), second];
        let types = members.map(|member| self.ty(member.value()));
        let mut union = self.union_storage(types[usize::from(self.rng.one_in(4))]);

        let uniformity = self.random_uniformity();
        let tag = self.condition(2, uniformity);
        if self.rng.one_in(2) {
            self.store(second.value(), union);
            self.if_then(tag, uniformity, |this| this.store(first.value, union));
        } else {
            self.if_else(tag, uniformity, members, |this, member| this.store(member.value(), union));
        }
        if self.rng.one_in(2) {
            self.statements(budget / 4);
        }
        if self.rng.one_in(3) {
            let copy = self.union_storage(types[0]);
            self.copy_union(union, copy, self.rng.pick(&types));
            union = copy;
        }

        // The translator refuses to store to a buffer what may be the address of a `constant` variable.
        let may_leave = self.in_kernel() && first.region.space != AddressSpace::CONSTANT;
        self.if_else(tag, uniformity, members, |this, member| match member {
            Member::Pointer(pointer) => {
                let value = this.load(this.ty(pointer.value), union);
                this.read_or_write(Pointer { value, rows: None, ..pointer });
            }
            Member::Number(_) if may_leave && !this.rng.one_in(3) => {
                let slot = this.output_slot(TypeId::I64);
                this.copy_union(union, slot, types[0]);
            }
            Member::Number(_) => {
                let number = this.load(TypeId::I64, union);
                this.define(number);
            }
        });
    }

    /// A number, or a pointer into another address space than `taken`.
    fn second_member(&mut self, taken: AddressSpace) -> Option<Member> {
        if self.has(Feature::NumberUnions) && (!self.has(Feature::PointerUnions) || self.rng.one_in(2)) {
            return Some(Member::Number(self.int(TypeId::I64)));
        }
        self.pointer(|region| region.space != taken).filter(|it| self.may_expose(it.region.space)).map(Member::Pointer)
    }

    /// A variable, or at times an element of an array, which cannot be kept in a register.
    fn union_storage(&mut self, member: TypeId) -> Value {
        let holder = self.random_holder(member);
        if !self.rng.one_in(3) {
            return self.address_storage(holder);
        }
        let array = self.array(holder, 2);
        let base = self.address_storage(array);
        let index = self.index(2);
        self.gep(holder, base, &[index])
    }

    /// Copies a union by `memcpy`, or as LLVM may rewrite that: as a value of one member's type, whichever it holds.
    fn copy_union(&mut self, from: Value, to: Value, member: TypeId) {
        if self.rng.one_in(3) {
            let value = self.load(member, from);
            return self.store(value, to);
        }
        let length = self.long(ADDRESS_BYTES);
        self.memcpy(to, from, length);
    }
}
