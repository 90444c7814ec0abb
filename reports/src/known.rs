//! The list of findings that are known, such as a driver's faults.

use std::fmt;
use std::path::Path;

use airdiff_case::{Row, Verdict};
use serde::Deserialize;

use crate::error::Error;
use crate::json::read_json;
use crate::row::runner;
use crate::text::{counted, plain};

/// Findings that are expected. The default is an empty list.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Known {
    #[serde(rename = "format")]
    _format: u32,
    known: Vec<Item>,
}

/// One entry of the list. A key that is left out matches any row.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Item {
    /// A part of the device's name.
    device: String,
    entry: Option<String>,
    /// A part of the case's path.
    case: Option<String>,
    /// Choices that the tier has, as `AXIS=CHOICE,...`.
    tier: Option<String>,
    verdict: Verdict,
    /// A part of the message.
    reason: Option<String>,
    /// Why the finding is accepted.
    note: String,
}

/// A run held against the list. It prints as text for a terminal.
#[derive(Debug)]
pub struct KnownCheck<'a> {
    /// How many findings the list expects.
    pub expected: usize,
    /// How many it does not.
    pub unexpected: usize,
    stale: Vec<&'a Item>,
}

impl Item {
    /// Whether the row is one in which this finding would show.
    fn covers(&self, row: &Row) -> bool {
        let has_choice = |part: &str| {
            let Some((axis, choice)) = part.split_once('=') else { return false };
            row.tier.get(axis.trim()).is_some_and(|taken| taken == choice.trim())
        };
        runner(row).contains(&self.device)
            && self.entry.as_ref().is_none_or(|entry| *entry == row.entry)
            && self.case.as_ref().is_none_or(|part| row.case.as_ref().is_some_and(|case| case.contains(part)))
            && self.tier.as_ref().is_none_or(|tier| tier.split(',').all(has_choice))
    }

    /// Whether the row shows this finding.
    fn matches(&self, row: &Row) -> bool {
        let has_reason = |part: &String| row.reason.as_ref().is_some_and(|reason| reason.contains(part));
        row.verdict == self.verdict && self.covers(row) && self.reason.as_ref().is_none_or(has_reason)
    }

    /// Whether the finding had a chance to show in these rows, and did not.
    fn is_stale(&self, rows: &[Row]) -> bool {
        rows.iter().any(|row| self.covers(row)) && !rows.iter().any(|row| self.matches(row))
    }

    fn stale_warning(&self) -> String {
        let Self { verdict, device, note, .. } = self;
        let what = self.entry.as_deref().or(self.case.as_deref()).unwrap_or("any function");
        plain(&format!("A known {verdict} of {what} on {device} no longer reproduces; remove it from the list: {note}"))
    }
}

impl Known {
    const FORMAT: u32 = 1;

    /// Reads a list.
    pub fn read(path: &Path) -> Result<Self, Error> {
        read_json(path, Self::FORMAT)
    }

    /// Holds results against the list.
    pub fn check(&self, rows: &[Row]) -> KnownCheck<'_> {
        let findings = rows.iter().filter(|row| row.verdict.is_finding());
        let expected = findings.clone().filter(|row| self.note_for(row).is_some()).count();
        KnownCheck {
            expected,
            unexpected: findings.count() - expected,
            stale: self.known.iter().filter(|item| item.is_stale(rows)).collect(),
        }
    }

    /// What the list says about a row, if it is a known finding.
    pub fn note_for(&self, row: &Row) -> Option<&str> {
        if !row.verdict.is_finding() {
            return None;
        }
        self.known.iter().find(|item| item.matches(row)).map(|item| item.note.as_str())
    }
}

impl KnownCheck<'_> {
    /// A sentence for each entry whose function ran on its device without failing as it says.
    pub fn stale(&self) -> Vec<String> {
        self.stale.iter().map(|item| item.stale_warning()).collect()
    }
}

impl fmt::Display for KnownCheck<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}, and {} that the list lacks", counted(self.expected, "known finding"), self.unexpected)?;
        for sentence in self.stale() {
            writeln!(f, "{sentence}")?;
        }
        Ok(())
    }
}
