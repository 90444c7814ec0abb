//! Real kernels compute what the interpreter admits after each of the translator's passes.
//! `AIRDIFF_SAMPLE` sets how many kernels of each corpus are checked.

use std::fs::File;

use airdiff_corpora::{Cache, Corpus};
use airdiff_interp::Program;
use airdiff_passes::Audit;
use airlift::inspect::{self, Pass, Trace};
use airlift_air::Library;
use airlift_air::entry::Entry;
use airlift_air::ir::Module;

const USUAL_SAMPLE: usize = 40;

enum Checked {
    Agrees,
    /// The kernel has no launch, or one that is too long to evaluate.
    Unknown,
}

fn check(module: &Module, entry: &Entry) -> anyhow::Result<Checked> {
    let mut search = airdiff_search::Settings::default();
    search.launches = 1;
    let Ok(program) = Program::new(module, entry) else { return Ok(Checked::Unknown) };
    let Ok(found) = airdiff_search::search(module, entry, &program, &search) else { return Ok(Checked::Unknown) };
    let launch = &found[0].launch;

    let mut options = airlift::Options::default();
    options.constants.clone_from(&launch.constants);
    let mut trace = Trace::default();
    let shader = inspect::translate(module.clone(), entry, &options, &mut trace)?;
    let audit = Audit {
        trace: &trace,
        reflection: Some(&shader.reflection),
        options: &options,
        entry,
        launch,
        reference: Some(&found[0].outcome),
        allow_races: false,
    };
    let right = audit.check_all()?;
    Ok(if right.contains(&Pass::Legalise) { Checked::Agrees } else { Checked::Unknown })
}

/// Checks kernels at even steps through a corpus. None may differ, and more than half must have a verdict.
fn check_corpus(name: &str) {
    let sample: usize = std::env::var("AIRDIFF_SAMPLE").map_or(USUAL_SAMPLE, |text| text.parse().unwrap());
    let path = Cache::from_environment().unwrap().get(Corpus::named(name).unwrap());
    let path = path.unwrap_or_else(|| panic!("this test needs `airdiff corpus fetch {name}`"));
    let library = Library::open(File::open(path).unwrap()).unwrap();
    let functions = library.functions();

    let mut agreeing = 0;
    let mut failures = Vec::new();
    for function in functions.iter().step_by((functions.len() / sample).max(1)).take(sample) {
        let (module, entry) = library.load(function).unwrap();
        match check(&module, &entry) {
            Ok(Checked::Agrees) => agreeing += 1,
            Ok(Checked::Unknown) => {}
            Err(reason) => failures.push(format!("{}: {reason}", function.name())),
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
    assert!(2 * agreeing > sample, "only {agreeing} of {sample} kernels were compared");
}

#[test]
#[ignore = "needs `airdiff corpus fetch mlx`"]
fn the_passes_keep_what_mlx_kernels_compute() {
    check_corpus("mlx");
}

#[test]
#[ignore = "needs `airdiff corpus fetch torch`"]
fn the_passes_keep_what_torch_kernels_compute() {
    check_corpus("torch");
}
