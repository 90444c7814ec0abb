//! Gets a package through pip or cargo, so that the user's mirrors and certificates apply.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use crate::pins::Registry;
use crate::{Corpus, Error};

/// Downloads the package, with `scratch` as an empty folder to work in, and returns its file.
pub(crate) fn download(corpus: &Corpus, scratch: &Path) -> Result<PathBuf, Error> {
    let Corpus { package, version, .. } = corpus;
    let (client, found) = match corpus.registry {
        Registry::Wheel { platform } => {
            let mut pip = Command::new("python3");
            pip.args(["-m", "pip", "download", "--no-deps", "--only-binary=:all:", "--python-version", "3.11"]);
            pip.args(["--platform", platform, &format!("{package}=={version}"), "--dest"]).arg(scratch);
            run(corpus, "python3 -m pip", &mut pip)?;
            ("python3 -m pip", entries(scratch).find(|file| file.extension().is_some_and(|it| it == "whl")))
        }
        Registry::Crate => {
            // Away from any workspace, whose own packages `cargo info` would prefer.
            let mut cargo = Command::new("cargo");
            cargo.args(["info", &format!("{package}@{version}")]).current_dir(scratch);
            run(corpus, "cargo", &mut cargo)?;
            let home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
            let registries = entries(&home.unwrap_or_default().join("registry/cache"));
            ("cargo", registries.map(|it| it.join(format!("{package}-{version}.crate"))).find(|file| file.exists()))
        }
    };
    let message = "it reported success, but left no file".to_owned();
    found.ok_or_else(|| Error::Download { client, package: corpus.package(), message })
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn run(corpus: &Corpus, client: &'static str, command: &mut Command) -> Result<(), Error> {
    let package = corpus.package();
    match command.stdin(Stdio::null()).output() {
        Err(source) => Err(Error::NoClient { client, package, source }),
        Ok(output) if output.status.success() => Ok(()),
        Ok(output) => {
            Err(Error::Download { client, package, message: String::from_utf8_lossy(&output.stderr).trim().to_owned() })
        }
    }
}
