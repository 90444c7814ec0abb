//! Makes the input for each seed, translates it, and prints it with typed pointers.

use std::ops::Range;
use std::path::Path;
use std::{fs, thread};

use airlift::abi::Profile;
use airlift::{Library, Options, Shader};
use cpu_time::ThreadTime;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::damage;
use crate::error::{Error, Result};
use crate::inputs::{self, Input};

/// The stack that Rust gives a new thread, and so what a host is likely to have.
const STACK_BYTES: usize = 2 << 20;
/// A library above this size gives only its modules, since copying all of it would be most of the work.
const WHOLE_LIBRARY_BYTES: u64 = 2 << 20;
/// How far into a whole library the damage may lie: in its header, in its first tables, or anywhere.
const LIBRARY_SPANS: [usize; 3] = [96, 4096, usize::MAX];

/// A damaged input, and how to translate it.
struct Trial {
    bytes: Vec<u8>,
    /// Which function, modulo their number.
    function: usize,
    profile: Profile,
}

impl Trial {
    fn new(inputs: &[Input], seed: u64) -> Result<Self> {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let Input { path, library } = &inputs[rng.random_range(..inputs.len())];
        let unreadable = |source| Error::Io { path: path.clone(), source };
        let damaged = |source| Error::Library { path: path.clone(), source };
        let index = rng.random_range(..library.functions().len().max(1));
        let function = match library.functions().get(index) {
            Some(function) => function,
            // The library is empty, and this gives the reader's own words for that.
            None => library.find(None).map_err(damaged)?,
        };
        // One input in five is a whole library, if that is small. Two or three are a stored module, and two its text.
        let bytes = match rng.random_range(0..5) {
            0 if fs::metadata(path).map_err(unreadable)?.len() <= WHOLE_LIBRARY_BYTES => {
                let span = LIBRARY_SPANS[rng.random_range(..LIBRARY_SPANS.len())];
                damage::bytes(fs::read(path).map_err(unreadable)?, span, rng)
            }
            0..=2 => damage::bytes(library.bytes(function).map_err(damaged)?, usize::MAX, rng),
            _ => damage::text(&library.module(function).map_err(damaged)?.to_string(), rng).into_bytes(),
        };
        let profile = inputs::profile(Profile::BUILT_IN[rng.random_range(..Profile::BUILT_IN.len())])?;
        Ok(Self { bytes, function: index, profile })
    }

    fn translate(&self) -> std::result::Result<Shader, airlift::Error> {
        let library = Library::open(&self.bytes)?;
        let function = match library.functions().nth(self.function % library.functions().len().max(1)) {
            Some(function) => function,
            // The damage has left no function, and this gives the translator's own error for that.
            None => library.only_function()?,
        };
        let mut options = Options::default();
        options.profile = self.profile.clone();
        function.translate(&options)
    }

    /// Damage may make this fail, but never panic.
    fn print_typed(&self) {
        if let Ok(module) = airlift_air::read(&self.bytes)
            && let Ok(typed) = airlift_air::typed::print(&module, None)
        {
            std::hint::black_box(typed.to_string());
        }
    }
}

/// Writes the input of one seed to a file, so that a fault can be replayed.
pub fn save(inputs: &[Input], seed: u64, path: &Path) -> Result<()> {
    let trial = Trial::new(inputs, seed)?;
    println!("profile {}, function {} modulo their number", trial.profile.name, trial.function);
    fs::write(path, trial.bytes).map_err(|source| Error::Io { path: path.into(), source })
}

/// Prints a status, the microseconds and a reason for each seed. A panic ends the process.
pub fn run(inputs: &[Input], seeds: Range<u64>) -> Result<()> {
    let work = || {
        for seed in seeds {
            let trial = Trial::new(inputs, seed)?;
            trial.print_typed();
            let start = ThreadTime::now();
            let (status, reason) = match trial.translate() {
                Ok(shader) if shader.escalations.is_empty() => ("ok", String::new()),
                Ok(shader) => ("escalation", shader.escalations.concat()),
                Err(error) => (error.kind().status(), error.to_string()),
            };
            println!("{status} {} {}", start.elapsed().as_micros(), reason.escape_debug());
        }
        Ok(())
    };
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let thread = thread.map_err(|source| Error::Io { path: "the worker".into(), source })?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
