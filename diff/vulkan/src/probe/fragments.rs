//! Small draws: one shows whether fragments outside a primitive can read buffers, and one that the device draws at all.

use airdiff_case::{Buffer, Channels, Draw, Fragments, Launch, PixelFormat, Surface, Target};
use airlift_abi::{Component, Port, Stage, StageVariable};
use rspirv::binary::Assemble;
use spirv::{Decoration, ExecutionMode, ExecutionModel, StorageClass};

use super::reflection::reflection;
use crate::assembler::{self, ArrayBuffer, Slot};
use crate::{Error, Job, Runner, plan};

const IN_BUFFER: f32 = 1.0;
const IN_TARGET: f32 = 2.0;

/// What a fragment outputs of the first float of buffer 0.
#[derive(Clone, Copy)]
enum Shade {
    Itself,
    Fwidth,
}

/// Draws one pixel, whose quad has three helpers. A value from a buffer is the same in all four, so its
/// derivatives are zero unless the helpers read something else.
pub(super) fn helpers_read_buffers(device: &dyn Runner) -> Result<bool, Error> {
    // A device that cannot draw has no helpers to be wary of.
    Ok(draw_pixel(device, Shade::Fwidth)?.is_none_or(|pixel| pixel == [0; 4]))
}

/// Whether a pixel gets the value of a buffer, or the device cannot draw.
pub(super) fn draws_rightly(device: &dyn Runner) -> Result<bool, Error> {
    Ok(draw_pixel(device, Shade::Itself)?.is_none_or(|pixel| pixel == IN_BUFFER.to_le_bytes()))
}

/// The bytes of the one pixel, unless the device cannot draw.
fn draw_pixel(device: &dyn Runner, shade: Shade) -> Result<Option<Vec<u8>>, Error> {
    let mut reflection = reflection(Stage::Fragment);
    reflection.outputs.push(StageVariable::new(Port::Colour { index: 0, source: 0 }, Component::Float, 1));
    let mut draw = Fragments::covering([1, 1]);
    let format = PixelFormat { channels: Channels::R, ..PixelFormat::wide(Component::Float) };
    draw.targets.insert(0, Target { format, bytes: IN_TARGET.to_le_bytes().into() });
    let mut launch = Launch::drawing(Draw::Fragments(draw));
    launch.buffers.insert(0, Buffer { bytes: IN_BUFFER.to_le_bytes().into(), ..Buffer::default() });
    let plan = plan(&reflection, &launch, &device.description().profile.limits);
    let plan = plan.map_err(|error| Error::BadJob(error.to_string()))?;
    match device.run(&Job::of(&fragment_module(shade)?, &reflection, &plan, &launch)) {
        Err(Error::Lacks(_)) => Ok(None),
        Err(error) => Err(error),
        Ok(mut output) => Ok(Some(output.buffers.remove(&Surface::Target(0).number()).unwrap_or_default())),
    }
}

fn fragment_module(shade: Shade) -> Result<Vec<u32>, Error> {
    let mut b = assembler::module();
    let float = assembler::float(&mut b);
    let buffer = ArrayBuffer::new(&mut b, float, 4, 0);
    b.decorate(buffer.variable, Decoration::NonWritable, []);
    let output = assembler::stage_variable(&mut b, StorageClass::Output, float, Slot::Location(0));
    let main = assembler::function(&mut b, |b| {
        let zero = assembler::number(b, 0);
        let first = buffer.at(b, zero)?;
        let value = b.load(float, None, first, None, [])?;
        let shaded = match shade {
            Shade::Itself => value,
            Shade::Fwidth => b.fwidth(float, None, value)?,
        };
        Ok(b.store(output, shaded, None, [])?)
    })?;
    b.entry_point(ExecutionModel::Fragment, main, "main", [buffer.variable, output]);
    b.execution_mode(main, ExecutionMode::OriginUpperLeft, []);
    Ok(b.module().assemble())
}
