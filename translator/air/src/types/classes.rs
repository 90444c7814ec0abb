//! Questions about the class of a type, which the verifier and the signatures of intrinsics ask.

use super::table::{Type, TypeId, Types};

/// The questions. Those in the plural accept a scalar or a vector.
#[derive(Clone, Copy)]
pub(crate) struct Classes<'a>(pub &'a Types);

impl Classes<'_> {
    pub fn int(self, ty: TypeId) -> bool {
        matches!(self.0[ty], Type::Int(_))
    }

    pub fn pointer(self, ty: TypeId) -> bool {
        matches!(self.0[ty], Type::Pointer(_))
    }

    pub fn vector(self, ty: TypeId) -> bool {
        matches!(self.0[ty], Type::Vector(..))
    }

    pub fn element(self, ty: TypeId) -> TypeId {
        self.0.elements(ty).0
    }

    pub fn lanes(self, ty: TypeId) -> u32 {
        self.0.elements(ty).1
    }

    pub fn ints(self, ty: TypeId) -> bool {
        self.int(self.element(ty))
    }

    pub fn pointers(self, ty: TypeId) -> bool {
        self.pointer(self.element(ty))
    }

    pub fn floats(self, ty: TypeId) -> bool {
        self.0.is_float(self.element(ty))
    }

    pub fn numbers(self, ty: TypeId) -> bool {
        self.0.is_number(self.element(ty))
    }

    /// The width of a scalar or of a vector's element.
    pub fn width(self, ty: TypeId) -> u32 {
        self.0.scalar_bits(self.element(ty)).unwrap_or(0)
    }

    /// Whether both are scalars, or both vectors of one length.
    pub fn alike(self, a: TypeId, b: TypeId) -> bool {
        self.vector(a) == self.vector(b) && self.lanes(a) == self.lanes(b)
    }

    /// Whether `mask` has one `i1` for each element of `ty`.
    pub fn masks(self, mask: TypeId, ty: TypeId) -> bool {
        self.element(mask) == TypeId::I1 && self.alike(mask, ty)
    }
}
