//! Finds the pass, tier or device that a failure comes from.

use std::collections::BTreeMap;

use airdiff_case::{Case, Row, Verdict};
use airdiff_interp::{Agreement, Program, Stop};
use airdiff_reports::Cause;
use airdiff_vulkan::Runner;
use airlift::ErrorKind;
use airlift_abi::{Calls, Flow, Memory, Pointers, Simd, TierChoice};
use airlift_air::ir::Module;
use airlift_air::verify;

use super::reproducer::Reproducer;
use super::symptom::Symptom;
use crate::{Failure, Subject, Trial};

/// Stands for a pass that panics or gives up, and so never reports its name.
const SOME_PASS: &str = "simplify";

impl Reproducer<'_> {
    /// The cause of the failure, and the results on other tiers and devices.
    pub(super) fn blame(&self, subject: &Subject, case: &Case) -> (Cause, Vec<airdiff_reports::Trial>) {
        let trial = Trial::new(subject, case, &self.settings);
        let failing = trial.on_vulkan(self.devices.main, self.forced);
        let mut rows = vec![failing.clone()];
        let mut cause = self.faulty_pass(&trial, subject, case).map(|name| Cause::Pass { name: name.to_owned() });

        for &other in self.devices.others {
            let row = trial.on_vulkan(other, self.forced);
            if row.verdict.agrees() && row.tier == failing.tier {
                cause.get_or_insert(Cause::Device { name: failing.device.clone().unwrap_or_default() });
            }
            rows.push(row);
        }
        if cause.is_none() && failing.verdict != Verdict::Timeout {
            let first = rows.len();
            rows.extend(self.on_other_tiers(&trial, self.devices.main, &failing));
            cause = self.faulty_axis(&failing, &rows[first..]);
        }
        let listed = |row: Row| airdiff_reports::Trial {
            device: row.device.unwrap_or_default(),
            tier: row.tier,
            verdict: row.verdict,
        };
        (cause.unwrap_or(Cause::Lowering), rows.into_iter().map(listed).collect())
    }

    /// The first pass after which the module does not verify, or the interpreter computes something else.
    pub(super) fn faulty_pass(&self, trial: &Trial<'_>, subject: &Subject, case: &Case) -> Option<&'static str> {
        let options = self.settings.options(self.devices.main.description(), &case.launch, self.forced);
        let mut steps: Vec<(&'static str, Module)> = Vec::new();
        let ended = Failure::catch("a pass", || {
            let mut observe = |name, module: &Module| steps.push((name, module.clone()));
            airlift::observe_passes(subject.module.clone(), &subject.entry, &options, &mut observe)
        });
        let is_sound = |module: &Module| {
            if verify::module(module).is_err() {
                return Some(false);
            }
            let reference = trial.outcome().ok().filter(|_| self.symptom.verdict != Verdict::Invalid)?;
            let settings = airdiff_interp::Settings {
                fuel: reference.usage().instructions.saturating_mul(16).saturating_add(1 << 20),
                allow_races: self.settings.allow_races,
                simd_width: self.settings.lanes(),
                ..Default::default()
            };
            let run = || Program::new(module, &subject.entry)?.run(&case.launch, &settings);
            match Failure::catch("the interpreter", run).ok()? {
                Ok(outcome) => Some(!matches!(reference.compare_outcome(&outcome).agreement, Agreement::Mismatch(_))),
                Err(Stop::Undefined(_) | Stop::OutOfFuel) => Some(false),
                Err(_) => None,
            }
        };
        let gave_up = ended.map_or(true, |result| result.is_err_and(|error| error.kind() == ErrorKind::Internal));
        // If the last module is sound, whatever went wrong before it is not why the device fails.
        if !gave_up && is_sound(&steps.last()?.1) == Some(true) {
            return None;
        }
        let first = steps.iter().find(|(_, module)| is_sound(module) == Some(false));
        first.map(|step| step.0).or(gave_up.then_some(SOME_PASS))
    }

    /// Runs each change of one axis that applies.
    fn on_other_tiers(&self, trial: &Trial<'_>, runner: &dyn Runner, failing: &Row) -> Vec<Row> {
        let with = |change: &dyn Fn(&mut TierChoice)| {
            let mut forced = self.forced;
            change(&mut forced);
            forced
        };
        let calls = Calls::ALL.iter().map(|&it| ("calls", it.name(), with(&|tier| tier.calls = Some(it))));
        let memory = Memory::ALL.iter().map(|&it| ("memory", it.name(), with(&|tier| tier.memory = Some(it))));
        let flow = Flow::ALL.iter().map(|&it| ("flow", it.name(), with(&|tier| tier.flow = Some(it))));
        let simd = Simd::ALL.iter().map(|&it| ("simd", it.name(), with(&|tier| tier.simd = Some(it))));
        let pointers = Pointers::ALL.iter().map(|&it| ("pointers", it.name(), with(&|tier| tier.pointers = Some(it))));
        let changes = calls.chain(memory).chain(flow).chain(simd).chain(pointers);
        let changes = changes.filter(|(axis, choice, _)| failing.tier.get(*axis).is_none_or(|it| it != choice));
        let run = |(axis, choice, forced): (&str, &str, TierChoice)| {
            let mut row = trial.on_vulkan(runner, forced);
            // A translation that fails has no tier, so this is all that is known of it.
            row.tier.entry(axis.to_owned()).or_insert_with(|| choice.to_owned());
            (row.verdict != Verdict::Refused || Symptom::of(&row) == self.symptom).then_some(row)
        };
        changes.filter_map(run).collect()
    }

    /// The axis on which the choices that fail and those that work have nothing in common.
    fn faulty_axis(&self, failing: &Row, others: &[Row]) -> Option<Cause> {
        // What fails to translate is cured once it translates, whether or not the launch can be judged.
        let works =
            |row: &&Row| row.verdict.agrees() || (failing.tier.is_empty() && row.verdict == Verdict::Inconclusive);
        let forced = self.forced.to_string();
        let forced: BTreeMap<_, _> = forced.split(',').filter_map(|part| part.split_once('=')).collect();
        let separates = |(axis, order): (&str, Vec<&str>)| {
            let fails = others.iter().chain([failing]).filter(|row| Symptom::of(row) == self.symptom);
            let fails: Vec<_> = fails
                .filter_map(|row| row.tier.get(axis).map(String::as_str))
                .chain(forced.get(axis).copied())
                .collect();
            let mut cures = others.iter().filter(works).filter_map(|row| row.tier.get(axis)).peekable();
            let separate = !fails.is_empty() && cures.peek().is_some() && cures.all(|it| !fails.contains(&it.as_str()));
            let choices = order.into_iter().filter(|choice| fails.contains(choice)).map(str::to_owned).collect();
            separate.then(|| Cause::Tier { axis: axis.to_owned(), choices })
        };
        let axes = [
            ("flow", Flow::ALL.iter().map(|it| it.name()).collect()),
            ("memory", Memory::ALL.iter().map(|it| it.name()).collect()),
            ("simd", Simd::ALL.iter().map(|it| it.name()).collect()),
            ("calls", Calls::ALL.iter().map(|it| it.name()).collect()),
            ("pointers", Pointers::ALL.iter().map(|it| it.name()).collect()),
        ];
        axes.into_iter().find_map(separates)
    }
}
