//! The addresses of a report's pages, from the top of its folder.

use std::collections::BTreeMap;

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

/// Sets of rows that no filter of the table describes, such as one row for each function with some reason. A figure
/// that counts such a set leads to the very rows that it counted.
#[derive(Debug, Default)]
pub(crate) struct Selections(pub BTreeMap<String, Vec<usize>>);

/// How many rows a figure counts, and the page that shows them.
#[derive(Clone, Debug)]
pub(crate) struct Counted {
    pub count: u64,
    pub page: String,
}

impl Selections {
    /// Keeps the positions of some rows, under a name that the table shows as its filter.
    pub fn add(&mut self, name: &str, rows: impl IntoIterator<Item = usize>) -> Counted {
        let mut name = plain(name);
        // Two reasons that are shortened may read alike.
        while self.0.contains_key(&name) {
            name += "′";
        }
        let mut rows = Vec::from_iter(rows);
        rows.sort_unstable();
        let counted = Counted { count: rows.len() as u64, page: filtered_table(&[("only", &name)]) };
        self.0.insert(name, rows);
        counted
    }
}

/// A summary has the number alone.
impl serde::Serialize for Counted {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(self.count)
    }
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
