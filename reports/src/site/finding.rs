//! The page of one finding.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::Path;

use airdiff_case::{Backend, Case, Row, Verdict, sha256};
use minijinja::value::Serde;
use minijinja::{Value, context};
use serde::Serialize;

use super::commands::{Command, Finding, commits};
use super::replays::{Replay, Replays};
use super::values::Values;
use super::writer::Writer;
use crate::history::History;
use crate::links::finding_page;
use crate::row::{
    LaunchKey, case_name, corpus, finding_folder, is_drawn, launch_name, runner, runner_name, short_tier,
};
use crate::{Comparison, Error, Group, Report, Triage};

/// The most bytes of a module that a page shows.
const LISTING_BYTES: u64 = 48 << 10;
/// The most links to the functions of the group.
const MEMBER_LINKS: usize = 12;
/// The most results of the same launch that a page lists.
const LAUNCH_ROWS: usize = 48;

/// The same launch on one tier and device.
#[derive(Serialize, PartialEq)]
struct Outcome<'a> {
    runner: String,
    profile: Option<&'a str>,
    tier: String,
    verdict: Verdict,
}

/// What the pages of all findings are made from.
struct Pages<'a> {
    report: &'a Report,
    comparison: Option<&'a Comparison<'a>>,
    /// The positions of the rows of each launch.
    by_launch: HashMap<LaunchKey<'a>, Vec<usize>>,
    replays: Replays,
}

pub(super) fn write_pages(
    writer: &Writer<'_>,
    report: &Report,
    comparison: Option<&Comparison<'_>>,
) -> Result<(), Error> {
    let rows = &report.batch().rows;
    let mut pages = Pages { report, comparison, by_launch: HashMap::new(), replays: Replays::open(writer.folder)? };
    for (position, row) in rows.iter().enumerate() {
        pages.by_launch.entry(LaunchKey::of(row)).or_default().push(position);
    }
    for (number, group) in (1..).zip(report.history.groups.iter()) {
        let about_group = group_context(number, group, rows);
        for member in &group.members {
            writer.render("finding.html", &finding_page(member.row), pages.context(member.row, &about_group)?)?;
        }
    }
    Ok(())
}

impl Pages<'_> {
    fn context(&mut self, position: usize, group: &Value) -> Result<Value, Error> {
        let history = &self.report.history;
        let batch = &history.latest;
        let check = batch.check(position);
        let row = check.row;
        let past = &history.pasts[position];
        let blame = past.blame.as_deref();
        let triage = blame.map(|blame| &blame.triage);
        let carried = blame.filter(|blame| blame.step + 1 < history.steps.len());
        let [last_good, since] = [past.last_good, past.since].map(|step| step.map(|step| &history.steps[step]));

        let replay = finding_folder(row).map(|folder| self.replays.add(folder, position)).transpose()?.flatten();
        let with_reduction = blame.filter(|blame| blame.triage.reduction.is_some());
        let reduced =
            with_reduction.map(|blame| self.replays.add_reduced(&blame.folder, position)).transpose()?.flatten();
        let reduced_listing = |name| listing(&with_reduction?.folder.join(Triage::REDUCED).join(name));

        let of_launch = &self.by_launch[&LaunchKey::of(row)];
        // No translator makes an edited module again.
        let is_edited = check.run.option("spirv-sha256").is_some();
        let commands = replay.as_ref().filter(|_| !is_edited).map(|it| self.commands(position, it, reduced.as_ref()));
        let is_on_first_device = row.backend == Backend::Vulkan && row.device == check.run.manifest.device;
        let files: Vec<&String> = replay.iter().chain(&reduced).flat_map(|replay| &replay.files).collect();

        Ok(context!(
            root => "../",
            row => Value::from(Serde(row)),
            case => case_name(row),
            corpus => corpus(row),
            run => &check.run.name,
            runner => runner(row),
            driver => check.run.manifest.driver.as_ref().filter(|_| is_on_first_device),
            group => group.clone(),
            note => self.report.known.note_for(row),
            change => self.comparison.map(|comparison| comparison.pairs[position].change.name()),
            since => Value::from(Serde(since)),
            is_from_first_run => past.since == Some(0),
            last_good => Value::from(Serde(last_good)),
            cause => triage.map(|triage| triage.cause.to_string()),
            blamed_in => carried.map(|blame| &history.steps[blame.step].run),
            reruns => triage.map(|triage| triage.reruns.to_string()),
            reduction => Value::from(Serde(triage.and_then(|triage| triage.reduction))),
            values => Value::from(Serde(row.difference.as_ref().map(|it| Values::of(it, replay.as_ref())))),
            outcomes => Value::from(Serde(outcomes(of_launch.iter().map(|&other| &batch.rows[other]), triage))),
            air => reduced_listing(Case::MODULE_FILE_NAME),
            spirv => reduced_listing(Triage::SPIRV).map(functions_first),
            is_edited => is_edited,
            commands => Value::from(Serde(commands)),
            files => Value::from(Serde(files)),
            // The downloads of two reports must not mix.
            download_folder => format!("finding-{:.8}", sha256(format!("{:?}", (&batch.label, row)).as_bytes())),
        ))
    }

    fn commands(&self, position: usize, replay: &Replay, reduced: Option<&Replay>) -> Vec<Command> {
        let History { latest: batch, steps, pasts, .. } = &self.report.history;
        let check = batch.check(position);
        let past = &pasts[position];
        let of_run = self.by_launch[&LaunchKey::of(check.row)].iter().filter(|other| check.run.rows.contains(other));
        let on_interp = of_run.map(|&other| &batch.rows[other]).find(|other| other.backend == Backend::Interp);
        // A generated function has no past. Whether it passes at the commit before, bisection checks first.
        let before = past.since.filter(|_| is_drawn(check.row)).and_then(|step| step.checked_sub(1));
        let finding = Finding {
            check,
            number: position,
            replay,
            reduced,
            cause: past.blame.as_ref().map(|blame| &blame.triage.cause),
            on_interp: on_interp.map(|row| row.verdict),
            commits: past
                .last_good
                .or(before)
                .zip(past.since)
                .and_then(|(good, bad)| commits(&steps[good], &steps[bad])),
            is_good_known: past.last_good.is_some(),
        };
        finding.commands()
    }
}

