//! `airdiff reduce`, `keep`, `triage`, `compare` and `report`, as users call them.

use std::fs;

use airdiff_case::Case;

use crate::support::{SQUARE, airdiff, case, exits, refused, replace, squares};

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
