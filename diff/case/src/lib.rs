//! The files of airdiff: a [`Case`] is one launch and what it should compute, and a [`Run`] is a
//! [`Manifest`] with a [`Row`] for each case, backend and tier. `docs/formats.md` is the reference.

mod case;
mod claim;
mod data;
mod draw;
mod error;
mod expect;
mod files;
mod journal;
mod json;
mod launch;
mod ledger;
mod manifest;
mod memory;
mod read;
mod row;
mod run;
mod texture;
mod write;

pub use airlift_air::FloatFormat;
pub use case::{Case, ModuleSource, Replay, Source, SourceKind};
pub use draw::{Draw, Fragments, Surface, Target, VERTEX_BYTES, Vertices};
pub use error::{Error, Problem};
pub use expect::{Expect, Tolerance};
pub use files::{Sha256, nearest, sha256, write_whole};
pub use journal::Journal;
pub use launch::{Binding, Buffer, BufferPointer, Grid, Launch};
pub use ledger::Ledger;
pub use manifest::{Input, Manifest, Shard, ShardError};
pub use memory::{SMALL_BYTES, TooLarge, check_memory};
pub use row::{Backend, Coverage, Difference, Rejection, Row, Verdict};
pub use run::Run;
pub use texture::{Channels, Encoding, PixelFormat, SAMPLES, Texture};
