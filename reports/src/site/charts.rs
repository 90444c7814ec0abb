//! Which charts a report has, and what each shows.

use std::collections::{BTreeMap, BTreeSet};

use airdiff_case::{Row, Verdict};
use serde::Serialize;

use crate::chart::{
    self, BLUE, Bar, Chart, Colour, Labels, LegendEntry, Part, Point, Series, choice_colour, verdict_colour,
};
use crate::figures::{Adoption, Blocker, Class, Figures, Rate};
use crate::links::{Counted, filtered_table};
use crate::row::{Totals, last_component};
use crate::text::{counted, grouped};

/// The most bars in one chart.
const BARS: usize = 24;
/// The most bars in a chart of mismatch rates.
const RATES: usize = 16;
/// The most reasons in the chart of refusals.
const REFUSALS: usize = 8;
/// The most points in a scatter plot.
const POINTS: usize = 1500;

/// The charts of each part of the site. One that would have no data is left out.
#[derive(Default, Serialize)]
pub(super) struct Charts {
    overview: Vec<Chart>,
    adoption: Vec<Chart>,
    rates: Vec<Chart>,
    measures: Vec<Chart>,
}

impl Charts {
    pub(super) fn draw(figures: &Figures<'_>, rows: &[Row]) -> Self {
        let mut charts = Self::default();
        charts.overview.extend(verdicts(&figures.verdicts_by_corpus));
        charts.overview.extend(trend(figures));

        for (number, (axis, counts)) in figures.adoption.iter().take(BARS).enumerate() {
            charts.adoption.extend(adoption(number, axis, counts));
        }

        charts.rates.extend(mismatch_rates("tier", &figures.mismatches_by_tier));
        charts.rates.extend(mismatch_rates("feature", &figures.mismatches_by_feature));
        charts.rates.extend(mismatch_rates("device", &figures.mismatches_by_device));

        let ulp = labels("ulp", "Float error", "results", "largest error, in ulp");
        charts.measures.extend(histogram(&ulp, &figures.ulp, "result"));
        let coverage = labels("coverage", "Block coverage", "functions", "blocks that ran, %");
        charts.measures.extend(histogram(&coverage, &figures.coverage, "function"));
        charts.measures.extend(time(rows));
        charts.measures.extend(refusals(&figures.refusals));
        charts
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

fn percent(part: u64, whole: u64) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

fn bar_chart(labels: &Labels<'_>, legend: &[LegendEntry<'_>], bars: &[Bar]) -> Option<Chart> {
    (!bars.is_empty()).then(|| chart::bars(labels, legend, bars))
}

/// A bar of one part, which is as long as the number of things that it counts.
fn counting_bar(name: &str, count: u64, noun: &str, page: &str, colour: Colour) -> Bar {
    let tip = format!("{name}: {}", counted(count as usize, noun));
    let part = Part { value: count as f64, colour, count, href: page.to_owned(), tip };
    Bar { name: name.to_owned(), parts: vec![part], note: grouped(count) }
}

fn histogram(labels: &Labels<'_>, classes: &[Class], noun: &str) -> Option<Chart> {
    let bar = |class: &Class| counting_bar(&class.label, class.count, noun, &class.page, BLUE);
    bar_chart(labels, &[], &classes.iter().map(bar).collect::<Vec<_>>())
}

fn verdicts(by_corpus: &BTreeMap<&str, Totals>) -> Option<Chart> {
    let mut legend = Vec::new();
    for &verdict in Verdict::ALL {
        if by_corpus.values().any(|totals| totals[&verdict] > 0) {
            legend.push(LegendEntry { name: verdict.name(), colour: verdict_colour(verdict) });
        }
    }
    let mut bars = Vec::new();
    for (corpus, totals) in by_corpus.iter().take(BARS) {
        let all = totals.values().sum();
        let parts = totals.iter().map(|(&verdict, &count)| Part {
            value: percent(count, all),
            colour: verdict_colour(verdict),
            count,
            href: filtered_table(&[("corpus", corpus), ("verdict", verdict.name())]),
            tip: format!("{verdict}: {}", grouped(count)),
        });
        bars.push(Bar { name: last_component(corpus).to_owned(), parts: parts.collect(), note: grouped(all) });
    }
    bar_chart(&labels("verdicts", "Verdicts by corpus", "share of results, %", "corpus"), &legend, &bars)
}

fn trend(figures: &Figures<'_>) -> Option<Chart> {
    if figures.trend.len() < 2 {
        return None;
    }
    let line = |name, like, is_counted: fn(Verdict) -> bool| {
        let sum = |totals: &Totals| {
            totals.iter().filter(|&(&verdict, _)| is_counted(verdict)).map(|(_, &count)| count as f64).sum()
        };
        let values = figures.trend.iter().map(|step| sum(&step.verdicts)).collect();
        Series { legend: LegendEntry { name, colour: verdict_colour(like) }, values }
    };
    let series = [
        line("inconclusive", Verdict::Inconclusive, |verdict| verdict == Verdict::Inconclusive),
        line("refused", Verdict::Refused, |verdict| verdict == Verdict::Refused),
        line("findings", Verdict::Mismatch, Verdict::is_finding),
    ];
    let runs: Vec<_> = figures.trend.iter().map(|step| step.run.as_str()).collect();
    Some(chart::lines(&labels("trend", "Results that do not agree", "run", "results"), &runs, &series))
}

/// The chart of one axis. Its file is named by `number`, since a stored row may call an axis anything.
fn adoption(number: usize, axis: &str, counts: &Adoption<'_>) -> Option<Chart> {
    let choices = counts.values().flat_map(|by_choice| by_choice.keys());
    let cheapest_first: BTreeSet<_> = choices.map(|&choice| (choice_colour(axis, choice), choice)).collect();
    let legend: Vec<_> = cheapest_first.into_iter().map(|((_, colour), name)| LegendEntry { name, colour }).collect();
    let mut bars = Vec::new();
    for (corpus_and_target, by_choice) in counts.iter().take(BARS) {
        let all = by_choice.values().map(|functions| functions.count).sum();
        let parts = legend.iter().filter_map(|&LegendEntry { name: choice, colour }| {
            let Counted { count, page } = by_choice.get(choice)?.clone();
            let tip = format!("{axis}={choice}: {}", counted(count as usize, "function"));
            Some(Part { value: percent(count, all), colour, count, href: page, tip })
        });
        bars.push(Bar { name: corpus_and_target.clone(), parts: parts.collect(), note: grouped(all) });
    }
    let title = format!("Planned choice for {axis}");
    let labels =
        labels(&format!("adoption-{number}"), &title, "share of the functions it applies to, %", "corpus, profile");
    bar_chart(&labels, &legend, &bars)
}

/// The highest rates under the labels of one kind.
fn mismatch_rates(kind: &str, rates: &BTreeMap<String, Rate>) -> Option<Chart> {
    let mut bars = Vec::new();
    for (name, Rate { mismatches, compared }) in rates {
        let Counted { count, page } = mismatches.clone();
        let note = format!("{} of {}", grouped(count), grouped(*compared));
        let colour = verdict_colour(Verdict::Mismatch);
        let part = Part { value: percent(count, *compared), colour, count, href: page, tip: note.clone() };
        bars.push(Bar { name: name.clone(), parts: vec![part], note });
    }
    bars.sort_by(|a, b| b.length().total_cmp(&a.length()));
    bars.truncate(RATES);
    let title = format!("Mismatch rate by {kind}");
    let labels = labels(&format!("mismatches-by-{kind}"), &title, "mismatches among compared results, %", kind);
    bar_chart(&labels, &[], &bars)
}

fn refusals(blockers: &[Blocker]) -> Option<Chart> {
    let bar = |Blocker { subject, reason, functions, page }: &Blocker| {
        counting_bar(&format!("{subject}: {reason}"), *functions, "function", page, verdict_colour(Verdict::Refused))
    };
    let bars: Vec<_> = blockers.iter().take(REFUSALS).map(bar).collect();
    bar_chart(&labels("refusals", "Refusals that block most", "functions", "reason"), &[], &bars)
}

fn time(rows: &[Row]) -> Option<Chart> {
    let mut points = Vec::new();
    for row in rows {
        if let (Some(size), Some(micros)) = (row.instructions, row.translate_micros) {
            // The axes are logarithmic, and so have no zero.
            points.push(Point { x: size.max(1) as f64, y: micros.max(1) as f64 / 1e3 });
        }
    }
    if points.is_empty() {
        return None;
    }
    // Thinning from the slowest down keeps the worst case in the picture.
    points.sort_by(|a, b| b.y.total_cmp(&a.y));
    let thinned: Vec<_> = points.iter().copied().step_by(points.len().div_ceil(POINTS)).collect();
    let labels = labels("time", "Translation time against size", "AIR instructions", "milliseconds");
    Some(chart::scatter(&labels, &thinned))
}
