//! Runs jobs in long-lived processes, so that a driver that crashes, hangs or leaks costs one result.
//!
//! A worker's standard input is a socket that carries both directions, since drivers print to standard
//! output. It has a process group of its own, so that Ctrl-C is never mistaken for a crash, and it exits when
//! the socket closes, even in the middle of a job.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{self, Child, Command};
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;
use std::time::Duration;

use crate::wire::{self, Request};
use crate::{Config, Description, Device, Error, Job, Output, Runner};

/// A worker is replaced after this many jobs, since drivers leak.
const MAX_JOBS: u32 = 1000;
/// How far back from the end of a dead worker's log its last line is looked for.
const LOG_TAIL_BYTES: i64 = 400;
const DEFAULT_MEMORY_LIMIT: u64 = 384 << 20;
/// The time to open and probe a device, however short the deadline of a job is.
const START_DEADLINE: Duration = Duration::from_secs(120);

/// A pool of worker processes on one device. It has as many as there are threads that use it at once.
pub struct Workers {
    command: Box<dyn Fn() -> Command + Send + Sync>,
    config: Config,
    deadline: Duration,
    memory_limit: u64,
    description: Description,
    idle: Mutex<Vec<Worker>>,
}

impl Workers {
    /// Starts the first worker. `command` makes a process that calls [`serve`], and `deadline` is the time
    /// that each job may take.
    pub fn start(
        command: impl Fn() -> Command + Send + Sync + 'static,
        config: &Config,
        deadline: Duration,
    ) -> Result<Self, Error> {
        let mut config = config.clone();
        let (worker, description) = match Worker::start(command(), &config) {
            // Lavapipe with 16 lanes dies on any fragment shader, and still runs kernels.
            Err(Error::Crash(_)) => {
                config.broken_fragments = true;
                Worker::start(command(), &config)?
            }
            started => started?,
        };
        // Later workers must open the very same device.
        config.device = Some(description.listing.index.to_string());
        let idle = Mutex::new(vec![worker]);
        Ok(Self { command: Box::new(command), config, deadline, memory_limit: DEFAULT_MEMORY_LIMIT, description, idle })
    }

    /// Replaces a worker that holds this many bytes, instead of 384 MiB, before it compiles anything more.
    /// It has no effect except on Linux.
    #[must_use]
    pub fn with_memory_limit(self, bytes: u64) -> Self {
        Self { memory_limit: bytes, ..self }
    }

    /// One large pipeline can fill a worker, and a new worker would only compile it again.
    fn suits(&self, worker: &Worker, job: &Job<'_>) -> bool {
        worker.compiled.covers(job) || worker.resident_bytes().is_none_or(|bytes| bytes < self.memory_limit)
    }

    /// A thread gets its own worker back if it can, since that has the pipelines of its last job.
    fn take_idle(&self) -> Option<Worker> {
        let mut idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        if idle.is_empty() {
            return None;
        }
        let own = idle.iter().position(|worker| worker.user == Some(thread::current().id()));
        Some(idle.remove(own.unwrap_or(0)))
    }

    /// The process id of each worker that is waiting for a job.
    pub fn idle_processes(&self) -> Vec<u32> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).iter().map(|worker| worker.child.id()).collect()
    }
}

impl Runner for Workers {
    fn description(&self) -> &Description {
        &self.description
    }

    fn run(&self, job: &Job<'_>) -> Result<Output, Error> {
        let mut worker = match self.take_idle().filter(|worker| self.suits(worker, job)) {
            Some(worker) => worker,
            None => {
                let (worker, _) = Worker::start((self.command)(), &self.config)?;
                worker
            }
        };
        let reply = worker.exchange(self.deadline, |stream| {
            Request::send(stream, job)?;
            wire::receive_reply(stream)
        })?;
        worker.jobs += 1;
        worker.user = Some(thread::current().id());
        worker.compiled.add(job);
        // After a failed call the device may be lost.
        let is_usable = !matches!(reply, Err(Error::Call { .. }));
        if is_usable && worker.jobs < MAX_JOBS {
            self.idle.lock().unwrap_or_else(PoisonError::into_inner).push(worker);
        }
        reply
    }
}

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

    /// A draw always makes its pipeline anew.
    fn covers(&self, job: &Job<'_>) -> bool {
        job.draw.is_none() && self.spirv == job.spirv && job.plan.pipelines.iter().all(|it| self.constants.contains(it))
    }
}

struct Worker {
    child: Child,
    stream: UnixStream,
    /// What the process has printed.
    log: File,
    jobs: u32,
    compiled: Compiled,
    /// The thread that gave it its last job.
    user: Option<thread::ThreadId>,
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
    fn start(command: Command, config: &Config) -> Result<(Self, Description), Error> {
        let mut worker = Self::spawn(command).map_err(|error| Error::Spawn(error.to_string()))?;
        let description = worker.exchange(START_DEADLINE, |stream| {
            wire::send(stream, config)?;
            wire::receive::<Result<Description, Error>>(stream)
        })??;
        Ok((worker, description))
    }

    /// A worker is silent until it has its whole answer, so a limit on each read is a limit on the job.
    fn exchange<T>(
        &mut self,
        deadline: Duration,
        talk: impl FnOnce(&mut UnixStream) -> io::Result<T>,
    ) -> Result<T, Error> {
        // A socket refuses a timeout of zero.
        let limit = Some(deadline.max(Duration::from_millis(1)));
        let limited = self.stream.set_read_timeout(limit).and(self.stream.set_write_timeout(limit));
        limited.and_then(|()| talk(&mut self.stream)).map_err(|error| match error.kind() {
            io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut => Error::Timeout(deadline.as_secs_f64()),
            _ => Error::Crash(self.cause_of_death()),
        })
    }

    /// Its exit status and last words. Killing a process that is already exiting does not change the status.
    fn cause_of_death(&mut self) -> String {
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

    /// Known on Linux alone.
    fn resident_bytes(&self) -> Option<u64> {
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

/// The whole life of a worker process that [`Workers`] started. It returns only if it cannot talk to its pool.
pub fn serve() -> io::Result<()> {
    let mut stream = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let device = Device::open(&wire::receive(&mut stream)?);
    // What the loader printed while it looked for drivers explains no later crash.
    let _ = clear_log();
    wire::send(&mut stream, &device.as_ref().map(Runner::description))?;
    let device = device.map_err(io::Error::other)?;

    // A thread of its own reads the socket, so that it sees the pool hang up even while the driver hangs.
    let (sender, requests) = mpsc::channel();
    let mut incoming = stream.try_clone()?;
    thread::spawn(move || {
        while Request::receive(&mut incoming).is_ok_and(|request| sender.send(request).is_ok()) {}
        process::exit(0)
    });
    for request in requests {
        wire::send_reply(&mut stream, &device.run(&request.job()))?;
    }
    Ok(())
}

/// Empties the file that a worker's standard error goes to.
fn clear_log() -> io::Result<()> {
    let mut log = File::from(io::stderr().as_fd().try_clone_to_owned()?);
    log.set_len(0)?;
    log.rewind()
}
