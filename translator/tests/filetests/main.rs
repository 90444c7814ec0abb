//! Each folder here is named after a pass. Each `NAME.ll` in it is an input, and `NAME.out` is the whole of what the
//! pass makes of it. `UPDATE_FILETESTS=1 cargo test -p airlift --test filetests` writes the outputs anew.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use airlift::abi::Profile;
use airlift::{Library, Options, Reach};
use airlift_air::print;

fn check(pass: &str, run: impl Fn(&Library) -> String) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/filetests").join(pass);
    let mut inputs: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    inputs.retain(|path| path.extension().is_some_and(|extension| extension == "ll"));
    assert!(!inputs.is_empty());
    for input in inputs {
        let got = run(&Library::open(fs::read(&input).unwrap()).unwrap());
        let output = input.with_extension("out");
        if env::var_os("UPDATE_FILETESTS").is_some() {
            fs::write(&output, &got).unwrap();
        }
        assert!(got == fs::read_to_string(&output).unwrap(), "{} is now:\n{got}", output.display());
    }
}

/// Checks the entry point after the first run of a pass on AIR.
fn check_air_pass(pass: &str) {
    check(pass, |library| {
        let (module, entry) = library.only_function().unwrap().load().unwrap();
        let mut text = None;
        airlift::observe_passes(module, &entry, &Options::default(), &mut |name, module| {
            if name == pass && text.is_none() {
                text = Some(print::function(module, &module.functions[entry.function]).to_string());
            }
        })
        .unwrap();
        text.expect("the pass changed nothing")
    });
}

/// Every function of the module, since the pass gives declarations their bodies, and the refusal if one follows.
#[test]
fn expand() {
    check("expand", |library| {
        let (module, entry) = library.only_function().unwrap().load().unwrap();
        let mut text = String::new();
        let outcome = airlift::observe_passes(module, &entry, &Options::default(), &mut |name, module| {
            if name == "expand" {
                airlift_air::verify::module(module).unwrap();
                for function in module.functions.values() {
                    write!(text, "{}", print::function(module, function)).unwrap();
                }
            }
        });
        assert!(!text.is_empty(), "the pass changed nothing");
        if let Err(error) = outcome {
            writeln!(text, "refused: {error}").unwrap();
        }
        text
    });
}

#[test]
fn inline() {
    check_air_pass("inline");
}

#[test]
fn promote() {
    check_air_pass("promote");
}

/// The candidates of each access, and what becomes of the function with device addresses and without.
#[test]
fn pointers() {
    check("pointers", |library| {
        let function = library.only_function().unwrap();
        let (module, entry) = function.load().unwrap();
        let prediction = airlift::predict_accesses(module, &entry, &Options::default()).unwrap();
        let module = &prediction.module;
        let mut text = String::new();
        for (&(owner, access, _), candidates) in &prediction.accesses {
            let owner = &module.functions[owner];
            writeln!(text, "{}", print::instruction(module, owner, access)).unwrap();
            for candidate in candidates {
                let object = match *candidate {
                    Reach::Alloca(alloca) => print::instruction(module, owner, alloca),
                    Reach::Global(global) => format!("@{}", module.globals[global].name),
                    other => format!("{other:?}"),
                };
                writeln!(text, "    {object}").unwrap();
            }
        }
        for profile in ["desktop", "minimal"] {
            let mut options = Options::default();
            options.profile = Profile::named(profile).unwrap();
            let outcome = match function.translate(&options) {
                Ok(shader) => {
                    let reflection = shader.reflection;
                    let buffers: Vec<_> = reflection.buffers.iter().map(|buffer| buffer.access).collect();
                    let (memory, indirect) = (reflection.tier.memory.name(), reflection.indirect_access);
                    format!("memory={memory}, buffers {buffers:?}, indirect {indirect:?}")
                }
                Err(error) => format!("refused: {error}"),
            };
            writeln!(text, "{profile}: {outcome}").unwrap();
        }
        text
    });
}
