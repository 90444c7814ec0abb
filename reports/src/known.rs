//! The list of findings that are known, such as a driver's faults.

use std::fmt;
use std::path::Path;

use airdiff_case::{Backend, Row, Verdict};
use regex::Regex;
use serde::{Deserialize, Deserializer, de};

use crate::error::Error;
use crate::json::read_json;
use crate::notice::Notice;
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
    /// A part of the device's name, in any letter case.
    device: String,
    backend: Option<Backend>,
    entry: Option<String>,
    /// The names of a family of functions.
    #[serde(default, rename = "match", deserialize_with = "regex")]
    pattern: Option<Regex>,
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

fn regex<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Regex>, D::Error> {
    Regex::new(&String::deserialize(deserializer)?).map(Some).map_err(de::Error::custom)
}

/// A run held against the list. It prints as text for a terminal.
#[derive(Debug)]
pub struct KnownCheck<'a> {
    /// How many findings the list expects.
    pub expected: usize,
    /// How many it does not.
    pub unexpected: usize,
    stale: Vec<&'a Item>,
    /// The entries that neither showed nor could be ruled out, each with the verdict that stood in the way.
    unchecked: Vec<(&'a Item, Verdict)>,
}

impl Item {
    /// Whether the row is one in which this finding would show.
    fn covers(&self, row: &Row) -> bool {
        let has_choice = |part: &str| {
            let Some((axis, choice)) = part.split_once('=') else { return false };
            row.tier.get(axis.trim()).is_some_and(|taken| taken == choice.trim())
        };
        // Lavapipe calls itself llvmpipe.
        let spelled = |name: &str| name.to_lowercase().replace("lavapipe", "llvmpipe");
        spelled(row.device.as_deref().unwrap_or(row.backend.name())).contains(&spelled(&self.device))
            && self.backend.is_none_or(|backend| backend == row.backend)
            && self.entry.as_ref().is_none_or(|entry| *entry == row.entry)
            && self.pattern.as_ref().is_none_or(|pattern| pattern.is_match(&row.entry))
            && self.case.as_ref().is_none_or(|part| row.case.as_ref().is_some_and(|case| case.contains(part)))
            && self.tier.as_ref().is_none_or(|tier| tier.split(',').all(has_choice))
    }

    /// Whether the row shows this finding.
    fn matches(&self, row: &Row) -> bool {
        let has_reason = |part: &String| row.reason.as_ref().is_some_and(|reason| reason.contains(part));
        row.verdict == self.verdict && self.covers(row) && self.reason.as_ref().is_none_or(has_reason)
    }
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = self.entry.as_deref().or(self.case.as_deref()).unwrap_or("any function");
        write!(f, "A known {} of {} on {}", self.verdict, plain(what), plain(&self.device))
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
        let unexpected = findings.count() - expected;
        let mut check = KnownCheck { expected, unexpected, stale: Vec::new(), unchecked: Vec::new() };
        // A run may have only the members of a family that do not fail.
        for item in self.known.iter().filter(|item| item.pattern.is_none()) {
            let covered: Vec<&Row> = rows.iter().filter(|row| !row.is_only_reference() && item.covers(row)).collect();
            if covered.is_empty() || covered.iter().any(|row| item.matches(row)) {
                continue;
            }
            // A launch that was refused or inconclusive may be the very one that failed.
            match covered.iter().find(|row| !row.verdict.agrees() && !row.verdict.is_finding()) {
                Some(row) => check.unchecked.push((item, row.verdict)),
                None => check.stale.push(item),
            }
        }
        check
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
        let sentence =
            |item: &&Item| format!("{item} no longer reproduces; remove it from the list: {}", plain(&item.note));
        self.stale.iter().map(sentence).collect()
    }

    /// A sentence for each entry that did not show, and whose function was refused or inconclusive. It is not fixed.
    pub fn unchecked(&self) -> Vec<String> {
        let sentence = |(item, verdict): &(&Item, Verdict)| format!("{item} was not checked: the verdict is {verdict}");
        self.unchecked.iter().map(sentence).collect()
    }

    pub(crate) fn notices(&self) -> Vec<Notice> {
        let stale = self.stale().into_iter().map(Notice::failure);
        stale.chain(self.unchecked().into_iter().map(Notice::warning)).collect()
    }
}

impl fmt::Display for KnownCheck<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}, and {} that the list lacks", counted(self.expected, "known finding"), self.unexpected)?;
        for sentence in [self.stale(), self.unchecked()].concat() {
            writeln!(f, "{sentence}")?;
        }
        Ok(())
    }
}
