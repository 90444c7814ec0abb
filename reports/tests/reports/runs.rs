//! Runs on disk for the tests to report on.

use std::fs;
use std::path::{Path, PathBuf};

use airdiff_case::{Backend, Case, Grid, Input, Journal, Launch, Manifest, ModuleSource, Row, Run, Verdict};
use airdiff_reports::{Cause, Known, Reduction, Report, Reruns, RunSet, Triage};
use serde_json::Value;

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

/// The manifest of a sweep of one input on lavapipe.
pub fn sweep(revision: &str, input: &str, options: &[(&str, &str)]) -> Manifest {
    let mut manifest = Manifest::new(revision);
    manifest.device = row("", Verdict::Match).device;
    manifest.driver = Some("Mesa 22".into());
    manifest.inputs.push(Input { name: input.into(), sha256: input.into() });
    manifest.options = options.iter().map(|&(name, value)| (name.into(), value.into())).collect();
    manifest
}

/// Writes a run in which each row is an item, and gives its folder.
pub fn store(folder: PathBuf, mut manifest: Manifest, rows: impl Into<Vec<Row>>) -> PathBuf {
    let rows = rows.into();
    manifest.items = manifest.items.max(rows.len() as u64);
    write_shard(&folder, &manifest, rows).folder
}

/// Writes the report of some runs, and gives its summary.
pub fn report(runs: &[PathBuf], out: &Path) -> Value {
    Report::read(&RunSet::arrange(runs).unwrap(), Known::default()).unwrap().write(out, None).unwrap();
    serde_json::from_str(&read(out, "summary.json")).unwrap()
}

pub fn read(folder: &Path, name: &str) -> String {
    fs::read_to_string(folder.join(name)).unwrap()
}

pub fn known(text: impl AsRef<[u8]>) -> Result<Known, airdiff_reports::Error> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    Known::read(file.path())
}

/// A case that can be read. Reports never parse its module.
pub fn case(module: &str) -> Case {
    Case::new(ModuleSource::Text(module.into()), "k", Launch::new(Grid::Threads([1; 3]), [1; 3]))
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
        case("store <2 x i32> %v").write(&folder.join("reduced")).unwrap();
        fs::write(folder.join("reduced/module.spvasm"), "OpStore %1 %2").unwrap();
    }
    case("the whole module").write(&folder).unwrap();
    with(row(&format!("kernel{number}"), Verdict::Mismatch), |it| {
        it.finding = Some(format!("findings/{number}/case.json"))
    })
}
