//! Horizontal bars, whole or stacked.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{AXIS, Chart, FAINT, Labels, Link, font, label, tick};
use crate::Error;

/// One row of the chart.
pub(crate) struct Bar {
    pub name: String,
    pub parts: Vec<Part>,
    /// What stands after the bar.
    pub note: String,
}

/// A stretch of a bar.
pub(crate) struct Part {
    pub value: f64,
    pub colour: RGBColor,
    pub href: String,
    pub tip: String,
}

pub(crate) fn bars(labels: &Labels<'_>, legend: &[(&str, RGBColor)], bars: &[Bar]) -> Result<Chart, Error> {
    let names: Vec<String> = bars.iter().map(|bar| label(&bar.name, 36)).collect();
    let widest =
        |lengths: &mut dyn Iterator<Item = &String>| lengths.map(|it| it.chars().count() as u32).max().unwrap_or(0);
    let (left, right) = (13 * widest(&mut names.iter()) / 2 + 34, 7 * widest(&mut bars.iter().map(|bar| &bar.note)));
    let longest = bars.iter().map(|bar| bar.parts.iter().map(|part| part.value).sum()).fold(0.0, f64::max);
    let rows = bars.len() as f64;
    Chart::draw(labels, (26 * bars.len() as u32).max(70) + 50, legend, |area| {
        let mut chart = ChartBuilder::on(area)
            .x_label_area_size(42)
            .y_label_area_size(left)
            .margin_right(right)
            .build_cartesian_2d(0.0..if longest > 0.0 { longest } else { 1.0 }, 0.0..rows)?;
        chart
            .configure_mesh()
            .disable_y_mesh()
            .y_labels(0)
            .x_labels(6)
            .x_label_formatter(&|&value| tick(value))
            .max_light_lines(0)
            .bold_line_style(FAINT)
            .axis_style(AXIS)
            .label_style(font())
            .x_desc(labels.x)
            .y_desc(labels.y)
            .draw()?;
        let (mut links, origin) = (Vec::new(), area.get_base_pixel());
        let write = |text: &str, (x, y): (i32, i32), side| {
            area.draw(&Text::new(text, (x - origin.0, y - origin.1), font().pos(Pos::new(side, VPos::Center))))
        };
        for (row, (bar, name)) in bars.iter().zip(&names).enumerate() {
            let middle = rows - row as f64 - 0.5;
            let (x, y) = chart.backend_coord(&(0.0, middle));
            write(name, (x - 6, y), HPos::Right)?;
            let (mut sum, mut start) = (0.0, x + 1);
            for part in bar.parts.iter().filter(|part| part.value > 0.0) {
                sum += part.value;
                // One finding among a million results must still show.
                let end = chart.backend_coord(&(sum, middle)).0.max(start + 3);
                let corners = [(start - origin.0, y - 9 - origin.1), (end - origin.0, y + 9 - origin.1)];
                area.draw(&Rectangle::new(corners, part.colour.filled()))?;
                links.push(Link {
                    from: (start, y - 9),
                    to: (end, y + 9),
                    href: part.href.clone(),
                    tip: part.tip.clone(),
                });
                start = end;
            }
            write(&bar.note, (start + 6, y), HPos::Left)?;
        }
        Ok(links)
    })
}
