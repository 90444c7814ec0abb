//! What each fuzz target checks, apart from libFuzzer, so that tests and plain seeds run the same code.

mod checked;
mod finding;
mod generated;
mod parsers;
mod subject;
mod target;
mod variants;

pub use checked::Checked;
pub use finding::Finding;
pub use target::{Target, start};
