//! Prints measurements.

use serde_json::json;

/// Prints the figures of one part, as a table or as lines of JSON.
pub struct Figures {
    part: &'static str,
    json: bool,
}

impl Figures {
    pub fn start(part: &'static str, json: bool) -> Self {
        if !json {
            say!("{part}");
        }
        Self { part, json }
    }

    pub fn put(&self, name: &str, value: f64, unit: &str, note: &str) {
        if self.json {
            say!("{}", json!({ "part": self.part, "name": name, "value": value, "unit": unit, "note": note }));
        } else {
            let decimals = decimals(value);
            say!("{}", format!("  {name:<44}{value:>10.decimals$} {unit:<5} {note}").trim_end());
        }
    }

    /// The mean time of each step with its share of the whole, and then the whole. Each step has its name, and its
    /// milliseconds over all `count` functions.
    pub fn put_steps(&self, steps: &[(&str, f64)], count: f64, note: &str) {
        let total: f64 = steps.iter().map(|(_, millis)| millis).sum();
        for (name, millis) in steps {
            let share = 100.0 * millis / total.max(f64::MIN_POSITIVE);
            self.put(name, millis / count, "ms", &format!("{share:.0}%"));
        }
        self.put("a function in all", total / count, "ms", note);
    }
}

/// Enough decimals for about three significant digits.
fn decimals(value: f64) -> usize {
    if value.fract() == 0.0 || value >= 100.0 {
        0
    } else if value >= 1.0 {
        2
    } else {
        3
    }
}
