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
        let attempt = |tier: TierChoice| {
            let options = self.settings.options(device, &self.case.launch, tier);
            let (shader, micros) = timed(|| self.shader(&options));
            let shader = shader?;
            let plan = airdiff_vulkan::plan(&shader.reflection, &self.case.launch, &options.profile.limits);
            let plan = plan.map_err(|need| (need, shader.reflection.tier.memory));
            Ok(plan.map(|plan| Translated { shader, plan, options, forced, micros }))
        };
        let (need, planned) = match attempt(forced)? {
            Ok(translated) => return Ok(translated),
            Err(need) => need,
        };
        let remedies: &[Memory] = match need {
            PlanError::BufferOffset { .. } => &[Memory::Raw, Memory::RawWorkgroup, Memory::Bda],
            PlanError::BufferTooLarge { .. } => &[Memory::Bda],
            _ => &[],
        };
        if forced.memory.is_some() {
            return Err(Failure { inapplicable: !remedies.is_empty(), ..Failure::new(Verdict::Refused, need) });
        }
        for &memory in remedies {
            let mut tier = forced;
            tier.memory = Some(memory);
            match attempt(tier) {
                Ok(Ok(mut translated)) => {
                    let rejection = Rejection::new("memory", planned.name(), need.to_string());
                    translated.shader.reflection.rejections.push(rejection);
                    return Ok(translated);
                }
                Err::<_, Failure>(failure) if failure.verdict.is_finding() => return Err(failure),
                _ => {}
            }
        }
        Err(Failure::new(Verdict::Refused, need))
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
