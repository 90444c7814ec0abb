//! Runs the command in a temporary folder, and looks at what it leaves there.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_airlift");

pub fn airlift() -> Command {
    Command::new(PROGRAM)
}

pub struct Folder {
    root: TempDir,
}

/// How a run ended.
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    /// A new folder with one file.
    pub fn with(name: &str, contents: impl AsRef<[u8]>) -> Self {
        let folder = Self { root: tempfile::tempdir().unwrap() };
        fs::write(folder.path(name), contents).unwrap();
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The values in a file of JSON, or of JSON lines.
    pub fn json(&self, name: &str) -> Vec<Value> {
        serde_json::Deserializer::from_slice(&self.read(name)).into_iter().map(Result::unwrap).collect()
    }

    /// The sorted names in a subfolder; `""` is the folder itself.
    pub fn names(&self, subfolder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(subfolder)).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Repro bundles go to the subfolder `repros`.
    pub fn run(&self, command: &mut Command) -> Outcome {
        command.current_dir(&self.root).env("METAL2VULKAN_REPRO_DIR", self.path("repros"));
        let output = command.output().unwrap();
        Outcome {
            status: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// What a run that must succeed prints.
    #[track_caller]
    pub fn succeeds(&self, arguments: &[&str]) -> String {
        let outcome = self.run(airlift().args(arguments));
        assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
        outcome.stdout
    }

    /// The reason of a run that must fail.
    #[track_caller]
    pub fn fails(&self, arguments: &[&str]) -> String {
        self.run(airlift().args(arguments)).reason()
    }
}

impl Outcome {
    /// The reason in the `FALLBACK` line of a run that must have failed.
    #[track_caller]
    pub fn reason(&self) -> String {
        assert_eq!(self.status, Some(2), "{}", self.stderr);
        assert_eq!(self.stdout, "", "{}", self.stderr);
        let last = self.stderr.lines().last().unwrap();
        last.strip_prefix("airlift: FALLBACK (").unwrap().strip_suffix(')').unwrap().to_owned()
    }
}
