//! What changed between two batches.

mod change;
mod pairing;
mod print;
mod runs;
mod shifts;
mod whole;

pub(crate) use self::change::Change;
pub(crate) use self::pairing::{fingerprint, partners};
pub use self::whole::Comparison;
pub(crate) use self::whole::Pair;
