//! What changed between two runs.

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use airdiff_case::{Backend, Row};

use crate::row::LaunchKey;
use crate::text::{counted, plain, shortened};
use crate::{Batch, Known};

/// How many rows of each kind are listed by name.
const LISTED: usize = 20;
/// The most characters of a function's name that are printed.
const NAME_LENGTH: usize = 100;

/// What changed between two runs. It prints as text for a terminal.
#[derive(Debug)]
pub struct Comparison<'a> {
    /// One for each row of the newer run, in order.
    pub(crate) pairs: Vec<Pair<'a>>,
    /// How many rows only the older run has.
    missing: usize,
    warnings: Vec<String>,
}

/// A result, and the one that the older run had for the same launch and settings.
#[derive(Debug)]
pub(crate) struct Pair<'a> {
    pub old: Option<&'a Row>,
    pub new: &'a Row,
    pub change: Change,
}

/// How a result differs from the older one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    /// It is a finding, and was none.
    NewFinding,
    /// It is a finding and was none, but the list of known findings has it.
    NewButKnown,
    /// It is a finding, and was one.
    StillFailing,
    /// It was a finding, and now agrees. A finding that is now refused is not fixed, but an `OtherVerdict`.
    Fixed,
    /// It agreed, and is now refused or inconclusive.
    NoLongerChecked,
    /// Its verdict changed in some other way.
    OtherVerdict,
    /// It has the same verdict, or there was no older result and this is no finding.
    Nothing,
}

impl Change {
    fn between(old: Option<&Row>, new: &Row, known: &Known) -> Self {
        let was_finding = old.is_some_and(|old| old.verdict.is_finding());
        if new.verdict.is_finding() {
            return if was_finding {
                Self::StillFailing
            } else if known.note_for(new).is_some() {
                Self::NewButKnown
            } else {
                Self::NewFinding
            };
        }
        let Some(old) = old else { return Self::Nothing };
        if was_finding && new.verdict.agrees() {
            Self::Fixed
        } else if old.verdict.agrees() && !new.verdict.agrees() {
            Self::NoLongerChecked
        } else if old.verdict != new.verdict {
            Self::OtherVerdict
        } else {
            Self::Nothing
        }
    }
}

impl<'a> Comparison<'a> {
    /// Compares two runs. A finding on the list of known ones is not new.
    pub fn new(old: &'a Batch, new: &'a Batch, known: &Known) -> Self {
        let partners = partners(old, new);
        let missing = old.rows.len() - partners.iter().flatten().count();
        let pair = |(old, new)| Pair { old, new, change: Change::between(old, new, known) };
        let pairs = partners.into_iter().zip(&new.rows).map(pair).collect();
        let mut warnings = Vec::new();
        for (side, batch) in [("OLD", old), ("NEW", new)] {
            warnings.extend(batch.warnings().iter().map(|warning| format!("{side}: {warning}")));
        }
        Self { pairs, missing, warnings }
    }

    /// Whether the newer run is worse: it has a new finding, has lost an agreement, or has lost every result.
    pub fn is_regression(&self) -> bool {
        let lost_everything = self.pairs.is_empty() && self.missing > 0;
        self.count(Change::NewFinding) > 0 || self.count(Change::NoLongerChecked) > 0 || lost_everything
    }

    /// How many results changed in this way.
    pub(crate) fn count(&self, change: Change) -> usize {
        self.pairs.iter().filter(|pair| pair.change == change).count()
    }

    /// The older and the newer row of each result that both runs have.
    fn common(&self) -> impl Iterator<Item = (&'a Row, &'a Row)> {
        self.pairs.iter().filter_map(|pair| Some((pair.old?, pair.new)))
    }
}

/// What makes two rows the same work.
#[derive(PartialEq, Eq, Hash)]
struct WorkKey<'a> {
    launch: LaunchKey<'a>,
    backend: Backend,
    device: Option<&'a str>,
    profile: Option<&'a str>,
    forced: Option<&'a str>,
    specialized: bool,
    tier: Option<&'a BTreeMap<String, String>>,
}

