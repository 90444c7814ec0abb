//! Lines for the user. Names from an input may stand in them, so they are escaped.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

/// Text from an input, on one line and without the codes that steer a terminal.
pub fn printable(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() {
            line.extend(c.escape_default());
        } else {
            line.push(c);
        }
    }
    line
}

/// A line on standard output. The work is done by then, so a closed pipe is no failure.
pub fn say(line: impl Display) {
    let _ = writeln!(io::stdout(), "airlift: {}", printable(&line.to_string()));
}

/// A line on standard error.
pub fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "airlift: {}", printable(&line.to_string()));
}

/// Replaces the last line of a terminal.
pub fn show_progress(text: &str) {
    if io::stderr().is_terminal() {
        const CLEAR_LINE: &str = "\r\x1b[K";
        let _ = write!(io::stderr(), "{CLEAR_LINE}{text}");
    }
}
