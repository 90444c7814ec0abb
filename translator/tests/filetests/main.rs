//! Each folder here is named after a pass. Each `NAME.ll` or `NAME.lir` in it is an input, and `NAME.out` is the whole
//! of what the pass makes of it. `UPDATE_FILETESTS=1 cargo test -p airlift --test filetests` writes the outputs anew.
//!
//! The low IR in a `.lir` file goes through that one pass. The AIR in a `.ll` file goes through the pipeline, up to the
//! first run of the pass that changes anything.

mod options;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use airlift::abi::Profile;
use airlift::inspect::{self, LowProgram, Output, Pass, Trace};
use airlift::{Library, Options};
use airlift_air::entry::Entry;
use airlift_air::print;
use rspirv::binary::Disassemble;

fn inputs(folder: &str) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/filetests").join(folder);
    let files = fs::read_dir(&folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let mut inputs: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    inputs.retain(|path| path.extension().is_some_and(|extension| extension != "out"));
    assert!(!inputs.is_empty(), "{} has no tests", folder.display());
    inputs.sort();
    inputs
}

/// Describes how `got` differs from the expected output of `input`, if it does.
fn compare(input: &Path, got: &str) -> Option<String> {
    let output = input.with_extension("out");
    if env::var_os("UPDATE_FILETESTS").is_some() {
        fs::write(&output, got).unwrap();
    }
    let is_expected = fs::read_to_string(&output).is_ok_and(|expected| expected == got);
    (!is_expected).then(|| format!("{} is now:\n{got}", output.display()))
}

#[test]
fn every_pass_gives_its_expected_outputs() {
    let mut failures = Vec::new();
    for &pass in Pass::ALL {
        for input in inputs(pass.name()) {
            // The harness shows this if the input makes anything panic.
            println!("{}", input.display());
            let text = fs::read_to_string(&input).unwrap();
            let options = options::of(&text);
            let is_low = input.extension().is_some_and(|extension| extension == "lir");
            let got = if is_low { run_on_low_ir(pass, &text, &options) } else { run_on_air(pass, text, &options) };
            failures.extend(compare(&input, &got));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// Each input in `malformed` has several programs, with `---` between them. The output is the complaint about each.
#[test]
fn the_parser_and_the_verifier_refuse_what_is_malformed() {
    for input in inputs("malformed") {
        let mut got = String::new();
        for program in fs::read_to_string(&input).unwrap().split("---\n") {
            let error = program.parse::<LowProgram>().expect_err(program);
            writeln!(got, "{error}").unwrap();
        }
        assert_eq!(compare(&input, &got), None);
    }
}

fn run_on_low_ir(pass: Pass, text: &str, options: &Options) -> String {
    let mut program: LowProgram = text.parse().unwrap();
    match program.run_pass(pass, options) {
        Ok(()) => program.to_string(),
        Err(error) => format!("refused: {error}\n"),
    }
}

fn run_on_air(pass: Pass, text: String, options: &Options) -> String {
    let library = Library::open(text).unwrap();
    let (module, entry) = library.only_function().unwrap().load().unwrap();
    let mut trace = Trace::default();
    let outcome = inspect::translate(module, &entry, options, &mut trace);

    let mut outputs = trace.steps().iter().filter(|step| step.pass == pass).filter_map(|step| step.output.as_ref());
    let mut text = outputs.next().map_or("the pass changes nothing\n".to_owned(), |output| show(pass, output, &entry));
    if let Err(error) = outcome {
        writeln!(text, "refused: {error}").unwrap();
    }
    if pass == Pass::Pointers {
        text += &consequences(&library);
    }
    text
}

fn show(pass: Pass, output: &Output, entry: &Entry) -> String {
    let changes_one_function =
        matches!(pass, Pass::Neutralise | Pass::Inline | Pass::Fold | Pass::Split | Pass::Promote | Pass::Unroll);
    match output {
        Output::Air(module) if changes_one_function => {
            print::function(module, &module.functions[entry.function]).to_string()
        }
        Output::Air(module) => module.to_string(),
        Output::Pointers(prediction) => prediction.to_string(),
        Output::Low(program) => program.to_string(),
        Output::Spirv(words) => rspirv::dr::load_words(words).unwrap().disassemble() + "\n",
    }
}

/// What the pointer analysis leads to, with device addresses and without.
fn consequences(library: &Library) -> String {
    let mut text = String::new();
    for profile in ["desktop", "minimal"] {
        let mut options = Options::default();
        options.profile = Profile::named(profile).unwrap();
        match library.only_function().unwrap().translate(&options) {
            Ok(shader) => {
                let memory = shader.reflection.tier.memory.name();
                let buffers: Vec<_> = shader.reflection.buffers.iter().map(|buffer| buffer.access).collect();
                let indirect = shader.reflection.indirect_access;
                writeln!(text, "{profile}: memory={memory}, buffers {buffers:?}, indirect {indirect:?}").unwrap();
            }
            Err(error) => writeln!(text, "{profile}: refused: {error}").unwrap(),
        }
    }
    text
}
