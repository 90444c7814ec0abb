//! Generates a kernel, vertex or fragment function that uses textures, with its launch.
//!
//! The kernel generator covers arithmetic and control. This one covers the interface: every signature of
//! every texture call, the states of samplers, the formats, and the inputs and outputs of stages. Each thread
//! gets four floats `%f` and four small integers `%n`, makes operands of them, and outputs each result as it is.
//! The module is written as text, since that is how signatures are documented.
//!
//! Whatever differs between the stages is in `stages`.

mod calls;
mod sampler;
mod sampling;
mod stages;
mod text;
mod texture;
mod version;
mod writer;

use airdiff_case::Launch;
use airlift_abi::Stage;

use crate::config::Config;
use crate::rng::FuzzRng;
use writer::Writer;

/// The text of a module, and a launch of its function.
pub(crate) fn generate(rng: FuzzRng<'_>, config: &Config) -> (String, Launch) {
    let stages: Vec<_> = Stage::ALL.iter().map(|&stage| (stages::traits(stage).weight, stage)).collect();
    let stage = rng.weighted(&stages);
    let mut writer = Writer::new(rng, stage, config);
    stages::write_inputs(&mut writer);
    for _ in 0..writer.rng.range(1..=4) {
        writer.texture_call();
    }
    let outputs = stages::write_outputs(&mut writer);
    writer.finish(outputs)
}
