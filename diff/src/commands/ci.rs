//! What `compare` and `report` share for a CI job.

use std::env;

#[derive(Debug, clap::Args)]
pub struct UnfinishedOption {
    /// Only warn if the same sweep ran out of time before it came to functions that had passed
    #[arg(long)]
    pub allow_unfinished: bool,
}

/// Whether this is a step of GitHub Actions, which takes annotations from what it prints.
pub fn is_github() -> bool {
    env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}
