//! The steps of one translation, and what happens if its result does not validate.

use airlift_abi::{
    Calls, Feature, Flow, Memory, Pointers, Reflection, Rejection, Simd, Stage, Subgroups, Tier, TierChoice, Workaround,
};
use airlift_air::entry::{self, Entry, Role};
use airlift_air::ir::{FuncId, Module};

use crate::error::{Error, ErrorKind, Result};
use crate::expand::expand;
use crate::graphics::{Handles, Interface};
use crate::layout::{self, Layout};
use crate::lir::{Builder, FuncRef, ObjectId};
use crate::lower::{self, Helpers, Lanes, Recall, Threads};
use crate::pointers::{Objects, PointsTo};
use crate::simplify::{self, Observer, Settings, specialise};
use crate::{Options, Prediction, Shader, emit, plan, reflect, structure, validate};

/// The most threads in a threadgroup of Metal's.
const MAX_THREADS: u32 = 1024;
/// The threadgroup size that specialization constants default to.
const DEFAULT_THREADS: u32 = 64;

/// Translates one entry point of a module that the verifier accepts.
#[doc(hidden)]
pub fn translate_module(module: Module, entry: &Entry, options: &Options) -> Result<Shader> {
    if !options.validate {
        return attempt(module, entry, options, options.tier);
    }
    let planned = attempt(module.clone(), entry, options, options.tier)?;
    let Some(complaint) = validate::complaint(&planned.spirv)? else { return Ok(planned) };
    let mut escalations = vec![format!("{}: {complaint}", planned.reflection.tier)];
    for tier in later_tiers(planned.reflection.tier, options.tier) {
        let Ok(shader) = attempt(module.clone(), entry, options, tier) else { continue };
        match validate::complaint(&shader.spirv)? {
            None => return Ok(Shader { escalations, ..shader }),
            Some(complaint) => escalations.push(format!("{}: {complaint}", shader.reflection.tier)),
        }
    }
    Err(Error::internal(format_args!("the output is invalid: {complaint}")))
}

