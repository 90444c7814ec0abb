//! Reads a [`Profile`] from a Khronos profile file, such as `vulkaninfo --json` writes.
//!
//! Vulkan reports most things in two structures, an extension's and a core version's, and a file may
//! have either. So members are found by name, in whichever structure has them. A profile is a
//! promise: what it leaves out counts as absent, or as the least that Vulkan 1.2 guarantees.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::{Feature, Limits, Profile, Workaround};

/// Why a Khronos profile file was not read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant and fields")]
pub enum ProfileError {
    #[error("this is not a Khronos profile file, such as `vulkaninfo --json` writes: {0}")]
    Malformed(String),
    #[error("name one of the profiles in the file: {}", .0.join(", "))]
    NameNeeded(Vec<String>),
    #[error("the profile lists the capabilities `{0}`, which the file lacks")]
    MissingCapabilities(String),
    #[error("the profile is for Vulkan {0}, and airlift needs 1.2")]
    OldVulkan(String),
    #[error("`{name}` cannot be {value}")]
    Value { name: &'static str, value: String },
}

#[derive(Deserialize)]
struct File {
    capabilities: BTreeMap<String, Capabilities>,
    profiles: BTreeMap<String, Listed>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Capabilities {
    extensions: Map<String, Value>,
    features: BTreeMap<String, Map<String, Value>>,
    properties: BTreeMap<String, Map<String, Value>>,
}

#[derive(Deserialize)]
struct Listed {
    #[serde(rename = "api-version")]
    api_version: String,
    /// Names, and lists of names of which a device has only one.
    capabilities: Vec<Value>,
    /// The profiles that this one builds on.
    #[serde(default)]
    profiles: Vec<String>,
}

impl File {
    /// The members that a profile promises, with those of the profiles in this file that it builds on.
    fn members<'a>(&'a self, name: &'a str) -> Result<Members<'a>, ProfileError> {
        let (mut members, mut seen, mut waiting) = (BTreeMap::new(), BTreeSet::new(), vec![name]);
        while let Some(name) = waiting.pop() {
            let Some(profile) = self.profiles.get(name).filter(|_| seen.insert(name)) else { continue };
            for name in profile.capabilities.iter().rev().filter_map(Value::as_str) {
                let found = self.capabilities.get(name);
                let found = found.ok_or_else(|| ProfileError::MissingCapabilities(name.to_owned()))?;
                let structures = found.features.values().chain(found.properties.values());
                let limits = found.properties.values().filter_map(|structure| structure.get("limits")?.as_object());
                for (key, value) in structures.chain(limits).chain([&found.extensions]).flatten() {
                    members.entry(key.as_str()).or_insert(value);
                }
            }
            waiting.extend(profile.profiles.iter().map(String::as_str));
        }
        Ok(Members(members))
    }
}

struct Members<'a>(BTreeMap<&'a str, &'a Value>);

impl Members<'_> {
    fn all(&self, names: &[&str]) -> bool {
        names.iter().all(|&name| self.0.get(name).is_some_and(|value| value.as_bool() == Some(true)))
    }

    fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name)?.as_str()
    }

    /// Whether a list of flags under one of these names has `flag`.
    fn lists(&self, names: &[&str], flag: &str) -> bool {
        names.iter().filter_map(|&name| self.0.get(name)?.as_array()).flatten().any(|listed| listed == flag)
    }

    /// A limit, which is never zero.
    fn limit<T>(&self, name: &'static str, least: T, is_valid: impl Fn(&T) -> bool) -> Result<T, ProfileError>
    where
        T: for<'de> Deserialize<'de>,
    {
        let Some(&value) = self.0.get(name) else { return Ok(least) };
        T::deserialize(value)
            .ok()
            .filter(is_valid)
            .ok_or_else(|| ProfileError::Value { name, value: value.to_string() })
    }

    fn features(&self) -> BTreeSet<Feature> {
        use Feature::*;
        const COMPUTE: &str = "VK_SHADER_STAGE_COMPUTE_BIT";
        let operation = |name| {
            self.lists(
                &["subgroupSupportedOperations", "supportedOperations"],
                &format!("VK_SUBGROUP_FEATURE_{name}_BIT"),
            )
        };
        let subgroups = self.lists(&["subgroupSupportedStages", "supportedStages"], COMPUTE)
            && self.all(&["shaderSubgroupExtendedTypes"])
            && ["BASIC", "VOTE", "BALLOT", "SHUFFLE", "ARITHMETIC"].into_iter().all(operation);
        // A device with one size needs no pinning.
        let one_size = self.0.get("minSubgroupSize").is_some_and(|min| Some(min) == self.0.get("maxSubgroupSize"));
        let size_control = self.all(&["subgroupSizeControl", "computeFullSubgroups"])
            && (one_size || self.lists(&["requiredSubgroupSizeStages"], COMPUTE));
        let independent = |name| self.text(name).is_some_and(|value| !value.contains("NONE"));
        let exact_half = self.all(&[
            "shaderFloat16",
            "shaderRoundingModeRTEFloat16",
            "shaderDenormPreserveFloat16",
            "shaderSignedZeroInfNanPreserveFloat16",
        ]) && independent("denormBehaviorIndependence")
            && independent("roundingModeIndependence");
        let derived = [
            (SubgroupOperations, subgroups),
            (SubgroupClustered, subgroups && operation("CLUSTERED")),
            (SubgroupSizeControl, size_control),
            (ExactFloat16, exact_half),
            (ShaderStencilExport, self.0.contains_key("VK_EXT_shader_stencil_export")),
            (AliasedViews, self.text("driverID") != Some("VK_DRIVER_ID_MOLTENVK")),
        ];
        let named = [
            (ShaderInt8, "shaderInt8"),
            (ShaderInt16, "shaderInt16"),
            (ShaderInt64, "shaderInt64"),
            (ShaderFloat16, "shaderFloat16"),
            (StorageBuffer8BitAccess, "storageBuffer8BitAccess"),
            (StorageBuffer16BitAccess, "storageBuffer16BitAccess"),
            (BufferDeviceAddress, "bufferDeviceAddress"),
            (ShaderBufferInt64Atomics, "shaderBufferInt64Atomics"),
            (ShaderBufferFloat32AtomicAdd, "shaderBufferFloat32AtomicAdd"),
            (ShaderSignedZeroInfNanPreserveFloat32, "shaderSignedZeroInfNanPreserveFloat32"),
            (ShaderMaximalReconvergence, "shaderMaximalReconvergence"),
            (ImageCubeArray, "imageCubeArray"),
            (ShaderStorageImageReadWithoutFormat, "shaderStorageImageReadWithoutFormat"),
            (ShaderStorageImageWriteWithoutFormat, "shaderStorageImageWriteWithoutFormat"),
            (VertexPipelineStoresAndAtomics, "vertexPipelineStoresAndAtomics"),
            (FragmentStoresAndAtomics, "fragmentStoresAndAtomics"),
            (ShaderDrawParameters, "shaderDrawParameters"),
            (ShaderClipDistance, "shaderClipDistance"),
            (ShaderOutputLayer, "shaderOutputLayer"),
            (ShaderOutputViewportIndex, "shaderOutputViewportIndex"),
            (MultiViewport, "multiViewport"),
            (GeometryShader, "geometryShader"),
            (SampleRateShading, "sampleRateShading"),
            (DualSrcBlend, "dualSrcBlend"),
            (ShaderDemoteToHelperInvocation, "shaderDemoteToHelperInvocation"),
        ];
        let named = named.map(|(feature, name)| (feature, self.all(&[name])));
        derived.into_iter().chain(named).filter_map(|(feature, has)| has.then_some(feature)).collect()
    }

    fn limits(&self, size_control: bool) -> Result<Limits, ProfileError> {
        let number = |name, least: u32| self.limit(name, least, |&value| value > 0);
        let triple = |name, least: [u32; 3]| self.limit(name, least, |values| !values.contains(&0));
        let power = |name, least: u32, most| self.limit(name, least, |&value| value.is_power_of_two() && value <= most);
        let size = power("subgroupSize", 1, 128)?;
        let controlled = |name| if size_control { power(name, size, 128) } else { Ok(size) };
        Ok(Limits {
            min_subgroup_size: controlled("minSubgroupSize")?,
            max_subgroup_size: controlled("maxSubgroupSize")?,
            threadgroup_memory: number("maxComputeSharedMemorySize", 16 << 10)?,
            workgroup_invocations: number("maxComputeWorkGroupInvocations", 128)?,
            workgroup_size: triple("maxComputeWorkGroupSize", [128, 128, 64])?,
            workgroup_count: triple("maxComputeWorkGroupCount", [65535; 3])?,
            storage_buffers: number("maxPerStageDescriptorStorageBuffers", 4)?,
            sampled_images: number("maxPerStageDescriptorSampledImages", 16)?,
            storage_images: number("maxPerStageDescriptorStorageImages", 4)?,
            samplers: number("maxPerStageDescriptorSamplers", 16)?,
            resources: number("maxPerStageResources", 128)?,
            buffer_range: number("maxStorageBufferRange", 1 << 27)?,
            buffer_offset_alignment: power("minStorageBufferOffsetAlignment", 256, 256)?,
        })
    }
}

impl Profile {
    /// The profile called `name` in a Khronos profile file, or without a name the only one.
    pub fn from_khronos_json(json: &str, name: Option<&str>) -> Result<Self, ProfileError> {
        let file: File = serde_json::from_str(json.trim_start_matches('\u{feff}'))
            .map_err(|error| ProfileError::Malformed(error.to_string()))?;
        let found = match name {
            _ if file.profiles.is_empty() => return Err(ProfileError::Malformed("it has no profiles".to_owned())),
            Some(name) => file.profiles.get_key_value(name),
            None => file.profiles.first_key_value().filter(|_| file.profiles.len() == 1),
        };
        let (name, listed) = found.ok_or_else(|| ProfileError::NameNeeded(file.profiles.keys().cloned().collect()))?;
        let version = listed.api_version.split('.').map(|part| part.parse().unwrap_or(0u32));
        if version.lt([1, 2]) {
            return Err(ProfileError::OldVulkan(listed.api_version.clone()));
        }
        let members = file.members(name)?;
        let features = members.features();
        let limits = members.limits(features.contains(&Feature::SubgroupSizeControl))?;
        let is_lavapipe = members.text("driverID") == Some("VK_DRIVER_ID_MESA_LLVMPIPE");
        let workarounds = Workaround::LAVAPIPE.iter().copied().filter(|_| is_lavapipe).collect();
        Ok(Self { name: members.text("deviceName").unwrap_or(name).to_owned(), features, limits, workarounds })
    }
}
