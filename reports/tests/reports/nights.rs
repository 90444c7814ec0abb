//! Which runs are one night, and what a night owes to the one before.

use std::path::{Path, PathBuf};

use airdiff_case::Verdict::{self, Crash, Match, Mismatch};
use airdiff_case::{Manifest, Row};
use airdiff_reports::{Comparison, Known, RunSet};
use serde_json::{Value, json};

use crate::runs::{read, report, row, store, sweep, with};

/// Writes a run where `scripts/nightly` would.
pub fn nightly(at: &Path, day: u32, name: &str, manifest: Manifest, rows: impl Into<Vec<Row>>) -> PathBuf {
    store(at.join(format!("202603{day:02}/runs/Linux-{name}")), manifest, rows)
}

fn compare(old: &Path, new: &Path, allows_unfinished: bool) -> Value {
    let [old, new] = RunSet::each([old, new]).unwrap().map(|set| set.read().unwrap());
    Comparison::new(&old, &new, &Known::default()).allowing_unfinished(allows_unfinished).json()
}

fn compare_days(at: &Path, old: u32, new: u32) -> Value {
    compare(&at.join(format!("202603{old:02}")), &at.join(format!("202603{new:02}")), false)
}

fn generator(seed: u64) -> Manifest {
    let mut manifest = sweep("r", "", &[("generate", "2")]);
    manifest.inputs.clear();
    manifest.seed = seed;
    manifest
}

fn generated(seed: u64, verdict: Verdict) -> Row {
    with(row(&format!("generated_{seed:016x}"), verdict), |it| it.corpus = "generated".into())
}

#[test]
fn other_generated_kernels_lose_nothing_but_a_missing_sweep_does() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    for day in 1..=3 {
        nightly(at, day, "cases-1", sweep("r", "cases", &[]), [row("f", Match)]);
    }
    let sweeps =
        [1, 2].map(|day| nightly(at, day, "generated-1", generator(day.into()), [generated(day.into(), Match)]));
    assert_eq!(compare_days(at, 1, 2)["regression"], false);
    let lost = "NEW: 1 passing check of 2026-03-02 was not run, from Linux-generated.";
    assert_eq!(compare_days(at, 2, 3)["warnings"], json!([lost]));
    assert_eq!(compare(&sweeps[0], &sweeps[1], false)["regression"], true, "alone, they have nothing to compare");
}

#[test]
fn a_generated_finding_is_followed_through_its_replays() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    let mut runs = Vec::new();
    for (day, replayed) in [(1, None), (2, Some(Crash)), (3, Some(Match)), (4, None)] {
        runs.push(nightly(at, day, "cases-1", sweep("r", "cases", &[]), [row("f", Match)]));
        let own = generated(day.into(), if day == 1 { Crash } else { Match });
        runs.push(nightly(at, day, "generated-1", generator(day.into()), [own]));
        let Some(verdict) = replayed else { continue };
        let replay = with(generated(1, verdict), |it| {
            it.corpus = "cases".into();
            it.case = Some(format!("{day}/replay/{}/case.json", it.entry));
        });
        runs.push(nightly(at, day, "replayed-1", sweep("r", &format!("{day}/replay"), &[]), [replay]));
    }
    for (day, change) in [(1, "still_failing"), (2, "fixed")] {
        let json = compare_days(at, day, day + 1);
        assert_eq!([&json["counts"][change], &json["regression"]], [&json!(1), &json!(false)], "{json}");
    }
    assert_eq!(compare_days(at, 3, 4)["regression"], false, "a replay that has passed is not owed again");
    assert_eq!(compare_days(at, 1, 4)["counts"]["not_run"], 1);
    assert_eq!(report(&runs[..5], &at.join("site"))["groups"][0]["since"], "2026-03-01");
}

