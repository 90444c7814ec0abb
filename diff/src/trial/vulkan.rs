//! Runs a trial on a Vulkan device.

use airdiff_case::{Backend, Draw, Rejection, Row, Verdict};
use airdiff_vulkan::{Description, Error, Job, Runner};
use airlift::Shader;
use airlift_abi::{Access, Flow, Simd, TierChoice};
use airlift_air::intrinsic::Intrinsic;

use super::{Judgement, Translated, Trial, timed};
use crate::{Failure, Tiers, features};

/// How many iterations a translation may spend on each one of the AIR.
const ITERATION_MARGIN: u64 = 2;
/// The most that it spends on one emulated operation, by the feature that has it.
const EXCHANGE_ITERATIONS: [(&str, u64); 2] = [("simd", 64), ("matrix", 4)];

impl Trial<'_> {
    /// Translates with these choices forced, runs the result and judges it.
    pub fn on_vulkan(&self, runner: &dyn Runner, forced: TierChoice) -> Row {
        self.finish(runner, forced, self.translate(runner.description(), forced))
    }

    /// Runs each tier that the settings ask for.
    pub fn on_vulkan_tiers(&self, runner: &dyn Runner) -> Vec<Row> {
        let (device, nothing) = (runner.description(), TierChoice::default());
        if let Tiers::One(forced) = self.settings.tiers {
            return vec![self.on_vulkan(runner, forced)];
        }
        let planned = self.translate(device, nothing);
        let neighbours = planned.as_ref().map(|it| it.shader.reflection.tier.neighbours()).unwrap_or_default();
        let mut rows = vec![self.finish(runner, nothing, planned)];
        for forced in neighbours {
            let translated = self.translate(device, forced);
            if !translated.as_ref().is_err_and(|failure| failure.inapplicable) {
                rows.push(self.finish(runner, forced, translated));
            }
        }
        rows
    }

    /// Runs a translation and judges it. A launch that nothing can judge is not run, since it may be undefined.
    pub fn run(&self, runner: &dyn Runner, translated: &Translated) -> Row {
        let (Translated { shader, plan, .. }, device) = (translated, runner.description());
        let (mut micros, mut alone) = (None, None);
        let judgement = match self.case.expect.is_empty().then(|| self.outcome().err()).flatten() {
            Some(failure) => Failure::new(Verdict::Inconclusive, failure.reason).into(),
            None => {
                let job = Job::of(&shader.spirv, &shader.reflection, plan, &self.case.launch);
                let (result, time) = timed(|| runner.run(&job));
                micros = Some(time);
                let judgement = match &result {
                    Ok(output) => self.judge(&output.buffers),
                    Err(error) => self.device_failure(error),
                };
                let judgement = self.excuse_helpers(self.excuse_loop_limit(judgement, device, shader), device, shader);
                if let Ok(output) = result {
                    let as_interp = || self.by_interp(&output.buffers, &|_, _| false).verdict.agrees();
                    alone = self.alone(judgement.verdict, as_interp);
                }
                judgement
            }
        };
        let mut row = self.vulkan_row(device, translated.forced, Some(shader), judgement);
        (row.translate_micros, row.run_micros, row.alone) = (Some(translated.micros), micros, alone);
        row
    }

    /// The row of a function for which there is no launch. It is still translated, which may fail.
    pub(crate) fn unlaunched_on_vulkan(&self, device: &Description, reason: &str) -> Row {
        let forced = if let Tiers::One(forced) = self.settings.tiers { forced } else { TierChoice::default() };
        let (shader, micros) = timed(|| self.shader(&self.settings.options(device, &self.case.launch, forced)));
        let failure = shader.as_ref().err().cloned().unwrap_or_else(|| Failure::new(Verdict::Inconclusive, reason));
        let mut row = self.vulkan_row(device, forced, shader.as_ref().ok(), failure.into());
        row.translate_micros = Some(micros);
        row
    }

    fn finish(&self, runner: &dyn Runner, forced: TierChoice, translated: Result<Translated, Failure>) -> Row {
        match translated {
            Ok(translated) => self.run(runner, &translated),
            Err(failure) => self.vulkan_row(runner.description(), forced, None, failure.into()),
        }
    }

    fn device_failure(&self, error: &Error) -> Judgement {
        let verdict = match error {
            Error::Overrun { .. } => Verdict::Mismatch,
            Error::Validation(_) | Error::MissingFeature(_) => Verdict::Invalid,
            Error::Lacks(_) | Error::OutOfMemory(_) | Error::BadJob(_) => Verdict::Refused,
            Error::Timeout(_) => Verdict::Timeout,
            _ => Verdict::Crash,
        };
        self.excuse_undecided(Failure::new(verdict, error).into())
    }

    /// Makes a mismatch inconclusive if the launch could reach the limit at which the device stops loops.
    fn excuse_loop_limit(&self, judgement: Judgement, device: &Description, shader: &Shader) -> Judgement {
        let Some(limit) = device.loop_limit.filter(|_| judgement.verdict == Verdict::Mismatch) else {
            return judgement;
        };
        let Ok(outcome) = self.outcome() else { return judgement };
        // The relooper spends an iteration on each block.
        let relooped = shader.reflection.tier.flow == Flow::Relooper;
        let each = ITERATION_MARGIN.max(if relooped { outcome.coverage().run() as u64 } else { 0 });
        let uses = |feature| features::of(&self.subject.module, &self.subject.entry).contains(feature);
        let emulated = shader.reflection.tier.simd == Simd::Emulated;
        let exchange = EXCHANGE_ITERATIONS.iter().find(|(feature, _)| emulated && uses(feature)).map_or(0, |it| it.1);
        let usage = outcome.usage();
        if usage.loop_iterations.saturating_mul(each).saturating_add(usage.exchanges * exchange) < limit.into() {
            return judgement;
        }
        let reason = format!("the launch could reach the {limit} iterations after which this device stops loops");
        judgement.excused(reason)
    }

    /// Makes a mismatch inconclusive if it may come from a derivative of what a helper read from a buffer,
    /// on a device whose probe has shown that it gets those wrong.
    fn excuse_helpers(&self, judgement: Judgement, device: &Description, shader: &Shader) -> Judgement {
        let has_helpers = matches!(&self.case.launch.draw, Some(Draw::Fragments(draw)) if !draw.fills_blocks());
        let reads_buffers = shader.reflection.buffers.iter().any(|buffer| buffer.access != Access::Unused);
        let uses_quads =
            self.subject.module.functions.values().any(|it| it.intrinsic.is_some_and(Intrinsic::is_convergent));
        if !(judgement.verdict == Verdict::Mismatch
            && device.blind_helpers
            && has_helpers
            && reads_buffers
            && uses_quads)
        {
            return judgement;
        }
        judgement.excused("this device reads no buffer in the fragments outside a primitive, which a quad needs")
    }

    fn vulkan_row(
        &self,
        device: &Description,
        forced: TierChoice,
        shader: Option<&Shader>,
        judgement: Judgement,
    ) -> Row {
        let mut row = self.row(Backend::Vulkan, judgement);
        (row.device, row.profile) = (Some(device.listing.name.clone()), self.settings.profile.clone());
        row.forced = (forced != TierChoice::default()).then(|| forced.to_string());
        row.specialized = self.settings.specialize;
        let Some(Shader { spirv, reflection, .. }) = shader else { return row };
        row.tier = reflection.tier.choices().map(|(axis, choice)| (axis.to_owned(), choice.to_owned())).collect();
        let rejections = reflection.rejections.iter().cloned();
        row.rejections =
            rejections.map(|it| Rejection { axis: it.axis, choice: it.choice, reason: it.reason }).collect();
        let name = |feature| Some(serde_json::to_value(feature).ok()?.as_str()?.to_owned());
        row.device_features = reflection.features.iter().filter_map(name).collect();
        row.spirv_bytes = Some(4 * spirv.len() as u64);
        row
    }
}
