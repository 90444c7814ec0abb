//! Notices a backend that has checked next to nothing, and so has no findings for the wrong reason.

use std::collections::BTreeMap;
use std::fmt;

use airdiff_case::{Backend, Row};

/// A backend must check at least one in this many of its functions.
const LEAST_SHARE: u64 = 10;
/// The most reasons that are counted for a backend. A reason may name its function, so there is no other limit.
const MAX_REASONS: usize = 1000;

/// How many functions each backend and device has checked. The rows of one function must be added together.
#[derive(Clone, Debug, Default)]
pub struct Reach(BTreeMap<(Backend, Option<String>), Counts>);

#[derive(Clone, Debug, Default)]
struct Counts {
    functions: u64,
    checked: u64,
    /// The item of the last row, and whether it has been counted as checked.
    last: Option<(u64, bool)>,
    /// How many rows have each reason for not being checked.
    reasons: BTreeMap<String, u64>,
}

/// A backend that refused, or could not judge, nearly everything.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unchecked {
    runner: String,
    functions: u64,
    checked: u64,
    commonest_reason: String,
}

impl Reach {
    /// Counts a row.
    pub fn add(&mut self, row: &Row) {
        let counts = self.0.entry((row.backend, row.device.clone())).or_default();
        let was_checked = match counts.last {
            Some((item, was_checked)) if item == row.item => was_checked,
            _ => {
                counts.functions += 1;
                false
            }
        };
        let is_checked = row.verdict.agrees() || row.verdict.is_finding();
        counts.checked += u64::from(is_checked && !was_checked);
        counts.last = Some((row.item, is_checked || was_checked));
        if !is_checked
            && let Some(reason) = &row.reason
            && (counts.reasons.len() < MAX_REASONS || counts.reasons.contains_key(reason))
        {
            *counts.reasons.entry(reason.clone()).or_default() += 1;
        }
    }

    /// Each backend and device that has checked too little.
    pub fn unchecked(&self) -> Vec<Unchecked> {
        let mut found = Vec::new();
        for ((backend, device), own) in &self.0 {
            let has_named_device = self.0.keys().any(|(other, device)| other == backend && device.is_some());
            if device.is_none() && has_named_device {
                continue;
            }
            // A function that fails before it reaches a device has a row without one, which counts for each.
            let shared = device.as_ref().and_then(|_| self.0.get(&(*backend, None)));
            let parts = || [own].into_iter().chain(shared);
            let functions = parts().map(|counts| counts.functions).sum();
            let checked = parts().map(|counts| counts.checked).sum();
            if checked * LEAST_SHARE >= functions {
                continue;
            }
            let commonest = parts().flat_map(|counts| &counts.reasons).max_by_key(|&(_, count)| count);
            found.push(Unchecked {
                runner: device.as_ref().map_or(backend.to_string(), |device| format!("{backend} on {device}")),
                functions,
                checked,
                commonest_reason: commonest.map(|(reason, _)| reason.clone()).unwrap_or_default(),
            });
        }
        found
    }
}

impl fmt::Display for Unchecked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { runner, functions, checked, commonest_reason } = self;
        write!(f, "{runner} checked only {checked} of {functions}, which proves too little. ")?;
        write!(f, "The others were refused or inconclusive, most often because: {commonest_reason}")
    }
}
