//! What a physical device reports, as a profile, and a logical device that has all of it enabled.

mod clock;
mod features;
mod profile;

use std::ffi::{CStr, c_char};

use airdiff_case::gpu_name::{VIRTUAL, marked};
use airlift_abi::{Feature, Profile};
use ash::{ext, khr, vk};

use self::clock::Clock;
use self::features::Features;
use self::profile::profile;
use crate::error::{Called, Error};
use crate::{DeviceKind, Listing};

/// The claims of a physical device, before any probe.
pub(crate) struct Capabilities {
    pub(crate) handle: vk::PhysicalDevice,
    pub(crate) listing: Listing,
    pub(crate) profile: Profile,
    pub(crate) queue_family: u32,
    /// Whether the queue can draw.
    pub(crate) draws: bool,
    /// Whether it has `variablePointers`, which only other translators use.
    pub(crate) variable_pointers: bool,
    pub(crate) clock: Clock,
    /// The extensions to enable, of those that the features need.
    extensions: Vec<&'static CStr>,
    portability: Portability,
}

/// The features of `VK_KHR_portability_subset` that the runner uses.
#[derive(Clone, Copy)]
struct Portability {
    comparison_samplers: vk::Bool32,
    multisample_arrays: vk::Bool32,
}

impl Capabilities {
    /// Every device that has Vulkan 1.2 and a compute queue.
    pub(crate) fn all(instance: &ash::Instance) -> Result<Vec<Self>, Error> {
        // SAFETY: the instance is alive.
        let handles = unsafe { instance.enumerate_physical_devices() }.unwrap_or_default();
        let mut all: Vec<Self> = Vec::new();
        for handle in handles {
            let Some(mut device) = Self::query(instance, handle, all.len()) else { continue };
            // Results tell devices apart by name, so the second of a kind gets its number too.
            if all.iter().any(|earlier| earlier.listing.name == device.listing.name) {
                device.listing.name += &format!(" #{}", all.len());
            }
            all.push(device);
        }
        if all.is_empty() { Err(Error::NoDriver) } else { Ok(all) }
    }

    /// What a device reports, unless it is too old or cannot compute. `index` is its position among the usable ones.
    fn query(instance: &ash::Instance, handle: vk::PhysicalDevice, index: usize) -> Option<Self> {
        // SAFETY: the handle came from this instance.
        let core = unsafe { instance.get_physical_device_properties(handle) };
        // SAFETY: likewise.
        let families = unsafe { instance.get_physical_device_queue_family_properties(handle) };
        // SAFETY: likewise.
        let available = unsafe { instance.enumerate_device_extension_properties(handle) }.ok()?;

        let family = |flags| families.iter().position(|family| family.queue_flags.contains(flags));
        let drawing = family(vk::QueueFlags::COMPUTE | vk::QueueFlags::GRAPHICS);
        let queue_family = drawing.or_else(|| family(vk::QueueFlags::COMPUTE))?;
        if core.api_version < vk::API_VERSION_1_2 {
            return None;
        }
        let mut extensions = vec![
            khr::portability_subset::NAME,
            ext::subgroup_size_control::NAME,
            ext::shader_atomic_float::NAME,
            khr::shader_maximal_reconvergence::NAME,
            ext::shader_demote_to_helper_invocation::NAME,
            ext::shader_stencil_export::NAME,
        ];
        extensions.retain(|&name| available.iter().any(|it| it.extension_name_as_c_str() == Ok(name)));

        let mut features = Features::default();
        let mut v11 = vk::PhysicalDeviceVulkan11Properties::default();
        let mut v12 = vk::PhysicalDeviceVulkan12Properties::default();
        let mut sizes = vk::PhysicalDeviceSubgroupSizeControlProperties::default();
        let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut v11).push_next(&mut v12);
        if extensions.contains(&ext::subgroup_size_control::NAME) {
            properties = properties.push_next(&mut sizes);
        }
        let mut chain = features.chain(&extensions);
        // SAFETY: the device has Vulkan 1.2, and the extension of each structure in the chains.
        unsafe {
            instance.get_physical_device_properties2(handle, &mut properties);
            instance.get_physical_device_features2(handle, &mut chain);
        }
        // The chain has its own copy of the core features.
        features.core = chain.features;

        let text = |text: Result<&CStr, _>| text.unwrap_or_default().to_string_lossy().into_owned();
        let kind = match core.device_type {
            vk::PhysicalDeviceType::DISCRETE_GPU => DeviceKind::DiscreteGpu,
            vk::PhysicalDeviceType::CPU => DeviceKind::Cpu,
            _ => DeviceKind::OtherGpu,
        };
        let driver = format!("{} {}", text(v12.driver_name_as_c_str()), text(v12.driver_info_as_c_str()));
        let name = full_name(text(core.device_name_as_c_str()), core.device_type, v12.driver_id);
        let listing = Listing { index, name, driver, kind };
        let mut profile = profile(&core.limits, &v11, &v12, &sizes, &mut features);
        if extensions.contains(&ext::shader_stencil_export::NAME) {
            profile.features.insert(Feature::ShaderStencilExport);
        }
        profile.name.clone_from(&listing.name);
        let clock = Clock {
            nanos_per_tick: core.limits.timestamp_period,
            valid_bits: families[queue_family].timestamp_valid_bits,
        };
        Some(Self {
            handle,
            listing,
            profile,
            queue_family: queue_family as u32,
            draws: drawing.is_some(),
            variable_pointers: features.v11.variable_pointers != vk::FALSE,
            clock,
            extensions,
            portability: Portability {
                comparison_samplers: features.portability.mutable_comparison_samplers,
                multisample_arrays: features.portability.multisample_array_image,
            },
        })
    }

    /// Makes a logical device with the features of the profile, and variable pointers. Robust buffer access stays
    /// off, since airlift's output must not rely on it.
    pub(crate) fn create_device(&self, instance: &ash::Instance) -> Result<ash::Device, Error> {
        let mut features = Features::default();
        for (feature, flag) in features.flags() {
            *flag = self.profile.has(feature).into();
        }
        features.v11.variable_pointers = self.variable_pointers.into();
        features.v11.variable_pointers_storage_buffer = self.variable_pointers.into();
        features.portability.mutable_comparison_samplers = self.portability.comparison_samplers;
        features.portability.multisample_array_image = self.portability.multisample_arrays;
        let mut chain = features.chain(&self.extensions);
        let queues =
            [vk::DeviceQueueCreateInfo::default().queue_family_index(self.queue_family).queue_priorities(&[1.0])];
        let extensions: Vec<*const c_char> = self.extensions.iter().map(|name| name.as_ptr()).collect();
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&extensions);
        // SAFETY: the device reported each extension and feature, and `info` outlives the call.
        unsafe { instance.create_device(self.handle, &info.push_next(&mut chain), None) }.called("vkCreateDevice")
    }
}

/// A device's name, with what results must not confuse. MoltenVK gives Metal's name for the GPU, and calls a virtual one
/// integrated.
fn full_name(name: String, kind: vk::PhysicalDeviceType, driver: vk::DriverId) -> String {
    let name = if kind == vk::PhysicalDeviceType::VIRTUAL_GPU { format!("{name} {VIRTUAL}") } else { marked(name) };
    if driver == vk::DriverId::MOLTENVK { format!("{name} through MoltenVK") } else { name }
}