/// Shows `observe` the module after each pass on AIR, with the name of the pass.
#[doc(hidden)]
pub fn observe_passes(
    mut module: Module,
    entry: &Entry,
    options: &Options,
    observe: &mut dyn FnMut(&'static str, &Module),
) -> Result<()> {
    prepare(&mut module, entry, options, options.tier, observe).map(drop)
}

/// What the pointer analysis says that each access may reach.
#[doc(hidden)]
pub fn predict_accesses(mut module: Module, entry: &Entry, options: &Options) -> Result<Prediction> {
    let Prepared { functions, indices, .. } = prepare(&mut module, entry, options, options.tier, &mut |_, _| ())?;
    let mut objects = Objects::new(&module, entry, &indices)?;
    let forced = options.tier.pointers;
    let (_, points) = plan::pointers(forced, &module, &functions, &mut objects, options.budget, &mut Vec::new())?;
    Ok(Prediction::new(module, &objects, &functions, &points))
}

/// Each tier with a later choice than `failed` on one axis that is not forced.
fn later_tiers(failed: Tier, forced: TierChoice) -> impl Iterator<Item = TierChoice> {
    failed.neighbours().into_iter().filter_map(move |change| {
        let is_later = (forced.calls.is_none() && change.calls > Some(failed.calls))
            || (forced.memory.is_none() && change.memory > Some(failed.memory))
            || (forced.flow.is_none() && change.flow > Some(failed.flow))
            || (forced.simd.is_none() && change.simd > Some(failed.simd))
            || (forced.pointers.is_none() && change.pointers > Some(failed.pointers));
        let mut tier = forced;
        (tier.calls, tier.memory) = (change.calls.or(forced.calls), change.memory.or(forced.memory));
        (tier.flow, tier.simd) = (change.flow.or(forced.flow), change.simd.or(forced.simd));
        tier.pointers = change.pointers.or(forced.pointers);
        is_later.then_some(tier)
    })
}

/// What is decided by the time that the module is simplified.
struct Prepared {
    stage: Stage,
    interface: Interface,
    /// The functions to lower, callees first. The last is the entry point.
    functions: Vec<FuncId>,
    /// The Metal index of each input that is a resource.
    indices: Vec<Option<u32>>,
    calls: Calls,
    simd: Simd,
    subgroups: Option<Subgroups>,
    rejections: Vec<Rejection>,
}

fn prepare(
    module: &mut Module,
    entry: &Entry,
    options: &Options,
    tier: TierChoice,
    observe: Observer,
) -> Result<Prepared> {
    if expand(module) {
        observe("expand", module);
    }
    let stage = entry.stage;
    if !matches!(options.simd_width, 4 | 8 | 16 | 32) {
        return Err(Error::invalid("a simdgroup has 4, 8, 16 or 32 lanes"));
    }
    let graph = simplify::call_graph(module, entry.function, options.budget, observe)?;
    specialise::specialise(module, entry, &options.constants)?;
    observe("specialise", module);
    let index = |input: &entry::Argument| match &input.role {
        Role::Buffer(entry::Buffer { resource, .. })
        | Role::Threadgroup(entry::Buffer { resource, .. })
        | Role::Texture(resource)
        | Role::Sampler(resource) => {
            specialise::index_of(module, resource.location, &input.name, options.budget).map(Some)
        }
        _ => Ok(None),
    };
    let indices = entry.inputs.iter().map(index).collect::<Result<_>>()?;

    let interface = Interface::new(module, entry, options.budget)?;

    let mut rejections = Vec::new();
    let calls = plan::calls(tier.calls, || graph.obstacle_to_keeping(module), &mut rejections)?;
    let (simd, subgroups) = plan::simd(tier.simd, &options.profile, options.simd_width, &mut rejections)?;
    let keep_calls = calls == Calls::Keep;
    let settings = Settings { keep_calls, unroll_exchanges: simd != Simd::Emulated, budget: options.budget };
    if simplify::zeroing::add_initialiser(module, entry, &graph.helpers) {
        observe("zero", module);
    }
    simplify::simplify(module, entry.function, &graph.helpers, settings, observe)?;
    let functions: Vec<_> = graph.helpers.into_iter().filter(|_| keep_calls).chain([entry.function]).collect();
    Interface::check_calls(module, entry, &functions)?;
    functions.iter().try_for_each(|&id| lower::check_callees(module, &module.functions[id]))?;
    Ok(Prepared {
        stage,
        interface,
        functions,
        indices,
        calls,
        simd,
        subgroups: subgroups.filter(|_| graph.uses_simd),
        rejections,
    })
}

fn attempt(module: Module, entry: &Entry, options: &Options, tier: TierChoice) -> Result<Shader> {
    if tier.pointers != Some(Pointers::Dynamic) {
        return translate_on(module, entry, options, tier);
    }
    let error = match translate_on(module.clone(), entry, options, tier) {
        Err(error) if matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::Limit) => error,
        other => return other,
    };
    // Without the analysis a function may seem to need more than it does. Then the forced choice is to blame.
    let mut analysed = tier;
    analysed.pointers = Some(Pointers::Static);
    translate_on(module, entry, options, analysed)?;
    Err(Error::new(ErrorKind::TierNotApplicable, format_args!("pointers=dynamic does not apply: {error}")))
}

fn translate_on(mut module: Module, entry: &Entry, options: &Options, tier: TierChoice) -> Result<Shader> {
    let mut prepared = prepare(&mut module, entry, options, tier, &mut |_, _| ())?;
    let (module, profile) = (&module, &options.profile);
    let mut objects = Objects::new(module, entry, &prepared.indices)?;
    let (functions, rejections) = (&prepared.functions, &mut prepared.rejections);
    let (pointers, points) =
        plan::pointers(tier.pointers, module, functions, &mut objects, options.budget, rejections)?;
    let needs_addresses = match pointers {
        // With addresses, one access serves every buffer.
        Pointers::Dynamic if tier.memory.is_none() && profile.has(Feature::BufferDeviceAddress) => {
            Some("without the analysis, a pointer may be in any buffer")
        }
        _ => points.iter().find_map(|points| points.needs_addresses),
    };
    let memory = plan::memory(tier.memory, needs_addresses, profile, rejections)?;

    let max_threads = max_threads(entry, options)?;
    let builder = Builder::new(profile);
    let (b, subgroup) = (&builder, prepared.subgroups.map(|subgroups| subgroups.size));
    let lanes = &Lanes::new(Threads { b, fixed: options.threadgroup_size, width: options.simd_width, subgroup });
    let (objects, addresses) = (&objects, memory == Some(Memory::Bda));
    let (handles, interface) =
        (&Handles::new(module, entry, objects, profile)?, &std::mem::take(&mut prepared.interface));
    let cx = lower::Context {
        b,
        module,
        entry,
        objects,
        handles,
        interface,
        lanes,
        recall: &Recall::default(),
        addresses,
        budget: options.budget,
    };
    let (main, flow) = build(cx, &mut prepared, &points, tier.flow)?;
    let layout = layout::lay_out(layout::Request { b, profile, entry, objects, lanes, forced: memory, max_threads })?;

    let mut tier = Tier::new(prepared.calls, layout.memory, flow, prepared.simd);
    tier.pointers = pointers;
    let mut reflection = Reflection::new(module.functions[entry.function].name.clone(), prepared.stage, tier);
    reflection.rejections = prepared.rejections.into_iter().chain(layout.rejections.iter().cloned()).collect();
    (reflection.subgroups, reflection.max_threads) = (prepared.subgroups, max_threads);
    reflection.function_constants = reflect::constants(module, entry, options);
    reflect::arguments(&mut reflection, entry, objects, &layout);
    finish(reflection, cx, main, &layout, options)
}

