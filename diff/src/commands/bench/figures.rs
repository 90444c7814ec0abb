//! Takes measurements, and prints them.

use std::fs;

use cpu_time::ThreadTime;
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
            let decimals = if value.fract() == 0.0 || value >= 100.0 { 0 } else { 2 + usize::from(value < 1.0) };
            say!("{}", format!("  {name:<44}{value:>10.decimals$} {unit:<5} {note}").trim_end());
        }
    }

    /// A time, with its share of a total.
    pub fn put_share(&self, name: &str, millis: f64, total: f64) {
        self.put(name, millis, "ms", &format!("{:.0}%", 100.0 * millis / total.max(f64::MIN_POSITIVE)));
    }
}

/// The result of `work`, and the milliseconds of this thread's CPU time that it took.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = ThreadTime::now();
    let result = work();
    (result, start.elapsed().as_secs_f64() * 1e3)
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(0.0)
}

/// The most MiB that the process has had resident, where Linux tells.
pub fn peak_memory() -> Option<f64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"))?;
    Some(kibibytes.trim().parse::<f64>().ok()? / 1024.0)
}

/// Sets the peak back to the present, and gives that.
pub fn reset_peak_memory() -> Option<f64> {
    fs::write("/proc/self/clear_refs", "5").ok().and_then(|()| peak_memory())
}

/// The result of `work`, and by how many MiB it raised the resident memory at its peak.
pub fn with_growth<T>(work: impl FnOnce() -> T) -> (T, Option<f64>) {
    let before = reset_peak_memory();
    let result = work();
    (result, before.zip(peak_memory()).map(|(before, after)| after - before))
}
