//! Bad input gets a message that says what to do, and costs nothing else.

use std::fs;
use std::process::Command;

use airdiff_case::Verdict::{Match, Refused};
use airdiff_case::{Backend, Source, sha256};

use crate::support::{AIRDIFF, SQUARE, airdiff, exits, kernel, replace, rows, squares, verdicts};

#[test]
fn bad_cases_are_named_and_the_others_run() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str| squares().write(&folder.path().join("mes cas é").join(name)).unwrap();
    replace(&write("a"), "\"buffers\"", "\"bufers\"");
    replace(&write("b"), "\"entry\": \"k\"", "\"entry\": \"K\"");
    write("c");
    let mut stale = squares();
    stale.source.insert(Source::default()).module_sha256 = Some(sha256(kernel("").as_bytes()));
    stale.write(&folder.path().join("mes cas é/d")).unwrap();

    let printed = exits(2, airdiff(folder.path(), "run --on interp --out out").arg("mes cas é"));
    for message in [
        "a/case.json: unknown key `bufers`; did you mean `buffers`?",
        "did you mean \"k\"?",
        "d/case.json: the case is stale",
    ] {
        assert!(printed.contains(message), "{printed}");
    }
    assert_eq!(verdicts(&rows(&folder.path().join("out")), Backend::Interp), [Refused, Refused, Match, Refused]);
}

#[test]
fn a_module_that_an_editor_saved_again_is_not_stale() {
    let text = kernel(SQUARE);
    let edited = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = edited.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [edited.into_bytes(), utf16] {
        let folder = tempfile::tempdir().unwrap();
        let mut case = squares();
        case.source.insert(Source::default()).module_sha256 = Some(sha256(text.as_bytes()));
        case.write(folder.path()).unwrap();
        fs::write(folder.path().join("module.ll"), saved).unwrap();
        exits(0, &mut airdiff(folder.path(), "run case.json --on interp"));
    }
}

#[test]
fn each_mistake_on_the_command_line_is_named() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("k.ll"), kernel(SQUARE)).unwrap();
    fs::write(folder.path().join("notes"), [0, 1, 2]).unwrap();
    fs::create_dir(folder.path().join("empty")).unwrap();
    let mistakes = [
        ("run nowhere", "nowhere: No such file"),
        ("run empty", "there is no case.json"),
        ("run empty --tier memory=fast", "the choices are typed, raw"),
        ("run empty --on cuda", "interp, vulkan"),
        ("sweep --out out", "IN|CASE"),
        ("sweep notes --out out", "notes: this is not a metallib"),
        ("sweep corpus:mxl --out out", "the corpora are mlx"),
        ("sweep k.ll --match zzz --out out", "no function or case"),
        ("sweep k.ll --shard 5/4 --out out", "I at most N"),
        ("sweep k.ll --time=-1 --out out", "negative"),
        ("sweep k.ll --out notes", "notes"),
        ("corpus path mxl", "the corpora are mlx"),
    ];
    for (arguments, message) in mistakes {
        let printed = exits(2, &mut airdiff(folder.path(), arguments));
        assert!(printed.contains(message), "{arguments}: {printed}");
    }
    assert!(!folder.path().join("out").exists());
}

#[test]
fn a_missing_device_or_driver_is_explained() {
    let folder = tempfile::tempdir().unwrap();
    let case = squares().write(folder.path()).unwrap();
    let listed = exits(0, Command::new(AIRDIFF).arg("devices"));
    let printed = exits(2, Command::new(AIRDIFF).args(["run", "--device", "abacus"]).arg(&case));
    assert!(printed.contains(listed.lines().next().unwrap()), "{printed}");
    let without_driver = |arguments: &str| {
        let mut command = airdiff(folder.path(), arguments);
        command.envs(["VK_ICD_FILENAMES", "VK_DRIVER_FILES"].map(|name| (name, folder.path().join("none.json"))));
        command
    };
    for arguments in ["devices", "run case.json"] {
        assert!(exits(2, &mut without_driver(arguments)).contains("install"));
    }
    exits(0, &mut without_driver("run case.json --on interp"));
}

#[test]
fn a_name_never_leads_a_finding_out_of_the_folder() {
    let folder = tempfile::tempdir().unwrap();
    let mut case = crate::support::case(SQUARE, &[3], &[10]);
    case.entry = "../../<b>".to_owned();
    case.module = airdiff_case::ModuleSource::Text(kernel(SQUARE).replace("@k", "@\"../../<b>\""));
    case.write(&folder.path().join("case")).unwrap();
    exits(1, &mut airdiff(folder.path(), "run case --on interp --out out"));
    assert_eq!(rows(&folder.path().join("out"))[0].entry, case.entry);
    assert_eq!(airdiff_case::Case::find(&folder.path().join("out/findings")).unwrap().len(), 1);
}

#[test]
fn a_name_in_a_reason_does_not_act_on_the_terminal() {
    let folder = tempfile::tempdir().unwrap();
    crate::support::refused().write(folder.path()).unwrap();
    replace(&folder.path().join("module.ll"), "@air.no_such_thing", r#"@"air.\1B[31mred""#);
    let printed = exits(1, &mut airdiff(folder.path(), "run case.json --on interp"));
    assert!(printed.contains(r"air.\u{1b}[31mred") && !printed.contains('\x1b'), "{printed:?}");
}
