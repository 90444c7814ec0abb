//! `memcpy`, `memmove` and `memset`, of constant and dynamic length.

use airlift_air::ir::{BinaryOp, TypeId, Value};

use crate::Feature;
use crate::body::Agreement;
use crate::builder::Generator;
use crate::regions::{Pointer, Shape};

impl Generator<'_> {
    pub(crate) fn memset(&mut self, target: Value, byte: Value, length: Value) {
        let name = format!("llvm.memset.{}.{}", self.suffix(self.ty(target)), self.suffix(self.ty(length)));
        let volatile = self.flag(false);
        self.call(&name, TypeId::VOID, &[target, byte, length, volatile]);
    }

    /// The bytes of up to `count` elements of `size` bytes.
    fn draw_length_of(&mut self, count: u32, size: u32) -> Value {
        let ty = self.rng.pick(&[TypeId::I64, TypeId::I64, TypeId::I64, TypeId::I32]);
        if self.rng.one_in(2) {
            return self.constant(ty, size * self.rng.range(1..=count));
        }
        let count = self.bounded(count + 1, Agreement::None);
        let length = if size == 1 { count } else { self.binary_with(BinaryOp::Mul, count, size) };
        self.resize(length, ty)
    }

    /// A part of an array that starts at a drawn element.
    fn window(&mut self, array: Pointer) -> Pointer {
        let skip = if self.rng.one_in(2) { 0 } else { self.rng.range(0..array.shape.count) };
        let index = self.index(skip + 1);
        let start = self.indexed(array, index);
        Pointer { shape: Shape { count: array.shape.count - skip, ..start.shape }, ..start }
    }

    pub(super) fn copy(&mut self) {
        let Some(whole) = self.pointer(|shape| shape.writable) else { return };
        let plain = self.as_bytes(whole);
        let array = plain.unwrap_or(whole);
        let size = self.size_of(array.shape.element);
        let target = self.window(array);
        let source = match self.rng.range(0..4) {
            0 => {
                // Only zero is a float of every range.
                let byte = if plain.is_some() { self.int(TypeId::I8) } else { self.zero(TypeId::I8) };
                let length = self.draw_length_of(target.shape.count, size);
                return self.memset(target.value, byte, length);
            }
            1 => Some(array),
            _ if plain.is_some() => self.pointer(Shape::is_viewable).and_then(|it| self.as_bytes(it)),
            _ => {
                let space =
                    self.rng.pick(&[airlift_air::ir::AddressSpace::DEVICE, airlift_air::ir::AddressSpace::CONSTANT]);
                let readable = Shape { space, writable: false, ..whole.shape };
                let alike = |it: &&Pointer| (it.shape.element, it.shape.floats) == (readable.element, readable.floats);
                let known =
                    self.rng.choose(self.body.roots.iter().filter(alike).filter(|it| it.value != whole.value)).copied();
                known.or_else(|| self.add_object(readable))
            }
        };
        let Some(source) = source.map(|source| self.window(source)) else { return };
        let length = self.draw_length_of(target.shape.count.min(source.shape.count), size);
        let may_overlap = source.shape.writable && source.shape.space == target.shape.space;
        let name = if may_overlap || self.rng.one_in(6) { "memmove" } else { "memcpy" };
        let [to, from, count] = [target.value, source.value, length].map(|value| self.suffix(self.ty(value)));
        let volatile = self.flag(self.has(Feature::Hints) && self.rng.one_in(8));
        self.call(
            &format!("llvm.{name}.{to}.{from}.{count}"),
            TypeId::VOID,
            &[target.value, source.value, length, volatile],
        );
        self.touch(whole);
    }
}
