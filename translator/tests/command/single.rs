//! One function at a time: selection, options, `--list` and `--print`.

use std::fs;

use airlift::abi::{Axis, Profile, Reflection};
use airlift::{Library, Options};

use crate::folder::{Folder, airlift};
use crate::kernels::kernel;
use crate::metallib::metallib;

fn two_kernels() -> Folder {
    Folder::with("lib", metallib(&["sharpen", "blur"].map(|name| (name, kernel(name)))))
}

fn reflection(folder: &Folder, name: &str) -> Reflection {
    Reflection::from_json(&String::from_utf8(folder.read(name)).unwrap()).unwrap()
}

#[test]
fn the_command_writes_what_the_library_returns() {
    let folder = two_kernels();
    let arguments = "lib out.spv --entry blur --local 8,4 --constant 3=7,0x100 --tier memory=raw --profile minimal";
    folder.succeeds(&arguments.split(' ').chain(["--emit-meta", "out.json"]).collect::<Vec<_>>());
    let mut options = Options::default();
    options.threadgroup_size = Some([8, 4, 1]);
    options.constants.insert(3, vec![7, 0, 0, 0, 0, 1, 0, 0]);
    options.tier = "memory=raw".parse().unwrap();
    options.profile = Profile::named("minimal").unwrap();
    let shader = Library::open(folder.read("lib")).unwrap().translate("blur", &options).unwrap();
    assert_eq!(folder.read("out.spv"), shader.spirv.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>());
    assert_eq!(reflection(&folder, "out.json"), shader.reflection);
}

#[test]
fn mistakes_get_a_message_that_says_what_to_do() {
    let folder = two_kernels();
    for (arguments, reason) in [
        ("lib --entry bulr", r#"lib: there is no function named "bulr"; did you mean "blur"?"#),
        ("lib", "lib: there are 2 functions, such as \"sharpen\"; name one with --entry"),
        ("lib --entry blur --stage vertex", "lib: no function fits --entry blur and --stage vertex"),
        ("lib --entry blur --profile moltenkv", "there is no profile or file `moltenkv` (did you mean `moltenvk`?)"),
        ("lib --entry blur --constant 3=1", "lib: blur: function constant 3 (`pair`) is a uint2, which `1` is not"),
        ("lib --entry blur --local 0", "bad arguments"),
        ("missing", "cannot read missing: "),
        (". out.spv", "cannot read .: "),
        ("lib no/out.spv --entry blur", "cannot write no/out.spv: "),
    ] {
        let found = folder.fails(&arguments.split(' ').collect::<Vec<_>>());
        assert!(found.starts_with(reason), "{found}");
    }
    assert_eq!(folder.names(""), ["lib", "repros"]);
}

#[test]
fn no_input_or_other_file_is_lost_to_a_slip() {
    let folder = Folder::with("k.ll", kernel("k"));
    assert_eq!(folder.fails(&["k.ll", "./k.ll"]), "./k.ll is named twice, and would be overwritten");
    assert_eq!(folder.fails(&["k.ll", "--emit-meta", "k.ll"]), "k.ll is named twice, and would be overwritten");
    folder.fails(&["missing.spv", "k.ll"]);
    assert_eq!(folder.read("k.ll"), kernel("k").as_bytes());
}

#[test]
fn any_file_name_and_a_pipe_give_the_same_bytes() {
    let folder = Folder::with("mön fichier.txt", kernel("k"));
    folder.succeeds(&["mön fichier.txt"]);
    let mut piped = airlift();
    piped.args(["-", "piped.spv"]).stdin(fs::File::open(folder.path("mön fichier.txt")).unwrap());
    assert_eq!(folder.run(&mut piped).status, Some(0));
    assert_eq!(folder.read("piped.spv"), folder.read("mön fichier.vk.spv"));
}

#[test]
fn a_library_is_found_inside_another_binary() {
    let library = metallib(&[("a\nb", kernel("a")), ("blur", kernel("blur"))]);
    // A Mach-O's magic, a chance `MTLB`, and the library twice, as in a binary for two architectures.
    let folder = Folder::with("app", [b"\xcf\xfa\xed\xfe\0MTLB\0\0", &library[..], &[0; 99], &library].concat());
    assert_eq!(folder.succeeds(&["app", "--list"]), "a\\nb\tkernel\nblur\tkernel\n");
    assert_eq!(folder.succeeds(&["app", "--list", "--match", "^b"]), "blur\tkernel\n");
}

#[test]
fn printed_text_translates_to_the_same_bytes() {
    let folder = two_kernels();
    fs::write(folder.path("blur.ll"), folder.succeeds(&["lib", "--print", "--entry", "blur"])).unwrap();
    folder.succeeds(&["blur.ll"]);
    folder.succeeds(&["lib", "--entry", "blur"]);
    assert_eq!(folder.read("blur.vk.spv"), folder.read("lib.vk.spv"));
}

#[test]
fn a_profile_file_decides_the_features() {
    let file = r#"{"capabilities": {"c": {}}, "profiles": {"bare": {"api-version": "1.2.0", "capabilities": ["c"]}}}"#;
    let folder = Folder::with("bare.json", file);
    fs::write(folder.path("k.ll"), kernel("k")).unwrap();
    let reason = folder.fails(&["k.ll", "--profile", "bare.json", "--tier", "memory=bda"]);
    assert!(reason.starts_with("k.ll: k: "), "{reason}");
    folder.succeeds(&["k.ll", "--tier", "memory=bda"]);
}

#[test]
fn help_version_and_completions_need_no_input() {
    let folder = two_kernels();
    assert!(folder.succeeds(&["--help"]).contains("Examples:\n  airlift "));
    assert_eq!(folder.succeeds(&["--version"]), format!("airlift {}\n", env!("CARGO_PKG_VERSION")));
    assert!(folder.succeeds(&["--completions", "bash"]).contains("--out-dir"));
}

/// The help spells these out, so nothing else would show a missing one.
#[test]
fn the_help_names_every_profile_and_every_choice_of_tier() {
    let help = two_kernels().succeeds(&["--help"]);
    for profile in Profile::BUILT_IN {
        assert!(help.contains(profile), "{profile}");
    }
    for axis in Axis::ALL {
        let choices: Vec<&str> = axis.choices().iter().map(|choice| choice.name()).collect();
        let listed = format!("{axis}={}", choices.join("|"));
        assert!(help.contains(&listed), "{listed}");
    }
}

#[test]
fn a_module_that_is_refused_is_still_listed_and_printed() {
    let source = kernel("k").replace("  ret void", "  %x = va_arg ptr null, i32\n  ret void");
    let folder = Folder::with("in.ll", &source);
    assert!(folder.fails(&["in.ll"]).contains("the instruction va_arg is not supported"));
    assert_eq!(folder.succeeds(&["in.ll", "--list"]), "k\tkernel\n");
    assert_eq!(folder.succeeds(&["in.ll", "--print"]), source);
    assert_eq!(folder.succeeds(&["in.ll", "--print", "--entry", "k"]), source);
    folder.fails(&["in.ll", "--out-dir", "out"]);
    assert_eq!(folder.json("out/summary.jsonl")[0]["status"], "unsupported");

    let helpers = Folder::with("in.ll", "define void @helper() { ret void }");
    assert_eq!(helpers.succeeds(&["in.ll", "--list"]), "");
}
