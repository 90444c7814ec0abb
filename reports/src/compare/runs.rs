//! Matches the runs of two batches, to say how they differ and why an older result has no partner.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use airdiff_case::{Backend, Row};

use super::pairing::function_on_runner;
use crate::batch::{Batch, RunInfo, overlap};
use crate::row::{FunctionKey, is_checked, is_drawn, is_replay};
use crate::text::plain;

/// The options that say with what the functions were drawn. With another of these, a seed gives other functions.
const DRAWING_OPTIONS: [&str; 3] = ["random", "tools", "opt"];
/// The options whose values may differ between two runs of the same sweep.
const FREE_OPTIONS: [&str; 5] = ["generate", "vary", "other-devices", "translator", "translator-sha256"];

/// Why a result of the older batch was not checked again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Loss {
    /// The same sweep ran again, and ended before it came to this function.
    Unfinished,
    /// Its run or shard is missing, or no longer takes this function, backend or tier.
    Missing,
}

/// For each run of the older batch, the run of the newer one that takes its place.
pub(super) struct Successors<'a> {
    old: &'a Batch,
    new: &'a Batch,
    positions: Vec<Option<usize>>,
}

impl<'a> Successors<'a> {
    pub(super) fn new(old: &'a Batch, new: &'a Batch) -> Self {
        let mut candidates = Vec::new();
        for (before, ours) in old.runs.iter().enumerate() {
            for (after, theirs) in new.runs.iter().enumerate() {
                if overlap(&ours.manifest, &theirs.manifest) || old.runs.len() + new.runs.len() == 2 {
                    let other_driver = ours.manifest.driver != theirs.manifest.driver;
                    let distance = (!is_same_sweep(ours, theirs), ours.name != theirs.name, other_driver);
                    candidates.push((distance, before, after));
                }
            }
        }
        candidates.sort_unstable();
        let mut positions = vec![None; old.runs.len()];
        for (_, before, after) in candidates {
            if positions[before].is_none() && !positions.contains(&Some(after)) {
                positions[before] = Some(after);
            }
        }
        Self { old, new, positions }
    }

    /// What the newer batch does otherwise, such as `sample: 10 → 5`.
    pub(super) fn differences(&self) -> Vec<String> {
        let changed = |what: &str, before: Option<&str>, after: Option<&str>| {
            (before != after).then(|| format!("{what}: {} → {}", before.unwrap_or("none"), after.unwrap_or("none")))
        };
        let mut lines = vec![changed("revision", self.old.revision(), self.new.revision())];
        for (old, position) in self.old.runs.iter().zip(&self.positions) {
            let Some(new) = position.map(|position| &self.new.runs[position]) else {
                lines.push(Some(format!("no run takes the place of {}", old.name)));
                continue;
            };
            let [before, after] = [&old.manifest, &new.manifest];
            lines.push(changed("device", before.device.as_deref(), after.device.as_deref()));
            lines.push(changed("driver", before.driver.as_deref(), after.driver.as_deref()));
            lines.push(changed("seed", Some(&before.seed.to_string()), Some(&after.seed.to_string())));
            for name in before.options.keys().chain(after.options.keys()).collect::<BTreeSet<_>>() {
                lines.push(changed(name, old.option(name), new.option(name)));
            }
        }
        let mut seen = HashSet::new();
        lines.into_iter().flatten().map(|line| plain(&line)).filter(|line| seen.insert(line.clone())).collect()
    }

    /// Picks the lost checks out of the older batch's results that have no partner.
    pub(super) fn losses(&self, unpaired: impl Iterator<Item = usize>) -> Vec<(usize, Loss)> {
        let mut covered: HashMap<usize, Covered<'a>> = HashMap::new();
        let mut losses = Vec::new();
        for position in unpaired.filter(|&position| is_checked(&self.old.rows[position])) {
            let old = self.old.check(position);
            let successor = self.positions[self.old.run_of(position)];
            let loss = match successor.filter(|&new| is_same_sweep(old.run, &self.new.runs[new])) {
                // A finding is owed an answer, whatever the reason.
                _ if old.row.verdict.is_finding() => Some(Loss::Missing),
                // A finding is replayed only until it passes.
                _ if is_replay(old.row) => None,
                None => Some(Loss::Missing),
                Some(new) => {
                    let run = &self.new.runs[new];
                    let rows = &self.new.rows[run.rows.clone()];
                    covered.entry(new).or_insert_with(|| Covered::by(run, rows)).loss(old.row, old.run)
                }
            };
            losses.extend(loss.map(|loss| (position, loss)));
        }
        losses
    }
}

/// What a run has checked.
struct Covered<'a> {
    run: &'a RunInfo,
    runners: HashSet<(Backend, Option<&'a str>)>,
    /// The functions that have all their rows, on each runner.
    functions: HashSet<(FunctionKey<'a>, Backend, Option<&'a str>)>,
}

impl<'a> Covered<'a> {
    fn by(run: &'a RunInfo, rows: &'a [Row]) -> Self {
        let items = rows.chunk_by(|a, b| a.item == b.item);
        let whole_items = items.filter(|rows| rows.len() == rows[0].item_rows as usize);
        let functions: HashSet<_> = whole_items.flatten().map(function_on_runner).collect();
        Self { run, runners: functions.iter().map(|&(_, backend, device)| (backend, device)).collect(), functions }
    }

    /// Whether an agreement of an earlier run of the same sweep is lost, since it has no partner in this one.
    fn loss(&self, row: &'a Row, earlier: &RunInfo) -> Option<Loss> {
        let function @ (_, backend, device) = function_on_runner(row);
        if self.functions.contains(&function) {
            // Which launches the search finds, and which tiers apply, are results that may change.
            return None;
        }
        if self.run.absent_shards > earlier.absent_shards || !self.runners.contains(&(backend, device)) {
            return Some(Loss::Missing);
        }
        let has_other_seed = self.run.manifest.seed != earlier.manifest.seed
            || DRAWING_OPTIONS.iter().any(|name| self.run.option(name) != earlier.option(name));
        match (has_other_seed, is_drawn(row) || earlier.option("vary").is_some()) {
            // Other functions have been made in its place.
            (true, true) => None,
            (false, _) if self.run.unfinished > 0 && self.run.damaged_lines == 0 => Some(Loss::Unfinished),
            _ => Some(Loss::Missing),
        }
    }
}

/// Whether two runs were given the same inputs and options, but perhaps for the seed.
fn is_same_sweep(a: &RunInfo, b: &RunInfo) -> bool {
    fn options(run: &RunInfo) -> BTreeMap<&str, Option<&str>> {
        let given = run.manifest.options.iter().filter(|(name, _)| !DRAWING_OPTIONS.contains(&name.as_str()));
        given.map(|(name, value)| (&**name, (!FREE_OPTIONS.contains(&&**name)).then_some(&**value))).collect()
    }
    options(a) == options(b) && a.manifest.inputs.len() == b.manifest.inputs.len()
}
