//! The operations on textures, and those of the vertex and fragment stages.

use airlift_abi::{Component, TextureKind};

use super::{Effect, Ty};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum GraphicsOp {
    /// The coordinate with any layer, any reference, then the operands of the filtering.
    Filter(Image, Sampler, Filtering),
    /// The coordinate with any layer, then the level or sample if the image has them.
    Fetch(Image),
    /// The coordinate with any layer, then four components.
    Store(Image),
    /// The size of the view's first level on each axis, then any layers.
    Size(Image),
    Levels(Image),
    Samples(Image),
    /// The components of the input at this position of the interface.
    Input(u32),
    /// The components of the output at this position of the interface.
    Output(u32),
    /// The depth that the rasterizer gave the fragment.
    OwnDepth,
    /// A float, to its difference along x or y.
    Derivative {
        y: bool,
    },
    Discard,
}

/// A view of a texture, which the emitter gives a descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Image {
    pub index: u8,
    pub storage_level: Option<u8>,
    pub kind: TextureKind,
    pub view: TextureKind,
    pub component: Component,
    pub depth: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Sampler {
    Index(u8),
    /// By position among the module's distinct states.
    Constant(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Filtering {
    pub mode: Mode,
    pub compare: bool,
    pub offset: [i8; 3],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Mode {
    /// Samples at the level that the quad implies, with a bias as operand.
    Biased,
    /// Samples at the level that is its operand.
    Level,
    /// Samples with two gradients as operands.
    Gradients,
    /// Gathers this channel.
    Gather(u8),
    /// Gives the level that the quad implies, unclamped. The coordinate has no layer.
    ImpliedLevel,
}

impl GraphicsOp {
    pub fn effect(self) -> Effect {
        match self {
            Self::Store(_) | Self::Output(_) | Self::Discard => Effect::Writes,
            _ => Effect::Reads,
        }
    }

    /// Whether it needs the four fragments of a quad to reach it together.
    pub fn needs_quad(self) -> bool {
        matches!(
            self,
            Self::Derivative { .. } | Self::Filter(_, _, Filtering { mode: Mode::Biased | Mode::ImpliedLevel, .. })
        )
    }
}

impl Image {
    /// The components of a coordinate, without the layer.
    pub fn axes(self) -> usize {
        if self.view.is_cube() { 3 } else { self.view.axes() }
    }

    /// Whether a fetch names a level.
    pub fn has_levels(self) -> bool {
        self.storage_level.is_none() && !self.view.is_multisample() && self.view != TextureKind::Buffer
    }
}

/// The type that holds a component of this class.
pub(crate) fn component_type(component: Component) -> Ty {
    if component == Component::Float { Ty::F32 } else { Ty::U32 }
}
