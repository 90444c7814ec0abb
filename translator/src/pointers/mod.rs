//! What each pointer may point into, and whether that takes device addresses.

mod exposure;
mod flow;
mod objects;
mod targets;

pub(crate) use flow::PointsTo;
pub(crate) use objects::{Objects, tag};
pub(crate) use targets::Targets;
