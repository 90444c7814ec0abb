//! A broken property, with the case that shows it.

use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use airdiff_case::Case;

/// A broken property.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// What went wrong.
    pub reason: String,
    /// The kernel, its launch and the translator's settings, if the input was generated.
    pub case: Option<Box<Case>>,
}

impl Finding {
    pub(crate) fn new(reason: impl Display) -> Self {
        Self { reason: reason.to_string(), case: None }
    }

    /// Writes the case to `folder`, and says how to replay it.
    pub fn keep(&self, folder: &Path) -> String {
        let Some(case) = &self.case else { return "The input itself replays it.".to_owned() };
        let mut options = String::new();
        if let Some(profile) = &case.replay.profile {
            options += &format!(" --profile {profile}");
        }
        if let Some(tier) = &case.replay.tier {
            options += &format!(" --tier {tier}");
        }
        let module = folder.join("module.ll");
        match case.write(folder) {
            Ok(path) => {
                format!("Run it: airdiff run {}\nTranslate it: airlift {}{options}", path.display(), module.display())
            }
            Err(error) => format!("Its case could not be written: {error}"),
        }
    }
}

/// Makes a finding of a panic.
pub(crate) fn unless_it_panics<T>(check: impl FnOnce() -> Result<T, Finding>) -> Result<T, Finding> {
    panic::catch_unwind(AssertUnwindSafe(check)).unwrap_or_else(|payload| {
        // A panic carries a `String` if its message has arguments, and else a `&str`.
        let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        Err(Finding::new(format_args!("panic: {}", message.unwrap_or("no message"))))
    })
}
