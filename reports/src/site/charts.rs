//! The charts of a report.

use std::collections::{BTreeMap, BTreeSet};

use airdiff_case::{Row, Verdict};
use plotters::style::RGBColor;
use serde::Serialize;

use super::table::link;
use crate::Error;
use crate::chart::{self, Bar, Chart, Labels, PALETTE, Part};
use crate::figures::{Blocker, Class, Figures, Rate, Totals};
use crate::text::{counted, grouped};

/// The most bars in one chart, and the most points.
const BARS: usize = 24;
const POINTS: usize = 1500;

/// The charts of each part of the site. One that would have no data is left out.
#[derive(Serialize)]
pub(super) struct Charts {
    overview: Vec<Chart>,
    adoption: Vec<Chart>,
    rates: Vec<Chart>,
    measures: Vec<Chart>,
}

impl Charts {
    pub(super) fn draw(figures: &Figures<'_>, rows: &[Row]) -> Result<Self, Error> {
        let present =
            |charts: Vec<Option<Result<Chart, Error>>>| charts.into_iter().flatten().collect::<Result<_, _>>();
        let ulp = labels("ulp", "Float error", "largest distance from the interpreter's value, in ulp", "results");
        let coverage = labels("coverage", "Block coverage", "blocks that the best launch ran, %", "functions");
        let histogram = |labels, classes: &[Class]| (!classes.is_empty()).then(|| chart::columns(labels, classes));
        Ok(Self {
            overview: present(vec![verdicts(&figures.verdicts_by_corpus), trend(figures)])?,
            adoption: present(figures.adoption.iter().take(BARS).enumerate().map(|it| Some(adoption(it))).collect())?,
            rates: present(vec![
                rate("tier", &figures.mismatches_by_tier),
                rate("feature", &figures.mismatches_by_feature),
                rate("device", &figures.mismatches_by_device),
            ])?,
            measures: present(vec![
                histogram(&ulp, &figures.ulp),
                histogram(&coverage, &figures.coverage),
                time(rows),
                refusals(&figures.refusals),
            ])?,
        })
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
        Verdict::Match => PALETTE[0],
        Verdict::Close => PALETTE[1],
        Verdict::Mismatch => PALETTE[5],
        Verdict::Invalid => PALETTE[3],
        Verdict::Crash => RGBColor(0x7a, 0x1f, 0x1f),
        Verdict::Timeout => PALETTE[2],
        Verdict::Refused => RGBColor(0x66, 0x70, 0x85),
        Verdict::Inconclusive => RGBColor(0xc2, 0xc8, 0xd2),
    }
}

fn percent(part: u64, whole: u64) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

/// The end of a path, which is what tells corpora apart.
fn tail(name: &str) -> String {
    name.trim_end_matches('/').rsplit('/').next().unwrap_or(name).to_owned()
}

fn verdicts(by_corpus: &BTreeMap<&str, Totals>) -> Option<Result<Chart, Error>> {
    let occurs = |verdict: &&Verdict| by_corpus.values().any(|totals| totals[verdict] > 0);
    let legend: Vec<_> = Verdict::ALL.iter().filter(occurs).map(|&it| (it.name(), colour(it))).collect();
    let bar = |(corpus, totals): (&&str, &Totals)| {
        let all = totals.values().sum();
        let part = |(&verdict, &count): (&Verdict, &u64)| Part {
            value: percent(count, all),
            colour: colour(verdict),
            href: link(&[("corpus", corpus), ("verdict", verdict.name())]),
            tip: format!("{verdict}: {}", grouped(count)),
        };
        Bar { name: tail(corpus), parts: totals.iter().map(part).collect(), note: grouped(all) }
    };
    let bars: Vec<_> = by_corpus.iter().take(BARS).map(bar).collect();
    let labels = labels("verdicts", "Verdicts by corpus", "share of results, %", "corpus");
    (!bars.is_empty()).then(|| chart::bars(&labels, &legend, &bars))
}

