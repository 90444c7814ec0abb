//! Makes the input for each seed, and translates it.

use std::ops::Range;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, thread};

use airlift::abi::Profile;
use airlift::{Library, Options, Shader};

use super::damage;
use crate::dice::Dice;
use crate::inputs::Input;
use crate::{Error, Result};

const STACK_BYTES: usize = 2 << 20;
/// A library above this size gives only its modules, since copying all of it would be most of the work.
const WHOLE_LIBRARY_BYTES: u64 = 2 << 20;

/// A damaged input, and how to translate it.
struct Trial {
    bytes: Vec<u8>,
    /// Which function, modulo their number.
    function: usize,
    profile: &'static str,
}

impl Trial {
    fn new(inputs: &[Input], seed: u64) -> Result<Self> {
        let dice = &mut Dice(seed);
        let Input { path, library } = &inputs[dice.below(inputs.len())];
        let unreadable = |source| Error::Io { path: path.clone(), source };
        let damaged = |source| Error::Library { path: path.clone(), source };
        let index = dice.below(library.functions().len());
        let function = library.functions().get(index).map_or_else(|| library.find(None), Ok).map_err(damaged)?;
        let (mut bytes, span) = match dice.below(5) {
            0 if fs::metadata(path).map_err(unreadable)?.len() <= WHOLE_LIBRARY_BYTES => {
                (fs::read(path).map_err(unreadable)?, [96, 4096, usize::MAX][dice.below(3)])
            }
            0..=2 => (library.bytes(function).map_err(damaged)?, usize::MAX),
            _ => (damage::text(&library.module(function).map_err(damaged)?.to_string(), dice).into_bytes(), 0),
        };
        if span > 0 {
            damage::bytes(&mut bytes, span, dice);
        }
        Ok(Self { bytes, function: index, profile: Profile::BUILT_IN[dice.below(Profile::BUILT_IN.len())] })
    }

    fn translate(&self) -> std::result::Result<Shader, airlift::Error> {
        let library = Library::open(&self.bytes)?;
        let function = library.functions().nth(self.function % library.functions().len().max(1));
        let mut options = Options::default();
        options.profile = Profile::named(self.profile).unwrap_or_default();
        function.map_or_else(|| library.only_function(), Ok)?.translate(&options)
    }
}

pub fn save(inputs: &[Input], seed: u64, path: &Path) -> Result<()> {
    let trial = Trial::new(inputs, seed)?;
    println!("profile {}, function {} modulo their number", trial.profile, trial.function);
    fs::write(path, trial.bytes).map_err(|source| Error::Io { path: path.into(), source })
}

/// Prints a status, the microseconds and a reason for each seed. A panic ends the process.
pub fn run(inputs: &[Input], seeds: Range<u64>) -> Result<()> {
    let work = || {
        let clock = Instant::now();
        for seed in seeds {
            let (trial, start) = (Trial::new(inputs, seed)?, cpu_time(clock));
            let (status, reason) = match trial.translate() {
                Ok(shader) if shader.escalations.is_empty() => ("ok", String::new()),
                Ok(shader) => ("escalation", shader.escalations.concat()),
                Err(error) => (error.kind().status(), error.to_string()),
            };
            println!("{status} {} {}", (cpu_time(clock) - start).as_micros(), reason.escape_debug());
        }
        Ok(())
    };
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let thread = thread.map_err(|source| Error::Io { path: "the worker".into(), source })?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// The time that this thread has run, where Linux says; elsewhere, the time on the clock.
fn cpu_time(clock: Instant) -> Duration {
    let statistics = fs::read_to_string("/proc/thread-self/schedstat").unwrap_or_default();
    let nanoseconds = statistics.split(' ').next().and_then(|field| field.parse().ok());
    nanoseconds.map_or_else(|| clock.elapsed(), Duration::from_nanos)
}
