//! Draws charts as SVG. Each has a title and a label on both axes.

mod bars;
mod plots;

use plotters::coord::Shift;
use plotters::prelude::*;
use serde::Serialize;

pub(crate) use bars::{Bar, Part, bars};
pub(crate) use plots::{columns, lines, scatter};

use crate::Error;
use crate::text::{plain, shortened};

const WIDTH: u32 = 560;
const INK: RGBColor = RGBColor(0x1c, 0x24, 0x30);
const FAINT: RGBColor = RGBColor(0xe4, 0xe7, 0xec);
const AXIS: RGBColor = RGBColor(0x98, 0xa2, 0xb3);

/// Okabe and Ito's colours, which stay apart for colour-blind readers.
pub(crate) const PALETTE: [RGBColor; 6] = [
    RGBColor(0x00, 0x72, 0xb2),
    RGBColor(0x56, 0xb4, 0xe9),
    RGBColor(0xe6, 0x9f, 0x00),
    RGBColor(0xcc, 0x79, 0xa7),
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0xd5, 0x5e, 0x00),
];

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

/// What a chart is called, and what its axes show.
pub(crate) struct Labels<'a> {
    /// The name of its file, without the extension.
    pub file: String,
    pub title: &'a str,
    pub x: &'a str,
    pub y: &'a str,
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
struct Link {
    from: (i32, i32),
    to: (i32, i32),
    href: String,
    tip: String,
}

impl Chart {
    /// The chart as a file of its own.
    pub(crate) fn svg(&self) -> String {
        format!("{}</svg>\n", self.open_svg)
    }

    /// Draws the title and the legend, and leaves the rest to `plot`.
    fn draw(
        labels: &Labels<'_>,
        height: u32,
        legend: &[(&str, RGBColor)],
        plot: impl FnOnce(&Area<'_>) -> Result<Vec<Link>, Error>,
    ) -> Result<Self, Error> {
        let (mut x, mut y, mut keys) = (16, 40, Vec::new());
        for (name, colour) in legend {
            let name = label(name, 24);
            let width = 30 + 7 * name.chars().count() as i32;
            if x + width > WIDTH as i32 {
                (x, y) = (16, y + 18);
            }
            keys.push((x, y, name, colour));
            x += width;
        }
        let head = if keys.is_empty() { 38 } else { y as u32 + 20 };
        let mut svg = String::new();
        let links = {
            let root = SVGBackend::with_string(&mut svg, (WIDTH, head + height)).into_drawing_area();
            root.fill(&WHITE)?;
            let bold = ("sans-serif", 19, FontStyle::Bold).into_font().color(&INK);
            root.draw(&Text::new(label(labels.title, 60), (16, 14), bold))?;
            for (x, y, name, colour) in keys {
                root.draw(&Rectangle::new([(x, y), (x + 10, y + 10)], colour.filled()))?;
                root.draw(&Text::new(name, (x + 15, y), font()))?;
            }
            let links = plot(&root.margin(head, 6, 8, 24))?;
            root.present()?;
            links
        };
        let open_svg = svg.trim_end().trim_end_matches("</svg>").to_owned();
        Ok(Self { file: labels.file.clone(), open_svg, links })
    }
}

fn font() -> TextStyle<'static> {
    ("sans-serif", 15).into_font().color(&INK)
}

/// Text that XML can hold. plotters escapes the markup in it.
fn label(text: &str, limit: usize) -> String {
    shortened(&plain(text), limit)
}

/// A number on an axis, without needless digits.
fn tick(value: f64) -> String {
    match value {
        1e6.. => format!("{}M", tick(value / 1e6)),
        1e4.. => format!("{}k", tick(value / 1e3)),
        _ => format!("{}", (value * 1000.0).round() / 1000.0),
    }
}

/// A tick on an axis of counts, where a fraction means nothing.
fn whole_tick(value: f64) -> String {
    if value.fract() == 0.0 { tick(value) } else { String::new() }
}
