//! The acceptance check of the graphics path: a spinning, textured cube, drawn once from a bundle of
//! translated AIR and once from GLSL that glslang compiled. The captures must be equal in every pixel.
//!
//! This crate knows airlift's ABI and not the translator, and so does the program that is made of it.
//!
//! ```text
//! DIR/run.json          what to draw, and a token that no other run has
//! DIR/bundle/           the translated shaders
//! DIR/translated/       frame-NNNN.png, and finished.json once the device is torn down
//! DIR/reference/        the same
//! DIR/difference/       frame-NNNN.png
//! DIR/index.html        the report
//! ```

mod capture;
mod claim;
mod error;
mod judge;
mod player;
mod report;
mod run;
mod scene;
mod shaders;

pub use capture::Capture;
pub use error::Error;
pub use judge::{ComparedFrame, Failure, Judgement, judge};
pub use player::{play, retract};
pub use report::write_report;
pub use run::{Run, Side};
pub use shaders::{FUNCTIONS, SOURCE};
