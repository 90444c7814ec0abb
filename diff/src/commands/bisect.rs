//! `airdiff bisect`: drives `git bisect run` in a worktree of its own, with this program as the test.
//!
//! Both ends are tested first, to learn how the case fails. That goes into a file, and git runs `airdiff bisect --step`
//! on the file at each commit. A step builds that commit's airdiff, and lets it run the case.

use std::fs::{self, File, TryLockError};
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, process};

use airdiff::{is_fuzz_input, read_case};
use airdiff_case::{Backend, Row, Run, Verdict};
use airdiff_reports::text::plain;
use airlift_files::{Refusal, Signature, claim, claim_if, existing};
use anyhow::{Context, bail, ensure};
use serde::{Deserialize, Serialize};

use super::paths::one_case;
use crate::options::seconds;
use crate::status::Status;

/// The exit statuses that `git bisect run` takes as the verdict on a commit.
const GOOD: i32 = 0;
const BAD: i32 = 1;
const SKIP: i32 = 125;
/// What a bisection keeps in its target folder, beside the builds.
const LOCK: &str = "bisect.lock";
const TREE: &str = "bisect-tree";
const TEST: &str = "bisect-test.json";
const DRIVER: &str = "bisect-driver";

/// Find the commit at which a case began to fail
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  airdiff bisect run/findings/softmax-12-1/reduced --good v0.1.0 --bad HEAD

Run it in airlift's repository. Your checkout is not touched. A commit that does not build, or at which the case
fails in another way, is skipped. Exit status: 0 if the commit was found, otherwise 2.")]
pub struct Arguments {
    /// A case.json or its folder, or an input that cargo-fuzz saved
    case: PathBuf,
    /// A commit at which the case passes
    #[arg(long, value_name = "REV", required_unless_present = "step")]
    good: Option<String>,
    /// A later one at which it fails
    #[arg(long, value_name = "REV", default_value = "HEAD")]
    bad: String,
    /// What to run on [default: interp,vulkan]
    #[arg(long, value_name = "BACKENDS")]
    on: Option<String>,
    /// The time that a device may take to compile and run the launch [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    deadline: Option<Duration>,
    /// Run under the Khronos validation layer
    #[arg(long)]
    validation_layer: bool,
    /// Let the interpreter run data races in lockstep
    #[arg(long)]
    allow_races: bool,
    /// The Vulkan device
    #[arg(long, value_name = "N|NAME")]
    device: Option<String>,
    /// The choices to force, if not those of the case
    #[arg(long, value_name = "all|AXIS=CHOICE,...")]
    tier: Option<String>,
    /// Check out and build here; the builds are kept for the next bisection [default: target/bisect]
    #[arg(long, value_name = "DIR")]
    target_dir: Option<PathBuf>,
    /// Test the commit that is checked out, as the file in place of CASE says
    #[arg(long, hide = true)]
    step: bool,
}

impl Arguments {
    /// The options that each commit's `airdiff run` is given.
    fn run_options(&self) -> Vec<String> {
        let options = [
            self.on.as_ref().map(|backends| format!("--on={backends}")),
            self.deadline.map(|deadline| format!("--deadline={}", deadline.as_secs_f64())),
            self.validation_layer.then(|| "--validation-layer".to_owned()),
            self.allow_races.then(|| "--allow-races".to_owned()),
            self.device.as_ref().map(|device| format!("--device={device}")),
            self.tier.as_ref().map(|tier| format!("--tier={tier}")),
        ];
        options.into_iter().flatten().collect()
    }
}

