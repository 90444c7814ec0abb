//! Measures CPU time and resident memory.

use std::fs;
use std::time::Duration;

use cpu_time::ThreadTime;

/// What Linux takes in `clear_refs` to mean "reset the peak of resident memory".
const RESET_PEAK: &str = "5";

pub fn millis(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

/// The result of `work`, and the milliseconds of this thread's CPU time that it took.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = ThreadTime::now();
    let result = work();
    (result, millis(start.elapsed()))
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
    fs::write("/proc/self/clear_refs", RESET_PEAK).ok()?;
    peak_memory()
}

/// The result of `work`, and by how many MiB it raised the resident memory at its peak.
pub fn with_growth<T>(work: impl FnOnce() -> T) -> (T, Option<f64>) {
    let before = reset_peak_memory();
    let result = work();
    (result, before.zip(peak_memory()).map(|(before, after)| after - before))
}
