//! `--out-dir`.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::folder::{Folder, airlift};
use crate::kernels::{kernel, untranslatable};
use crate::metallib::metallib;

/// The value of one key in each line.
fn column(lines: &[Value], key: &str) -> Value {
    lines.iter().map(|line| line[key].clone()).collect()
}

#[test]
fn each_function_fails_by_itself() {
    let mut library = metallib(&[
        ("good", kernel("good")),
        ("odd", untranslatable("odd")),
        ("flipped", kernel("flipped") + ";!"),
        ("fine", kernel("fine")),
        ("cut", kernel("cut")),
    ]);
    // The change is in a comment, so only the hash can show it.
    let comment = library.windows(2).position(|pair| pair == b";!").unwrap();
    library[comment + 1] = b'?';
    library.truncate(library.len() - 10);
    let folder = Folder::with("lib", library);
    fs::create_dir(folder.path("out")).unwrap();
    // An earlier output of the function that now fails.
    fs::write(folder.path("out/odd.spv"), spirv::MAGIC_NUMBER.to_le_bytes()).unwrap();

    let reason = folder.fails(&["lib", "--out-dir", "out", "--emit-meta", "meta.jsonl"]);
    assert!(reason.starts_with("3 of 5 functions failed"), "{reason}");
    assert_eq!(folder.names("out"), ["fine.spv", "good.spv", "summary.jsonl"]);
    let lines = folder.json("out/summary.jsonl");
    assert_eq!(column(&lines, "entry"), json!(["good", "odd", "flipped", "fine", "cut"]));
    assert_eq!(column(&lines, "status"), json!(["ok", "unsupported", "invalid-input", "ok", "invalid-input"]));
    assert_eq!(column(&lines, "file"), json!(["good.spv", null, null, "fine.spv", null]));
    for (line, word) in [(1, "air.unheard_of"), (2, "SHA-256"), (4, "truncated")] {
        assert!(lines[line]["reason"].as_str().unwrap().contains(word), "{}", lines[line]);
    }
    assert_eq!(lines[0]["stage"], "kernel");
    assert_eq!(lines[0]["tier"]["flow"], "direct");
    assert!(lines[0]["micros"].is_u64());
    assert_eq!(column(&folder.json("meta.jsonl"), "file"), json!(["good.spv", "fine.spv"]));
}

#[test]
fn names_neither_escape_nor_collide() {
    let names = ["../up", "/root", "a", "A", "summary.jsonl", "a"];
    let functions: Vec<_> = names.iter().enumerate().map(|(n, &name)| (name, kernel(&format!("k{n}")))).collect();
    let folder = Folder::with("lib", metallib(&functions));
    assert!(folder.succeeds(&["lib", "--out-dir", "out"]).contains("PASS"));
    assert_eq!(folder.names(""), ["lib", "out"]);
    let files = ["A.2.spv", "___up.spv", "_root.spv", "a.spv", "a_2.spv", "summary.jsonl", "summary_jsonl.spv"];
    assert_eq!(folder.names("out"), files);
    folder.succeeds(&["lib", "--out-dir", "some", "--match", "^A$"]);
    assert_eq!(folder.names("some"), ["A.2.spv", "summary.jsonl"]);
}

#[test]
fn processes_and_threads_give_identical_bytes() {
    let cases = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../corpora/cases")).unwrap();
    // A folder without a module is a group of further cases. The count below shows if the others go missing.
    let modules = cases.filter_map(|case| fs::read_to_string(case.unwrap().path().join("module.ll")).ok());
    let kernels = modules.filter(|module| module.contains("!air.kernel"));
    let functions: Vec<_> = kernels.map(|module| ("k", module)).collect();
    let folder = Folder::with("lib", metallib(&functions));
    for profile in ["desktop", "lavapipe"] {
        let translate_all = |jobs: &str| {
            let out = format!("{profile}{jobs}");
            // Not every case translates for every profile, so the status may be either.
            folder.run(airlift().args([
                "lib",
                "--out-dir",
                &out,
                "--profile",
                profile,
                "-j",
                jobs,
                "--emit-meta",
                "meta",
            ]));
            let files = folder.names(&out).into_iter().filter(|name| name.ends_with(".spv"));
            let modules: Vec<_> = files.map(|name| folder.read(&format!("{out}/{name}"))).collect();
            (modules, folder.read("meta"))
        };
        let (serial_modules, serial_meta) = translate_all("1");
        let (parallel_modules, parallel_meta) = translate_all("8");
        assert!(serial_modules.len() >= 15, "only {} translated", serial_modules.len());
        assert!(serial_modules == parallel_modules, "the modules for {profile} differ");
        assert!(serial_meta == parallel_meta, "the reflection for {profile} differs");
    }
}
