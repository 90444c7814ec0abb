//! What the search does differently for each stage. A new stage gets its arms here, and a module beside this one.

use airdiff_case::Draw;
use airlift_abi::{Component, Stage};
use airlift_air::entry::{Entry, StageRole};
use rand::Rng;
use serde::{Deserialize, Serialize};

use super::fragment::FragmentInterface;
use super::vertex::VertexInterface;

/// Whether a stage is launched by a grid, and has its results in buffers. Only then does the search vary the layout of
/// the buffers and cut the grid short.
pub(crate) fn is_dispatched(stage: Stage) -> bool {
    match stage {
        Stage::Kernel => true,
        Stage::Vertex | Stage::Fragment => false,
    }
}

/// The inputs and outputs that a function has under its constants, as far as its draw depends on them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum StageInterface {
    Kernel,
    Vertex(VertexInterface),
    Fragment(FragmentInterface),
}

impl StageInterface {
    /// An interface that has no input or output yet.
    pub fn new(entry: &Entry, has_buffers: bool) -> Self {
        match entry.stage {
            Stage::Kernel => Self::Kernel,
            Stage::Vertex => Self::Vertex(VertexInterface::default()),
            Stage::Fragment => Self::Fragment(FragmentInterface::new(entry, has_buffers)),
        }
    }

    pub fn add_input(&mut self, role: &StageRole, index: u32, component: Component) {
        match self {
            Self::Kernel => {}
            Self::Vertex(vertex) => vertex.add_input(role, index, component),
            Self::Fragment(fragment) => fragment.add_input(role, index, component),
        }
    }

    pub fn add_output(&mut self, role: &StageRole, index: u32, component: Component) {
        match self {
            // The outputs of a vertex function are captured, whatever they are.
            Self::Kernel | Self::Vertex(_) => {}
            Self::Fragment(fragment) => fragment.add_output(role, index, component),
        }
    }

    /// Whether a sample takes its gradients from the neighbouring threads.
    pub fn has_derivatives(&self) -> bool {
        match self {
            Self::Kernel | Self::Vertex(_) => false,
            Self::Fragment(_) => true,
        }
    }

    /// A draw that runs the function; `None` if it is dispatched instead.
    pub fn draw(&self, rng: &mut impl Rng) -> Option<Draw> {
        match self {
            Self::Kernel => None,
            Self::Vertex(vertex) => Some(Draw::Vertices(vertex.draw(rng))),
            Self::Fragment(fragment) => Some(Draw::Fragments(fragment.draw(rng))),
        }
    }
}
