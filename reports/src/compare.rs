//! What changed between two runs.

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use airdiff_case::{Backend, Row};

use crate::text::{counted, plain, shortened};
use crate::{Batch, Known};

/// How many rows of each kind are listed by name.
const LISTED: usize = 20;

/// A result, and the one that the older run had for the same launch and settings.
pub(crate) type Pair<'a> = (Option<&'a Row>, &'a Row);

/// What changed between two runs. It prints as text for a terminal.
#[derive(Debug, Default)]
pub struct Comparison<'a> {
    /// The older result for each of the newer rows.
    pub(crate) before: Vec<Option<&'a Row>>,
    /// Findings that were not findings before.
    pub(crate) new: Vec<Pair<'a>>,
    /// Results that agreed, and are now refused or inconclusive.
    pub(crate) lost: Vec<Pair<'a>>,
    /// Findings that now agree. One that is now refused is only changed.
    pub(crate) fixed: Vec<Pair<'a>>,
    pub(crate) still_failing: Vec<Pair<'a>>,
    changed: Vec<Pair<'a>>,
    excused: usize,
    added: usize,
    missing: usize,
    moves: BTreeMap<(&'a str, &'a str, &'a str), usize>,
    shifts: Vec<Shift<'a>>,
    warnings: Vec<String>,
}

/// How a measure moved over the results that have it in both runs.
#[derive(Debug)]
struct Shift<'a> {
    what: &'static str,
    /// The ratio of new to old for each result, ascending.
    ratios: Vec<(f64, &'a Row)>,
}

/// What makes two rows the same work. The planned tier is a result, so it is not part of this.
#[derive(PartialEq, Eq, Hash)]
struct Key<'a> {
    function: (&'a str, Option<&'a str>, &'a str, u32),
    settings: (Backend, Option<&'a str>, Option<&'a str>, Option<&'a str>, bool),
}

impl<'a> Key<'a> {
    fn of(row: &'a Row, with_device: bool) -> Self {
        let device = row.device.as_deref().filter(|_| with_device);
        Self {
            function: (&row.corpus, row.case.as_deref(), &row.entry, row.launch),
            settings: (row.backend, device, row.profile.as_deref(), row.forced.as_deref(), row.specialized),
        }
    }
}

impl<'a> Comparison<'a> {
    /// Compares two runs. A finding on the list of known ones is not new.
    pub fn new(old: &'a Batch, new: &'a Batch, known: &Known) -> Self {
        let before = pair(old, new);
        let paired = before.iter().flatten().count();
        let mut it = Self { added: new.rows.len() - paired, missing: old.rows.len() - paired, ..Self::default() };
        for (&was, row) in before.iter().zip(&new.rows) {
            let failed = was.is_some_and(|was| was.verdict.is_finding());
            match was.map(|was| was.verdict) {
                _ if row.verdict.is_finding() && failed => it.still_failing.push((was, row)),
                _ if known.note_for(row).is_some() => it.excused += 1,
                _ if row.verdict.is_finding() => it.new.push((was, row)),
                _ if failed && row.verdict.agrees() => it.fixed.push((was, row)),
                Some(verdict) if verdict.agrees() && !row.verdict.agrees() => it.lost.push((was, row)),
                Some(verdict) if verdict != row.verdict => it.changed.push((was, row)),
                _ => {}
            }
            for (axis, choice) in row.tier.iter().filter(|_| row.forced.is_none()) {
                if let Some(earlier) = was.and_then(|was| was.tier.get(axis)).filter(|&earlier| earlier != choice) {
                    *it.moves.entry((axis, earlier, choice)).or_default() += 1;
                }
            }
        }
        let shift = |what, measure: fn(&Row) -> Option<u64>| {
            let ratio = |(was, row): (&Option<&Row>, &'a Row)| {
                Some((measure(row)? as f64 / measure((*was)?).filter(|&old| old > 0)? as f64, row))
            };
            let mut ratios: Vec<_> = before.iter().zip(&new.rows).filter_map(ratio).collect();
            ratios.sort_by(|a, b| a.0.total_cmp(&b.0));
            Shift { what, ratios }
        };
        it.shifts = vec![
            shift("SPIR-V size", |row| row.spirv_bytes),
            shift("translation time", |row| row.translate_micros),
            shift("run time", |row| row.run_micros),
        ];
        let labelled = |side, batch: &Batch| batch.warnings().into_iter().map(move |text| format!("{side}: {text}"));
        it.warnings = labelled("OLD", old).chain(labelled("NEW", new)).collect();
        Self { before, ..it }
    }

    /// Whether the newer run is worse: it has a new finding, has lost an agreement, or has lost every result.
    pub fn is_regression(&self) -> bool {
        !self.new.is_empty() || !self.lost.is_empty() || (self.before.is_empty() && self.missing > 0)
    }
}

fn pair<'a>(old: &'a Batch, new: &Batch) -> Vec<Option<&'a Row>> {
    // A device's name holds its driver's version, so two runs on one device each are compared whatever it is called.
    let with_device = old.devices().len() > 1 || new.devices().len() > 1;
    let mut before = vec![None; new.rows.len()];
    let mut taken = vec![false; old.rows.len()];
    for with_tier in [true, false] {
        let mut waiting: HashMap<_, Vec<usize>> = HashMap::new();
        for (index, row) in old.rows.iter().enumerate().rev().filter(|(index, _)| !taken[*index]) {
            waiting.entry((Key::of(row, with_device), with_tier.then_some(&row.tier))).or_default().push(index);
        }
        for (slot, row) in before.iter_mut().zip(&new.rows).filter(|(slot, _)| slot.is_none()) {
            let key = (Key::of(row, with_device), with_tier.then_some(&row.tier));
            if let Some(index) = waiting.get_mut(&key).and_then(Vec::pop) {
                (*slot, taken[index]) = (Some(&old.rows[index]), true);
            }
        }
    }
    before
}