/// For each row of the newer run, the row of the older one that did the same work. No row is taken twice.
fn partners<'a>(old: &'a Batch, new: &'a Batch) -> Vec<Option<&'a Row>> {
    // A device's name holds its driver's version, so two runs on one device each are compared whatever it is called.
    let by_device = old.devices().len() > 1 || new.devices().len() > 1;
    let mut partners = vec![None; new.rows.len()];
    let mut is_taken = vec![false; old.rows.len()];

    // The tier is a result and may change. Rows that kept theirs pair up first, and then the rest.
    for by_tier in [true, false] {
        let key = |row: &'a Row| WorkKey {
            launch: LaunchKey::of(row),
            backend: row.backend,
            device: if by_device { row.device.as_deref() } else { None },
            profile: row.profile.as_deref(),
            forced: row.forced.as_deref(),
            specialized: row.specialized,
            tier: by_tier.then_some(&row.tier),
        };
        // Each list runs backwards, so that `pop` gives its earliest row.
        let mut waiting: HashMap<WorkKey<'a>, Vec<usize>> = HashMap::new();
        for (index, row) in old.rows.iter().enumerate().rev() {
            if !is_taken[index] {
                waiting.entry(key(row)).or_default().push(index);
            }
        }
        for (partner, row) in partners.iter_mut().zip(&new.rows) {
            if partner.is_none()
                && let Some(index) = waiting.get_mut(&key(row)).and_then(Vec::pop)
            {
                *partner = Some(&old.rows[index]);
                is_taken[index] = true;
            }
        }
    }
    partners
}

impl fmt::Display for Comparison<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for warning in &self.warnings {
            writeln!(f, "{warning}")?;
        }
        self.write_list(f, "new findings", Change::NewFinding)?;
        self.write_list(f, "no longer checked", Change::NoLongerChecked)?;
        self.write_list(f, "fixed", Change::Fixed)?;
        self.write_list(f, "still failing", Change::StillFailing)?;
        self.write_list(f, "changed", Change::OtherVerdict)?;
        let excused = self.count(Change::NewButKnown);
        if excused > 0 {
            writeln!(f, "new but known: {excused}")?;
        }
        writeln!(f, "only in OLD: {}", self.missing)?;
        writeln!(f, "only in NEW: {}", self.pairs.iter().filter(|pair| pair.old.is_none()).count())?;
        self.write_tier_moves(f)?;
        self.write_measure(f, "SPIR-V size", |row| row.spirv_bytes)?;
        self.write_measure(f, "translation time", |row| row.translate_micros)?;
        self.write_measure(f, "run time", |row| row.run_micros)
    }
}

impl Comparison<'_> {
    fn write_list(&self, f: &mut fmt::Formatter<'_>, title: &str, change: Change) -> fmt::Result {
        let count = self.count(change);
        writeln!(f, "{title}: {count}")?;
        for Pair { old, new, .. } in self.pairs.iter().filter(|pair| pair.change == change).take(LISTED) {
            let old_verdict = old.map_or("absent", |old| old.verdict.name());
            let place =
                plain(&format!("{} on {} {}", shortened(&new.entry, NAME_LENGTH), new.backend, new.tier_text()));
            writeln!(f, "  {}: {old_verdict} -> {}", place.trim_end(), new.verdict)?;
        }
        if count > LISTED {
            writeln!(f, "  and {} more", count - LISTED)?;
        }
        Ok(())
    }

    /// Says how often the planner now takes another choice.
    fn write_tier_moves(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut moves: BTreeMap<_, usize> = BTreeMap::new();
        for (old, new) in self.common().filter(|(_, new)| new.forced.is_none()) {
            for (axis, to) in &new.tier {
                if let Some(from) = old.tier.get(axis)
                    && from != to
                {
                    *moves.entry((axis, from, to)).or_default() += 1;
                }
            }
        }
        writeln!(f, "tier moves: {}", moves.values().sum::<usize>())?;
        for ((axis, from, to), count) in moves {
            writeln!(f, "  {}: {count}", plain(&format!("{axis} {from} -> {to}")))?;
        }
        Ok(())
    }

    /// Says how a measure moved over the results that have it in both runs, if any do.
    fn write_measure(&self, f: &mut fmt::Formatter<'_>, name: &str, measure: fn(&Row) -> Option<u64>) -> fmt::Result {
        let mut ratios = Vec::new();
        for (old, new) in self.common() {
            if let (Some(before), Some(after)) = (measure(old), measure(new))
                && before > 0
            {
                ratios.push((after as f64 / before as f64, new));
            }
        }
        ratios.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        let Some(&(worst, worst_row)) = ratios.last() else { return Ok(()) };
        let (median, _) = ratios[ratios.len() / 2];
        let percent = |ratio: f64| format!("{:+.1}%", (ratio - 1.0) * 100.0);
        write!(f, "{name}: median {} over {}", percent(median), counted(ratios.len(), "result"))?;
        if worst > 1.0 {
            write!(f, ", at most {} for {}", percent(worst), plain(&shortened(&worst_row.entry, NAME_LENGTH)))?;
        }
        writeln!(f)
    }
}
