//! Where each stage gets `%f` and `%n` from, and where it puts its results. A new stage gets its arms here, and a module
//! beside this one.

mod fragment;
mod kernel;
mod vertex;

use airlift_abi::Stage;

use super::writer::{Output, Writer};

/// The most results: one for each colour attachment.
const MAX_RESULTS: usize = 8;

/// What the rest of the generator must know about a stage.
pub(super) struct Traits {
    /// How often it is generated, relative to the others.
    pub weight: u32,
    /// Whether it may write textures. Its inputs then define `%id`, which no two threads share.
    pub writes_textures: bool,
    /// Whether a sample has an implicit level of detail, which a bias can move.
    pub has_derivatives: bool,
}

pub(super) fn traits(stage: Stage) -> Traits {
    match stage {
        Stage::Kernel => Traits { weight: 1, writes_textures: true, has_derivatives: false },
        Stage::Vertex => Traits { weight: 1, writes_textures: false, has_derivatives: false },
        Stage::Fragment => Traits { weight: 2, writes_textures: false, has_derivatives: true },
    }
}

/// Sets up the launch, and defines `%f` and `%n`.
pub(super) fn write_inputs(writer: &mut Writer<'_>) {
    match writer.stage {
        Stage::Kernel => kernel::write_inputs(writer),
        Stage::Vertex => vertex::write_inputs(writer),
        Stage::Fragment => fragment::write_inputs(writer),
    }
}

/// Outputs what the function has computed, and gives the members of its result.
pub(super) fn write_outputs(writer: &mut Writer<'_>) -> Vec<Output> {
    let mut computed = std::mem::take(&mut writer.computed);
    computed.truncate(MAX_RESULTS);
    match writer.stage {
        Stage::Kernel => kernel::write_outputs(writer, computed),
        Stage::Vertex => vertex::outputs(computed),
        Stage::Fragment => fragment::write_outputs(writer, computed),
    }
}
