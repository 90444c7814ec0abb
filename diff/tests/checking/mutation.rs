//! `airdiff mutate`.

use std::fs;
use std::path::Path;

use airdiff::mutation::{FAULTS, Mutant, Original};
use airdiff::{Settings, Subject};
use airdiff_case::{Case, Verdict};
use airdiff_gen::{Config, Generated};
use airlift_air::entry::Entry;
use airlift_air::ir::Module;

use crate::support::{SQUARE, case, kernel, on_lavapipe, workers};

fn subject(module: Module) -> Subject {
    let entry = Entry::decode(&module, None).unwrap();
    Subject::new(module, entry)
}

fn kind(name: &str) -> Option<usize> {
    Some(FAULTS.iter().position(|fault| fault.name == name).unwrap())
}

/// The mutants of one kind, in a kernel that turns its word `%x` into `%y`.
fn mutants(body: &str, words: &[u32], name: &str) -> Vec<Mutant> {
    let body = format!("%x = load i32, ptr addrspace(1) %p\n{body}\nstore i32 %y, ptr addrspace(1) %p");
    let subject = subject(airlift_air::read(kernel(&body).as_bytes()).unwrap());
    let runner = workers();
    let cases = [case(&body, words, &[])];
    let settings = Settings::default();
    let original = Original::new(&runner, &subject, &cases, &settings).unwrap();
    (0..8).filter_map(|seed| original.mutate(kind(name), seed)).collect()
}

#[test]
fn only_a_proof_makes_a_miss_harmless() {
    let outcomes = |body, words| {
        let mutants = mutants(body, words, "signedness of a shift");
        let ours = mutants.iter().filter(|mutant| mutant.instruction.contains("ShiftRightArithmetic"));
        let mut outcomes: Vec<_> = ours.map(|mutant| (mutant.verdict, mutant.harmless)).collect();
        outcomes.dedup();
        outcomes
    };
    let shift = "%y = ashr i32 %x, 3";
    assert_eq!(outcomes(shift, &[64, 1 << 31]), [(Verdict::Mismatch, false)]);
    assert_eq!(outcomes(shift, &[64, 72]), [(Verdict::Match, false)]);
    // The bits that the sign fills are cut off.
    let masked = "%s = ashr i32 %x, 3\n%y = and i32 %s, 536870911";
    assert_eq!(outcomes(masked, &[64, 1 << 31]), [(Verdict::Match, true)]);
    let nearly = "%s = ashr i32 %x, 3\n%y = and i32 %s, 1073741823";
    assert_eq!(outcomes(nearly, &[64, 1 << 31]), [(Verdict::Mismatch, false)]);
}

#[test]
fn a_tie_is_harmless_only_if_nothing_else_depends_on_it() {
    let outcomes = |arms| {
        let body = format!("%less = icmp ult i32 %x, %t\n%y = select i1 %less, {arms}");
        let mutants = mutants(&body, &[5, 1, 0], "less becomes less or equal");
        let mut outcomes: Vec<_> = mutants.iter().map(|mutant| (mutant.verdict, mutant.harmless)).collect();
        outcomes.dedup();
        outcomes
    };
    assert_eq!(outcomes("i32 %t, i32 %x"), [(Verdict::Match, true)]);
    assert_eq!(outcomes("i32 7, i32 %x"), [(Verdict::Mismatch, false)]);
}

/// The verdicts and proofs of the mutants of one kind in instructions with this opcode.
fn outcomes(body: &str, words: &[u32], name: &str, opcode: &str) -> Vec<(Verdict, bool)> {
    let mutants = mutants(body, words, name);
    let ours = mutants.iter().filter(|mutant| mutant.instruction.contains(opcode));
    let mut outcomes: Vec<_> = ours.map(|mutant| (mutant.verdict, mutant.harmless)).collect();
    outcomes.dedup();
    outcomes
}

