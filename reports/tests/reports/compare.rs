//! Comparing two runs, and the list of known findings.

use airdiff_case::Verdict::{self, Close, Crash, Inconclusive, Match, Mismatch, Refused};
use airdiff_case::{Row, Run};
use airdiff_reports::{Batch, Comparison, Known};

use crate::runs::{known, row, with};

fn batch(rows: impl Into<Vec<Row>>) -> Batch {
    let mut run = Run::default();
    run.folder = "run".into();
    run.rows = rows.into();
    Batch::of(run)
}

#[test]
fn a_regression_is_a_new_finding_or_a_lost_check() {
    let regresses = |old: Verdict, new: Verdict| {
        Comparison::new(&batch([row("f", old)]), &batch([row("f", new)]), &Known::default()).is_regression()
    };
    for (old, new) in [(Match, Mismatch), (Close, Refused), (Match, Inconclusive), (Refused, Crash), (Crash, Refused)] {
        assert!(regresses(old, new), "{old} to {new}");
    }
    for (old, new) in [(Match, Close), (Mismatch, Mismatch), (Mismatch, Match), (Refused, Inconclusive)] {
        assert!(!regresses(old, new), "{old} to {new}");
    }
    assert!(Comparison::new(&batch([row("f", Match)]), &batch([]), &Known::default()).is_regression());
}

#[test]
fn every_kind_of_change_is_listed() {
    let sized = |bytes, memory: &str| {
        with(row("moved", Match), |it| {
            it.spirv_bytes = Some(bytes);
            it.tier.insert("memory".into(), memory.into());
        })
    };
    let old = batch([row("a", Match), row("b", Crash), row("c", Crash), row("gone", Match), sized(100, "typed")]);
    let new = batch([sized(150, "raw"), row("c", Refused), row("b", Close), row("a", Mismatch), row("\x1b[2J", Crash)]);
    let expected = r"NEW: 1 passing check of run was not run.
NEW: 1 finding of run became refused or inconclusive.
new findings: 2
  a on vulkan flow=direct,memory=typed: match -> mismatch
  \u{1b}[2J on vulkan flow=direct,memory=typed: absent -> crash
no longer checked: 1
  gone on vulkan flow=direct,memory=typed: match -> not run
fixed: 1
  b on vulkan flow=direct,memory=typed: crash -> close
still failing: 0
changed: 1
  c on vulkan flow=direct,memory=typed: crash -> refused
not run: 0
only in OLD: 1
only in NEW: 1
tier moves: 1
  memory typed -> raw: 1
SPIR-V size: median +50.0% over 1 result, at most +50.0% for moved
";
    assert_eq!(Comparison::new(&old, &new, &Known::default()).to_string(), expected);
}

#[test]
fn a_known_finding_is_excused_on_its_device_alone_and_must_reproduce() {
    let list =
        r#"{"format": 1, "known": [{"device": "llvmpipe", "entry": "f", "verdict": "crash", "note": "driver"}]}"#;
    let list = known(list).unwrap();
    let elsewhere = |verdict| with(row("f", verdict), |it| it.device = Some("H200".into()));
    let regresses = |new| Comparison::new(&batch([row("f", Match)]), &batch([new]), &list).is_regression();
    assert!(!regresses(row("f", Crash)));
    assert!(regresses(elsewhere(Crash)));
    assert!(regresses(row("f", Mismatch)));

    let stale = |row| list.check(&[row]).stale().len();
    assert_eq!([row("f", Match), row("f", Crash), elsewhere(Match), row("g", Match)].map(stale), [1, 0, 0, 0]);
}

#[test]
fn a_known_finding_that_is_refused_is_not_fixed() {
    let list = known(r#"{"format": 1, "known": [{"device": "LLVMpipe", "verdict": "crash", "note": ""}]}"#).unwrap();
    assert!(list.note_for(&row("f", Crash)).is_some());
    let check = list.check(&[row("f", Match), row("f", Refused)]);
    assert_eq!(check.stale(), [""; 0]);
    assert_eq!(
        check.unchecked(),
        ["A known crash of any function on LLVMpipe was not checked: the verdict is refused"]
    );

    let [old, new] = [Crash, Mismatch].map(|verdict| batch([row("f", verdict), row("g", Crash)]));
    assert!(Comparison::new(&old, &new, &list).is_regression(), "it fails in a way that the list lacks");
}

#[test]
fn a_finding_is_fixed_only_under_the_settings_that_showed_it() {
    let forced = |verdict| with(row("f", verdict), |it| it.forced = Some("memory=typed".into()));
    let on = |device: &str| with(row("f", Match), |it| it.device = Some(device.into()));
    for (old, new, change) in [
        (row("f", Crash), on("llvmpipe (LLVM 20)"), "fixed"),
        (row("f", Crash), on("H200"), "changed"),
        (with(row("f", Crash), |it| it.profile = Some("minimal".into())), row("f", Match), "changed"),
        (row("f", Crash), row("f", Mismatch), "changed"),
        (row("f", Crash), with(row("f", Match), |it| it.reference = true), "fixed"),
        // The choice that had to be forced is now the planned one.
        (forced(Crash), row("f", Match), "fixed"),
        (forced(Crash), with(row("f", Match), |it| drop(it.tier.insert("memory".into(), "raw".into()))), "not_run"),
    ] {
        let [old, new] = [old, new].map(|row| batch([row]));
        let json = Comparison::new(&old, &new, &Known::default()).json();
        assert_eq!(json["counts"][change], 1, "{json}");
        assert_eq!(json["results"][change][0]["old"], "crash");
    }
}

#[test]
fn a_bad_list_is_an_error_that_says_why() {
    let error = |text: &str| known(text).unwrap_err().to_string();
    assert!(error(r#"{"format": 1, "known": [{"devise": "x"}]}"#).contains("unknown field `devise`"));
    assert!(error(r#"{"format": 2, "other": 1}"#).contains("format 2"));
}

#[test]
fn a_list_reads_as_editors_and_shells_save_it() {
    let text = r#"{"format": 1, "known": [{"device": "llvmpipe", "verdict": "crash", "note": "née"}]}"#;
    let marked = format!("\u{feff}{text}\r\n");
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [format!("\u{feff}{marked}").into_bytes(), marked.into_bytes(), utf16] {
        assert_eq!(known(bytes).unwrap().note_for(&row("f", Crash)), Some("née"));
    }
}
