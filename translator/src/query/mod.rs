//! Small questions about AIR that the passes, the analyses and lowering all ask.

pub(crate) mod address;
pub(crate) mod bits;
pub(crate) mod image;
