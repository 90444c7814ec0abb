//! What differs between SPIR-V's two memory models.
//!
//! Under GLSL 4.50's, a variable is decorated `Coherent`, and every access to it is then seen by other threads. Under
//! Vulkan's there is no such decoration: each write says to which scope it makes its value available, and each read from
//! which scope values must be visible.

use spirv::{ImageOperands, MemoryAccess, MemorySemantics, Scope};

use crate::lir::Storage;

/// The memory model that a module declares.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MemoryModel {
    /// GLSL 4.50's, which every device has.
    #[default]
    Glsl450,
    /// Vulkan's, which takes [`Feature::VulkanMemoryModel`](airlift_abi::Feature::VulkanMemoryModel).
    Vulkan,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Read,
    Write,
}

impl MemoryModel {
    pub(super) fn has_coherent_decoration(self) -> bool {
        self == Self::Glsl450
    }

    /// The scope of all threads of a dispatch. Under Vulkan's model `Device` would take a further feature.
    pub(super) fn whole_dispatch(self) -> Scope {
        match self {
            Self::Glsl450 => Scope::Device,
            Self::Vulkan => Scope::QueueFamily,
        }
    }

    /// The scope that each access to a variable has to name, if it has to name one.
    pub(super) fn access_scope(self, storage: Storage) -> Option<Scope> {
        if self == Self::Glsl450 {
            return None;
        }
        match storage {
            // Even one thread's accesses through two descriptors are not ordered by themselves.
            Storage::Buffer { coherent, aliased, .. } => (coherent || aliased).then(|| self.whole_dispatch()),
            Storage::Physical { coherent } => coherent.then(|| self.whole_dispatch()),
            Storage::Workgroup(_) => Some(Scope::Workgroup),
            Storage::Private(_) => None,
        }
    }

    /// Likewise for a storage image.
    pub(super) fn texel_scope(self, coherent: bool) -> Option<Scope> {
        (self == Self::Vulkan && coherent).then(|| self.whole_dispatch())
    }

    /// The semantics of a barrier, without the kinds of memory that it orders.
    pub(super) fn barrier_semantics(self) -> MemorySemantics {
        match self {
            Self::Glsl450 => MemorySemantics::ACQUIRE_RELEASE,
            Self::Vulkan => {
                MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::MAKE_AVAILABLE | MemorySemantics::MAKE_VISIBLE
            }
        }
    }
}

impl Direction {
    /// The flags of a load or store that names a scope.
    pub fn memory_access(self) -> MemoryAccess {
        MemoryAccess::NON_PRIVATE_POINTER
            | match self {
                Self::Read => MemoryAccess::MAKE_POINTER_VISIBLE,
                Self::Write => MemoryAccess::MAKE_POINTER_AVAILABLE,
            }
    }

    /// Likewise for a texel.
    pub fn image_operands(self) -> ImageOperands {
        ImageOperands::NON_PRIVATE_TEXEL
            | match self {
                Self::Read => ImageOperands::MAKE_TEXEL_VISIBLE,
                Self::Write => ImageOperands::MAKE_TEXEL_AVAILABLE,
            }
    }
}
