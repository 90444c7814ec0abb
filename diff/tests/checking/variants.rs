//! `airdiff sweep --vary`, and who is blamed when a variant does not give its original's result.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use airdiff::{Backends, Checked, Loader, Original, Settings, Trial};
use airdiff_case::Backend::{Interp, Vulkan};
use airdiff_case::Verdict::{Inconclusive, Match, Mismatch};
use airdiff_case::{Case, Row, Run, Verdict};
use airdiff_vary::Plan;
use airdiff_vulkan::{Description, Job, Output, Runner, Workers};

use crate::support::{SQUARE, airdiff, case, exits, kernel, rows, squares, verdicts, workers};

const SWEEP: &str = "sweep square.ll case --launches 2 --launch-cache launches";

/// A folder with the inputs of [`SWEEP`].
fn inputs() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("square.ll"), kernel(SQUARE)).unwrap();
    squares().write(&folder.path().join("case")).unwrap();
    folder
}

fn sweep(folder: &Path, out: &str, options: &str) -> Vec<Row> {
    exits(0, &mut airdiff(folder, &format!("{SWEEP} --out {out} {options}")));
    rows(&folder.join(out))
}

#[test]
fn the_variants_are_shared_out_and_their_shards_equal_the_whole() {
    let folder = inputs();
    let whole = sweep(folder.path(), "whole", "--vary 11");
    assert_eq!(verdicts(&whole, Interp), [Match; 11]);
    assert_eq!(verdicts(&whole, Vulkan), [Match; 11]);
    assert_eq!(whole.iter().map(|row| &row.entry).collect::<BTreeSet<_>>().len(), 11);
    assert!(whole.iter().all(|row| row.entry.starts_with("k_variant_") && !row.steps.is_empty() && !row.reference));
    let mut by_corpus = BTreeMap::new();
    for row in whole.iter().filter(|row| row.backend == Vulkan) {
        *by_corpus.entry(row.corpus.as_str()).or_insert(0) += 1;
    }
    assert_eq!(by_corpus, [("cases", 5), ("square.ll", 6)].into());

    let shards = (1..=3).map(|shard| {
        sweep(folder.path(), &format!("shard{shard}"), &format!("--vary 11 --shard {shard}/3 -j 1"));
        Run::read(&folder.path().join(format!("shard{shard}"))).unwrap()
    });
    assert_eq!(Run::merge(shards).unwrap().rows.into_iter().map(Row::untimed).collect::<Vec<_>>(), whole);

    // The number is part of what the rows depend on.
    assert_eq!(sweep(folder.path(), "whole", "--vary 11"), whole);
    exits(2, &mut airdiff(folder.path(), &format!("{SWEEP} --out whole --vary 12")));
    assert_eq!(verdicts(&sweep(folder.path(), "one", "--vary 1"), Vulkan), [Match]);
}

#[test]
fn a_function_without_a_launch_hands_its_variants_to_another() {
    let folder = inputs();
    fs::write(folder.path().join("idle.ll"), kernel("")).unwrap();
    let run = |status: i32, inputs: &str| {
        let options = "--vary 2 --launches 1 --launch-cache launches --restart --out run";
        exits(status, &mut airdiff(folder.path(), &format!("sweep {inputs} {options}")));
        rows(&folder.path().join("run"))
    };
    let rows = run(0, "idle.ll square.ll");
    assert_eq!(verdicts(&rows, Vulkan), [Match; 2]);
    for row in rows {
        assert_eq!(row.corpus, "square.ll");
        assert_eq!(row.steps[0].starts_with("standing in for k: no launch"), row.item == 0, "{row:?}");
    }
    assert_eq!(verdicts(&run(1, "idle.ll"), Vulkan), [Inconclusive; 2]);
}

#[test]
fn without_opt_the_error_says_what_is_missing() {
    let folder = inputs();
    let mut command = airdiff(folder.path(), &format!("{SWEEP} --out run --vary 1"));
    let printed = exits(2, command.env("OPT", folder.path().join("missing")));
    assert!(printed.contains("the `opt` of LLVM 19, on PATH or named in OPT"), "{printed}");
}

/// A device that adds an error to the first byte of its result.
struct Faulty {
    workers: Workers,
    error: u8,
}

impl Runner for Faulty {
    fn description(&self) -> &Description {
        self.workers.description()
    }

    fn run(&self, job: &Job<'_>) -> Result<Output, airdiff_vulkan::Error> {
        let mut output = self.workers.run(job)?;
        let first = &mut output.buffers.get_mut(&0).unwrap()[0];
        *first = first.wrapping_add(self.error);
        Ok(output)
    }
}

