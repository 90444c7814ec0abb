//! Formats names, messages and counts for terminals, XML, Markdown and shell commands.
//!
//! Names and messages come from other people's files. They are escaped so that they show as they are, and never act.

use std::path::Path;

/// Whether a character moves the cursor, or reorders what is around it, instead of showing.
fn is_invisible(c: char) -> bool {
    // These are the line and paragraph separators, the controls of writing direction, and two that XML cannot hold.
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// The text on one line, with each control character spelled out.
pub fn plain(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        if is_invisible(c) { out.extend(c.escape_default()) } else { out.push(c) }
    }
    out
}

/// The text, cut to at most `limit` characters.
pub(crate) fn shortened(text: &str, limit: usize) -> String {
    if text.chars().count() <= limit {
        return text.to_owned();
    }
    text.chars().take(limit.saturating_sub(1)).chain(['…']).collect()
}

/// XML that shows the text as it is, in an element or an attribute.
pub(crate) fn xml(text: &str) -> String {
    plain(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// Markdown that shows the text as it is, in a paragraph or a table's cell.
pub(crate) fn markdown(text: &str) -> String {
    let mut out = String::new();
    for c in plain(text).chars() {
        match c {
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '&' => out.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' | '!' | '@' | ':' => out.extend(['\\', c]),
            _ => out.push(c),
        }
    }
    out
}

/// One word of a shell command that stands for the text.
pub fn shell(text: &str) -> String {
    if !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-+=,./:@".contains(c)) {
        return text.to_owned();
    }
    if !text.chars().any(is_invisible) {
        return format!("'{}'", text.replace('\'', r"'\''"));
    }
    // Plain quotes would put the control characters on the terminal. Within `$'...'` they can be octal escapes.
    let mut out = String::from("$'");
    for byte in text.bytes() {
        match byte {
            b' '..=b'~' if byte != b'\'' && byte != b'\\' => out.push(char::from(byte)),
            _ => out += &format!("\\{byte:03o}"),
        }
    }
    out + "'"
}

/// One word of a shell command that stands for the path, and is never taken for an option.
pub fn shell_path(path: &Path) -> String {
    let text = path.to_string_lossy();
    if text.starts_with('-') { shell(&format!("./{text}")) } else { shell(&text) }
}

/// A count with its thousands set apart.
pub(crate) fn grouped(count: u64) -> String {
    let digits = count.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// A count and its noun, such as `1 result` or `2 results`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count as u64), if count == 1 { "" } else { "s" })
}
