//! Finds a program of LLVM.

use std::env;
use std::ffi::OsString;
use std::process::Command;

/// The first version of LLVM that computes with `bfloat` and has only opaque pointers.
pub const OLDEST_LLVM: u32 = 17;
/// The versions that are looked for under names such as `clang-19` end here.
const NEWEST_LLVM: u32 = 30;

/// The program that an environment variable names, or else the first of this name on the path that is new enough.
pub fn find_llvm(program: &str, variable: &str) -> Option<OsString> {
    let mut names = Vec::new();
    if let Some(name) = env::var_os(variable) {
        names.push(name);
    } else {
        names.push(program.into());
        names.extend((OLDEST_LLVM..=NEWEST_LLVM).rev().map(|version| format!("{program}-{version}").into()));
    }
    names.into_iter().find(|name| major_version(name).is_some_and(|version| version >= OLDEST_LLVM))
}

/// The 19 of `Debian clang version 19.1.7`.
fn major_version(program: &OsString) -> Option<u32> {
    let output = Command::new(program).arg("--version").output().ok()?;
    let (_, version) = str::from_utf8(&output.stdout).ok()?.split_once(" version ")?;
    version.split('.').next()?.parse().ok()
}
