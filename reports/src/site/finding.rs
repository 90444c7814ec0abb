//! The page of one finding.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::Path;

use airdiff_case::{Case, Row, Verdict};
use minijinja::value::Serde;
use minijinja::{Value, context};
use serde::Serialize;

use super::writer::Writer;
use crate::links::finding_page;
use crate::row::{LaunchKey, finding_folder, runner, short_runner, short_tier};
use crate::text::{shell, shell_path};
use crate::{Batch, Error, Group, Groups, Known, Triage, values};

/// The most bytes of a module that a page shows.
const LISTING_BYTES: u64 = 48 << 10;
/// The most links to the functions of the group.
const MEMBER_LINKS: usize = 12;
/// The most results of the same launch that a page lists.
const LAUNCH_ROWS: usize = 48;

/// The same launch on one tier and device.
#[derive(Serialize, PartialEq)]
struct Outcome<'a> {
    device: &'a str,
    tier: String,
    verdict: Verdict,
}

/// A command that the reader may want to run next.
#[derive(Serialize)]
struct Command {
    purpose: &'static str,
    line: String,
}

pub(super) fn write_pages(writer: &Writer<'_>, batch: &Batch, groups: &Groups, known: &Known) -> Result<(), Error> {
    let mut by_launch: HashMap<LaunchKey<'_>, Vec<&Row>> = HashMap::new();
    for row in &batch.rows {
        by_launch.entry(LaunchKey::of(row)).or_default().push(row);
    }
    let has_several_devices = batch.devices().len() > 1;
    for (number, group) in (1..).zip(groups.iter()) {
        let about_group = group_context(number, group, &batch.rows);
        for member in &group.members {
            let row = &batch.rows[member.row];
            let triage = member.triage.as_ref();
            let reduced = finding_folder(row).map(|folder| folder.join(Triage::REDUCED));
            let reduced = reduced.filter(|folder| folder.join(Case::FILE_NAME).is_file());
            let reduced_listing = |name| listing(&reduced.as_ref()?.join(name));
            let context = context!(
                root => "../",
                row => Value::from(Serde(row)),
                tier => row.tier_text(),
                group => about_group.clone(),
                note => known.note_for(row),
                cause => triage.map(|triage| triage.cause.to_string()),
                reruns => triage.map(|triage| triage.reruns.to_string()),
                reduction => Value::from(Serde(triage.and_then(|triage| triage.reduction))),
                values => Value::from(Serde(row.difference.as_ref().map(values::decode))),
                outcomes => Value::from(Serde(outcomes(&by_launch[&LaunchKey::of(row)], triage))),
                air => reduced_listing(Case::MODULE_FILE_NAME),
                spirv => reduced_listing(Triage::SPIRV).map(functions_first),
                commands => Value::from(Serde(commands(row, reduced.as_deref(), has_several_devices))),
            );
            writer.render("finding.html", &finding_page(member.row), context)?;
        }
    }
    Ok(())
}

/// What the pages of a group's findings all say about it.
fn group_context(number: usize, group: &Group, rows: &[Row]) -> Value {
    // A function that fails on several tiers gets one link.
    let mut linked = HashSet::new();
    let distinct = group.members.iter().filter(|member| linked.insert(&rows[member.row].entry));
    let links = distinct.map(|member| context!(entry => &rows[member.row].entry, page => finding_page(member.row)));
    context!(
        number => number,
        title => group.title(),
        size => group.members.len(),
        members => links.take(MEMBER_LINKS).collect::<Vec<_>>(),
        reduced => group.reduced_to().is_some(),
    )
}

/// How the launch turned out in the run and during triage, without repeats and with the findings first.
fn outcomes<'a>(rows: &[&'a Row], triage: Option<&'a Triage>) -> Vec<Outcome<'a>> {
    let mut outcomes = Vec::new();
    let mut add = |outcome| {
        if !outcomes.contains(&outcome) {
            outcomes.push(outcome);
        }
    };
    for row in rows.iter().filter(|row| !row.is_only_reference()).take(LAUNCH_ROWS) {
        add(Outcome { device: runner(row), tier: short_tier(&row.tier), verdict: row.verdict });
    }
    for trial in triage.iter().flat_map(|triage| &triage.trials) {
        add(Outcome { device: &trial.device, tier: short_tier(&trial.tier), verdict: trial.verdict });
    }
    outcomes.sort_by_key(|outcome| (!outcome.verdict.is_finding(), outcome.device));
    outcomes
}

/// The commands for a finding. `reduced` is the folder of its reduced case, if it has one.
fn commands(row: &Row, reduced: Option<&Path>, has_several_devices: bool) -> Vec<Command> {
    let Some(case) = row.finding.as_ref().or(row.case.as_ref()) else { return Vec::new() };
    let case = shell_path(Path::new(case));
    let smallest = reduced.map_or(case.clone(), shell_path);
    let mut options = String::new();
    if row.device.is_some() {
        // The short name also fits on other machines, but it may fit two devices of this run.
        options += &format!(" --device={}", shell(if has_several_devices { runner(row) } else { short_runner(row) }));
    }
    if let Some(translator) = &row.translator {
        options += &format!(" --translator={}", shell(translator));
    }
    let mut commands = vec![Command { purpose: "Run it", line: format!("airdiff run {case}{options}") }];
    commands.push(match reduced {
        Some(_) => Command { purpose: "Run the reduced case", line: format!("airdiff run {smallest}{options}") },
        None => Command { purpose: "Reduce and blame it", line: format!("airdiff reduce {case}{options}") },
    });
    // Bisection builds this repository, which has no other translator's history.
    if row.translator.is_none() {
        let line = format!("airdiff bisect {smallest} --good REV --bad HEAD{options}");
        commands.push(Command { purpose: "Find the commit", line });
    }
    commands.push(Command { purpose: "Keep it as a regression case", line: format!("airdiff keep {smallest} NAME") });
    commands
}

/// A module's functions, and then its declarations, which are long and seldom the point.
fn functions_first(spirv: String) -> String {
    let Some(start) = spirv.find("OpFunction ").and_then(|at| spirv[..at].rfind('\n')) else { return spirv };
    let (declarations, functions) = spirv.split_at(start);
    format!("{}\n\n; What precedes the functions:\n{declarations}", functions.trim())
}

/// The start of a text file, if it can be read.
fn listing(path: &Path) -> Option<String> {
    let mut bytes = Vec::new();
    File::open(path).ok()?.take(LISTING_BYTES).read_to_end(&mut bytes).ok()?;
    let rest = if bytes.len() as u64 == LISTING_BYTES { "\n… the file has more" } else { "" };
    Some(String::from_utf8_lossy(&bytes).into_owned() + rest)
}
