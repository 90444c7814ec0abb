//! Each folder here is named after a pass. Each `NAME.ll` in it is an input, and `NAME.out` is the whole of what the
//! pass makes of it. `UPDATE_FILETESTS=1 cargo test -p airlift --test filetests` writes the outputs anew.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use airlift::abi::Profile;
use airlift::{Library, Options, Reach};
use airlift_air::ir::{FuncId, Module};
use airlift_air::print;

fn check(pass: &str, run: impl Fn(&Library, &Options) -> String) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/filetests").join(pass);
    let mut inputs: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    inputs.retain(|path| path.extension().is_some_and(|extension| extension == "ll"));
    assert!(!inputs.is_empty());
    for input in inputs {
        let text = fs::read_to_string(&input).unwrap();
        let library = Library::open(text.clone()).unwrap_or_else(|error| panic!("{}: {error}", input.display()));
        let got = run(&library, &options(&text));
        let output = input.with_extension("out");
        if env::var_os("UPDATE_FILETESTS").is_some() {
            fs::write(&output, &got).unwrap();
        }
        assert!(got == fs::read_to_string(&output).unwrap(), "{} is now:\n{got}", output.display());
    }
}

/// What a line such as `; options: --tier calls=keep --constant 0=1,2` asks for. Constants are 32-bit integers.
fn options(text: &str) -> Options {
    let mut options = Options::default();
    let line = text.lines().find_map(|line| line.strip_prefix("; options:")).unwrap_or_default();
    let words: Vec<&str> = line.split_whitespace().collect();
    for option in words.chunks(2) {
        match *option {
            ["--tier", tier] => options.tier = tier.parse().unwrap(),
            ["--constant", constant] => {
                let (index, values) = constant.split_once('=').unwrap();
                let bytes = values.split(',').flat_map(|value| value.parse::<u32>().unwrap().to_le_bytes());
                options.constants.insert(index.parse().unwrap(), bytes.collect());
            }
            _ => panic!("unknown option {option:?}"),
        }
    }
    options
}

/// Checks what `show` prints of the module and its entry point after the first run of a pass on AIR.
fn check_after(pass: &str, show: impl Fn(&Module, FuncId) -> String) {
    check(pass, |library, options| {
        let (module, entry) = library.only_function().unwrap().load().unwrap();
        let mut text = None;
        let outcome = airlift::observe_passes(module, &entry, options, &mut |name, module| {
            airlift_air::verify::module(module).unwrap();
            if name == pass && text.is_none() {
                text = Some(show(module, entry.function));
            }
        });
        let mut text = text.unwrap_or_else(|| "the pass changes nothing\n".to_owned());
        if let Err(error) = outcome {
            writeln!(text, "refused: {error}").unwrap();
        }
        text
    });
}

/// For a pass that changes one function.
fn check_air_pass(pass: &str) {
    check_after(pass, |module, entry| print::function(module, &module.functions[entry]).to_string());
}

/// For a pass that changes globals or adds functions.
fn check_module_pass(pass: &str) {
    check_after(pass, |module, _| module.to_string());
}

/// Every function of the module, since the pass gives declarations their bodies, and the refusal if one follows.
#[test]
fn expand() {
    check("expand", |library, _| {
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
fn unwind() {
    check_module_pass("unwind");
}

#[test]
fn specialise() {
    check_module_pass("specialise");
}

#[test]
fn zero() {
    check_module_pass("zero");
}

#[test]
fn inline() {
    check_air_pass("inline");
}

#[test]
fn fold() {
    check_air_pass("fold");
}

#[test]
fn split() {
    check_air_pass("split");
}

#[test]
fn promote() {
    check_air_pass("promote");
}

#[test]
fn unroll() {
    check_air_pass("unroll");
}

/// The candidates of each access, and what becomes of the function with device addresses and without.
#[test]
fn pointers() {
    check("pointers", |library, _| {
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
