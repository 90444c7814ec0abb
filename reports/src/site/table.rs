//! The data of the results table. It is a script, since a page that is opened from disk may not fetch files.

use std::collections::HashMap;
use std::fmt::Write as _;

use crate::compare::Change;
use crate::row::{corpus, runner};
use crate::text::{gist, plain, shortened};
use crate::{Batch, Comparison, Groups};

/// The most characters of a message that the table shows.
const REASON_LENGTH: usize = 300;

/// `rows.js`: each distinct text once, and for each row the positions of its texts in the order of `table.js`.
pub(super) fn script(batch: &Batch, groups: &Groups, comparison: Option<&Comparison<'_>>) -> String {
    let mut group_of_row = HashMap::new();
    for (number, group) in (1..).zip(groups.iter()) {
        group_of_row.extend(group.members.iter().map(|member| (member.row, number)));
    }
    let mut texts = Texts::default();
    let mut cells = String::new();
    for (index, row) in batch.rows.iter().enumerate() {
        let reason = row.reason.as_deref().unwrap_or_default();
        let verdict = if row.is_only_reference() { "reference" } else { row.verdict.name() };
        let change = comparison.map_or("", |comparison| filter_value(comparison.pairs[index].change));
        let columns = [
            row.entry.clone(),
            verdict.to_owned(),
            corpus(row).to_owned(),
            runner(row).to_owned(),
            row.tier_text(),
            row.features.join(","),
            shortened(reason, REASON_LENGTH),
            gist(reason),
            change.to_owned(),
            group_of_row.get(&index).map(usize::to_string).unwrap_or_default(),
        ];
        for text in columns {
            // Writing to a string cannot fail.
            let _ = write!(cells, "{},", texts.position(text));
        }
    }
    format!("globalThis.results = {{ texts: [\n{}], cells: \"{}\" }};\n", texts.literals, cells.trim_end_matches(','))
}

/// What the table's `change` filter calls a change. The tiles of `index.html` link to these.
fn filter_value(change: Change) -> &'static str {
    match change {
        Change::NewFinding => "new",
        Change::Fixed => "fixed",
        Change::StillFailing => "still failing",
        Change::NoLongerChecked => "no longer checked",
        Change::NewButKnown | Change::OtherVerdict | Change::Nothing => "",
    }
}

/// The distinct texts of the table.
#[derive(Default)]
struct Texts {
    positions: HashMap<String, usize>,
    /// The items of a JavaScript array, one on each line.
    literals: String,
}

impl Texts {
    /// The position of a text, which is added if it is new.
    fn position(&mut self, text: String) -> usize {
        if let Some(&position) = self.positions.get(&text) {
            return position;
        }
        // With `<` escaped, the script holds nothing that could be taken for markup.
        self.literals += &serde_json::Value::from(plain(&text)).to_string().replace('<', "\\u003c");
        self.literals += ",\n";
        let position = self.positions.len();
        self.positions.insert(text, position);
        position
    }
}
