//! Sorting findings into groups.

use airdiff_case::Verdict;
use airdiff_reports::{Batch, Cause, FailingChoices, Groups};

use crate::runs::{pass, row, triaged, with, write};

fn sizes(groups: &Groups) -> Vec<(String, usize)> {
    groups.iter().map(|group| (group.title(), group.members.len())).collect()
}

#[test]
fn symptoms_of_one_fault_are_one_group_and_two_faults_are_two() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    let tier = |choices: &[&str]| {
        Cause::Tier(FailingChoices { axis: "memory".into(), choices: choices.iter().map(|&it| it.into()).collect() })
    };
    let rows = vec![
        triaged(at, 0, pass("fold"), &["ashr", "xor"], true),
        triaged(at, 1, pass("fold"), &["ashr"], true),
        triaged(at, 2, pass("fold"), &["add", "ashr", "mul"], false),
        triaged(at, 3, pass("fold"), &["udiv"], true),
        triaged(at, 4, pass("unroll"), &["ashr"], true),
        triaged(at, 5, tier(&["raw"]), &["store"], true),
        triaged(at, 6, tier(&["raw", "bda"]), &["load", "store"], true),
        row("fine", Verdict::Match),
    ];
    let groups = Groups::of(&Batch::of(write(at, "r", rows)));
    let expected =
        [("pass fold: ashr", 3), ("tier memory=raw: store", 2), ("pass fold: udiv", 1), ("pass unroll: ashr", 1)];
    assert_eq!(sizes(&groups), expected.map(|(title, size)| (title.to_owned(), size)));
    let largest = groups.iter().next().unwrap();
    assert_eq!(largest.members[0].row, 1, "the smallest stands for the group");
}

#[test]
fn messages_that_differ_in_ids_alone_are_one_group() {
    let folder = tempfile::tempdir().unwrap();
    let invalid = |reason: &str| with(row("f", Verdict::Invalid), |it| it.reason = Some(reason.into()));
    let rows = ["ID 12[%12] is no i32\n  %13 = OpX", "ID 7[%7] is no i32", "ID 7[%7] is no i64"].map(invalid);
    let groups = Groups::of(&Batch::of(write(folder.path(), "r", rows.into())));
    let expected = [("not triaged: ID 7 or 12[%7 or 12] is no i32", 2), ("not triaged: ID 7[%7] is no i64", 1)];
    assert_eq!(sizes(&groups), expected.map(|(title, size)| (title.to_owned(), size)));
}

#[test]
fn faults_in_one_pass_are_told_apart_by_their_tiers() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    let structure = |choice: &str| Cause::Pass {
        name: "structure".into(),
        tier: Some(FailingChoices { axis: "flow".into(), choices: vec![choice.into()] }),
    };
    let rows = vec![
        triaged(at, 0, structure("relooper"), &["branch"], true),
        triaged(at, 1, structure("direct"), &["branch"], true),
        // No choice that works applied to this one, so it may be either.
        triaged(at, 2, pass("structure"), &["branch", "phi"], true),
    ];
    let expected =
        [("relooper", 2), ("direct", 1)].map(|(it, size)| (format!("pass structure, on tier flow={it}: branch"), size));
    assert_eq!(sizes(&Groups::of(&Batch::of(write(at, "r", rows)))), expected);
}
