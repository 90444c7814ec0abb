//! Runs a trial's AIR as native code, which checks the interpreter.

use airdiff_case::{Backend, Row, Verdict};
use airdiff_host::{Error, Host};

use super::left::Left;
use super::timing::timed;
use super::{Judgement, Trial};
use crate::Failure;

impl Trial<'_> {
    /// Compares every byte with the interpreter's, and then with the case's `expect`.
    pub fn on_host(&self, host: &Host) -> Row {
        let (judgement, micros) = timed(|| self.host_judgement(host));
        let mut row = self.row(Backend::Host, judgement.unwrap_or_else(Judgement::from));
        row.run_micros = Some(micros);
        row
    }

    fn host_judgement(&self, host: &Host) -> Result<Judgement, Failure> {
        // Native code has no guards, so only a launch that the interpreter finds defined may run.
        self.outcome_or_inconclusive()?;
        let buffers = host.run(&self.subject.module, &self.subject.entry, &self.case.launch, self.settings.lanes());
        let buffers = buffers.map_err(|error| match error {
            Error::Unsupported(_) | Error::BadLaunch(_) => Failure::new(Verdict::Refused, error),
            Error::Timeout => Failure::new(Verdict::Timeout, error),
            _ => Failure::new(Verdict::Crash, error),
        })?;
        self.keep(|| Left::untranslated(Backend::Host, buffers.clone()));
        let by_interp = self.confirm(|trial| trial.compare_with_interp(&buffers));
        let by_case = self.judge(&buffers);
        Ok(if by_interp.verdict.agrees() && !by_case.verdict.agrees() { by_case } else { by_interp })
    }
}
