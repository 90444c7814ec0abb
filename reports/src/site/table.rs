//! The data of the results table. It is a script, since a page that is opened from disk may not fetch files.

use std::collections::HashMap;
use std::fmt::Write as _;

use serde_json::Value;

use crate::batch::Check;
use crate::compare::Pair;
use crate::links::Selections;
use crate::row::{case_name, corpus, runner};
use crate::text::plain;
use crate::{Comparison, Report};

/// `rows.js`: each distinct text once, and for each row the positions of its texts in the order of `table.js`. The rows
/// of the batch come first, and then those of the previous one that were not run.
pub(super) fn script(report: &Report, comparison: Option<&Comparison<'_>>, selections: &Selections) -> String {
    let mut group_of_row = HashMap::new();
    for (number, group) in (1..).zip(report.history.groups.iter()) {
        group_of_row.extend(group.members.iter().map(|member| (member.row, number)));
    }
    let batch = report.batch();
    let not_run = comparison.iter().flat_map(|it| it.losses.iter().map(|&(position, _)| it.old.check(position)));
    let checks = (0..batch.rows.len()).map(|position| batch.check(position)).chain(not_run);

    let mut texts = Texts::default();
    let mut cells = String::new();
    for (position, check) in checks.enumerate() {
        let pair = comparison.map(|comparison| &comparison.pairs[position]);
        for text in columns(check, pair, group_of_row.get(&position).copied()) {
            // Writing to a string cannot fail.
            let _ = write!(cells, "{},", texts.position(text));
        }
    }
    let selected = |(name, rows): (&String, &Vec<usize>)| format!("[{}, {}],\n", literal(name), Value::from(&rows[..]));
    format!(
        "globalThis.results = {{ texts: [\n{}], cells: \"{}\", selections: [\n{}] }};\n",
        texts.literals,
        cells.trim_end_matches(','),
        selections.0.iter().map(selected).collect::<String>(),
    )
}

fn columns(Check { row, run }: Check<'_>, pair: Option<&Pair<'_>>, group: Option<usize>) -> [String; 15] {
    let verdict = match pair {
        Some(Pair { new: None, .. }) => "not run",
        _ if row.is_only_reference() => "reference",
        _ => row.verdict.name(),
    };
    let planning = match &row.forced {
        Some(forced) => format!("forced,{forced}"),
        None if row.tier.is_empty() => String::new(),
        None => "planned".to_owned(),
    };
    let older_verdict = pair.and_then(|pair| pair.old).map(|old| old.verdict.name());
    [
        row.entry.clone(),
        case_name(row).unwrap_or_default().to_owned(),
        format!("launch {}", row.launch),
        corpus(row).to_owned(),
        run.name.clone(),
        verdict.to_owned(),
        pair.map_or("", |pair| pair.change.name()).to_owned(),
        older_verdict.filter(|&old| old != verdict && verdict != "reference").unwrap_or_default().to_owned(),
        runner(row),
        row.profile.clone().unwrap_or_default(),
        planning,
        row.tier_text(),
        row.features.join(","),
        row.reason.clone().unwrap_or_default(),
        group.map(|number| number.to_string()).unwrap_or_default(),
    ]
}

/// A string of JavaScript. With `<` escaped, it holds nothing that could be taken for markup.
fn literal(text: &str) -> String {
    Value::from(text).to_string().replace('<', "\\u003c")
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
        self.literals += &literal(&plain(&text));
        self.literals += ",\n";
        let position = self.positions.len();
        self.positions.insert(text, position);
        position
    }
}