impl fmt::Display for Comparison<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.warnings.iter().try_for_each(|warning| writeln!(f, "{warning}"))?;
        let lists = [
            ("new findings", &self.new),
            ("no longer checked", &self.lost),
            ("fixed", &self.fixed),
            ("still failing", &self.still_failing),
            ("changed", &self.changed),
        ];
        for (title, pairs) in lists {
            writeln!(f, "{title}: {}", pairs.len())?;
            for (was, row) in pairs.iter().take(LISTED) {
                let was = was.map_or("absent", |was| was.verdict.name());
                let place = plain(&format!("{} on {} {}", shortened(&row.entry, 100), row.backend, row.tier_text()));
                writeln!(f, "  {}: {was} -> {}", place.trim_end(), row.verdict)?;
            }
            if pairs.len() > LISTED {
                writeln!(f, "  and {} more", pairs.len() - LISTED)?;
            }
        }
        if self.excused > 0 {
            writeln!(f, "new but known: {}", self.excused)?;
        }
        writeln!(f, "only in OLD: {}\nonly in NEW: {}", self.missing, self.added)?;
        writeln!(f, "tier moves: {}", self.moves.values().sum::<usize>())?;
        for ((axis, from, to), count) in &self.moves {
            writeln!(f, "  {}: {count}", plain(&format!("{axis} {from} -> {to}")))?;
        }
        self.shifts.iter().try_for_each(|shift| shift.fmt(f))
    }
}

impl fmt::Display for Shift<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((most, row)) = self.ratios.last() else { return Ok(()) };
        let percent = |ratio: f64| format!("{:+.1}%", (ratio - 1.0) * 100.0);
        let (median, results) = (self.ratios[self.ratios.len() / 2].0, counted(self.ratios.len(), "result"));
        write!(f, "{}: median {} over {results}", self.what, percent(median))?;
        if *most > 1.0 {
            write!(f, ", at most {} for {}", percent(*most), plain(&shortened(&row.entry, 100)))?;
        }
        writeln!(f)
    }
}
