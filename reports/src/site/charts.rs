//! Which charts a report has, and what each shows.

use std::collections::{BTreeMap, BTreeSet};

use airdiff_case::{Row, Verdict};
use plotters::style::RGBColor;
use serde::Serialize;

use crate::Error;
use crate::chart::{
    self, BLUE, Bar, Chart, Labels, LegendEntry, ORANGE, PALETTE, PURPLE, Part, Point, SKY_BLUE, Series, VERMILION,
};
use crate::figures::{Adoption, Blocker, Class, Figures, Rate, Totals};
use crate::links::filtered_table;
use crate::text::{counted, grouped};

/// The most bars in one chart.
const BARS: usize = 24;
/// The most reasons in the chart of refusals.
const REFUSALS: usize = 8;
/// The most points in a scatter plot.
const POINTS: usize = 1500;

/// A chart, or `None` if it would have no data.
type Drawn = Result<Option<Chart>, Error>;

/// The charts of each part of the site.
#[derive(Default, Serialize)]
pub(super) struct Charts {
    overview: Vec<Chart>,
    adoption: Vec<Chart>,
    rates: Vec<Chart>,
    measures: Vec<Chart>,
}

impl Charts {
    pub(super) fn draw(figures: &Figures<'_>, rows: &[Row]) -> Result<Self, Error> {
        let mut charts = Self::default();
        charts.overview.extend(verdicts(&figures.verdicts_by_corpus)?);
        charts.overview.extend(trend(figures)?);

        for (number, (axis, counts)) in figures.adoption.iter().take(BARS).enumerate() {
            charts.adoption.extend(adoption(number, axis, counts)?);
        }

        charts.rates.extend(mismatch_rates("tier", &figures.mismatches_by_tier)?);
        charts.rates.extend(mismatch_rates("feature", &figures.mismatches_by_feature)?);
        charts.rates.extend(mismatch_rates("device", &figures.mismatches_by_device)?);

        let ulp = labels("ulp", "Float error", "largest distance from the interpreter's value, in ulp", "results");
        charts.measures.extend(histogram(&ulp, &figures.ulp)?);
        let coverage = labels("coverage", "Block coverage", "blocks that the best launch ran, %", "functions");
        charts.measures.extend(histogram(&coverage, &figures.coverage)?);
        charts.measures.extend(time(rows)?);
        charts.measures.extend(refusals(&figures.refusals)?);
        Ok(charts)
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Chart> {
        [&self.overview, &self.adoption, &self.rates, &self.measures].into_iter().flatten()
    }
}

/// Whether a chart may have this name, between `chart-` and `.svg`.
pub(super) fn is_name(name: &str) -> bool {
    matches!(name, "verdicts" | "trend" | "ulp" | "coverage" | "time" | "refusals")
        || matches!(name.strip_prefix("mismatches-by-"), Some("tier" | "feature" | "device"))
        || name.strip_prefix("adoption-").is_some_and(|number| number.parse::<usize>().is_ok())
}

fn labels<'a>(file: &str, title: &'a str, x: &'a str, y: &'a str) -> Labels<'a> {
    debug_assert!(is_name(file), "a chart that is not claimed could replace another file");
    Labels { file: format!("chart-{file}"), title, x, y }
}

/// The colours of `style.css`: cool for agreement, warm for findings and grey for neither.
fn colour(verdict: Verdict) -> RGBColor {
    match verdict {
        Verdict::Match => BLUE,
        Verdict::Close => SKY_BLUE,
        Verdict::Mismatch => VERMILION,
        Verdict::Invalid => PURPLE,
        Verdict::Crash => RGBColor(0x7a, 0x1f, 0x1f),
        Verdict::Timeout => ORANGE,
        Verdict::Refused => RGBColor(0x66, 0x70, 0x85),
        Verdict::Inconclusive => RGBColor(0xc2, 0xc8, 0xd2),
    }
}

fn percent(part: u64, whole: u64) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

/// The end of a path, which is what tells corpora apart.
fn last_component(name: &str) -> String {
    name.trim_end_matches('/').rsplit('/').next().unwrap_or(name).to_owned()
}

fn bar_chart(labels: &Labels<'_>, legend: &[LegendEntry<'_>], bars: &[Bar]) -> Drawn {
    if bars.is_empty() { Ok(None) } else { chart::bars(labels, legend, bars).map(Some) }
}

fn histogram(labels: &Labels<'_>, classes: &[Class]) -> Drawn {
    if classes.is_empty() { Ok(None) } else { chart::columns(labels, classes).map(Some) }
}

fn verdicts(by_corpus: &BTreeMap<&str, Totals>) -> Drawn {
    let mut legend = Vec::new();
    for &verdict in Verdict::ALL {
        if by_corpus.values().any(|totals| totals[&verdict] > 0) {
            legend.push(LegendEntry { name: verdict.name(), colour: colour(verdict) });
        }
    }
    let mut bars = Vec::new();
    for (corpus, totals) in by_corpus.iter().take(BARS) {
        let all = totals.values().sum();
        let parts = totals.iter().map(|(&verdict, &count)| Part {
            value: percent(count, all),
            colour: colour(verdict),
            href: filtered_table(&[("corpus", corpus), ("verdict", verdict.name())]),
            tip: format!("{verdict}: {}", grouped(count)),
        });
        bars.push(Bar { name: last_component(corpus), parts: parts.collect(), note: grouped(all) });
    }
    bar_chart(&labels("verdicts", "Verdicts by corpus", "share of results, %", "corpus"), &legend, &bars)
}

