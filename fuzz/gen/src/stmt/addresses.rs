//! Pointers that have travelled, pointers far outside their objects, and parts of addresses as numbers.

use airlift_air::ir::{AddressSpace, BinaryOp, CastOp, ConstantKind, IntPredicate, Op, TypeId, Value};

use crate::state::{Access, Generator, Pointer};

/// A pointer is compared while it lies up to 2^25 bytes before its object, or 2^36 after it. Further back, a device's
/// address may wrap round.
const BITS_BEFORE: u32 = 25;
const BITS_AFTER: u32 = 36;

impl Generator<'_> {
    /// Uses a pointer after one or two routes.
    pub(super) fn carried_pointer(&mut self) {
        let Some(mut pointer) = self.any_pointer() else { return };
        if self.rng.one_in(2) {
            pointer = self.any_element(pointer);
        }
        for _ in 0..self.rng.pick(&[1, 1, 2]) {
            pointer = self.carry(pointer);
        }
        self.read_or_write(pointer);
        self.body.pointers.push(pointer);
    }

    /// The order of a pointer and one far from it, or their distance.
    pub(super) fn far_comparison(&mut self) {
        use IntPredicate::*;
        let Some(near) = self.any_pointer() else { return };
        let unit = self.rng.pick(&[TypeId::I8, TypeId::I32]);
        let unit_bits = self.size_of(unit).ilog2();
        let index = if self.rng.one_in(2) {
            let distance = self.distance(BITS_BEFORE - unit_bits);
            self.negate(distance)
        } else {
            self.distance(BITS_AFTER - unit_bits)
        };
        let far = self.displace(unit, near.value, index);
        let result = if self.rng.one_in(2) {
            self.compare(self.rng.pick(&[Eq, Ne, Ugt, Uge, Ult, Ule]), far, near.value)
        } else {
            let [far, near] = [far, near.value].map(|pointer| self.address_of(pointer));
            self.binary(BinaryOp::Sub, far, near)
        };
        self.define(result);
    }

    /// A constant array of pointers that lie before their tables, as for indices that do not start at 0.
    pub(super) fn biased_tables(&mut self) {
        let region = self.random_region_in(AddressSpace::CONSTANT, Access::Read);
        let ty = self.pointer_type(region.space);
        let bias = 1u64 << self.rng.pick(&[0, 0, 3, 20]);
        let back = self.module.scalar(TypeId::I64, bias.wrapping_neg());
        let starts = [(); 2].map(|()| {
            let table = self.add_table(region);
            let gep = Op::Gep { source: region.element, inbounds: false };
            self.module.constants.intern(ty, ConstantKind::Expr(gep, [table, back].into()))
        });
        let array = self.array(ty, 2);
        let starts = self.aggregate(array, starts.into());
        let starts = self.global("starts", region.space, starts);

        let position = self.index(2);
        let slot = self.gep(ty, Value::Const(starts), &[position]);
        let biased = self.load(ty, slot);
        let bias = self.constant(TypeId::I64, bias);
        let value = self.displace(region.element, biased, bias);
        let table = Pointer { value, region, align: self.align_of(region.element), rows: None };
        self.read_or_write(table);
        self.body.pointers.push(table);
    }

    /// Whether the low words of two addresses in one object are equal, or whether two whole addresses are.
    pub(super) fn address_comparison(&mut self) {
        let Some(first) = self.any_pointer() else { return };
        let second = self.sibling(first);
        // The low words of different objects may be equal by chance.
        let ty = if first == second { TypeId::I32 } else { TypeId::I64 };
        let [left, right] = [first, second].map(|whole| {
            let cell = self.any_element(whole);
            self.cast(CastOp::PtrToInt, cell.value, ty)
        });
        let result = self.compare(self.rng.pick(&[IntPredicate::Eq, IntPredicate::Ne]), left, right);
        self.define(result);
    }
}
