//! The routes that an address can take without changing: in pieces, far out of its object, and through arithmetic.

use airlift_air::ir::{AddressSpace, BinaryOp, CastOp, Op, TypeId, Value};

use crate::features::Feature;
use crate::state::{Generator, Pointer, Uniformity};

/// The size of an address, and its alignment.
pub(crate) const ADDRESS_BYTES: u32 = 8;

/// Takes a pointer somewhere and back, and gives the result.
type Route<'a> = fn(&mut Generator<'a>, Pointer) -> Value;

impl<'a> Generator<'a> {
    /// Whether a pointer into `space` may be compared with one into another object, or be rebuilt from a number. For a
    /// buffer, both take device addresses.
    pub fn may_expose(&self, space: AddressSpace) -> bool {
        self.device_addresses || !matches!(space, AddressSpace::DEVICE | AddressSpace::CONSTANT)
    }

    /// Thread memory of any type, which is aligned for addresses.
    pub fn address_storage(&mut self, ty: TypeId) -> Value {
        let pointer = self.pointer_type(AddressSpace::THREAD);
        self.in_prologue(|this| this.emit(Op::Alloca { ty, align: ADDRESS_BYTES }, pointer, &[]))
    }

    /// A type that has room for a pointer and no more. As with a union, it need not be the pointer's own.
    pub fn random_holder(&mut self, pointer: TypeId) -> TypeId {
        match self.rng.range(0..4) {
            0 => TypeId::I64,
            1 => self.array(TypeId::I8, ADDRESS_BYTES),
            2 => self.structure(&[pointer]),
            _ => pointer,
        }
    }

    pub fn address_of(&mut self, pointer: Value) -> Value {
        self.cast(CastOp::PtrToInt, pointer, TypeId::I64)
    }

    /// The address `index` elements further on, which may lie anywhere.
    pub fn displace(&mut self, element: TypeId, pointer: Value, index: Value) -> Value {
        self.emit(Op::Gep { source: element, inbounds: false }, self.ty(pointer), &[pointer, index])
    }

    /// An `i64` from 1 to 2^`bits`, which is a constant or is known only at run time.
    pub fn distance(&mut self, bits: u32) -> Value {
        if self.rng.one_in(2) {
            return self.constant(TypeId::I64, 1u64 << self.rng.range(0..=bits));
        }
        let shift = self.bounded(bits + 1, Uniformity::Divergent);
        let shift = self.resize(shift, TypeId::I64);
        let one = self.long(1);
        self.binary(BinaryOp::Shl, one, shift)
    }

    pub fn negate(&mut self, number: Value) -> Value {
        let zero = self.zero(self.ty(number));
        self.binary(BinaryOp::Sub, zero, number)
    }

    /// Copies the bytes of an address at once: by `memcpy`, or as an integer.
    pub fn copy_address(&mut self, from: Value, to: Value) {
        if self.rng.one_in(3) {
            let number = self.load(TypeId::I64, from);
            return self.store(number, to);
        }
        let length = self.long(ADDRESS_BYTES);
        self.memcpy(to, from, length);
    }

    /// Copies the bytes of an address in pieces. The two places are the same or lie apart.
    pub fn copy_address_in_pieces(&mut self, from: Value, to: Value) {
        if self.rng.one_in(4) {
            let cut = self.rng.range(1..ADDRESS_BYTES);
            for (start, length) in [(cut, ADDRESS_BYTES - cut), (0, cut)] {
                let [from, to] = [from, to].map(|place| self.advance(TypeId::I8, place, start));
                let length = self.long(length);
                self.memcpy(to, from, length);
            }
            return;
        }
        let piece = self.rng.pick(&[TypeId::I32, TypeId::I32, TypeId::I16]);
        let count = ADDRESS_BYTES / self.size_of(piece);
        // The pieces are copied from any one on, and round.
        let first = self.index(count);
        for step in 0..count {
            let index = self.binary_with(BinaryOp::Add, first, step);
            let index = self.binary_with(BinaryOp::And, index, count - 1);
            let [from, to] = [from, to].map(|place| self.gep(piece, place, &[index]));
            let bits = self.load(piece, from);
            self.store(bits, to);
        }
    }

