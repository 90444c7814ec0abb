//! The files that stand for a case: JSON, and the inputs that cargo-fuzz saves.
//!
//! Any bytes are an input of the generator, so the contents of a file cannot show that it is one. Its folder or its name
//! must. A damaged case or library under any other name therefore gets the error of its own reader.

use std::ffi::OsStr;
use std::fs;
use std::path::{self, Path, PathBuf};

use airdiff_case::{Case, sha256};
use airdiff_gen::FuzzInput;

use crate::Error;

/// The fuzz targets that give their input to the generator, and those that give it to a reader.
const GENERATING_TARGETS: [&str; 4] = ["emit", "passes", "differential", "roundtrip"];
const READING_TARGETS: [&str; 4] = ["bitcode", "text", "metallib", "case"];
/// The target whose input means something only with the corpora and tools of the machine that it ran on.
const VARYING_TARGET: &str = "vary";
/// How libFuzzer starts the name of an input that it reports. A corpus file has only the SHA-1 of its contents.
const PREFIXES: [&str; 6] = ["crash-", "timeout-", "oom-", "leak-", "slow-unit-", "minimized-from-"];
const SHA1_DIGITS: usize = 40;
/// How bitcode, its wrapper, a metallib, a Mach-O file and a fat one start.
const MAGICS: [&[u8]; 5] = [b"BC\xc0\xde", b"\xde\xc0\x17\x0b", b"MTLB", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];

/// Reads a case file, or makes the case that a fuzzer's input stands for.
pub fn read_case(path: &Path) -> Result<Case, Error> {
    if !is_fuzz_input(path) {
        return Ok(Case::read(path)?);
    }
    let bytes = fs::read(path).map_err(|error| Error::Io { path: path.to_owned(), error })?;
    if target_of(path).is_some_and(|target| target == VARYING_TARGET) {
        // The target has written the case of its finding beside the input.
        let case = path.with_file_name(format!("case-{:.16}", sha256(&bytes))).join(Case::FILE_NAME);
        return if case.is_file() { Ok(Case::read(&case)?) } else { Err(Error::VariantInput(path.to_owned())) };
    }
    let input = FuzzInput::decode(&bytes).map_err(|error| Error::Air { place: path.display().to_string(), error })?;
    Ok(input.case())
}

/// The files that a path stands for: itself, or the fuzzer's inputs in a folder, or else the cases at and below it.
pub fn find_cases(path: &Path) -> Result<Vec<PathBuf>, Error> {
    // A path that cannot be listed gets its error from the search for cases.
    let files = fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut inputs: Vec<PathBuf> = files.filter(|file| is_fuzz_input(file)).collect();
    inputs.sort();
    if inputs.is_empty() {
        return Ok(Case::find(path)?);
    }
    // In a target's own folder, the cases only repeat the inputs.
    if target_of(&inputs[0]).is_none() {
        match Case::find(path) {
            Ok(cases) => inputs.extend(cases),
            Err(airdiff_case::Error { problem: airdiff_case::Problem::NoCases, .. }) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(inputs)
}

/// The folder for what is made of a case, such as its reduction. A fuzzer's input shares its folder with others, so it
/// gets one that is named after it.
pub fn own_folder(path: &Path) -> PathBuf {
    if is_fuzz_input(path) { path.with_extension("case") } else { path.with_file_name("") }
}

/// Whether a file is an input that cargo-fuzz has saved for a target which makes a function of it.
pub fn is_fuzz_input(path: &Path) -> bool {
    if path.extension().is_some() || !path.is_file() {
        return false;
    }
    match target_of(path) {
        Some(target) => !READING_TARGETS.contains(&target),
        None => has_libfuzzer_name(path) && fs::read(path).is_ok_and(|bytes| !is_for_a_reader(&bytes)),
    }
}

/// The fuzz target, if a file lies in `artifacts/TARGET` or `corpus/TARGET`.
fn target_of(path: &Path) -> Option<&'static str> {
    let path = path::absolute(path).ok()?;
    let mut folders = path.iter().rev().skip(1).map(OsStr::to_str);
    let folder = folders.next()??;
    let is_of_cargo_fuzz = matches!(folders.next()??, "artifacts" | "corpus");
    let mut targets = GENERATING_TARGETS.into_iter().chain(READING_TARGETS).chain([VARYING_TARGET]);
    targets.find(|&target| is_of_cargo_fuzz && target == folder)
}

fn has_libfuzzer_name(path: &Path) -> bool {
    let Some(name) = path.file_name().and_then(OsStr::to_str) else { return false };
    let is_sha1 = name.len() == SHA1_DIGITS && name.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_sha1 || PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

/// Whether bytes are meant as a module, a library or a case, however damaged. The reading targets save those under the
/// same names.
fn is_for_a_reader(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let is_json = text.trim_start_matches('\u{feff}').trim_start().starts_with('{') && text.contains("\":");
    is_json || text.contains("define ") || MAGICS.iter().any(|magic| bytes.starts_with(magic))
}
