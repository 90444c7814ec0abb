//! A small draw that shows whether fragments outside a primitive can read buffers.

use airdiff_case::{Buffer, Channels, Draw, Fragments, Launch, PixelFormat, Surface, Target};
use airlift_abi::{Component, Port, Stage, StageVariable};
use rspirv::binary::Assemble;
use spirv::{Decoration, ExecutionMode, ExecutionModel, StorageClass};

use super::reflection::reflection;
use crate::assembler::{self, ArrayBuffer, Slot};
use crate::{Error, Job, Runner, plan};

/// Draws one pixel, whose quad has three helpers. A value from a buffer is the same in all four, so its
/// derivatives are zero unless the helpers read something else.
pub(super) fn helpers_read_buffers(device: &dyn Runner) -> Result<bool, Error> {
    let mut reflection = reflection(Stage::Fragment);
    reflection.outputs.push(StageVariable::new(Port::Colour { index: 0, source: 0 }, Component::Float, 1));
    let mut draw = Fragments::covering([1, 1]);
    let one = 1f32.to_le_bytes().to_vec();
    let format = PixelFormat { channels: Channels::R, ..PixelFormat::wide(Component::Float) };
    draw.targets.insert(0, Target { format, bytes: one.clone() });
    let mut launch = Launch::drawing(Draw::Fragments(draw));
    launch.buffers.insert(0, Buffer { bytes: one, ..Buffer::default() });
    let plan = plan(&reflection, &launch, &device.description().profile.limits);
    let plan = plan.map_err(|error| Error::BadJob(error.to_string()))?;
    match device.run(&Job::of(&fwidth_of_buffer()?, &reflection, &plan, &launch)) {
        // A device that cannot draw has no helpers to be wary of.
        Err(Error::Lacks(_)) => Ok(true),
        Err(error) => Err(error),
        Ok(output) => Ok(output.buffers.get(&Surface::Target(0).number()).is_some_and(|bytes| *bytes == [0; 4])),
    }
}

/// A fragment module that outputs `fwidth` of the first float of buffer 0.
fn fwidth_of_buffer() -> Result<Vec<u32>, Error> {
    let mut b = assembler::module();
    let float = assembler::float(&mut b);
    let buffer = ArrayBuffer::new(&mut b, float, 4, 0);
    b.decorate(buffer.variable, Decoration::NonWritable, []);
    let output = assembler::stage_variable(&mut b, StorageClass::Output, float, Slot::Location(0));
    let main = assembler::function(&mut b, |b| {
        let zero = assembler::number(b, 0);
        let first = buffer.at(b, zero)?;
        let value = b.load(float, None, first, None, [])?;
        let width = b.fwidth(float, None, value)?;
        Ok(b.store(output, width, None, [])?)
    })?;
    b.entry_point(ExecutionModel::Fragment, main, "main", [buffer.variable, output]);
    b.execution_mode(main, ExecutionMode::OriginUpperLeft, []);
    Ok(b.module().assemble())
}