#[test]
fn a_difference_is_harmless_if_it_arises_only_where_it_is_ignored() {
    let ignoring = |predicate| {
        let body = format!(
            "%f = bitcast i32 %x to float
             %small = fcmp olt float %f, 1.0
             %finite = select i1 %small, i32 3, i32 %x
             %magnitude = and i32 %x, 2147483647
             %ignored = icmp ugt i32 %magnitude, {predicate}
             %y = select i1 %ignored, i32 7, i32 %finite"
        );
        outcomes(&body, &[1 << 23, 0x7fc0_0000], "comparison holds for NaN", "FOrdLessThan")
    };
    assert_eq!(ignoring(0x7f80_0000), [(Verdict::Match, true)]);
    // One NaN gets through, though no launch has it.
    assert_eq!(ignoring(0x7f80_0001), [(Verdict::Match, false)]);
}

#[test]
fn a_counter_is_proved_positive_only_if_it_starts_so() {
    let counting_from = |start| {
        let body = format!(
            "br label %before
           before:
             br label %loop
           loop:
             %i = phi i32 [{start}, %before], [%next, %loop]
             %product = phi i32 [%x, %before], [%y, %loop]
             %y = mul i32 %product, %x
             %next = add i32 %i, 3
             %again = icmp slt i32 %next, 100
             br i1 %again, label %loop, label %end
           end:"
        );
        outcomes(&body, &[3, 5], "signedness of a comparison", "SLessThan")
    };
    assert_eq!(counting_from("0"), [(Verdict::Match, true)]);
    assert_eq!(counting_from("%x"), [(Verdict::Match, false)]);
}

#[test]
fn no_fault_is_planted_in_code_that_does_not_run() {
    let body = "%far = icmp ugt i32 %x, 99
        br i1 %far, label %rare, label %end
      rare:
        %f = bitcast i32 %x to float
        %g = fadd float %f, 1.0
        store volatile float %g, ptr addrspace(1) %p
        ret void
      end:
        %y = xor i32 %x, 1";
    let name = "float add and subtract exchanged";
    assert!(mutants(body, &[1, 2], name).is_empty());
    assert!(!mutants(body, &[1, 3f32.to_bits()], name).is_empty());
}

#[test]
fn a_change_that_is_proved_harmless_is_never_caught() {
    let runner = workers();
    let settings = Settings::default();
    let mut harmless = 0;
    let signs = ["signedness of a shift", "signedness of a comparison"];
    let kinds = [signs, ["constant wrong by one", "select arms swapped"]].concat();
    for seed in 0..10 {
        let Generated { module, launch, .. } = Generated::from_seed(seed, &Config::default());
        let subject = subject(module);
        let cases = [Case::new(subject.source(), &subject.name, launch)];
        let original = Original::new(&runner, &subject, &cases, &settings).unwrap();
        for mutant in kinds.iter().filter_map(|name| original.mutate(kind(name), seed)).filter(|it| it.harmless) {
            assert!(mutant.verdict.agrees(), "seed {seed}: {mutant:?}");
            harmless += 1;
        }
    }
    assert!(harmless > 0);
}

#[test]
fn the_command_counts_and_lists_the_misses() {
    let folder = tempfile::tempdir().unwrap();
    let mutate = |status, body| {
        fs::write(folder.path().join("k.ll"), kernel(body)).unwrap();
        on_lavapipe(status, folder.path(), "mutate k.ll --faults 20 --missed --launch-cache launches")
    };
    let output = mutate(0, SQUARE);
    let all = output.lines().find_map(|line| line.strip_prefix("all ")).unwrap();
    let counts: Vec<usize> = all.split_whitespace().map(|count| count.parse().unwrap()).collect();
    let [planted, harmless, caught, unjudged] = counts[..] else { panic!("{output}") };
    let missed = output.lines().filter(|line| line.starts_with("k: ")).count();
    assert_eq!(planted, 20, "{output}");
    assert_eq!(harmless + caught + unjudged + missed, planted, "{output}");
    assert!(caught > 10, "{output}");
    assert!(on_lavapipe(2, folder.path(), "mutate k.ll --match other").contains("nowhere to plant a fault"));
    assert!(mutate(2, "").contains("nowhere to plant a fault"));
}

#[test]
fn a_kind_that_is_never_caught_fails_the_command() {
    assert!(on_lavapipe(1, Path::new("."), "mutate --cases 1").contains("of 30 kinds are caught within 1 kernels"));
}
