//! How tiers, sizes and times moved among the results that two batches share.

use std::collections::BTreeMap;

use airdiff_case::Row;
use serde::Serialize;

use super::whole::Comparison;

/// How often the planner now takes one choice in place of another.
#[derive(Debug, Serialize)]
pub(super) struct TierMove<'a> {
    pub axis: &'a str,
    pub from: &'a str,
    pub to: &'a str,
    pub results: usize,
}

/// How a measure moved. A ratio is the newer value over the older.
#[derive(Debug, Serialize)]
pub(super) struct Shift<'a> {
    pub measure: &'static str,
    pub results: usize,
    pub median_ratio: f64,
    pub greatest_ratio: f64,
    /// The function with the greatest ratio.
    pub entry: &'a str,
}

impl<'a> Comparison<'a> {
    pub(super) fn tier_moves(&self) -> Vec<TierMove<'a>> {
        let mut moves: BTreeMap<_, usize> = BTreeMap::new();
        for (old, new) in self.common().filter(|(old, new)| old.forced.is_none() && new.forced.is_none()) {
            for (axis, to) in &new.tier {
                if let Some(from) = old.tier.get(axis)
                    && from != to
                {
                    *moves.entry((axis, from, to)).or_default() += 1;
                }
            }
        }
        moves.into_iter().map(|((axis, from, to), results)| TierMove { axis, from, to, results }).collect()
    }

    /// Each measure that some result has in both batches.
    pub(super) fn shifts(&self) -> Vec<Shift<'a>> {
        let shifts = [
            self.shift("SPIR-V size", |row| row.spirv_bytes),
            self.shift("translation time", |row| row.translate_micros),
            self.shift("run time", |row| row.run_micros),
        ];
        shifts.into_iter().flatten().collect()
    }

    fn shift(&self, measure: &'static str, value: fn(&Row) -> Option<u64>) -> Option<Shift<'a>> {
        let mut ratios = Vec::new();
        for (old, new) in self.common() {
            if let (Some(before), Some(after)) = (value(old), value(new))
                && before > 0
            {
                ratios.push((after as f64 / before as f64, new));
            }
        }
        ratios.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        let &(greatest_ratio, row) = ratios.last()?;
        let (median_ratio, _) = ratios[ratios.len() / 2];
        Some(Shift { measure, results: ratios.len(), median_ratio, greatest_ratio, entry: &row.entry })
    }
}
