//! The colours, the font and the number format that all charts share.

use plotters::prelude::*;

use crate::text::{plain, shortened};

pub(super) const INK: RGBColor = RGBColor(0x1c, 0x24, 0x30);
pub(super) const GRID: RGBColor = RGBColor(0xe4, 0xe7, 0xec);
pub(super) const AXIS: RGBColor = RGBColor(0x98, 0xa2, 0xb3);

pub(crate) const BLUE: RGBColor = RGBColor(0x00, 0x72, 0xb2);
pub(crate) const SKY_BLUE: RGBColor = RGBColor(0x56, 0xb4, 0xe9);
pub(crate) const ORANGE: RGBColor = RGBColor(0xe6, 0x9f, 0x00);
pub(crate) const PURPLE: RGBColor = RGBColor(0xcc, 0x79, 0xa7);
const BLUISH_GREEN: RGBColor = RGBColor(0x00, 0x9e, 0x73);
pub(crate) const VERMILION: RGBColor = RGBColor(0xd5, 0x5e, 0x00);

/// Okabe and Ito's colours, which stay apart for colour-blind readers.
pub(crate) const PALETTE: [RGBColor; 6] = [BLUE, SKY_BLUE, ORANGE, PURPLE, BLUISH_GREEN, VERMILION];

/// The room for a character of [`font`]. Only the browser knows the real font, so text cannot be measured.
pub(super) const CHARACTER_WIDTH: u32 = 7;
/// The room below a plot for the ticks and the label of its x axis.
pub(super) const X_AXIS_HEIGHT: u32 = 42;

pub(super) fn font() -> TextStyle<'static> {
    ("sans-serif", 15).into_font().color(&INK)
}

/// Text of at most `limit` characters that XML can hold. plotters escapes the markup in it.
pub(super) fn label(text: &str, limit: usize) -> String {
    shortened(&plain(text), limit)
}

/// A number on an axis, without needless digits.
pub(super) fn tick(value: f64) -> String {
    match value {
        1e6.. => format!("{}M", tick(value / 1e6)),
        1e4.. => format!("{}k", tick(value / 1e3)),
        _ => format!("{}", (value * 1000.0).round() / 1000.0),
    }
}

/// A tick on an axis of counts, where a fraction means nothing.
pub(super) fn whole_tick(value: f64) -> String {
    if value.fract() == 0.0 { tick(value) } else { String::new() }
}
