//! Gets a package through pip, cargo or npm, so that the user's mirrors and certificates apply.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use crate::pins::Registry;
use crate::{Corpus, Error};

/// Downloads the package, with `scratch` as an empty folder to work in, and returns its file.
pub(crate) fn download(corpus: &Corpus, scratch: &Path) -> Result<PathBuf, Error> {
    match corpus.registry {
        Registry::Wheel { platform, python } => download_wheel(corpus, platform, python, scratch),
        Registry::Crate => download_crate(corpus, scratch),
        Registry::Npm => download_npm(corpus, scratch),
    }
}

fn download_wheel(corpus: &Corpus, platform: &str, python: &str, scratch: &Path) -> Result<PathBuf, Error> {
    const CLIENT: &str = "python3 -m pip";
    let Corpus { package, version, .. } = corpus;
    let mut pip = Command::new("python3");
    // The wheel is for another platform, and is the same whichever Python this machine has.
    pip.args(["-m", "pip", "download", "--no-deps", "--only-binary=:all:", "--python-version", python]);
    pip.args(["--platform", platform, &format!("{package}=={version}"), "--dest"]).arg(scratch);
    run(corpus, CLIENT, &mut pip)?;
    file_with_extension(scratch, "whl").ok_or_else(|| no_file(corpus, CLIENT))
}

fn download_npm(corpus: &Corpus, scratch: &Path) -> Result<PathBuf, Error> {
    const CLIENT: &str = "npm";
    let Corpus { package, version, .. } = corpus;
    // `npm pack` saves the published file in the current folder, and installs nothing.
    let mut npm = Command::new("npm");
    npm.args(["pack", "--ignore-scripts", "--loglevel=error", &format!("{package}@{version}")]).current_dir(scratch);
    run(corpus, CLIENT, &mut npm)?;
    file_with_extension(scratch, "tgz").ok_or_else(|| no_file(corpus, CLIENT))
}

fn file_with_extension(folder: &Path, extension: &str) -> Option<PathBuf> {
    entries(folder).find(|file| file.extension().is_some_and(|found| found == extension))
}

fn download_crate(corpus: &Corpus, scratch: &Path) -> Result<PathBuf, Error> {
    const CLIENT: &str = "cargo";
    let Corpus { package, version, .. } = corpus;
    // `cargo info` puts the crate in cargo's own cache. It runs away from any workspace, whose packages it would prefer.
    let mut cargo = Command::new("cargo");
    cargo.args(["info", &format!("{package}@{version}")]).current_dir(scratch);
    run(corpus, CLIENT, &mut cargo)?;
    let registries = entries(&cargo_home().join("registry/cache"));
    let mut candidates = registries.map(|registry| registry.join(format!("{package}-{version}.crate")));
    candidates.find(|file| file.exists()).ok_or_else(|| no_file(corpus, CLIENT))
}

fn cargo_home() -> PathBuf {
    match env::var_os("CARGO_HOME") {
        Some(home) => home.into(),
        None => env::home_dir().map(|home| home.join(".cargo")).unwrap_or_default(),
    }
}

fn no_file(corpus: &Corpus, client: &'static str) -> Error {
    Error::Download { client, package: corpus.package(), message: "it reported success, but left no file".to_owned() }
}

/// What a folder holds, as far as that can be read.
fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn run(corpus: &Corpus, client: &'static str, command: &mut Command) -> Result<(), Error> {
    let package = corpus.package();
    match command.stdin(Stdio::null()).output() {
        Err(source) => Err(Error::NoClient { client, package, source }),
        Ok(output) if output.status.success() => Ok(()),
        Ok(output) => {
            let message = String::from_utf8_lossy(&output.stderr).trim().to_owned();
            Err(Error::Download { client, package, message })
        }
    }
}
