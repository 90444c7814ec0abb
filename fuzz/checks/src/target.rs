//! The fuzz targets, and how libFuzzer runs them.

use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{self, Command};
use std::{env, panic};

use crate::checked::Checked;
use crate::finding::{self, Finding};
use crate::{generated, parsers, variants};

/// A property, and the fuzz target of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each target's file in `fuzz_targets` describes it")]
pub enum Target {
    Emit,
    Passes,
    Differential,
    Vary,
    Roundtrip,
    Bitcode,
    Text,
    Metallib,
    Case,
}

impl Target {
    /// Every target.
    pub const ALL: [Self; 9] = [
        Self::Emit,
        Self::Passes,
        Self::Differential,
        Self::Vary,
        Self::Roundtrip,
        Self::Bitcode,
        Self::Text,
        Self::Metallib,
        Self::Case,
    ];

    /// Its name for `cargo fuzz run`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Emit => "emit",
            Self::Passes => "passes",
            Self::Differential => "differential",
            Self::Vary => "vary",
            Self::Roundtrip => "roundtrip",
            Self::Bitcode => "bitcode",
            Self::Text => "text",
            Self::Metallib => "metallib",
            Self::Case => "case",
        }
    }

    /// Checks one input. For the targets that generate a kernel, eight bytes are a whole input: a seed.
    // libFuzzer goes through the counters of all linked code after each input. Inlining this match leaves the other
    // targets' code out of a target's program.
    #[inline(always)]
    pub fn check(self, input: &[u8]) -> Result<Checked, Finding> {
        let check = match self {
            Self::Emit => generated::emit,
            Self::Passes => generated::passes,
            Self::Differential => generated::differential,
            Self::Vary => variants::vary,
            Self::Roundtrip => generated::roundtrip,
            Self::Bitcode | Self::Text => parsers::module,
            Self::Metallib => parsers::library,
            Self::Case => parsers::case,
        };
        finding::unless_it_panics(move || check(input))
    }

    /// Checks one input for libFuzzer: a finding is printed, kept beside the fuzzer's artifacts, and aborts.
    #[inline(always)]
    pub fn fuzz(self, input: &[u8]) {
        if let Err(finding) = self.check(input) {
            let name = format!("case-{}", &airdiff_case::sha256(input)[..16]);
            let folder = Path::new("fuzz/artifacts").join(self.name()).join(name);
            eprintln!("\n{}\n{}\n", finding.reason, finding.keep(&folder));
            process::abort();
        }
    }
}

/// Prepares a fuzzer's process, before libFuzzer reads its options.
///
/// libFuzzer's entropic schedule goes through its whole corpus for each rare feature, and a compiler has so many
/// that this takes four fifths of the time. Unless the command line decides, the process starts again without it.
pub fn start() {
    let is_decided = env::args_os().any(|argument| argument.as_encoded_bytes().starts_with(b"-entropic="));
    if !is_decided && let Ok(program) = env::current_exe() {
        let error = Command::new(program).arg("-entropic=0").args(env::args_os().skip(1)).exec();
        eprintln!("Fuzzing with the entropic schedule, which is slow: {error}");
    }
    // libfuzzer-sys would abort at a panic, before its case is written.
    drop(panic::take_hook());
}
