//! The data of the results table. It is a script, since a page that is opened from disk may not fetch files.

use std::collections::HashMap;
use std::fmt::Write as _;

use airdiff_case::Row;

use crate::batch::{corpus, runner};
use crate::text::{gist, plain, shortened};
use crate::{Batch, Comparison, Groups};

/// `rows.js`: each distinct text once, and for each row the positions of its texts in the order of `table.js`.
pub(super) fn script(batch: &Batch, groups: &Groups, comparison: Option<&Comparison<'_>>) -> String {
    let mut group_of = HashMap::new();
    for (number, group) in groups.0.iter().enumerate() {
        group_of.extend(group.members.iter().map(|member| (member.0, number + 1)));
    }
    let mut change_of: HashMap<*const Row, &str> = HashMap::new();
    if let Some(it) = comparison {
        let lists = [
            ("new", &it.new),
            ("fixed", &it.fixed),
            ("still failing", &it.still_failing),
            ("no longer checked", &it.lost),
        ];
        for (name, pairs) in lists {
            change_of.extend(pairs.iter().map(|pair| (std::ptr::from_ref(pair.1), name)));
        }
    }
    let (mut ids, mut texts, mut cells) = (HashMap::new(), String::new(), String::new());
    for (index, row) in batch.rows.iter().enumerate() {
        let reason = row.reason.as_deref().unwrap_or_default();
        let columns = [
            row.entry.clone(),
            if row.reference { "reference" } else { row.verdict.name() }.to_owned(),
            corpus(row).to_owned(),
            runner(row).to_owned(),
            row.tier_text(),
            row.features.join(","),
            shortened(reason, 300),
            gist(reason),
            change_of.get(&std::ptr::from_ref(row)).copied().unwrap_or_default().to_owned(),
            group_of.get(&index).map(usize::to_string).unwrap_or_default(),
        ];
        for text in columns {
            let next = ids.len();
            let id = *ids.entry(text).or_insert_with_key(|text| {
                let _ =
                    writeln!(texts, "{},", serde_json::Value::from(plain(text)).to_string().replace('<', "\\u003c"));
                next
            });
            let _ = write!(cells, "{id},");
        }
    }
    format!("globalThis.results = {{ texts: [\n{texts}], cells: \"{}\" }};\n", cells.trim_end_matches(','))
}

/// The address of the table with these filters set.
pub(super) fn link(filters: &[(&str, &str)]) -> String {
    let mut link = String::from("results.html");
    for (position, (name, value)) in filters.iter().enumerate() {
        let _ = write!(link, "{}{name}=", if position == 0 { '#' } else { '&' });
        for byte in plain(value).bytes() {
            let _ = if byte.is_ascii_alphanumeric() {
                write!(link, "{}", byte as char)
            } else {
                write!(link, "%{byte:02X}")
            };
        }
    }
    link
}
