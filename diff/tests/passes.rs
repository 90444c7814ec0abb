//! Real kernels compute the same in the interpreter before and after the translator's passes on AIR.
//! `AIRDIFF_SAMPLE` sets how many kernels of each corpus are checked.

use std::fs::File;

use airdiff_corpora::{Cache, Corpus};
use airdiff_interp::{Agreement, Program, Settings};
use airlift_air::Library;
use airlift_air::entry::Entry;
use airlift_air::ir::Module;
use anyhow::bail;

const USUAL_SAMPLE: usize = 40;

enum Checked {
    Agrees,
    /// The interpreter refuses the kernel, or the search finds no launch of it.
    HasNoLaunch,
}

fn check(module: &Module, entry: &Entry) -> anyhow::Result<Checked> {
    let mut search = airdiff_search::Settings::default();
    search.launches = 1;
    let Ok(program) = Program::new(module, entry) else { return Ok(Checked::HasNoLaunch) };
    let Ok(found) = airdiff_search::search(module, entry, &program, &search) else { return Ok(Checked::HasNoLaunch) };
    let launch = &found[0].launch;
    let before = &found[0].outcome;

    let mut options = airlift::Options::default();
    options.constants.clone_from(&launch.constants);
    let mut last = None;
    airlift::observe_passes(module.clone(), entry, &options, &mut |_, module| last = Some(module.clone()))?;
    let program = Program::new(&last.unwrap(), entry)?;
    let after = program.run(launch, &Settings::default())?;
    match before.compare_outcome(&after).agreement {
        Agreement::Match | Agreement::Close => Ok(Checked::Agrees),
        Agreement::Mismatch(difference) => bail!("mismatch: {difference}"),
        Agreement::Inconclusive(reason) => bail!("inconclusive: {reason}"),
    }
}

/// Checks kernels at even steps through a corpus. None may differ, and more than half must have a launch.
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
            Ok(Checked::HasNoLaunch) => {}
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
