//! The properties of generated functions.

use std::sync::LazyLock;

use airdiff_interp::{Agreement, Comparison, Outcome, Program, Settings};
use airdiff_passes::Audit;
use airdiff_vulkan::{Device, Job, Runner};
use airlift::Shader;
use airlift::inspect::{LowProgram, Output, Pass, Trace};
use airlift_abi::{Memory, PlanError, Profile, TierChoice};
use airlift_air::entry::Entry;
use airlift_air::ir::Module;

use crate::checked::Checked;
use crate::choices::Choices;
use crate::finding::Finding;
use crate::subject::{Subject, USUAL_SIMD_WIDTH};

/// The function translates to valid SPIR-V.
pub(crate) fn emit(input: &[u8]) -> Result<Checked, Finding> {
    let mut choices = Choices::new(input);
    let profile = choices.profile();
    // The generator of graphics functions uses features that `minimal` lacks.
    let is_graphics = choices.one_in(8) && profile.name != "minimal";
    let mut subject = if is_graphics {
        Subject::graphics(input, &mut choices, profile)?
    } else {
        Subject::kernel(input, &mut choices, profile, USUAL_SIMD_WIDTH)?
    };
    subject.options.tier = choices.tier();
    subject.options.memory_model = choices.memory_model(&subject.options.profile);
    if !is_graphics && choices.one_in(4) {
        subject.options.threadgroup_size = Some(subject.generated.launch.threads_per_threadgroup);
    }

    let Some(shader) = subject.attempt(|| subject.translate())? else { return Ok(checked(&subject, 0)) };
    let mut checked = checked(&subject, 1);
    if !is_graphics && subject.options.tier == TierChoice::default() {
        checked.planned = Some((subject.options.profile.name, shader.reflection.tier));
    }
    Ok(checked)
}

/// The kernel's AIR and its low IR read back from their text.
pub(crate) fn roundtrip(input: &[u8]) -> Result<Checked, Finding> {
    let subject = Subject::kernel(input, &mut Choices::new(input), Profile::default(), USUAL_SIMD_WIDTH)?;
    subject.attempt(|| {
        let text = subject.generated.module.to_string();
        let copy = airlift_air::read(text.as_bytes()).map_err(unreadable)?;
        check_same_text(&text, &copy.to_string())?;

        let mut trace = Trace::default();
        subject.trace(&mut trace)?;
        // Between them, these two have every operation and every form of control flow.
        for pass in [Pass::Lower, Pass::Legalise] {
            let Some(Output::Low(program)) = trace.after(pass) else {
                return Err(Finding::new(format_args!("the trace has no low IR after {pass:?}")));
            };
            let text = program.to_string();
            let copy: LowProgram = text.parse().map_err(unreadable)?;
            check_same_text(&text, &copy.to_string())?;
        }

        // Equal text could have lost the same thing twice, so the copy must also compute the same.
        let entry = Entry::decode(&copy, None).map_err(Finding::new)?;
        let comparison = reference(&subject)?.compare_outcome(&interpret(&subject, &copy, &entry)?);
        Ok(checked(&subject, agreements(comparison, "after printing")?))
    })
}

fn unreadable(error: impl std::fmt::Display) -> Finding {
    Finding::new(format_args!("printed text: {error}"))
}

fn check_same_text(printed: &str, reprinted: &str) -> Result<(), Finding> {
    // The empty line at the end shows a text that is only the start of the other.
    let mut pairs = printed.lines().chain([""]).zip(reprinted.lines().chain([""]));
    match pairs.find(|(first, second)| first != second) {
        Some((first, second)) => Err(Finding::new(format_args!("`{first}` reads back as `{second}`"))),
        None => Ok(()),
    }
}

