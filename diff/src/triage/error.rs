//! The errors of triage.

use airdiff_case::Verdict;
use airdiff_reports::text::shell;

/// Why a finding cannot be triaged or reduced.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant and fields")]
pub enum Error {
    #[error(transparent)]
    Input(#[from] crate::Error),
    #[error(transparent)]
    Case(#[from] airdiff_case::Error),
    #[error(transparent)]
    Report(#[from] airdiff_reports::Error),
    #[error("the case does not fail here: its verdict is {0}; try --tier all, or the device that it failed on")]
    DoesNotFail(Verdict),
    #[error("it is a finding of another translator; if you trust that command, give --translator {}", shell(.0))]
    NeedsTranslator(String),
    #[error("it fails only against the case's own `expect`, which says nothing about a smaller case")]
    NeedsExpect,
}
