//! Decides from the files of a run whether it passed.
//!
//! Equal pictures are not enough: two sides that drew nothing, or that left old files, would be equal too.

use std::collections::HashSet;

use airlift_abi::{Bundle, BundleError};

use crate::run::{DIFFERENCE, Finished, read_json};
use crate::{Capture, Error, Run, SOURCE, Side};

/// A picture of the cube has more colours than this, and a flat or untextured one has fewer.
const LEAST_COLOURS: usize = 32;
const BLACK: [u8; 3] = [0; 3];
const WHITE: [u8; 3] = [255; 3];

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
    /// The captured frames.
    pub frames: Vec<ComparedFrame>,
}

/// How the two sides compare in one frame.
#[derive(Clone, Copy, Debug)]
pub struct ComparedFrame {
    /// The number of the frame.
    pub frame: u32,
    /// How many of its pixels differ, if both sides have it.
    pub differing: Option<usize>,
}

/// Checks the bundle and the captures, and writes a picture of each difference: white where pixels differ.
pub fn judge(run: &Run) -> Result<Judgement, Error> {
    run.claim_judgement()?;
    let mut judgement = Judgement::default();
    if let Err(failure) = check_bundle(run) {
        judgement.failures.push(failure);
    }
    let translated = check_side(run, Side::Translated, &mut judgement);
    let reference = check_side(run, Side::Reference, &mut judgement);

    for (frame, pair) in run.captured().into_iter().zip(translated.iter().zip(&reference)) {
        let mut differing = None;
        if let (Some(translated), Some(reference)) = pair {
            let pixels = write_difference(run, frame, translated, reference)?;
            if pixels > 0 {
                judgement.failures.push(Failure::Different { frame, pixels });
            }
            differing = Some(pixels);
        }
        judgement.frames.push(ComparedFrame { frame, differing });
    }
    Ok(judgement)
}

fn check_bundle(run: &Run) -> Result<(), Failure> {
    let failure = |error: BundleError| Failure::Manifest(error.to_string());
    let bundle = Bundle::open(run.bundle()).map_err(failure)?;
    bundle.check().map_err(failure)?;
    bundle.check_source(SOURCE.as_bytes()).map_err(failure)?;
    let version = bundle.translator();
    if version != run.translator {
        return Err(Failure::Manifest(format!("the bundle is from airlift {version}, not {}", run.translator)));
    }
    Ok(())
}

/// Checks one side by itself, and returns for each captured frame its capture, if that is there and from this run.
fn check_side(run: &Run, side: Side, judgement: &mut Judgement) -> Vec<Option<Capture>> {
    match read_json::<Finished>(&run.finished(side)) {
        Ok(finished) if finished.token == run.token && finished.frames == run.frames => {
            judgement.device = Some(finished.device);
        }
        _ => judgement.failures.push(Failure::Unfinished(side)),
    }
    let mut captures: Vec<Option<Capture>> = Vec::new();
    for frame in run.captured() {
        match read_capture(run, side, frame) {
            Ok(capture) => {
                if is_blank(&capture) {
                    judgement.failures.push(Failure::Blank(side, frame));
                } else if captures.iter().flatten().any(|earlier| earlier.pixels == capture.pixels) {
                    judgement.failures.push(Failure::Frozen(side, frame));
                }
                captures.push(Some(capture));
            }
            Err(failure) => {
                judgement.failures.push(failure);
                captures.push(None);
            }
        }
    }
    captures
}

fn read_capture(run: &Run, side: Side, frame: u32) -> Result<Capture, Failure> {
    let capture = Capture::read(&run.picture(side, frame)).map_err(|error| Failure::Missing(error.to_string()))?;
    if capture.label != run.label(side, frame) || capture.size != run.size {
        return Err(Failure::Stale(side, frame));
    }
    Ok(capture)
}

fn is_blank(capture: &Capture) -> bool {
    let mut colours = HashSet::new();
    // Most of a picture is background, so each stretch of one colour is hashed only once.
    for stretch in capture.pixels.chunk_by(|a, b| a == b) {
        colours.insert(stretch[0]);
        if colours.len() > LEAST_COLOURS {
            return false;
        }
    }
    true
}

/// Writes the picture of where two captures differ, and returns how many pixels do.
fn write_difference(run: &Run, frame: u32, translated: &Capture, reference: &Capture) -> Result<usize, Error> {
    let pairs = translated.pixels.iter().zip(&reference.pixels);
    let pixels: Vec<_> = pairs.map(|(a, b)| if a == b { BLACK } else { WHITE }).collect();
    let differing = pixels.iter().filter(|&&pixel| pixel == WHITE).count();
    let label = format!("{DIFFERENCE} in frame {frame}");
    Capture { label, size: run.size, pixels }.write(&run.picture(DIFFERENCE, frame))?;
    Ok(differing)
}
