//! Names the source that airdiff is built from, so that a run's manifest can bind its results to it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::process::Command;

/// The folders whose code decides a result.
const SOURCES: &[&str] = &[
    "src",
    "case/src",
    "interp/src",
    "search/src",
    "vulkan/src",
    "../fuzz/gen/src",
    "../translator/src",
    "../translator/abi/src",
    "../translator/air/src",
];

fn git(arguments: &[&str]) -> Option<String> {
    let output = Command::new("git").args(arguments).output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// The commit, and a hash of the uncommitted changes if there are any. An unpacked package has neither.
fn commit() -> Option<String> {
    git(&["ls-files", "--error-unmatch", "build.rs"])?;
    let history = git(&["rev-parse", "--git-path", "logs/HEAD"])?;
    for path in SOURCES.iter().chain([&history.as_str()]).filter(|path| Path::new(path).exists()) {
        println!("cargo::rerun-if-changed={path}");
    }
    let commit = git(&["rev-parse", "--short=12", "HEAD"])?;
    let changes = git(&[&["diff", "HEAD", "--"], SOURCES].concat())?;
    let mut hasher = DefaultHasher::new();
    changes.hash(&mut hasher);
    Some(if changes.is_empty() { commit } else { format!("{commit}+{:08x}", hasher.finish() as u32) })
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let commit = commit().map(|commit| format!(" ({commit})")).unwrap_or_default();
    println!("cargo::rustc-env=AIRDIFF_REVISION={}{commit}", env!("CARGO_PKG_VERSION"));
}
