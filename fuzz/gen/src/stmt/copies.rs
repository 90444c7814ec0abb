//! `memcpy`, `memmove` and `memset`, of constant and dynamic length.

use airlift_air::ir::{AddressSpace, BinaryOp, TypeId, Value};

use crate::features::Feature;
use crate::state::{Access, Generator, Pointer, Region, Uniformity};

impl Generator<'_> {
    /// Overwrites a part of an object. Plain bytes go by bytes, and anything else by whole elements.
    pub(super) fn copy(&mut self) {
        let Some(whole) = self.pointer(Region::is_writable) else { return };
        let bytes = self.as_bytes(whole);
        let array = bytes.unwrap_or(whole);
        let size = self.size_of(array.region.element);
        let target = self.window(array);
        let source = match self.rng.range(0..4) {
            0 => {
                // Only zero is a float of every range.
                let byte = if bytes.is_some() { self.int(TypeId::I8) } else { self.zero(TypeId::I8) };
                let length = self.copy_length(target.region.count, size);
                return self.memset(target.value, byte, length);
            }
            1 => Some(array),
            _ if bytes.is_some() => self.pointer(Region::is_viewable).and_then(|it| self.as_bytes(it)),
            _ => self.array_like(whole),
        };
        let Some(source) = source else { return };
        let source = self.window(source);
        let length = self.copy_length(target.region.count.min(source.region.count), size);

        let may_overlap = source.region.is_writable() && source.region.space == target.region.space;
        let verb = if may_overlap || self.rng.one_in(6) { "memmove" } else { "memcpy" };
        let types = [target.value, source.value, length].map(|value| self.suffix(self.ty(value))).join(".");
        let volatile = self.flag(self.has(Feature::Hints) && self.rng.one_in(8));
        self.call(&format!("llvm.{verb}.{types}"), TypeId::VOID, &[target.value, source.value, length, volatile]);
        self.read_or_write(whole);
    }

    /// Another array with the same type of element and the same range of floats.
    fn array_like(&mut self, model: Pointer) -> Option<Pointer> {
        let space = self.rng.pick(&[AddressSpace::DEVICE, AddressSpace::CONSTANT]);
        let region = Region { space, access: Access::Read, ..model.region };
        let is_like = |other: &Pointer| {
            other.value != model.value && other.region.element == region.element && other.region.floats == region.floats
        };
        let known = self.rng.choose(self.body.objects.iter().copied().filter(is_like));
        known.or_else(|| self.add_object(region))
    }

    /// The bytes of up to `count` elements of `size` bytes.
    fn copy_length(&mut self, count: u32, size: u32) -> Value {
        let ty = self.rng.pick(&[TypeId::I64, TypeId::I64, TypeId::I64, TypeId::I32]);
        if self.rng.one_in(2) {
            return self.constant(ty, size * self.rng.range(1..=count));
        }
        let count = self.bounded(count + 1, Uniformity::Divergent);
        let length = if size == 1 { count } else { self.binary_with(BinaryOp::Mul, count, size) };
        self.resize(length, ty)
    }

    /// A part of an array. It starts at most `skip` elements in, and so has at least the other elements after it.
    fn window(&mut self, array: Pointer) -> Pointer {
        let skip = if self.rng.one_in(2) { 0 } else { self.rng.range(0..array.region.count) };
        let index = self.index(skip + 1);
        self.indexed(array, index).covering(array.region.count - skip)
    }
}
