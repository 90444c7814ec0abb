//! The errors of the printer of typed pointers.

use crate::error::Error;
use crate::version::AirVersion;

/// Why a module cannot be printed with typed pointers.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PrintError {
    /// The module needs a newer version of AIR than was allowed.
    #[error("{cause} needs AIR {needed}, which is newer than {newest}")]
    TooNew {
        /// The oldest version that would do.
        needed: AirVersion,
        /// The newest that was allowed.
        newest: AirVersion,
        /// What needs it.
        cause: String,
    },
    /// The module has this, and nothing in LLVM 14 is known to mean the same.
    #[error("{0} has no form in LLVM 14")]
    NoForm(String),
    /// The reader has dropped an attribute that it does not know, so the text would not be the whole module.
    #[error(transparent)]
    Refused(Error),
}
