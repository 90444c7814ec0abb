//! A function that [variants](airdiff_vary) are made of, and the check of one variant.

use airdiff_case::{Backend, Case, Grid, Launch, ModuleSource, Row, Verdict};
use airdiff_vary::{Error, Plan, Variant};
use airlift_air::ErrorKind;

use crate::backends::Checked;
use crate::trial::{Ancestry, Outcomes};
use crate::{Backends, Failure, Settings, Subject, Trial};

/// A function with its launches. The interpreter runs each launch once, however many variants are held to it.
#[derive(Debug)]
pub struct Original {
    subject: Subject,
    settings: Settings,
    /// The launches, or why there is none.
    launches: Result<Vec<(Case, Outcomes)>, Failure>,
    keeps_launches: bool,
}

impl Original {
    /// Without a launch, variants are only translated.
    pub fn new(subject: Subject, launches: Result<Vec<Launch>, Failure>, settings: Settings) -> Self {
        let with_outcomes = |launch| (bare_case(launch), Outcomes::default());
        let launches = launches.map(|launches| launches.into_iter().map(with_outcomes).collect());
        Self { subject, settings, launches, keeps_launches: false }
    }

    /// The function of a case, with the case's launch and the settings that it replays under.
    pub fn of_case(subject: Subject, mut case: Case, settings: &Settings) -> Result<Self, crate::Error> {
        // A tier that applies to the function need not apply to its variants.
        case.replay.tier = None;
        let settings = settings.or_replay(&case)?;
        Ok(Self::new(subject, Ok(vec![case.launch]), settings))
    }

    /// Whether the first row of each variant comes with its launch, as a case.
    pub(crate) fn keeping_launches(self, keeps_launches: bool) -> Self {
        Self { keeps_launches, ..self }
    }

    /// The function's name.
    pub(crate) fn name(&self) -> &str {
        &self.subject.name
    }

    /// Why it has no launch, if it has none.
    pub(crate) fn why_no_launch(&self) -> Option<&Failure> {
        self.launches.as_ref().err()
    }

    /// The name of the variant that an input makes of a function. The first eight bytes of an input are its seed.
    pub fn variant_name(function: &str, input: &[u8]) -> String {
        let seed = input.iter().take(8).rev().fold(0, |seed, &byte| seed << 8 | u64::from(byte));
        format!("{function}_variant_{seed:016x}")
    }

    /// Makes the variant that `input` stands for, and checks it on one launch. Successive `turn`s take the launches in
    /// turn.
    pub fn check_variant(&self, plan: Plan<'_>, input: &[u8], turn: u64, backends: &Backends) -> Vec<Checked> {
        let name = Self::variant_name(&self.subject.name, input);
        let mut steps = Vec::new();
        let vary = || Variant::new(&self.subject.module, &self.subject.entry, &name, plan, input, &mut steps);
        let mut results = match Failure::catch("the varier", vary) {
            Ok(Ok(variant)) => self.check(&Subject::new(variant.module, variant.entry), turn, backends),
            Ok(Err(error)) => self.unmade(&name, error, turn, backends),
            Err(panic) => without_variant(&name, &panic, None, backends),
        };
        for Checked { row, finding, .. } in &mut results {
            row.steps.clone_from(&steps);
            if let Some(Case { module: ModuleSource::Text(text), .. }) = finding {
                *text = format!("; A variant of {:?}, made by: {}\n{text}", self.subject.name, steps.join("; "));
            }
        }
        results
    }

    /// Checks a function that should compute what the original does.
    pub fn check(&self, variant: &Subject, turn: u64, backends: &Backends) -> Vec<Checked> {
        let (number, case, outcomes) = match self.launch(turn) {
            Ok(launch) => launch,
            Err(why) => {
                // A trial needs some launch, though this one is not run.
                let case = bare_case(Launch::new(Grid::Threadgroups([1; 3]), [1; 3]));
                return backends.check_unlaunched(&Trial::new(variant, &case, &self.settings), &why);
            }
        };
        let original = Trial::new(&self.subject, case, &self.settings).sharing(outcomes);
        let ancestry = Ancestry::new(&original);
        let trial = Trial::new(variant, case, &self.settings).descended_from(&ancestry);

        let mut results = match original.outcome() {
            Ok(_) => check_equivalent(&trial, backends),
            Err(why) => backends.check_unlaunched(&trial, &why),
        };
        for checked in &mut results {
            checked.row.launch = number;
        }
        if self.keeps_launches
            && let Some(first) = results.first_mut()
        {
            first.launch = Some(trial.finding(&first.row));
        }
        results
    }

    fn launch(&self, turn: u64) -> Result<(u32, &Case, &Outcomes), Failure> {
        let launches = self.launches.as_ref().map_err(Failure::clone)?;
        let number = turn.checked_rem(launches.len() as u64);
        let number = number.ok_or_else(|| Failure::new(Verdict::Inconclusive, "there is no launch"))?;
        let (case, outcomes) = &launches[number as usize];
        Ok((number as u32, case, outcomes))
    }

    /// The rows of a variant that could not be made or read.
    fn unmade(&self, name: &str, error: Error, turn: u64, backends: &Backends) -> Vec<Checked> {
        match error {
            // Either the varier has made a module that is not valid, or the reader rejects one that is.
            Error::Unreadable { error, text } if error.kind() == ErrorKind::Invalid => {
                let launch = self.launch(turn).map(|(_, case, _)| case.launch.clone()).ok();
                let case = launch.map(|launch| Case::new(ModuleSource::Text(text), name, launch));
                let failure = Failure::new(Verdict::Invalid, format_args!("the variant cannot be read: {error}"));
                without_variant(name, &failure, case, backends)
            }
            Error::Unreadable { error, .. } => {
                without_variant(name, &Failure::new(Verdict::Refused, error), None, backends)
            }
            // A failure of `opt` says nothing about this project.
            error => without_variant(name, &Failure::new(Verdict::Inconclusive, error), None, backends),
        }
    }
}

/// A case for a trial, which takes the module and the function from its subject.
pub(crate) fn bare_case(launch: Launch) -> Case {
    Case::new(ModuleSource::Text(String::new()), "", launch)
}

/// The rows of a variant whose original has an outcome. The interpreter's says whether the two are equivalent.
fn check_equivalent(trial: &Trial<'_>, backends: &Backends) -> Vec<Checked> {
    let mut results = backends.check_with_findings(trial);
    results.retain(|checked| checked.row.backend != Backend::Interp);
    let row = trial.equivalence();
    let finding = row.verdict.is_finding().then(|| trial.inequivalent_case(&row));
    if backends.interp || finding.is_some() {
        results.insert(0, Checked { row, finding, launch: None });
    }
    results
}

/// A finding goes in the interpreter's row, whether or not that was asked for, since no other backend is to blame.
fn without_variant(name: &str, failure: &Failure, case: Option<Case>, backends: &Backends) -> Vec<Checked> {
    let checked = |backend, verdict, finding| {
        let mut row = Row::new(name, backend, verdict);
        row.reason = Some(failure.reason.clone());
        Checked { row, finding, launch: None }
    };
    if !failure.verdict.is_finding() {
        return backends.list().into_iter().map(|backend| checked(backend, failure.verdict, None)).collect();
    }
    let others = backends.list().into_iter().filter(|&backend| backend != Backend::Interp);
    let others = others.map(|backend| checked(backend, Verdict::Inconclusive, None));
    [checked(Backend::Interp, failure.verdict, case)].into_iter().chain(others).collect()
}
