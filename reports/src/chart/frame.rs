//! What every chart has around its plot: the title and the legend.

use plotters::coord::Shift;
use plotters::prelude::*;
use serde::Serialize;

use super::style::{CHARACTER_WIDTH, INK, font, label};
use crate::Error;

const WIDTH: u32 = 560;
/// Where the title and the legend start, from the left.
const INDENT: i32 = 16;
const TITLE_TOP: i32 = 14;
const TITLE_LENGTH: usize = 60;
/// Where the plot starts if there is no legend.
const TITLE_BOTTOM: u32 = 38;
const LEGEND_TOP: i32 = 40;
const LEGEND_LINE_HEIGHT: i32 = 18;
const LEGEND_NAME_LENGTH: usize = 24;
/// The side of the coloured square of an entry.
const SWATCH: i32 = 10;

pub(super) type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

/// What a chart is called, and what its axes show.
pub(crate) struct Labels<'a> {
    /// The name of its file, without the extension.
    pub file: String,
    pub title: &'a str,
    pub x: &'a str,
    pub y: &'a str,
}

/// What a colour stands for.
#[derive(Clone, Copy)]
pub(crate) struct LegendEntry<'a> {
    pub name: &'a str,
    pub colour: RGBColor,
}

/// A drawn chart.
#[derive(Debug, Serialize)]
pub(crate) struct Chart {
    pub file: String,
    /// The document, without its closing tag, so that a page can add the links.
    open_svg: String,
    links: Vec<Link>,
}

/// A rectangle of a chart that leads to the results behind it.
#[derive(Debug, Serialize)]
pub(super) struct Link {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
    pub href: String,
    pub tip: String,
}

/// An entry of the legend at its place.
struct PlacedEntry {
    x: i32,
    y: i32,
    name: String,
    colour: RGBColor,
}

impl Chart {
    /// The chart as a file of its own.
    pub(crate) fn svg(&self) -> String {
        format!("{}</svg>\n", self.open_svg)
    }

    /// Draws the title and the legend, and leaves an area of this height below them to `plot`.
    pub(super) fn draw(
        labels: &Labels<'_>,
        height: u32,
        legend: &[LegendEntry<'_>],
        plot: impl FnOnce(&Area<'_>) -> Result<Vec<Link>, Error>,
    ) -> Result<Self, Error> {
        let legend = place(legend);
        let plot_top = legend.last().map_or(TITLE_BOTTOM, |last| (last.y + 2 * SWATCH) as u32);
        let mut svg = String::new();
        // The backend borrows the string until this block ends.
        let links = {
            let root = SVGBackend::with_string(&mut svg, (WIDTH, plot_top + height)).into_drawing_area();
            root.fill(&WHITE)?;
            let bold = ("sans-serif", 19, FontStyle::Bold).into_font().color(&INK);
            root.draw(&Text::new(label(labels.title, TITLE_LENGTH), (INDENT, TITLE_TOP), bold))?;
            for PlacedEntry { x, y, name, colour } in legend {
                root.draw(&Rectangle::new([(x, y), (x + SWATCH, y + SWATCH)], colour.filled()))?;
                root.draw(&Text::new(name, (x + SWATCH + SWATCH / 2, y), font()))?;
            }
            let links = plot(&root.margin(plot_top, 6, 8, 24))?;
            root.present()?;
            links
        };
        let open_svg = svg.trim_end().trim_end_matches("</svg>").to_owned();
        Ok(Self { file: labels.file.clone(), open_svg, links })
    }
}

/// Sets the entries of a legend side by side, on as many lines as they take.
fn place(legend: &[LegendEntry<'_>]) -> Vec<PlacedEntry> {
    let mut placed = Vec::new();
    let mut x = INDENT;
    let mut y = LEGEND_TOP;
    for &LegendEntry { name, colour } in legend {
        let name = label(name, LEGEND_NAME_LENGTH);
        let width = 3 * SWATCH + CHARACTER_WIDTH as i32 * name.chars().count() as i32;
        if x + width > WIDTH as i32 {
            x = INDENT;
            y += LEGEND_LINE_HEIGHT;
        }
        placed.push(PlacedEntry { x, y, name, colour });
        x += width;
    }
    placed
}
