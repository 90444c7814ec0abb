//! Runs a program that may hang, die or print without end.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use sysinfo::{Pid, ProcessRefreshKind, RefreshKind, System};

/// How much of the end of a program's output is kept.
const KEPT_BYTES: u64 = 64 << 10;
/// A program that prints more is stopped before it fills the disk.
const MAX_PRINTED_BYTES: u64 = 64 << 20;
/// The longest pause between two looks at a running program.
const LONGEST_PAUSE: Duration = Duration::from_millis(50);
/// How many characters of its output say why a program failed.
const COMPLAINT_LENGTH: usize = 1000;

/// How a program ended.
#[derive(Debug)]
pub enum Ending {
    /// By itself.
    Exited {
        /// Its status or signal.
        status: ExitStatus,
        /// The end of what was captured.
        printed: String,
    },
    /// It was stopped at the deadline.
    Late,
    /// It was stopped for printing too much.
    Flooded,
}

impl Ending {
    /// Why the program did not succeed, in its own words if it has any.
    pub fn complaint(&self) -> Option<String> {
        match self {
            Self::Exited { status, .. } if status.success() => None,
            Self::Exited { status, printed } if printed.trim().is_empty() => Some(status.to_string()),
            Self::Exited { printed, .. } => Some(printed.trim().chars().take(COMPLAINT_LENGTH).collect()),
            Self::Late => Some("it missed its deadline".to_owned()),
            Self::Flooded => Some("it printed without end".to_owned()),
        }
    }
}

/// Which streams of a program are captured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Capture {
    /// Standard error. The caller has connected the other two.
    Errors,
    /// Standard output too. Standard input is empty.
    Everything,
}

/// Runs a command until it ends or the deadline passes. It stays in airdiff's process group, so Ctrl-C ends it too.
pub fn finish(command: &mut Command, capture: Capture, deadline: Duration) -> io::Result<Ending> {
    // Unlike a pipe, a file never fills up and blocks the child, and its end does not wait for the child's children.
    let mut log = tempfile::tempfile()?;
    if capture == Capture::Everything {
        command.stdin(Stdio::null()).stdout(log.try_clone()?);
    }
    let mut child = command.stderr(log.try_clone()?).spawn()?;
    let start = Instant::now();
    let ending = loop {
        if let Some(status) = child.try_wait()? {
            return Ok(Ending::Exited { status, printed: tail(&mut log)? });
        }
        if start.elapsed() > deadline {
            break Ending::Late;
        }
        if log.metadata()?.len() > MAX_PRINTED_BYTES {
            break Ending::Flooded;
        }
        // The pauses grow, so a quick program is noticed soon and a slow one costs little.
        thread::sleep(LONGEST_PAUSE.min(Duration::from_micros(500) + start.elapsed() / 32));
    };
    kill_with_descendants(&mut child)?;
    Ok(ending)
}

fn tail(log: &mut File) -> io::Result<String> {
    log.seek(SeekFrom::Start(log.metadata()?.len().saturating_sub(KEPT_BYTES)))?;
    let mut bytes = Vec::new();
    log.take(KEPT_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// What hangs is often not the command itself, but a program that its script or the translator has started.
fn kill_with_descendants(child: &mut Child) -> io::Result<()> {
    // The list is taken first, since a process gets another parent when its own dies.
    let only_processes = RefreshKind::nothing().with_processes(ProcessRefreshKind::nothing().without_tasks());
    let system = System::new_with_specifics(only_processes);
    child.kill()?;
    if let Ok(system) = system {
        let mut parents = vec![Pid::from_u32(child.id())];
        while let Some(parent) = parents.pop() {
            for process in system.processes().values().filter(|process| process.parent() == Some(parent)) {
                process.kill();
                parents.push(process.pid());
            }
        }
    }
    child.wait().map(drop)
}
