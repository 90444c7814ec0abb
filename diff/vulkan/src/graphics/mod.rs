//! Textures, samplers and draws.
//!
//! Every image stays in the general layout, and every step ends in a full barrier: these jobs are
//! small, and are there to show what a shader computes.

mod capture;
mod descriptors;
mod draw;
mod format;
mod image;
mod multisample;
mod objects;
mod pass;
mod scene;
mod shaders;
mod textures;

pub(crate) use descriptors::{Bound, Descriptor};
pub(crate) use draw::draw;
pub(crate) use objects::{Objects, Remains};
pub use scene::{Frame, Scene};
pub(crate) use shaders::width_of_buffer;
pub(crate) use textures::Textures;
