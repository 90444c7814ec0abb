//! Each command replaces its own earlier output, and no other file.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use airdiff::batch::Goldens;
use airdiff_case::Case;
use tempfile::TempDir;

use crate::support::{SQUARE, airdiff, case, cases, exits, refused, replace, squares};

const CUBE: &str = "cube --frames 8 --size 64x64 --out out";

/// A folder with the cases `wrong`, which is a finding, and `refused`, which can be reduced.
fn inputs() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    case(SQUARE, &[3; 40], &[10; 40]).write(&folder.path().join("wrong")).unwrap();
    refused().write(&folder.path().join("refused")).unwrap();
    folder
}

/// Every file below a folder, by its path from there.
fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    let mut left = vec![folder.to_owned()];
    while let Some(path) = left.pop() {
        if path.is_dir() {
            left.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else {
            files.insert(path.strip_prefix(folder).unwrap().to_owned(), fs::read(path).unwrap());
        }
    }
    files
}

fn put(path: &Path, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}

/// The command must name the file, and change nothing.
#[track_caller]
fn stops_at(folder: &Path, command: &str, file: impl AsRef<Path>) {
    let before = files(folder);
    let printed = exits(2, &mut airdiff(folder, command));
    assert!(printed.contains(file.as_ref().to_str().unwrap()), "{command}: {printed}");
    assert!(files(folder) == before, "{command} changed a file");
}

/// Runs a command twice. Then it puts another file in the place of each that the command wrote, one at a time: first
/// among the rest of that output, and then alone.
#[track_caller]
fn replaces_only_its_own(folder: &Path, command: &str, status: i32) {
    const OTHER: &str = r#"{"format": 1, "note": "a day's work"}"#;
    let before = files(folder);
    for _ in 0..2 {
        exits(status, &mut airdiff(folder, command));
    }
    let mut written = files(folder);
    written.retain(|path, _| !before.contains_key(path));
    assert!(written.len() > 1, "{command} wrote {:?}", written.keys());

    // Nothing tells a case's data from other bytes.
    for (path, own) in written.iter().filter(|(path, _)| path.extension().is_some_and(|it| it != "bin")) {
        put(&folder.join(path), OTHER);
        stops_at(folder, command, path);
        put(&folder.join(path), own);
    }
    for path in written.keys() {
        fs::remove_file(folder.join(path)).unwrap();
    }
    for path in written.keys() {
        put(&folder.join(path), OTHER);
        stops_at(folder, command, path);
        fs::remove_file(folder.join(path)).unwrap();
    }
}

#[test]
fn run_sweep_and_reduce_replace_only_their_own() {
    for (command, status) in [
        ("run wrong --out out", 1),
        ("sweep wrong --restart --out out", 1),
        ("sweep refused --on vulkan --out .", 1),
        ("reduce refused --out out", 0),
        ("reduce refused", 0),
    ] {
        replaces_only_its_own(inputs().path(), command, status);
    }
}

#[test]
fn report_and_triage_replace_only_their_own() {
    let folder = inputs();
    exits(1, &mut airdiff(folder.path(), "run wrong --out run"));
    replaces_only_its_own(folder.path(), "report run --out out", 0);
    replaces_only_its_own(folder.path(), "triage run", 1);
}

#[test]
fn cube_replaces_only_its_own() {
    replaces_only_its_own(inputs().path(), CUBE, 0);
}

#[test]
fn the_output_of_release_0_1_0_is_replaced() {
    let samples = files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/output-0.1.0"));
    for (sample, command, status) in [
        ("sweep", "sweep wrong --restart --out out", 1),
        ("sweep", "triage out --time 0", 1),
        ("reduce", "reduce refused --out out", 0),
        ("cube", CUBE, 0),
    ] {
        let folder = inputs();
        let out = folder.path().join("out");
        for (path, bytes) in &samples {
            if let Ok(path) = path.strip_prefix(sample) {
                put(&out.join(path), bytes);
            }
        }
        assert!(out.exists());
        exits(status, &mut airdiff(folder.path(), command));
    }
}

#[test]
fn one_command_does_not_replace_the_output_of_another() {
    let folder = inputs();
    let at = folder.path();
    exits(1, &mut airdiff(at, "sweep wrong --out out"));
    stops_at(at, CUBE, "out/index.html");
    // These are written as a reduced case is.
    stops_at(at, "reduce refused --out wrong", "wrong/case.json");
    stops_at(at, "reduce refused --out out/findings/k-0-0", "out/findings/k-0-0/case.json");
    stops_at(at, "sweep out/findings --restart --out out", "out/findings");
}

