//! Runs clang, Csmith and the native programs.

use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use airdiff_tools::{Capture, Ending, find_llvm, finish};

use crate::Error;
use crate::language::Language;
use crate::native::OUT_OF_FUEL;
use crate::source::Source;

const DEADLINE: Duration = Duration::from_secs(120);
/// What fixes the meaning of a program in both of its compilations: memory has no type, a pointer may leave its
/// object, `char` has a sign, and floats are not fused.
pub(crate) const COMMON_OPTIONS: [&str; 6] =
    ["-w", "-fno-strict-aliasing", "-fno-strict-overflow", "-fsigned-char", "-ffp-contract=off", "-fno-math-errno"];
/// A kernel has no loader and no C library, so the optimiser must not bring in tables of relative addresses or calls.
const KERNEL_OPTIONS: [&str; 6] =
    ["-S", "-emit-llvm", "-fno-pic", "-fno-stack-protector", "-fno-builtin-bcmp", "-fno-builtin-strlen"];
/// `main` calls the kernel with untyped pointers, which the check of function types would report.
const NATIVE_OPTIONS: [&str; 6] = [
    "-DNATIVE",
    "-fsanitize=address,undefined",
    "-fno-sanitize=function",
    "-fno-sanitize-recover=all",
    "-fsanitize-coverage=bb,trace-pc,no-prune",
    "-Wl,-S",
];

/// The programs that make programs.
#[derive(Debug)]
pub struct Toolchain {
    clang: OsString,
    csmith: OsString,
    versions: String,
}

impl Toolchain {
    /// Finds clang and Csmith, and checks that clang has its sanitizers.
    pub fn find() -> Result<Self, Error> {
        let clang = find_llvm("clang", "CLANG").ok_or(Error::NoClang)?;
        let csmith = env::var_os("CSMITH").unwrap_or_else(|| "csmith".into());
        let version = |program| {
            let output = output_of("the tool", Command::new(program).arg("--version")).ok()?;
            output.lines().next().map(str::to_owned)
        };
        let versions = [version(&clang).ok_or(Error::NoClang)?, version(&csmith).ok_or(Error::NoCsmith)?].join(", ");
        let toolchain = Self { clang, csmith, versions };

        let probe = "void __sanitizer_cov_trace_pc(void) {}\nint main(void) {}\n";
        let linked = toolchain.compile(Language::C, probe, &NATIVE_OPTIONS, tempfile::tempdir()?.path());
        linked.map_err(|error| Error::NoSanitizers(error.into()))?;
        Ok(toolchain)
    }

    /// The versions of clang and Csmith, on which the program of a seed depends.
    pub fn versions(&self) -> &str {
        &self.versions
    }

    pub(crate) fn csmith(&self, options: &[String]) -> Result<String, Error> {
        output_of("Csmith", Command::new(&self.csmith).args(options))
    }

    pub(crate) fn emit_ir(&self, source: &Source, text: &str, options: &[&str]) -> Result<String, Error> {
        let folder = tempfile::tempdir()?;
        self.compile(source.language, text, &[&KERNEL_OPTIONS, options].concat(), folder.path())?;
        Ok(fs::read_to_string(folder.path().join("out"))?)
    }

    /// Compiles a program without optimisation, runs it under the sanitizers, and returns its output.
    pub(crate) fn run_natively(&self, source: &Source, text: &str) -> Result<Vec<u8>, Error> {
        let folder = tempfile::tempdir()?;
        self.compile(source.language, text, &NATIVE_OPTIONS, folder.path())?;
        let output = folder.path().join("bytes");
        let mut program = Command::new(folder.path().join("out"));
        match finish(program.stdout(File::create(&output)?), Capture::Errors, DEADLINE)? {
            Ending::Exited { status, .. } if status.code() == Some(OUT_OF_FUEL) => Err(Error::TooLong),
            ending => match ending.complaint() {
                Some(message) => Err(Error::Undefined(message)),
                None => Ok(fs::read(output)?),
            },
        }
    }

    /// Compiles text to the file `out` in a folder. The text comes on standard input, so that no path gets into it.
    fn compile(&self, language: Language, text: &str, options: &[&str], folder: &Path) -> Result<(), Error> {
        let input = folder.join("in");
        fs::write(&input, text)?;
        let mut command = Command::new(&self.clang);
        command.args(language.options()).args(COMMON_OPTIONS).args(options).arg("-").arg("-o").arg(folder.join("out"));
        succeed("clang", command.stdin(File::open(input)?).stdout(Stdio::null()))
    }
}

/// What a tool prints. It runs in a folder of its own, since Csmith leaves a file wherever it runs.
fn output_of(tool: &'static str, command: &mut Command) -> Result<String, Error> {
    let folder = tempfile::tempdir()?;
    let output = folder.path().join("out");
    succeed(tool, command.current_dir(folder.path()).stdout(File::create(&output)?))?;
    Ok(fs::read_to_string(output)?)
}

fn succeed(tool: &'static str, command: &mut Command) -> Result<(), Error> {
    finish(command, Capture::Errors, DEADLINE)?.complaint().map_or(Ok(()), |message| Err(Error::Tool { tool, message }))
}