fn backends(error: u8) -> Backends {
    Backends { vulkan: Some(Box::new(Faulty { workers: workers(), error })), ..Backends::default() }
}

fn original() -> Original {
    let case = squares();
    Original::new(Loader::default().subject(&case).unwrap(), Ok(vec![case.launch]), Settings::default())
}

/// The verdicts on a kernel that is passed off as a variant of [`SQUARE`].
fn passed_off(body: &str, backends: &Backends) -> Vec<Checked> {
    original().check(&Loader::default().subject(&case(body, &[0], &[])).unwrap(), 0, backends)
}

fn summary(results: &[Checked]) -> Vec<(airdiff_case::Backend, Verdict)> {
    results.iter().map(|checked| (checked.row.backend, checked.row.verdict)).collect()
}

/// The verdict on a finding, once it has been written and read back.
fn replay(finding: &Case, backends: &Backends) -> Verdict {
    let folder = tempfile::tempdir().unwrap();
    let case = Case::read(&finding.write(folder.path()).unwrap()).unwrap();
    let subject = Loader::default().subject(&case).unwrap();
    backends.check(&Trial::new(&subject, &case, &Settings::default()))[0].verdict
}

#[test]
fn a_wrong_device_gives_a_finding_that_replays_without_the_original() {
    let faulty = backends(1);
    let results = original().check_variant(Plan::Rewrites, &7u64.to_le_bytes(), 0, &faulty);
    assert_eq!(summary(&results), [(Vulkan, Mismatch)]);
    assert_eq!(results[0].row.entry, "k_variant_0000000000000007");
    let finding = results[0].finding.as_ref().unwrap();
    assert_eq!(replay(finding, &faulty), Mismatch);
    assert_eq!(replay(finding, &backends(0)), Match);
}

#[test]
fn a_variant_that_is_not_equivalent_is_reported_and_not_blamed_on_the_device() {
    let right = backends(0);
    let doubled = passed_off(&SQUARE.replace("mul", "add"), &right);
    assert_eq!(summary(&doubled), [(Interp, Mismatch), (Vulkan, Inconclusive)]);
    let interpreter = Backends { interp: true, ..Backends::default() };
    assert_eq!(replay(doubled[0].finding.as_ref().unwrap(), &interpreter), Mismatch);

    let undefined = passed_off(&format!("{SQUARE}\nstore i32 0, ptr addrspace(1) null"), &right);
    assert_eq!(summary(&undefined), [(Interp, Mismatch), (Vulkan, Inconclusive)]);
}

#[test]
fn a_variant_that_admits_more_is_reported_once_a_device_shows_it() {
    // The interpreter expects the right squares of this, but would let the lowest byte be anything.
    let vague = "%x = load i32, ptr addrspace(1) %p\n%y = mul i32 %x, %x\n%a = ptrtoint ptr addrspace(1) %words to i32\n\
                 %b = lshr i32 %a, 12\n%c = and i32 %b, 255\n%z = xor i32 %y, %c\nstore i32 %z, ptr addrspace(1) %p";
    let results = passed_off(vague, &backends(1));
    assert_eq!(summary(&results), [(Interp, Mismatch), (Vulkan, Inconclusive)]);
}

#[test]
fn undef_on_a_way_that_no_device_takes_is_no_finding() {
    // The sine of 1 is compared with its own nearest float, so the condition is in doubt.
    let doubt = "%x = load float, ptr addrspace(1) %p\n%s = call float @air.sin.f32(float %x)\n\
                 %c = fcmp olt float %s, 0x3FEAED5480000000";
    let words = [1.0, 0.5, 0.25, 0.125, 2.5].map(f32::to_bits);
    let of = |rest: &str| case(&format!("{doubt}\n{rest}"), &words, &[]);
    let plain = of("store float %s, ptr addrspace(1) %p");
    let tested_twice = of("%a = select i1 %c, float %s, float undef\n%b = select i1 %c, float %a, float %s\n\
                           store float %b, ptr addrspace(1) %p");
    let subject = |case: &Case| Loader::default().subject(case).unwrap();
    let original = Original::new(subject(&plain), Ok(vec![plain.launch.clone()]), Settings::default());
    let results = original.check(&subject(&tested_twice), 0, &Backends { interp: true, ..backends(0) });
    assert_eq!(summary(&results)[0], (Interp, Inconclusive));
    assert!(results[1].row.verdict.agrees(), "{results:?}");
}