#[test]
fn a_report_leaves_other_files_in_its_folders() {
    let folder = inputs();
    let others = ["out/notes.md", "out/pages/finding-a-needle.html", "out/charts/chart-of-mine.svg"];
    for path in others {
        put(&folder.path().join(path), "mine");
    }
    exits(1, &mut airdiff(folder.path(), "sweep wrong --on interp --out out"));
    assert!(others.iter().all(|path| fs::read(folder.path().join(path)).unwrap() == b"mine"));
}

#[test]
fn a_run_that_an_editor_saved_again_resumes() {
    let folder = inputs();
    let command = "sweep wrong --on interp --out out";
    exits(1, &mut airdiff(folder.path(), command));
    for name in ["out/manifest.json", "out/results.jsonl"] {
        replace(&folder.path().join(name), "\n", "\r\n");
        let text = fs::read_to_string(folder.path().join(name)).unwrap();
        put(&folder.path().join(name), format!("\u{feff}{text}"));
    }
    assert!(exits(1, &mut airdiff(folder.path(), command)).contains("Resuming: 1 of 1"));
}

/// So a new key or kind of data file cannot make a finding look foreign, or go unclaimed.
#[test]
fn every_kind_of_case_is_known_again_and_each_of_its_files_is_claimed() {
    for path in Case::find(&cases()).unwrap() {
        let folder = tempfile::tempdir().unwrap();
        Case::read(&path).unwrap().write(folder.path()).unwrap();
        assert!(Case::is_written_in(folder.path()), "{}", path.display());
        for (name, bytes) in files(folder.path()) {
            let alone = tempfile::tempdir().unwrap();
            put(&alone.path().join(&name), bytes);
            assert!(Case::claim(alone.path(), false).is_err(), "{}", name.display());
        }
    }
}

#[test]
fn record_leaves_a_case_that_is_no_golden() {
    let folder = inputs();
    let wrong = Case::read(&folder.path().join("wrong/case.json")).unwrap();
    let place = Goldens("goldens".into()).folder(&wrong);
    squares().write(&folder.path().join(&place)).unwrap();
    stops_at(folder.path(), "record wrong --out goldens", place.join("case.json"));
}

#[test]
fn a_damaged_corpus_is_never_used() {
    let folder = tempfile::tempdir().unwrap();
    // Without a client to download with, it cannot be fetched again.
    let run = |status, command| {
        exits(status, airdiff(folder.path(), command).env("AIRDIFF_CACHE", "cache").env("PATH", folder.path()))
    };
    put(&folder.path().join("cache/gfx-0de85808e2a9.metallib"), "MTLB, and cut off");
    assert!(run(0, "corpus list").lines().any(|line| line.starts_with("gfx") && line.contains("damaged")));
    for command in ["corpus path gfx", "corpus fetch gfx", "sweep corpus:gfx --out out"] {
        assert!(run(2, command).contains(".metallib is damaged"), "{command}");
    }
}

#[test]
fn a_run_leaves_a_case_or_a_module_that_only_looks_like_its_finding() {
    let folder = inputs();
    let at = folder.path();
    let command = "run wrong --on interp --out out";
    let finding = at.join("out/findings/k-0-0");
    // As `keep` writes it: first in a folder that has no run, and then in one that has.
    for _ in 0..2 {
        squares().write(&finding).unwrap();
        stops_at(at, command, "out/findings/k-0-0/case.json");
        fs::remove_dir_all(&finding).unwrap();
        exits(1, &mut airdiff(at, command));
    }
    for name in ["module.ll", "buffer0.bin"] {
        let own = fs::read(finding.join(name)).unwrap();
        put(&finding.join(name), [&own[..], b"; an edit"].concat());
        stops_at(at, command, Path::new("out/findings/k-0-0").join(name));
        put(&finding.join(name), own);
    }

    // A finding stays a run's own when no row names it, and when the run was stopped before its `case.json`.
    squares().write(&at.join("right")).unwrap();
    exits(0, &mut airdiff(at, "run right --on interp --out out"));
    fs::remove_file(finding.join("case.json")).unwrap();
    exits(1, &mut airdiff(at, command));
}
