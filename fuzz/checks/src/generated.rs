//! The properties of generated kernels.

use std::sync::LazyLock;

use airdiff_interp::{Agreement, Comparison, Outcome, Program, Settings};
use airdiff_vulkan::{Device, Job, Runner};
use airlift_abi::{Calls, Memory, PlanError, Profile, TierChoice};
use airlift_air::entry::Entry;
use airlift_air::ir::Module;

use crate::draw::{Choices, Drawn};
use crate::{Checked, Finding, check_prediction};

fn checked(drawn: &Drawn) -> Checked {
    Checked { instructions: drawn.generated.size(), ..Checked::default() }
}

pub(crate) fn emit(input: &[u8]) -> Result<Checked, Finding> {
    let mut choices = Choices::new(input);
    let profile = choices.profile();
    // The generator of graphics functions uses features that `minimal` lacks.
    let is_graphics =
        choices.pick(&[false, false, false, false, false, false, false, true]) && profile.name != "minimal";
    let mut drawn = match is_graphics {
        true => Drawn::graphics(input, &mut choices, profile)?,
        false => Drawn::new(input, &mut choices, profile, 32)?,
    };
    drawn.options.tier = choices.tier();
    if !is_graphics && choices.pick(&[false, false, false, true]) {
        drawn.options.threadgroup_size = Some(drawn.generated.launch.threads_per_threadgroup);
    }
    let mut checked = checked(&drawn);
    if let Some(shader) = drawn.attempt(|| drawn.translate())? {
        checked.agreements = 1;
        let is_planned = !is_graphics && drawn.options.tier == TierChoice::default();
        checked.planned = is_planned.then_some((drawn.options.profile.name, shader.reflection.tier));
    }
    Ok(checked)
}

pub(crate) fn roundtrip(input: &[u8]) -> Result<Checked, Finding> {
    let drawn = Drawn::new(input, &mut Choices::new(input), Profile::default(), 32)?;
    drawn.attempt(|| {
        let module = reread(&drawn.generated.module)?;
        // Equal text could have lost the same thing twice, so the copy must also compute the same.
        let entry = Entry::decode(&module, None).map_err(Finding::new)?;
        let comparison = reference(&drawn)?.compare_outcome(&interpret(&drawn, &module, &entry)?);
        Ok(Checked { agreements: agreements(comparison, "after printing")?, ..checked(&drawn) })
    })
}

/// Reads a module back from its text, which the copy must print too.
fn reread(module: &Module) -> Result<Module, Finding> {
    let text = module.to_string();
    let copy =
        airlift_air::read(text.as_bytes()).map_err(|error| Finding::new(format_args!("printed text: {error}")))?;
    let again = copy.to_string();
    match text.lines().chain([""]).zip(again.lines().chain([""])).find(|(first, second)| first != second) {
        Some((first, second)) => Err(Finding::new(format_args!("`{first}` reads back as `{second}`"))),
        None => Ok(copy),
    }
}

pub(crate) fn passes(input: &[u8]) -> Result<Checked, Finding> {
    let mut choices = Choices::new(input);
    let mut drawn = Drawn::new(input, &mut choices, Profile::default(), 32)?;
    drawn.options.tier.calls = choices.pick(&[None, Some(Calls::Inline)]);
    drawn.attempt(|| {
        let (expected, mut count) = (reference(&drawn)?, Ok(0));
        let compare = |pass: &str, module: &Module| {
            let named = |finding: Finding| Finding::new(format_args!("after {pass}: {}", finding.reason));
            airlift_air::verify::module(module).map_err(Finding::new).map_err(named)?;
            let outcome = interpret(&drawn, module, &drawn.entry).map_err(named)?;
            agreements(expected.compare_outcome(&outcome), &format!("after {pass}"))
        };
        let mut observe = |pass: &'static str, module: &Module| {
            count = count.clone().and_then(|count| Ok(count + compare(pass, module)?));
        };
        airlift::observe_passes(drawn.generated.module.clone(), &drawn.entry, &drawn.options, &mut observe)
            .map_err(Finding::new)?;
        check_prediction(&drawn.generated.module, &drawn.entry, &drawn.generated.launch, &drawn.options)?;
        Ok(Checked { agreements: count?, ..checked(&drawn) })
    })
}

pub(crate) fn differential(input: &[u8]) -> Result<Checked, Finding> {
    static DEVICE: LazyLock<Result<Device, airdiff_vulkan::Error>> = LazyLock::new(|| {
        let mut config = airdiff_vulkan::Config::default();
        config.device = std::env::var("AIRDIFF_DEVICE").ok();
        Device::open(&config)
    });
    let device = DEVICE.as_ref().map_err(Finding::new)?;
    let (mut choices, mut profile) = (Choices::new(input), device.description().profile.clone());
    // Simdgroups as narrow as the device's subgroups let `native` run anywhere.
    let simd_width = choices.pick(&[32, 32, profile.limits.min_subgroup_size.clamp(4, 32)]);
    if let Some(lesser) = choices.pick(&[None, None, Some("minimal"), Some("moltenvk")]).and_then(Profile::named) {
        profile.features.retain(|&feature| lesser.has(feature));
        profile.name = lesser.name;
    }
    let mut drawn = Drawn::new(input, &mut choices, profile, simd_width)?;
    let expected = drawn.attempt(|| reference(&drawn))?;
    let (mut checked, mut tiers) = (checked(&drawn), vec![TierChoice::default()]);
    while let Some(tier) = tiers.pop() {
        drawn.options.tier = tier;
        drawn.attempt(|| {
            let Some(shader) = drawn.translate()? else { return Ok(()) };
            if tier == TierChoice::default() {
                tiers = shader.reflection.tier.neighbours();
            }
            let (launch, limits) = (&drawn.generated.launch, &drawn.options.profile.limits);
            let plan = match airdiff_vulkan::plan(&shader.reflection, launch, limits) {
                // Such a launch needs one of the other memory tiers, which all run too.
                Err(PlanError::BufferOffset { .. }) if shader.reflection.tier.memory == Memory::Typed => return Ok(()),
                plan => plan.map_err(Finding::new)?,
            };
            let output = device.run(&Job::of(&shader.spirv, &shader.reflection, &plan, launch));
            let comparison = expected.compare(&output.map_err(Finding::new)?.buffers);
            checked.agreements += agreements(comparison, &format!("on {}", shader.reflection.tier))?;
            Ok(())
        })?;
    }
    Ok(checked)
}

/// A generated launch is defined by construction, so a stop is a fault of the generator or of the interpreter.
fn reference(drawn: &Drawn) -> Result<Outcome, Finding> {
    interpret(drawn, &drawn.generated.module, &drawn.entry)
}

fn interpret(drawn: &Drawn, module: &Module, entry: &Entry) -> Result<Outcome, Finding> {
    let settings = Settings { simd_width: drawn.options.simd_width, ..Settings::default() };
    let outcome = Program::new(module, entry).map_err(Finding::new)?.run(&drawn.generated.launch, &settings);
    outcome.map_err(|stop| Finding::new(format_args!("the interpreter stopped: {stop}")))
}

/// 1 for an agreement, and 0 where nothing is known.
fn agreements(comparison: Comparison, place: &str) -> Result<usize, Finding> {
    match comparison.agreement {
        Agreement::Match | Agreement::Close => Ok(1),
        Agreement::Inconclusive(_) => Ok(0),
        Agreement::Mismatch(difference) => Err(Finding::new(format_args!("mismatch {place}: {difference}"))),
    }
}
