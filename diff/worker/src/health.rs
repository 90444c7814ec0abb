//! Tells a launch that loses the device from a device that has stopped working.
//!
//! A GPU that one launch has harmed may fail any launch after it, in any process. Those failures say nothing about
//! their launches. So an alarming result starts an *examination*: no job starts, the jobs in flight end and keep their
//! results to themselves, and then known-good launches run alone. If those pass, every result counts. If not, none does.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// A device that fails launches which are known to be good.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{device} is sick, and nothing that it did since this counts: {alarm}\n\
     A known-good launch then failed too: {symptom}\n\
     In flight:\n  {}",
    in_flight.join("\n  ")
)]
pub struct Sickness {
    /// Its name.
    pub device: String,
    /// The first sign, with its launch.
    pub alarm: String,
    /// How a known-good launch failed.
    pub symptom: String,
    /// The launches that were running at the first sign.
    pub in_flight: Vec<String>,
}

/// Watches the jobs of one device.
pub struct Health {
    device: String,
    on_sick: fn(&Sickness),
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    /// The launch of each running job, by the job's number.
    running: BTreeMap<u64, String>,
    started: u64,
    is_examining: bool,
    sickness: Option<Sickness>,
}

impl Health {
    /// How many times an examination runs each known-good launch. A sick GPU has been seen to fail only every second
    /// draw, and would pass this many once in 256 times.
    pub const ROUNDS: usize = 8;

    /// A device that is well so far. If it falls sick, `on_sick` is called before any job learns of it.
    pub fn new(device: String, on_sick: fn(&Sickness)) -> Self {
        Self { device, on_sick, state: Mutex::default(), changed: Condvar::new() }
    }

    /// Runs the job of a launch, and gives its result unless the device is sick.
    ///
    /// `alarm` says what is alarming about a result, and `examine` how a known-good launch fails.
    pub fn watch<T>(
        &self,
        launch: &str,
        job: impl FnOnce() -> T,
        alarm: impl FnOnce(&T) -> Option<String>,
        examine: impl FnOnce() -> Option<String>,
    ) -> Result<T, Sickness> {
        let mut state = self.when_well(self.lock())?;
        state.started += 1;
        let running = Running { health: self, number: state.started };
        state.running.insert(running.number, launch.to_owned());
        drop(state);

        let result = job();
        let alarm = alarm(&result);

        let mut state = self.lock();
        // An examination that has begun waits for this job, and so covers it.
        let Some(alarm) = alarm.filter(|_| !state.is_examining) else {
            drop((state, running));
            return self.when_well(self.lock()).map(|_| result);
        };
        state.is_examining = true;
        let in_flight = state.running.values().cloned().collect();
        drop((state, running));

        let waited = self.changed.wait_while(self.lock(), |state| !state.running.is_empty());
        let mut state = waited.unwrap_or_else(PoisonError::into_inner);
        // The others need the lock to go on, so they still wait. They are woken first, in case `examine` panics.
        state.is_examining = false;
        self.changed.notify_all();
        if let Some(symptom) = examine() {
            let alarm = format!("{launch}: {alarm}");
            let sickness = Sickness { device: self.device.clone(), alarm, symptom, in_flight };
            (self.on_sick)(&sickness);
            state.sickness = Some(sickness);
        }
        self.when_well(state).map(|_| result)
    }

    /// Waits for the end of any examination.
    fn when_well<'a>(&self, state: MutexGuard<'a, State>) -> Result<MutexGuard<'a, State>, Sickness> {
        let state = self.changed.wait_while(state, |state| state.is_examining).unwrap_or_else(PoisonError::into_inner);
        match &state.sickness {
            Some(sickness) => Err(sickness.clone()),
            None => Ok(state),
        }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A job in flight. It ends when this is dropped, so that no examination waits for one that has panicked.
struct Running<'a> {
    health: &'a Health,
    number: u64,
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.health.lock().running.remove(&self.number);
        self.health.changed.notify_all();
    }
}
