//! A batch as JUnit XML: a test suite for each run, and a test for each result.

use std::fs;
use std::io;
use std::path::Path;

use airdiff_case::Row;
use airlift_files::{Pending, Refusal, Signature, claim};

use crate::notice::Notice;
use crate::row::{corpus, launch_name, runner};
use crate::text::xml;
use crate::{Error, Known, Report};

const START: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"airdiff\" ";

pub(crate) fn claim_junit(path: &Path) -> Result<(), Refusal> {
    claim(path, Signature::Start(START.as_bytes()))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Passed,
    Failed,
    Skipped,
}

struct Test {
    class: String,
    name: String,
    outcome: Outcome,
    message: String,
    micros: u64,
}

/// A known finding is no failure. It is skipped, like a result that shows nothing either way.
fn outcome(row: &Row, known: &Known) -> Outcome {
    if row.verdict.agrees() {
        Outcome::Passed
    } else if row.verdict.is_finding() && known.note_for(row).is_none() {
        Outcome::Failed
    } else {
        Outcome::Skipped
    }
}

impl Test {
    fn of_row(row: &Row, known: &Known) -> Self {
        let settings =
            [row.profile.as_ref().map(|it| format!(" as {it}")), row.forced.as_ref().map(|it| format!(" with {it}"))];
        let settings: String = settings.into_iter().flatten().collect();
        let note = known.note_for(row).map(|note| format!(" (known: {note})")).unwrap_or_default();
        let reason = row.reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
        Self {
            class: corpus(row).to_owned(),
            name: format!("{}: {}{settings}", launch_name(row), runner(row)),
            outcome: outcome(row, known),
            message: format!("{}{reason}{note}", row.verdict),
            micros: row.run_micros.unwrap_or(0).saturating_add(row.translate_micros.unwrap_or(0)),
        }
    }

    fn of_notice(notice: &Notice) -> Self {
        let outcome = if notice.is_failure { Outcome::Failed } else { Outcome::Skipped };
        Self {
            class: "airdiff".to_owned(),
            name: notice.text.clone(),
            outcome,
            message: notice.text.clone(),
            micros: 0,
        }
    }

    fn element(&self) -> String {
        let message = xml(&self.message);
        let content = match self.outcome {
            Outcome::Passed => String::new(),
            Outcome::Failed => format!(r#"<failure message="{message}">{message}</failure>"#),
            Outcome::Skipped => format!(r#"<skipped message="{message}"/>"#),
        };
        let [class, name] = [&self.class, &self.name].map(|text| xml(text));
        let seconds = self.micros as f64 / 1e6;
        format!("<testcase classname=\"{class}\" name=\"{name}\" time=\"{seconds}\">{content}</testcase>\n")
    }
}

/// The attributes that count some tests.
fn counts(outcomes: &[Outcome]) -> String {
    let count = |wanted| outcomes.iter().filter(|&&outcome| outcome == wanted).count();
    let [failures, skipped] = [Outcome::Failed, Outcome::Skipped].map(count);
    format!(r#"tests="{}" failures="{failures}" errors="0" skipped="{skipped}""#, outcomes.len())
}

/// The notices are a suite of their own, so that a night which lost checks fails.
pub(crate) fn write_junit(report: &Report, notices: &[Notice], path: &Path) -> Result<(), Error> {
    claim_junit(path)?;
    let write = || -> io::Result<()> {
        fs::create_dir_all(Path::new(".").join(path).with_file_name(""))?;
        let mut file = Pending::create(path)?;
        let batch = report.batch();
        let known = &report.known;
        let of_notices: Vec<Outcome> = notices.iter().map(|notice| Test::of_notice(notice).outcome).collect();
        let all = results(&batch.rows).map(|row| outcome(row, known)).chain(of_notices.iter().copied());
        file.write(format!("{START}{}>\n", counts(&all.collect::<Vec<_>>())).as_bytes())?;
        if !notices.is_empty() {
            write_suite(&mut file, "notices", &of_notices, notices.iter().map(Test::of_notice))?;
        }
        for run in &batch.runs {
            let rows = || results(&batch.rows[run.rows.clone()]);
            let outcomes: Vec<_> = rows().map(|row| outcome(row, known)).collect();
            write_suite(&mut file, &run.name, &outcomes, rows().map(|row| Test::of_row(row, known)))?;
        }
        file.write(b"</testsuites>\n")?;
        file.finish()
    };
    write().map_err(Error::io(path))
}

fn results(rows: &[Row]) -> impl Iterator<Item = &Row> {
    rows.iter().filter(|row| !row.is_only_reference())
}

fn write_suite(
    file: &mut Pending,
    name: &str,
    outcomes: &[Outcome],
    tests: impl Iterator<Item = Test>,
) -> io::Result<()> {
    file.write(format!("<testsuite name=\"{}\" {}>\n", xml(name), counts(outcomes)).as_bytes())?;
    for test in tests {
        file.write(test.element().as_bytes())?;
    }
    file.write(b"</testsuite>\n")
}
