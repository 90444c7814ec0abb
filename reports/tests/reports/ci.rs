//! JUnit XML and GitHub's annotations.

use std::fs;

use airdiff_case::Verdict::{Crash, Match, Mismatch, Refused};
use airdiff_reports::{Report, RunSet};

use crate::runs::{known, read, row, store, sweep, with};

#[test]
fn a_job_sees_findings_and_lost_checks_as_failures() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    let wrong = with(row("a<b>,\n::c", Mismatch), |it| it.reason = Some("50% \"wrong\"".into()));
    let runs = [
        store(at.join("old"), sweep("1", "mlx", &[]), [row("fine", Match), row("gone", Match)]),
        store(at.join("new"), sweep("2", "mlx", &[]), [row("fine", Match), wrong, row("k", Crash), row("r", Refused)]),
    ];
    let list = r#"{"format": 1, "known": [{"device": "", "verdict": "crash", "note": "The driver's."}]}"#;
    let report = Report::read(&RunSet::arrange(&runs).unwrap(), known(list).unwrap()).unwrap();
    let write = || report.write(&at.join("site"), Some(&at.join("ci/junit.xml")));
    write().unwrap();

    let annotations = [
        "::error title=airdiff::1 passing check of old was not run.",
        r"::error title=mismatch%3A not triaged::1 finding, 1 new, such as a<b>,\n::c",
    ];
    assert_eq!(write().unwrap().annotations, annotations);
    let junit = r#"<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="airdiff" tests="5" failures="2" errors="0" skipped="2">
<testsuite name="notices" tests="1" failures="1" errors="0" skipped="0">
<testcase classname="airdiff" name="LOST" time="0"><failure message="LOST">LOST</failure></testcase>
</testsuite>
<testsuite name="new" tests="4" failures="1" errors="0" skipped="2">
<testcase classname="library" name="fine: RUNNER" time="0"></testcase>
<testcase classname="library" name="a&lt;b&gt;,\n::c: RUNNER" time="0"><failure message="WRONG">WRONG</failure></testcase>
<testcase classname="library" name="k: RUNNER" time="0"><skipped message="crash (known: The driver's.)"/></testcase>
<testcase classname="library" name="r: RUNNER" time="0"><skipped message="refused"/></testcase>
</testsuite>
</testsuites>
"#;
    let junit = junit
        .replace("LOST", "1 passing check of old was not run.")
        .replace("RUNNER", "vulkan on llvmpipe (LLVM 15)")
        .replace("WRONG", "mismatch: 50% &quot;wrong&quot;");
    assert_eq!(read(at, "ci/junit.xml"), junit);

    fs::write(at.join("ci/junit.xml"), "<testsuites name=\"mine\"/>").unwrap();
    assert!(write().unwrap_err().to_string().contains("junit.xml is in the way"));
}
