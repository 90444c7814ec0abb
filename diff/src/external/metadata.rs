//! Reads what a translator wrote for `--emit-meta`.

use std::collections::BTreeMap;

use airdiff_case::Verdict;
use airlift_abi::{Profile, Reflection, ReflectionError};
use serde::Deserialize;
use serde_json::Value;

use super::inspector::Inspected;
use super::plain;
use crate::translation::Translation;
use crate::{Failure, Subject};

/// The metadata of one module.
pub(super) struct Metadata {
    text: String,
    json: Value,
}

impl Metadata {
    pub fn parse(bytes: &[u8]) -> Result<Self, Failure> {
        let text = String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').to_owned();
        let json = serde_json::from_str(&text).map_err(unusable)?;
        Ok(Self { text, json })
    }

    /// Whether it has airlift's own reflection, and not only the keys of metal2vulkan.
    pub fn has_reflection(&self) -> bool {
        self.json.get("reflection").is_some()
    }

    pub fn local_size(&self) -> Option<[u32; 3]> {
        Deserialize::deserialize(self.json.get("local_size")?).ok()
    }

    /// The translation that this and a module of the function make.
    pub fn describe(&self, module: Inspected, subject: &Subject, micros: u64) -> Result<Translation, Failure> {
        let Inspected { spirv, interface } = module;
        let descriptors = interface.descriptors.clone();
        if !self.has_reflection() {
            let keys = plain::Keys::deserialize(&self.json).map_err(unusable)?;
            let reflection = plain::reflection(&keys, &interface, subject).map_err(|it| it.with_module(&spirv))?;
            let plain = Some(interface);
            return Ok(Translation { spirv, reflection, tier: BTreeMap::new(), descriptors, plain, micros });
        }
        let reflection = Reflection::from_json(&self.text).map_err(|error| match error {
            // That is no fault of the translator.
            ReflectionError::Newer(_) => Failure::new(Verdict::Refused, error),
            _ => unusable(error),
        })?;
        if reflection.stage != subject.entry.stage {
            return Err(unusable("it names another stage than the function's"));
        }
        let tier = BTreeMap::deserialize(&self.json["reflection"]["tier"]).map_err(unusable)?;
        Ok(Translation { spirv, reflection, tier, descriptors, plain: None, micros })
    }
}

pub(super) fn unusable(reason: impl std::fmt::Display) -> Failure {
    Failure::new(Verdict::Invalid, format_args!("the translator's metadata is unusable: {reason}"))
}

/// Refuses a module that was made for another device. Where subgroups vary in size, it asks for the module's.
pub(super) fn fit_to_device(reflection: &mut Reflection, profile: &Profile) -> Result<(), Failure> {
    let lacks = |what| Failure::new(Verdict::Refused, format_args!("the device lacks {what}, which the module needs"));
    if let Some(subgroups) = &mut reflection.subgroups {
        let sizes = profile.limits.min_subgroup_size..=profile.limits.max_subgroup_size;
        if !sizes.contains(&subgroups.size) {
            return Err(lacks(format!("subgroups of {} lanes", subgroups.size)));
        }
        subgroups.pinned |= sizes.start() != sizes.end();
    }
    match reflection.features.difference(&profile.features).next() {
        Some(feature) => Err(lacks(format!("{feature:?}"))),
        None => Ok(()),
    }
}
