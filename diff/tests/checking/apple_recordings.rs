//! Cases that were recorded on Apple GPUs. They belong to others, so they are read from the folder that
//! `AIRDIFF_RECORDINGS` names.

use std::env;
use std::path::{Path, PathBuf};

use airdiff_case::{Case, Verdict};

use crate::agreement::{USUAL_LANES, all_agree};
use crate::support::run_cases;

fn recordings(kind: &str) -> PathBuf {
    let root = env::var_os("AIRDIFF_RECORDINGS").expect("this test needs AIRDIFF_RECORDINGS");
    let folder = Path::new(&root).join(kind);
    folder.canonicalize().unwrap_or_else(|error| panic!("{}: {error}", folder.display()))
}

#[test]
#[ignore = "needs Apple's recordings, in the folder that AIRDIFF_RECORDINGS names"]
fn exact_ones_agree_on_every_tier() {
    all_agree(&recordings("exact"), USUAL_LANES, "--tier all");
}

#[test]
#[ignore = "needs Apple's recordings, in the folder that AIRDIFF_RECORDINGS names"]
fn the_interpreter_reproduces_the_races() {
    all_agree(&recordings("racy"), USUAL_LANES, "--on interp --allow-races");
}

#[test]
#[ignore = "needs Apple's recordings, in the folder that AIRDIFF_RECORDINGS names"]
fn further_ones_agree_or_are_refused() {
    let folder = recordings("more");
    let rows = run_cases(&folder, "--tier all");
    assert!(rows.len() >= Case::find(&folder).unwrap().len());
    for row in rows {
        let must_match = row.case.iter().any(|path| path.contains("border-") || path.contains("multisample-"));
        let is_right = match row.verdict {
            Verdict::Match => true,
            Verdict::Close | Verdict::Refused => !must_match,
            _ => false,
        };
        assert!(is_right, "{row:?}");
    }
}
