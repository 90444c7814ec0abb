//! The inputs that cargo-fuzz saves are taken as cases, and nothing else is taken for one.

use std::fs;
use std::path::Path;

use airdiff_case::{Backend, Case, ModuleSource, Verdict};
use airdiff_gen::FuzzInput;

use crate::support::{airdiff, exits, kernel, rows, verdicts};

const SHA1: &str = "0123456789abcdef0123456789abcdef01234567";

fn write(folder: &Path, path: &str, bytes: &[u8]) {
    let path = folder.join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

/// A seed with two overriding bytes, whose function and choices suit `wanted`.
fn input_where(wanted: impl Fn(&FuzzInput) -> bool) -> Vec<u8> {
    let mut inputs = (0u64..).map(|seed| [&seed.to_le_bytes()[..], &[0, 7]].concat());
    inputs.find(|bytes| wanted(&FuzzInput::decode(bytes).unwrap())).unwrap()
}

#[test]
fn an_input_gives_the_function_and_the_choices_of_its_target_wherever_it_lies() {
    let folder = tempfile::tempdir().unwrap();
    let bytes = input_where(|it| it.simd_width == 8 && it.vulkan_memory_model && it.tier.calls.is_some());
    let expected = FuzzInput::decode(&bytes).unwrap().case();
    let places = [format!("fuzz/artifacts/emit/crash-{SHA1}"), "fuzz/corpus/passes/10000000".into(), SHA1.into()];
    for (number, place) in places.iter().enumerate() {
        write(folder.path(), place, &bytes);
        exits(0, &mut airdiff(folder.path(), &format!("keep {place} kept{number} --into .")));
        let kept = Case::read(&folder.path().join(format!("kept{number}/case.json"))).unwrap();
        let text = fs::read_to_string(folder.path().join(format!("kept{number}/module.ll"))).unwrap();
        assert_eq!((&kept.launch, &kept.replay), (&expected.launch, &expected.replay));
        let ModuleSource::Text(original) = &expected.module else { unreachable!() };
        assert_eq!(text, airlift_air::read(original.as_bytes()).unwrap().to_string());
    }
}

#[test]
fn run_and_sweep_take_inputs_and_folders_of_them() {
    let folder = tempfile::tempdir().unwrap();
    // This one starts like JSON, and the empty one is where libFuzzer starts.
    write(folder.path(), "fuzz/corpus/emit/first", b"{ seed }");
    write(folder.path(), "fuzz/corpus/emit/second", b"");
    write(folder.path(), "timeout-1", b"\xff\xfe seed");
    for command in ["run", "sweep"] {
        let arguments = format!("{command} fuzz/corpus/emit timeout-1 --on interp --out {command}");
        exits(0, &mut airdiff(folder.path(), &arguments));
        assert_eq!(verdicts(&rows(&folder.path().join(command)), Backend::Interp), [Verdict::Match; 3]);
    }
}

#[test]
fn a_damaged_case_or_library_is_not_taken_for_an_input() {
    let folder = tempfile::tempdir().unwrap();
    let cut_module = kernel("").replace("ret void", "ret");
    let damaged: [(&str, &[u8]); 6] = [
        ("case", b"\x01\x02\x03"),
        ("crash-1.json", b"\x01\x02\x03"),
        ("crash-2", br#"{"fromat": 1"#),
        ("crash-3", cut_module.as_bytes()),
        (SHA1, b"MTLB\x01\x02"),
        ("fuzz/artifacts/bitcode/crash-4", b"\x01\x02\x03"),
    ];
    for (name, bytes) in damaged {
        write(folder.path(), name, bytes);
        for command in ["run", "sweep --out out"] {
            let said = exits(2, &mut airdiff(folder.path(), &format!("{command} {name} --on interp")));
            assert!(said.contains(name), "{said}");
        }
    }
    assert!(exits(2, &mut airdiff(folder.path(), "run crash-5")).contains("crash-5"));
}
