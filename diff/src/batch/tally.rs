//! Counts verdicts.

use std::collections::BTreeMap;
use std::fmt;

use airdiff_case::{Backend, Row, Verdict};

/// A backend and its device.
type Runner = (Backend, Option<String>);

/// How many rows have each verdict on each backend. It prints as a line for each backend, or for each of its devices
/// if it has several.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    verdicts: BTreeMap<Runner, BTreeMap<Verdict, u64>>,
    /// The rows that gave the expected bytes. They agree with nothing but themselves, so they count apart.
    references: BTreeMap<Backend, u64>,
}

impl Tally {
    /// Counts rows.
    pub fn add(&mut self, rows: &[Row]) {
        for row in rows {
            let verdicts = self.verdicts.entry((row.backend, row.device.clone())).or_default();
            if row.is_only_reference() {
                *self.references.entry(row.backend).or_default() += 1;
            } else {
                *verdicts.entry(row.verdict).or_default() += 1;
            }
        }
    }

    /// How many rows there are.
    pub fn rows(&self) -> u64 {
        self.count(|_| true) + self.references.values().sum::<u64>()
    }

    /// How many rows have a verdict of a kind.
    pub fn count(&self, kind: impl Fn(Verdict) -> bool) -> u64 {
        self.verdicts.values().flatten().filter(|(verdict, _)| kind(**verdict)).map(|(_, count)| count).sum()
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = Vec::new();
        let mut by_line: BTreeMap<_, BTreeMap<Verdict, u64>> = BTreeMap::new();
        for ((backend, device), verdicts) in &self.verdicts {
            let devices = self.verdicts.keys().filter(|(other, device)| other == backend && device.is_some()).count();
            let line = by_line.entry((backend, device.as_ref().filter(|_| devices > 1))).or_default();
            for (&verdict, count) in verdicts {
                *line.entry(verdict).or_default() += count;
            }
        }
        for ((backend, device), verdicts) in by_line {
            let mut counts = Vec::new();
            if let Some(count) = self.references.get(backend) {
                counts.push(format!("{count} as the reference"));
            }
            counts.extend(verdicts.iter().map(|(verdict, count)| format!("{count} {verdict}")));
            let device = device.map(|name| format!(" on {name}")).unwrap_or_default();
            lines.push(format!("{backend}{device}: {}", counts.join(", ")));
        }
        f.write_str(&lines.join("\n"))
    }
}
