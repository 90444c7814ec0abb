//! The check of typed pointers, at a small size.

use std::env;
use std::process::Command;

use airdiff_corpora::{Cache, Corpus};

/// What a check that must find no fault prints. It runs at the top of the checkout.
fn check(arguments: &[&str]) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_airlift-checks"));
    command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).arg("typed").args(arguments);
    for (option, variable) in [("--llvm-as", "LLVM_AS_14"), ("--llvm-dis", "LLVM_DIS_14")] {
        if let Some(program) = env::var_os(variable) {
            command.arg(option).arg(program);
        }
    }
    let output = command.output().unwrap();
    let report = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{report}{}", String::from_utf8_lossy(&output.stderr));
    report
}

/// How often a report counts something, in all its sections.
fn count(report: &str, what: &str) -> usize {
    report.lines().filter_map(|line| line.strip_suffix(what)?.trim().parse::<usize>().ok()).sum()
}

#[test]
#[ignore = "needs LLVM 14, and `airdiff corpus fetch mlx`"]
fn every_case_assembles_and_gives_the_same_results() {
    let report = check(&["--cases", "corpora/cases", "--cases", "corpora/regressions"]);
    assert!(count(&report, "assemble") > 100, "{report}");
    assert_eq!(count(&report, "give the same results"), count(&report, "assemble"), "{report}");
}

#[test]
#[ignore = "needs LLVM 14"]
fn old_signatures_give_the_same_results_in_the_newest_air() {
    let report = check(&["--restate", "2.9", "--generate", "24", "--cases", "corpora/cases/matrix_rows"]);
    assert_eq!(count(&report, "give the same results"), 25, "{report}");
}

#[test]
#[ignore = "needs LLVM 14"]
fn generated_functions_print_for_macos_15() {
    let report = check(&["--air-version", "2.7", "--generate", "24", "--seed", "100"]);
    assert_eq!(count(&report, "give the same results"), 24, "{report}");
}

#[test]
#[ignore = "needs LLVM 14, and `airdiff corpus fetch mlx`"]
fn real_functions_get_apples_declarations() {
    let mlx = Cache::from_environment().unwrap().get(Corpus::named("mlx").unwrap()).unwrap();
    let report = check(&[mlx.to_str().unwrap(), "--sample", "12"]);
    assert_eq!(count(&report, "assemble"), 12, "{report}");
    assert!(count(&report, "declarations without pointers equal the original's") > 0, "{report}");
}

#[test]
#[ignore = "needs LLVM 14"]
fn what_llvm_14_lacks_is_replaced_by_code_with_the_same_results() {
    let report = check(&["--cases", "translator/checks/tests/newer_llvm"]);
    assert_eq!(count(&report, "give the same results"), 1, "{report}");
}
