//! `summary.md`: the figures as Markdown, for a CI job's summary.

use std::collections::BTreeMap;

use crate::figures::{Blocker, Class, Figures, Rate};
use crate::text::{counted, markdown, shortened};

/// The most rows in one table, which keeps the whole within what CI services accept.
const ROWS: usize = 20;

pub(crate) fn summary(figures: &Figures<'_>) -> String {
    let mut out = String::from("# airdiff report\n\n");
    for warning in &figures.warnings {
        out += &format!("**{}**\n\n", markdown(warning));
    }
    out += &format!(
        "{} for {}",
        counted(figures.results - figures.references, "result"),
        counted(figures.functions, "function")
    );
    out += &figures.revision.map_or(".\n".to_owned(), |revision| format!(", at {}.\n", markdown(revision)));
    if let Some(it) = &figures.change {
        let since = markdown(it.since);
        out += &format!("\nSince {since}: **{} new**, {} fixed, ", it.new, it.fixed);
        out += &format!("{} still failing, {} no longer checked.\n", it.still_failing, it.no_longer_checked);
    }
    let verdicts: Vec<&str> = ["Run"].into_iter().chain(figures.verdicts.keys().map(|it| it.name())).collect();
    let steps = figures.trend.iter().rev();
    let steps =
        steps.map(|it| [it.run.to_owned()].into_iter().chain(it.verdicts.values().map(u64::to_string)).collect());
    out += &table("Verdicts", &verdicts, steps);
    let groups = figures.groups.iter().map(|it| {
        let status = format!("{}{}", it.status, if it.flaky { ", flaky" } else { "" });
        let size = it.reduced_instructions.map(|size| size.to_string()).unwrap_or_default();
        vec![status, it.verdict.to_string(), it.title.clone(), it.findings.to_string(), size, it.example.to_owned()]
    });
    out += &table("Findings by cause", &["Status", "Verdict", "Cause", "Findings", "Reduced to", "Example"], groups);
    out += &blockers("Refusals", "Backend", &figures.refusals);
    out += &blockers("Inconclusive", "Backend", &figures.inconclusive);
    let adoption = figures.adoption.iter().flat_map(|(axis, places)| {
        places.iter().map(move |(place, choices)| {
            let choices: Vec<_> = choices.iter().map(|(choice, count)| format!("{choice} {count}")).collect();
            vec![(*axis).to_owned(), place.clone(), choices.join(", ")]
        })
    });
    out += &table("Tier adoption", &["Axis", "Corpus and profile", "Functions"], adoption);
    out += &blockers("Escalations", "Passed over", &figures.escalations);
    out += &rates("Tier", &figures.mismatches_by_tier);
    out += &rates("Device", &figures.mismatches_by_device);
    out += &rates("Feature", &figures.mismatches_by_feature);
    out += &classes("Float error", ["Largest error in ulp", "Results"], &figures.ulp);
    out += &classes("Block coverage", ["Blocks run, %", "Functions"], &figures.coverage);
    let times = figures.time_by_size.iter().map(|it| vec![it.instructions.to_string(), it.median_micros.to_string()]);
    out + &table("Translation time", &["Instructions, up to", "Median, µs"], times)
}

fn blockers(title: &str, subject: &str, blockers: &[Blocker]) -> String {
    let rows = blockers.iter().map(|it| vec![it.functions.to_string(), it.subject.clone(), it.reason.clone()]);
    table(title, &["Functions", subject, "Reason"], rows)
}

fn rates(key: &str, rates: &BTreeMap<String, Rate>) -> String {
    let rows = rates.iter().map(|(key, it)| vec![key.clone(), it.mismatches.to_string(), it.compared.to_string()]);
    table(&format!("Mismatches by {}", key.to_lowercase()), &[key, "Mismatches", "Compared"], rows)
}

fn classes(title: &str, heads: [&str; 2], classes: &[Class]) -> String {
    table(title, &heads, classes.iter().map(|it| vec![it.label.clone(), it.count.to_string()]))
}

fn table(title: &str, heads: &[&str], mut rows: impl Iterator<Item = Vec<String>>) -> String {
    let line = |cells: Vec<String>| {
        format!("| {} |\n", cells.iter().map(|cell| markdown(&shortened(cell, 160))).collect::<Vec<_>>().join(" | "))
    };
    let body: String = rows.by_ref().take(ROWS).map(line).collect();
    let rest = match rows.count() {
        0 => String::new(),
        count => format!("\n`summary.json` has {count} more.\n"),
    };
    if body.is_empty() {
        return body;
    }
    format!("\n## {title}\n\n| {} |\n|{}\n{body}{rest}", heads.join(" | "), "---|".repeat(heads.len()))
}
