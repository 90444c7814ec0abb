//! From a finding to its cause: reduction, blame, and the commands around them.

mod bisect;
mod blame;
#[cfg(target_os = "linux")]
mod browser;
mod commands;
mod reduction;
#[allow(dead_code, reason = "the tests of the other commands use the rest")]
#[path = "../checking/support.rs"]
mod support;
#[cfg(target_os = "linux")]
#[allow(dead_code, reason = "the tests of the reports use the rest")]
#[path = "../../../reports/tests/reports/webdriver.rs"]
mod webdriver;
mod wording;
