//! The choices that are made before lowering: on the calls, simd and pointers axes, and for or against device addresses.

use airlift_abi::{Calls, Feature, Memory, Pointers, Profile, Rejection, Simd, Subgroups};
use airlift_air::ir::{FuncId, Module};

use crate::error::{Error, ErrorKind, Result};
use crate::pointers::{Objects, PointsTo};

/// The forced choice, or the first without an obstacle. The last choice must have none.
fn choose<T: Copy>(
    axis: &str,
    choices: &[T],
    name: fn(T) -> &'static str,
    forced: Option<T>,
    obstacle: impl Fn(T) -> Option<String>,
    rejections: &mut Vec<Rejection>,
) -> Result<T> {
    let candidates = if forced.is_some() { forced.as_slice() } else { choices };
    let mut last = String::new();
    for &choice in candidates {
        let Some(reason) = obstacle(choice) else { return Ok(choice) };
        last = format!("{axis}={} does not apply: {reason}", name(choice));
        rejections.push(Rejection::new(axis, name(choice), reason));
    }
    Err(Error::new(ErrorKind::TierNotApplicable, last))
}

pub(crate) fn calls(
    forced: Option<Calls>,
    obstacle: impl Fn() -> Option<String>,
    rejections: &mut Vec<Rejection>,
) -> Result<Calls> {
    choose("calls", Calls::ALL, Calls::name, forced, |choice| (choice == Calls::Keep).then(&obstacle)?, rejections)
}

/// The choice for simdgroups of `width` lanes, and the subgroups that it takes.
pub(crate) fn simd(
    forced: Option<Simd>,
    profile: &Profile,
    width: u32,
    rejections: &mut Vec<Rejection>,
) -> Result<(Simd, Option<Subgroups>)> {
    let (least, most) = (profile.limits.min_subgroup_size, profile.limits.max_subgroup_size);
    let pinned = profile.has(Feature::SubgroupSizeControl);
    let size = |choice| if choice == Simd::Native { width } else { least.max(2 * width) };
    let obstacle = |choice| match choice {
        Simd::Emulated => None,
        _ if !profile.has(Feature::SubgroupOperations) => Some("the profile has no subgroup operations".to_owned()),
        _ if least != most && !pinned => Some("the subgroup size cannot be pinned".to_owned()),
        _ if (least..=most).contains(&size(choice)) && size(choice).is_power_of_two() && size(choice) <= 128 => None,
        _ if least == most => Some(format!("a subgroup has {least} lanes")),
        _ => Some(format!("a subgroup has {least} to {most} lanes")),
    };
    let choice = choose("simd", Simd::ALL, Simd::name, forced, obstacle, rejections)?;
    let mut subgroups = Subgroups::default();
    (subgroups.size, subgroups.pinned) = (size(choice), pinned);
    Ok((choice, (choice != Simd::Emulated).then_some(subgroups)))
}

/// What is known about the pointers of each of `functions`, of which the last is the entry point.
pub(crate) fn pointers(
    forced: Option<Pointers>,
    module: &Module,
    functions: &[FuncId],
    objects: &mut Objects,
    budget: usize,
    rejections: &mut Vec<Rejection>,
) -> Result<(Pointers, Vec<PointsTo>)> {
    let is_entry = |id: FuncId| Some(&id) == functions.last();
    let unknown = functions.iter().map(|&id| PointsTo::unknown(module, &module.functions[id], objects, is_entry(id)));
    let unknown = unknown.collect::<Result<Vec<_>>>()?;
    let analyse = |(&id, unknown): (&FuncId, &PointsTo)| {
        unknown.analysed(module, &module.functions[id], objects, is_entry(id), budget)
    };
    // Only the analysis can show that no texture or sampler is stored to a buffer, which it refuses.
    let has_handles = objects.table.keys().any(|object| objects.is_handle(object));
    let analysed = match forced {
        Some(Pointers::Dynamic) if !has_handles => None,
        _ => functions.iter().zip(&unknown).map(analyse).collect::<Result<Option<Vec<_>>>>()?,
    };
    if has_handles && analysed.is_none() {
        return Err(Error::limit("following its textures and samplers through memory exceeds the budget"));
    }
    let obstacle = |choice| {
        (choice == Pointers::Static && analysed.is_none()).then(|| "the analysis exceeds the budget".to_owned())
    };
    let choice = choose("pointers", Pointers::ALL, Pointers::name, forced, obstacle, rejections)?;
    let analysed = analysed.filter(|_| choice == Pointers::Static);
    let unanalysed = |(&id, unknown): (&FuncId, PointsTo)| unknown.without_analysis(module, &module.functions[id]);
    Ok((choice, analysed.unwrap_or_else(|| functions.iter().zip(unknown).map(unanalysed).collect())))
}

/// The memory choice as far as it is known: `bda` if that is forced or `needed`, and else what is forced.
pub(crate) fn memory(
    forced: Option<Memory>,
    needed: Option<&'static str>,
    profile: &Profile,
    rejections: &mut Vec<Rejection>,
) -> Result<Option<Memory>> {
    let available = profile.has(Feature::BufferDeviceAddress);
    let lack = || format!("`{}` has no device addresses", profile.name);
    if let Some(reason) = needed.filter(|_| !available) {
        return Err(Error::new(ErrorKind::Unsupported, format_args!("{reason}, and {}", lack())));
    }
    if forced.or(needed.map(|_| Memory::Bda)).is_none() {
        return Ok(None);
    }
    let obstacle = |choice| if choice == Memory::Bda { (!available).then(lack) } else { needed.map(str::to_owned) };
    choose("memory", Memory::ALL, Memory::name, forced, obstacle, rejections).map(Some)
}
