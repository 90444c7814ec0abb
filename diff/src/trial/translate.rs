//! Translates a function for a device, and plans the dispatches of a launch.
//!
//! A module is made without knowing its launch, so a plan may find that it needs another one. This does what any
//! host should do then: it translates again with what the plan asks for.

use airdiff_case::Verdict;
use airdiff_vulkan::Description;
use airlift::{ErrorKind, Options, Shader};
use airlift_abi::{Memory, Plan, PlanError, Rejection, TierChoice};

use super::{Trial, timed};
use crate::Failure;

/// A module, and the plan of a launch of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Translated {
    /// The module.
    pub shader: Shader,
    /// The plan.
    pub plan: Plan,
    /// What the module was translated with.
    pub options: Options,
    /// The choices that the caller forced.
    pub(super) forced: TierChoice,
    pub(super) micros: u64,
}

impl Trial<'_> {
    /// Translates the function with these choices forced, and plans the launch.
    pub fn translate(&self, device: &Description, forced: TierChoice) -> Result<Translated, Failure> {
        let options = self.settings.options(device, &self.case.launch, forced);
        let limits = options.profile.limits.clone();
        let attempt = |options: Options| {
            let (shader, micros) = timed(|| self.shader(&options));
            let shader = shader?;
            let plan = airdiff_vulkan::plan(&shader.reflection, &self.case.launch, &limits);
            let plan = plan.map_err(|need| (need, shader.reflection.tier.memory));
            Ok(plan.map(|plan| Translated { shader, plan, options, forced, micros }))
        };
        let (need, planned) = match attempt(options.clone())? {
            Ok(translated) => return Ok(translated),
            Err(need) => need,
        };
        for remedy in self.remedies(&options, &need) {
            match attempt(remedy) {
                Ok(Ok(mut translated)) => {
                    if translated.options.tier != forced {
                        let rejection = Rejection::new("memory", planned.name(), need.to_string());
                        translated.shader.reflection.rejections.push(rejection);
                    }
                    return Ok(translated);
                }
                Err::<_, Failure>(failure) if failure.verdict.is_finding() => return Err(failure),
                _ => {}
            }
        }
        let of_tier = matches!(need, PlanError::BufferOffset { .. } | PlanError::BufferTooLarge { .. });
        Err(Failure { inapplicable: of_tier && forced.memory.is_some(), ..Failure::new(Verdict::Refused, need) })
    }

    /// The options, in order of preference, that may give a module for which the launch can be planned.
    fn remedies(&self, options: &Options, need: &PlanError) -> Vec<Options> {
        let with_memory = |choices: &[Memory]| {
            let with = |&memory| {
                let mut options = options.clone();
                options.tier.memory = Some(memory);
                options
            };
            choices.iter().filter(|_| options.tier.memory.is_none()).map(with).collect()
        };
        match need {
            PlanError::BufferOffset { .. } => with_memory(&[Memory::Raw, Memory::RawWorkgroup, Memory::Bda]),
            PlanError::BufferTooLarge { .. } => with_memory(&[Memory::Bda]),
            // Told what the arguments leave, the translator moves its exchange area to a buffer.
            PlanError::ThreadgroupMemory { .. } => {
                let mut options = options.clone();
                let room = &mut options.profile.limits.threadgroup_memory;
                for length in self.case.launch.threadgroup_memory.values() {
                    *room = room.saturating_sub(length.div_ceil(16).saturating_mul(16));
                }
                vec![options]
            }
            _ => Vec::new(),
        }
    }

    /// Translates the function. A module that the translator had to replace, or that the device could not
    /// load, shows a bug.
    pub(crate) fn shader(&self, options: &Options) -> Result<Shader, Failure> {
        let translate = || airlift::translate_module(self.subject.module.clone(), &self.subject.entry, options);
        let shader = Failure::catch("the translator", translate)?.map_err(|error| {
            let verdict = if error.kind() == ErrorKind::Internal { Verdict::Invalid } else { Verdict::Refused };
            Failure { inapplicable: error.kind() == ErrorKind::TierNotApplicable, ..Failure::new(verdict, error) }
        })?;
        if let Some(complaint) = shader.escalations.first() {
            return Err(Failure::new(
                Verdict::Invalid,
                format_args!("the planned tier does not validate: {complaint}"),
            ));
        }
        if let Some(feature) = shader.reflection.features.difference(&options.profile.features).next() {
            return Err(Failure::new(Verdict::Invalid, format_args!("it uses {feature:?}, which the profile lacks")));
        }
        Ok(shader)
    }
}
