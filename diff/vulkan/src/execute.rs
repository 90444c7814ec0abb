//! Runs a job from the upload of its inputs to the download of its results.
//!
//! Every choice by stage is made here, by a match that names each stage.

use airdiff_case::{Draw, Fragments, Vertices};
use airlift_abi::Stage;

use crate::arena::Arena;
use crate::commands::barrier;
use crate::compute::{PipelineCache, Pipelines};
use crate::graphics::{self, Textures};
use crate::job::Surfaces;
use crate::objects::Objects;
use crate::{Error, Job, Output};

/// What the device does between the upload and the download.
enum Work<'a> {
    Dispatches,
    Vertices(&'a Vertices),
    Fragments(&'a Fragments),
}

impl<'a> Work<'a> {
    fn of(job: &Job<'a>) -> Result<Self, Error> {
        let stage = job.reflection.stage;
        let Some(draw) = job.draw else {
            return match stage {
                Stage::Kernel => Ok(Self::Dispatches),
                Stage::Vertex | Stage::Fragment => {
                    Err(Error::BadJob("a vertex or fragment function needs a draw".to_owned()))
                }
            };
        };
        if let Some(flaw) = draw.flaw() {
            return Err(Error::BadJob(flaw));
        }
        let (work, stage_of_draw) = match draw {
            Draw::Vertices(draw) => (Self::Vertices(draw), Stage::Vertex),
            Draw::Fragments(draw) => (Self::Fragments(draw), Stage::Fragment),
        };
        if stage_of_draw != stage {
            return Err(Error::BadJob(format!("the draw is not for the {stage:?} stage")));
        }
        Ok(work)
    }
}

/// Whether a job needs the device's fragment stage, for its own module or for one of the runner's.
pub(crate) fn runs_fragment_shader(job: &Job<'_>) -> bool {
    let rasterizes = match job.reflection.stage {
        Stage::Kernel | Stage::Vertex => false,
        Stage::Fragment => true,
    };
    // A multisample texture is filled by drawing.
    rasterizes || job.textures.values().any(|texture| texture.kind.is_multisample())
}

pub(crate) fn execute(objects: &Objects<'_>, cache: &mut PipelineCache, job: &Job<'_>) -> Result<Output, Error> {
    let raw = &objects.context.raw;
    let work = Work::of(job)?;
    let arena = Arena::new(objects.context, job)?;
    let textures = Textures::new(objects, job.reflection, job.textures, job.samplers)?;
    let mut descriptors = arena.descriptors()?;
    descriptors.extend(objects.constant_tables(job.reflection)?);
    descriptors.extend(&textures.descriptors);
    arena.store()?;

    let commands = objects.commands()?;
    // SAFETY: only `submit` calls it, with a command buffer that is recording.
    let upload = |buffer| unsafe {
        arena.record_upload(buffer);
        barrier(raw, buffer);
    };
    let mut pipelines = None;
    let drawn = match work {
        Work::Dispatches => {
            let pipelines = pipelines.insert(Pipelines::new(objects, cache, job, &descriptors)?);
            commands.submit(|buffer| {
                upload(buffer);
                // SAFETY: the command buffer is recording.
                unsafe { pipelines.record(buffer) }
            })?;
            Surfaces::new()
        }
        Work::Vertices(draw) => {
            commands.submit(upload)?;
            graphics::draw_vertices(objects, job, draw, descriptors)?
        }
        Work::Fragments(draw) => {
            commands.submit(upload)?;
            graphics::draw_fragments(objects, job, draw, descriptors)?
        }
    };
    // SAFETY: the command buffer is recording.
    commands.submit(|buffer| unsafe {
        barrier(raw, buffer);
        arena.record_download(buffer);
        barrier(raw, buffer);
    })?;

    let mut output = Output { buffers: arena.load()?, nanos: Vec::new() };
    output.buffers.extend(textures.load()?);
    output.buffers.extend(drawn);
    // Repeats change the buffers again, so they come after the results are read.
    if let Some(pipelines) = pipelines
        && job.timed_repeats > 0
    {
        // SAFETY: the command buffer is recording.
        output.nanos = commands.time(job.timed_repeats, |buffer| unsafe { pipelines.record(buffer) })?;
    }
    Ok(output)
}
