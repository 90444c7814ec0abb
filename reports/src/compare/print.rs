//! A comparison as text for a terminal, and as JSON.

use std::fmt;

use serde_json::{Map, Value, json};

use super::change::Change;
use super::shifts::{Shift, TierMove};
use super::whole::{Comparison, Pair};
use crate::row::{corpus, launch_name, runner};
use crate::text::{counted, plain, shortened};

/// The version of the format of the JSON.
const FORMAT: u32 = 1;
/// How many rows of each kind the text lists by name.
const LISTED: usize = 20;
/// The most characters of a function's name that are printed.
const NAME_LENGTH: usize = 140;

impl Comparison<'_> {
    /// Everything that the text says, with each list whole.
    pub fn json(&self) -> Value {
        let mut counts = Map::new();
        let mut results = Map::new();
        for change in Change::LISTED {
            counts.insert(change.key(), self.count(change).into());
            results.insert(change.key(), self.of_kind(change).map(pair_json).collect());
        }
        let [only_in_old, only_in_new] = self.unshared();
        counts.insert("only_in_old".into(), only_in_old.into());
        counts.insert("only_in_new".into(), only_in_new.into());
        json!({
            "format": FORMAT,
            "old": {"run": self.old.label, "revision": self.old.revision()},
            "new": {"run": self.new.label, "revision": self.new.revision()},
            "regression": self.is_regression(),
            "warnings": self.warnings(),
            "differences": self.differences,
            "counts": counts,
            "results": results,
            "tier_moves": self.tier_moves(),
            "shifts": self.shifts(),
        })
    }

    fn warnings(&self) -> Vec<String> {
        let of_old = self.old.notices().into_iter().map(|notice| format!("OLD: {}", notice.text));
        of_old.chain(self.notices().into_iter().map(|notice| format!("NEW: {}", notice.text))).collect()
    }

    /// How many rows only the older batch has, and how many only the newer.
    fn unshared(&self) -> [usize; 2] {
        let shared = self.common().count();
        [self.old, self.new].map(|batch| batch.rows.len() - shared)
    }

    fn write_list(&self, f: &mut fmt::Formatter<'_>, change: Change) -> fmt::Result {
        let count = self.count(change);
        let title = match change {
            Change::NewButKnown | Change::OtherVerdict if count == 0 => return Ok(()),
            Change::NewFinding => "new findings",
            _ => change.name(),
        };
        writeln!(f, "{title}: {count}")?;
        let names_devices = count > 0 && (self.old.devices().len() > 1 || self.new.devices().len() > 1);
        for pair in self.of_kind(change).take(LISTED) {
            let row = pair.latest;
            let runner = if names_devices { runner(row) } else { row.backend.to_string() };
            let place = format!("{} on {runner} {}", shortened(&launch_name(row), NAME_LENGTH), row.tier_text());
            writeln!(f, "  {}: {}", plain(place.trim_end()), pair.verdicts().join(" -> "))?;
        }
        if count > LISTED {
            writeln!(f, "  and {} more", count - LISTED)?;
        }
        Ok(())
    }
}

fn pair_json(pair: &Pair<'_>) -> Value {
    let row = pair.latest;
    json!({
        "entry": row.entry,
        "corpus": corpus(row),
        "case": row.case,
        "launch": row.launch,
        "backend": row.backend,
        "device": row.device,
        "profile": row.profile,
        "forced": row.forced,
        "tier": row.tier,
        "old": pair.old.map(|row| row.verdict),
        "new": pair.new.map(|row| row.verdict),
        "reason": row.reason,
        "finding": row.finding,
    })
}

impl fmt::Display for Comparison<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for line in self.warnings().iter().chain(&self.differences) {
            writeln!(f, "{line}")?;
        }
        for change in Change::LISTED {
            self.write_list(f, change)?;
        }
        let [only_in_old, only_in_new] = self.unshared();
        writeln!(f, "only in OLD: {only_in_old}")?;
        writeln!(f, "only in NEW: {only_in_new}")?;

        let moves = self.tier_moves();
        writeln!(f, "tier moves: {}", moves.iter().map(|it| it.results).sum::<usize>())?;
        for TierMove { axis, from, to, results } in moves {
            writeln!(f, "  {}: {results}", plain(&format!("{axis} {from} -> {to}")))?;
        }
        let percent = |ratio: f64| format!("{:+.1}%", (ratio - 1.0) * 100.0);
        for Shift { measure, results, median_ratio, greatest_ratio, entry } in self.shifts() {
            write!(f, "{measure}: median {} over {}", percent(median_ratio), counted(results, "result"))?;
            if greatest_ratio > 1.0 {
                write!(f, ", at most {} for {}", percent(greatest_ratio), plain(&shortened(entry, NAME_LENGTH)))?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
