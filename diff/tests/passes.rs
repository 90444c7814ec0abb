//! Real kernels compute the same in the interpreter before and after the translator's passes on AIR.
//! `AIRDIFF_SAMPLE` sets how many kernels of each corpus are checked.

use std::fs::File;

use airdiff_corpora::{Cache, Corpus};
use airdiff_interp::{Agreement, Program, Settings};
use airlift_air::Library;
use airlift_air::entry::Entry;
use airlift_air::ir::Module;
use anyhow::bail;

/// Whether the kernel was compared, or what went wrong.
fn check(module: &Module, entry: &Entry) -> anyhow::Result<bool> {
    let mut search = airdiff_search::Settings::default();
    search.launches = 1;
    let Ok(program) = Program::new(module, entry) else { return Ok(false) };
    let Ok(found) = airdiff_search::search(module, entry, &program, &search) else { return Ok(false) };
    let (launch, before) = (&found[0].launch, &found[0].outcome);

    let (mut options, mut last) = (airlift::Options::default(), None);
    options.constants.clone_from(&launch.constants);
    airlift::observe_passes(module.clone(), entry, &options, &mut |_, module| last = Some(module.clone()))?;
    let program = Program::new(&last.unwrap(), entry)?;
    let after = program.run(launch, &Settings::default())?;
    match before.compare_outcome(&after).agreement {
        Agreement::Match | Agreement::Close => Ok(true),
        Agreement::Mismatch(difference) => bail!("mismatch: {difference}"),
        Agreement::Inconclusive(reason) => bail!("inconclusive: {reason}"),
    }
}

#[test]
#[ignore = "needs the mlx and torch corpora"]
fn the_passes_keep_what_real_kernels_compute() {
    let sample: usize = std::env::var("AIRDIFF_SAMPLE").map_or(40, |text| text.parse().unwrap());
    let mut failures = Vec::new();
    for name in ["mlx", "torch"] {
        let Some(path) = Cache::from_environment().unwrap().get(Corpus::named(name).unwrap()) else {
            eprintln!("skipped: `airdiff corpus fetch {name}` has not been run");
            continue;
        };
        let (library, mut compared) = (Library::open(File::open(path).unwrap()).unwrap(), 0);
        let functions = library.functions();
        for function in functions.iter().step_by((functions.len() / sample).max(1)).take(sample) {
            let (module, entry) = library.load(function).unwrap();
            match check(&module, &entry) {
                Ok(was_compared) => compared += usize::from(was_compared),
                Err(reason) => failures.push(format!("{}: {reason}", function.name())),
            }
        }
        println!("{name}: {compared} of {sample} agree");
        assert!(2 * compared > sample, "too few kernels of {name} were compared: {failures:#?}");
    }
    assert!(failures.is_empty(), "{failures:#?}");
}
