//! What a reader must know before trusting the totals.

/// A sentence for a banner.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Notice {
    /// The sentence.
    pub text: String,
    /// Whether it should fail a CI job.
    pub is_failure: bool,
    /// The page of a report that lists the results that it is about.
    pub(crate) page: Option<String>,
}

impl Notice {
    pub(crate) fn warning(text: String) -> Self {
        Self { text, is_failure: false, page: None }
    }

    pub(crate) fn failure(text: String) -> Self {
        Self { text, is_failure: true, page: None }
    }
}
