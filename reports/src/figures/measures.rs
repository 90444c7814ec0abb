//! The distributions of float error, block coverage and translation time.

use std::collections::BTreeMap;

use airdiff_case::Row;
use serde::Serialize;

use crate::row::FunctionKey;

/// The upper ends of the classes of float error, in ulp. A last class takes the rest.
const ULP_CLASSES: [f64; 8] = [0.0, 1.0, 2.0, 4.0, 16.0, 64.0, 256.0, 4096.0];

/// A column of a histogram.
#[derive(Debug, Serialize)]
pub(crate) struct Class {
    pub label: String,
    pub count: u64,
}

/// The median translation time of modules with up to this many instructions, and over half as many.
#[derive(Debug, Serialize)]
pub(crate) struct Timing {
    pub instructions: u64,
    pub median_micros: u64,
    results: usize,
}

pub(super) fn ulp(rows: &[Row]) -> Vec<Class> {
    let label = |&end: &f64| if end == 0.0 { "0".to_owned() } else { format!("≤ {end}") };
    let labels = ULP_CLASSES.iter().map(label).chain(["more".to_owned()]);
    let class_of = |ulp: f64| ULP_CLASSES.partition_point(|&end| end < ulp);
    histogram(labels, rows.iter().filter_map(|row| row.ulp).map(class_of))
}

/// Counts each function once, by the launch that ran most of it. There is a class for each tenth, and one for the whole.
pub(super) fn coverage(rows: &[Row]) -> Vec<Class> {
    let mut best: BTreeMap<FunctionKey<'_>, f64> = BTreeMap::new();
    for row in rows {
        if let Some(coverage) = row.coverage {
            let share = best.entry(FunctionKey::of(row)).or_default();
            *share = share.max(coverage.share());
        }
    }
    let labels = (0..10).map(|tenth| format!("{}+", 10 * tenth)).chain(["100".to_owned()]);
    let class_of = |share: f64| ((share * 10.0) as usize).min(10);
    histogram(labels, best.into_values().map(class_of))
}

/// Counts how often each position among the labels occurs. Without any, there are no classes either.
fn histogram(labels: impl Iterator<Item = String>, positions: impl Iterator<Item = usize>) -> Vec<Class> {
    let mut classes: Vec<_> = labels.map(|label| Class { label, count: 0 }).collect();
    for position in positions {
        classes[position].count += 1;
    }
    if classes.iter().all(|class| class.count == 0) { Vec::new() } else { classes }
}

pub(super) fn time_by_size(rows: &[Row]) -> Vec<Timing> {
    let mut by_size: BTreeMap<u64, Vec<u64>> = BTreeMap::new();
    for row in rows {
        if let (Some(size), Some(micros)) = (row.instructions, row.translate_micros) {
            by_size.entry(size.checked_next_power_of_two().unwrap_or(u64::MAX)).or_default().push(micros);
        }
    }
    let mut timings = Vec::new();
    for (instructions, mut times) in by_size {
        times.sort_unstable();
        timings.push(Timing { instructions, median_micros: times[times.len() / 2], results: times.len() });
    }
    timings
}
