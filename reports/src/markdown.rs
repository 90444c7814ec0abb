//! `summary.md`: the figures as Markdown, for a CI job's summary.

use std::collections::BTreeMap;

use crate::figures::{Blocker, Class, Figures, Outcome, Rate};
use crate::text::{counted, markdown, shortened};

/// The most rows in one table, which keeps the whole within what CI services accept.
const ROWS: usize = 20;
/// The most characters in one cell.
const CELL_LENGTH: usize = 160;

pub(crate) fn summary(figures: &Figures<'_>) -> String {
    let sections = [
        introduction(figures),
        side_by_side(figures),
        verdicts(figures),
        groups(figures),
        former_findings(figures),
        blockers("Refusals", "Backend", &figures.refusals),
        blockers("Inconclusive", "Backend", &figures.inconclusive),
        adoption(figures),
        blockers("Why a cheaper choice was passed over", "Passed over", &figures.rejections),
        rates("Tier", &figures.mismatches_by_tier),
        rates("Device", &figures.mismatches_by_device),
        rates("Feature", &figures.mismatches_by_feature),
        classes("Float error", ["Largest error in ulp", "Results"], &figures.ulp),
        classes("Block coverage", ["Blocks run, %", "Functions"], &figures.coverage),
        times(figures),
    ];
    sections.concat()
}

fn introduction(figures: &Figures<'_>) -> String {
    let mut out = String::from("# airdiff report\n\n");
    out += &format!("**{}**\n\n", markdown(&figures.headline));
    for notice in &figures.notices {
        out += &format!(
            "> [!{}]\n> {}\n\n",
            if notice.is_failure { "CAUTION" } else { "WARNING" },
            markdown(&notice.text)
        );
    }
    let results = counted(figures.results - figures.references, "result");
    out += &format!("{}: {results} for {}", markdown(figures.run), counted(figures.functions, "function"));
    if let Some(translator) = figures.translator {
        out += &format!(", translated by {}", markdown(translator));
    }
    if let Some(revision) = figures.revision {
        out += &format!(", at {}", markdown(revision));
    }
    out += ".\n";
    if let Some(change) = &figures.change {
        out += &format!("\nSince {}: **{} new**, {} fixed, ", markdown(change.since), change.new, change.fixed);
        out += &format!(
            "{} still failing, {} changed, {} not run, ",
            change.still_failing, change.changed, change.not_run
        );
        out += &format!("{} no longer checked.\n\n", change.no_longer_checked);
        out.extend(change.differences.iter().map(|line| format!("- {}\n", markdown(line))));
    }
    out
}

fn side_by_side(figures: &Figures<'_>) -> String {
    let Some(all) = &figures.side_by_side else { return String::new() };
    let rows = all.translators.iter().map(|score| {
        let counts = Outcome::ALL.iter().map(|outcome| score.outcomes[outcome].to_string());
        [score.translator.to_owned()].into_iter().chain(counts).collect()
    });
    let title = format!("Translators, on {}", counted(all.shared_functions, "shared function"));
    let heads = ["Translator", "Right", "Wrong", "Failed", "Refused", "Not run", "Inconclusive"];
    table(&title, &heads, rows) + "\nThe rest of this report is about the last of them alone.\n"
}

/// A row for each run, newest first.
fn verdicts(figures: &Figures<'_>) -> String {
    let mut heads = vec!["Run"];
    heads.extend(figures.verdicts.keys().map(|verdict| verdict.name()));
    let rows = figures.trend.iter().rev().map(|step| {
        let mut cells = vec![step.run.clone()];
        cells.extend(step.verdicts.values().map(u64::to_string));
        cells
    });
    table("Verdicts", &heads, rows)
}

fn groups(figures: &Figures<'_>) -> String {
    let rows = figures.groups.iter().map(|group| {
        let status: &str = group.status.into();
        vec![
            if group.flaky { format!("{status}, flaky") } else { status.to_owned() },
            group.verdict.to_string(),
            group.title.clone(),
            group.findings.to_string(),
            group.new.to_string(),
            group.since.unwrap_or_default().to_owned(),
            group.reduced_instructions.map(|size| size.to_string()).unwrap_or_default(),
            group.example.to_owned(),
        ]
    });
    table(
        "Findings by cause",
        &["Status", "Verdict", "Cause", "Findings", "New", "Since", "Reduced to", "Example"],
        rows,
    )
}

fn former_findings(figures: &Figures<'_>) -> String {
    let Some(change) = &figures.change else { return String::new() };
    let rows = change.former_findings.iter().map(|it| {
        vec![it.change.to_owned(), it.launch.clone(), it.runner.clone(), it.was.to_owned(), it.now.to_owned()]
    });
    table(
        &format!("The other findings of {}", markdown(change.since)),
        &["Status", "Function", "Ran on", "Was", "Is"],
        rows,
    )
}

fn adoption(figures: &Figures<'_>) -> String {
    let mut rows = Vec::new();
    for (&axis, adoption) in &figures.adoption {
        for (corpus_and_profile, by_choice) in adoption {
            let counts: Vec<_> =
                by_choice.iter().map(|(choice, functions)| format!("{choice} {}", functions.count)).collect();
            rows.push(vec![axis.to_owned(), corpus_and_profile.clone(), counts.join(", ")]);
        }
    }
    table("Tier adoption", &["Axis", "Corpus and profile", "Functions"], rows.into_iter())
}

fn blockers(title: &str, subject: &str, blockers: &[Blocker]) -> String {
    let rows = blockers.iter().map(|it| vec![it.functions.to_string(), it.subject.clone(), it.reason.clone()]);
    table(title, &["Functions", subject, "Reason"], rows)
}

fn rates(head: &str, rates: &BTreeMap<String, Rate>) -> String {
    let rows =
        rates.iter().map(|(label, it)| vec![label.clone(), it.mismatches.count.to_string(), it.compared.to_string()]);
    table(&format!("Mismatches by {}", head.to_lowercase()), &[head, "Mismatches", "Compared"], rows)
}

fn classes(title: &str, heads: [&str; 2], classes: &[Class]) -> String {
    table(title, &heads, classes.iter().map(|class| vec![class.label.clone(), class.count.to_string()]))
}

fn times(figures: &Figures<'_>) -> String {
    let rows = figures.time_by_size.iter().map(|it| vec![it.instructions.to_string(), it.median_micros.to_string()]);
    table("Translation time", &["Instructions, up to", "Median, µs"], rows)
}

/// A section with one table, or nothing if there are no rows.
fn table(title: &str, heads: &[&str], rows: impl ExactSizeIterator<Item = Vec<String>>) -> String {
    let count = rows.len();
    if count == 0 {
        return String::new();
    }
    let mut out = format!("\n## {title}\n\n| {} |\n|{}\n", heads.join(" | "), "---|".repeat(heads.len()));
    for row in rows.take(ROWS) {
        let cells: Vec<_> = row.iter().map(|cell| markdown(&shortened(cell, CELL_LENGTH))).collect();
        out += &format!("| {} |\n", cells.join(" | "));
    }
    if count > ROWS {
        out += &format!("\n`summary.json` has {} more.\n", count - ROWS);
    }
    out
}
