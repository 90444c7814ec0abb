//! The kinds of memory that a barrier or a fence can order.

/// Memory flags that name every kind.
pub(crate) const ALL_MEMORY: u64 = u32::MAX as u64;

/// What a barrier must order for one access to follow another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Need {
    /// Any barrier will do: for threadgroup memory, and for a read to be over.
    Execution,
    /// A write to device memory must be visible.
    Device,
    /// Likewise to a texture.
    Texture,
}

impl Need {
    pub const ALL: [Self; 3] = [Self::Execution, Self::Device, Self::Texture];

    /// The bit of Metal's `mem_flags` for its kind of memory.
    pub fn flag(self) -> u64 {
        match self {
            Self::Device => 1,
            // Only a fence asks for this one, since a barrier orders threadgroup memory whatever its flags.
            Self::Execution => 2,
            Self::Texture => 4,
        }
    }

    pub fn is_met_by_barrier(self, flags: u64) -> bool {
        self == Self::Execution || flags & self.flag() != 0
    }
}
