//! The workflow commands that make GitHub Actions show errors and warnings at the top of a run.

use std::collections::HashSet;

use crate::Comparison;
use crate::figures::{Figures, GroupFigures, Status};
use crate::notice::Notice;
use crate::row::{LaunchKey, launch_name, runner};
use crate::text::{counted, plain};

/// GitHub shows no more than this many annotations of one level for a step.
const SHOWN: usize = 10;

/// A line for each banner of a report, and for each group of findings that are not all known.
pub(crate) fn annotations(figures: &Figures<'_>) -> Vec<String> {
    let of_group = |group: &GroupFigures<'_>| {
        let (level, news) = match group.status {
            Status::Known => return None,
            Status::Failing => ("error", String::new()),
            Status::New => ("error", format!(", {} new", group.new)),
            Status::StillFailing => ("warning", ", none new".to_owned()),
        };
        let message = format!("{}{news}, such as {}", counted(group.findings, "finding"), group.example);
        Some(command(level, &format!("{}: {}", group.verdict, group.title), &message))
    };
    figures.notices.iter().map(of_notice).chain(figures.groups.iter().filter_map(of_group)).collect()
}

impl Comparison<'_> {
    /// A workflow command of GitHub Actions for each notice, and for the first few new findings.
    pub fn annotations(&self) -> Vec<String> {
        // A launch that fails on several tiers gets one.
        let mut seen = HashSet::new();
        let distinct = self.new_faults().filter(|pair| seen.insert((LaunchKey::of(pair.latest), runner(pair.latest))));
        let findings = distinct.take(SHOWN).map(|pair| {
            let row = pair.latest;
            let title = format!("New {}: {} ({})", row.verdict, launch_name(row), runner(row));
            command("error", &title, row.reason.as_deref().unwrap_or(row.verdict.name()))
        });
        self.notices().iter().map(of_notice).chain(findings).collect()
    }
}

fn of_notice(notice: &Notice) -> String {
    command(if notice.is_failure { "error" } else { "warning" }, "airdiff", &notice.text)
}

/// Both texts stay on one line, so neither can start a command of its own.
fn command(level: &str, title: &str, message: &str) -> String {
    let escaped = |text| plain(text).replace('%', "%25");
    let title = escaped(title).replace(':', "%3A").replace(',', "%2C");
    format!("::{level} title={title}::{}", escaped(message))
}
