//! Asserts that every case in a folder agrees.

use std::collections::BTreeSet;
use std::path::Path;

use airdiff_case::{Case, Row, Verdict};

use crate::support::{airdiff, printed, rows};

/// The subgroup size of lavapipe on most machines.
pub const USUAL_LANES: u32 = 8;

/// The rows of all cases in a folder, which must all agree, on a lavapipe with subgroups of this many lanes.
/// With 16, some versions can run no fragment shader, which the probe must have shown.
pub fn all_agree(folder: &Path, lanes: u32, options: &str) -> Vec<Row> {
    let out = tempfile::tempdir().unwrap();
    let mut command = airdiff(out.path(), &format!("run --out . {options}"));
    let output = command.arg(folder).env("LP_NATIVE_VECTOR_WIDTH", (u32::BITS * lanes).to_string()).output().unwrap();
    let printed = printed(&output);
    assert_ne!(output.status.code(), Some(2), "{printed}");

    let rows = rows(out.path());
    let cannot_draw = |row: &Row| {
        lanes == 16
            && row.verdict == Verdict::Refused
            && row.reason.iter().any(|reason| reason.contains("a fragment stage"))
    };
    assert!(rows.iter().all(|row| row.verdict.agrees() || cannot_draw(row)), "{printed}");
    let status = if rows.iter().any(cannot_draw) { 1 } else { 0 };
    assert_eq!(output.status.code(), Some(status), "{printed}");
    let cases_run: BTreeSet<_> = rows.iter().map(|row| &row.case).collect();
    assert_eq!(cases_run.len(), Case::find(folder).unwrap().len());
    rows
}
