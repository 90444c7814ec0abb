//! The addresses of a report's pages, from the top of its folder.

use crate::text::plain;

/// The page of the finding in the row at this position. A function's name never becomes a file's.
pub(crate) fn finding_page(row: usize) -> String {
    format!("pages/finding-{row}.html")
}

/// The table of results, with each of these filters set to a value.
pub(crate) fn filtered_table(filters: &[(&str, &str)]) -> String {
    let settings: Vec<String> =
        filters.iter().map(|(name, value)| format!("{name}={}", percent_encoded(&plain(value)))).collect();
    format!("results.html#{}", settings.join("&"))
}

fn percent_encoded(text: &str) -> String {
    let mut encoded = String::new();
    for byte in text.bytes() {
        if byte.is_ascii_alphanumeric() {
            encoded.push(char::from(byte));
        } else {
            encoded += &format!("%{byte:02X}");
        }
    }
    encoded
}
