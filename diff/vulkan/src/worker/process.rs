//! One worker process, and what it has compiled.

use std::collections::BTreeSet;
use std::process::Command;
use std::time::Duration;

use airdiff_worker::wire::{receive, send};
use airdiff_worker::{Process, START_DEADLINE};

use super::wire::{self, Request};
use crate::{Config, Description, Error, Job, Output, prepare_environment};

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
    pub process: Process,
    /// How many jobs it has run.
    pub jobs: u32,
    compiled: Compiled,
}

impl Worker {
    /// Starts a process, and waits until it has opened and probed its device.
    pub fn start(mut command: Command, config: &Config) -> Result<(Self, Description), Error> {
        prepare_environment(&mut command);
        let mut process = Process::spawn(command).map_err(|error| Error::Spawn(error.to_string()))?;
        let description = process.exchange(START_DEADLINE, |stream| {
            send(stream, config)?;
            receive::<Result<Description, Error>>(stream)
        })??;
        Ok((Self { process, jobs: 0, compiled: Compiled::default() }, description))
    }

    /// Runs a job. The outer error is the worker's, which is then of no more use, and the inner one the job's.
    pub fn run(&mut self, job: &Job<'_>, deadline: Duration) -> Result<Result<Output, Error>, Error> {
        let reply = self.process.exchange(deadline, |stream| {
            Request::send(stream, job)?;
            wire::receive_reply(stream)
        })?;
        self.jobs += 1;
        self.compiled.add(job);
        Ok(reply)
    }

    pub fn has_pipelines_for(&self, job: &Job<'_>) -> bool {
        self.compiled.covers(job)
    }
}
