//! How the lanes of a simdgroup work together, on values that are lowered already.
//!
//! A simdgroup is either an aligned part of a Vulkan subgroup, or *emulated*. The lanes of an emulated one are any
//! threads of the workgroup, which exchange their values through memory.

mod lanes;
mod matrix_layout;
mod reduction;

pub(super) use lanes::Lanes;
pub(super) use matrix_layout::{Cells, Factor, MATRIX_LANES, MATRIX_SIZE, PAIRS_IN_ROW};
pub(super) use reduction::{GroupOperation, identity};
