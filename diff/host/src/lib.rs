//! Runs a kernel on the CPU without the interpreter: clang compiles the IR, Metal's functions are C,
//! and each thread is a fiber.
//!
//! It shares only the reader and the printer with the interpreter. LLVM gives the instructions their
//! meaning, and the C runtime decodes intrinsics from their names, so an agreement of the two is evidence
//! that both are right. It detects no undefined behaviour, and the kernel runs as native code with the
//! user's rights: give it only launches that the interpreter has found defined.

mod division;
mod glue;
mod launch;
mod lockstep;
mod process;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::process::Command;
use std::{env, io};

use airdiff_case::Launch;
use airlift_abi::Stage;
use airlift_air::entry::Entry;
use airlift_air::ir::Module;
use tempfile::TempDir;

use crate::process::Failure;

/// The parts of the C runtime, each after those that it uses.
const RUNTIME: [&str; 8] = [
    include_str!("../runtime/runtime.h"),
    include_str!("../runtime/values.c"),
    include_str!("../runtime/fibers.c"),
    include_str!("../runtime/launch.c"),
    include_str!("../runtime/floats.c"),
    include_str!("../runtime/integers.c"),
    include_str!("../runtime/lanes.c"),
    include_str!("../runtime/intrinsics.c"),
];
/// The runtime's exit status for something that it lacks.
const UNSUPPORTED: i32 = 3;
/// The first version of clang that computes with `bfloat` and reads opaque pointers.
const OLDEST_CLANG: u32 = 17;
/// The versions that are looked for under names such as `clang-19` end here.
const NEWEST_CLANG: u32 = 30;

/// Why a launch did not run on the host.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum Error {
    #[error("the host backend needs clang {OLDEST_CLANG} or later, on PATH or named in CLANG")]
    NoClang,
    #[error("the host backend lacks {0}")]
    Unsupported(String),
    #[error("the launch does not fit the kernel: {0}")]
    BadLaunch(&'static str),
    #[error("clang failed: {0}")]
    Compile(String),
    #[error("the kernel died on the host: {0}")]
    Crash(String),
    #[error("the host took more than {} s", process::DEADLINE.as_secs())]
    Timeout,
    #[error("the host backend cannot use its temporary files: {0}")]
    Io(#[from] io::Error),
}

/// A C compiler, and the runtime that it compiled.
#[derive(Debug)]
pub struct Host {
    clang: OsString,
    folder: TempDir,
}

impl Host {
    /// Finds clang and compiles the runtime.
    pub fn new() -> Result<Self, Error> {
        let names: Vec<OsString> = env::var_os("CLANG").map(|name| vec![name]).unwrap_or_else(|| {
            let numbered = (OLDEST_CLANG..=NEWEST_CLANG).rev().map(|version| format!("clang-{version}").into());
            ["clang".into()].into_iter().chain(numbered).collect()
        });
        let clang = names.into_iter().find(|name| major_version(name) >= Some(OLDEST_CLANG)).ok_or(Error::NoClang)?;
        let host = Self { clang, folder: tempfile::tempdir()? };
        let source = host.folder.path().join("runtime.c");
        fs::write(&source, RUNTIME.concat())?;
        compile(
            host.clang().args(["-c", "-O1", "-ffp-contract=off", "-o"]).arg(source.with_extension("o")).arg(source),
        )?;
        Ok(host)
    }

    fn clang(&self) -> Command {
        let mut command = Command::new(&self.clang);
        command.arg("-w");
        command
    }

    /// Runs a launch in simdgroups of `simd_width` lanes, and returns the bytes of each buffer.
    pub fn run(
        &self,
        module: &Module,
        entry: &Entry,
        launch: &Launch,
        simd_width: u32,
    ) -> Result<BTreeMap<u32, Vec<u8>>, Error> {
        if entry.stage != Stage::Kernel || !launch.textures.is_empty() {
            return Err(Error::Unsupported("draws and textures".to_owned()));
        }
        let folder = tempfile::tempdir_in(self.folder.path())?;
        let [source, program, input, output] = ["kernel.ll", "kernel", "in", "out"].map(|it| folder.path().join(it));
        fs::write(&input, launch::encode(module, entry, launch, simd_width)?)?;
        fs::write(&source, glue::for_host(module.clone(), entry, launch)?.to_string())?;
        let runtime = self.folder.path().join("runtime.o");
        // The quick instruction selector of LLVM 19 takes the wrong registers for a returned struct with narrow members.
        let options = ["-O0", "-mllvm", "-fast-isel=false", "-o"];
        compile(self.clang().args(options).args([&program, &source, &runtime]).arg("-lm"))?;
        match process::finish(Command::new(program).stdin(File::open(input)?).stdout(File::create(&output)?))? {
            None => launch::decode(launch, &fs::read(output)?),
            Some(Failure { status, message }) if status.code() == Some(UNSUPPORTED) => Err(Error::Unsupported(message)),
            Some(Failure { status, .. }) => Err(Error::Crash(status.to_string())),
        }
    }
}

fn major_version(clang: &OsString) -> Option<u32> {
    let output = Command::new(clang).arg("-dumpversion").output().ok()?;
    str::from_utf8(&output.stdout).ok()?.split('.').next()?.parse().ok()
}

fn compile(command: &mut Command) -> Result<(), Error> {
    process::finish(command)?.map_or(Ok(()), |failure| Err(Error::Compile(failure.message)))
}
