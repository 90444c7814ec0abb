//! The elements of a chart, and what every chart has around its plot: the title, the legend and the axes' labels.

use serde::Serialize;

use super::style::Colour;
use crate::text::{shortened, xml};

/// How every chart starts.
pub(crate) const SIGNATURE: &str = r#"<svg class="airdiff-chart" "#;
/// The height of a line of text.
pub(super) const LINE: f64 = 18.0;
/// The characters that fit across the narrowest page. Only the browser knows the font, so text cannot be measured.
pub(super) const NARROWEST_CHARACTERS: usize = 44;
const CHARACTER_WIDTH: usize = 7;
/// The side of the coloured square of a legend's entry, and the characters that it takes with the space around it.
const SWATCH: f64 = 10.0;
const SWATCH_CHARACTERS: usize = 4;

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
    pub colour: Colour,
}

/// A drawn chart.
#[derive(Debug, Serialize)]
pub(crate) struct Chart {
    pub file: String,
    /// The document, for a page at the top of the report.
    svg: String,
}

impl Chart {
    /// The chart as a file of its own, in a folder of the report.
    pub(crate) fn standalone(&self) -> String {
        // No text has quotes or brackets, since all is escaped.
        self.svg.replace("<a href=\"", "<a href=\"../")
    }
}

/// Which end of a text is at its position.
#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

/// A chart that is being drawn, from the top down.
pub(super) struct Canvas<'a> {
    labels: &'a Labels<'a>,
    elements: String,
    /// Where the room that is still free begins.
    pub top: f64,
}

impl<'a> Canvas<'a> {
    /// Starts with the title, the legend and the label of the y axis.
    pub fn new(labels: &'a Labels<'a>, legend: &[LegendEntry<'_>]) -> Self {
        let mut canvas = Self { labels, elements: String::new(), top: LINE + 8.0 };
        canvas.add(format!(r#"<text y="16" font-size="15" font-weight="bold">{}</text>"#, xml(labels.title)));
        canvas.legend(legend);
        canvas.axis_label(0.0, Anchor::Start, labels.y);
        canvas
    }

    /// Sets the entries side by side, on as many lines as they take on the narrowest page.
    fn legend(&mut self, legend: &[LegendEntry<'_>]) {
        let mut used = 0;
        for LegendEntry { name, colour } in legend {
            let name = shortened(name, NARROWEST_CHARACTERS - SWATCH_CHARACTERS);
            let characters = SWATCH_CHARACTERS + name.chars().count();
            if used + characters > NARROWEST_CHARACTERS + SWATCH_CHARACTERS {
                used = 0;
                self.top += LINE;
            }
            let x = (used * CHARACTER_WIDTH) as f64;
            let y = self.top + 3.0;
            self.add(format!(r#"<rect x="{x}" y="{y}" width="{SWATCH}" height="{SWATCH}" fill="{colour}"/>"#));
            self.add(format!(r#"<text x="{}" y="{}">{}</text>"#, x + 1.4 * SWATCH, y + SWATCH, xml(&name)));
            used += characters;
        }
        if !legend.is_empty() {
            self.top += LINE + 4.0;
        }
    }

    fn axis_label(&mut self, x: f64, anchor: Anchor, label: &str) {
        self.add(r#"<g opacity="0.75" font-style="italic">"#);
        self.text(x, self.top + LINE / 2.0, anchor, label);
        self.add("</g>");
        self.top += LINE + 2.0;
    }

    /// Appends an element that is already escaped.
    pub fn add(&mut self, element: impl AsRef<str>) {
        self.elements += element.as_ref();
        self.elements.push('\n');
    }

    /// Writes a line of text whose middle is at `y`.
    pub fn text(&mut self, x: f64, y: f64, anchor: Anchor, text: &str) {
        let anchor = match anchor {
            Anchor::Start => "start",
            Anchor::Middle => "middle",
            Anchor::End => "end",
        };
        self.add(format!(r#"<text x="{x:.2}%" y="{:.1}" text-anchor="{anchor}">{}</text>"#, y + 4.5, xml(text)));
    }

    /// Draws a line with these attributes.
    pub fn line(&mut self, [x1, y1]: [f64; 2], [x2, y2]: [f64; 2], style: &str) {
        self.add(format!(r#"<line x1="{x1:.2}%" y1="{y1:.1}" x2="{x2:.2}%" y2="{y2:.1}" {style}/>"#));
    }

    pub fn grid_line(&mut self, from: [f64; 2], to: [f64; 2]) {
        self.line(from, to, r#"stroke="currentColor" stroke-opacity="0.18""#);
    }

    /// Ends with the ticks and the label of the x axis. A tick at either edge keeps its text inside.
    pub fn finish(mut self, ticks: impl IntoIterator<Item = (f64, String)>) -> Chart {
        for (x, text) in ticks {
            let anchor = match x {
                ..5.0 => Anchor::Start,
                95.0.. => Anchor::End,
                _ => Anchor::Middle,
            };
            self.text(x, self.top + LINE / 2.0 + 2.0, anchor, &text);
        }
        self.top += LINE + 4.0;
        self.axis_label(50.0, Anchor::Middle, self.labels.x);
        let Self { labels, elements, top } = self;
        let style = r#"font-family="sans-serif" font-size="13" fill="currentColor""#;
        let root = format!(r#"{SIGNATURE}xmlns="http://www.w3.org/2000/svg" width="560" height="{top}" {style}>"#);
        Chart { file: labels.file.clone(), svg: format!("{root}\n{elements}</svg>\n") }
    }
}
