//! A device in this process.

use std::sync::{Mutex, PoisonError};

use airlift_abi::{Profile, Reflection};
use ash::vk;
use serde::{Deserialize, Serialize};

use crate::capabilities::Capabilities;
use crate::instance::Instance;
use crate::pipeline::Recent;
use crate::{Error, Job, Output, Runner, execute, probe};

/// Which device to open, and how.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Config {
    /// The device's index, or a part of its name or its driver's in any case; `lavapipe` also means that
    /// driver. Without one, a GPU is preferred to a CPU.
    pub device: Option<String>,
    /// Whether to run under the Khronos validation layer, whose errors then fail a job.
    pub validation_layer: bool,
    /// Whether to leave the fragment stage alone, since probing it has killed a worker.
    pub(crate) broken_fragments: bool,
}

/// The class of a device, in order of preference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum DeviceKind {
    /// A GPU with memory of its own.
    DiscreteGpu,
    /// An integrated or virtual GPU.
    OtherGpu,
    /// A software driver, such as lavapipe.
    Cpu,
}

/// A device as the loader lists it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Listing {
    /// Its position among the usable devices.
    pub index: usize,
    /// Its name.
    pub name: String,
    /// The name and version of its driver.
    pub driver: String,
    /// Its class.
    pub kind: DeviceKind,
}

impl Listing {
    fn matches(&self, wanted: &str) -> bool {
        let wanted = wanted.trim().to_lowercase().replace("lavapipe", "llvmpipe");
        match wanted.parse::<usize>() {
            Ok(index) => index == self.index,
            Err(_) => [&self.name, &self.driver].iter().any(|text| text.to_lowercase().contains(&wanted)),
        }
    }
}

/// A device and what it was seen to do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Description {
    /// Which device it is.
    pub listing: Listing,
    /// What it reports, less what a probe disproved and with what only a probe can show.
    pub profile: Profile,
    /// The iterations that all loops of an invocation share before they silently stop, if they do.
    pub loop_limit: Option<u32>,
    /// Whether the fragments that only help a quad get wrong values from buffers.
    #[serde(default)]
    pub blind_helpers: bool,
    /// Each way in which the probes found it to differ from what it reports.
    pub quirks: Vec<String>,
}

/// The devices that have Vulkan 1.2 and a compute queue.
pub fn list() -> Result<Vec<Listing>, Error> {
    let instance = Instance::new(false)?;
    Ok(Capabilities::all(&instance.raw)?.into_iter().map(|device| device.listing).collect())
}

/// A device in this process. It runs one job at a time, with no deadline, and a driver's crash is the
/// process's: use [`Workers`](crate::Workers) unless something else supervises it.
///
/// Set `MESA_SHADER_CACHE_DISABLE=true` before changing `LP_NATIVE_VECTOR_WIDTH`, which Mesa's cache ignores.
pub struct Device {
    pub(crate) raw: ash::Device,
    pub(crate) capabilities: Capabilities,
    memory: vk::PhysicalDeviceMemoryProperties,
    queue: Mutex<vk::Queue>,
    pub(crate) recent: Mutex<Recent>,
    description: Description,
    broken_fragments: bool,
    pub(crate) instance: Instance,
}

impl Device {
    /// Opens and probes a device.
    pub fn open(config: &Config) -> Result<Self, Error> {
        let instance = Instance::new(config.validation_layer)?;
        let all = Capabilities::all(&instance.raw)?;
        let devices = all.iter().map(|it| format!("{} {}", it.listing.index, it.listing.name)).collect();
        let wanted = config.device.clone().unwrap_or_default();
        let capabilities = (all.into_iter().filter(|device| device.listing.matches(&wanted)))
            .min_by_key(|device| device.listing.kind)
            .ok_or(Error::NoSuchDevice { wanted, devices })?;
        let raw = capabilities.create_device(&instance.raw)?;
        // SAFETY: the device was made from this physical device, with one queue of this family.
        let (queue, memory) = unsafe {
            (
                raw.get_device_queue(capabilities.queue_family, 0),
                instance.raw.get_physical_device_memory_properties(capabilities.handle),
            )
        };
        let (listing, profile) = (capabilities.listing.clone(), capabilities.profile.clone());
        let description = Description { listing, profile, loop_limit: None, blind_helpers: false, quirks: Vec::new() };
        let broken_fragments = config.broken_fragments;
        let mut device = Self {
            broken_fragments,
            raw,
            capabilities,
            memory,
            queue: Mutex::new(queue),
            recent: Mutex::default(),
            description,
            instance,
        };
        device.description = probe::probe(&device, broken_fragments)?;
        Ok(device)
    }

    /// Destroys the device, and fails if the validation layer objects, as it does to anything left alive.
    pub fn close(self) -> Result<(), Error> {
        let messages = self.instance.messages();
        drop(self);
        messages.check()
    }

    pub(crate) fn check_features(&self, reflection: &Reflection) -> Result<(), Error> {
        let mut missing = reflection.features.difference(&self.description.profile.features);
        missing.next().map_or(Ok(()), |&feature| Err(Error::MissingFeature(feature)))
    }

    /// Lends the queue to `work` alone.
    pub(crate) fn with_queue<T>(&self, work: impl FnOnce(vk::Queue) -> Result<T, Error>) -> Result<T, Error> {
        let queue = self.queue.lock().unwrap_or_else(PoisonError::into_inner);
        let result = work(*queue);
        // The layer explains a failed call better than its result does.
        self.instance.check_validation().and(result)
    }

    /// A memory type that meets `needs`, with the first of `wishes` that the device can grant.
    pub(crate) fn memory_type(&self, needs: vk::MemoryRequirements, wishes: &[vk::MemoryPropertyFlags]) -> Option<u32> {
        let types = self.memory.memory_types_as_slice();
        let suits = |n: usize, wish| needs.memory_type_bits >> n & 1 == 1 && types[n].property_flags.contains(wish);
        wishes.iter().find_map(|&wish| (0..types.len()).find(|&n| suits(n, wish))).map(|n| n as u32)
    }
}

impl Runner for Device {
    fn description(&self) -> &Description {
        &self.description
    }

    fn run(&self, job: &Job<'_>) -> Result<Output, Error> {
        // A multisample texture is filled by drawing.
        let draws = job.textures.values().any(|texture| texture.kind.is_multisample());
        if self.broken_fragments && (draws || job.reflection.stage == airlift_abi::Stage::Fragment) {
            return Err(Error::Lacks("a fragment stage that survives the probe".to_owned()));
        }
        self.check_features(job.reflection)?;
        self.with_queue(|queue| execute::execute(self, queue, job))
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: each job waits for its work and destroys its other objects before it returns.
        unsafe {
            self.recent.get_mut().unwrap_or_else(PoisonError::into_inner).clear(&self.raw);
            self.raw.destroy_device(None);
        }
    }
}
