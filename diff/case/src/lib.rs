//! The files of airdiff: a [`Case`] is one launch and what it should compute, and a [`Run`] is a
//! [`Manifest`] with a [`Row`] for each case, backend and tier. `docs/formats.md` is the reference.

mod case;
mod claim;
mod difference;
mod draw;
mod error;
mod expect;
mod files;
mod hash;
mod journal;
mod json;
mod launch;
mod ledger;
mod lines;
mod manifest;
mod memory;
mod read;
mod row;
mod run;
mod scalar;
mod schema;
mod shard;
mod spelling;
mod surface;
mod texture;
mod write;

pub use airlift_air::FloatFormat;
pub use case::{Case, ModuleSource, Replay, Source, SourceKind};
pub use difference::Difference;
pub use draw::{Draw, Fragments, Target, VERTEX_BYTES, Vertices};
pub use error::{Error, Problem};
pub use expect::{Expect, Tolerance};
pub use files::{read_text, write_whole};
pub use hash::{Sha256, sha256};
pub use journal::Journal;
pub use launch::{Binding, Buffer, BufferPointer, Grid, Launch};
pub use ledger::{Ledger, Listed};
pub use manifest::{Input, Manifest};
pub use memory::{SMALL_BYTES, TooLarge, check_memory};
pub use row::{Backend, Coverage, Rejection, Row, Verdict};
pub use run::Run;
pub use scalar::Scalar;
pub use shard::{Shard, ShardError};
pub use spelling::nearest;
pub use surface::Surface;
pub use texture::{Channels, Encoding, PixelFormat, SAMPLES, Texture};
