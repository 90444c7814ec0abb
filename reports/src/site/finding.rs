//! The page of one finding.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::Path;

use airdiff_case::{Case, Row, Verdict};
use minijinja::value::Serde;
use minijinja::{Value, context};
use serde::Serialize;

use super::{Site, finding_page};
use crate::batch::{runner, short_runner, short_tier};
use crate::group::folder_of;
use crate::text::{shell, shell_path};
use crate::{Batch, Error, Groups, Known, Triage, values};

/// The most bytes of a module that a page shows.
const LISTING_BYTES: u64 = 48 << 10;
/// The most links to the functions of the group, and the most results of the launch.
const NEIGHBOURS: usize = 12;

/// The same launch on one tier and device.
#[derive(Serialize, PartialEq)]
struct Outcome<'a> {
    device: &'a str,
    tier: String,
    verdict: Verdict,
}

pub(super) fn write_pages(site: &Site<'_>, batch: &Batch, groups: &Groups, known: &Known) -> Result<(), Error> {
    fn launch(row: &Row) -> (&str, Option<&str>, &str, u32) {
        (&row.corpus, row.case.as_deref(), &row.entry, row.launch)
    }
    let mut launches: HashMap<_, Vec<&Row>> = HashMap::new();
    batch.rows.iter().for_each(|row| launches.entry(launch(row)).or_default().push(row));
    for (number, group) in groups.0.iter().enumerate() {
        let link = |&(index, _): &(usize, _)| context!(entry => &batch.rows[index].entry, page => finding_page(index));
        let mut named = HashSet::new();
        let functions = group.members.iter().filter(|member| named.insert(&batch.rows[member.0].entry));
        let shared = context!(
            number => number + 1,
            title => group.title(),
            size => group.members.len(),
            members => functions.take(NEIGHBOURS).map(link).collect::<Vec<_>>(),
            reduced => group.reduced_to().is_some(),
        );
        for (index, triage) in &group.members {
            let (row, triage) = (&batch.rows[*index], triage.as_ref());
            let reduced = folder_of(row).map(|folder| folder.join(Triage::REDUCED));
            let reduced = reduced.filter(|folder| folder.join(Case::FILE_NAME).is_file());
            let values = context!(
                root => "../",
                row => Value::from(Serde(row)),
                tier => row.tier_text(),
                group => shared.clone(),
                note => known.note_for(row),
                cause => triage.map(|it| it.cause.to_string()),
                reruns => triage.map(|it| it.reruns.to_string()),
                reduction => Value::from(Serde(triage.and_then(|it| it.reduction))),
                values => Value::from(Serde(row.difference.as_ref().map(values::decode))),
                outcomes => Value::from(Serde(outcomes(&launches[&launch(row)], triage))),
                air => reduced.as_ref().and_then(|folder| listing(&folder.join("module.ll"))),
                spirv => reduced.as_ref().and_then(|folder| listing(&folder.join(Triage::SPIRV))).map(code_first),
                commands => Value::from(Serde(commands(row, reduced.as_deref()))),
            );
            site.render("finding.html", &finding_page(*index), values)?;
        }
    }
    Ok(())
}

fn outcomes<'a>(rows: &[&'a Row], triage: Option<&'a Triage>) -> Vec<Outcome<'a>> {
    let rows =
        rows.iter().filter(|row| !row.reference).take(4 * NEIGHBOURS).map(|row| (runner(row), &row.tier, row.verdict));
    let trials = triage.iter().flat_map(|it| &it.trials).map(|it| (it.device.as_str(), &it.tier, it.verdict));
    let mut outcomes = Vec::new();
    for (device, tier, verdict) in rows.chain(trials) {
        let outcome = Outcome { device, tier: short_tier(tier), verdict };
        if !outcomes.contains(&outcome) {
            outcomes.push(outcome);
        }
    }
    outcomes.sort_by_key(|it| (!it.verdict.is_finding(), it.device));
    outcomes
}

/// What each command is for, and the command.
fn commands(row: &Row, reduced: Option<&Path>) -> Vec<(&'static str, String)> {
    let Some(case) = row.finding.as_ref().or(row.case.as_ref()).map(|case| shell_path(Path::new(case))) else {
        return Vec::new();
    };
    let device = row.device.as_ref().map(|_| format!(" --device={}", shell(short_runner(row)))).unwrap_or_default();
    let mut commands = vec![("Run it", format!("airdiff run {case}{device}"))];
    let smallest = reduced.map_or(case, shell_path);
    commands.push(match reduced {
        Some(_) => ("Run the reduced case", format!("airdiff run {smallest}{device}")),
        None => ("Reduce and blame it", format!("airdiff reduce {smallest}{device}")),
    });
    commands.push(("Find the commit", format!("airdiff bisect {smallest} --good REV --bad HEAD{device}")));
    commands.push(("Keep it as a regression case", format!("airdiff keep {smallest} NAME")));
    commands
}

/// A module's functions, and then its declarations, which are long and seldom the point.
fn code_first(spirv: String) -> String {
    let Some(start) = spirv.find("OpFunction ").and_then(|at| spirv[..at].rfind('\n')) else { return spirv };
    format!("{}\n\n; What precedes the functions:\n{}", spirv[start..].trim(), &spirv[..start])
}

fn listing(path: &Path) -> Option<String> {
    let mut bytes = Vec::new();
    File::open(path).ok()?.take(LISTING_BYTES).read_to_end(&mut bytes).ok()?;
    let rest = if bytes.len() as u64 == LISTING_BYTES { "\n… the file has more" } else { "" };
    Some(String::from_utf8_lossy(&bytes).into_owned() + rest)
}
