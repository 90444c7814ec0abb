//! The command replaces its own earlier output, and no other file.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::folder::Folder;
use crate::kernels::{kernel, untranslatable};
use crate::metallib::metallib;

/// Each way to write, into the folder `out`.
const COMMANDS: [&[&str]; 3] = [
    &["lib", "out/one.spv", "--entry", "k", "--emit-meta", "out/one.json"],
    &["lib", "--out-dir", "out", "--emit-meta", "out/meta.jsonl"],
    &["lib", "--bundle", "out"],
];

/// The header of a module from glslang.
const OTHER_SPIRV: &[u8] = b"\x03\x02\x23\x07\0\x05\x01\0\x0b\0\x08\0\x09\0\0\0\0\0\0\0";

fn library() -> Folder {
    let folder = Folder::with("lib", metallib(&["k", "other"].map(|name| (name, kernel(name)))));
    fs::create_dir(folder.path("out")).unwrap();
    folder
}

/// The path and contents of each file in `out`.
fn outputs(folder: &Folder) -> BTreeMap<String, Vec<u8>> {
    let paths = folder.names("out").into_iter().map(|name| format!("out/{name}"));
    paths.map(|path| (path.clone(), folder.read(&path))).collect()
}

#[test]
fn another_file_in_the_place_of_any_output_stops_the_command() {
    for command in COMMANDS {
        let folder = library();
        folder.succeeds(command);
        let own = outputs(&folder);
        for path in own.keys() {
            fs::remove_file(folder.path(path)).unwrap();
        }
        for path in own.keys() {
            for other in [kernel("mine").as_bytes(), br#"{"format": 1, "name": "mine"}"#, OTHER_SPIRV] {
                fs::write(folder.path(path), other).unwrap();
                let reason = folder.fails(command);
                assert!(reason.starts_with(&format!("{path} is in the way")), "{reason}");
                assert_eq!(outputs(&folder), [(path.clone(), other.to_vec())].into());
                assert_eq!(folder.names(""), ["lib", "out"]);
            }
            fs::remove_file(folder.path(path)).unwrap();
        }
    }
}

#[test]
fn earlier_output_is_replaced_and_other_files_stay() {
    for command in COMMANDS {
        let folder = library();
        fs::write(folder.path("out/notes.txt"), "mine").unwrap();
        folder.succeeds(command);
        let first = outputs(&folder);
        folder.succeeds(&[command, &["--constant", "3=1,2", "--profile", "lavapipe", "--tier", "memory=raw"]].concat());
        let unchanged = outputs(&folder).into_iter().filter(|(path, bytes)| first[path] == *bytes);
        assert_eq!(unchanged.map(|(path, _)| path).collect::<Vec<_>>(), ["out/notes.txt"]);
    }
}

#[test]
fn the_output_of_release_0_1_0_is_replaced() {
    let folder = library();
    for sample in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/output-0.1.0")).unwrap() {
        let sample = sample.unwrap();
        fs::copy(sample.path(), folder.path("out").join(sample.file_name())).unwrap();
    }
    let released = outputs(&folder);
    assert!(!released.is_empty());
    // Another profile gives every output other contents.
    for command in COMMANDS {
        folder.succeeds(&[command, &["--profile", "lavapipe"]].concat());
    }
    let now = outputs(&folder);
    for (path, bytes) in &released {
        assert!(now[path] != *bytes, "{path} is not replaced");
    }
}

#[test]
fn a_function_that_fails_removes_only_its_own_earlier_output() {
    let folder = Folder::with("k.ll", untranslatable("k"));
    fs::write(folder.path("k.spv"), OTHER_SPIRV).unwrap();
    for command in [&["k.ll", "k.spv"][..], &["k.ll", "--out-dir", "."]] {
        assert!(folder.fails(command).contains("k.spv is in the way"));
        assert_eq!(folder.read("k.spv"), OTHER_SPIRV);
    }
}

#[test]
fn an_empty_file_is_free() {
    let folder = library();
    fs::write(folder.path("out/one.spv"), "").unwrap();
    fs::write(folder.path("out/one.json"), "").unwrap();
    folder.succeeds(COMMANDS[0]);
    assert!(outputs(&folder).values().all(|bytes| !bytes.is_empty()));
}

#[test]
#[cfg(unix)]
fn devices_and_redirections_are_written_to() {
    let folder = Folder::with("k.ll", kernel("k"));
    folder.succeeds(&["k.ll", "/dev/null", "--emit-meta", "/dev/null"]);
    assert!(folder.succeeds(&["k.ll", "k.spv", "--emit-meta", "/dev/stdout"]).starts_with("{\n"));

    let mut redirected = crate::folder::airlift();
    redirected.args(["k.ll", "/dev/stdout"]).stdout(fs::File::create(folder.path("stdout")).unwrap());
    assert_eq!(folder.run(&mut redirected).status, Some(0));
    assert!(folder.read("stdout").starts_with(&folder.read("k.spv")));
}

#[test]
#[cfg(unix)]
fn a_link_is_judged_by_its_target_and_stays_a_link() {
    let folder = Folder::with("k.ll", kernel("k"));
    std::os::unix::fs::symlink("target", folder.path("link.spv")).unwrap();
    folder.succeeds(&["k.ll"]);
    // The first run finds no target, and the second finds its own output.
    for _ in 0..2 {
        folder.succeeds(&["k.ll", "link.spv"]);
        assert!(folder.path("link.spv").is_symlink());
        assert_eq!(folder.read("target"), folder.read("k.vk.spv"));
    }
    fs::write(folder.path("target"), "mine").unwrap();
    assert!(folder.fails(&["k.ll", "link.spv"]).starts_with("link.spv is in the way"));
    assert_eq!(folder.read("target"), b"mine");
}
