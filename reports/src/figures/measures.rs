//! The distributions of float error, block coverage and translation time.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use airdiff_case::Row;
use serde::Serialize;

use crate::links::{Counted, Selections};
use crate::row::FunctionKey;

/// The upper ends of the classes of float error, in ulp. A last class takes the rest.
const ULP_CLASSES: [f64; 8] = [0.0, 1.0, 2.0, 4.0, 16.0, 64.0, 256.0, 4096.0];

/// A class of a histogram.
#[derive(Debug, Serialize)]
pub(crate) struct Class {
    pub label: String,
    pub count: u64,
    /// The page with its results.
    #[serde(skip)]
    pub page: String,
}

/// The median translation time of modules with up to this many instructions, and over half as many.
#[derive(Debug, Serialize)]
pub(crate) struct Timing {
    pub instructions: u64,
    pub median_micros: u64,
    results: usize,
}

pub(super) fn ulp(rows: &[Row], selections: &mut Selections) -> Vec<Class> {
    let label = |&end: &f64| if end == 0.0 { "0".to_owned() } else { format!("≤ {end}") };
    let labels = ULP_CLASSES.iter().map(label).chain(["more".to_owned()]);
    let class_of = |ulp: f64| ULP_CLASSES.partition_point(|&end| end < ulp);
    let classes = rows.iter().enumerate().filter_map(|(position, row)| Some((position, class_of(row.ulp?))));
    histogram(labels, classes, |label, rows| selections.add(&format!("float error in ulp: {label}"), rows))
}

/// Counts each function once, by the launch that ran most of it. There is a class for each tenth, and one for the whole.
pub(super) fn coverage(rows: &[Row], selections: &mut Selections) -> Vec<Class> {
    // Of equal rows, one that is a result stands for its function rather than the reference.
    let mut best = BTreeMap::new();
    for (position, row) in rows.iter().enumerate() {
        if let Some(coverage) = row.coverage {
            let class = ((coverage.share() * 10.0) as usize).min(10);
            let candidate = (class, !row.is_only_reference(), Reverse(position));
            let best = best.entry(FunctionKey::of(row)).or_insert(candidate);
            *best = candidate.max(*best);
        }
    }
    let labels = (0..10).map(|tenth| format!("{}+", 10 * tenth)).chain(["100".to_owned()]);
    let classes = best.into_values().map(|(class, _, Reverse(position))| (position, class));
    histogram(labels, classes, |label, rows| {
        selections.add(&format!("block coverage in percent: {label}, one result for each function"), rows)
    })
}

/// Sorts rows into classes, given the position of each and that of its label. Without any, there are no classes either.
fn histogram(
    labels: impl Iterator<Item = String>,
    rows: impl Iterator<Item = (usize, usize)>,
    mut select: impl FnMut(&str, Vec<usize>) -> Counted,
) -> Vec<Class> {
    let mut classes: Vec<_> = labels.map(|label| (label, Vec::new())).collect();
    for (row, class) in rows {
        classes[class].1.push(row);
    }
    if classes.iter().all(|(_, rows)| rows.is_empty()) {
        return Vec::new();
    }
    let class = |(label, rows): (String, Vec<usize>)| {
        let Counted { count, page } = select(&label, rows);
        Class { label, count, page }
    };
    classes.into_iter().map(class).collect()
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
