//! `airdiff reduce`, `keep`, `triage`, `compare` and `report`, as users call them.

use std::fs;
use std::path::Path;
use std::process::Command;

use airdiff_case::{Backend, Case, Verdict};
use airlift_abi::Profile;
use serde_json::Value;

use crate::support::{
    AIRDIFF, SQUARE, airdiff, case, exits, refused, replace, rows, slow_to_compile, squares, verdicts,
};

#[test]
fn a_refusal_is_reduced_and_the_case_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = refused().write(&folder.path().join("it's")).unwrap();
    let before = Case::read(&path).unwrap();

    let text = exits(0, &mut airdiff(folder.path(), "reduce it's"));
    assert!(text.contains("to 2 in") && text.contains(r"airdiff run 'it'\''s/reduced/case.json'"), "{text}");
    assert!(exits(1, &mut airdiff(folder.path(), "run it's/reduced")).contains("air.no_such_thing"));
    assert!(exits(2, &mut airdiff(folder.path(), "reduce it's --out it's")).contains("own folder"));
    assert_eq!(Case::read(&path).unwrap(), before);
}

#[test]
fn what_cannot_be_reduced_says_why() {
    let folder = tempfile::tempdir().unwrap();
    squares().write(&folder.path().join("right")).unwrap();
    case(SQUARE, &[3], &[10]).write(&folder.path().join("wrong")).unwrap();
    for (arguments, words) in [("reduce right", "does not fail"), ("reduce wrong", "`expect`"), ("reduce .", "2 cases")]
    {
        assert!(exits(2, &mut airdiff(folder.path(), arguments)).contains(words), "{arguments}");
    }
}

#[test]
fn a_kept_finding_is_a_case_of_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    squares().write(&at.join("finding")).unwrap();
    case(SQUARE, &[3], &[]).write(&at.join("finding/reduced")).unwrap();
    fs::create_dir_all(at.join("corpora/cases")).unwrap();
    exits(0, &mut airdiff(at, "keep finding square --note Squares."));
    assert!(exits(2, &mut airdiff(at, "keep finding square")).contains("exists"));
    assert!(exits(2, &mut airdiff(at, "keep finding ../square")).contains("letters"));
    assert!(exits(2, &mut airdiff(&at.join("finding"), "keep . square")).contains("give --into"));
    exits(0, &mut airdiff(at, "keep finding square --into new/folder"));
    assert!(at.join("new/folder/square/case.json").is_file());

    fs::remove_dir_all(at.join("finding")).unwrap();
    exits(0, &mut airdiff(at, "run corpora/cases"));
    assert_eq!(Case::read(&at.join("corpora/cases/square/case.json")).unwrap().launch.buffers[&0].bytes.len(), 4);
}

#[test]
fn a_regression_fails_until_it_is_known_and_again_once_it_is_fixed() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    squares().write(&at.join("case")).unwrap();
    exits(0, &mut airdiff(at, "run case --on vulkan --out old"));
    replace(&at.join("case/module.ll"), "mul", "add");
    exits(1, &mut airdiff(at, "run case --on vulkan --out new"));
    assert!(exits(1, &mut airdiff(at, "compare old new")).contains("match -> mismatch"));
    assert!(exits(0, &mut airdiff(at, "compare new old")).contains("fixed: 1"));
    assert!(exits(1, &mut airdiff(at, "triage new")).contains("the interpreter or the expected bytes"));

    let list = r#"{"format": 1, "known": [{"device": "", "entry": "k", "verdict": "mismatch", "note": "It adds."}]}"#;
    fs::write(at.join("known.json"), list).unwrap();
    exits(0, &mut airdiff(at, "compare old new --known known.json"));
    exits(0, &mut airdiff(at, "triage new --known known.json"));
    assert!(exits(1, &mut airdiff(at, "compare new old --known known.json")).contains("no longer reproduces"));

    exits(0, &mut airdiff(at, "report old new --out site"));
    assert!(fs::read_to_string(at.join("site/summary.md")).unwrap().contains("**1 new**"));
    assert!(exits(2, &mut airdiff(at, "report absent --out site")).contains("absent"));
}

