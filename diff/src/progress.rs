//! Shows how far a long command has come.

use std::fmt;
use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use indicatif::style::TemplateError;
use indicatif::{HumanDuration, ProgressBar, ProgressState, ProgressStyle};

/// The seconds between lines of progress in a log.
const LOG_INTERVAL: u64 = 30;

/// A bar on a terminal, and a line now and then in a log.
pub struct Progress {
    bar: ProgressBar,
    /// How many items were done before this start.
    resumed: u64,
    /// The last interval that has its line in the log.
    logged: AtomicU64,
}

impl Progress {
    pub fn new(done: u64, total: u64) -> Result<Self, TemplateError> {
        let write_time_left = move |state: &ProgressState, out: &mut dyn fmt::Write| {
            let left = time_left(state.elapsed(), done, state.pos(), total);
            // The bar is drawn into a string, which cannot fail.
            let _ = write!(out, "{:#}", HumanDuration(left));
        };
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {left} left{msg}")?;
        let style = style.with_key("left", write_time_left);
        let bar = ProgressBar::new(total).with_style(style).with_position(done);
        bar.tick();
        Ok(Self { bar, resumed: done, logged: AtomicU64::new(0) })
    }

    /// Prints a line of output above the bar.
    pub fn say(&self, line: impl fmt::Display) {
        self.bar.suspend(|| say!("{line}"));
    }

    /// Sets what stands after the time that is left.
    pub fn remark(&self, remark: impl fmt::Display) {
        self.bar.set_message(format!(", {remark}"));
    }

    /// Counts one more item as done.
    pub fn advance(&self) {
        self.bar.inc(1);
        let interval = self.bar.elapsed().as_secs() / LOG_INTERVAL;
        if !io::stderr().is_terminal() && self.logged.fetch_max(interval, Ordering::Relaxed) < interval {
            let done = self.bar.position();
            let total = self.bar.length().unwrap_or(0);
            let left = time_left(self.bar.elapsed(), self.resumed, done, total).as_secs();
            eprintln!("{done}/{total}, {left} s left{}", self.bar.message());
        }
    }

    /// Takes the bar away, and returns how many items are done.
    pub fn finish(self) -> u64 {
        let done = self.bar.position();
        self.bar.finish_and_clear();
        done
    }
}

/// Estimates the time that is left from the mean of the whole run. Kernels differ a thousandfold in time, so the
/// latest few say little. Before the first item is done, the estimate is zero.
fn time_left(elapsed: Duration, resumed: u64, done: u64, total: u64) -> Duration {
    let share = total.saturating_sub(done) as f64 / done.saturating_sub(resumed) as f64;
    Duration::try_from_secs_f64(elapsed.as_secs_f64() * share).unwrap_or_default()
}
