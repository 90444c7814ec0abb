//! Histograms, scatter plots and lines.

use std::ops::Range;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::frame::{Chart, Labels, LegendEntry};
use super::style::{AXIS, BLUE, GRID, X_AXIS_HEIGHT, font, label, tick, whole_tick};
use crate::Error;
use crate::figures::Class;
use crate::text::grouped;

const HEIGHT: u32 = 250;
const LINES_HEIGHT: u32 = 200;
/// The room on the left of a plot for the ticks and the label of its y axis.
const Y_AXIS_WIDTH: u32 = 60;
/// The most named steps on the x axis of a line chart, and the characters that their names share.
const STEP_TICKS: usize = 7;
const STEP_CHARACTERS: usize = 66;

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

/// Draws the grid and both axes. It is a macro, since the type of the mesh differs with that of the coordinates.
macro_rules! mesh {
    ($chart:expr, $labels:expr, $x_count:expr, $x:expr, $y:expr) => {
        $chart
            .configure_mesh()
            .disable_x_mesh()
            .max_light_lines(0)
            .bold_line_style(GRID)
            .axis_style(AXIS)
            .label_style(font())
            .x_labels($x_count)
            .y_labels(6)
            .x_label_formatter($x)
            .y_label_formatter($y)
            .x_desc($labels.x)
            .y_desc($labels.y)
            .draw()
    };
}

/// The name at a whole position of an axis of categories. A tick between two categories has none.
fn category(names: &[String], at: f64) -> String {
    let is_whole = (at - at.round()).abs() < 0.01;
    match names.get(at.round() as usize) {
        Some(name) if is_whole => name.clone(),
        _ => String::new(),
    }
}

/// A histogram, with the count above each column.
pub(crate) fn columns(labels: &Labels<'_>, classes: &[Class]) -> Result<Chart, Error> {
    let names: Vec<String> = classes.iter().map(|class| class.label.clone()).collect();
    let tallest = classes.iter().map(|class| class.count).fold(1, u64::max) as f64;
    Chart::draw(labels, HEIGHT, &[], |area| {
        // Each column is centred on a whole number, and the tallest leaves room for its count.
        let mut chart = ChartBuilder::on(area)
            .x_label_area_size(X_AXIS_HEIGHT)
            .y_label_area_size(Y_AXIS_WIDTH)
            .build_cartesian_2d(-0.5..names.len() as f64 - 0.5, 0.0..tallest * 1.12)?;
        mesh!(chart, labels, names.len() + 1, &|&at| category(&names, at), &|&count| whole_tick(count))?;
        for (position, class) in classes.iter().enumerate().filter(|(_, class)| class.count > 0) {
            let x = position as f64;
            let y = class.count as f64;
            chart.draw_series([Rectangle::new([(x - 0.4, 0.0), (x + 0.4, y)], BLUE.filled())])?;
            let above = font().pos(Pos::new(HPos::Center, VPos::Bottom));
            chart.draw_series([Text::new(grouped(class.count), (x, y + tallest * 0.01), above)])?;
        }
        Ok(Vec::new())
    })
}

/// Points on logarithmic axes. Every coordinate is above zero.
pub(crate) fn scatter(labels: &Labels<'_>, points: &[Point]) -> Result<Chart, Error> {
    let x_range = decades(points.iter().map(|point| point.x));
    let y_range = decades(points.iter().map(|point| point.y));
    Chart::draw(labels, HEIGHT, &[], |area| {
        let mut chart = ChartBuilder::on(area)
            .margin_top(6)
            .x_label_area_size(X_AXIS_HEIGHT)
            .y_label_area_size(Y_AXIS_WIDTH)
            .build_cartesian_2d(x_range.log_scale(), y_range.log_scale())?;
        mesh!(chart, labels, 6, &|&value| tick(value), &|&value| tick(value))?;
        chart.draw_series(points.iter().map(|&Point { x, y }| Circle::new((x, y), 2, BLUE.mix(0.45).filled())))?;
        Ok(Vec::new())
    })
}

/// The range between two different powers of ten that holds all the values.
fn decades(values: impl Iterator<Item = f64> + Clone) -> Range<f64> {
    let exponents = values.map(f64::log10);
    let low = exponents.clone().fold(f64::MAX, f64::min).floor();
    let high = exponents.fold(low + 1.0, f64::max).ceil();
    10f64.powf(low)..10f64.powf(high)
}

/// A line for each series, over named steps.
pub(crate) fn lines(labels: &Labels<'_>, steps: &[&str], series: &[Series<'_>]) -> Result<Chart, Error> {
    let ticks = steps.len().min(STEP_TICKS);
    let names: Vec<String> = steps.iter().map(|step| label(step, STEP_CHARACTERS / ticks.max(1))).collect();
    let highest = series.iter().flat_map(|line| &line.values).copied().fold(1.0, f64::max);
    let legend: Vec<_> = series.iter().map(|line| line.legend).collect();
    Chart::draw(labels, LINES_HEIGHT, &legend, |area| {
        let mut chart = ChartBuilder::on(area)
            .x_label_area_size(X_AXIS_HEIGHT)
            .y_label_area_size(Y_AXIS_WIDTH)
            .build_cartesian_2d(-0.4..names.len() as f64 - 0.6, 0.0..highest * 1.1)?;
        mesh!(chart, labels, ticks + 1, &|&at| category(&names, at), &|&count| whole_tick(count))?;
        for Series { legend, values } in series {
            let points = values.iter().enumerate().map(|(step, &value)| (step as f64, value));
            chart.draw_series(LineSeries::new(points, legend.colour.filled().stroke_width(2)).point_size(3))?;
        }
        Ok(Vec::new())
    })
}