/// How to test a commit.
#[derive(Serialize, Deserialize)]
struct Test {
    case: PathBuf,
    options: Vec<String>,
    target: PathBuf,
    /// How the case fails at the bad commit.
    failure: Option<Verdict>,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    if arguments.step {
        process::exit(step(&arguments.case));
    }
    let options = arguments.run_options();
    let good = arguments.good.context("--good is missing")?;
    let mut case = path::absolute(one_case(&arguments.case)?)?;
    let contents = read_case(&case)?;
    // The generator of another commit may make another function of a fuzzer's input, so each gets this one as a case.
    let scratch = tempfile::tempdir()?;
    if is_fuzz_input(&case) {
        case = contents.write(scratch.path())?;
    }
    let repository = PathBuf::from(git(Path::new("."), &["rev-parse", "--show-toplevel"])?);
    let commit = |name: &str| {
        git(&repository, &["rev-parse", "--verify", "--end-of-options", &format!("{name}^{{commit}}")])
            .with_context(|| format!("{name:?} is not a commit"))
    };
    let good = commit(&good)?;
    let bad = commit(&arguments.bad)?;
    let is_ordered = good != bad && git(&repository, &["merge-base", "--is-ancestor", &good, &bad]).is_ok();
    ensure!(is_ordered, "the good commit is not an ancestor of the bad one");

    let target = path::absolute(arguments.target_dir.unwrap_or_else(|| repository.join("target/bisect")))?;
    claim_target(&target)?;
    let tree = Worktree::add(&repository, &target, &bad)?;
    let mut test = Test { case, options, target, failure: None };

    let failure = test.verdict(&tree.path).context("at the bad commit")?;
    ensure!(!failure.agrees(), "the case passes at the bad commit");
    git(&tree.path, &["checkout", "--quiet", "--force", &good])?;
    let before = test.verdict(&tree.path).context("at the good commit")?;
    ensure!(before.agrees(), "the case does not pass at the good commit: its verdict is {before}");

    test.failure = Some(failure);
    say!("The first bad commit is {}", plain(&bisect(&tree.path, &test, &good, &bad)?));
    Ok(Status::Clean)
}

/// Lets git search between two commits, and gives the hash and the subject of the first bad one.
fn bisect(tree: &Path, test: &Test, good: &str, bad: &str) -> anyhow::Result<String> {
    let file = test.target.join(TEST);
    airlift_files::write(&file, &serde_json::to_vec(&test)?)?;
    // A build in the user's checkout may replace this program meanwhile.
    let program = test.target.join(DRIVER);
    fs::copy(env::current_exe()?, &program)?;
    git(tree, &["bisect", "start", bad, good, "--"])?;
    let mut bisect = Command::new("git");
    bisect.args(["bisect", "run"]).arg(program).args(["bisect", "--step"]).arg(file);
    bisect.current_dir(tree).stdout(Stdio::null()).status()?;

    // The references that git leaves tell the outcome, whatever its version prints.
    let culprit = git(tree, &["rev-parse", "refs/bisect/bad"])?;
    let suspects = git(tree, &["log", "--format=%H %s", &culprit, "--not", "--glob=refs/bisect/good-*"])?;
    if suspects.lines().count() != 1 {
        let suspects: Vec<_> = suspects.lines().map(plain).collect();
        bail!("commits were skipped, so it is one of these:\n{}", suspects.join("\n"));
    }
    Ok(suspects)
}

/// Claims what a bisection replaces or removes in its target folder.
fn claim_target(target: &Path) -> Result<(), Refusal> {
    let [lock, tree, test, driver] = [LOCK, TREE, TEST, DRIVER].map(|name| target.join(name));
    let test_keys = Signature::Keys(&["case", "options", "target", "failure"]);
    // The lock is always empty, and an empty file is never in the way.
    claim_if(&lock, || false)?;
    claim(&test, test_keys)?;
    // The copy of this program is known by the test beside it.
    claim_if(&driver, || test_keys.matches(&test))?;
    let is_left_over = lock.exists() && Signature::Text("/worktrees/bisect-tree").matches(&tree.join(".git"));
    if is_left_over || existing(&tree, |_| true)?.is_empty() { Ok(()) } else { Err(Refusal::Foreign(tree)) }
}

/// Tests the commit that is checked out, and gives the exit status for git.
fn step(file: &Path) -> i32 {
    try_step(file).unwrap_or_else(|error| {
        eprintln!("  skipped: {error:#}");
        SKIP
    })
}

fn try_step(file: &Path) -> anyhow::Result<i32> {
    let test: Test = serde_json::from_slice(&fs::read(file)?)?;
    Ok(match test.verdict(Path::new("."))? {
        verdict if verdict.agrees() => GOOD,
        verdict if Some(verdict) == test.failure => BAD,
        _ => SKIP,
    })
}

