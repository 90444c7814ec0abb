//! Draws charts as SVG. Each has a title and a label on both axes. All lengths are in pixels.

mod bars;
mod frame;
mod plots;
mod style;

pub(crate) use bars::{Bar, Part, bars};
pub(crate) use frame::{Chart, Labels, LegendEntry};
pub(crate) use plots::{Point, Series, columns, lines, scatter};
pub(crate) use style::{BLUE, ORANGE, PALETTE, PURPLE, SKY_BLUE, VERMILION};
