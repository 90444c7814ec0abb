//! Scatter plots and lines.

use std::ops::{Range, RangeInclusive};

use super::canvas::{Anchor, Canvas, Chart, Labels, LegendEntry};
use super::style::{BLUE, round_ticks, tick};
use crate::text::{plain, shortened, xml};

const HEIGHT: f64 = 170.0;
/// The part of the width that a plot takes. The ticks of its y axis stand before it.
const SPAN: Range<f64> = 14.0..98.0;
/// The most named steps on the x axis of a line chart, and the most characters of a name.
const STEP_TICKS: usize = 3;
const STEP_LENGTH: usize = 12;

/// A point of a scatter plot.
#[derive(Clone, Copy)]
pub(crate) struct Point {
    pub x: f64,
    pub y: f64,
}

/// A line, with a value for each step.
pub(crate) struct Series<'a> {
    pub legend: LegendEntry<'a>,
    pub values: Vec<f64>,
}

/// The area of a plot, in which both coordinates go from 0 to 1.
struct Area {
    bottom: f64,
}

impl Area {
    /// Takes its room on the canvas, and draws the y axis with a tick at each of these heights.
    fn new(canvas: &mut Canvas<'_>, ticks: impl Iterator<Item = (f64, f64)>) -> Self {
        canvas.top += HEIGHT + 10.0;
        let area = Self { bottom: canvas.top };
        // The lowest tick reaches below the plot.
        canvas.top += 6.0;
        for (height, value) in ticks {
            let start @ [x, y] = area.at(0.0, height);
            canvas.grid_line(start, area.at(1.0, height));
            canvas.text(x - 1.5, y, Anchor::End, &tick(value));
        }
        area
    }

    fn at(&self, x: f64, y: f64) -> [f64; 2] {
        [SPAN.start + x * (SPAN.end - SPAN.start), self.bottom - y * HEIGHT]
    }
}

/// Points on logarithmic axes. Every coordinate is above zero.
pub(crate) fn scatter(labels: &Labels<'_>, points: &[Point]) -> Chart {
    let x_decades = decades(points.iter().map(|point| point.x));
    let y_decades = decades(points.iter().map(|point| point.y));
    let share = |decades: &RangeInclusive<i32>, value: f64| {
        (value.log10() - f64::from(*decades.start())) / f64::from(decades.end() - decades.start())
    };
    let powers = |decades: &RangeInclusive<i32>| decades.clone().map(|exponent| 10f64.powi(exponent));

    let mut canvas = Canvas::new(labels, &[]);
    let area = Area::new(&mut canvas, powers(&y_decades).map(|value| (share(&y_decades, value), value)));
    canvas.add(format!(r#"<g fill="{BLUE}" fill-opacity="0.6">"#));
    for point in points {
        let [x, y] = area.at(share(&x_decades, point.x), share(&y_decades, point.y));
        canvas.add(format!(r#"<circle cx="{x:.2}%" cy="{y:.1}" r="2.5"/>"#));
    }
    canvas.add("</g>");
    canvas.finish(powers(&x_decades).map(|value| (area.at(share(&x_decades, value), 0.0)[0], tick(value))))
}

/// The exponents of two different powers of ten between which all the values lie.
fn decades(values: impl Iterator<Item = f64> + Clone) -> RangeInclusive<i32> {
    let exponents = values.map(f64::log10);
    let low = exponents.clone().fold(f64::MAX, f64::min).floor();
    let high = exponents.fold(low + 1.0, f64::max).ceil();
    low as i32..=high as i32
}

/// A line for each series, over named steps.
pub(crate) fn lines(labels: &Labels<'_>, steps: &[&str], series: &[Series<'_>]) -> Chart {
    let ticks = round_ticks(series.iter().flat_map(|line| &line.values).copied().fold(0.0, f64::max));
    let highest = ticks.last().copied().unwrap_or(1.0);
    let last_step = steps.len().saturating_sub(1).max(1);
    let legend: Vec<_> = series.iter().map(|line| line.legend).collect();

    let mut canvas = Canvas::new(labels, &legend);
    let area = Area::new(&mut canvas, ticks.iter().map(|&value| (value / highest, value)));
    let at = |step: usize, value: f64| area.at(step as f64 / last_step as f64, value / highest);
    for Series { legend: LegendEntry { name, colour }, values } in series {
        for (step, (&value, run)) in values.iter().zip(steps).enumerate() {
            let point @ [x, y] = at(step, value);
            if let Some(&next) = values.get(step + 1) {
                canvas.line(point, at(step + 1, next), &format!(r#"stroke="{colour}" stroke-width="2""#));
            }
            let tip = xml(&format!("{run}: {value} {name}"));
            canvas.add(format!(
                r#"<circle cx="{x:.2}%" cy="{y:.1}" r="4" fill="{colour}"><title>{tip}</title></circle>"#
            ));
        }
    }
    // The names count back from the last step, so that it always has one.
    let named = steps.iter().enumerate().rev().step_by(last_step.div_ceil(STEP_TICKS - 1));
    canvas.finish(named.map(|(step, name)| (at(step, 0.0)[0], shortened(&plain(name), STEP_LENGTH))))
}
