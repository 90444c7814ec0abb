//! Draws charts as SVG. Each has a title and a label on both axes.
//!
//! A chart stretches to the width of its page while its text keeps its size, so that it can be read on a phone too.
//! Horizontal positions are therefore percentages, and vertical ones pixels. Text takes the page's colour.

mod bars;
mod canvas;
mod plots;
mod style;

pub(crate) use bars::{Bar, Part, bars};
pub(crate) use canvas::{Chart, Labels, LegendEntry, SIGNATURE};
pub(crate) use plots::{Point, Series, lines, scatter};
pub(crate) use style::{BLUE, Colour, choice_colour, verdict_colour};