#[test]
fn one_of_two_drivers_does_not_stand_in_for_the_other() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    for day in [1, 2] {
        nightly(at, day, "cases-1", sweep("r", "cases", &[]), [row("f", Match), row("g", Match)]);
    }
    let mut newer = sweep("r", "cases", &[]);
    newer.device = Some("llvmpipe (LLVM 20)".into());
    let rows = [row("f", Crash), row("g", Match)].map(|row| with(row, |it| it.device.clone_from(&newer.device)));
    nightly(at, 1, "new-cases-1", newer, rows);
    let counts = &compare_days(at, 1, 2)["counts"];
    assert_eq!([&counts["not_run"], &counts["no_longer_checked"], &counts["fixed"]], [1, 1, 0]);
}

#[test]
fn a_shard_of_one_night_never_completes_another() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    let shard = |day, shard: &str| {
        let mut manifest = sweep("r", "mlx", &[]);
        manifest.shard = shard.parse().unwrap();
        nightly(at, day, &format!("libraries-{}", &shard[..1]), manifest, [row("f", Match), row("g", Match)])
    };
    let figures = report(&[shard(1, "1/2"), shard(2, "2/2")], &at.join("site"));
    assert_eq!(figures["results"], 1);
    assert_eq!(figures["change"]["no_longer_checked"], 1);
    assert!(read(at, "site/summary.md").contains("lacks 1 of its shards"));
}

#[test]
fn folders_with_a_run_in_common_are_nights() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    let mut runs = Vec::new();
    for day in ["monday", "tuesday"] {
        runs.push(store(at.join(day).join("plain"), sweep("r", "cases", &[]), [row("f", Match)]));
        runs.push(store(
            at.join(day).join("narrow"),
            sweep("r", "cases", &[("simd-width", "8")]),
            [row("f", Mismatch)],
        ));
    }
    let figures = report(&runs, &at.join("site"));
    assert_eq!([&figures["run"], &figures["change"]["since"]], ["tuesday", "monday"]);
    assert_eq!([&figures["results"], &figures["change"]["still_failing"], &figures["change"]["new"]], [2, 1, 0]);
}

#[test]
fn shards_and_devices_in_folders_of_their_own_are_still_one_night() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    let mut runs = Vec::new();
    for day in ["monday", "tuesday"] {
        for (machine, device, shard) in [("a", "llvmpipe", "1/2"), ("b", "llvmpipe", "2/2"), ("c", "H200", "1/1")] {
            let mut manifest = sweep("r", "mlx", &[]);
            manifest.device = Some(device.into());
            manifest.shard = shard.parse().unwrap();
            let rows = ["f", "g"].map(|name| with(row(name, Match), |it| it.device = Some(device.into())));
            runs.push(store(at.join(format!("{day}-{machine}/run")), manifest, rows));
        }
    }
    let figures = report(&runs, &at.join("site"));
    assert_eq!([&figures["results"], &figures["warnings"]], [&json!(4), &json!([])]);
    assert_eq!(figures["trend"].as_array().unwrap().len(), 2);
}

#[test]
fn only_agreements_may_be_lost_to_the_clock_and_only_on_request() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    let mut manifest = sweep("r", "mlx", &[]);
    manifest.items = 2;
    let short = store(at.join("short"), manifest.clone(), [row("f", Match)]);
    for (last, is_excused) in [(Match, true), (Crash, false)] {
        let whole = store(at.join("whole"), manifest.clone(), [row("f", Match), row("g", last)]);
        assert_eq!(compare(&whole, &short, false)["regression"], true);
        assert_eq!(compare(&whole, &short, true)["regression"], !is_excused);
    }
}

#[test]
fn launches_and_paths_may_change_but_options_may_not_drop_checks() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    let launch = |launch, library: &str| {
        with(row("f", Match), |it| {
            it.launch = launch;
            it.corpus = library.into();
        })
    };
    let old = store(at.join("old"), sweep("1", "mlx", &[("launches", "2")]), [launch(0, "a/lib"), launch(1, "a/lib")]);
    for (launches, regression) in [("2", false), ("1", true)] {
        let new = store(at.join("new"), sweep("2", "mlx", &[("launches", launches)]), [launch(0, "b/lib")]);
        assert_eq!(compare(&old, &new, false)["regression"], regression);
    }
}
