//! One worker process, as its pool sees it.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::Duration;

/// How far back from the end of a dead worker's log its last line is looked for.
const LOG_TAIL_BYTES: i64 = 400;
/// The time to open and probe a device, however short the deadline of a job is.
pub const START_DEADLINE: Duration = Duration::from_secs(120);

/// Why a worker gave no answer. It is then of no more use.
#[derive(Clone, Debug, PartialEq)]
pub enum Death {
    /// It ended. This has its exit status and the last line that it printed.
    Crash(String),
    /// It was silent for this many seconds.
    Timeout(f64),
}

/// A worker. Dropping it kills it.
pub struct Process {
    child: Child,
    stream: UnixStream,
    /// What the process has printed.
    log: File,
}

impl Process {
    /// Starts a command that opens its [`Connection`](crate::Connection).
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        let (stream, theirs) = UnixStream::pair()?;
        let log = tempfile::tempfile()?;
        command.stdin(OwnedFd::from(theirs)).stdout(log.try_clone()?).stderr(log.try_clone()?).process_group(0);
        let child = command.spawn()?;
        // The command holds the worker's end of the socket, which must close when the worker dies.
        drop(command);
        Ok(Self { child, stream, log })
    }

    /// Its process id.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Sends a request and receives its answer. A worker is silent until it has the whole answer, so a limit on each
    /// read is a limit on the job.
    pub fn exchange<T>(
        &mut self,
        deadline: Duration,
        transfer: impl FnOnce(&mut UnixStream) -> io::Result<T>,
    ) -> Result<T, Death> {
        // A socket refuses a timeout of zero.
        let limit = Some(deadline.max(Duration::from_millis(1)));
        let limited = self.stream.set_read_timeout(limit).and(self.stream.set_write_timeout(limit));
        limited.and_then(|()| transfer(&mut self.stream)).map_err(|error| match error.kind() {
            io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut => Death::Timeout(deadline.as_secs_f64()),
            _ => Death::Crash(self.cause_of_death()),
        })
    }

    /// Its exit status and the last line that it printed.
    fn cause_of_death(&mut self) -> String {
        // Killing a process that is already exiting does not change its status.
        let _ = self.child.kill();
        let status = self.child.wait().map_or_else(|error| error.to_string(), |status| status.to_string());
        let mut tail = Vec::new();
        if self.log.seek(SeekFrom::End(-LOG_TAIL_BYTES)).is_err() {
            // The log is shorter than that.
            let _ = self.log.rewind();
        }
        let _ = self.log.read_to_end(&mut tail);
        match String::from_utf8_lossy(&tail).lines().map(str::trim).rfind(|line| !line.is_empty()) {
            Some(line) => format!("{status}, after printing: {line}"),
            None => status,
        }
    }

    /// The anonymous memory that it holds. That is known on Linux alone.
    pub fn resident_bytes(&self) -> Option<u64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id())).ok()?;
        let kib = status.lines().find_map(|line| line.strip_prefix("RssAnon:"))?.split_whitespace().next()?;
        kib.parse::<u64>().ok()?.checked_mul(1024)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