/// What the pages of a group's findings all say about it.
fn group_context(number: usize, group: &Group, rows: &[Row]) -> Value {
    // A launch that fails on several tiers gets one link.
    let mut linked = HashSet::new();
    let distinct = group.members.iter().filter(|member| linked.insert(LaunchKey::of(&rows[member.row])));
    let links =
        distinct.map(|member| context!(name => launch_name(&rows[member.row]), page => finding_page(member.row)));
    context!(
        number => number,
        title => group.title(),
        size => group.members.len(),
        members => links.take(MEMBER_LINKS).collect::<Vec<_>>(),
        reduced => group.reduced_to().is_some(),
    )
}

/// How the launch turned out in the run and during triage, without repeats and with the findings first.
fn outcomes<'a>(rows: impl Iterator<Item = &'a Row>, triage: Option<&Triage>) -> Vec<Outcome<'a>> {
    let mut outcomes: Vec<Outcome<'_>> = Vec::new();
    for row in rows.filter(|row| !row.is_only_reference()).take(LAUNCH_ROWS) {
        let profile = row.profile.as_deref();
        let outcome = Outcome { runner: runner(row), profile, tier: short_tier(&row.tier), verdict: row.verdict };
        if !outcomes.contains(&outcome) {
            outcomes.push(outcome);
        }
    }
    for trial in triage.iter().flat_map(|triage| &triage.trials) {
        let runner = runner_name(Backend::Vulkan, Some(&trial.device));
        let tier = short_tier(&trial.tier);
        if !outcomes.iter().any(|it| it.runner == runner && it.tier == tier && it.verdict == trial.verdict) {
            outcomes.push(Outcome { runner, profile: None, tier, verdict: trial.verdict });
        }
    }
    outcomes.sort_by_key(|outcome| (!outcome.verdict.is_finding(), outcome.runner.clone()));
    outcomes
}

/// A module's functions, and then its declarations, which are long and seldom the point.
fn functions_first(spirv: String) -> String {
    let Some(start) = spirv.find("OpFunction ").and_then(|at| spirv[..at].rfind('\n')) else { return spirv };
    let (declarations, functions) = spirv.split_at(start);
    format!("{}\n\n; What precedes the functions:\n{declarations}", functions.trim())
}

/// The start of a text file, if it can be read. A link could lead to any file of this machine.
fn listing(path: &Path) -> Option<String> {
    let mut bytes = Vec::new();
    File::open(path).ok().filter(|_| !path.is_symlink())?.take(LISTING_BYTES).read_to_end(&mut bytes).ok()?;
    let rest = if bytes.len() as u64 == LISTING_BYTES { "\n… the file has more" } else { "" };
    Some(String::from_utf8_lossy(&bytes).into_owned() + rest)
}
