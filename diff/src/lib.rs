//! Checks translated Metal AIR by running it.
//!
//! A [`Loader`] finds the [`Subject`] of a case, a [`Trial`] runs one launch of it and judges the bytes, and a
//! [`batch`] does so for many. This library serves the `airdiff` command and the fuzz targets. The command line
//! and the file formats are the stable interface, and this is not.

mod backends;
pub mod batch;
mod error;
mod features;
mod loader;
pub mod mutation;
pub mod reduce;
mod sample;
mod settings;
mod subject;
pub mod triage;
mod trial;

pub use backends::Backends;
pub use error::{Error, Failure};
pub use loader::{Loader, Opened, module_source};
pub use sample::sample;
pub use settings::{Settings, Tiers};
pub use subject::Subject;
pub use trial::{Judgement, Translated, Trial};

/// The version of airdiff, and the commit that it was built from.
pub const REVISION: &str = env!("AIRDIFF_REVISION");
