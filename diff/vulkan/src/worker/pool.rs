//! The pool, which gives each job a worker and replaces the workers that are worn out.

use std::process::Command;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use airdiff_worker::{Health, Idle, START_DEADLINE, Sickness};

use super::process::Worker;
use crate::{Config, Description, DeviceKind, Error, Job, Output, Runner, probe};

/// A worker is replaced after this many jobs, since drivers leak.
const MAX_JOBS: u32 = 1000;
const DEFAULT_MEMORY_LIMIT: u64 = 384 << 20;

/// A pool of worker processes on one device. It has as many as there are threads that use it at once.
pub struct Workers {
    command: Box<dyn Fn() -> Command + Send + Sync>,
    config: Config,
    deadline: Duration,
    memory_limit: u64,
    description: Description,
    idle: Idle<Worker>,
    health: Health,
}

/// How far a job got.
enum Attempt {
    /// No worker could open the device, though the first one did.
    Unstarted(Error),
    Run(Result<Output, Error>),
}

impl Workers {
    /// Starts the first worker. `command` makes a process that calls [`serve`](crate::serve), and `deadline` is the
    /// time that each job may take.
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
        Ok(Self {
            command: Box::new(command),
            config,
            deadline,
            memory_limit: DEFAULT_MEMORY_LIMIT,
            idle: Idle::with(worker),
            health: Health::new(description.listing.name.clone(), |_| ()),
            description,
        })
    }

    /// Replaces a worker that holds this many bytes, instead of 384 MiB, before it compiles anything more.
    /// It has no effect except on Linux.
    #[must_use]
    pub fn with_memory_limit(self, bytes: u64) -> Self {
        Self { memory_limit: bytes, ..self }
    }

    /// Calls a function if the device falls sick, before any job fails with [`Error::Sick`].
    #[must_use]
    pub fn on_sick(self, call: fn(&Sickness)) -> Self {
        Self { health: Health::new(self.description.listing.name.clone(), call), ..self }
    }

    /// The process id of each worker that is waiting for a job.
    pub fn idle_processes(&self) -> Vec<u32> {
        self.idle.map(|worker| worker.process.id())
    }

    /// Runs a known-good kernel and draw several times in one new worker, and fails if any of them does.
    pub fn examine(&self) -> Result<(), Error> {
        let (worker, _) = Worker::start((self.command)(), &self.config)?;
        let alone = Alone { worker: Mutex::new(worker), description: &self.description };
        (0..Health::ROUNDS).try_for_each(|_| probe::run_known_good(&alone))?;
        self.idle.put(alone.worker.into_inner().unwrap_or_else(PoisonError::into_inner));
        Ok(())
    }

    /// Whether a worker may take a job. One that is over the memory limit may if it need compile nothing: a single
    /// large pipeline can fill a worker, and a new worker would only compile it again.
    fn suits(&self, worker: &Worker, job: &Job<'_>) -> bool {
        worker.has_pipelines_for(job) || worker.process.resident_bytes().is_none_or(|bytes| bytes < self.memory_limit)
    }

    fn attempt(&self, job: &Job<'_>) -> Attempt {
        let mut worker = match self.idle.take().filter(|worker| self.suits(worker, job)) {
            Some(worker) => worker,
            None => match Worker::start((self.command)(), &self.config) {
                Ok((worker, _)) => worker,
                Err(error) => return Attempt::Unstarted(error),
            },
        };
        let reply = worker.run(job, self.deadline);
        // After a failed call the device may be lost.
        let is_usable = !matches!(reply, Err(_) | Ok(Err(Error::Call { .. })));
        if is_usable && worker.jobs < MAX_JOBS {
            self.idle.put(worker);
        }
        Attempt::Run(reply.flatten())
    }

    /// Why the device may be sick. A software driver ends with its process, so a crash or a hang leaves nothing behind.
    fn alarm(&self, attempt: &Attempt) -> Option<String> {
        let is_gpu = self.description.listing.kind != DeviceKind::Cpu;
        match attempt {
            Attempt::Unstarted(error) => Some(error.to_string()),
            Attempt::Run(Err(error)) if error.is_lost_device() => Some(error.to_string()),
            Attempt::Run(Err(error @ (Error::Crash(_) | Error::Timeout(_)))) if is_gpu => Some(error.to_string()),
            Attempt::Run(_) => None,
        }
    }
}

impl Runner for Workers {
    fn description(&self) -> &Description {
        &self.description
    }

    fn run(&self, job: &Job<'_>) -> Result<Output, Error> {
        let examine = || self.examine().err().map(|error| error.to_string());
        match self.health.watch(job.label, || self.attempt(job), |attempt| self.alarm(attempt), examine) {
            Ok(Attempt::Run(result)) => result,
            Ok(Attempt::Unstarted(error)) => Err(error),
            Err(sickness) => Err(Error::Sick(sickness.to_string())),
        }
    }
}

/// One worker, which is not replaced.
struct Alone<'a> {
    worker: Mutex<Worker>,
    description: &'a Description,
}

impl Runner for Alone<'_> {
    fn description(&self) -> &Description {
        self.description
    }

    fn run(&self, job: &Job<'_>) -> Result<Output, Error> {
        self.worker.lock().unwrap_or_else(PoisonError::into_inner).run(job, START_DEADLINE)?
    }
}
