//! Variants of generated functions compute what their originals do, in the interpreter.

use airdiff_gen::{Config, ENTRY, Generated};
use airdiff_interp::{Agreement, Outcome, Program, Settings};
use airdiff_vary::{Opt, Plan, Rewrite, Variant};
use airlift_air::entry::Entry;
use airlift_air::ir::Module;

/// One in four is a graphics function.
fn original(seed: u64) -> (Generated, Entry) {
    let generated = if seed % 4 == 3 {
        Generated::graphics_from_seed(seed, &Config::default()).unwrap()
    } else {
        Generated::from_seed(seed, &Config::default())
    };
    let entry = Entry::decode(&generated.module, Some(ENTRY)).unwrap();
    (generated, entry)
}

fn vary(seed: u64, plan: Plan<'_>) -> (Variant, Vec<String>) {
    let (generated, entry) = original(seed);
    let mut steps = Vec::new();
    let variant = Variant::new(&generated.module, &entry, "variant", plan, &seed.to_le_bytes(), &mut steps);
    (variant.unwrap_or_else(|error| panic!("seed {seed}, {steps:?}: {error}")), steps)
}

/// Checks a variant for each seed, and returns the steps of those that the comparison says something about.
fn agreeing(plan: Plan<'_>, seeds: u64) -> Vec<Vec<String>> {
    let mut agreeing = Vec::new();
    for seed in 0..seeds {
        let (generated, entry) = original(seed);
        let (variant, steps) = vary(seed, plan);
        let run = |module: &Module, entry: &Entry| -> Outcome {
            let outcome = Program::new(module, entry).unwrap().run(&generated.launch, &Settings::default());
            outcome.unwrap_or_else(|stop| panic!("seed {seed}, {steps:?}: {stop}"))
        };
        match run(&generated.module, &entry).compare_outcome(&run(&variant.module, &variant.entry)).agreement {
            Agreement::Match | Agreement::Close => agreeing.push(steps),
            Agreement::Inconclusive(_) => {}
            Agreement::Mismatch(difference) => panic!("seed {seed}, {steps:?}: {difference}"),
        }
    }
    agreeing
}

#[test]
fn each_rewrite_keeps_the_result() {
    for rewrite in Rewrite::ALL {
        let applied = agreeing(Plan::Only(rewrite), 16).into_iter().filter(|steps| !steps.is_empty()).count();
        // Few generated kernels have a helper to inline.
        let least = if rewrite == Rewrite::Inline { 1 } else { 10 };
        assert!(applied >= least, "{rewrite:?} was checked on {applied} functions");
    }
}

#[test]
fn mixtures_keep_the_result() {
    let opt = Opt::find().unwrap();
    let steps = agreeing(Plan::Mixed(&opt), 48);
    let with_opt = |length: fn(usize) -> bool| {
        steps.iter().filter(|steps| length(steps.len()) && steps.iter().any(|step| step.starts_with("opt "))).count()
    };
    assert!(steps.len() >= 40);
    assert!(with_opt(|length| length == 1) >= 3);
    assert!(with_opt(|length| length > 1) >= 3);
}

#[test]
fn a_seed_gives_one_variant_which_is_not_the_original() {
    for seed in 0..8 {
        let text = vary(seed, Plan::Rewrites).0.module.to_string();
        assert_eq!(text, vary(seed, Plan::Rewrites).0.module.to_string());
        assert!(text.lines().count() > original(seed).0.module.to_string().lines().count());
    }
}
