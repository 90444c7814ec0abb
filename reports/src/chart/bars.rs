//! Horizontal bars, whole or stacked. Each part is a link to the results that it counts.

use std::ops::Range;

use super::canvas::{Anchor, Canvas, Chart, LINE, Labels, LegendEntry, NARROWEST_CHARACTERS};
use super::style::{Colour, round_ticks, tick};
use crate::text::{plain, shortened, xml};

const BAR_HEIGHT: f64 = 16.0;
/// The space below a bar.
const GAP: f64 = 6.0;
/// Names and notes of up to this many characters stand beside their bars, which then have this much of the width.
const SHORT_TEXT: usize = 7;
const BETWEEN_TEXTS: Range<f64> = 17.0..83.0;
/// The most characters of a name that stands above its bar.
const NAME_LENGTH: usize = 120;
/// One finding among a million results must still be wide enough to click.
const LEAST_PART_WIDTH: f64 = 2.0;

/// One row of the chart.
pub(crate) struct Bar {
    pub name: String,
    pub parts: Vec<Part>,
    /// What stands at the end of the bar's row.
    pub note: String,
}

/// A stretch of a bar.
pub(crate) struct Part {
    pub value: f64,
    pub colour: Colour,
    /// How many results the page at `href` has.
    pub count: u64,
    pub href: String,
    pub tip: String,
}

impl Bar {
    /// The sum of its parts.
    pub(crate) fn length(&self) -> f64 {
        self.parts.iter().map(|part| part.value).sum()
    }
}

pub(crate) fn bars(labels: &Labels<'_>, legend: &[LegendEntry<'_>], bars: &[Bar]) -> Chart {
    let is_short = |text: &String| text.chars().count() <= SHORT_TEXT;
    let has_texts_beside = bars.iter().all(|bar| is_short(&bar.name) && is_short(&bar.note));
    let span = if has_texts_beside { BETWEEN_TEXTS } else { 0.0..100.0 };
    // Shares that add up to 100 may exceed it by a rounding error.
    let ticks = round_ticks(bars.iter().map(|bar| bar.length() - 1e-9).fold(0.0, f64::max));
    let scale = (span.end - span.start) / ticks.last().unwrap_or(&1.0);

    let mut canvas = Canvas::new(labels, legend);
    for bar in bars {
        let note_room = bar.note.chars().count() + 2;
        let lines = wrapped(&shortened(&plain(&bar.name), NAME_LENGTH), NARROWEST_CHARACTERS.saturating_sub(note_room));
        canvas.text(100.0, canvas.top + LINE / 2.0, Anchor::End, &bar.note);
        for line in lines {
            canvas.text(0.0, canvas.top + LINE / 2.0, Anchor::Start, &line);
            canvas.top += if has_texts_beside { 0.0 } else { LINE };
        }
        draw_parts(&mut canvas, bar, &span, scale);
        canvas.top += BAR_HEIGHT + GAP;
    }
    canvas.grid_line([span.start, canvas.top], [span.end, canvas.top]);
    let ticks: Vec<_> = ticks.into_iter().map(|value| (span.start + value * scale, tick(value))).collect();
    for &(x, _) in &ticks {
        canvas.grid_line([x, canvas.top - 3.0], [x, canvas.top + 3.0]);
    }
    canvas.finish(ticks)
}

fn draw_parts(canvas: &mut Canvas<'_>, bar: &Bar, span: &Range<f64>, scale: f64) {
    let top = canvas.top + 1.0;
    let rectangle = |x: f64, width: f64| format!(r#"x="{x:.2}%" y="{top}" width="{width:.2}%" height="{BAR_HEIGHT}""#);
    let room = span.end - span.start;
    canvas.add(format!(r#"<rect {} opacity="0.06"/>"#, rectangle(span.start, room)));

    let parts = || bar.parts.iter().filter(|part| part.count > 0);
    let wanted = |part: &Part| (part.value * scale).max(LEAST_PART_WIDTH);
    let squeeze = (room / parts().map(wanted).sum::<f64>()).min(1.0);
    let mut x = span.start;
    for part @ Part { colour, count, href, tip, .. } in parts() {
        let width = wanted(part) * squeeze;
        let shape = format!(r#"<rect {} fill="{colour}"><title>{}</title></rect>"#, rectangle(x, width), xml(tip));
        canvas.add(format!(r#"<a href="{}" data-count="{count}">{shape}</a>"#, xml(href)));
        x += width;
    }
}

/// The text on lines of at most `width` characters. Only a word that is longer than a line is broken.
fn wrapped(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<Vec<char>> = vec![Vec::new()];
    for word in text.split_inclusive([' ', '/']) {
        for piece in Vec::from_iter(word.chars()).chunks(width.max(SHORT_TEXT)) {
            match lines.last_mut().filter(|line| line.is_empty() || line.len() + piece.len() <= width) {
                Some(line) => line.extend(piece),
                None => lines.push(piece.to_vec()),
            }
        }
    }
    lines.into_iter().map(String::from_iter).collect()
}