impl Test {
    /// The program of the commit that is checked out. It is kept, since other findings are often bisected over the
    /// same commits.
    fn build(&self, tree: &Path) -> anyhow::Result<PathBuf> {
        let program = self.target.join(format!("airdiff-{}", git(tree, &["rev-parse", "HEAD"])?));
        if !program.is_file() {
            let mut build = Command::new("cargo");
            build.args(["build", "--quiet", "--bin", "airdiff", "--target-dir"]).arg(&self.target);
            output(build.current_dir(tree)).context("it does not build")?;
            // An interrupted copy must not pass for a program next time.
            let partial = program.with_extension("partial");
            fs::copy(self.target.join("debug/airdiff"), &partial)?;
            fs::rename(partial, &program)?;
        }
        Ok(program)
    }

    /// Builds the commit that is checked out, and gives its worst verdict for the case.
    fn verdict(&self, tree: &Path) -> anyhow::Result<Verdict> {
        eprintln!("{}", plain(&git(tree, &["log", "-1", "--format=%h %s"])?));
        let mut run = Command::new(self.build(tree)?);
        let out = tempfile::tempdir()?;
        let ran = run.arg("run").arg(&self.case).args(&self.options).arg("--out").arg(out.path()).output()?;
        let rows = Run::read(out.path()).map(|run| run.rows).unwrap_or_default();
        // Beside another backend, the interpreter only judges.
        let is_alone = rows.iter().all(|row| row.backend == Backend::Interp);
        let counts = |row: &&Row| is_alone || row.backend != Backend::Interp || row.verdict.is_finding();
        // A finding is worse than a result that was not checked, and that is worse than an agreement.
        let severity = |verdict: &Verdict| (verdict.is_finding(), !verdict.agrees());
        let verdict = match rows.iter().filter(counts).map(|row| row.verdict).max_by_key(severity) {
            Some(verdict) => verdict,
            // A signal ended it before it had written a row.
            None if ran.status.code().is_none() => Verdict::Crash,
            None => bail!("it cannot run the case: {}", String::from_utf8_lossy(&ran.stderr).trim()),
        };
        eprintln!("  {verdict}");
        Ok(verdict)
    }
}

/// A checkout that has its own state of bisection, and is removed with it.
struct Worktree<'a> {
    repository: &'a Path,
    path: PathBuf,
    _lock: File,
}

impl<'a> Worktree<'a> {
    /// Its path is always the same, so that the compiler's caches hold.
    fn add(repository: &'a Path, target: &Path, commit: &str) -> anyhow::Result<Self> {
        let lock = fs::create_dir_all(target).and_then(|()| File::create(target.join(LOCK)));
        let lock = lock.with_context(|| target.display().to_string())?;
        let is_taken = matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
        ensure!(!is_taken, "another bisection is using {}; wait, or give another --target-dir", target.display());
        let tree = Self { repository, path: target.join(TREE), _lock: lock };
        // One that was interrupted leaves its worktree, perhaps from a clone that is gone.
        tree.remove();
        let mut add = Command::new("git");
        add.args(["worktree", "add", "--force", "--detach"]).arg(&tree.path).arg(commit);
        output(add.current_dir(repository))?;
        Ok(tree)
    }

    /// Either step fails if there is nothing to remove, which is no error.
    fn remove(&self) {
        let _ = Command::new("git")
            .args(["worktree", "remove", "--force"])
            .arg(&self.path)
            .current_dir(self.repository)
            .output();
        let _ = fs::remove_dir_all(&self.path);
    }
}

impl Drop for Worktree<'_> {
    fn drop(&mut self) {
        self.remove();
    }
}

fn git(folder: &Path, arguments: &[&str]) -> anyhow::Result<String> {
    output(Command::new("git").args(arguments).current_dir(folder))
}

/// What a command prints, or as an error what it complains of.
fn output(command: &mut Command) -> anyhow::Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot start {program}"))?;
    ensure!(output.status.success(), "{program}: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
