//! Sweeps of programs that clang compiles.

use std::collections::BTreeSet;

use airdiff_case::{Case, Verdict};

use crate::support::{airdiff, exits, replace, rows};

#[test]
#[ignore = "needs clang with its sanitizers, and Csmith"]
fn programs_from_c_give_their_native_results() {
    let folder = tempfile::tempdir().unwrap();
    exits(0, &mut airdiff(folder.path(), "sweep --generate 24 --from c --seed 2 --out run"));
    let rows = rows(&folder.path().join("run"));
    assert_eq!(rows.len(), 48);
    // The interpreter is judged too, so it is never the reference.
    assert!(rows.iter().all(|row| row.verdict == Verdict::Match && !row.reference), "{rows:#?}");
    let features: BTreeSet<&str> = rows.iter().flat_map(|row| &row.features).map(String::as_str).collect();
    for feature in ["c:csmith", "c:c++", "c:-O0", "c:-O3", "c:pieces"] {
        assert!(features.contains(feature), "{features:?}");
    }
}

#[test]
#[ignore = "needs clang with its sanitizers, and Csmith"]
fn the_expected_values_come_from_the_source_and_not_from_the_module() {
    let folder = tempfile::tempdir().unwrap();
    exits(0, &mut airdiff(folder.path(), "sweep --generate 1 --from c --seed 2 --on interp --out run --save saved"));
    let case = Case::find(&folder.path().join("saved")).unwrap().remove(0);
    exits(0, &mut airdiff(folder.path(), "run saved"));
    replace(&case.with_file_name("module.ll"), " = add i", " = sub i");
    let printed = exits(1, &mut airdiff(folder.path(), "run saved --on interp"));
    assert!(printed.contains("interp: 1 mismatch"), "{printed}");
}

#[test]
fn a_missing_tool_is_named_before_any_work() {
    let folder = tempfile::tempdir().unwrap();
    let printed =
        exits(2, airdiff(folder.path(), "sweep --generate 1 --from c --out run").env("CLANG", "no-such-clang"));
    assert!(printed.contains("need clang 17 or later"), "{printed}");
    assert!(!folder.path().join("run").exists());
    let printed = exits(2, &mut airdiff(folder.path(), "sweep --generate 1 --from c --graphics --out run"));
    assert!(printed.contains("does not go with --graphics"), "{printed}");
}
