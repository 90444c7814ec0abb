//! The Metal source that MoltenVK would make of the project's cases.

use std::path::Path;
use std::process::Command;

/// The exit status and the output of the check, on the modules of some folders in `corpora`.
fn check(profile: &str, names: &[&str]) -> (Option<i32>, String) {
    let corpora = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../corpora");
    let mut command = Command::new(env!("CARGO_BIN_EXE_airlift-checks"));
    command.args(["msl", "--profile", profile]).args(names.iter().map(|name| corpora.join(name).join("module.ll")));
    let output = command.output().unwrap();
    (output.status.code(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
}

#[test]
#[ignore = "needs spirv-cross"]
fn only_the_moltenvk_profile_avoids_what_goes_wrong_there() {
    let faults = [
        ("regressions/arithmetic_on_zero", "unoptimised"),
        ("regressions/product_with_zero_in_a_fragment", "unoptimised"),
        ("regressions/last_constant_index", "function constant 656350"),
        ("cases/ragged_simd", "requires a subgroup size"),
    ];
    for (name, fault) in faults {
        let (status, printed) = check("desktop", &[name]);
        assert!(status == Some(1) && printed.contains(fault), "{printed}");
    }
    let (status, printed) = check("moltenvk", &faults.map(|(name, _)| name));
    assert!(status == Some(0) && printed.contains("4 converted"), "{printed}");
}
