//! The buffers of a launch, and the type of each one's data.

use airlift_air::entry::Member;
use smallvec::SmallVec;

use super::Set;
use crate::scalar::Scalar;

/// A buffer that an argument names, or that an address in another buffer leads to.
pub(crate) struct Binding<'a> {
    /// Its Metal index.
    pub index: u32,
    /// The binding and the offset that hold its address, if no argument names it.
    pub parent: Option<(usize, u64)>,
    /// Whether it is in the `constant` address space, where hosts put parameters.
    pub constant: bool,
    /// Whether an argument promises that it overlaps no other.
    pub no_alias: bool,
    /// The input that stands for its data.
    pub data: Set,
    /// The bytes that its type needs at least.
    pub size: u32,
    pub(super) type_name: &'a str,
    pub(super) members: &'a [Member],
    /// The types that it is loaded as.
    pub(super) loaded: SmallVec<[Scalar; 4]>,
}

impl Binding<'_> {
    /// The type of a parameter that the code loads as `loaded`. The metadata adds its sign, or that it is a `bool`.
    pub(super) fn scalar_at(&self, offset: u64, loaded: Scalar) -> Scalar {
        let declared =
            Scalar::declared(self.type_name, self.members, offset.checked_rem(self.size.into()).unwrap_or(0));
        declared.filter(|declared| declared.size() == loaded.size() && !loaded.is_float()).unwrap_or(loaded)
    }

    /// The type to fill it with. A buffer of bytes or of `void` holds whatever the code reads from it.
    pub fn scalar(&self) -> Scalar {
        let declared = Scalar::declared(self.type_name, self.members, 0);
        match (declared, &self.loaded[..]) {
            (Some(declared), _) if self.members.is_empty() && !matches!(declared, Scalar::I8) => declared,
            (_, &[only]) => self.scalar_at(0, only),
            (Some(declared), loaded)
                if declared.is_float() && !loaded.iter().any(|s| s.is_float() && *s != declared) =>
            {
                declared
            }
            (_, loaded) if loaded.iter().any(|scalar| scalar.is_float()) => Scalar::Mixed,
            (_, loaded) => loaded.iter().copied().max_by_key(|scalar| scalar.size()).or(declared).unwrap_or(Scalar::U8),
        }
    }
}
