//! What CI services read: JUnit XML, and GitHub's annotations.

mod annotations;
mod junit;

pub(crate) use self::annotations::annotations;
pub(crate) use self::junit::{claim_junit, write_junit};
