//! Runs on disk for the tests to report on.

use std::fs;
use std::path::Path;

use airdiff_case::{Backend, Journal, Manifest, Row, Run, Verdict};
use airdiff_reports::{Cause, Reduction, Reruns, Triage};

/// A name that is markup, Markdown, shell and a path all at once.
pub const HOSTILE: &str = "<script>document.title='ran'</script>|`x`$(y)/../z";

pub fn row(entry: &str, verdict: Verdict) -> Row {
    let mut row = Row::new(entry, Backend::Vulkan, verdict);
    row.tier = [("flow", "direct"), ("memory", "typed")].map(|(axis, choice)| (axis.into(), choice.into())).into();
    row.corpus = "library".into();
    row.device = Some("llvmpipe (LLVM 15)".into());
    row
}

pub fn with(mut row: Row, change: impl FnOnce(&mut Row)) -> Row {
    change(&mut row);
    row
}

pub fn write(folder: &Path, revision: &str, rows: Vec<Row>) -> Run {
    let mut manifest = Manifest::new(revision);
    manifest.items = rows.len() as u64;
    write_shard(folder, &manifest, rows)
}

pub fn write_shard(folder: &Path, manifest: &Manifest, rows: Vec<Row>) -> Run {
    let mut journal = Journal::create(folder, manifest).unwrap();
    for (item, row) in (0..).zip(rows).filter(|(item, _)| manifest.shard.contains(*item)) {
        journal.append(item, &mut [row]).unwrap();
    }
    Run::read(folder).unwrap()
}

pub fn pass(name: &str) -> Cause {
    Cause::Pass { name: name.into(), tier: None }
}

/// A mismatch whose triage lies in the run's folder.
pub fn triaged(run: &Path, number: usize, cause: Cause, operations: &[&str], reduced: bool) -> Row {
    let folder = run.join(format!("findings/{number}"));
    let reduction =
        reduced.then_some(Reduction { from: 90, to: 3 + operations.len(), attempts: 9, seconds: 1.0, finished: true });
    let operations = operations.iter().map(|&it| it.to_owned()).collect();
    let reruns = Reruns { runs: 3, failed: 3 };
    Triage { format: 1, reruns, cause, trials: Vec::new(), other_devices: Default::default(), operations, reduction }
        .write(&folder)
        .unwrap();
    if reduced {
        fs::create_dir_all(folder.join("reduced")).unwrap();
        for (name, text) in
            [("case.json", "{}"), ("module.ll", "store <2 x i32> %v"), ("module.spvasm", "OpStore %1 %2")]
        {
            fs::write(folder.join("reduced").join(name), text).unwrap();
        }
    }
    with(row(&format!("kernel{number}"), Verdict::Mismatch), |it| {
        it.finding = Some(format!("findings/{number}/case.json"))
    })
}
