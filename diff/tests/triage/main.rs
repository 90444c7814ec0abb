//! From a finding to its cause: reduction, blame, and the commands around them.

mod bisect;
mod blame;
mod commands;
mod reduction;
#[allow(dead_code, reason = "the tests of the other commands use the rest")]
#[path = "../checking/support.rs"]
mod support;
mod wording;
