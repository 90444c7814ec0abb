//! Horizontal bars, whole or stacked.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::frame::{Area, Chart, Labels, LegendEntry, Link};
use super::style::{AXIS, CHARACTER_WIDTH, GRID, X_AXIS_HEIGHT, font, label, tick};
use crate::Error;

const NAME_LENGTH: usize = 36;
const ROW_HEIGHT: u32 = 26;
const BAR_HEIGHT: i32 = 18;
/// The label of the y axis stands upright, and needs this much however few bars there are.
const LEAST_HEIGHT: u32 = 70;
/// The room for that label.
const Y_LABEL_WIDTH: u32 = 34;
/// The space between a bar and the text on either side of it.
const GAP: i32 = 6;
/// One finding among a million results must still show.
const LEAST_PART_WIDTH: i32 = 3;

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

impl Bar {
    /// The sum of its parts.
    pub(crate) fn length(&self) -> f64 {
        self.parts.iter().map(|part| part.value).sum()
    }
}

pub(crate) fn bars(labels: &Labels<'_>, legend: &[LegendEntry<'_>], bars: &[Bar]) -> Result<Chart, Error> {
    let names: Vec<String> = bars.iter().map(|bar| label(&bar.name, NAME_LENGTH)).collect();
    // The letters of a name average six and a half pixels, which is less than the digits of a note.
    let left = Y_LABEL_WIDTH + 13 * most_characters(&names) / 2;
    let right = CHARACTER_WIDTH * most_characters(bars.iter().map(|bar| &bar.note));
    let height = (ROW_HEIGHT * bars.len() as u32).max(LEAST_HEIGHT) + X_AXIS_HEIGHT + 8;
    let longest = bars.iter().map(Bar::length).fold(0.0, f64::max);
    let x_end = if longest > 0.0 { longest } else { 1.0 };
    let rows = bars.len() as f64;

    Chart::draw(labels, height, legend, |area| {
        let mut chart = ChartBuilder::on(area)
            .x_label_area_size(X_AXIS_HEIGHT)
            .y_label_area_size(left)
            .margin_right(right)
            .build_cartesian_2d(0.0..x_end, 0.0..rows)?;
        chart
            .configure_mesh()
            .disable_y_mesh()
            .y_labels(0)
            .x_labels(6)
            .x_label_formatter(&|&value| tick(value))
            .max_light_lines(0)
            .bold_line_style(GRID)
            .axis_style(AXIS)
            .label_style(font())
            .x_desc(labels.x)
            .y_desc(labels.y)
            .draw()?;
        let mut links = Vec::new();
        for (row, (bar, name)) in bars.iter().zip(&names).enumerate() {
            // The y axis points up, and the first bar is at the top.
            let middle = rows - row as f64 - 0.5;
            links.extend(draw_bar(area, bar, name, |value| chart.backend_coord(&(value, middle)))?);
        }
        Ok(links)
    })
}

fn most_characters<'a>(texts: impl IntoIterator<Item = &'a String>) -> u32 {
    texts.into_iter().map(|text| text.chars().count() as u32).max().unwrap_or(0)
}

/// Draws a bar with its name and its note. `pixel_at` gives the middle of the bar at a value.
fn draw_bar(area: &Area<'_>, bar: &Bar, name: &str, pixel_at: impl Fn(f64) -> (i32, i32)) -> Result<Vec<Link>, Error> {
    // The pixels here and in links count from the corner of the picture, and the area takes them from its own.
    let (area_x, area_y) = area.get_base_pixel();
    let in_area = |x: i32, y: i32| (x - area_x, y - area_y);
    let (axis, middle) = pixel_at(0.0);
    let write = |text: &str, x: i32, anchor: HPos| {
        area.draw(&Text::new(text, in_area(x, middle), font().pos(Pos::new(anchor, VPos::Center))))
    };

    write(name, axis - GAP, HPos::Right)?;
    let top = middle - BAR_HEIGHT / 2;
    let mut links = Vec::new();
    let mut sum = 0.0;
    let mut start = axis + 1;
    for part in bar.parts.iter().filter(|part| part.value > 0.0) {
        sum += part.value;
        let (exact_end, _) = pixel_at(sum);
        let end = exact_end.max(start + LEAST_PART_WIDTH);
        area.draw(&Rectangle::new([in_area(start, top), in_area(end, top + BAR_HEIGHT)], part.colour.filled()))?;
        links.push(Link {
            x: start,
            y: top,
            width: end - start,
            height: BAR_HEIGHT,
            href: part.href.clone(),
            tip: part.tip.clone(),
        });
        start = end;
    }
    write(&bar.note, start + GAP, HPos::Left)?;
    Ok(links)
}
