//! Decides from the files of a run whether it passed.

use std::collections::HashSet;

use airlift_abi::Bundle;

use crate::run::{Finished, read_json};
use crate::{Capture, Error, Run, SOURCE, Side};

/// A picture of the cube has more colours than this, and a flat or untextured one has fewer.
const LEAST_COLOURS: usize = 32;

/// Why a run did not pass.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message describes its variant and fields")]
pub enum Failure {
    #[error("manifest: {0}")]
    Manifest(String),
    #[error("unfinished: the {0} side did not draw every frame and tear its device down")]
    Unfinished(Side),
    #[error("missing: {0}")]
    Missing(String),
    #[error("stale: frame {1} of the {0} side is not from this run")]
    Stale(Side, u32),
    #[error("blank: frame {1} of the {0} side shows no textured cube")]
    Blank(Side, u32),
    #[error("frozen: frame {1} of the {0} side repeats an earlier one")]
    Frozen(Side, u32),
    #[error("different: {pixels} pixels of frame {frame} differ")]
    Different { frame: u32, pixels: usize },
}

/// What the files of a run show.
#[derive(Clone, Debug, Default)]
pub struct Judgement {
    /// Empty if the run passed.
    pub failures: Vec<Failure>,
    /// The device that drew.
    pub device: Option<String>,
    /// Each captured frame, and how many of its pixels differ if both sides have it.
    pub frames: Vec<(u32, Option<usize>)>,
}

fn check_bundle(run: &Run) -> Result<(), Failure> {
    let checked =
        Bundle::open(run.bundle()).and_then(|it| it.check().and(it.check_source(SOURCE.as_bytes())).map(|()| it));
    match checked.map_err(|error| Failure::Manifest(error.to_string()))?.translator() {
        version if version == run.translator => Ok(()),
        version => Err(Failure::Manifest(format!("the bundle is from airlift {version}, not {}", run.translator))),
    }
}

fn is_blank(capture: &Capture) -> bool {
    let mut colours = HashSet::new();
    let mut runs = capture.pixels.chunk_by(|a, b| a == b);
    !runs.any(|run| colours.insert(run[0]) && colours.len() > LEAST_COLOURS)
}

/// The captures of a side that are there and from this run.
fn captures(run: &Run, side: Side, failures: &mut Vec<Failure>) -> Vec<Option<Capture>> {
    let mut captures: Vec<Option<Capture>> = Vec::new();
    for frame in run.captured() {
        let capture = match Capture::read(&run.picture(side, frame)) {
            Err(error) => Err(Failure::Missing(error.to_string())),
            Ok(it) if it.label != run.label(side, frame) || it.size != run.size => Err(Failure::Stale(side, frame)),
            Ok(it) => Ok(it),
        };
        failures.extend(match &capture {
            Err(failure) => Some(failure.clone()),
            Ok(it) if is_blank(it) => Some(Failure::Blank(side, frame)),
            Ok(it) => {
                captures.iter().flatten().any(|old| old.pixels == it.pixels).then_some(Failure::Frozen(side, frame))
            }
        });
        captures.push(capture.ok());
    }
    captures
}

/// Checks the bundle and the captures, and writes a picture of each difference: white where pixels differ.
pub fn judge(run: &Run) -> Result<Judgement, Error> {
    run.claim_judgement()?;
    let mut judgement = Judgement::default();
    judgement.failures.extend(check_bundle(run).err());
    let [translated, reference] = Side::ALL.map(|side| {
        match read_json::<Finished>(&run.finished(side)) {
            Ok(it) if (&it.token, it.frames) == (&run.token, run.frames) => judgement.device = Some(it.device),
            _ => judgement.failures.push(Failure::Unfinished(side)),
        }
        captures(run, side, &mut judgement.failures)
    });
    for (frame, pair) in run.captured().into_iter().zip(translated.into_iter().zip(reference)) {
        let (Some(ours), Some(theirs)) = pair else {
            judgement.frames.push((frame, None));
            continue;
        };
        let marks: Vec<_> =
            ours.pixels.iter().zip(&theirs.pixels).map(|(a, b)| [if a == b { 0 } else { 255 }; 3]).collect();
        let pixels = marks.iter().filter(|mark| mark[0] != 0).count();
        let label = format!("difference in frame {frame}");
        Capture { label, size: run.size, pixels: marks }.write(&run.picture("difference", frame))?;
        judgement.failures.extend((pixels > 0).then_some(Failure::Different { frame, pixels }));
        judgement.frames.push((frame, Some(pixels)));
    }
    Ok(judgement)
}
