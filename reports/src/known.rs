//! The list of findings that are known, such as a driver's faults.

use std::fmt;
use std::path::Path;

use airdiff_case::{Row, Verdict};
use serde::Deserialize;

use crate::batch::runner;
use crate::error::{Error, read_json};
use crate::text::{counted, plain};

/// Findings that are expected. The default is an empty list.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Known {
    #[serde(rename = "format")]
    _format: u32,
    known: Vec<Item>,
}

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
            part.split_once('=')
                .is_some_and(|(axis, choice)| row.tier.get(axis.trim()).is_some_and(|it| it == choice.trim()))
        };
        runner(row).contains(&self.device)
            && self.entry.as_ref().is_none_or(|entry| *entry == row.entry)
            && self.case.as_ref().is_none_or(|part| row.case.as_ref().is_some_and(|case| case.contains(part)))
            && self.tier.as_ref().is_none_or(|tier| tier.split(',').all(has_choice))
    }

    fn matches(&self, row: &Row) -> bool {
        let has_reason = |part: &String| row.reason.as_ref().is_some_and(|reason| reason.contains(part));
        row.verdict == self.verdict && self.covers(row) && self.reason.as_ref().is_none_or(has_reason)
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
        let is_stale =
            |item: &&Item| rows.iter().any(|row| item.covers(row)) && !rows.iter().any(|row| item.matches(row));
        KnownCheck {
            expected,
            unexpected: findings.count() - expected,
            stale: self.known.iter().filter(is_stale).collect(),
        }
    }

    /// What the list says about a row, if it is a known finding.
    pub fn note_for(&self, row: &Row) -> Option<&str> {
        self.known.iter().find(|item| row.verdict.is_finding() && item.matches(row)).map(|item| item.note.as_str())
    }
}

impl KnownCheck<'_> {
    /// A sentence for each entry whose function ran on its device without failing as it says.
    pub fn stale(&self) -> Vec<String> {
        let sentence = |item: &&Item| {
            let what = item.entry.as_ref().or(item.case.as_ref()).map_or("any function", String::as_str);
            let (verdict, device, note) = (item.verdict, &item.device, &item.note);
            plain(&format!(
                "A known {verdict} of {what} on {device} no longer reproduces; remove it from the list: {note}"
            ))
        };
        self.stale.iter().map(sentence).collect()
    }
}

impl fmt::Display for KnownCheck<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}, and {} that the list lacks", counted(self.expected, "known finding"), self.unexpected)?;
        self.stale().iter().try_for_each(|sentence| writeln!(f, "{sentence}"))
    }
}
