//! The generated function that a fuzzer's input stands for, and its translation.

use airdiff_case::{Case, ModuleSource};
use airdiff_gen::{Config, ENTRY, Feature, Generated};
use airlift::inspect::{self, Trace};
use airlift::{MemoryModel, Options, Shader};
use airlift_abi::{self as abi, Profile, TierChoice};
use airlift_air::entry::Entry;
use arbitrary::Unstructured;

use crate::choices::Choices;
use crate::finding::{Finding, unless_it_panics};

/// The width of Apple's simdgroups, which a case need not state.
pub(crate) const USUAL_SIMD_WIDTH: u32 = 32;

/// A generated function, and the options to translate it with. Its profile supports it, so any refusal but that of a
/// forced tier is a finding.
pub(crate) struct Subject {
    pub generated: Generated,
    pub entry: Entry,
    pub options: Options,
}

impl Subject {
    /// A kernel that uses only what `profile` has.
    pub fn kernel(input: &[u8], choices: &mut Choices, profile: Profile, simd_width: u32) -> Result<Self, Finding> {
        let mut config = Config::default();
        config.simd_width = simd_width;
        config.compares_buffers = profile.has(abi::Feature::BufferDeviceAddress);
        for (feature, needs) in [
            (Feature::ArgumentBuffers, abi::Feature::BufferDeviceAddress),
            (Feature::StoredPointers, abi::Feature::BufferDeviceAddress),
            (Feature::IntToPointer, abi::Feature::BufferDeviceAddress),
            (Feature::WideAtomics, abi::Feature::ShaderBufferInt64Atomics),
        ] {
            if !profile.has(needs) {
                config.allowed = config.allowed.without(feature);
            }
        }
        Self::with_options(Generated::new(Unstructured::new(input), &config), choices, profile, simd_width)
    }

    /// A vertex function, a fragment function or a kernel with textures.
    pub fn graphics(input: &[u8], choices: &mut Choices, mut profile: Profile) -> Result<Self, Finding> {
        // A write to a level that is chosen at run time takes a view of each level, which few devices have room for.
        profile.limits.storage_images = u32::MAX;
        let generated = Generated::graphics(Unstructured::new(input)).map_err(Finding::new)?;
        Self::with_options(generated, choices, profile, USUAL_SIMD_WIDTH)
    }

    fn with_options(
        generated: Generated,
        choices: &mut Choices,
        profile: Profile,
        simd_width: u32,
    ) -> Result<Self, Finding> {
        let entry = Entry::decode(&generated.module, Some(ENTRY)).map_err(Finding::new)?;
        let mut options = Options::default();
        options.profile = profile;
        options.simd_width = simd_width;
        options.verify_passes = true;
        // Half of the time the function constants are folded in, and else the launch gives them.
        if choices.coin() {
            options.constants.clone_from(&generated.launch.constants);
        }
        Ok(Self { generated, entry, options })
    }

    /// Runs a check, and gives its finding the case for the options as they stand.
    pub fn attempt<T>(&self, check: impl FnOnce() -> Result<T, Finding>) -> Result<T, Finding> {
        unless_it_panics(check).map_err(|finding| Finding { case: Some(self.case().into()), ..finding })
    }

    /// The case that replays the function under these options.
    fn case(&self) -> Case {
        let Self { generated, options, .. } = self;
        let mut case = Case::new(ModuleSource::Text(generated.module.to_string()), ENTRY, generated.launch.clone());
        if options.tier != TierChoice::default() {
            case.replay.tier = Some(options.tier.to_string());
        }
        // A case can only name a built-in profile.
        case.replay.profile = Profile::named(&options.profile.name).map(|profile| profile.name);
        case.replay.specialize = options.constants != generated.launch.constants;
        case.replay.vulkan_memory_model = options.memory_model == MemoryModel::Vulkan;
        if options.simd_width != USUAL_SIMD_WIDTH {
            case.replay.simd_width = Some(options.simd_width);
        }
        case
    }

    /// The validated translation; `None` if a forced choice does not apply.
    pub fn translate(&self) -> Result<Option<Shader>, Finding> {
        self.judge(airlift::translate_module(self.generated.module.clone(), &self.entry, &self.options))
    }

    /// Likewise without validation, and with each step added to `trace`.
    pub fn trace(&self, trace: &mut Trace) -> Result<Option<Shader>, Finding> {
        self.judge(inspect::translate(self.generated.module.clone(), &self.entry, &self.options, trace))
    }

    fn judge(&self, translation: Result<Shader, airlift::Error>) -> Result<Option<Shader>, Finding> {
        let is_forced = self.options.tier != TierChoice::default();
        match translation {
            Ok(shader) => check_shader(shader, &self.options.profile).map(Some),
            Err(error) if is_forced && error.kind() == airlift::ErrorKind::TierNotApplicable => Ok(None),
            Err(error) => Err(Finding::new(format_args!("{}: {error}", error.kind().status()))),
        }
    }
}

/// Fails if the translator had to escalate to another tier, or if the module asks for more than its profile has.
pub(crate) fn check_shader(shader: Shader, profile: &Profile) -> Result<Shader, Finding> {
    if let Some(complaint) = shader.escalations.first() {
        return Err(Finding::new(format_args!("escalation for {}: {complaint}", profile.name)));
    }
    if let Some(feature) = shader.reflection.features.difference(&profile.features).next() {
        return Err(Finding::new(format_args!("the module uses {feature:?}, which {} lacks", profile.name)));
    }
    Ok(shader)
}
