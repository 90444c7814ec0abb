//! Histograms, scatter plots and lines.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{AXIS, Chart, FAINT, Labels, PALETTE, font, label, tick, whole_tick};
use crate::Error;
use crate::figures::Class;
use crate::text::grouped;

const HEIGHT: u32 = 250;

/// Draws the grid and both axes. The type of the mesh differs with that of the coordinates.
macro_rules! mesh {
    ($chart:expr, $labels:expr, $x_count:expr, $x:expr, $y:expr) => {
        $chart
            .configure_mesh()
            .disable_x_mesh()
            .max_light_lines(0)
            .bold_line_style(FAINT)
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

/// The name at a whole position of an axis of categories.
fn category(names: &[String], at: f64) -> String {
    names.get(at.round() as usize).filter(|_| (at - at.round()).abs() < 0.01).cloned().unwrap_or_default()
}

pub(crate) fn columns(labels: &Labels<'_>, classes: &[Class]) -> Result<Chart, Error> {
    let names: Vec<String> = classes.iter().map(|class| class.label.clone()).collect();
    let tallest = classes.iter().map(|class| class.count).max().unwrap_or(0).max(1) as f64;
    Chart::draw(labels, HEIGHT, &[], |area| {
        let mut chart = ChartBuilder::on(area)
            .x_label_area_size(42)
            .y_label_area_size(60)
            .build_cartesian_2d(-0.5..names.len() as f64 - 0.5, 0.0..tallest * 1.12)?;
        mesh!(chart, labels, names.len() + 1, &|&at| category(&names, at), &|&count| whole_tick(count))?;
        for (at, class) in classes.iter().enumerate().filter(|(_, class)| class.count > 0) {
            let (x, y) = (at as f64, class.count as f64);
            chart.draw_series([Rectangle::new([(x - 0.4, 0.0), (x + 0.4, y)], PALETTE[0].filled())])?;
            let above = font().pos(Pos::new(HPos::Center, VPos::Bottom));
            chart.draw_series([Text::new(grouped(class.count), (x, y + tallest * 0.01), above)])?;
        }
        Ok(Vec::new())
    })
}

/// Points on logarithmic axes. Every coordinate is above zero.
pub(crate) fn scatter(labels: &Labels<'_>, points: &[(f64, f64)]) -> Result<Chart, Error> {
    let decades = |part: fn(&(f64, f64)) -> f64| {
        let logs = || points.iter().map(|point| part(point).log10());
        let low = logs().fold(f64::MAX, f64::min).floor();
        10f64.powf(low)..10f64.powf(logs().fold(low + 1.0, f64::max).ceil())
    };
    Chart::draw(labels, HEIGHT, &[], |area| {
        let mut chart = ChartBuilder::on(area)
            .margin_top(6)
            .x_label_area_size(42)
            .y_label_area_size(60)
            .build_cartesian_2d(decades(|it| it.0).log_scale(), decades(|it| it.1).log_scale())?;
        mesh!(chart, labels, 6, &|&value| tick(value), &|&value| tick(value))?;
        chart.draw_series(points.iter().map(|&point| Circle::new(point, 2, PALETTE[0].mix(0.45).filled())))?;
        Ok(Vec::new())
    })
}

/// A line for each series, over named steps.
pub(crate) fn lines(
    labels: &Labels<'_>,
    steps: &[&str],
    series: &[(&str, RGBColor, Vec<f64>)],
) -> Result<Chart, Error> {
    let ticks = steps.len().min(7);
    let names: Vec<String> = steps.iter().map(|step| label(step, 66 / ticks.max(1))).collect();
    let highest = series.iter().flat_map(|it| &it.2).fold(1.0, |a: f64, &b| a.max(b));
    let legend: Vec<_> = series.iter().map(|it| (it.0, it.1)).collect();
    Chart::draw(labels, HEIGHT - 50, &legend, |area| {
        let mut chart = ChartBuilder::on(area)
            .x_label_area_size(42)
            .y_label_area_size(60)
            .build_cartesian_2d(-0.4..names.len() as f64 - 0.6, 0.0..highest * 1.1)?;
        mesh!(chart, labels, ticks + 1, &|&at| category(&names, at), &|&count| whole_tick(count))?;
        for (_, colour, values) in series {
            let points = values.iter().enumerate().map(|(at, &value)| (at as f64, value));
            chart.draw_series(LineSeries::new(points, colour.filled().stroke_width(2)).point_size(3))?;
        }
        Ok(Vec::new())
    })
}
