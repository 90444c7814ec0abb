//! A small draw that shows whether fragments outside a primitive can read buffers.

use airdiff_case::{Buffer, Channels, Draw, Fragments, Launch, PixelFormat, Surface, Target};
use airlift_abi::{Component, Port, Stage, StageVariable};

use crate::graphics::width_of_buffer;
use crate::{Error, Job, Runner, plan};

/// Draws one pixel, whose quad has three helpers. A value from a buffer is the same in all four, so its
/// derivatives are zero unless the helpers read something else.
pub(super) fn helpers_read_buffers(device: &dyn Runner) -> Result<bool, Error> {
    let mut reflection = super::reflection(Stage::Fragment);
    reflection.outputs.push(StageVariable::new(Port::Colour { index: 0, source: 0 }, Component::Float, 1));
    let (mut draw, one) = (Fragments::covering([1, 1]), 1f32.to_le_bytes().to_vec());
    let format = PixelFormat { channels: Channels::R, ..PixelFormat::wide(Component::Float) };
    draw.targets.insert(0, Target { format, bytes: one.clone() });
    let mut launch = Launch::drawing(Draw::Fragments(draw));
    launch.buffers.insert(0, Buffer { bytes: one, ..Buffer::default() });
    let plan = plan(&reflection, &launch, &device.description().profile.limits);
    let plan = plan.map_err(|error| Error::BadJob(error.to_string()))?;
    match device.run(&Job::of(&width_of_buffer()?, &reflection, &plan, &launch)) {
        Err(Error::Lacks(_)) => Ok(true),
        output => Ok(output?.buffers.get(&Surface::Target(0).number()).is_some_and(|bytes| *bytes == [0; 4])),
    }
}