fn trend(figures: &Figures<'_>) -> Option<Result<Chart, Error>> {
    let line = |name, like, counts: fn(Verdict) -> bool| {
        let sum = |totals: &Totals| totals.iter().filter(|it| counts(*it.0)).map(|it| *it.1 as f64).sum();
        (name, colour(like), figures.trend.iter().map(|step| sum(&step.verdicts)).collect())
    };
    let series = [
        line("inconclusive", Verdict::Inconclusive, |it| it == Verdict::Inconclusive),
        line("refused", Verdict::Refused, |it| it == Verdict::Refused),
        line("findings", Verdict::Mismatch, Verdict::is_finding),
    ];
    let steps: Vec<_> = figures.trend.iter().map(|step| step.run).collect();
    let labels = labels("trend", "Results that do not agree, across runs", "run", "results");
    (steps.len() > 1).then(|| chart::lines(&labels, &steps, &series))
}

type Places<'a> = BTreeMap<String, BTreeMap<&'a str, u64>>;

fn adoption((number, (axis, places)): (usize, (&&str, &Places<'_>))) -> Result<Chart, Error> {
    let choices: BTreeSet<&str> = places.values().flat_map(|choices| choices.keys().copied()).collect();
    let legend: Vec<_> = choices.into_iter().zip(PALETTE.into_iter().cycle()).take(BARS).collect();
    let bar = |(place, counts): (&String, &BTreeMap<&str, u64>)| {
        let all = counts.values().sum();
        let part = |&(choice, colour): &(&str, RGBColor)| {
            let count = counts.get(choice).copied().unwrap_or(0);
            let href = link(&[("tier", &format!("{axis}={choice}"))]);
            Part { value: percent(count, all), colour, href, tip: format!("{place}, {choice}: {}", grouped(count)) }
        };
        Bar { name: tail(place), parts: legend.iter().map(part).collect(), note: grouped(all) }
    };
    let bars: Vec<_> = places.iter().take(BARS).map(bar).collect();
    let title = format!("Planned choice for {axis}");
    chart::bars(
        &labels(&format!("adoption-{number}"), &title, "share of functions, %", "corpus, profile"),
        &legend,
        &bars,
    )
}

fn rate(key: &str, rates: &BTreeMap<String, Rate>) -> Option<Result<Chart, Error>> {
    let bar = |(name, rate): (&String, &Rate)| {
        let note = format!("{} of {}", grouped(rate.mismatches), grouped(rate.compared));
        let href = link(&[(key, name), ("verdict", "mismatch")]);
        let part = Part { value: percent(rate.mismatches, rate.compared), colour: PALETTE[5], href, tip: note.clone() };
        Bar { name: name.clone(), parts: vec![part], note }
    };
    let mut bars: Vec<_> = rates.iter().map(bar).collect();
    bars.sort_by(|a, b| b.parts[0].value.total_cmp(&a.parts[0].value));
    bars.truncate(BARS);
    let title = format!("Mismatch rate by {key}");
    let labels = labels(&format!("mismatches-by-{key}"), &title, "mismatches among compared results, %", key);
    (!bars.is_empty()).then(|| chart::bars(&labels, &[], &bars))
}

fn refusals(blockers: &[Blocker]) -> Option<Result<Chart, Error>> {
    let bar = |it: &Blocker| {
        let href = link(&[("verdict", "refused"), ("gist", &it.reason)]);
        let tip = format!("{}: {}", counted(it.functions, "function"), it.reason);
        let part = Part { value: it.functions as f64, colour: colour(Verdict::Refused), href, tip };
        Bar { name: it.reason.clone(), parts: vec![part], note: grouped(it.functions as u64) }
    };
    let bars: Vec<_> = blockers.iter().take(8).map(bar).collect();
    let labels = labels("refusals", "Refusals that block most", "functions", "reason");
    (!bars.is_empty()).then(|| chart::bars(&labels, &[], &bars))
}

fn time(rows: &[Row]) -> Option<Result<Chart, Error>> {
    let timed = rows.iter().filter_map(|row| row.instructions.zip(row.translate_micros));
    let mut points: Vec<_> = timed.map(|(size, micros)| (size.max(1) as f64, micros.max(1) as f64 / 1e3)).collect();
    // Thinning from the slowest down keeps the worst case in the picture.
    points.sort_by(|a, b| b.1.total_cmp(&a.1));
    let points: Vec<_> = points.iter().copied().step_by(points.len().div_ceil(POINTS).max(1)).collect();
    let labels = labels("time", "Translation time against module size", "AIR instructions", "milliseconds");
    (!points.is_empty()).then(|| chart::scatter(&labels, &points))
}
