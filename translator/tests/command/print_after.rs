//! `--print-after`.

use airlift::inspect::{LowProgram, Pass};

use crate::folder::{Folder, airlift};
use crate::kernels::{kernel, untranslatable};

/// The passes that the output has a heading for.
fn headings(output: &str) -> Vec<Pass> {
    let names = output.lines().filter_map(|line| line.strip_prefix("; after "));
    names.map(|name| name.trim_end_matches(": no change").parse().unwrap()).collect()
}

#[test]
fn each_pass_can_be_printed_alone() {
    let folder = Folder::with("k.ll", kernel("k"));
    for &pass in Pass::ALL {
        assert_eq!(headings(&folder.succeeds(&["k.ll", "--print-after", pass.name()])), [pass]);
    }
    assert_eq!(folder.names(""), ["k.ll"]);
}

#[test]
fn all_prints_the_passes_in_their_order() {
    let mut printed = headings(&Folder::with("k.ll", kernel("k")).succeeds(&["k.ll", "--print-after", "all"]));
    let mut seen = Vec::new();
    // Some passes run again, until they find nothing more to do.
    printed.retain(|pass| {
        let is_first = !seen.contains(pass);
        seen.push(*pass);
        is_first
    });
    assert_eq!(printed, Pass::ALL);
}

#[test]
fn what_is_printed_reads_back() {
    let folder = Folder::with("k.ll", kernel("k"));
    folder.succeeds(&["k.ll", "--print-after", "legalise"]).parse::<LowProgram>().unwrap();

    folder.succeeds(&["k.ll", "first.spv"]);
    let read = folder.succeeds(&["k.ll", "--print-after", "read"]);
    std::fs::write(folder.path("again.ll"), read).unwrap();
    folder.succeeds(&["again.ll", "again.spv"]);
    assert_eq!(folder.read("again.spv"), folder.read("first.spv"));
}

#[test]
fn a_refused_function_is_printed_as_far_as_it_came() {
    let folder = Folder::with("k.ll", untranslatable("k"));
    assert_eq!(headings(&folder.succeeds(&["k.ll", "--print-after", "fold"])), [Pass::Fold]);
    assert!(folder.fails(&["k.ll", "--print-after", "lower"]).contains("air.unheard_of"));

    let outcome = folder.run(airlift().args(["k.ll", "--print-after", "all"]));
    assert_eq!(outcome.status, Some(2));
    assert!(headings(&outcome.stdout).contains(&Pass::Fold));
}