/// The kernel computes the same after every pass.
pub(crate) fn passes(input: &[u8]) -> Result<Checked, Finding> {
    let mut choices = Choices::new(input);
    let profile = choices.profile();
    let mut subject = Subject::kernel(input, &mut choices, profile, USUAL_SIMD_WIDTH)?;
    subject.options.tier = choices.tier();
    subject.attempt(|| {
        let mut trace = Trace::default();
        let Some(shader) = subject.trace(&mut trace)? else { return Ok(checked(&subject, 0)) };
        let audit = Audit {
            trace: &trace,
            reflection: Some(&shader.reflection),
            options: &subject.options,
            entry: &subject.entry,
            launch: &subject.generated.launch,
            reference: Some(&reference(&subject)?),
            allow_races: false,
        };
        let right_passes = audit.check_all().map_err(Finding::new)?;
        Ok(checked(&subject, right_passes.len()))
    })
}

/// The kernel computes on a Vulkan device what the interpreter admits, on the planned tier and on each beside it.
pub(crate) fn differential(input: &[u8]) -> Result<Checked, Finding> {
    static DEVICE: LazyLock<Result<Device, airdiff_vulkan::Error>> = LazyLock::new(|| {
        let mut config = airdiff_vulkan::Config::default();
        config.device = std::env::var("AIRDIFF_DEVICE").ok();
        Device::open(&config)
    });
    let device = DEVICE.as_ref().map_err(Finding::new)?;
    let mut choices = Choices::new(input);
    let mut profile = device.description().profile.clone();
    // Simdgroups as narrow as the device's subgroups let `native` run anywhere.
    let narrow_width = profile.limits.min_subgroup_size.clamp(4, USUAL_SIMD_WIDTH);
    let simd_width = if choices.one_in(3) { narrow_width } else { USUAL_SIMD_WIDTH };
    // Half of the time the device is used as if it had only the features of a lesser one.
    if let Some(lesser) = choices.pick(&[None, None, Some("minimal"), Some("moltenvk")]).and_then(Profile::named) {
        profile.features.retain(|&feature| lesser.has(feature));
        profile.name = lesser.name;
    }
    let mut subject = Subject::kernel(input, &mut choices, profile, simd_width)?;
    subject.options.memory_model = choices.memory_model(&subject.options.profile);
    let expected = subject.attempt(|| reference(&subject))?;

    let Some(planned) = subject.attempt(|| subject.translate())? else { return Ok(checked(&subject, 0)) };
    let mut count = subject.attempt(|| run(device, &subject, &planned, &expected))?;
    for tier in planned.reflection.tier.neighbours() {
        subject.options.tier = tier;
        if let Some(shader) = subject.attempt(|| subject.translate())? {
            count += subject.attempt(|| run(device, &subject, &shader, &expected))?;
        }
    }
    Ok(checked(&subject, count))
}

/// Runs the kernel's launch on a device, and counts its [`agreements`].
fn run(device: &Device, subject: &Subject, shader: &Shader, expected: &Outcome) -> Result<usize, Finding> {
    let Shader { spirv, reflection, .. } = shader;
    let launch = &subject.generated.launch;
    let plan = match airdiff_vulkan::plan(reflection, launch, &subject.options.profile.limits) {
        // Such a launch needs one of the other memory tiers, which all run too.
        Err(PlanError::BufferOffset { .. }) if reflection.tier.memory == Memory::Typed => return Ok(0),
        plan => plan.map_err(Finding::new)?,
    };
    let output = device.run(&Job::of(spirv, reflection, &plan, launch)).map_err(Finding::new)?;
    agreements(expected.compare(&output.buffers), &format!("on {}", reflection.tier))
}

/// The summary of a generated function that has no finding.
fn checked(subject: &Subject, agreements: usize) -> Checked {
    Checked { instructions: subject.generated.size(), agreements, planned: None }
}

/// What the interpreter makes of the launch. That is defined by construction, so a stop is a fault of the generator or
/// of the interpreter.
fn reference(subject: &Subject) -> Result<Outcome, Finding> {
    interpret(subject, &subject.generated.module, &subject.entry)
}

fn interpret(subject: &Subject, module: &Module, entry: &Entry) -> Result<Outcome, Finding> {
    let settings = Settings { simd_width: subject.options.simd_width, ..Settings::default() };
    let outcome = Program::new(module, entry).map_err(Finding::new)?.run(&subject.generated.launch, &settings);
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