fn max_threads(entry: &Entry, options: &Options) -> Result<u32> {
    let most = entry.max_threads.unwrap_or(MAX_THREADS).clamp(1, MAX_THREADS);
    match options.threadgroup_size.map(|size| size.into_iter().fold(1, u32::saturating_mul)) {
        None => Ok(most),
        Some(threads) if (1..=most).contains(&threads) => Ok(threads),
        Some(threads) => Err(Error::invalid(format_args!("a threadgroup has from 1 to {most} threads, not {threads}"))),
    }
}

/// Lowers and structures every function. The flow choice is the latest that any of them takes.
fn build(
    cx: lower::Context,
    prepared: &mut Prepared,
    points: &[PointsTo],
    forced: Option<Flow>,
) -> Result<(FuncRef, Flow)> {
    let (b, mut helpers, mut latest) = (cx.b, Helpers::new(), (Flow::Direct, Vec::new()));
    for (&id, points) in prepared.functions.iter().zip(points) {
        let mut function = lower::lower(cx, id, points, &helpers)?;
        let flow = structure::structure(&mut function, &b.functions(), forced, b.needs(Workaround::DeepNesting))?;
        if flow.0 > latest.0 {
            latest = flow;
        }
        if id == cx.entry.function {
            function = structure::predicate(b, function, &cx.objects.table, cx.lanes);
        }
        helpers[id] = Some(b.define(function));
    }
    prepared.rejections.extend(latest.1);
    Ok((helpers[cx.entry.function].ok_or_else(|| Error::internal("the entry point was not lowered"))?, latest.0))
}

/// Emits the module, and checks what it needs against the profile.
fn finish(
    mut reflection: Reflection,
    cx: lower::Context,
    main: FuncRef,
    layout: &Layout,
    options: &Options,
) -> Result<Shader> {
    let profile = &options.profile;
    if reflection.stage != Stage::Kernel && layout.threadgroup_memory > 0 {
        return Err(Error::unsupported("threadgroup memory outside a kernel"));
    }
    let given = if reflection.stage == Stage::Kernel { options.threadgroup_size } else { Some([1; 3]) };
    let threadgroup_size = given.unwrap_or([DEFAULT_THREADS.min(reflection.max_threads), 1, 1]);
    let (fixed, uses_subgroups) = (given.is_some(), reflection.subgroups.is_some());
    let workgroup_size = reflection.workgroup_size(threadgroup_size, &profile.limits);
    let target = emit::Target {
        profile,
        layout,
        objects: cx.objects,
        stage: reflection.stage,
        interface: cx.interface,
        samplers: &cx.handles.states,
        threadgroup_size,
        workgroup_size,
        fixed,
        uses_subgroups,
    };
    let emitted = emit::emit(target, &cx.b.functions(), main);
    emit::limits::check(&emitted.words, options.budget)?;
    reflect::graphics(&mut reflection, cx.interface, emitted.images, emitted.samplers);

    (reflection.threadgroup_size, reflection.fixed_threadgroup_size) = (threadgroup_size, fixed);
    (reflection.features, reflection.push_constants) = (emitted.features, emitted.push_constants);
    reflection
        .features
        .extend(reflection.subgroups.filter(|subgroups| subgroups.pinned).map(|_| Feature::SubgroupSizeControl));
    reflection.specialization_constants = emitted.specialization_constants;
    (reflection.threadgroup_memory, reflection.exchange_in_scratch) =
        (layout.threadgroup_memory, layout.exchange_in_scratch);
    reflection.exchange_bytes_per_thread = 4 * layout.exchange_planes;
    reflection.address_table = layout.usage[ObjectId::ADDRESS_TABLE].is_used();
    reflection.set_tables(layout.tables.words.clone());

    if let Some(feature) = reflection.features.iter().find(|&&feature| !profile.has(feature)) {
        return Err(Error::new(
            ErrorKind::Unsupported,
            format_args!("it needs {feature:?}, which `{}` lacks", profile.name),
        ));
    }
    crate::graphics::check_descriptor_counts(&reflection, profile)?;
    Ok(Shader { spirv: emitted.words, reflection, escalations: Vec::new() })
}
