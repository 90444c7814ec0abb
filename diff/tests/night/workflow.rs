//! Runs the jobs of `nightly.yml` as GitHub would: each on a machine of its own, with only artifacts between them.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

use crate::stand_in::{FAULT, SICK};

const WORKFLOW: &str = include_str!("../../../.github/workflows/nightly.yml");
/// A kernel, a draw, a vertex function, and a case that the Metal runner does not take.
const CASES: [&str; 4] = ["swapping_phis", "graphics/targets", "graphics/vertex_builtins", "graphics/front_facing"];

pub fn checkout() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// The commands of a job that call the script, in order.
fn commands(job: &str) -> Vec<&'static str> {
    let (_, from_job) = WORKFLOW.split_once(&format!("\n  {job}:\n")).unwrap();
    let lines = from_job.lines().take_while(|line| line.is_empty() || line.starts_with("    "));
    let commands: Vec<_> = lines.filter_map(|line| Some(line.split_once("run: ")?.1)).collect();
    commands.into_iter().filter(|command| command.starts_with("scripts/nightly")).collect()
}

/// Copies what is in a folder into another, if it exists.
pub fn copy(from: &Path, to: &Path) {
    if from.exists() {
        fs::create_dir_all(to).unwrap();
        assert!(Command::new("cp").arg("-R").arg(from.join(".")).arg(to).status().unwrap().success());
    }
}

/// How a job ended.
pub struct Ending {
    status: i32,
    printed: String,
}

impl Ending {
    /// Checks its status, and that it said these things.
    #[track_caller]
    pub fn is(self, status: i32, messages: &[&str]) -> String {
        let has_all = messages.iter().all(|message| self.printed.contains(message));
        assert!(
            self.status == status && has_all,
            "status {}, wanted {status} and {messages:?}:\n{}",
            self.status,
            self.printed
        );
        self.printed
    }
}

/// A repository with a few cases, and what its workflow keeps.
pub struct Workflow {
    root: TempDir,
    pub date: &'static str,
    /// The sweeps that the shards run.
    pub sweeps: &'static str,
    /// The fault of the Mac's GPU.
    pub fault: &'static str,
}

impl Workflow {
    pub fn new(sweeps: &'static str) -> Self {
        let workflow = Self { root: TempDir::new().unwrap(), date: "20260101", sweeps, fault: "none" };
        for name in CASES {
            copy(&checkout().join("corpora/cases").join(name), &workflow.path("cases").join(name));
        }
        fs::remove_dir_all(workflow.path("cases/graphics/front_facing/back")).unwrap();
        workflow
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root.path().join(relative)
    }

    /// A part of tonight's folder, on the machine of the last job.
    pub fn tonight(&self, part: &str) -> PathBuf {
        self.path("machine").join(self.date).join(part)
    }

    pub fn artifact(&self, name: &str) -> PathBuf {
        self.path("artifacts").join(self.date).join(name)
    }

    /// Gives the next job a new machine, with these artifacts. It has the same paths as the last, as on GitHub.
    fn new_machine(&self, artifacts: &[&str]) {
        let _ = fs::remove_dir_all(self.path("machine"));
        for name in artifacts {
            copy(&self.artifact(name), &self.tonight(name));
        }
    }

    fn upload(&self, name: &str) {
        copy(&self.tonight(name), &self.artifact(name));
    }

    /// Runs commands until one fails. A Mac is this machine with a stand-in for Metal.
    pub fn run(&self, commands: &[&str], is_mac: bool, shard: &str) -> Ending {
        let mut shell = Command::new("bash");
        shell.args(["-ec", &format!("exec 2>&1\n{}", commands.join("\n"))]).current_dir(checkout());
        shell.env("AIRDIFF", env!("CARGO_BIN_EXE_airdiff")).env("AIRDIFF_CACHE", self.path("cache"));
        shell.env("NIGHTLY_DIR", self.path("machine")).env("NIGHTLY_DATE", self.date).env("NIGHTLY_SHARD", shard);
        shell.env("NIGHTLY_CASES", self.path("cases")).env("NIGHTLY_SWEEPS", self.sweeps);
        shell.env("NIGHTLY_GENERATE", "4").env("NIGHTLY_NEEDS_GOLDENS", "true");
        shell.env("NIGHTLY_DEADLINE", if self.fault == "hangs" && is_mac { "5" } else { "600" });
        if is_mac {
            shell.env("AIRDIFF_METAL_STAND_IN", env::current_exe().unwrap());
            shell.env(FAULT, self.fault).env(SICK, self.path("sick"));
        }
        let output = shell.output().unwrap();
        Ending { status: output.status.code().unwrap(), printed: String::from_utf8_lossy(&output.stdout).into_owned() }
    }

    pub fn begin(&self) -> Ending {
        self.new_machine(&[]);
        copy(&self.path("kept"), &self.path("machine"));
        let ending = self.run(&commands("begin"), false, "1/1");
        self.upload("replay");
        ending
    }

    pub fn record(&self) -> Ending {
        self.new_machine(&[]);
        let ending = self.run(&commands("goldens"), true, "1/1");
        self.upload("goldens");
        ending
    }

    pub fn shard(&self, is_mac: bool, shard: &str) -> Ending {
        self.new_machine(&["goldens", "replay"]);
        // The cube takes long, and has tests of its own.
        let commands: Vec<_> = commands("sweep").into_iter().filter(|command| !command.ends_with("cube")).collect();
        let ending = self.run(&commands, is_mac, shard);
        self.upload("runs");
        ending
    }

    pub fn report(&self) -> Ending {
        self.new_machine(&["runs"]);
        copy(&self.path("kept"), &self.path("machine"));
        let ending = self.run(&commands("report"), false, "1/1");
        copy(&self.tonight("runs"), &self.path("kept").join(self.date).join("runs"));
        ending
    }
}
