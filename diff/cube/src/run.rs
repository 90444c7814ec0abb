//! What one check draws, and where its files are.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use airdiff_case::write_whole;
use airdiff_vulkan::Config;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::capture::MAX_SIZE;
use crate::error::{Error, at};

/// The subfolder for the pictures that show where the two sides differ.
pub(crate) const DIFFERENCE: &str = "difference";
/// How many frames of a run are captured.
const CAPTURES: u32 = 8;
const MAX_FRAMES: u32 = 100_000;
const MIN_SIZE: u32 = 16;

/// Whose shaders draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The translated AIR in the bundle.
    Translated,
    /// The GLSL that glslang compiled.
    Reference,
}

impl Side {
    /// Both.
    pub const ALL: [Self; 2] = [Self::Translated, Self::Reference];
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Translated => "translated",
            Self::Reference => "reference",
        })
    }
}

/// One check. Its fields are stored as `run.json`, from which the player and the judge learn them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    #[serde(skip)]
    pub(crate) folder: PathBuf,
    /// Tells this run's captures from those that an earlier one left.
    pub(crate) token: String,
    /// The version of airlift that the bundle must be from.
    pub(crate) translator: String,
    pub(crate) frames: u32,
    pub(crate) size: [u32; 2],
    pub(crate) device: Config,
}

/// What a side leaves once it has drawn every frame and torn its device down.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Finished {
    pub token: String,
    pub frames: u32,
    pub device: String,
}

pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    let bytes = std::fs::read(path).map_err(at(path))?;
    serde_json::from_slice(&bytes).map_err(at(path))
}

pub(crate) fn write_json(path: &Path, value: &impl Serialize) -> Result<(), Error> {
    let text = serde_json::to_string_pretty(value).map_err(at(path))? + "\n";
    Ok(write_whole(path, text.as_bytes())?)
}

impl Run {
    pub(crate) const FILE_NAME: &str = "run.json";

    /// Starts a run in a folder, unless that would replace any file but those of an earlier run.
    pub fn create(folder: &Path, translator: &str, frames: u32, size: [u32; 2], device: Config) -> Result<Self, Error> {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let token = format!("{:x}-{:x}", now.as_nanos(), std::process::id());
        let run = Self { folder: folder.to_owned(), token, translator: translator.to_owned(), frames, size, device };
        run.check_extent()?;
        run.claim()?;
        write_json(&folder.join(Self::FILE_NAME), &run)?;
        Ok(run)
    }

    /// The run that was last started in a folder.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let mut run: Self = read_json(&folder.join(Self::FILE_NAME))?;
        run.folder = folder.to_owned();
        run.check_extent()?;
        Ok(run)
    }

    fn check_extent(&self) -> Result<(), Error> {
        let frames_fit = (CAPTURES..=MAX_FRAMES).contains(&self.frames);
        let size_fits = self.size.iter().all(|size| (MIN_SIZE..=MAX_SIZE).contains(size));
        if frames_fit && size_fits { Ok(()) } else { Err(Error::Extent) }
    }

    /// The folder of the bundle.
    pub fn bundle(&self) -> PathBuf {
        self.folder.join("bundle")
    }

    /// The frames that are captured, evenly from the first to the last.
    pub fn captured(&self) -> Vec<u32> {
        (0..CAPTURES).map(|n| n * (self.frames - 1) / (CAPTURES - 1)).collect()
    }

    /// The file of a captured frame in the subfolder of a [`Side`], or in `difference`.
    pub fn picture(&self, subfolder: impl fmt::Display, frame: u32) -> PathBuf {
        self.folder.join(picture_name(subfolder, frame))
    }

    pub(crate) fn report(&self) -> PathBuf {
        self.folder.join("index.html")
    }

    pub(crate) fn finished(&self, side: Side) -> PathBuf {
        self.folder.join(format!("{side}/finished.json"))
    }

    /// What a capture of this run says about itself.
    pub(crate) fn label(&self, side: Side, frame: u32) -> String {
        format!("{side} frame {frame} of run {}", self.token)
    }
}

/// The path of a picture from the run's folder.
pub(crate) fn picture_name(subfolder: impl fmt::Display, frame: u32) -> String {
    format!("{subfolder}/frame-{frame:04}.png")
}
