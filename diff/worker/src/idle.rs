//! The workers that are waiting for a job.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

/// Waiting workers, each with the thread that gave it its last job.
pub struct Idle<W>(Mutex<Vec<(ThreadId, W)>>);

impl<W> Idle<W> {
    /// One worker, which waits.
    pub fn with(worker: W) -> Self {
        Self(Mutex::new(vec![(thread::current().id(), worker)]))
    }

    /// Takes one. A thread gets its own back if it can, since that has compiled the function of its last job.
    pub fn take(&self) -> Option<W> {
        let mut idle = self.lock();
        let own = idle.iter().position(|(user, _)| *user == thread::current().id());
        (!idle.is_empty()).then(|| idle.remove(own.unwrap_or(0)).1)
    }

    /// Lets a worker wait for the next job.
    pub fn put(&self, worker: W) {
        self.lock().push((thread::current().id(), worker));
    }

    /// Something about each.
    pub fn map<T>(&self, of: impl Fn(&W) -> T) -> Vec<T> {
        self.lock().iter().map(|(_, worker)| of(worker)).collect()
    }

    fn lock(&self) -> MutexGuard<'_, Vec<(ThreadId, W)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
