//! Names the source that airdiff is built from, so that a run's manifest can bind its results to it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::process::Command;

/// The folders whose code decides a result.
const SOURCES: &[&str] = &[
    "src",
    "case/src",
    "host/src",
    "interp/src",
    "metal/src",
    "search/src",
    "vulkan/src",
    "../fuzz/gen/src",
    "../fuzz/vary/src",
    "../translator/src",
    "../translator/abi/src",
    "../translator/air/src",
];

/// What a git command prints, if it succeeds.
fn git(arguments: &[&str]) -> Option<String> {
    let output = Command::new("git").args(arguments).output().ok()?;
    if !output.status.success() {
        return None;
    }
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// The commit, and a hash of the uncommitted changes if there are any. An unpacked package has neither.
fn commit() -> Option<String> {
    // A package may be unpacked inside some other repository, whose commit says nothing about it.
    git(&["ls-files", "--error-unmatch", "build.rs"])?;

    // The reflog grows whenever HEAD moves. A path that does not exist would make cargo run this on every build.
    let reflog = git(&["rev-parse", "--git-path", "logs/HEAD"])?;
    for path in SOURCES.iter().chain([&reflog.as_str()]) {
        if Path::new(path).exists() {
            println!("cargo::rerun-if-changed={path}");
        }
    }

    let commit = git(&["rev-parse", "--short=12", "HEAD"])?;
    let changes = git(&[&["diff", "HEAD", "--"], SOURCES].concat())?;
    if changes.is_empty() {
        return Some(commit);
    }
    let mut hasher = DefaultHasher::new();
    changes.hash(&mut hasher);
    Some(format!("{commit}+{:08x}", hasher.finish() as u32))
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let commit = commit().map(|commit| format!(" ({commit})")).unwrap_or_default();
    println!("cargo::rustc-env=AIRDIFF_REVISION={}{commit}", env!("CARGO_PKG_VERSION"));
}
