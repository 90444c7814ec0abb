//! The pool, which gives each launch a worker.

use std::path::PathBuf;
use std::process::Command;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use airdiff_case::Launch;
use airdiff_case::gpu_name::marked;
use airdiff_worker::wire::{Surfaces, receive};
use airdiff_worker::{Health, Idle, Process, START_DEADLINE, Sickness};

use super::wire::{Request, receive_reply};
use crate::{Error, Function, Gpu, Identity};

/// What a worker runs. Either calls [`serve`](crate::serve).
pub enum Program {
    /// One that opens this Mac's GPU.
    Metal(Box<dyn Fn() -> Command + Send + Sync>),
    /// One that takes Metal's place. Whatever it calls itself, it is known as a stand-in.
    StandIn(PathBuf),
}

impl Program {
    fn start(&self) -> Result<(Process, Identity), Error> {
        let command = match self {
            Self::Metal(command) => command(),
            Self::StandIn(path) => Command::new(path),
        };
        let mut process = Process::spawn(command).map_err(|error| Error::Spawn(error.to_string()))?;
        let mut identity = process.exchange(START_DEADLINE, receive::<Result<Identity, Error>>)??;
        identity.device = marked(identity.device);
        if matches!(self, Self::StandIn(_)) {
            identity.is_stand_in = true;
            identity.device = format!("a stand-in for {}", identity.device);
        }
        Ok((process, identity))
    }
}

/// Runs launches that are known to be good, and says how one fails.
type Examination = fn(&dyn Gpu) -> Option<String>;

/// A pool of worker processes. It has as many as there are threads that use it at once.
pub struct Workers {
    program: Program,
    deadline: Duration,
    identity: Identity,
    idle: Idle<Process>,
    health: Health,
    examination: Examination,
}

impl Workers {
    /// Starts the first worker. `deadline` is the time to compile and run one launch.
    ///
    /// After a launch has failed on the GPU, `examination` gets a new worker. If it finds a fault, `on_sick` is called,
    /// and each launch from then on fails with [`Error::Sick`].
    pub fn start(
        program: Program,
        deadline: Duration,
        examination: Examination,
        on_sick: fn(&Sickness),
    ) -> Result<Self, Error> {
        let (process, identity) = program.start()?;
        let health = Health::new(identity.device.clone(), on_sick);
        Ok(Self { program, deadline, identity, idle: Idle::with(process), health, examination })
    }

    fn attempt(&self, function: &Function<'_>, launch: &Launch) -> Result<Surfaces, Error> {
        let mut process = match self.idle.take() {
            Some(process) => process,
            None => self.program.start().map_err(|error| Error::Spawn(error.to_string()))?.0,
        };
        let result = run(&mut process, self.deadline, function, launch);
        if alarm(&result).is_none() {
            self.idle.put(process);
        }
        result
    }

    /// Runs the examination several times in one new worker, and says how it fails.
    pub fn examine(&self) -> Option<String> {
        let alone = match self.program.start() {
            Ok((process, identity)) => Alone { process: Mutex::new(process), identity },
            Err(error) => return Some(error.to_string()),
        };
        (0..Health::ROUNDS).find_map(|_| (self.examination)(&alone))
    }
}

impl Gpu for Workers {
    fn identity(&self) -> &Identity {
        &self.identity
    }

    fn run(&self, function: &Function<'_>, launch: &Launch) -> Result<Surfaces, Error> {
        let watched = self.health.watch(&function.label, || self.attempt(function, launch), alarm, || self.examine());
        watched.map_err(|sickness| Error::Sick(sickness.to_string()))?
    }
}

fn run(process: &mut Process, deadline: Duration, function: &Function<'_>, launch: &Launch) -> Result<Surfaces, Error> {
    process.exchange(deadline, |stream| {
        Request::send(stream, function, launch)?;
        receive_reply(stream)
    })?
}

/// Why the worker is of no more use, and the GPU may be sick.
fn alarm(result: &Result<Surfaces, Error>) -> Option<String> {
    let error = result.as_ref().err()?;
    matches!(error, Error::Fault(_) | Error::Spawn(_) | Error::Crash(_) | Error::Timeout(_)).then(|| error.to_string())
}

/// One worker, which is not replaced.
struct Alone {
    process: Mutex<Process>,
    identity: Identity,
}

impl Gpu for Alone {
    fn identity(&self) -> &Identity {
        &self.identity
    }

    fn run(&self, function: &Function<'_>, launch: &Launch) -> Result<Surfaces, Error> {
        run(&mut self.process.lock().unwrap_or_else(PoisonError::into_inner), START_DEADLINE, function, launch)
    }
}
