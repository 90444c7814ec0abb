//! One worker process, as its pool sees it.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::thread;
use std::time::Duration;

use super::wire::{self, Request};
use crate::{Config, Description, Error, Job, Output};

/// How far back from the end of a dead worker's log its last line is looked for.
const LOG_TAIL_BYTES: i64 = 400;
/// The time to open and probe a device, however short the deadline of a job is.
const START_DEADLINE: Duration = Duration::from_secs(120);

/// The compute pipelines that a worker's jobs have asked for since its module last changed.
#[derive(Default)]
struct Compiled {
    spirv: Vec<u32>,
    constants: BTreeSet<Vec<(u32, u32)>>,
}

impl Compiled {
    fn add(&mut self, job: &Job<'_>) {
        if self.spirv != job.spirv {
            *self = Self { spirv: job.spirv.into(), constants: BTreeSet::new() };
        }
        self.constants.extend(job.plan.pipelines.iter().cloned());
    }

    /// Whether a job needs no new pipeline. A draw always does, since only compute pipelines are cached.
    fn covers(&self, job: &Job<'_>) -> bool {
        job.draw.is_none() && self.spirv == job.spirv && job.plan.pipelines.iter().all(|it| self.constants.contains(it))
    }
}

pub(super) struct Worker {
    child: Child,
    stream: UnixStream,
    /// What the process has printed.
    log: File,
    /// How many jobs it has run.
    pub jobs: u32,
    compiled: Compiled,
    /// The thread that gave it its last job.
    pub user: Option<thread::ThreadId>,
}

impl Worker {
    fn spawn(mut command: Command) -> io::Result<Self> {
        let (stream, theirs) = UnixStream::pair()?;
        let log = tempfile::tempfile()?;
        command.stdin(OwnedFd::from(theirs)).stdout(log.try_clone()?).stderr(log.try_clone()?).process_group(0);
        // For a MoltenVK that is older than layer settings.
        command.env("MVK_CONFIG_FAST_MATH_ENABLED", "0");
        // Mesa's cache ignores LP_NATIVE_VECTOR_WIDTH, so lavapipe would run code made for another width.
        command.env("MESA_SHADER_CACHE_DISABLE", "true");
        let child = command.spawn()?;
        // The command holds the worker's end of the socket, which must close when the worker dies.
        drop(command);
        Ok(Self { child, stream, log, jobs: 0, compiled: Compiled::default(), user: None })
    }

    /// Starts a process, and waits until it has opened and probed its device.
    pub fn start(command: Command, config: &Config) -> Result<(Self, Description), Error> {
        let mut worker = Self::spawn(command).map_err(|error| Error::Spawn(error.to_string()))?;
        let description = worker.exchange(START_DEADLINE, |stream| {
            wire::send(stream, config)?;
            wire::receive::<Result<Description, Error>>(stream)
        })??;
        Ok((worker, description))
    }

    /// Runs a job. The outer error is the worker's, which is then of no more use, and the inner one the job's.
    pub fn run(&mut self, job: &Job<'_>, deadline: Duration) -> Result<Result<Output, Error>, Error> {
        let reply = self.exchange(deadline, |stream| {
            Request::send(stream, job)?;
            wire::receive_reply(stream)
        })?;
        self.jobs += 1;
        self.user = Some(thread::current().id());
        self.compiled.add(job);
        Ok(reply)
    }

    pub fn has_pipelines_for(&self, job: &Job<'_>) -> bool {
        self.compiled.covers(job)
    }

    pub fn process_id(&self) -> u32 {
        self.child.id()
    }

    /// Sends a request and receives its answer. A worker is silent until it has the whole answer, so a limit on each
    /// read is a limit on the job.
    fn exchange<T>(
        &mut self,
        deadline: Duration,
        transfer: impl FnOnce(&mut UnixStream) -> io::Result<T>,
    ) -> Result<T, Error> {
        // A socket refuses a timeout of zero.
        let limit = Some(deadline.max(Duration::from_millis(1)));
        let limited = self.stream.set_read_timeout(limit).and(self.stream.set_write_timeout(limit));
        limited.and_then(|()| transfer(&mut self.stream)).map_err(|error| match error.kind() {
            io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut => Error::Timeout(deadline.as_secs_f64()),
            _ => Error::Crash(self.cause_of_death()),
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

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
