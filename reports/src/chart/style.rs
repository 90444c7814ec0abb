//! The colours and the scales that all charts share.

use airdiff_case::Verdict;
use airlift_abi::Axis;

/// A colour in the notation of CSS. Each shows on both a light and a dark page.
pub(crate) type Colour = &'static str;

// Okabe and Ito's colours, which stay apart for colour-blind readers.
pub(crate) const BLUE: Colour = "#0072b2";
const SKY_BLUE: Colour = "#56b4e9";
const ORANGE: Colour = "#e69f00";
const PURPLE: Colour = "#cc79a7";
const BLUISH_GREEN: Colour = "#009e73";
const VERMILION: Colour = "#d55e00";
const GREY: Colour = "#667085";

/// The colours of `style.css`: cool for agreement, warm for findings and grey for neither.
pub(crate) fn verdict_colour(verdict: Verdict) -> Colour {
    match verdict {
        Verdict::Match => BLUE,
        Verdict::Close => SKY_BLUE,
        Verdict::Mismatch => VERMILION,
        Verdict::Invalid => PURPLE,
        Verdict::Crash => "#b02a37",
        Verdict::Timeout => ORANGE,
        Verdict::Refused => GREY,
        Verdict::Inconclusive => "#aab2c0",
    }
}

/// The place of a choice on its axis, cheapest first, and its colour, which is the same in every report. A choice
/// that this version does not know comes last.
pub(crate) fn choice_colour(axis: &str, choice: &str) -> (usize, Colour) {
    const PALETTE: [Colour; 6] = [BLUE, ORANGE, BLUISH_GREEN, PURPLE, SKY_BLUE, VERMILION];
    let choices = axis.parse::<Axis>().map(Axis::choices).unwrap_or_default();
    let position = choices.iter().position(|known| known.name() == choice).unwrap_or(usize::MAX);
    (position, PALETTE.get(position).copied().unwrap_or(GREY))
}

/// The ticks of an axis from 0 to at least `greatest`: a few whole multiples of a round step.
pub(super) fn round_ticks(greatest: f64) -> Vec<f64> {
    let least_step = (greatest / 5.0).max(1.0);
    let power = 10f64.powf(least_step.log10().floor());
    let step = [1.0, 2.0, 5.0].map(|factor| factor * power).into_iter().find(|&step| step >= least_step);
    let step = step.unwrap_or(10.0 * power);
    (0..=(greatest / step).ceil().max(1.0) as u32).map(|count| f64::from(count) * step).collect()
}

/// A number on an axis, without needless digits.
pub(super) fn tick(value: f64) -> String {
    match value {
        1e6.. => format!("{}M", tick(value / 1e6)),
        1e4.. => format!("{}k", tick(value / 1e3)),
        _ => format!("{}", (value * 1000.0).round() / 1000.0),
    }
}
