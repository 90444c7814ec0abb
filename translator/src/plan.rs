//! The choices that are made before lowering: on the calls and simd axes, and for or against device addresses.

use airlift_abi::{Calls, Feature, Memory, Profile, Rejection, Simd, Subgroups};

use crate::error::{Error, ErrorKind, Result};
use crate::pointers::PointsTo;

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

/// The memory choice as far as it is known: `bda` if that is forced or needed, and else what is forced.
pub(crate) fn memory(
    forced: Option<Memory>,
    points: &[PointsTo],
    profile: &Profile,
    rejections: &mut Vec<Rejection>,
) -> Result<Option<Memory>> {
    let available = profile.has(Feature::BufferDeviceAddress);
    let compares = available && forced.is_none() && points.iter().any(|points| points.compares_buffers);
    let needed = points
        .iter()
        .find_map(|points| points.needs_addresses)
        .or(compares.then_some("pointers into different buffers are compared"));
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