    /// The same pointer, after one of the routes that the features allow.
    pub fn carry(&mut self, pointer: Pointer) -> Pointer {
        let pieces = self.weight(Feature::PointerPieces, 1);
        // The translator refuses to store the address of a `constant` variable to a buffer.
        let may_leave = self.in_kernel() && pointer.region.space != AddressSpace::CONSTANT;
        let routes: [(u32, Route<'a>); 6] = [
            (0, |_, pointer| pointer.value),
            (3 * pieces, Self::through_memory),
            (pieces, Self::through_halves),
            (if may_leave && self.has_coherence() { pieces } else { 0 }, Self::through_coherent_buffer),
            (self.weight(Feature::FarPointers, 3), Self::far_out_and_back),
            (self.weight(Feature::AddressArithmetic, 4), Self::through_arithmetic),
        ];
        let value = self.rng.weighted(&routes)(self, pointer);
        Pointer { value, rows: None, ..pointer }
    }

    fn through_memory(&mut self, pointer: Pointer) -> Value {
        let ty = self.ty(pointer.value);
        let [from, to] = [(); 2].map(|()| {
            let holder = self.random_holder(ty);
            self.address_storage(holder)
        });
        self.store(pointer.value, from);
        self.copy_address_in_pieces(from, to);
        self.load(ty, to)
    }

    /// Takes the address apart in registers, and joins it again.
    fn through_halves(&mut self, pointer: Pointer) -> Value {
        let address = self.address_of(pointer.value);
        let halves = self.vector(TypeId::I32, 2);
        let halves = self.cast(CastOp::Bitcast, address, halves);
        let [low, high] = [0, 1].map(|index| {
            let half = self.extract(halves, index);
            self.resize(half, TypeId::I64)
        });
        let high = self.binary_with(BinaryOp::Shl, high, 32u32);
        let joined = self.binary(BinaryOp::Or, high, low);
        self.cast(CastOp::IntToPtr, joined, self.ty(pointer.value))
    }

    fn through_coherent_buffer(&mut self, pointer: Pointer) -> Value {
        let address = self.address_of(pointer.value);
        let slot = self.output_slot(TypeId::I64);
        self.call("air.store.device_coherent.i64.p1i64", TypeId::VOID, &[address, slot]);
        let loaded = self.call("air.load.device_coherent.i64.p1i64", TypeId::I64, &[slot]);
        // Addresses differ between backends, so none may stay in the output.
        let zero = self.long(0);
        self.store(zero, slot);
        self.cast(CastOp::IntToPtr, loaded, self.ty(pointer.value))
    }

    /// Moves the pointer by up to 2^36 bytes, perhaps carries it there, and moves it back.
    fn far_out_and_back(&mut self, pointer: Pointer) -> Value {
        let mut steps = [self.distance(36); 2];
        let backwards = self.rng.index(2);
        steps[backwards] = self.negate(steps[backwards]);
        let mut far = Pointer { value: self.displace(TypeId::I8, pointer.value, steps[0]), align: 1, ..pointer };
        if self.rng.one_in(3) {
            far = self.carry(far);
        }
        self.displace(TypeId::I8, far.value, steps[1])
    }

    /// Combines the address with another or with any number, and undoes that.
    fn through_arithmetic(&mut self, pointer: Pointer) -> Value {
        use BinaryOp::*;
        let address = self.address_of(pointer.value);
        let key = match self.any_pointer() {
            Some(other) if !self.rng.one_in(4) => self.address_of(other.value),
            _ => self.int(TypeId::I64),
        };
        let restored = match self.rng.range(0..4) {
            0 => {
                let hidden = self.binary(Xor, address, key);
                self.binary(Xor, key, hidden)
            }
            // A tag in the bits that the alignment leaves free.
            1 if pointer.align > 1 => {
                let free = u64::from(pointer.align - 1);
                let tagged = self.binary_with(Or, address, free);
                self.binary_with(And, tagged, !free)
            }
            _ => {
                let relative = self.binary(Sub, address, key);
                self.binary(Add, key, relative)
            }
        };
        self.cast(CastOp::IntToPtr, restored, self.ty(pointer.value))
    }
}
