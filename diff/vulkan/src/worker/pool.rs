//! The pool, which gives each job a worker and replaces the workers that are worn out.

use std::process::Command;
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use super::process::Worker;
use crate::{Config, Description, Error, Job, Output, Runner};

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
    idle: Mutex<Vec<Worker>>,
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
        let idle = Mutex::new(vec![worker]);
        Ok(Self { command: Box::new(command), config, deadline, memory_limit: DEFAULT_MEMORY_LIMIT, description, idle })
    }

    /// Replaces a worker that holds this many bytes, instead of 384 MiB, before it compiles anything more.
    /// It has no effect except on Linux.
    #[must_use]
    pub fn with_memory_limit(self, bytes: u64) -> Self {
        Self { memory_limit: bytes, ..self }
    }

    /// Whether a worker may take a job. One that is over the memory limit may if it need compile nothing: a single
    /// large pipeline can fill a worker, and a new worker would only compile it again.
    fn suits(&self, worker: &Worker, job: &Job<'_>) -> bool {
        worker.has_pipelines_for(job) || worker.resident_bytes().is_none_or(|bytes| bytes < self.memory_limit)
    }

    /// Takes a waiting worker. A thread gets its own back if it can, since that has the pipelines of its last job.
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
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).iter().map(Worker::process_id).collect()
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
        let reply = worker.run(job, self.deadline)?;
        // After a failed call the device may be lost.
        let is_usable = !matches!(reply, Err(Error::Call { .. }));
        if is_usable && worker.jobs < MAX_JOBS {
            self.idle.lock().unwrap_or_else(PoisonError::into_inner).push(worker);
        }
        reply
    }
}
