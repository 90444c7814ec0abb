//! Writing, resuming, reading and merging results.

use std::fs;
use std::path::Path;

use airdiff_case::{Backend, Journal, Manifest, Problem, Row, Run, Shard, Verdict};

const ITEMS: u64 = 5;

fn manifest(shard: &str) -> Manifest {
    let mut manifest = Manifest::new("test");
    manifest.items = ITEMS;
    manifest.shard = shard.parse().unwrap();
    manifest
}

/// Does whatever work of a shard is not yet in the folder.
fn finish(folder: &Path, manifest: &Manifest) -> Run {
    let mut journal = Journal::resume(folder, manifest).unwrap();
    let finished: Vec<u64> = journal.finished().collect();
    for item in (0..ITEMS).filter(|&item| manifest.shard.contains(item)) {
        if !finished.contains(&item) {
            let row = |&backend| Row::new(format!("é{item}"), backend, Verdict::Match);
            journal.append(item, &mut Backend::ALL.iter().map(row).collect::<Vec<_>>()).unwrap();
        }
    }
    Run::read(folder).unwrap()
}

#[test]
fn the_samples_of_format_1_read_and_write_back() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/run");
    let run = Run::read(&folder).unwrap();
    assert_eq!(run.rows.len(), 2);
    assert_eq!(run.damaged_lines, 0);
    assert_eq!(run.unfinished(), 1);
    let lines = fs::read_to_string(folder.join("results.jsonl")).unwrap();
    assert_eq!(serde_json::to_string(&run.rows[1]).unwrap(), lines.lines().nth(1).unwrap());
    let difference = run.rows[1].difference.as_ref().unwrap().to_string();
    assert_eq!(difference, "buffer 1 at byte 4: 1.0000305, expected 1.0");
    let manifest = run.manifest.unwrap();
    assert_eq!(manifest.seed, 7);
    assert_eq!(manifest.shard.to_string(), "1/2");
}

#[test]
fn a_file_cut_at_any_byte_reads_and_resumes_to_the_whole() {
    let folder = tempfile::tempdir().unwrap();
    let whole = finish(folder.path(), &manifest("1/1"));
    let path = folder.path().join("results.jsonl");
    let bytes = fs::read(&path).unwrap();
    // Every item is written alike, so it is enough to cut within the first two.
    for length in 0..bytes.len() * 2 / 5 + 2 {
        fs::write(&path, &bytes[..length]).unwrap();
        let cut = Run::read(folder.path()).unwrap();
        assert!(whole.rows.starts_with(&cut.rows) && cut.damaged_lines <= 1 && cut.unfinished() > 0);
        assert_eq!(finish(folder.path(), &manifest("1/1")), whole, "cut at {length}");
    }
}

#[test]
fn an_item_that_lacks_its_last_row_is_unfinished() {
    let folder = tempfile::tempdir().unwrap();
    let mut run = finish(folder.path(), &manifest("1/1"));
    assert_eq!(run.unfinished(), 0);
    run.rows.pop();
    assert_eq!(run.unfinished(), 1);
}

#[test]
fn the_results_of_another_run_are_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let before = finish(folder.path(), &manifest("1/1"));
    let mut other = manifest("1/1");
    other.seed = 1;
    assert!(matches!(Journal::resume(folder.path(), &other).unwrap_err().problem, Problem::OtherRun("seed")));
    let _writer = Journal::resume(folder.path(), &manifest("1/1")).unwrap();
    assert!(matches!(Journal::create(folder.path(), &other).unwrap_err().problem, Problem::Locked));
    assert_eq!(Run::read(folder.path()).unwrap(), before);
}

#[test]
fn shards_merge_into_the_whole_however_they_are_counted() {
    let folder = tempfile::tempdir().unwrap();
    let shard = |name: &str| finish(&folder.path().join(name), &manifest(name));
    let whole = shard("1/1");
    for names in [["0/3", "1/3", "2/3", "2/3"], ["3/3", "2/3", "1/3", "0/3"]] {
        let merged = Run::merge(names.map(shard)).unwrap();
        assert_eq!(merged.rows, whole.rows);
        assert_eq!(merged.manifest, whole.manifest);
        assert_eq!(merged.unfinished(), 0);
    }
    assert_eq!(Run::merge(["1/3", "2/3"].map(shard)).unwrap().unfinished(), 2);
    assert!(matches!(Run::merge(["1/3", "1/2"].map(shard)).unwrap_err().problem, Problem::NotAShard(_)));
    assert!(["4/3", "0/0", "1", "a/b"].iter().all(|text| text.parse::<Shard>().is_err()));
}

#[test]
fn a_newer_format_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("results.jsonl", "{\"format\":2,\"verdict\":\"new\"}\n"), ("manifest.json", "{\"format\":2}")]
    {
        fs::write(folder.path().join(name), text).unwrap();
        let error = Run::read(folder.path()).unwrap_err();
        assert!(error.path.ends_with(name) && matches!(error.problem, Problem::NewerFormat { found: 2, .. }));
    }
}