#[test]
fn a_run_of_release_0_1_0_is_compared_with_a_new_one() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    let old = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/output-0.1.0/sweep");
    for (name, status, change) in [("wrong", 0, "fixed"), ("another", 1, "not_run")] {
        squares().write(&at.join(name)).unwrap();
        exits(0, &mut airdiff(at, &format!("sweep {name} --on vulkan --restart --out new")));
        let json: Value =
            serde_json::from_str(&exits(status, airdiff(at, "compare --json").arg(&old).arg("new"))).unwrap();
        assert_eq!(json["results"][change][0]["case"], "wrong/case.json", "{json}");
    }
    let mut report = airdiff(at, "report --out site --junit junit.xml");
    let printed = exits(0, report.arg(&old).arg("new").env("GITHUB_ACTIONS", "true"));
    assert!(printed.contains("\n::error title=airdiff::1 finding of sweep was not run.\n"), "{printed}");
    assert!(fs::read_to_string(at.join("junit.xml")).unwrap().contains(r#"tests="3" failures="2""#));

    exits(0, airdiff(at, "report --out site").arg(&old));
    assert!(exits(1, &mut airdiff(at, "run site/replays/0")).contains("expected 0x00000005"));
}

#[test]
fn a_finding_that_is_written_again_loses_its_blame() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    case(SQUARE, &[3], &[10]).write(&at.join("wrong")).unwrap();
    let triage = at.join("run/findings/k-0-0/triage.json");
    for (seconds, is_blamed) in [(60, true), (0, false)] {
        exits(1, &mut airdiff(at, &format!("sweep wrong --on vulkan --restart --triage {seconds} --out run")));
        assert_eq!(triage.exists(), is_blamed);
    }
    squares().write(&triage.with_file_name("reduced")).unwrap();
    assert!(exits(2, &mut airdiff(at, "keep run/findings/k-0-0 name --into kept")).contains("verdict is mismatch"));
}

#[test]
fn a_longer_deadline_runs_the_timeouts_again_and_keeps_the_rest() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    case(&slow_to_compile(), &[3, 4], &[]).write(&at.join("cases/slow")).unwrap();
    refused().write(&at.join("cases/refused")).unwrap();
    let sweep = |deadline: &str, status| {
        let arguments = ["sweep", "cases", "--on", "vulkan", "--triage", "0", "--out", "run", "--deadline", deadline];
        exits(status, Command::new(AIRDIFF).args(arguments).current_dir(at))
    };
    sweep("0.001", 1);
    assert!(sweep("0.001", 1).contains("2 of 2 are done"));
    assert!(sweep("600", 0).contains("1 of 2 are done"));
    assert_eq!(verdicts(&rows(&at.join("run")), Backend::Vulkan), [Verdict::Refused, Verdict::Match]);
}

#[test]
fn a_finding_carries_the_profile_of_a_bundle() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    let mut profile = Profile::named("minimal").unwrap();
    profile.name = "a phone".into();
    fs::write(at.join("profile.json"), serde_json::to_string(&profile).unwrap()).unwrap();
    case(SQUARE, &[3], &[10]).write(&at.join("wrong")).unwrap();
    exits(1, &mut airdiff(at, "run wrong --on vulkan --profile profile.json --out first"));

    replace(&at.join("profile.json"), r#""buffer_offset_alignment":256"#, r#""buffer_offset_alignment":0"#);
    assert!(exits(2, &mut airdiff(at, "run wrong --profile profile.json")).contains("cannot be 0"));
    exits(1, &mut airdiff(at, "run first/findings --on vulkan --out second"));
    let [first, second] = ["first", "second"].map(|run| rows(&at.join(run)).remove(0));
    assert_eq!(second.profile.as_deref(), Some("a phone"));
    assert_eq!(second.spirv_bytes, first.spirv_bytes);
}