fn trend(figures: &Figures<'_>) -> Drawn {
    if figures.trend.len() < 2 {
        return Ok(None);
    }
    let line = |name, colour, is_counted: fn(Verdict) -> bool| {
        let sum = |totals: &Totals| {
            totals.iter().filter(|&(&verdict, _)| is_counted(verdict)).map(|(_, &count)| count as f64).sum()
        };
        let values = figures.trend.iter().map(|step| sum(&step.verdicts)).collect();
        Series { legend: LegendEntry { name, colour }, values }
    };
    let series = [
        line("inconclusive", colour(Verdict::Inconclusive), |verdict| verdict == Verdict::Inconclusive),
        line("refused", colour(Verdict::Refused), |verdict| verdict == Verdict::Refused),
        line("findings", colour(Verdict::Mismatch), Verdict::is_finding),
    ];
    let runs: Vec<_> = figures.trend.iter().map(|step| step.run).collect();
    let labels = labels("trend", "Results that do not agree, across runs", "run", "results");
    chart::lines(&labels, &runs, &series).map(Some)
}

/// The chart of one axis. Its file is named by `number`, since a stored row may call an axis anything.
fn adoption(number: usize, axis: &str, counts: &Adoption<'_>) -> Drawn {
    let choices: BTreeSet<&str> = counts.values().flat_map(|by_choice| by_choice.keys().copied()).collect();
    let coloured = choices.into_iter().zip(PALETTE.into_iter().cycle());
    let legend: Vec<_> = coloured.map(|(name, colour)| LegendEntry { name, colour }).take(BARS).collect();
    let mut bars = Vec::new();
    for (corpus_and_profile, by_choice) in counts.iter().take(BARS) {
        let all = by_choice.values().sum();
        let parts = legend.iter().map(|&LegendEntry { name: choice, colour }| {
            let count = by_choice.get(choice).copied().unwrap_or(0);
            Part {
                value: percent(count, all),
                colour,
                href: filtered_table(&[("tier", &format!("{axis}={choice}"))]),
                tip: format!("{corpus_and_profile}, {choice}: {}", grouped(count)),
            }
        });
        bars.push(Bar { name: last_component(corpus_and_profile), parts: parts.collect(), note: grouped(all) });
    }
    let title = format!("Planned choice for {axis}");
    let labels = labels(&format!("adoption-{number}"), &title, "share of functions, %", "corpus, profile");
    bar_chart(&labels, &legend, &bars)
}

/// The highest rates under the values of one of the table's filters.
fn mismatch_rates(filter: &str, rates: &BTreeMap<String, Rate>) -> Drawn {
    let mut bars = Vec::new();
    for (name, rate) in rates {
        let note = format!("{} of {}", grouped(rate.mismatches), grouped(rate.compared));
        let part = Part {
            value: percent(rate.mismatches, rate.compared),
            colour: colour(Verdict::Mismatch),
            href: filtered_table(&[(filter, name), ("verdict", "mismatch")]),
            tip: note.clone(),
        };
        bars.push(Bar { name: name.clone(), parts: vec![part], note });
    }
    bars.sort_by(|a, b| b.length().total_cmp(&a.length()));
    bars.truncate(BARS);
    let title = format!("Mismatch rate by {filter}");
    let labels = labels(&format!("mismatches-by-{filter}"), &title, "mismatches among compared results, %", filter);
    bar_chart(&labels, &[], &bars)
}

fn refusals(blockers: &[Blocker]) -> Drawn {
    let mut bars = Vec::new();
    for Blocker { reason, functions, .. } in blockers.iter().take(REFUSALS) {
        let part = Part {
            value: *functions as f64,
            colour: colour(Verdict::Refused),
            href: filtered_table(&[("verdict", "refused"), ("gist", reason)]),
            tip: format!("{}: {reason}", counted(*functions, "function")),
        };
        bars.push(Bar { name: reason.clone(), parts: vec![part], note: grouped(*functions as u64) });
    }
    bar_chart(&labels("refusals", "Refusals that block most", "functions", "reason"), &[], &bars)
}

fn time(rows: &[Row]) -> Drawn {
    let mut points = Vec::new();
    for row in rows {
        if let (Some(size), Some(micros)) = (row.instructions, row.translate_micros) {
            // The axes are logarithmic, and so have no zero.
            points.push(Point { x: size.max(1) as f64, y: micros.max(1) as f64 / 1e3 });
        }
    }
    if points.is_empty() {
        return Ok(None);
    }
    // Thinning from the slowest down keeps the worst case in the picture.
    points.sort_by(|a, b| b.y.total_cmp(&a.y));
    let thinned: Vec<_> = points.iter().copied().step_by(points.len().div_ceil(POINTS)).collect();
    let labels = labels("time", "Translation time against module size", "AIR instructions", "milliseconds");
    chart::scatter(&labels, &thinned).map(Some)
}
